// Quantisation: the sizes of the scratch space, which only A2 and A3 need.
#pragma once

#include "ascsim/cpp/libraries/scratch_sizes.h"

namespace ascsim::libraries {

// `AscendQuant` holds its source as half.
constexpr ScratchSizes quantise_scratch(uint32_t count) {
    constexpr uint32_t least = 2 * ONE_REPEAT_BYTE_SIZE;
    return {least, 2 * count > least ? AlignUp(2 * count, ONE_BLK_SIZE) : least};
}

// `AscendDequant` holds its scales, and one or all of its rows, as float.
constexpr ScratchSizes dequantise_scratch(uint32_t rows, uint32_t columns, uint32_t scales) {
    return {4 * (scales + columns), 4 * (scales + rows * columns)};
}

// `AscendAntiQuant` to bfloat16 works in float, on 64 columns at a time where it has a table of `scales`.
constexpr ScratchSizes antiquantise_scratch(uint32_t rows, uint32_t columns, uint32_t scales, bool is_transposed) {
    if (scales <= 1) return {1024, 4 * rows * columns};
    return {is_transposed ? 4 * (8 + 8 + 64) * scales : 4 * (2 * scales + 64 * rows)};
}

}  // namespace ascsim::libraries
