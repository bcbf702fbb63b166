// Filling a tensor with a value, a sequence, or the elements of another.
#pragma once

#include "ascsim/cpp/vector/elementwise.h"

namespace AscendC {

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& value, vector_unit::Mask mask, uint8_t repeatTime,
               uint16_t blockStride, uint8_t repeatStride) {
    auto lanes = repeated(mask, isSetMask, repeatTime, vector_unit::Strides{blockStride, repeatStride});
    if (vector_unit::runs<T>(lanes)) duplicate(ascsim::pointer_of(dst), value, lanes);
}

template <class T> void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& value, const int32_t& count) {
    auto lanes = vector_unit::counted(count);
    if (vector_unit::runs<T>(lanes)) duplicate(ascsim::pointer_of(dst), value, lanes);
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T>& first, vector_unit::Mask mask, uint8_t repeatTime,
                    uint16_t blockStride, uint8_t repeatStride) {
    auto lanes = repeated(mask, true, repeatTime, vector_unit::Strides{blockStride, repeatStride});
    if (vector_unit::runs<T>(lanes)) create_index(ascsim::pointer_of(dst), first, lanes);
}

template <class T> void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T>& first, uint32_t count) {
    auto lanes = vector_unit::counted(count);
    if (vector_unit::runs<T>(lanes)) create_index(ascsim::pointer_of(dst), first, lanes);
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime, const BrcbRepeatParams& strides) {
    auto lanes = repeated(0, false, repeatTime, vector_unit::Strides{strides.dstBlkStride, strides.dstRepStride});
    if (vector_unit::runs<T>(lanes)) broadcast_blocks(ascsim::pointer_of(dst), ascsim::pointer_of(src), lanes);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, vector_unit::Mask mask, uint8_t repeatTime,
          const CopyRepeatParams& strides) {
    vector_unit::Strides to{strides.dstStride, strides.dstRepeatSize}, from{strides.srcStride, strides.srcRepeatSize};
    if (!ascsim::IS_950 || !ascsim::vector_mask().is_counter) {
        return vector_unit::run<vector_unit::Unary::Copy, 0>(dst, src, repeated(mask, isSetMask, repeatTime, to, from));
    }
    // Unlike other calls it keeps its repeats in counter mode, as the instruction of A2 and A3 does.
    using vector_unit::BLOCKS;
    auto lanes = repeated(mask, isSetMask, 1, {to.block, BLOCKS * to.block}, {from.block, BLOCKS * from.block});
    for (int repeat = 0; repeat < repeatTime; ++repeat) {
        int step = repeat * vector_unit::per_block<PrimT<T>>;
        vector_unit::run<vector_unit::Unary::Copy, 0>(dst[step * to.repeat], src[step * from.repeat], lanes);
    }
}

}  // namespace AscendC
