// The gradient of a softmax: `(grad - sum(grad * src)) * src`, or only that sum.
#pragma once

#include "ascsim/cpp/libraries/softmax/call.h"

namespace ascsim::softmax {

template <class T>
void gradient(const char* name, Tensor<T> dst, Tensor<T> grad, Tensor<T> src, Tensor<uint8_t> given,
              const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape, bool only_sums, Options options) {
    if (!runs_on_vector()) return;
    options.takes_padding_rows = true;
    Call<T> call(name, src, shape, tiling, options);
    Used to = only_sums ? call.numbers("dst", dst) : call.matrix("dst", dst);
    Used first = call.matrix("grad", grad), second = call.matrix("src", src);
    if (!only_sums) libraries::require_same_or_apart(name, to, {first, second});
    ScratchSizes sizes = ScratchSizes::of_floats(options.is_nz ? call.grid.rows : 0);
    if (!IS_950)
        sizes = call.sizes_by_row(call.stored_columns() + 2 * call.widened_row() + REPEAT_FLOATS, BLOCK_FLOATS);
    Scratch scratch = claim_scratch(name, given, sizes, "GetSoftMaxGradMinTmpSize", {to, first, second});

    T *results = pointer_of(dst), *gradients = pointer_of(grad), *shares = pointer_of(src);
    compute(name, call.grid, scratch, MANNER, [&](Tile<float>& tile) {
        Quantity<float> sum = row_sums(tile, call.reduced, [&] { return tile.load(gradients) * tile.load(shares); });
        if (only_sums) return tile.store_rows(results, sum, Spacing::BLOCK);
        store(tile, results, call.grid.columns, [&] { return (tile.load(gradients) - sum) * tile.load(shares); });
    });
    if (!only_sums) return call.approximated(dst);
    if (!IS_950 && sizeof(T) == 4 && !options.is_basic_block) barrier(PIPE_V);  // only this form ends with one
    call.approximated_numbers(dst);
}

}  // namespace ascsim::softmax

namespace AscendC {

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& scratch, const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& shape = {}) {
    ascsim::softmax::gradient("SoftmaxGrad", dst, grad, src, scratch, tiling, shape, isFront, {isDataFormatNZ});
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {}) {
    SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dst, grad, src, ascsim::formulas::on_stack(), tiling, isFront, shape);
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& scratch, const SoftMaxTiling& tiling,
                      const SoftMaxShapeInfo& shape = {}) {
    ascsim::softmax::gradient("SoftmaxGradFront", dst, grad, src, scratch, tiling, shape, true,
                              {isDataFormatNZ, !ascsim::IS_950 && isBasicBlock});
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dst, grad, src, ascsim::formulas::on_stack(), tiling, shape);
}

}  // namespace AscendC
