// The normalisations whose gamma and beta go by channel or by sample: `GroupNorm` and `BatchNorm`.
#pragma once

#include "ascsim/cpp/libraries/normalisations/rows.h"

namespace ascsim::normalisations {

// For a tile of one row.
template <class T> Floats element(Tile<float>& tile, T* at) { return tile.load_rows(at, Spacing::ELEMENT); }

template <class T> struct ChannelOperands {
    T *dst, *mean, *variance, *src, *gamma, *beta;
};

// A group's mean takes in its channels' padding, but its variance does not.
template <class T>
void normalise_group(Tile<float>& tile, const ChannelOperands<T>& group, float epsilon, const GroupNormTiling& tiling) {
    uint32_t stride = tiling.hwAlignSize;
    Floats mean = row_sums(tile, tiling.dhwAlignSize, [&] { return tile.load(group.src); }) * tiling.factor;
    auto deviation = [&](uint32_t channel) { return tile.load(group.src + channel * stride) - mean; };
    bool is_dense = tiling.hw == stride;
    Floats squares = sum_of_terms(is_dense ? 1 : tiling.d, [&](uint32_t channel) {
        return row_sums(tile, is_dense ? tiling.dhwAlignSize : tiling.hw, [&] { return squared(deviation(channel)); });
    });
    Floats variance = std::move(squares) * tiling.factor;
    tile.store_rows(group.mean, mean, Spacing::ELEMENT);
    tile.store_rows(group.variance, variance, Spacing::ELEMENT);
    Floats rstd = reciprocal_root(tile, std::move(variance) + epsilon);
    for (uint32_t channel = 0; channel < tiling.d; ++channel) {
        store(tile, group.dst + channel * stride, stride, [&] {
            Floats scaled = deviation(channel) * rstd;
            scaled = std::move(scaled) * element(tile, group.gamma + channel);
            return std::move(scaled) + element(tile, group.beta + channel);
        });
    }
}

// The current piece of columns, in all rows.
template <class T>
void normalise_columns(Tile<float>& tile, const ChannelOperands<T>& batch, float epsilon,
                       const BatchNormTiling& tiling) {
    uint32_t rows = tiling.originalBLength, stride = tiling.meanVarSize;
    float share = tiling.firstDimValueBack;
    Floats mean = sum_of_terms(rows, [&](uint32_t row) { return tile.load(batch.src + row * stride) * share; });
    auto deviation = [&](uint32_t row) { return tile.load(batch.src + row * stride) - mean; };
    Floats variance = sum_of_terms(rows, [&](uint32_t row) { return squared(deviation(row)); }) * share;
    tile.put(batch.mean, mean), tile.put(batch.variance, variance);
    Floats rstd = reciprocal_root_by_logarithm(std::move(variance) + epsilon);
    for (uint32_t row = 0; row < rows; ++row) {
        Floats scaled = deviation(row) * rstd;
        scaled = std::move(scaled) * element(tile, batch.gamma + row);
        tile.put(batch.dst + row * stride, std::move(scaled) + element(tile, batch.beta + row));
    }
}

}  // namespace ascsim::normalisations

namespace AscendC {

template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& given, PrimT<T> epsilon, const GroupNormTiling& tiling) {
    using namespace ascsim;
    using namespace ascsim::normalisations;
    if (!runs_on_vector()) return;
    require_half_or_float<T>("GroupNorm");
    require_filled("GroupNorm", tiling.dhwAlignSize && tiling.g, "GetGroupNormNDTilingInfo");
    uint32_t groups = tiling.n * tiling.g, length = tiling.dhwAlignSize, count = groups * length;
    Used to("output", output, count), from("inputX", inputX, count);
    libraries::require_same_or_apart("GroupNorm", to, {from});
    ScratchSizes sizes =
        IS_950 ? ScratchSizes::of_floats(2 * length) : tiled_moment_sizes<T>(tiling, length, isReuseSource);
    Scratch scratch =
        claim_scratch("GroupNorm", given, sizes, "GetGroupNormMaxMinTmpSize",
                      {to, from, {"outputMean", outputMean, groups}, {"outputVariance", outputVariance, groups}});
    compute("GroupNorm", Grid::one_row(length), scratch, {}, [&](Tile<float>& tile) {
        for (uint32_t at = 0; at < groups; ++at) {
            uint32_t channel = at % tiling.g * tiling.d;
            ChannelOperands<T> group{pointer_of(output) + at * length, pointer_of(outputMean) + at,
                                     pointer_of(outputVariance) + at,  pointer_of(inputX) + at * length,
                                     pointer_of(gamma) + channel,      pointer_of(beta) + channel};
            normalise_group(tile, group, float(epsilon), tiling);
        }
    });
    if (!IS_950 && isReuseSource && sizeof(T) == 4) overwrite_source(inputX, count, {to});
    libraries::approximated(output, count);
    libraries::approximated(outputMean, groups), libraries::approximated(outputVariance, groups);
}

template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const GroupNormTiling& tiling) {
    GroupNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta, ascsim::formulas::on_stack(),
                                epsilon, tiling);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& given, PrimT<T> epsilon, const BatchNormTiling& tiling) {
    using namespace ascsim;
    using namespace ascsim::normalisations;
    if (!runs_on_vector()) return;
    uint32_t rows = tiling.originalBLength, columns = tiling.meanVarSize, count = rows * columns;
    require_half_or_float<T>("BatchNorm");
    require_filled("BatchNorm", count, "GetBatchNormNDTilingInfo");
    require_whole_blocks<T>("BatchNorm", "meanVarSize", columns);
    if (isBasicBlock) require_basic_block("BatchNorm", rows, columns);
    Used to("output", output, count), from("inputX", inputX, count);
    libraries::require_same_or_apart("BatchNorm", to, {from});
    ScratchSizes sizes =
        as_tiled(tiling.thirdTmpStartPos + tiling.oneTmpSize, batch_sizes(rows, columns, per_block<T>));
    Scratch scratch = claim_scratch(
        "BatchNorm", given, IS_950 ? ScratchSizes::of_floats(2 * columns) : sizes, "GetBatchNormMaxMinTmpSize",
        {to, from, {"outputMean", outputMean, columns}, {"outputVariance", outputVariance, columns}});
    ChannelOperands<T> batch{pointer_of(output), pointer_of(outputMean), pointer_of(outputVariance),
                             pointer_of(inputX), pointer_of(gamma),      pointer_of(beta)};
    compute("BatchNorm", Grid::one_row(columns), scratch, {}, [&](Tile<float>& tile) {
        tile.each_piece(columns, [&] { normalise_columns(tile, batch, float(epsilon), tiling); });
    });
    if (IS_950) return;  // these are its steps
    libraries::approximated(output, count);
    libraries::approximated(outputMean, columns), libraries::approximated(outputVariance, columns);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, PrimT<T> epsilon,
               const BatchNormTiling& tiling) {
    BatchNorm<T, isReuseSource, isBasicBlock>(output, outputMean, outputVariance, inputX, gamma, beta,
                                              ascsim::formulas::on_stack(), epsilon, tiling);
}

}  // namespace AscendC
