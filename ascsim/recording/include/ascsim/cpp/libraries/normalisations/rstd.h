// The normalisations of an [A, R] tensor that return the reciprocal of each row's standard deviation.
#pragma once

#include "ascsim/cpp/libraries/normalisations/reduce_pattern.h"
#include "ascsim/cpp/libraries/normalisations/rows.h"

namespace AscendC {

struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
constexpr LayerNormConfig GetLayerNormNormalConfig() { return {}; }
inline constexpr LayerNormConfig LNCFG_NORM;

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
    return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}
inline constexpr NormalizeConfig NLCFG_NORM, NLCFG_NOOPT = GetNormalizeConfig(true, true);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);

struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};

struct NormalizePara {
    uint32_t aLength, rLength, rLengthWithPadding;
};

}  // namespace AscendC

namespace ascsim::normalisations {

// The rows of one call, and how they are scaled and shifted once their moments are known.
template <class U, class T> struct RowsToNormalise {
    const char* call;
    Grid grid;
    T *dst, *src;
    U *gamma, *beta;
    Used to, from;

    template <class Config>
    RowsToNormalise(const char* call, Grid grid, Tensor<T> output, Tensor<T> input, Tensor<U> scales, Tensor<U> shifts,
                    const Config& config)
        : call(call),
          grid(grid),
          dst(pointer_of(output)),
          src(pointer_of(input)),
          gamma(config.isNoGamma ? nullptr : pointer_of(scales)),
          beta(config.isNoBeta ? nullptr : pointer_of(shifts)),
          to("output", output, elements()),
          from("inputX", input, elements()) {
        static_assert(std::is_same_v<U, T> || std::is_same_v<U, float>, "gamma and beta have the type of x, or float");
        if (!IS_950 || !std::is_same_v<T, bfloat16_t>) require_half_or_float<T>(call);
        if (grid.rows > 1) require_whole_blocks<T>(call, "rLengthWithPadding", grid.row_stride);
        if (grid.columns == 0 || grid.columns > grid.row_stride) {
            fail("range", Message("`rLength` of `%s` is %u, but it must be from 1 to `rLengthWithPadding`, which is %u",
                                  call, grid.columns, grid.row_stride));
        }
        libraries::require_same_or_apart(call, to, {from});
    }

    uint32_t elements() const { return grid.rows ? grid.offset(grid.rows - 1, grid.columns) : 0; }

    void store(Tile<float>& tile, const Floats& mean, const Floats& rstd) const {
        tile.wait_on_scalar_unit();
        tile.store_through(dst, grid.columns,
                           [&] { return scaled_and_shifted(tile, (tile.load(src) - mean) * rstd, gamma, beta); });
    }
};

}  // namespace ascsim::normalisations

namespace AscendC {

template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& outputRstd, const LocalTensor<float>& inputMean,
               const LocalTensor<float>& inputVariance, const LocalTensor<T>& inputX, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, const LocalTensor<uint8_t>& given, float epsilon,
               const NormalizePara& para) {
    using namespace ascsim;
    using namespace ascsim::normalisations;
    static_assert(!config.isOnlyOutput && config.reducePattern == ReducePattern::AR, "Normalize has no such mode");
    if (!runs_on_vector()) return;
    uint32_t count = para.aLength;
    if (config.aLength != -1 && uint32_t(config.aLength) != count) {
        report("warning", "constraint",
               Message("`aLength` of `Normalize` is %u, but %d in its config", count, config.aLength));
    }
    RowsToNormalise<U, T> rows("Normalize", {count, para.rLength, para.rLengthWithPadding}, output, inputX, gamma, beta,
                               config);
    Scratch scratch = claim_scratch(
        rows.call, given, normalize_sizes(count, para.rLengthWithPadding, sizeof(U)), "GetNormalizeMaxMinTmpSize",
        {rows.to, rows.from, {"outputRstd", outputRstd, count}, {"inputMean", inputMean, count}});
    float *rstds = pointer_of(outputRstd), *means = pointer_of(inputMean), *variances = pointer_of(inputVariance);
    compute(rows.call, rows.grid, scratch, {}, [&](Tile<float>& tile) {
        Floats rstd = reciprocal_root(tile, tile.load_rows(variances, Spacing::ELEMENT) + epsilon);
        tile.store_rows(rstds, rstd, Spacing::ELEMENT);
        rows.store(tile, tile.load_rows(means, Spacing::ELEMENT), rstd);
    });
    // The 950's code refines the reciprocal root, and fuses the last two steps.
    if (IS_950) libraries::approximated(output, rows.elements()), libraries::approximated(outputRstd, count);
}

template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& outputRstd, const LocalTensor<float>& inputMean,
               const LocalTensor<float>& inputVariance, const LocalTensor<T>& inputX, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, float epsilon, const NormalizePara& para) {
    Normalize<U, T, isReuseSource, config>(output, outputRstd, inputMean, inputVariance, inputX, gamma, beta,
                                           ascsim::formulas::on_stack(), epsilon, para);
}

// Only the 950 heeds `isOutputRstd`, without which `outputRstd` gets the variances.
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean, const LocalTensor<float>& outputRstd,
               const LocalTensor<T>& inputX, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LocalTensor<uint8_t>& given, const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {
    using namespace ascsim;
    using namespace ascsim::normalisations;
    static_assert(!config.isOnlyOutput, "LayerNorm has no such mode");
    if (!runs_on_vector()) return;
    require_filled("LayerNorm", tiling.rLength, "GetLayerNormNDTilingInfo");
    if (!IS_950 && !config.isOutputRstd)
        report("warning", "constraint", "on A2 and A3, `LayerNorm` ignores `isOutputRstd`");
    if (tiling.rLength != para.rLength) {
        report(IS_950 ? "warning" : "error", "constraint",
               Message("`rLength` of `LayerNorm` is %u, but %u in its tiling", para.rLength, tiling.rLength));
    }
    uint32_t count = para.aLength, columns = IS_950 ? tiling.rLength : para.rLength;
    RowsToNormalise<U, T> rows("LayerNorm", {count, columns, para.rLengthWithPadding}, output, inputX, gamma, beta,
                               config);
    // Past two registers, the 950's code keeps partial sums in the output.
    if (IS_950 && columns > 128 && rows.to.start == rows.from.start)
        libraries::require_apart(rows.call, rows.to, {rows.from});
    ScratchSizes sizes = rstd_sizes(count, para.rLengthWithPadding, sizeof(U), true);
    sizes = IS_950 ? ScratchSizes::of_floats(count) : as_tiled(tiling.secondTmpStartPos + tiling.oneTmpSize, sizes);
    Scratch scratch =
        claim_scratch(rows.call, given, sizes, "GetLayerNormMaxMinTmpSize",
                      {rows.to, rows.from, {"outputMean", outputMean, count}, {"outputRstd", outputRstd, count}});
    float *means = pointer_of(outputMean), *rstds = pointer_of(outputRstd);
    compute(rows.call, rows.grid, scratch, {}, [&](Tile<float>& tile) {
        constexpr bool returns_rstd = config.isOutputRstd || !IS_950;
        Moments moments = moments_of(tile, columns, 1.0f / columns, [&] { return tile.load(rows.src); });
        tile.store_rows(means, moments.mean, Spacing::ELEMENT);
        if (!returns_rstd) tile.store_rows(rstds, moments.variance, Spacing::ELEMENT);
        Floats rstd = reciprocal_root(tile, std::move(moments.variance) + epsilon);
        if (returns_rstd) tile.store_rows(rstds, rstd, Spacing::ELEMENT);
        rows.store(tile, moments.mean, rstd);
    });
    libraries::approximated(output, rows.elements());
    libraries::approximated(outputMean, count), libraries::approximated(outputRstd, count);
}

template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean, const LocalTensor<float>& outputRstd,
               const LocalTensor<T>& inputX, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {
    LayerNorm<U, T, isReuseSource, config>(output, outputMean, outputRstd, inputX, gamma, beta, epsilon,
                                           ascsim::formulas::on_stack(), para, tiling);
}

}  // namespace AscendC
