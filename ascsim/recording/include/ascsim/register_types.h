// The 950's register for each element type, for APIs that wrap registers in templates.
#pragma once

#pragma ascsim uses vector_s8 vector_u8 vector_s16 vector_u16 vector_s32 vector_u32 vector_s64 vector_u64
#pragma ascsim uses vector_f16 vector_bf16 vector_f32 vector_hif8 vector_f8e4m3 vector_f8e5m2 vector_f8e8m0
#pragma ascsim uses vector_s4x2 vector_f4e2m1x2 vector_f4e1m2x2 vector_bool vector_align vector_address

namespace ascsim {

// Only their types are used.
vector_s8 vector_of(int8_t*);
vector_u8 vector_of(uint8_t*);
vector_s16 vector_of(int16_t*);
vector_u16 vector_of(uint16_t*);
vector_s32 vector_of(int32_t*);
vector_u32 vector_of(uint32_t*);
vector_s64 vector_of(int64_t*);
vector_u64 vector_of(uint64_t*);
vector_f16 vector_of(half*);
vector_bf16 vector_of(bfloat16_t*);
vector_f32 vector_of(float*);
vector_hif8 vector_of(hifloat8_t*);
vector_f8e4m3 vector_of(fp8_e4m3fn_t*);
vector_f8e5m2 vector_of(fp8_e5m2_t*);
vector_f8e8m0 vector_of(fp8_e8m0_t*);
vector_s4x2 vector_of(int4b_t*);
vector_f4e2m1x2 vector_of(fp4x2_e2m1_t*);
vector_f4e1m2x2 vector_of(fp4x2_e1m2_t*);

template <class Element> using VectorOf = decltype(vector_of(static_cast<Element*>(nullptr)));

}  // namespace ascsim
