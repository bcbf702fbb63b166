// `DataCopyPad`: bursts of any length between global memory and the chip.
#pragma once

#include "ascsim/cpp/copies/params.h"
#include "ascsim/cpp/copies/routes.h"

namespace ascsim::copies {

using AscendC::DataCopyExtParams;
using AscendC::PaddingMode;

template <class Bursts> bool has_bytes(const Bursts& bursts) { return bursts.blockCount && bursts.blockLen; }

inline DataCopyExtParams widened(const AscendC::DataCopyParams& bursts) {
    return {bursts.blockCount, bursts.blockLen, bursts.srcGap, bursts.dstGap, 0};
}

struct Padding {
    bool sets_value = false;
    uint32_t left = 0, right = 0;  // in carriers
    uint64_t bits = 0;
    uint32_t bytes = 0;  // of both sides
    bool is_too_wide = false;
};

template <class T, class Value> Padding padding_of(const AscendC::DataCopyPadExtParams<Value>& pads) {
    uint64_t bits = bit_pattern(pads.paddingValue);
    return {pads.isPad,
            pads.leftPadding * carriers_in<T>,
            pads.rightPadding * carriers_in<T>,
            bits,
            uint32_t((pads.leftPadding + pads.rightPadding) * sizeof(T)),
            sizeof(T) == 8 && bits >> 32 != uint32_t(bits)};
}

// The 950's instructions take the bytes from the start of one burst to that of the next.
// One burst has no gap, and kernels leave any number there.
inline int64_t stride_in_gm(uint32_t count, uint32_t length, int64_t gap) { return length + (count > 1 ? gap : 0); }
inline int64_t stride_on_chip(uint32_t count, uint32_t length, int64_t gap, PaddingMode mode) {
    return mode == PaddingMode::Compact ? length : whole_blocks(length) + (count > 1 ? gap * BLOCK : 0);
}

inline void load_padded(Hardware target, Operand dst, Operand src, const DataCopyExtParams& bursts, Padding pads,
                        PaddingMode mode = PaddingMode::Normal) {
    bool to_l1 = IS_950 && target == Hardware::L1;
    if (!(to_l1 ? runs_on_cube() : runs_on_vector())) return;
    if (!to_l1 && target != Hardware::UB) no_route("DataCopyPad", {Hardware::GM, target});
    if (pads.sets_value) {
        if (pads.is_too_wide) {
            report("warning", "constraint", "a 64-bit `paddingValue` must be 0: a chip repeats its low 32 bits",
                   "pad with 0, or fill the tensor with Duplicate first");
        }
        issue("set_mov_pad_val", {pads.bits});
    }
    uint32_t count = bursts.blockCount, length = bursts.blockLen;
    if (!has_bytes(bursts)) return;
    if constexpr (IS_950) {
        if (mode == PaddingMode::Compact) pads.left = pads.right = pads.bytes = 0;
        int64_t src_stride = stride_in_gm(count, length, bursts.srcStride);
        int64_t dst_stride = stride_on_chip(count, length + pads.bytes, bursts.dstStride, mode);
        issue(to_l1 ? "asc_copy_gm2l1_align" : "asc_copy_gm2ub_align",
              {dst, src, count, length, pads.left, pads.right, to_l1 || pads.sets_value, to_l1 ? Operand(0) : NO_HINT,
               src_stride, dst_stride});
    } else if (count == 1 && !pads.bytes) {
        issue("asc_copy_gm2ub_align", {dst, src, length});
    } else {
        issue("asc_copy_gm2ub_align",
              {dst, src, count, length, pads.left, pads.right, bursts.srcStride, bursts.dstStride});
    }
}

inline void store_padded(Hardware source, Operand dst, Operand src, const DataCopyExtParams& bursts,
                         PaddingMode mode = PaddingMode::Normal) {
    if (!runs_on_vector()) return;
    if (source != Hardware::UB) no_route("DataCopyPad", {source, Hardware::GM});
    if (!has_bytes(bursts)) return;
    uint32_t count = bursts.blockCount, length = bursts.blockLen;
    if constexpr (IS_950) {
        issue("asc_copy_ub2gm_align", {dst, src, count, length, NO_HINT, stride_in_gm(count, length, bursts.dstStride),
                                       stride_on_chip(count, length, bursts.srcStride, mode)});
    } else if (count == 1) {
        issue("asc_copy_ub2gm_align", {dst, src, length});
    } else {
        issue("asc_copy_ub2gm_align", {dst, src, count, length, 0, 0, bursts.srcStride, bursts.dstStride});
    }
}

template <PaddingMode mode, class T, class Pads>
void load_padded(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src,
                 const DataCopyExtParams& bursts, const Pads& pads) {
    static_assert(IS_950 || mode == PaddingMode::Normal, "only the 950 has PaddingMode::Compact");
    load_padded(memory_of(dst), carried(pointer_of(dst)), carried(pointer_of(src)), bursts,
                padding_of<AscendC::PrimT<T>>(pads), mode);
}

}  // namespace ascsim::copies

namespace AscendC {

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& bursts,
                 const DataCopyPadExtParams<PrimT<T>>& pads) {
    ascsim::copies::load_padded<mode>(dst, src, bursts, pads);
}

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& bursts,
                 const DataCopyPadParams& pads) {
    ascsim::copies::load_padded<mode>(dst, src, ascsim::copies::widened(bursts), pads);
}

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& bursts) {
    using namespace ascsim::copies;
    static_assert(ascsim::IS_950 || mode == PaddingMode::Normal, "only the 950 has PaddingMode::Compact");
    store_padded(end_of(src), carried(ascsim::pointer_of(dst)), carried(ascsim::pointer_of(src)), bursts, mode);
}

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& bursts) {
    DataCopyPad<T, mode>(dst, src, ascsim::copies::widened(bursts));
}

template <class T, TPosition position = TPosition::MAX> void SetPadValue(T value) {
    if (ascsim::runs_on_vector()) ascsim::issue("set_mov_pad_val", {ascsim::copies::bit_pattern(value)});
}

}  // namespace AscendC
