// Comparisons, which give a bit for each lane, and the selection by such bits.
#pragma once

#include "ascsim/cpp/vector/back_end.h"

namespace AscendC {

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             vector_unit::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& strides) {
    auto lanes = repeated(mask, isSetMask, repeatTime, strides);
    if (!vector_unit::runs<T>(lanes)) return;
    compare(ascsim::pointer_of(dst), ascsim::pointer_of(src0), ascsim::pointer_of(src1), mode, lanes);
}

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             uint32_t count) {
    auto lanes = vector_unit::counted(count);
    if (!vector_unit::runs<T>(lanes)) return;
    compare(ascsim::pointer_of(dst), ascsim::pointer_of(src0), ascsim::pointer_of(src1), mode, lanes);
}

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, vector_unit::Mask mask,
             const BinaryRepeatParams& strides) {
    auto lanes = repeated(mask, isSetMask, 1, strides);
    if (!vector_unit::runs<T>(lanes)) return;
    compare_into_register(ascsim::pointer_of(src0), ascsim::pointer_of(src1), mode, lanes);
}

#define ASCSIM_COMPARE_SCALAR(NAME)                                                                                 \
    template <class T, class U, bool isSetMask = true>                                                              \
    void NAME(const LocalTensor<U>& dst, const LocalTensor<T>& src, PrimT<T> value, CMPMODE mode,                   \
              vector_unit::Mask mask, uint8_t repeatTime, const UnaryRepeatParams& strides) {                       \
        auto lanes = repeated(mask, isSetMask, repeatTime, strides);                                                \
        if (!vector_unit::runs<T>(lanes)) return;                                                                   \
        compare_scalar(ascsim::pointer_of(dst), ascsim::pointer_of(src), value, mode, lanes);                       \
    }                                                                                                               \
    template <class T, class U>                                                                                     \
    void NAME(const LocalTensor<U>& dst, const LocalTensor<T>& src, PrimT<T> value, CMPMODE mode, uint32_t count) { \
        auto lanes = vector_unit::counted(count);                                                                   \
        if (!vector_unit::runs<T>(lanes)) return;                                                                   \
        compare_scalar(ascsim::pointer_of(dst), ascsim::pointer_of(src), value, mode, lanes);                       \
    }
ASCSIM_COMPARE_SCALAR(Compares)
ASCSIM_COMPARE_SCALAR(CompareScalar)
#undef ASCSIM_COMPARE_SCALAR

template <class T> void GetCmpMask(const LocalTensor<T>& dst) {
    if (ascsim::runs_on_vector()) vector_unit::get_compare_register(ascsim::pointer_of(dst));
}

template <class T> void SetCmpMask(const LocalTensor<T>& src) {
    if (ascsim::runs_on_vector()) vector_unit::set_compare_register(ascsim::pointer_of(src));
}

// The vendor's `Select` sets the mask whatever `isSetMask` says.
template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, vector_unit::Mask mask, uint8_t repeatTime,
            const BinaryRepeatParams& strides) {
    using ascsim::pointer_of;
    auto lanes = repeated(mask, true, repeatTime, strides);
    if (!vector_unit::runs<T>(lanes)) return;
    vector_unit::select(pointer_of(dst), pointer_of(bits), pointer_of(src0), pointer_of(src1), mode, lanes);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, uint32_t count) {
    using ascsim::pointer_of;
    auto lanes = vector_unit::counted(count);
    if (!vector_unit::runs<T>(lanes)) return;
    vector_unit::select(pointer_of(dst), pointer_of(bits), pointer_of(src0), pointer_of(src1), mode, lanes);
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, PrimT<T> value,
            SELMODE mode, vector_unit::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& strides) {
    auto lanes = repeated(mask, true, repeatTime, strides);
    if (!vector_unit::runs<T>(lanes)) return;
    select_scalar(ascsim::pointer_of(dst), ascsim::pointer_of(bits), ascsim::pointer_of(src), value, mode, lanes);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, PrimT<T> value,
            SELMODE mode, uint32_t count) {
    auto lanes = vector_unit::counted(count);
    if (!vector_unit::runs<T>(lanes)) return;
    select_scalar(ascsim::pointer_of(dst), ascsim::pointer_of(bits), ascsim::pointer_of(src), value, mode, lanes);
}

template <class T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint8_t repeatTime,
            const BinaryRepeatParams& strides) {
    using ascsim::pointer_of;
    auto lanes = vector_unit::repeated(0, false, repeatTime, strides);
    if (!vector_unit::runs<T>(lanes)) return;
    vector_unit::select_by_register<mode>(pointer_of(dst), pointer_of(src0), pointer_of(src1), lanes);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, uint8_t repeatTime,
            const BinaryRepeatParams& strides) {
    auto lanes = vector_unit::repeated(0, false, repeatTime, strides);
    if (!vector_unit::runs<T>(lanes)) return;
    select_scalar_by_register(ascsim::pointer_of(dst), ascsim::pointer_of(bits), ascsim::pointer_of(src), lanes);
}

}  // namespace AscendC
