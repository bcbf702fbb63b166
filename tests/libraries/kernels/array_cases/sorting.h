#pragma once

#include "bench.h"

// The numbers: `outter`, `inner`, `n`, `k`, `isLargest`, and the `k` of the tiling if that is another.
template <class T, bool has_indices, bool is_small> void top_k(Bench& b) {
    constexpr TopKMode mode = is_small ? TopKMode::TOPK_NSMALL : TopKMode::TOPK_NORMAL;
    constexpr bool has_finish = has_indices && !is_small;
    TopkTiling tiling;
    TopKTilingFunc(b.platform, b.n[1], b.n[0], b.n[5] ? b.n[5] : b.n[3], sizeof(T), has_indices, mode, b.n[4], tiling);
    GetTopKMaxMinTmpSize(b.platform, b.n[1], b.n[0], false, has_indices, mode, b.n[4], sizeof(T), b.most, b.least);
    TopK<T, has_indices, has_finish, false, mode>(b.out<T>(), b.out<int32_t>(1), b.in<T>(),
                                                  has_indices ? b.in<int32_t>(1) : LocalTensor<int32_t>(),
                                                  has_finish ? b.in<bool>(2) : LocalTensor<bool>(), b.scratch(b.least),
                                                  b.n[3], tiling, {int(b.n[0]), int(b.n[1]), int(b.n[2])}, b.n[4]);
}

void radix_select(Bench& b) {
    static constexpr TopKConfig config = {TopKAlgo::RADIX_SELECT};
    constexpr TopKMode mode = TopKMode::TOPK_NORMAL;
    GetTopKMaxMinTmpSize(b.n[1], b.n[0], b.n[3], false, false, mode, b.n[4], ge::DT_INT16, config, b.most, b.least);
    TopK<int16_t, false, false, false, mode, config>(b.out<int16_t>(), b.out<int32_t>(1), b.in<int16_t>(), {}, {},
                                                     b.scratch(b.least), b.n[3], {},
                                                     {int(b.n[0]), int(b.n[1]), int(b.n[2])}, b.n[4]);
}

void sort_with_positions(Bench& b) {
    GetSortMaxMinTmpSize(b.shape(1), ge::DT_FLOAT, ge::DT_UINT32, false, {SortType::RADIX_SORT, false, false, true},
                         b.most, b.least);
    Sort(b.out<float>(), b.out<uint32_t>(1), b.in<float>(), b.scratch(b.least), b.n[0]);
}

void sort_with_indices(Bench& b) {
    static constexpr SortConfig config = {SortType::RADIX_SORT, true};
    Sort<int8_t, int64_t, false, config>(b.out<int8_t>(), b.out<int64_t>(1), b.in<int8_t>(), b.in<int64_t>(1), b.n[0]);
}

void merge_sort(Bench& b) {
    static constexpr SortConfig config = {SortType::MERGE_SORT, false};
    Sort<half, false, config>(b.out<half>(), b.in<half>(), b.n[0]);
}

#define SORTING_CASES                                                                                           \
    CASE(top_k<float, false, false>), CASE(top_k<half, true, false>), CASE(top_k<half, false, true>),           \
        CASE(top_k<float, true, true>), CASE(radix_select), CASE(sort_with_positions), CASE(sort_with_indices), \
        CASE(merge_sort)
