// The scratch space of the normalisations, as the vendor's host functions give it. Kernels and hosts both include this.
#pragma once

#include "ascsim/cpp/libraries/formulas/scratch_sizes.h"

namespace ascsim::normalisations {

constexpr uint32_t whole_blocks(uint32_t floats) { return AscendC::AlignUp(floats, AscendC::ONE_BLK_FLOAT_NUM); }

// Copies of a row as floats. With `isReuseSource`, a source of floats is one of them.
constexpr uint32_t row_copies(uint32_t size, bool reuses_source) { return reuses_source && size == 4 ? 2 : 3; }

// `LayerNorm`, `DeepNorm` and `GroupNorm`: copies of one row or of all, with the means and the variances.
constexpr ScratchSizes moment_sizes(uint32_t rows, uint32_t columns, uint32_t size, bool reuses_source) {
    uint32_t copies = row_copies(size, reuses_source), moments = 2 * whole_blocks(rows);
    return ScratchSizes::of_floats(copies * whole_blocks(columns) + moments,
                                   copies * whole_blocks(rows * columns) + moments);
}

// `size` is that of gamma's elements, and `columns` includes the padding.
constexpr ScratchSizes normalize_sizes(uint32_t rows, uint32_t columns, uint32_t size) {
    if (IS_950) return {};
    uint32_t one_row = (size == 4 ? 2 : 4) * columns, all_rows = whole_blocks(rows);
    return ScratchSizes::of_floats(one_row > all_rows ? one_row : all_rows, 2 * (all_rows + 1) * columns);
}

// The `LayerNorm` that returns rstd keeps the variances, and then calls `Normalize`.
constexpr ScratchSizes rstd_sizes(uint32_t rows, uint32_t columns, uint32_t size, bool returns_rstd) {
    if (IS_950) {
        uint32_t partial_sums = AscendC::AlignUp(AscendC::DivCeil(columns, 64), 128);
        return ScratchSizes::of_floats(partial_sums + (returns_rstd ? 1 : 2) * rows);
    }
    ScratchSizes rest = normalize_sizes(rows, columns, size);
    return {rest.least + 4 * whole_blocks(rows), rest.most + 4 * whole_blocks(rows)};
}

constexpr uint32_t rms_copies(uint32_t size) { return size == 4 ? 1 : 2; }

constexpr ScratchSizes rms_sizes(uint32_t rows, uint32_t columns, uint32_t size) {
    uint32_t row = rms_copies(size) * columns;
    return ScratchSizes::of_floats(row + whole_blocks(1), rows * row + AscendC::AlignUp(rows, block_elements(size)));
}

// `BatchNorm` takes `fewest` of its columns at a time, or more.
constexpr ScratchSizes batch_sizes(uint32_t rows, uint32_t columns, uint32_t fewest) {
    uint32_t moments = 2 * whole_blocks(columns), all = 3 * whole_blocks(rows * columns);
    return ScratchSizes::of_floats(3 * rows * fewest + moments, all + moments);
}

constexpr uint32_t gradient_copies(uint32_t size, bool reuses_source) { return size == 2 ? 9 : reuses_source ? 4 : 6; }

constexpr ScratchSizes gradient_sizes(uint32_t rows, uint32_t columns, uint32_t size, bool reuses_source) {
    if (IS_950) return ScratchSizes::of_floats(reuses_source && size == 4 ? 0 : 2 * whole_blocks(columns));
    uint32_t row = gradient_copies(size, reuses_source) * size * columns;
    return {row * (rows < columns ? rows : columns), row * (rows < columns ? columns : rows)};
}

constexpr ScratchSizes weight_gradient_sizes(uint32_t rows, uint32_t columns, uint32_t size) {
    uint32_t row = (size == 2 ? 4 : 2) * columns;
    return ScratchSizes::of_floats(row, rows * row);
}

constexpr ScratchSizes welford_update_sizes(uint32_t count, uint32_t size, bool reuses_source) {
    if (IS_950) return {};
    uint32_t copies = size == 2 ? 3 : reuses_source ? 1 : 2;
    return ScratchSizes::of_floats(copies * 64, copies * AscendC::AlignUp(count, 64));
}

constexpr ScratchSizes welford_finalize_sizes(uint32_t count) {
    if (!IS_950) return ScratchSizes::of_floats(256, 128 + 2 * count);
    uint32_t power_of_two = count ? 1u << (31 - __builtin_clz(count)) : 0;
    return ScratchSizes::of_floats(count + AscendC::AlignUp(power_of_two / 64, 128));
}

}  // namespace ascsim::normalisations
