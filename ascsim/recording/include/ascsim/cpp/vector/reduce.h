// Reductions: of pairs, of blocks, of repeats, and of everything.
#pragma once

#include "ascsim/cpp/vector/elementwise.h"

namespace ascsim::vector_unit {

template <ReduceType type, class T>
void run_reduce_all(Tensor<T> dst, Tensor<T> src, Tensor<T> scratch, bool with_index, const Lanes& lanes) {
    if (runs<T>(lanes)) reduce_all<type>(pointer_of(dst), pointer_of(src), pointer_of(scratch), with_index, lanes);
}

// The value whose bits are the lowest of `word`.
template <class T> T from_bits(uint64_t word) {
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &word, sizeof value);
    return value;
}

}  // namespace ascsim::vector_unit

namespace AscendC {

// `...` is the last parameter, which gives `ORDER`.
#define ASCSIM_REDUCE_GROUPS(NAME, GROUP, ORDER, ...)                                                                 \
    template <ReduceType type, class T, class U, bool isSetMask = true>                                               \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& src, vector_unit::Mask mask, int32_t repeatTime,       \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, ##__VA_ARGS__) {                      \
        auto lanes = repeated(mask, isSetMask, repeatTime, {1, dstRepStride}, {srcBlkStride, srcRepStride});          \
        if (!vector_unit::runs<U>(lanes)) return;                                                                     \
        vector_unit::reduce_groups<vector_unit::Group::GROUP, type>(ascsim::pointer_of(dst), ascsim::pointer_of(src), \
                                                                    ORDER, lanes);                                    \
    }
ASCSIM_REDUCE_GROUPS(ReducePairElem, PAIR, ReduceOrder::ORDER_ONLY_VALUE)
ASCSIM_REDUCE_GROUPS(ReduceDataBlock, BLOCK, ReduceOrder::ORDER_ONLY_VALUE)
ASCSIM_REDUCE_GROUPS(ReduceRepeat, REPEAT, order, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
#undef ASCSIM_REDUCE_GROUPS

// The older names. These take the repeats before the mask.
#define ASCSIM_OLDER_REDUCE(NAME, NEWER, TYPE)                                                                  \
    template <class T, bool isSetMask = true>                                                                   \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, vector_unit::Mask mask, \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {                               \
        NEWER<ReduceType::TYPE, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,        \
                                                 srcRepStride);                                                 \
    }
ASCSIM_OLDER_REDUCE(PairReduceSum, ReducePairElem, SUM)
ASCSIM_OLDER_REDUCE(BlockReduceSum, ReduceDataBlock, SUM)
ASCSIM_OLDER_REDUCE(BlockReduceMax, ReduceDataBlock, MAX)
ASCSIM_OLDER_REDUCE(BlockReduceMin, ReduceDataBlock, MIN)
#undef ASCSIM_OLDER_REDUCE

template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /* dstBlkStride */, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride) {
    ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                   srcRepStride);
}

template <class T, bool isSetMask = true>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, vector_unit::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
    ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                   srcRepStride);
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               vector_unit::Mask mask, int32_t repeatTime, int32_t srcRepStride) {
    auto lanes = repeated(mask, true, repeatTime, {}, {1, srcRepStride});
    vector_unit::run_reduce_all<ReduceType::SUM>(dst, src, scratch, false, lanes);
}

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, int32_t count) {
    vector_unit::run_reduce_all<ReduceType::SUM>(dst, src, scratch, false, vector_unit::counted(count, isSetMask));
}

#define ASCSIM_EXTREMES(NAME, TYPE)                                                                                    \
    template <class T, bool isSetMask = true>                                                                          \
    void Whole##NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, vector_unit::Mask mask, int32_t repeatTime, \
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                                 \
                     ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                             \
        ReduceRepeat<TYPE, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,      \
                                            order);                                                                    \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,                     \
              vector_unit::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false) {               \
        auto lanes = repeated(mask, true, repeatTime, {}, {1, srcRepStride});                                          \
        vector_unit::run_reduce_all<TYPE>(dst, src, scratch, calIndex, lanes);                                         \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, int32_t count,      \
              bool calIndex = false) {                                                                                 \
        vector_unit::run_reduce_all<TYPE>(dst, src, scratch, calIndex, vector_unit::counted(count));                   \
    }
ASCSIM_EXTREMES(ReduceMax, ReduceType::MAX)
ASCSIM_EXTREMES(ReduceMin, ReduceType::MIN)
#undef ASCSIM_EXTREMES

// Without a type, these return the sum's bits.
template <class T = int64_t> T GetReduceRepeatSumSpr() {
    return vector_unit::from_bits<T>(ascsim::runs_on_vector() ? vector_unit::last_sum<T>() : 0);
}
template <class T = int64_t> T GetAccVal() { return GetReduceRepeatSumSpr<T>(); }

// `Result` is T or uint32_t. Either way, both results are bits.
template <class T, class Result> void GetReduceRepeatMaxMinSpr(Result& value, Result& index) {
    if (!ascsim::runs_on_vector()) return;
    uint64_t word = vector_unit::last_extreme<T>();
    value = vector_unit::from_bits<Result>(word & vector_unit::Mask(ascsim::bits_of<T>).word(0));
    index = vector_unit::from_bits<Result>(word >> 32);
}
template <class T> void GetReduceRepeatMaxMinSpr(T& value, T& index) { GetReduceRepeatMaxMinSpr<T, T>(value, index); }
template <class T> void GetReduceMaxMinCount(T& value, T& index) { GetReduceRepeatMaxMinSpr<T, T>(value, index); }
template <class T> void GetReduceMaxMinCount(uint32_t& value, uint32_t& index) {
    GetReduceRepeatMaxMinSpr<T, uint32_t>(value, index);
}

}  // namespace AscendC
