#pragma once

#include "bench.h"

// In all of these the numbers start with the rows, the columns, and the size of a group.
template <class T> void quant_tensor(Bench& b) {
    GetAscendQuantMaxMinTmpSize(b.shape(2), sizeof(T), b.most, b.least);
    AscendQuant<T>(b.out<int8_t>(), b.in<T>(), b.scratch(b.least), 1.7f, -3.1f, b.n[0] * b.n[1]);
}

template <class T> void quant_channels(Bench& b) { AscendQuant(b.out<int8_t>(), b.in<T>(), b.in<T>(1), b.in<T>(2)); }

void quant_twice(Bench& b) {
    for (int pass = 0; pass < 2; ++pass) AscendQuant(b.out<int8_t>(), b.in<float>(), b.in<float>(1), 0.5f);
}

// The third number is `calCount`, and the fourth how many bytes the scratch space lacks.
template <class T, class Scale> void dequant(Bench& b) {
    GetAscendDequantMaxMinTmpSize(b.shape(2), 4, b.most, b.least);
    AscendDequant(b.out<T>(), b.in<int32_t>(), b.in<Scale>(1), b.scratch(b.least - b.n[3]), {b.n[0], b.n[1], b.n[2]});
}

void dequant_scalar(Bench& b) { AscendDequant(b.out<float>(), b.in<int32_t>(), 0.3f, {b.n[0], b.n[1], b.n[1]}); }
void dequant_count(Bench& b) { AscendDequant(b.out<float>(), b.in<int32_t>(), b.in<float>(1), b.n[2]); }

template <class U, class T, bool transposed> void antiquant(Bench& b) {
    GetAscendAntiQuantMaxMinTmpSize(b.shape(2), b.shape(1, !transposed), transposed, ge::DT_INT8,
                                    SupportType<T, half>() ? ge::DT_FLOAT16 : ge::DT_BF16, b.most, b.least);
    AscendAntiQuant<U, T, transposed>(b.out<T>(), b.in<U>(), b.in<T>(2), b.in<T>(1), b.scratch(b.least),
                                      b.n[transposed]);
}

void antiquant_tensor(Bench& b) { AscendAntiQuant<int8_t, half, false>(b.out<half>(), b.in<int8_t>(), 2, 0.3, b.n[0]); }

void antiquant_groups(Bench& b) {
    AscendAntiQuant<int8_t, half, false>(b.out<half>(), b.in<int8_t>(), b.in<half>(1), b.scratch(0), b.n[0],
                                         {0, 0, b.n[0] / b.n[2], b.n[1]});
}

#if __NPU_ARCH__ == 3510

template <class T, QuantizePolicy policy, int axis> void quantize(Bench& b) {
    static constexpr QuantizeConfig config = {policy, true, RoundMode::CAST_FLOOR, axis};
    Quantize<config>(b.out<T>(), b.in<half>(), b.in<float>(1), b.in<float>(2), {b.n[0], b.n[1], b.n[2]});
}

void quant_tokens(Bench& b) {
    static constexpr AscendQuantConfig config = {true, 1, RoundMode::CAST_CEIL};
    static constexpr AscendQuantPolicy policy = AscendQuantPolicy::PER_TOKEN;
    AscendQuant<int8_t, half, half, false, config, policy>(b.out<int8_t>(), b.in<half>(), b.in<half>(1), half(2),
                                                           {b.n[0], b.n[1], b.n[0] * b.n[1]});
}

void quant_to_fp8(Bench& b) { AscendQuant(b.out<fp8_e5m2_t>(), b.in<half>(), 1.7f, -3.1f); }

void dequantize_groups(Bench& b) {
    static constexpr DequantizeConfig config = {DequantizePolicy::PER_GROUP};
    Dequantize<config>(b.out<half>(), b.in<int32_t>(), b.in<float>(1), b.in<float>(1), {b.n[0], b.n[1], b.n[2]});
}

void dequant_tokens(Bench& b) {
    static constexpr AscendDeQuantConfig config = {false};
    static constexpr AscendDeQuantPolicy policy = AscendDeQuantPolicy::PER_TOKEN;
    AscendDequant<float, float, float, config, policy>(b.out<float>(), b.in<float>(), b.in<float>(1), {},
                                                       {b.n[0], b.n[1], b.n[0] * b.n[1]});
}

void antiquantize_tokens(Bench& b) {
    static constexpr AntiQuantizeConfig config = {AntiQuantizePolicy::PER_TOKEN, true};
    AntiQuantize<config>(b.out<half>(), b.in<fp8_e4m3fn_t>(), b.in<half>(1), b.in<half>(2), {b.n[0], b.n[1]});
}

void antiquant_transposed_groups(Bench& b) {
    static constexpr AscendAntiQuantConfig config = {true, true, 1};
    static constexpr AscendAntiQuantPolicy policy = AscendAntiQuantPolicy::PER_GROUP;
    AscendAntiQuant<half, int8_t, half, config, policy>(b.out<half>(), b.in<int8_t>(), b.in<half>(1), b.in<half>(2),
                                                        {b.n[0], b.n[1], b.n[0] * b.n[1], b.n[2]});
}

void antiquant_fp4(Bench& b) {
    AscendAntiQuant<fp4x2_e2m1_t, bfloat16_t, true>(b.out<bfloat16_t>(), b.in<fp4x2_e2m1_t>(), b.in<fp8_e8m0_t>(1),
                                                    b.n[1], {0, 0, b.n[0], 0});
}

constexpr QuantizePolicy CHANNEL = QuantizePolicy::PER_CHANNEL, GROUP = QuantizePolicy::PER_GROUP;
#define QUANTISATION_CASES_OF_CHIP                                                                               \
    CASE(quantize<int8_t, GROUP, 0>), CASE(quantize<fp8_e4m3fn_t, CHANNEL, 1>),                                  \
        CASE(quantize<fp4x2_e2m1_t, GROUP, 1>), CASE(quant_tokens), CASE(quant_to_fp8), CASE(dequantize_groups), \
        CASE(dequant_tokens), CASE(antiquantize_tokens), CASE(antiquant_transposed_groups), CASE(antiquant_fp4)
#else
#define QUANTISATION_CASES_OF_CHIP CASE(quant_twice)
#endif

#define QUANTISATION_CASES                                                                                             \
    CASE(quant_tensor<float>), CASE(quant_channels<half>), CASE(dequant<bfloat16_t, float>),                           \
        CASE(dequant<half, uint64_t>), CASE(dequant_scalar), CASE(dequant_count), CASE(antiquant<int8_t, half, true>), \
        CASE(antiquant<int8_t, bfloat16_t, false>), CASE(antiquant<int4b_t, bfloat16_t, true>),                        \
        CASE(antiquant_tensor), CASE(antiquant_groups), QUANTISATION_CASES_OF_CHIP
