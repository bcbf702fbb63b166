// `Sum` and `Mean` of padded rows, and `ReduceXorSum`.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/reductions/sizes.h"

namespace AscendC {

// So many rows of `inner` elements, of which the first `n` count.
struct SumParams {
    uint32_t outter = 1, inner, n;
};
struct MeanParams {
    uint32_t outter = 1, inner, n;
};

}  // namespace AscendC

namespace ascsim::libraries {

// Adds up each row in a tree of neighbours, as `Sum` elements. Returns whether that took a chip several steps.
template <class Sum, class T>
bool add_rows(bool is_mean, const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
              SumParams shape) {
    static_assert(SupportType<T, half, float>(), "`Sum` and `Mean` take half or float");
    constexpr bool widens = sizeof(Sum) > sizeof(T);
    const char* call = is_mean ? "Mean" : "Sum";
    require(shape.n >= 1 && (shape.n <= shape.inner || shape.outter <= 1), "range",
            "`n` of `%s` must be 1 to `inner`, which is %u, but it is %u", call, shape.inner, shape.n);
    require(shape.outter <= 1 || shape.inner * sizeof(T) % ONE_BLK_SIZE == 0, "alignment",
            "`inner` of `%s` must be whole blocks of 32 bytes, but it is %u", call, shape.inner);
    if (!shape.outter) return false;
    Used results("dst", dst, shape.outter), source("src", src, (shape.outter - 1) * shape.inner + shape.n);
    require_aligned(call, {source});
    if (results.start != source.start) require_apart(call, results, {source}, "warning");
    bool has_steps = partial_sums(shape.n, sizeof(Sum)) > 1 || (widens && !IS_950);
    if (has_steps) {
        uint32_t sums = sum_scratch(shape.n, sizeof(Sum));
        uint32_t asked = is_mean ? mean_scratch(shape.n, sizeof(T), IS_950 ? sizeof(T) : sizeof(Sum)) : sums;
        use_scratch(call, scratch, {asked, Std::max(asked, sums)}, Message("Get%sMaxMinTmpSize", call), {source});
        read_then_barrier(src, shape.n, scratch);
    }
    issue("reduce_rows", {pointer_of(dst), pointer_of(src), member(is_mean ? "TO_MEAN" : "TO_SUM"),
                          list({shape.outter, shape.n}), list({shape.inner, 1u}), option_if(widens, "in_float", true)});
    return has_steps;
}

// On A2 and A3, a call that ends in counter mode and only returns to normal mode leaves its count as a mask of bits.
inline void leave_count_as_mask(uint32_t count) {
    if (IS_950) return;
    SetMaskNorm();
    SetVectorMask<float>(0, count);
}

#if __NPU_ARCH__ == 3510

template <class T>
void add_xors(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
              const LocalTensor<uint8_t>&, uint32_t count, bool) {
    using namespace vector_unit;
    Walk walk(counted(count), sizeof(float), bits_of<T>);
    RegTensor<T> first{Named{"src0"}}, second{Named{"src1"}};
    RegTensor<float> terms{Named{"terms"}}, total{Named{"total"}};
    MaskReg one{Named{"one"}};
    enable_first(one, 1, sizeof(float));
    Reg::Duplicate(total, 0.0f);
    while (walk.next()) {
        walk.load(first, pointer_of(src0));
        walk.load(second, pointer_of(src1));
        Reg::Xor(first, first, second, walk.mask);
        convert(terms, first, walk.mask);
        Reg::ReduceSum(terms, terms, walk.mask);
        Reg::Add(total, total, terms, one);
    }
    convert(first, total, one);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_FIRST_ELEMENT_B16>(pointer_of(dst), first, one);
}

#else

template <class T>
void add_xors(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
              const LocalTensor<uint8_t>& scratch, uint32_t count, bool reuses_source) {
    uint32_t part = AlignUp(count, 32), bytes = xor_sum_parts(reuses_source) * part * sizeof(T);
    use_scratch("ReduceXorSum", scratch, {bytes}, "GetReduceXorSumMaxMinTmpSize",
                {{"src0", src0, count}, {"src1", src1, count}});
    LocalTensor<T> both = scratch.ReinterpretCast<T>(), either = both[part], work = reuses_source ? src1 : either[part];
    LocalTensor<float> terms = scratch.ReinterpretCast<float>();
    And(both, src0, src1, count);
    Or(either, src0, src1, count);
    barrier(PIPE_V);
    Sub(either, either, both, count);  // the bits that only one has
    barrier(PIPE_V);
    Cast(terms, either, RoundMode::CAST_NONE, count);
    barrier(PIPE_V);
    ReduceSum(terms, terms, work.template ReinterpretCast<float>(), count);
    barrier(PIPE_V);
    Cast(dst, terms, RoundMode::CAST_ROUND, 1);
    barrier(PIPE_V);
    overwrite_scratch(scratch, bytes);
}

#endif

}  // namespace ascsim::libraries

namespace AscendC {

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
         const SumParams& params) {
    using namespace ascsim::libraries;
    if (!ascsim::runs_on_vector()) return;
    if (!add_rows<T>(false, dst, src, sharedTmpBuffer, params)) return leave_full_mask();
    ascsim::barrier(PIPE_V);
    uint32_t last_count = params.n;
    while (partial_sums(last_count, sizeof(T)) > 1) last_count = partial_sums(last_count, sizeof(T));
    leave_count_as_mask(last_count);
}

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params) {
    Sum(dst, src, ascsim::libraries::stack_on_vector_core(), params);
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
          const MeanParams& params) {
    using namespace ascsim::libraries;
    static_assert(SupportType<accType, T, float>(), "`Mean` adds up in the type of its elements, or in float");
    if (!ascsim::runs_on_vector()) return;
    bool has_steps = add_rows<accType>(true, dst, src, sharedTmpBuffer, {params.outter, params.inner, params.n});
    if (has_steps && sizeof(accType) == sizeof(T)) return leave_count_as_mask(params.outter);
    leave_full_mask();
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& params) {
    Mean<T, accType>(dst, src, ascsim::libraries::stack_on_vector_core(), params);
}

template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
    static_assert(SupportType<T, int16_t>(), "`ReduceXorSum` takes int16_t");
    if (ascsim::runs_on_vector())
        ascsim::libraries::add_xors(dst, src0, src1, sharedTmpBuffer, calCount, isReuseSource);
}

template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  uint32_t calCount) {
    ReduceXorSum<T, isReuseSource>(dst, src0, src1, ascsim::libraries::stack_on_a2(), calCount);
}

}  // namespace AscendC
