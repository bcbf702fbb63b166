// The gradients of `LayerNorm`: by its input, and by gamma and beta.
#pragma once

#include "ascsim/cpp/libraries/normalisations/rows.h"

namespace AscendC {

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

// `resForGamma` gets the normalised input, for `LayerNormGradBeta`.
template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                   const LocalTensor<T>& inputX, const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                   const LocalTensor<T>& inputGamma, const LocalTensor<uint8_t>& given, PrimT<T> epsilon,
                   const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& shapeInfo = {}) {
    using namespace ascsim;
    using namespace ascsim::normalisations;
    constexpr const char* call = "LayerNormGrad";
    if (!runs_on_vector()) return;
    uint32_t rows = tiling.bLength * tiling.sLength, columns = tiling.hLength, count = rows * columns;
    require_half_or_float<T>(call);
    require_filled(call, columns, "GetLayerNormGradNDTilingInfo");
    require_whole_blocks<T>(call, "hLength", columns);
    if (shapeInfo.dataFormat != DataFormat::ND) fail("constraint", "`LayerNormGrad` takes only the ND format");
    Used first("outputPdX", outputPdX, count), second("resForGamma", resForGamma, count);
    Used from_dy("inputDy", inputDy, count), from_x("inputX", inputX, count);
    libraries::require_apart(call, first, {second});
    for (Used result : {first, second}) libraries::require_same_or_apart(call, result, {from_dy, from_x});
    ScratchSizes sizes = gradient_sizes(rows, columns, sizeof(T), isReuseSource);
    if (!IS_950)
        sizes.least = Std::min(sizes.least, tiling.stackBufferSize),
        sizes.most = Std::min(sizes.most, tiling.stackBufferSize);
    Scratch scratch =
        claim_scratch(call, given, sizes, "GetLayerNormGradMaxMinTmpSize", {first, second, from_dy, from_x});

    T *dx = pointer_of(outputPdX), *normalised = pointer_of(resForGamma), *dy = pointer_of(inputDy),
      *x = pointer_of(inputX);
    T *variances = pointer_of(inputVariance), *means = pointer_of(inputMean), *gamma = pointer_of(inputGamma);
    float share = vector_unit::from_bits<float>(tiling.lastDimValueBack);
    compute(call, {rows, columns, columns}, scratch, {}, [&](Tile<float>& tile) {
        Floats rstd = reciprocal_root(tile, tile.load_rows(variances, Spacing::ELEMENT) + float(epsilon));
        Floats mean = tile.load_rows(means, Spacing::ELEMENT);
        auto weighted = [&] { return tile.load(dy) * tile.load_columns(gamma); };
        auto standard = [&] { return (tile.load(x) - mean) * rstd; };
        // dx = rstd * (weighted - slope * standard - level), where the last two are the paths through the moments.
        Floats slope = row_sums(tile, columns,
                                [&] {
                                    Floats factor = weighted();
                                    return std::move(factor) * standard();
                                }) *
                       share;
        Floats level = row_sums(tile, columns,
                                [&] {
                                    Floats factor = weighted();
                                    return std::move(factor) - standard() * slope;
                                }) *
                       share;
        tile.each_piece(columns, [&] {
            Floats gradient = weighted() - level;
            Floats piece = standard();
            tile.put(normalised, piece);
            tile.put(dx, (std::move(gradient) - std::move(piece) * slope) * rstd);
        });
    });
    if (isReuseSource && sizeof(T) == 4) {
        overwrite_source(inputDy, IS_950 ? columns : count, {first, second});
        overwrite_source(inputX, IS_950 ? columns : count, {first, second});
    }
    libraries::approximated(outputPdX, count);
}

template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                   const LocalTensor<T>& inputX, const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                   const LocalTensor<T>& inputGamma, PrimT<T> epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& shapeInfo = {}) {
    LayerNormGrad<T, isReuseSource>(outputPdX, resForGamma, inputDy, inputX, inputVariance, inputMean, inputGamma,
                                    ascsim::formulas::on_stack(), epsilon, tiling, shapeInfo);
}

// The sums run down the rows in order, as the vendor's do.
template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma, const LocalTensor<T>& outputPdBeta,
                       const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                       const LocalTensor<uint8_t>& given, const LayerNormGradBetaTiling& tiling) {
    using namespace ascsim;
    using namespace ascsim::normalisations;
    constexpr const char* call = "LayerNormGradBeta";
    if (!runs_on_vector()) return;
    uint32_t rows = tiling.bsLength, stride = tiling.hLength, columns = IS_950 ? stride : tiling.originalHLength;
    require_half_or_float<T>(call);
    require_filled(call, rows && columns, "GetLayerNormGradBetaNDTilingInfo");
    require_whole_blocks<T>(call, "hLength", stride);
    Used first("outputPdGamma", outputPdGamma, columns), second("outputPdBeta", outputPdBeta, columns);
    libraries::require_apart(call, first, {second});
    bool reuses_source = !IS_950 && isReuseSource && sizeof(T) == 4;
    uint32_t floats = reuses_source ? 0 : tiling.resForGammaTmpTensorPos + tiling.oneCalSize;
    ScratchSizes sizes = IS_950 ? ScratchSizes{} : as_tiled(floats, weight_gradient_sizes(rows, stride, sizeof(T)));
    Scratch scratch = claim_scratch(
        call, given, sizes, "GetLayerNormGradBetaMaxMinTmpSize",
        {first, second, {"resForGamma", resForGamma, rows * stride}, {"inputDy", inputDy, rows * stride}});

    T *by_gamma = pointer_of(outputPdGamma), *by_beta = pointer_of(outputPdBeta);
    T *normalised = pointer_of(resForGamma), *dy = pointer_of(inputDy);
    compute(call, Grid::one_row(columns), scratch, {}, [&](Tile<float>& tile) {
        auto gradient = [&](uint32_t row) { return tile.load(dy + row * stride); };
        auto product = [&](uint32_t row) { return gradient(row) * tile.load(normalised + row * stride); };
        store(tile, by_gamma, columns, [&] { return sum_of_terms(rows, product); });
        store(tile, by_beta, columns, [&] { return sum_of_terms(rows, gradient); });
    });
    if (reuses_source) overwrite_source(resForGamma, tiling.oneCalSize, {first, second});
}

template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma, const LocalTensor<T>& outputPdBeta,
                       const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                       const LayerNormGradBetaTiling& tiling) {
    LayerNormGradBeta<T, isReuseSource>(outputPdGamma, outputPdBeta, resForGamma, inputDy, ascsim::formulas::on_stack(),
                                        tiling);
}

}  // namespace AscendC
