// The reductions whose `pattern` says which axis of a matrix they reduce: R, and which they keep: A.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/reductions/sizes.h"

// The vendor declares all of these, and its calls take the first two.
namespace AscendC::Pattern::Reduce {
// clang-format off
struct AR {}; struct RA {}; struct R {}; struct ARA {}; struct ARAR {}; struct ARARA {}; struct ARARAR {};
struct ARARARA {}; struct ARARARAR {}; struct ARARARARA {}; struct RAR {}; struct RARA {}; struct RARAR {};
struct RARARA {}; struct RARARAR {}; struct RARARARA {};
// clang-format on
}  // namespace AscendC::Pattern::Reduce

namespace ascsim::libraries {

template <class T> constexpr bool is_reducible(Reduction kind) {
    if (kind == Reduction::SUM && IS_950) return SupportType<T, float, int32_t, uint32_t, int64_t, uint64_t>();
    if (kind <= Reduction::PRODUCT) return SupportType<T, float>();
    if (kind >= Reduction::ANY) return SupportType<T, float, uint8_t>();
    return SupportType<T, half, float>() || (IS_950 && (std::is_integral_v<T> || SupportType<T, bfloat16_t>()));
}

// How a chip goes about one reduction.
struct ReductionSteps {
    Reduction kind;
    ReducedMatrix matrix;
    bool reuses_source;

    uint32_t lanes() const { return matrix.element_size == 8 ? 64 : ONE_REPEAT_BYTE_SIZE / matrix.element_size; }
    bool is_logic_on_bytes() const { return kind >= Reduction::ANY && matrix.element_size == 1; }

    // A2 and A3 take rows that are padded to whole blocks. The 950 takes dense ones, and has other code for odd
    // lengths.
    uint32_t row_stride() const {
        return IS_950 ? matrix.columns : AlignUp(matrix.columns, ONE_BLK_SIZE / matrix.element_size);
    }
    bool is_unaligned() const { return IS_950 && matrix.row_bytes() % ONE_BLK_SIZE; }

    // Whether partial results are stored, in the source or in the scratch space.
    bool has_partial_results() const {
        if (!matrix.by_rows) return matrix.rows > 1;
        if (IS_950 || kind <= Reduction::MEAN) return matrix.columns > lanes();
        return kind == Reduction::PRODUCT || is_logic_on_bytes() || matrix.row_bytes() > ONE_BLK_SIZE;
    }

    bool overwrites_source() const {
        if (!IS_950 && matrix.by_rows && is_logic_on_bytes()) return false;
        return has_partial_results() && (reuses_source || is_unaligned());
    }

    ScratchSizes scratch() const {
        if (!has_partial_results() || (IS_950 && overwrites_source())) return {};
        uint32_t most = reduction_scratch(kind, matrix, reuses_source);
        if (IS_950 && matrix.length() == 2) return {0, most};
        bool folds_rows = matrix.by_rows && (IS_950 || kind <= Reduction::PRODUCT) && !reuses_source;
        return {folds_rows ? Std::min(most, matrix.rows * matrix.folded_length() * matrix.element_size) : most, most};
    }

    // On A2 and A3. Where it does not, the caller needs one before the results are used.
    bool ends_with_barrier() const {
        if (!matrix.by_rows || kind <= Reduction::MEAN || is_logic_on_bytes()) return true;
        if (kind == Reduction::PRODUCT) return false;
        return matrix.row_bytes() < ONE_BLK_SIZE || (matrix.element_size == 2 && matrix.columns >= lanes());
    }

    // The `fold_to` of `reduce_rows`.
    uint32_t fold_to() const {
        if (!matrix.by_rows || kind == Reduction::PRODUCT) return 1;
        return IS_950 ? lanes() : Std::max(lanes(), matrix.folded_length());
    }

    // Whether a chip combines floats in another order than `reduce_rows`.
    bool is_reordered() const {
        if (!IS_950 || kind > Reduction::PRODUCT || matrix.length() <= 2) return false;
        if (is_unaligned() || kind == Reduction::PRODUCT) return true;
        if (!matrix.by_rows) return matrix.columns > lanes() / 2 && matrix.rows >= 16;
        return matrix.columns >= 16 * lanes() ||
               (!reuses_source && matrix.columns > lanes() && matrix.columns % lanes());
    }

    const char* operation() const {
        const char* names[] = {"TO_SUM",     "TO_MEAN",    "TO_PRODUCT", "TO_MAXIMUM",
                               "TO_MINIMUM", "TO_MAXIMUM", "TO_MINIMUM"};
        if (IS_950 || matrix.by_rows || !is_logic_on_bytes()) return names[int(kind)];
        return kind == Reduction::ANY ? "TO_BIT_OR" : "TO_BIT_AND";
    }
};

inline void check_rows(const char* call, const ReductionSteps& steps, bool is_padded) {
    const ReducedMatrix& matrix = steps.matrix;
    if (matrix.row_bytes() % ONE_BLK_SIZE == 0 || matrix.rows <= 1) return;
    if (!IS_950 && !is_padded) {
        report("warning", "constraint",
               Message("on A2 and A3, `%s` takes padded rows whatever `srcInnerPad` says", call),
               "pad each row to whole blocks of 32 bytes, and pass true");
    }
    require(!IS_950 || (steps.kind != Reduction::PRODUCT && steps.kind < Reduction::ANY), "alignment",
            "on the 950, the rows of `%s` must be whole blocks of 32 bytes, but have %u elements", call,
            matrix.columns);
}

template <class T>
void reduce_matrix(const char* call, const ReductionSteps& steps, const LocalTensor<T>& dst, const LocalTensor<T>& src,
                   const LocalTensor<uint8_t>& scratch, bool is_padded) {
    const ReducedMatrix& matrix = steps.matrix;
    if (!is_reducible<T>(steps.kind)) no_such_types(call, type_name<T>());
    if (!matrix.results()) return;
    require(matrix.length(), "range", "the axis that `%s` reduces has no elements", call);
    check_rows(call, steps, is_padded);
    uint32_t stride = steps.row_stride(), count = (matrix.rows - 1) * stride + matrix.columns;
    Used results("dst", dst, matrix.results()), source("src", src, count);
    if (!steps.is_unaligned()) require_aligned(call, {source});
    if (!steps.is_unaligned() && !matrix.by_rows) require_aligned(call, {results});
    // The pages forbid any overlap, but working kernels leave the results at the start of the source.
    if (results.start != source.start) require_apart(call, results, {source}, "warning");
    ScratchSizes sizes = steps.scratch();
    use_scratch(call, scratch, sizes, Message("Get%sMaxMinTmpSize", call), {source});
    if (!IS_950 && steps.has_partial_results()) {
        read_then_barrier(src, count, sizes.least ? scratch : src.template ReinterpretCast<uint8_t>());
    }
    issue("reduce_rows",
          {pointer_of(dst), pointer_of(src), member(steps.operation()), list({matrix.results(), matrix.length()}),
           list({matrix.by_rows ? stride : 1, matrix.by_rows ? 1 : stride}), option("fold_to", steps.fold_to()),
           option_if(steps.overwrites_source() && !results.overlaps(source), "overwrites", true)});
    if (!std::is_integral_v<T> && steps.is_reordered()) approximated(dst, matrix.results());
    if (steps.ends_with_barrier()) barrier(PIPE_V);
    leave_full_mask();
}

template <class Pattern> constexpr bool reduces_rows() {
    using namespace AscendC::Pattern::Reduce;
    static_assert(SupportType<Pattern, AR, RA>(), "a reduction's pattern is `AR` or `RA`");
    return SupportType<Pattern, AR>();
}

}  // namespace ascsim::libraries

namespace AscendC {

#define ASCSIM_REDUCTION(NAME, KIND)                                                                               \
    template <class T, class pattern, bool isReuseSource = false>                                                  \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,   \
              const uint32_t srcShape[], bool srcInnerPad) {                                                       \
        using namespace ascsim::libraries;                                                                         \
        if (!ascsim::runs_on_vector()) return;                                                                     \
        ReducedMatrix matrix{srcShape[0], srcShape[1], sizeof(T), reduces_rows<pattern>()};                        \
        reduce_matrix(#NAME, {Reduction::KIND, matrix, isReuseSource}, dst, src, sharedTmpBuffer, srcInnerPad);    \
    }                                                                                                              \
    template <class T, class pattern, bool isReuseSource = false>                                                  \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t srcShape[], bool srcInnerPad) { \
        using namespace ascsim::libraries;                                                                         \
        auto stack = isReuseSource ? stack_on_a2() : stack_on_vector_core();                                       \
        NAME<T, pattern, isReuseSource>(dst, src, stack, srcShape, srcInnerPad);                                   \
    }
ASCSIM_REDUCTION(ReduceSum, SUM)
ASCSIM_REDUCTION(ReduceMean, MEAN)
ASCSIM_REDUCTION(ReduceProd, PRODUCT)
ASCSIM_REDUCTION(ReduceMax, MAXIMUM)
ASCSIM_REDUCTION(ReduceMin, MINIMUM)
ASCSIM_REDUCTION(ReduceAny, ANY)
ASCSIM_REDUCTION(ReduceAll, ALL)
#undef ASCSIM_REDUCTION

}  // namespace AscendC
