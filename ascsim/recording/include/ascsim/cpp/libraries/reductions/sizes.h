// Reductions: what the kernel side and the host side share.
#pragma once

#include "ascsim/cpp/libraries/scratch_sizes.h"

namespace ascsim::libraries {

enum class Reduction { SUM, MEAN, PRODUCT, MAXIMUM, MINIMUM, ANY, ALL };

// A matrix, and whether each of its rows becomes one element (the pattern AR) or each of its columns (RA).
struct ReducedMatrix {
    uint32_t rows, columns, element_size;
    bool by_rows;

    constexpr uint32_t length() const { return by_rows ? columns : rows; }
    constexpr uint32_t results() const { return by_rows ? rows : columns; }
    constexpr uint32_t row_bytes() const { return columns * element_size; }

    // What is left of the reduced axis once its end has been folded onto its start: the power of two below its length.
    constexpr uint32_t folded_length() const {
        uint32_t folded = 1;
        while (2 * folded < length()) folded *= 2;
        return folded;
    }
};

constexpr uint32_t reduction_scratch(Reduction kind, ReducedMatrix matrix, bool reuses_source) {
    uint32_t padded_row = AlignUp(matrix.row_bytes(), ONE_BLK_SIZE), folded = matrix.folded_length();
    if (!matrix.by_rows) return reuses_source ? 0 : folded * padded_row;
    if (kind >= Reduction::ANY && matrix.element_size == 1) return 2 * padded_row + matrix.rows * ONE_BLK_SIZE;
    if (reuses_source) return kind == Reduction::PRODUCT ? ONE_REPEAT_BYTE_SIZE : 0;
    if (matrix.rows == 1 && 2 * folded == matrix.columns) folded = matrix.columns;
    uint32_t folded_row = folded * matrix.element_size;
    if (kind == Reduction::PRODUCT) {
        return AlignUp(folded_row, ONE_BLK_SIZE) + matrix.rows * ONE_BLK_SIZE + ONE_REPEAT_BYTE_SIZE;
    }
    if (kind <= Reduction::MEAN) return matrix.columns > 64 ? matrix.rows * folded_row : 0;
    if (matrix.row_bytes() <= ONE_BLK_SIZE) return 0;
    return matrix.rows * (matrix.row_bytes() < ONE_REPEAT_BYTE_SIZE ? ONE_BLK_SIZE : ONE_REPEAT_BYTE_SIZE);
}

// `Sum` and `Mean` add up each repeat of a row, and then those sums.
constexpr uint32_t partial_sums(uint32_t length, uint32_t size) { return DivCeil(length * size, ONE_REPEAT_BYTE_SIZE); }

constexpr uint32_t sum_scratch(uint32_t length, uint32_t size) {
    return AlignUp(partial_sums(length, size) * size, ONE_BLK_SIZE);
}

constexpr uint32_t mean_scratch(uint32_t length, uint32_t size, uint32_t sum_size) {
    uint32_t widened_row = sum_size > size ? AlignUp(length, ONE_BLK_SIZE / size) * sum_size : 0;
    return AlignUp(partial_sums(length, sum_size), ONE_BLK_SIZE) + widened_row;
}

constexpr uint32_t xor_sum_parts(bool reuses_source) { return reuses_source ? 2 : 3; }

}  // namespace ascsim::libraries
