// Collecting and spreading elements by their offsets, or by a pattern of bits.
#pragma once

#include "ascsim/cpp/vector/back_end.h"

namespace AscendC {

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            vector_unit::Mask mask, uint8_t repeatTime, uint16_t dstRepStride) {
    auto lanes = repeated(mask, true, repeatTime, vector_unit::Strides{1, dstRepStride});
    if (!vector_unit::runs<T>(lanes)) return;
    gather(ascsim::pointer_of(dst), ascsim::pointer_of(src), ascsim::pointer_of(offsets), base, lanes);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count) {
    auto lanes = vector_unit::counted(count);
    if (!vector_unit::runs<T>(lanes)) return;
    gather(ascsim::pointer_of(dst), ascsim::pointer_of(src), ascsim::pointer_of(offsets), base, lanes);
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             vector_unit::Mask mask, uint8_t repeatTime, uint8_t srcRepStride) {
    auto lanes = repeated(mask, true, repeatTime, {}, {1, srcRepStride});
    if (!vector_unit::runs<T>(lanes)) return;
    scatter(ascsim::pointer_of(dst), ascsim::pointer_of(src), ascsim::pointer_of(offsets), base, lanes);
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             uint32_t count) {
    auto lanes = vector_unit::counted(count);
    if (!vector_unit::runs<T>(lanes)) return;
    scatter(ascsim::pointer_of(dst), ascsim::pointer_of(src), ascsim::pointer_of(offsets), base, lanes);
}

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             uint8_t repeatTime, const GatherRepeatParams& strides) {
    auto lanes = repeated(0, false, repeatTime, vector_unit::Strides{strides.dstBlkStride, strides.dstRepStride});
    if (!vector_unit::runs<T>(lanes)) return;
    gather_blocks(ascsim::pointer_of(dst), ascsim::pointer_of(src), ascsim::pointer_of(offsets), lanes);
}

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits, bool reduceMode,
                uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
    using ascsim::pointer_of;
    if (!ascsim::runs_on_vector()) return;
    rsvdCnt = vector_unit::gather_mask(pointer_of(dst), pointer_of(src), pointer_of(bits), 0, reduceMode, mask, params);
}

template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool reduceMode, uint32_t mask,
                const GatherMaskParams& params, uint64_t& rsvdCnt) {
    if (!ascsim::runs_on_vector()) return;
    if (pattern < 1 || pattern > 7) {
        ascsim::fail("range", ascsim::Message("`src1Pattern` must be 1 to 7, but it is %d", pattern),
                     "for a pattern of your own, pass a tensor of bits");
    }
    auto from = ascsim::pointer_of(src);
    rsvdCnt = vector_unit::gather_mask(ascsim::pointer_of(dst), from, from, pattern, reduceMode, mask, params);
}

template <class T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                           const LocalTensor<T>& weights, vector_unit::Mask mask, uint8_t hRepeat, bool repeatMode,
                           uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                           const LocalTensor<uint8_t>& scratch) {
    using ascsim::pointer_of;
    if (!vector_unit::runs<T>(repeated(mask, true, vRepeat))) return;
    vector_unit::interpolate(pointer_of(dst), pointer_of(src), pointer_of(offsets), pointer_of(weights),
                             pointer_of(scratch),
                             {mask, hRepeat, vRepeat, repeatMode, dstBlkStride, vROffset, int(weights.GetSize())});
}

}  // namespace AscendC
