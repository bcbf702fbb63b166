// What a call of the softmax family works on: its rows and columns, and its scratch space.
#pragma once

#include "ascsim/cpp/libraries/formulas/formulas.h"
#include "ascsim/cpp/libraries/softmax/options.h"

namespace ascsim::softmax {

using namespace formulas;
using AscendC::SoftmaxConfig;
using AscendC::SoftMaxShapeInfo;

// Halves are rounded with ties away from zero on A2 and A3.
constexpr Manner MANNER{true, false, AscendC::RoundMode::CAST_ROUND};

// Without a shape of its own, a call takes that of its source.
template <class T> SoftMaxShapeInfo shape_of(const char* call, const SoftMaxShapeInfo& given, Tensor<T> src) {
    if (given.srcM && given.srcK) return given;
    AscendC::ShapeInfo info = src.GetShapeInfo();
    if (!info.shapeDim || !info.originalShapeDim) {
        fail("constraint", Message("`%s` has no shape: `srcM` or `srcK` is 0, and the source has no `ShapeInfo`", call),
             "pass a `SoftMaxShapeInfo`, or call `SetShapeInfo` on the source");
    }
    SoftMaxShapeInfo shape{1, info.shape[info.shapeDim - 1], 1, info.originalShape[info.originalShapeDim - 1]};
    for (int axis = 0; axis + 1 < info.shapeDim; ++axis) shape.srcM *= info.shape[axis];
    for (int axis = 0; axis + 1 < info.originalShapeDim; ++axis) shape.oriSrcM *= info.originalShape[axis];
    return shape;
}

struct Options {
    bool is_nz = false, is_basic_block = false;
    bool takes_padding_rows = false;  // on A2 and A3, also with a tiling for another shape
    SoftmaxConfig config = AscendC::SOFTMAX_DEFAULT_CFG;
};

template <class T> struct Call {
    const char* name;
    Grid grid;         // its columns are those that get a result, which on A2 and A3 includes the padding
    uint32_t reduced;  // the columns that count towards a row's maximum and sum
    uint32_t elements;
    bool has_tiling;  // the vendor's code makes another if the given one is for another shape
    uint32_t step;    // the rows of each of its steps

    Call(const char* name, Tensor<T> src, const SoftMaxShapeInfo& given, const SoftMaxTiling& tiling, Options options)
        : name(name), step(tiling.splitM) {
        require_half_or_float<T>(name);
        SoftMaxShapeInfo shape = shape_of(name, given, src);
        if (!options.config.isCheckTiling && !options.is_nz) take_shape_from(tiling, shape);
        has_tiling = !options.is_nz && tiling.srcM == shape.srcM && tiling.srcK == shape.srcK;
        bool is_fixed = !IS_950 && !options.is_nz && options.config.oriSrcM && options.config.oriSrcK;
        if (is_fixed) shape.oriSrcK = options.config.oriSrcK;
        check(shape, options.is_nz);

        reduced = shape.oriSrcK, elements = shape.srcM * shape.srcK;
        if (options.is_basic_block && !options.is_nz && !is_fixed) take_whole_repeats(shape);
        bool pads_rows = !IS_950 && !options.is_nz && (has_tiling || options.takes_padding_rows);
        grid = {pads_rows ? shape.srcM : shape.oriSrcM, IS_950 ? reduced : shape.srcK, shape.srcK};
        if (options.is_nz) grid.row_stride = FRACTAL_COLUMNS, grid.fractal_stride = FRACTAL_COLUMNS * shape.srcM;
    }

    uint32_t stored_columns() const {
        return grid.fractal_stride ? elements * FRACTAL_COLUMNS / grid.fractal_stride : grid.row_stride;
    }

    // The floats of a float matrix of this shape, if the elements are halves that must be widened.
    uint32_t widened_row() const { return sizeof(T) == 2 ? stored_columns() : 0; }

    // On A2 and A3, a step needs `least` floats for each of its rows, and is given room for `spare` more.
    ScratchSizes sizes_by_row(uint32_t least, uint32_t spare) const {
        if (!has_tiling) return ScratchSizes::of_floats(least, (least + spare) * grid.rows);
        if (step == 0) {
            fail("constraint", Message("the tiling of `%s` was made for less scratch space than one row needs", name),
                 "give the tiling function at least the minimum size");
        }
        return ScratchSizes::of_floats(least * step, (least + spare) * step);
    }

    Used matrix(const char* operand, Tensor<T> tensor) const {
        return {operand, tensor, grid.fractal_stride ? elements : grid.rows * grid.row_stride};
    }

    template <class S> Used numbers(const char* operand, Tensor<S> tensor, Spacing spacing = Spacing::BLOCK) const {
        return {operand, tensor, grid.rows * (spacing == Spacing::BLOCK ? per_block<S> : 1)};
    }

    // Marks the rows' results, but not the padding of the last one.
    void approximated(Tensor<T> dst) const {
        if (grid.rows) libraries::approximated(dst, grid.offset(grid.rows - 1, grid.columns - 1) + 1);
    }

    template <class S> void approximated_numbers(Tensor<S> numbers, Spacing spacing = Spacing::BLOCK) const {
        if (grid.rows) libraries::approximated(numbers, grid.rows * (spacing == Spacing::BLOCK ? per_block<S> : 1));
    }

private:
    void take_shape_from(const SoftMaxTiling& tiling, SoftMaxShapeInfo& shape) const {
        if (!tiling.srcK) {
            fail("constraint", Message("`%s` takes its shape from the tiling here, but that is empty", name),
                 "fill it with the call's tiling function");
        }
        shape.srcK = tiling.srcK;
        if (!IS_950) shape.srcM = tiling.srcM, shape.oriSrcM = vector_unit::at_most(shape.oriSrcM, tiling.srcM);
    }

    void check(const SoftMaxShapeInfo& shape, bool is_nz) const {
        require_whole_blocks<T>(name, "srcK", shape.srcK);
        if (is_nz && shape.srcK % FRACTAL_COLUMNS) {
            fail("alignment", Message("`srcK` of `%s` is %u, but NZ has columns in groups of 16", name, shape.srcK));
        }
        if (shape.oriSrcK == 0 || shape.oriSrcK > shape.srcK || shape.oriSrcM > shape.srcM) {
            fail("range",
                 Message("`%s` has an original shape of %u x %u, in a matrix of %u x %u", name, shape.oriSrcM,
                         shape.oriSrcK, shape.srcM, shape.srcK),
                 "`oriSrcK` is from 1 to `srcK`, and `oriSrcM` at most `srcM`");
        }
    }

    // The code for basic blocks has no tails, so padding counts as data.
    void take_whole_repeats(const SoftMaxShapeInfo& shape) {
        bool has_tails = shape.srcK % REPEAT_FLOATS;
        if (has_tails || (!IS_950 && (shape.srcM % BLOCK_FLOATS || shape.srcK >= 2048))) {
            report(has_tails ? "error" : "warning", "constraint",
                   Message("`%s` has `isBasicBlock`, but a shape of %u x %u", name, shape.srcM, shape.srcK),
                   "a basic block has a multiple of 8 rows, and a multiple of 64 columns below 2048");
        }
        if (!has_tails) reduced = IS_950 ? AlignUp(shape.oriSrcK, REPEAT_FLOATS) : shape.srcK;
    }
};

}  // namespace ascsim::softmax
