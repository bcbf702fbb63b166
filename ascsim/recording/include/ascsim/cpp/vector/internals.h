// Names that the API does not document, but that public operators call. They take pointers in place of tensors.
#pragma once

#include "ascsim/cpp/framework/control.h"
#include "ascsim/cpp/vector/masks.h"

namespace AscendC {

struct AscendCUtils {
    static int32_t GetBitSize(int32_t bytes) { return bytes * 8; }
    static int32_t GetC0Size() { return vector_unit::BLOCK; }
    static int32_t GetC0Count(int32_t elementSize) { return vector_unit::BLOCK / elementSize; }
    static int32_t GetDefaultBlockNum() { return vector_unit::BLOCKS; }
    static int64_t GetRsvdCnt() { return ascsim::ask<int64_t>("get_rsvd_cnt"); }

    template <class T, bool isSetMask = true> static void SetMask(uint64_t high, uint64_t low) {
        if (isSetMask) SetVectorMask<T>(high, low);
    }
    template <class T, bool isSetMask = true> static void SetMask(int32_t count) {
        if (isSetMask) SetVectorMask<T>(count);
    }
    template <bool isSetMask = true> static void ResetMask() {
        if (isSetMask) AscendC::ResetMask();
    }
    template <class T> static void SetMaskCount() { AscendC::SetMaskCount(); }
    template <class T> static void SetMaskNorm() { AscendC::SetMaskNorm(); }

    // 1 lets narrow floats overflow to infinity; anything else makes them saturate.
    static void SetOverflow(uint64_t mode) { SetCtrlSpr<48, 48>(mode == 1); }

    template <class T> static T* GetTemporaryBufferAddr(int32_t address, int32_t /* count */) {
        return static_cast<T*>(ascsim::pointer_at("UB", address));
    }
    template <class T> static void FreeTemporaryBuffer(T*) {}
};

inline int64_t GetGatherMaskRemainCount() { return ascsim::runs_on_vector() ? AscendCUtils::GetRsvdCnt() : 0; }

template <class T, bool isSetMask = true>
void DuplicateImpl(T* dst, const PrimT<T>& value, vector_unit::Mask mask, uint8_t repeatTime, uint16_t blockStride,
                   uint8_t repeatStride) {
    auto lanes = repeated(mask, isSetMask, repeatTime, vector_unit::Strides{blockStride, repeatStride});
    if (vector_unit::runs<T>(lanes)) duplicate(dst, value, lanes);
}

template <class T> void DuplicateImpl(T* dst, const PrimT<T>& value, int32_t count) {
    auto lanes = vector_unit::counted(count);
    if (vector_unit::runs<T>(lanes)) duplicate(dst, value, lanes);
}

template <class T, class U, bool isSetMask = true>
void CastImpl(T* dst, U* src, RoundMode mode, vector_unit::Mask mask, uint8_t repeatTime,
              const UnaryRepeatParams& strides) {
    auto lanes = repeated(mask, isSetMask, repeatTime, strides);
    if (vector_unit::runs<T, U>(lanes)) cast(dst, src, mode, lanes);
}

template <class T, class U> void CastImpl(T* dst, U* src, RoundMode mode, uint32_t count) {
    auto lanes = vector_unit::counted(count);
    if (vector_unit::runs<T, U>(lanes)) cast(dst, src, mode, lanes);
}

template <class T, bool isSetMask = true> void ReduceSumImpl(T* dst, T* src, uint32_t count) {
    auto lanes = vector_unit::counted(count, isSetMask);
    if (vector_unit::runs<T>(lanes)) vector_unit::reduce_all<ReduceType::SUM>(dst, src, dst, false, lanes);
}

}  // namespace AscendC
