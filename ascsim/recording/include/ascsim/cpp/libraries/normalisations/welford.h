// Welford's running mean and variance: an update of each lane by one more element, and the merging of the lanes.
#pragma once

#include "ascsim/cpp/libraries/normalisations/rows.h"

namespace AscendC {

struct WelfordUpdateConfig {
    bool isInplace;
    constexpr WelfordUpdateConfig(bool isInplace) : isInplace(isInplace) {}
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{false};

struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};

struct WelfordFinalizeConfig {
    bool isCorrection;
    constexpr WelfordFinalizeConfig(bool isCorrection) : isCorrection(isCorrection) {}
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{false};

struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec;
#if __NPU_ARCH__ == 3510
    float rRecWithCorrection;
#endif
};

// With `isInplace`, the lanes past `abComputeLength` are copied.
template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                   const LocalTensor<uint8_t>& given, const WelfordUpdateParam& para) {
    using namespace ascsim;
    using namespace ascsim::normalisations;
    constexpr const char* call = "WelfordUpdate";
    static_assert(std::is_same_v<U, float>, "the means and variances of WelfordUpdate are floats");
    if (!runs_on_vector()) return;
    if (!IS_950 || !std::is_same_v<T, bfloat16_t>) require_half_or_float<T>(call);
    uint32_t count = para.abComputeLength;
    if (count > para.abLength) {
        fail("range",
             Message("`abComputeLength` of `WelfordUpdate` is %u, but `abLength` only %u", count, para.abLength));
    }
    if (para.rnLength != 1) report("warning", "constraint", "`WelfordUpdate` takes one row, whatever `rnLength` says");
    Used new_means("outputMean", outputMean, count), new_squares("outputVariance", outputVariance, count);
    Used old_means("inputMean", inputMean, count), old_squares("inputVariance", inputVariance, count),
        from("inputX", inputX, count);
    libraries::require_same_or_apart(call, new_means, {old_means});
    libraries::require_same_or_apart(call, new_squares, {old_squares});
    libraries::require_apart(call, new_means, {new_squares, from});
    Scratch scratch =
        claim_scratch(call, given, welford_update_sizes(count, sizeof(T), isReuseSource),
                      "GetWelfordUpdateMaxMinTmpSize", {new_means, new_squares, old_means, old_squares, from});

    float *mean = pointer_of(outputMean), *squares = pointer_of(outputVariance);
    float *earlier_mean = pointer_of(inputMean), *earlier_squares = pointer_of(inputVariance);
    T* values = pointer_of(inputX);
    compute(call, Grid::one_row(count), scratch, {true}, [&](Tile<float>& tile) {
        uint32_t copied = config.isInplace ? whole_blocks(para.abLength - count) : 0, first = para.abLength - copied;
        if (mean != earlier_mean)
            tile.store_through(mean + first, copied, [&] { return tile.load(earlier_mean + first); });
        if (squares != earlier_squares)
            tile.store_through(squares + first, copied, [&] { return tile.load(earlier_squares + first); });
        tile.each_piece(count, [&] {
            Floats x = tile.load(values), earlier = tile.load(earlier_mean);
            Floats step = x - earlier;
            Floats updated = step * para.nRec + std::move(earlier);
            tile.put(mean, updated);
            tile.put(squares, std::move(step) * (std::move(x) - std::move(updated)) + tile.load(earlier_squares));
        });
    });
    if (!IS_950 && isReuseSource && sizeof(T) == 4) overwrite_source(inputX, count, {new_means, new_squares});
}

template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                   const WelfordUpdateParam& para) {
    WelfordUpdate<T, U, isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance, inputX,
                                               ascsim::formulas::on_stack(), para);
}

}  // namespace AscendC

namespace ascsim::normalisations {

// How many elements each lane has seen is in `counts`, or else in `para`.
template <bool is_corrected, class F, class Para>
void merge_lanes(Tensor<F> outputMean, Tensor<F> outputVariance, Tensor<F> inputMean, Tensor<F> inputVariance,
                 const AscendC::LocalTensor<int32_t>* counts, Tensor<uint8_t> given, const Para& para) {
    constexpr const char* call = "WelfordFinalize";
    if (!runs_on_vector()) return;
    if (para.abLength == 0) fail("range", "`abLength` of `WelfordFinalize` must not be 0");
    if (para.abLength % per_block<F> || para.headCountLength + para.tailCountLength != para.abLength) {
        report("warning", "constraint",
               Message("`WelfordFinalize` has an `abLength` of %u, with a head of %u lanes and a tail of %u",
                       para.abLength, para.headCountLength, para.tailCountLength),
               "it should be their sum, and a multiple of 8");
    }
    bool is_even = !counts && (para.tailCount == 0 || para.tailCountLength == 0);
    uint32_t lanes = para.abLength;
    if (IS_950 && (counts || is_even)) lanes = para.headCountLength + (counts ? para.tailCountLength : 0);
    Scratch scratch =
        claim_scratch(call, given, IS_950 ? ScratchSizes::of_floats(lanes) : welford_finalize_sizes(lanes),
                      "GetWelfordFinalizeMaxMinTmpSize",
                      {{"outputMean", outputMean, 1},
                       {"outputVariance", outputVariance, 1},
                       {"inputMean", inputMean, lanes},
                       {"inputVariance", inputVariance, lanes}});
    float variance_share = para.rRec;
    if constexpr (is_corrected) variance_share = para.rRecWithCorrection;

    F *means = pointer_of(inputMean), *squares = pointer_of(inputVariance);
    int32_t* seen = counts ? pointer_of(*counts) : nullptr;
    compute(call, Grid::one_row(lanes), scratch, {}, [&](Tile<F>& tile) {
        auto weighted_sum = [&](auto term) {
            if (seen) return row_sums(tile, lanes, [&] { return term() * tile.load(seen); });
            if (is_even) return row_sums(tile, lanes, term) * para.rnLength;
            Quantity<F> head = row_sums(tile, para.headCountLength, term) * (float(para.headCount) - para.tailCount);
            return std::move(head) + row_sums(tile, lanes, term) * para.tailCount;
        };
        auto lane_mean = [&] { return tile.load(means); };
        Quantity<F> mean =
            is_even ? row_sums(tile, lanes, lane_mean) * para.abRec : weighted_sum(lane_mean) * para.rRec;
        Quantity<F> between = weighted_sum([&] { return squared(lane_mean() - mean); });
        Quantity<F> within = row_sums(tile, lanes, [&] { return tile.load(squares); });
        auto deliver = [&](Tensor<F> output, const Quantity<F>& value) {
            if (!IS_950) tile.store_rows(pointer_of(output), tile.constant(0), Spacing::BLOCK);
            tile.store_rows(pointer_of(output), value, Spacing::ELEMENT);
        };
        deliver(outputMean, mean);
        deliver(outputVariance, (std::move(between) + std::move(within)) * variance_share);
    });
    libraries::approximated(outputMean, 1), libraries::approximated(outputVariance, 1);
}

}  // namespace ascsim::normalisations

namespace AscendC {

// `...` are the parameters that a form has besides, and COUNTS and SCRATCH what it passes on for them.
#define ASCSIM_FINALIZE(COUNTS, SCRATCH, ...)                                                                          \
    template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>                \
    void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,               \
                         const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance, ##__VA_ARGS__,  \
                         const WelfordFinalizePara& para) {                                                            \
        static_assert(ascsim::IS_950 || !config.isCorrection, "only the 950 has isCorrection");                        \
        ascsim::normalisations::merge_lanes<config.isCorrection>(outputMean, outputVariance, inputMean, inputVariance, \
                                                                 COUNTS, SCRATCH, para);                               \
    }
ASCSIM_FINALIZE(nullptr, ascsim::formulas::on_stack())
ASCSIM_FINALIZE(nullptr, scratch, const LocalTensor<uint8_t>& scratch)
ASCSIM_FINALIZE(&counts, ascsim::formulas::on_stack(), const LocalTensor<int32_t>& counts)
ASCSIM_FINALIZE(&counts, scratch, const LocalTensor<int32_t>& counts, const LocalTensor<uint8_t>& scratch)
#undef ASCSIM_FINALIZE

}  // namespace AscendC
