// `SoftmaxFlashV3`: a flash softmax of rows whose eight parts are first shifted by their means.
#pragma once

#include "ascsim/cpp/libraries/softmax/call.h"

namespace ascsim::softmax {

constexpr uint32_t PARTS = 8;

// The operands of one row. The earlier statistics are null in the first call.
template <class T> struct ShiftedRow {
    T *dst, *src, *rescaling = nullptr;
    float *mean = nullptr, *sum = nullptr, *max = nullptr;
    float *earlier_mean = nullptr, *earlier_sum = nullptr, *earlier_max = nullptr;
};

// Leaves the row in `work` with each part shifted, and returns its mean. `work` has room for 64 more floats.
//
// As in the vendor's code, a part's mean is not that of its own columns: it is that of one of the first eight repeats,
// and of one block of each later repeat.
template <class T> Quantity<float> shift_parts(Tile<float>& tile, float* work, T* src, uint32_t columns, float weight) {
    uint32_t length = columns / PARTS;
    float* later = work + columns;
    store(tile, work, columns, [&] { return tile.load(src); });
    store(tile, later, REPEAT_FLOATS, [&] {
        Quantity<float> total = tile.constant(0);
        for (uint32_t at = PARTS * REPEAT_FLOATS; at < columns; at += REPEAT_FLOATS) {
            total = std::move(total) + tile.load(src + at);
        }
        return total;
    });
    tile.wait_for_stores();
    auto part_mean = [&](uint32_t part) {
        Quantity<float> first = row_sums(tile, REPEAT_FLOATS, [&] { return tile.load(src + part * REPEAT_FLOATS); });
        Quantity<float> rest = row_sums(tile, BLOCK_FLOATS, [&] { return tile.load(later + part * BLOCK_FLOATS); });
        return (std::move(first) + std::move(rest)) * (1.0f / length);
    };
    Quantity<float> mean = row_sums(tile, columns, [&] { return tile.load(work); }) * (1.0f / columns);
    for (uint32_t part = 0; part < PARTS; ++part) {
        Quantity<float> shift = (mean - part_mean(part)) * weight;
        tile.store_through(work + part * length, length, [&] { return tile.load(work + part * length) - shift; });
    }
    tile.wait_for_stores();
    return mean;
}

template <class T>
void compute_row(Tile<float>& tile, const ShiftedRow<T>& row, float* work, uint32_t columns,
                 const AscendC::SoftMaxParams& params) {
    auto load = [&](float* block) { return tile.load_rows(block, Spacing::BLOCK); };
    float weight = params.alpha / (1 - params.alpha);
    Quantity<float> mean = shift_parts(tile, work, row.src, columns, weight);
    Quantity<float> max = row_maxima(tile, columns, [&] { return tile.load(work); });
    Quantity<float> base = max, carried;  // what is taken off before the exponential, and the earlier sum, rescaled
    if (row.earlier_mean) {
        Quantity<float> overall = (load(row.earlier_mean) * (params.loopCnt - 1.0f) + mean) * (1.0f / params.loopCnt);
        Quantity<float> shift = (std::move(mean) - overall) * weight;
        Quantity<float> earlier_max = (load(row.earlier_mean) - overall) * weight + load(row.earlier_max);
        mean = std::move(overall);
        max = greater_of(std::move(max) + shift, earlier_max);
        base = max - std::move(shift);
        // The 950's code measures the earlier maximum against the shifted one.
        Quantity<float> rescaling = exponential(std::move(earlier_max) - (IS_950 ? base : max));
        tile.store_rows(row.rescaling, rescaling, Spacing::BLOCK);
        carried = std::move(rescaling) * load(row.earlier_sum);
    }
    tile.store_rows(row.mean, mean, Spacing::BLOCK);
    tile.store_rows(row.max, max, Spacing::BLOCK);
    auto powers = tile.keep(work, columns, [&] { return exponential(tile.load(work) - base); });
    store(tile, row.dst, columns, powers);
    Quantity<float> sum = row_sums(tile, columns, powers);
    if (row.earlier_mean) sum = std::move(sum) + carried;
    tile.store_rows(row.sum, sum, Spacing::BLOCK);
}

}  // namespace ascsim::softmax

namespace AscendC {

template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& expSum,
                    const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<U>& inMean, const LocalTensor<U>& inExpSum, const LocalTensor<U>& inMax,
                    const LocalTensor<uint8_t>& given, const SoftMaxTiling& tiling, const SoftMaxParams& params) {
    using namespace ascsim;
    using namespace ascsim::softmax;
    static_assert(std::is_same_v<T, half> && std::is_same_v<U, float>,
                  "SoftmaxFlashV3 takes half, with float statistics");
    if (!runs_on_vector()) return;
    Call<T> call("SoftmaxFlashV3", src, {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK}, tiling,
                 {false, false, true, SoftmaxConfig(false)});
    uint32_t rows = call.grid.rows = tiling.srcM, columns = call.stored_columns();
    if (columns < PARTS * REPEAT_FLOATS || columns % REPEAT_FLOATS || call.reduced != columns) {
        fail("constraint", Message("`SoftmaxFlashV3` has rows of %u columns in %u", call.reduced, columns),
             "it takes a multiple of 64 columns from 512 on, without padding");
    }
    if (params.splitMeanCnt != PARTS || (isUpdate && params.loopCnt == 0)) {
        fail("range", "`SoftmaxFlashV3` needs a `splitMeanCnt` of 8, and a `loopCnt` from 1 on");
    }
    Used to = call.matrix("dst", dst), from = call.matrix("src", src);
    libraries::require_same_or_apart(call.name, to, {from});
    ScratchSizes sizes = IS_950 ? ScratchSizes::of_floats(rows * (columns + REPEAT_FLOATS))
                                : call.sizes_by_row(columns + REPEAT_FLOATS, columns + 5 * BLOCK_FLOATS);
    Scratch scratch =
        claim_scratch(call.name, given, sizes, "GetSoftMaxFlashV3MaxMinTmpSize",
                      {to, from, call.numbers("mean", mean), call.numbers("expSum", expSum), call.numbers("max", max)});

    // The row's floats come first in the scratch space, and on the 950 each row has its own.
    uint32_t work_floats = columns + REPEAT_FLOATS;
    float* work = reinterpret_cast<float*>(pointer_of(scratch.tensor));
    scratch.reserved = work_floats * sizeof(float);
    compute(call.name, Grid::one_row(columns), scratch, {true, true, MANNER.narrowing}, [&](Tile<float>& tile) {
        for (uint32_t row = 0; row < rows; ++row) {
            auto block = [&](const LocalTensor<U>& numbers) { return pointer_of(numbers) + row * BLOCK_FLOATS; };
            ShiftedRow<T> operands{pointer_of(dst) + row * columns, pointer_of(src) + row * columns};
            operands.mean = block(mean), operands.sum = block(expSum), operands.max = block(max);
            if (isUpdate) {
                operands.rescaling = pointer_of(expMax) + row * per_block<T>, operands.earlier_mean = block(inMean);
                operands.earlier_sum = block(inExpSum), operands.earlier_max = block(inMax);
            }
            compute_row(tile, operands, work + (IS_950 ? row * work_floats : 0), columns, params);
        }
    });
    call.approximated(dst);
    for (const LocalTensor<U>& numbers : {mean, expSum, max}) call.approximated_numbers(numbers);
    if (isUpdate) call.approximated_numbers(expMax);
}

template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& expSum,
                    const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<U>& inMean, const LocalTensor<U>& inExpSum, const LocalTensor<U>& inMax,
                    const SoftMaxTiling& tiling, const SoftMaxParams& params) {
    SoftmaxFlashV3<T, U, isUpdate>(dst, mean, expSum, max, src, expMax, inMean, inExpSum, inMax,
                                   ascsim::formulas::on_stack(), tiling, params);
}

}  // namespace AscendC
