// The softmax of rows, and its flash forms, which carry a row's maximum and sum from one call to the next.
#pragma once

#include "ascsim/cpp/libraries/softmax/call.h"

namespace ascsim::softmax {

// The flash forms after the first leave the division by the sum to their caller.
enum class Result { PROBABILITIES, LOGARITHMS, EXPONENTIALS };

// One number for each row. Those that a call lacks are null.
template <class T, class S> struct Statistics {
    const AscendC::LocalTensor<S>*sum = nullptr, *max = nullptr;
    const AscendC::LocalTensor<T>* rescaling = nullptr;  // by which earlier results are to be multiplied
    const AscendC::LocalTensor<S>*earlier_sum = nullptr, *earlier_max = nullptr;
    const AscendC::LocalTensor<S>* own_max = nullptr;  // of this call's columns alone
    Spacing spacing = Spacing::BLOCK;
};

template <class T> T* pointer_or_null(const AscendC::LocalTensor<T>* tensor) {
    return tensor ? pointer_of(*tensor) : nullptr;
}

// `exponentials` is where A2 and A3 keep floats between the passes.
template <class T, class S>
void compute_rows(const Call<T>& call, Result result, T* dst, T* src, T* exponentials, const Statistics<T, S>& numbers,
                  const Scratch& scratch) {
    S *sums = pointer_or_null(numbers.sum), *earlier_sums = pointer_or_null(numbers.earlier_sum);
    S *maxima = pointer_or_null(numbers.max), *earlier_maxima = pointer_or_null(numbers.earlier_max);
    S* own_maxima = pointer_or_null(numbers.own_max);
    T* rescalings = pointer_or_null(numbers.rescaling);
    uint32_t columns = call.grid.columns;
    Spacing spacing = numbers.spacing;

    compute(call.name, call.grid, scratch, MANNER, [&](Tile<float>& tile) {
        Quantity<float> max = row_maxima(tile, call.reduced, [&] { return tile.load(src); }), rescaling;
        if (own_maxima) tile.store_rows(own_maxima, max, spacing);
        if (earlier_maxima) {
            Quantity<float> earlier = tile.load_rows(earlier_maxima, spacing);
            max = greater_of(std::move(max), earlier);
            rescaling = exponential(std::move(earlier) - max);
        }
        if (maxima) tile.store_rows(maxima, max, spacing);

        auto powers = tile.keep(exponentials, columns, [&] { return exponential(tile.load(src) - max); });
        Quantity<float> sum = row_sums(tile, call.reduced, powers);
        if (result == Result::EXPONENTIALS) store(tile, dst, columns, powers);
        if (earlier_sums) {
            Quantity<float> carried = rescaling * tile.load_rows(earlier_sums, spacing);
            sum = std::move(sum) + carried;
            if (result == Result::PROBABILITIES) rescaling = std::move(carried) / sum;
            tile.store_rows(rescalings, rescaling, spacing);
            rescaling.release();
        }
        if (sums) tile.store_rows(sums, sum, spacing);
        if (result == Result::EXPONENTIALS) return;

        tile.store_through(dst, columns, [&] {
            constexpr float LOG10_OF_E = 0.4342944819;
            Quantity<float> share = powers() / sum;
            if (result == Result::LOGARITHMS) share = logarithm(std::move(share)) * LOG10_OF_E;
            return share;
        });
    });
}

// Checks a call's operands, computes it, and marks what depends on the order of a sum.
template <class T, class S>
void run(const Call<T>& call, Result result, Tensor<T> dst, Tensor<T> src, const Statistics<T, S>& numbers,
         Tensor<uint8_t> given, ScratchSizes sizes, const char* sizing, bool reuses_source = false) {
    auto used = [&](const char* name, auto* tensor) {
        return tensor ? call.numbers(name, *tensor, numbers.spacing) : Used(name, dst, 0);
    };
    Used to = call.matrix("dst", dst), from = call.matrix("src", src);
    Used sum = used("sum", numbers.sum), max = used("max", numbers.max), rescaling = used("expMax", numbers.rescaling);
    Used earlier_sum = used("inSum", numbers.earlier_sum), earlier_max = used("inMax", numbers.earlier_max);
    libraries::require_same_or_apart(call.name, to, {from});
    libraries::require_apart(call.name, sum, {max}, "warning");  // `dst` may still be right
    Scratch scratch =
        claim_scratch(call.name, given, sizes, sizing, {to, from, sum, max, rescaling, earlier_sum, earlier_max});

    compute_rows(call, result, pointer_of(dst), pointer_of(src), pointer_of(reuses_source ? src : dst), numbers,
                 scratch);
    if (IS_950 && reuses_source) overwrite_source(src, call.grid.rows * call.grid.row_stride, {to});
    if (result != Result::EXPONENTIALS) call.approximated(dst);
    if (numbers.sum) call.approximated_numbers(*numbers.sum, numbers.spacing);
}

// The 950 keeps all rows' exponentials as floats, whatever the tiling.
template <class T> ScratchSizes plain_sizes(const Call<T>& call) {
    if (IS_950) return ScratchSizes::of_floats(call.grid.rows * call.stored_columns());
    if (call.grid.fractal_stride) return call.sizes_by_row(call.stored_columns() + FRACTAL_COLUMNS, BLOCK_FLOATS);
    return call.sizes_by_row(call.widened_row() + REPEAT_FLOATS, BLOCK_FLOATS);
}

template <class T, class S>
void plain(Tensor<T> dst, const Statistics<T, S>& numbers, Tensor<T> src, Tensor<uint8_t> scratch,
           const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape, Options options, bool reuses_source = false) {
    if (!runs_on_vector()) return;
    options.config.isCheckTiling = true;  // it always checks
    Call<T> call("SoftMax", src, shape, tiling, options);
    reuses_source = reuses_source && sizeof(T) == 4;
    ScratchSizes sizes = IS_950 && reuses_source ? ScratchSizes::of_floats(call.grid.rows) : plain_sizes(call);
    run(call, Result::PROBABILITIES, dst, src, numbers, scratch, sizes, "GetSoftMaxMinTmpSize", reuses_source);
}

// The maxima and the sums are given.
template <class T, class S>
void simple(Tensor<T> dst, Tensor<S> sum, Tensor<S> max, Tensor<T> src, Tensor<uint8_t> given,
            const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape, Options options) {
    if (!runs_on_vector()) return;
    options.config = AscendC::SOFTMAX_DEFAULT_CFG;
    Call<T> call("SimpleSoftMax", src, shape, tiling, options);
    call.grid.columns = call.stored_columns();
    if (!options.is_nz) call.grid.rows = IS_950 ? call.elements / call.grid.columns : call.grid.rows;
    Used to = call.matrix("dst", dst), from = call.matrix("src", src);
    libraries::require_same_or_apart(call.name, to, {from});
    bool needs_room = !IS_950 && sizeof(T) == 2;
    ScratchSizes sizes = needs_room ? call.sizes_by_row(call.widened_row(), REPEAT_FLOATS) : ScratchSizes{};
    Scratch scratch = claim_scratch(call.name, given, sizes, "GetSoftMaxMinTmpSize",
                                    {to, from, call.numbers("inSum", sum), call.numbers("inMax", max)});
    T *results = pointer_of(dst), *values = pointer_of(src);
    S *sums = pointer_of(sum), *maxima = pointer_of(max);
    compute(call.name, call.grid, scratch, MANNER, [&](Tile<float>& tile) {
        Quantity<float> row_max = tile.load_rows(maxima, Spacing::BLOCK),
                        row_sum = tile.load_rows(sums, Spacing::BLOCK);
        tile.store_through(results, call.grid.columns,
                           [&] { return exponential(tile.load(values) - row_max) / row_sum; });
    });
}

template <class T, class S>
void flash(Tensor<T> dst, Statistics<T, S> numbers, Tensor<T> src, Tensor<uint8_t> scratch, const SoftMaxTiling& tiling,
           const SoftMaxShapeInfo& shape, bool is_update, bool is_basic_block) {
    if (!runs_on_vector()) return;
    Call<T> call("SoftmaxFlash", src, shape, tiling, {false, is_basic_block, true});
    if (!is_update) numbers = {numbers.sum, numbers.max};
    bool is_plain = IS_950 || !is_update;
    ScratchSizes sizes = is_plain ? plain_sizes(call) : call.sizes_by_row(2 * call.stored_columns() + 32, 0);
    run(call, Result::PROBABILITIES, dst, src, numbers, scratch, sizes, "GetSoftMaxFlashMinTmpSize");
    if (is_update) call.approximated_numbers(*numbers.rescaling);
}

template <class T, class S>
void flash_v2(Tensor<T> dst, Statistics<T, S> numbers, Tensor<T> src, AscendC::LocalTensor<uint8_t> scratch,
              const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape, bool is_update, Options options) {
    if (!runs_on_vector()) return;
    bool is_packed = options.config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC && !options.is_nz;
    if (numbers.own_max && !is_packed) {
        return report("warning", "constraint", "this `SoftmaxFlashV2` does nothing",
                      "the form with `outReduceMax` needs ND, and the mode SOFTMAX_OUTPUT_WITHOUT_BRC");
    }
    if (is_packed) options.config = {options.config.isCheckTiling && !numbers.own_max};
    options.takes_padding_rows = true;
    Call<T> call("SoftmaxFlashV2", src, shape, tiling, options);
    if (!is_update) numbers = {numbers.sum, numbers.max};
    numbers.spacing = is_packed ? Spacing::ELEMENT : Spacing::BLOCK;

    ScratchSizes sizes = IS_950 ? ScratchSizes{} : call.sizes_by_row(call.widened_row() + REPEAT_FLOATS, BLOCK_FLOATS);
    if (options.is_nz) {
        // With too little scratch space for a row, the vendor's code takes the stack buffer.
        ScratchSizes by_row = call.sizes_by_row(call.stored_columns() + 3 * FRACTAL_COLUMNS, 0);
        if (scratch.GetLength() < by_row.least) scratch = on_stack();
        sizes = IS_950 ? ScratchSizes::of_floats(call.grid.rows * (call.widened_row() + 1)) : by_row;
    }
    run(call, Result::EXPONENTIALS, dst, src, numbers, scratch, sizes, "GetSoftMaxFlashV2MinTmpSize");
}

}  // namespace ascsim::softmax
