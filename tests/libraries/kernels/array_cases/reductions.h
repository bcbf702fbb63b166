#pragma once

#include "bench.h"

using AR = Pattern::Reduce::AR;
using RA = Pattern::Reduce::RA;

template <class T>
constexpr ge::DataType DATA_TYPE = sizeof(T) == 1   ? ge::DT_UINT8
                                   : sizeof(T) == 2 ? ge::DT_FLOAT16
                                   : sizeof(T) == 4 ? ge::DT_FLOAT
                                                    : ge::DT_INT64;

// The numbers: the shape, whether it reduces columns, and how many bytes the scratch space lacks.
#define REDUCTION(NAME)                                                                                       \
    template <class T, bool reuses> void NAME(Bench& b) {                                                     \
        GetReduce##NAME##MaxMinTmpSize(b.shape(2), DATA_TYPE<T>, ReducePattern(b.n[2]), true, reuses, b.most, \
                                       b.least);                                                              \
        auto scratch = b.scratch(b.least - b.n[3]);                                                           \
        if (b.n[2]) return Reduce##NAME<T, RA, reuses>(b.out<T>(), b.in<T>(), scratch, b.n, true);            \
        Reduce##NAME<T, AR, reuses>(b.out<T>(), b.in<T>(), scratch, b.n, true);                               \
    }
namespace by_pattern {
REDUCTION(Sum) REDUCTION(Mean) REDUCTION(Prod) REDUCTION(Max) REDUCTION(Min) REDUCTION(Any) REDUCTION(All)
}

void source_after_reuse(Bench& b) {
    ReduceSum<float, AR, true>(b.out<float>(), b.in<float>(), b.n, true);
    DataCopy(b.out<float>(1), b.in<float>(), b.n[0] * b.n[1]);
}

void product_without_barrier(Bench& b) {
    ReduceProd<float, AR>(b.out<float>(), b.in<float>(), b.n, true);
    Muls(b.out<float>(), b.out<float>(), 2.0f, b.n[0]);
}

void fill_after_sum(Bench& b) {
    Sum(b.out<float>(1), b.in<float>(), {1, b.n[0], b.n[0]});
    Duplicate<float, false>(b.out<float>(), 1.0f, MASK_PLACEHOLDER, 1, 1, 8);
}

// The numbers: `outter`, `inner` and `n`.
template <class T> void sum(Bench& b) {
    GetSumMaxMinTmpSize(b.n[2], sizeof(T), false, b.most, b.least);
    Sum(b.out<T>(), b.in<T>(), b.scratch(b.least), {b.n[0], b.n[1], b.n[2]});
}

template <class T, class Sum> void mean(Bench& b) {
    GetMeanMaxMinTmpSize(b.n[2], sizeof(T), sizeof(Sum), false, b.most, b.least);
    Mean<T, Sum>(b.out<T>(), b.in<T>(), b.scratch(b.least), {b.n[0], b.n[1], b.n[2]});
}

template <bool reuses> void xor_sum(Bench& b) {
    GetReduceXorSumMaxMinTmpSize(b.shape(1), 2, reuses, b.most, b.least);
    ReduceXorSum<int16_t, reuses>(b.out<int16_t>(), b.in<int16_t>(), b.in<int16_t>(1), b.scratch(b.least), b.n[0]);
}

#define REDUCTION_CASES                                                                                                \
    CASE(by_pattern::Sum<float, false>), CASE(by_pattern::Sum<float, true>), CASE(by_pattern::Sum<int64_t, true>),     \
        CASE(by_pattern::Mean<float, false>), CASE(by_pattern::Prod<float, false>),                                    \
        CASE(by_pattern::Max<half, false>), CASE(by_pattern::Min<float, true>), CASE(by_pattern::Any<uint8_t, false>), \
        CASE(by_pattern::All<uint8_t, true>), CASE(by_pattern::All<float, false>), CASE(source_after_reuse),           \
        CASE(product_without_barrier), CASE(fill_after_sum), CASE(sum<half>), CASE(mean<half, float>),                 \
        CASE(mean<float, float>), CASE(xor_sum<false>), CASE(xor_sum<true>)
