// Conversions between element types.
#pragma once

#include "ascsim/cpp/vector/back_end.h"

namespace AscendC {

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& mode, vector_unit::Mask mask,
          uint8_t repeatTime, const UnaryRepeatParams& strides) {
    auto lanes = repeated(mask, isSetMask, repeatTime, strides);
    if (vector_unit::runs<T, U>(lanes)) cast(ascsim::pointer_of(dst), ascsim::pointer_of(src), mode, lanes);
}

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& mode, uint32_t count) {
    auto lanes = vector_unit::counted(count);
    if (vector_unit::runs<T, U>(lanes)) cast(ascsim::pointer_of(dst), ascsim::pointer_of(src), mode, lanes);
}

#define ASCSIM_DEQUANTISE(NAME)                                                                                 \
    template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>             \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& src, vector_unit::Mask mask, uint8_t repeatTime, \
              const UnaryRepeatParams& strides) {                                                               \
        auto lanes = repeated(mask, isSetMask, repeatTime, strides);                                            \
        if (!vector_unit::runs<T, U>(lanes)) return;                                                            \
        vector_unit::dequantise<isVecDeq, halfBlock>(ascsim::pointer_of(dst), ascsim::pointer_of(src), lanes);  \
    }                                                                                                           \
    template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                                    \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {                           \
        auto lanes = vector_unit::counted(count);                                                               \
        if (!vector_unit::runs<T, U>(lanes)) return;                                                            \
        vector_unit::dequantise<isVecDeq, halfBlock>(ascsim::pointer_of(dst), ascsim::pointer_of(src), lanes);  \
    }
ASCSIM_DEQUANTISE(CastDequant)
ASCSIM_DEQUANTISE(CastDeq)
#undef ASCSIM_DEQUANTISE

inline void SetDeqScale(half scale) {
    if (!ascsim::on_cube_core) vector_unit::set_deq_scale(scale);
}

inline void SetDeqScale(float scale, int16_t offset, bool signMode) {
    if (!ascsim::on_cube_core) vector_unit::set_deq_scale(scale, offset, signMode);
}

template <class T> void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
    static_assert(sizeof(PrimT<T>) == sizeof(uint64_t), "the table of SetDeqScale holds uint64_t");
    if (ascsim::runs_on_vector()) vector_unit::set_deq_scale((uint64_t*)ascsim::pointer_of(table), info);
}

}  // namespace AscendC
