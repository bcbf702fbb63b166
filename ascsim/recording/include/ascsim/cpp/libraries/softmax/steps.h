// How a softmax tiling divides the rows into steps. Kernels and their host code both include this.
#pragma once

#include "ascsim/cpp/libraries/formulas/scratch_sizes.h"
#include "ascsim/cpp/tiling/structs/softmax.h"

namespace ascsim::softmax {

constexpr uint32_t REPEAT_FLOATS = 64, BLOCK_FLOATS = 8;

struct Extents {
    uint32_t rows, columns;

    // The shape for which `isBasicBlock` may be set.
    constexpr bool is_basic_block() const { return rows % BLOCK_FLOATS == 0 && columns % REPEAT_FLOATS == 0; }
};

// The rows of a step, given how many fit the scratch space. Several steps each take a multiple of `unit`, if they can.
constexpr uint32_t step_rows(Extents shape, uint32_t fitting, uint32_t unit = BLOCK_FLOATS) {
    if (fitting >= shape.rows) return shape.rows;
    return fitting > unit ? fitting / unit * unit : fitting;
}

// Steps of a basic block are all alike, and fewer than 256 repeats.
constexpr uint32_t basic_block_rows(Extents shape, uint32_t fitting) {
    uint32_t rows = step_rows(shape, fitting);
    if (rows <= BLOCK_FLOATS || !shape.is_basic_block()) return rows;
    while (shape.rows % rows) rows -= BLOCK_FLOATS;
    while (rows * shape.columns >= 256 * REPEAT_FLOATS) rows /= 2;
    return rows;
}

// A step of 0 rows says that the scratch space was too small. The call that gets such a tiling reports it.
template <class Tiling = SoftMaxTiling> constexpr Tiling tiling_of(Extents shape, uint32_t per_block, uint32_t step) {
    uint32_t rows = shape.rows, columns = shape.columns, tail = step ? rows % step : 0;
    Tiling tiling;
    tiling.srcM = tiling.outMaxM = rows, tiling.splitM = tiling.reduceM = step;
    tiling.srcK = tiling.splitK = columns, tiling.outMaxK = tiling.reduceK = per_block;
    tiling.srcSize = rows * columns, tiling.outMaxSize = rows * per_block;
    tiling.splitSize = step * columns, tiling.reduceSize = step * per_block;
    tiling.rangeM = step ? rows / step : 0, tiling.tailM = tail;
    tiling.tailSplitSize = tail * columns, tiling.tailReduceSize = tail * per_block;
    return tiling;
}

// The floats of scratch space for a row of `SoftmaxFlashV2` on A2 and A3. Halves are first widened there.
constexpr uint32_t flash_v2_row(uint32_t columns, uint32_t element_size, uint32_t per_block, bool is_basic_block) {
    if (element_size == 4) return per_block + REPEAT_FLOATS;
    return (is_basic_block ? 1 : 2) * per_block + columns + REPEAT_FLOATS;
}

// Statistics without broadcast start on a block in each step.
constexpr uint32_t flash_v2_rows(Extents shape, uint32_t fitting, uint32_t element_size, bool is_basic_block,
                                 bool is_packed) {
    if (is_basic_block) fitting = basic_block_rows(shape, fitting);
    return step_rows(shape, fitting, is_packed ? block_elements(element_size) : BLOCK_FLOATS);
}

}  // namespace ascsim::softmax
