// The scratch space of `CumSum`, which its host function reports too.
#pragma once

#include <cstdint>

namespace ascsim::maths {

constexpr uint32_t CUMSUM_ROWS = 16;  // are transposed at a time

// Along the last axis it keeps the rows before and after their transposition; halves are also kept as floats.
constexpr uint32_t cumsum_bytes(uint32_t rows, uint32_t columns, uint32_t element_size, bool is_last_axis) {
    if (!is_last_axis) return element_size == 2 ? rows * columns * sizeof(float) : 0;
    return (rows + CUMSUM_ROWS - 1) / CUMSUM_ROWS * CUMSUM_ROWS * columns * (element_size + sizeof(float));
}

}  // namespace ascsim::maths
