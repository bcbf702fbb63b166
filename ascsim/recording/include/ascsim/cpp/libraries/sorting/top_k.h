// The `k` greatest or least elements of each row, with their indices.
#pragma once

#include "ascsim/cpp/libraries/sorting/sort.h"
#include "ascsim/cpp/tiling/structs/sorting.h"

namespace AscendC {

// So many rows of `inner` elements, of which the first `n` count.
struct TopKInfo {
    int32_t outter = 1, inner, n;
};

inline constexpr TopKConfig defaultTopKConfig = {};

}  // namespace AscendC

namespace ascsim::libraries {

inline void check_top_k(const TopKShape& shape, int32_t valid, bool by_radix) {
    require(shape.k >= 1 && shape.k <= uint32_t(valid) && uint32_t(valid) <= shape.length, "range",
            "`TopK` needs 1 <= k <= n <= inner, but they are %d, %d and %d", shape.k, valid, shape.length);
    require(shape.length % SORT_RUN == 0 || (by_radix && shape.rows == 1), "alignment",
            "`inner` of `TopK` must be a multiple of 32, but it is %u", shape.length);
    require(!shape.is_small || shape.length == SORT_RUN, "range", "in `TOPK_NSMALL`, `inner` must be 32, but it is %u",
            shape.length);
    require(by_radix || shape.length <= 4096, "range", "`inner` of `TopK` is at most 4096, but it is %u", shape.length);
}

// A merge of whole rows takes their length and `k` from the tiling, as the vendor's does.
inline uint32_t k_of_tiling(const TopkTiling& tiling, const TopKShape& shape) {
    uint32_t k = tiling.maskVreducev2FourBytes / 2;
    require(tiling.sortRepeat * SORT_RUN == shape.length && k >= shape.k && k <= shape.length, "constraint",
            "this `TopK` has rows of %u elements and a `k` of %u, but its tiling was made for %u and %u", shape.length,
            shape.k, tiling.sortRepeat * SORT_RUN, k);
    return k;
}

// The indices of a finished row all become `n`.
inline void mark_finished_rows(int32_t* indices, uint32_t stride, const LocalTensor<bool>& finished, uint32_t k,
                               const TopKInfo& info) {
    barrier(PIPE_V);
    for (int32_t row = 0; row < info.outter; ++row) {
        bool is_finished = finished.GetValue(row);
        set_and_wait(HardEvent::S_V);
        if (is_finished) fill_strided(indices + row * stride, info.n, {{k, 1}});
    }
}

}  // namespace ascsim::libraries

namespace AscendC {

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, const LocalTensor<uint8_t>& tmp,
          int32_t k, const TopkTiling& tiling, const TopKInfo& info, bool isLargest = true) {
    using namespace ascsim;
    using namespace ascsim::libraries;
    constexpr bool by_radix = config.algo == TopKAlgo::RADIX_SELECT, is_small = topkMode == TopKMode::TOPK_NSMALL;
    static_assert(!(by_radix && isHasfinish), "`RADIX_SELECT` has no finished rows");
    if (by_radix && !IS_950) not_on_this_product("`RADIX_SELECT`");
    if (!runs_on_vector() || info.outter <= 0) return;
    if (by_radix && config.order != TopKOrder::UNSET) isLargest = config.order == TopKOrder::LARGEST;
    TopKShape shape{
        uint32_t(info.outter), uint32_t(info.inner), uint32_t(k), sizeof(T), is_small, isInitIndex, isLargest};
    check_sorted_type<T>("TopK", by_radix);
    check_top_k(shape, info.n, by_radix);

    uint32_t kept = by_radix || is_small ? shape.k : k_of_tiling(tiling, shape), rows = shape.rows;
    uint32_t stride = is_small ? kept : AlignUp(kept, ONE_BLK_SIZE / sizeof(T));
    uint32_t index_stride = is_small ? kept : AlignUp(kept, ONE_BLK_SIZE / sizeof(int32_t));
    Used values("dstValue", dstValue, (rows - 1) * stride + kept), source("src", src, rows * shape.length);
    Used indices("dstIndex", dstIndex, (rows - 1) * index_stride + kept);
    Used source_indices("srcIndex", srcIndex, isInitIndex ? shape.count_at_once() : 0);
    require_aligned("TopK", {values, indices, source, source_indices});
    require_apart("TopK", values, {source, indices, source_indices}, "warning");
    require_apart("TopK", indices, {source, source_indices}, "warning");
    uint32_t bytes =
        by_radix ? shape.radix_scratch(std::is_unsigned_v<T>, isReuseSrc, config.sorted) : shape.merge_scratch();
    uint32_t spare = !IS_950 && is_small && !isLargest ? (4 - sizeof(T)) * shape.count_at_once() : 0;
    use_scratch("TopK", tmp, {bytes - spare, bytes}, "GetTopKMaxMinTmpSize", {values, indices, source, source_indices});

    if (isInitIndex) read_then_barrier(src, shape.count_at_once(), tmp);
    if (!isInitIndex) barrier(PIPE_V);
    if (by_radix || (is_small && !IS_950)) set_and_wait(HardEvent::V_S);  // the scalar unit takes part
    issue("sort_rows",
          {pointer_of(dstValue), pointer_of(src), list({rows, by_radix ? uint32_t(info.n) : shape.length}), kept,
           stride, shape.length, option_if(isLargest, "descending", true), option_if(by_radix, "radix", true),
           option("dst_indices", pointer_of(dstIndex)), option("dst_index_stride", index_stride),
           isInitIndex ? option("src_indices", pointer_of(srcIndex)) : Operand(),
           option_if(isInitIndex && is_small, "src_index_stride", shape.length)});
    if (by_radix && !config.sorted) {  // a chip leaves them in some other order
        approximated(dstValue, (rows - 1) * stride + kept);
        approximated(dstIndex, (rows - 1) * index_stride + kept);
    }
    if (by_radix && isReuseSrc && shape.makes_keys(std::is_unsigned_v<T>)) {
        overwrite_scratch(src, rows * shape.length * sizeof(T));
    }
    if (isHasfinish && !is_small) mark_finished_rows(pointer_of(dstIndex), index_stride, finish, shape.k, info);
    if (isLargest) barrier(PIPE_V);  // otherwise its last step is to negate the values
    leave_full_mask();
}

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, int32_t k, const TopkTiling& tiling,
          const TopKInfo& info, bool isLargest = true) {
    TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode, config>(dstValue, dstIndex, src, srcIndex, finish,
                                                                    ascsim::libraries::stack_on_vector_core(), k,
                                                                    tiling, info, isLargest);
}

}  // namespace AscendC
