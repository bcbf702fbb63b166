// The normalisations of a [B, S, H] tensor along H: `LayerNorm` with variances, `DeepNorm` and `RmsNorm`.
#pragma once

#include "ascsim/cpp/libraries/normalisations/rows.h"

namespace ascsim::normalisations {

template <class T> struct LayerOperands {
    Tensor<T> dst, mean, variance, src, gamma, beta;
    const AscendC::LocalTensor<T>* sublayer = nullptr;  // `DeepNorm` normalises `alpha * src + sublayer`
    float alpha = 1;
};

// `counted` is how many columns the sums take in. The 950 divides them by that, and A2 and A3 by the tiling's factor.
template <class T, class Tiling>
void normalise_layer(const char* call, const char* sizing, const LayerOperands<T>& operands, Tensor<uint8_t> given,
                     float epsilon, const Tiling& tiling, uint32_t counted, bool reuses_source) {
    uint32_t rows = tiling.bLength * tiling.sLength, columns = tiling.hLength, count = rows * columns;
    require_half_or_float<T>(call);
    require_whole_blocks<T>(call, "hLength", columns);
    Used to("output", operands.dst, count), from("inputX", operands.src, count);
    Used means("mean", operands.mean, rows), variances("variance", operands.variance, rows);
    Used scales("gamma", operands.gamma, columns), shifts("beta", operands.beta, columns);
    libraries::require_same_or_apart(call, to, {from});
    libraries::require_apart(call, means, {to, from});
    libraries::require_apart(call, variances, {to, from});
    ScratchSizes sizes = IS_950 ? ScratchSizes{} : tiled_moment_sizes<T>(tiling, columns, reuses_source);
    Scratch scratch = claim_scratch(call, given, sizes, sizing, {to, from, means, variances, scales, shifts});

    T *dst = pointer_of(operands.dst), *mean = pointer_of(operands.mean), *variance = pointer_of(operands.variance);
    T *src = pointer_of(operands.src), *gamma = pointer_of(operands.gamma), *beta = pointer_of(operands.beta);
    T* sublayer = operands.sublayer ? pointer_of(*operands.sublayer) : nullptr;
    compute(call, {rows, columns, columns}, scratch, {}, [&](Tile<float>& tile) {
        auto x = [&] { return sublayer ? tile.load(src) * operands.alpha + tile.load(sublayer) : tile.load(src); };
        Moments moments = moments_of(tile, counted, IS_950 ? 1.0f / counted : tiling.lastDimValueBack, x);
        tile.store_rows(mean, moments.mean, Spacing::ELEMENT);
        tile.store_rows(variance, moments.variance, Spacing::ELEMENT);
        Floats rstd = reciprocal_root(tile, std::move(moments.variance) + epsilon);
        store(tile, dst, columns, [&] { return scaled_and_shifted(tile, (x() - moments.mean) * rstd, gamma, beta); });
    });
    if (!IS_950 && reuses_source && sizeof(T) == 4) overwrite_source(operands.src, count, {to});
    libraries::approximated(operands.dst, count);
    libraries::approximated(operands.mean, rows), libraries::approximated(operands.variance, rows);
}

}  // namespace ascsim::normalisations

namespace AscendC {

// The padding of a row counts in its sums, as it does in the vendor's code.
template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& scratch, PrimT<T> epsilon, const LayerNormTiling& tiling) {
    using namespace ascsim::normalisations;
    if (!ascsim::runs_on_vector()) return;
    require_filled("LayerNorm", tiling.hLength, "GetLayerNormNDTilingInfo");
    normalise_layer<T>("LayerNorm", "GetLayerNormMaxMinTmpSize",
                       {output, outputMean, outputVariance, inputX, gamma, beta}, scratch, float(epsilon), tiling,
                       tiling.hLength, isReuseSource);
}

template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const LayerNormTiling& tiling) {
    LayerNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta, ascsim::formulas::on_stack(),
                                epsilon, tiling);
}

// Despite its name, `rstd` gets the variances.
template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& rstd,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, const LocalTensor<uint8_t>& scratch, PrimT<T> alpha, PrimT<T> epsilon,
              const DeepNormTiling& tiling) {
    using namespace ascsim::normalisations;
    if (!ascsim::runs_on_vector()) return;
    require_filled("DeepNorm", tiling.hLength, "GetDeepNormTilingInfo");
    if (isBasicBlock) require_basic_block("DeepNorm", tiling.bLength * tiling.sLength, tiling.originalHLength);
    normalise_layer<T>("DeepNorm", "GetDeepNormMaxMinTmpSize", {dst, mean, rstd, src, gamma, beta, &gx, float(alpha)},
                       scratch, float(epsilon), tiling, ascsim::IS_950 ? tiling.hLength : tiling.originalHLength,
                       isReuseSrc);
}

template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& rstd,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, PrimT<T> alpha, PrimT<T> epsilon, const DeepNormTiling& tiling) {
    DeepNorm<T, isReuseSrc, isBasicBlock>(dst, mean, rstd, src, gx, beta, gamma, ascsim::formulas::on_stack(), alpha,
                                          epsilon, tiling);
}

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& given, PrimT<T> epsilon, const RmsNormTiling& tiling) {
    using namespace ascsim;
    using namespace ascsim::normalisations;
    if (!runs_on_vector()) return;
    require_half_or_float<T>("RmsNorm");
    require_filled("RmsNorm", tiling.hLength && tiling.mainBsLength, "GetRmsNormTilingInfo");
    require_whole_blocks<T>("RmsNorm", "hLength", tiling.hLength);
    // Kernels fill this tiling by hand, so the rows are those that the vendor's loop visits.
    uint32_t rows = tiling.loopRound * tiling.mainBsLength + tiling.tailBsLength, stride = tiling.hLength;
    uint32_t columns = IS_950 ? tiling.originalHLength : stride;
    if (isBasicBlock && stride % 64) require_basic_block("RmsNorm", rows, stride);
    Used to("dst", dst, rows * stride), from("src", src, rows * stride), scales("gamma", gamma, columns);
    libraries::require_same_or_apart("RmsNorm", to, {from});
    libraries::require_apart("RmsNorm", to, {scales});
    uint32_t floats = tiling.mainBsLengthAlign + rms_copies(sizeof(T)) * tiling.mainBshLength;
    ScratchSizes sizes =
        IS_950 ? ScratchSizes::of_floats(tiling.mainBsLength) : as_tiled(floats, rms_sizes(rows, stride, sizeof(T)));
    Scratch scratch = claim_scratch("RmsNorm", given, sizes, "GetRmsNormMaxMinTmpSize", {to, from, scales});

    T *results = pointer_of(dst), *values = pointer_of(src), *factors = pointer_of(gamma);
    uint32_t counted = isBasicBlock ? columns : tiling.originalHLength;
    compute("RmsNorm", {rows, columns, stride}, scratch, {}, [&](Tile<float>& tile) {
        Floats squares = row_sums(tile, counted, [&] { return squared(tile.load(values)); });
        Floats scale = reciprocal_root_by_logarithm(squares * tiling.reciprocalOfHLength + float(epsilon));
        squares.release();  // computing in its place would leave a gap, for which the least scratch space has no room
        if (!isBasicBlock) tile.wait_on_scalar_unit();
        tile.store_through(results, columns,
                           [&] { return scaled_and_shifted<T>(tile, tile.load(values) * scale, factors, nullptr); });
    });
    libraries::approximated(dst, rows * stride);
}

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, PrimT<T> epsilon,
             const RmsNormTiling& tiling) {
    RmsNorm<T, isBasicBlock>(dst, src, gamma, ascsim::formulas::on_stack(), epsilon, tiling);
}

}  // namespace AscendC
