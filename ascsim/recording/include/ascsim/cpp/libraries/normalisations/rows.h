// What the normalisations of rows share.
#pragma once

#include "ascsim/cpp/libraries/formulas/formulas.h"
#include "ascsim/cpp/libraries/normalisations/sizes.h"
#include "ascsim/cpp/tiling/structs/normalisations.h"

namespace ascsim::normalisations {

using namespace formulas;
using Floats = Quantity<float>;

struct Moments {
    Floats mean, variance;
};

// `share` is the reciprocal of the number of elements, which need not be that of the columns.
template <class Formula> Moments moments_of(Tile<float>& tile, uint32_t columns, float share, Formula x) {
    Floats mean = row_sums(tile, columns, x) * share;
    Floats variance = row_sums(tile, columns, [&] { return squared(x() - mean); }) * share;
    return {std::move(mean), std::move(variance)};
}

template <class E> Quantity<E> reciprocal_root(Tile<E>& tile, Quantity<E> value) {
    Quantity<E> root = square_root(std::move(value));
    return tile.constant(1) / std::move(root);
}

// The same, as `RmsNorm` and `BatchNorm` compute it.
template <class E> Quantity<E> reciprocal_root_by_logarithm(Quantity<E> value) {
    return exponential(logarithm(std::move(value)) * -0.5);
}

template <class Term> Floats sum_of_terms(uint32_t count, Term term) {
    Floats total = term(0) + 0;  // a value of its own, even if the term is a tensor as it stands
    for (uint32_t at = 1; at < count; ++at) total = std::move(total) + term(at);
    return total;
}

// `gamma` and `beta` may be null.
template <class U> Floats scaled_and_shifted(Tile<float>& tile, Floats value, U* gamma, U* beta) {
    if (gamma) value = std::move(value) * tile.load_columns(gamma);
    if (beta) value = std::move(value) + tile.load_columns(beta);
    return value;
}

// The vendor's tiling functions leave a tiling empty if they refuse the shape or the scratch space.
inline void require_filled(const char* call, bool is_filled, const char* function) {
    if (is_filled) return;
    fail("constraint", Message("the tiling of `%s` is empty", call),
         Message("fill it with `%s`, from at least the minimum of scratch space", function));
}

inline void require_basic_block(const char* call, uint32_t rows, uint32_t columns) {
    if (rows % 8 == 0 && columns % 64 == 0 && columns <= 2048) return;
    report(IS_950 ? "warning" : "error", "constraint",
           Message("`%s` has `isBasicBlock`, but a shape of %u x %u", call, rows, columns),
           "a basic block has a multiple of 8 rows, and a multiple of 64 columns below 2048");
}

// A tiling may have been made for more than the minimum, and then the vendor's code uses all that.
constexpr ScratchSizes as_tiled(uint32_t floats, ScratchSizes documented) {
    return ScratchSizes::of_floats(floats, documented.least / sizeof(float));
}

// For the tilings that `moment_sizes` goes with.
template <class T, class Tiling>
ScratchSizes tiled_moment_sizes(const Tiling& tiling, uint32_t columns, bool reuses_source) {
    uint32_t floats = tiling.firstTmpStartPos + row_copies(sizeof(T), reuses_source) * tiling.oneTmpSize;
    return as_tiled(floats, moment_sizes(tiling.meanVarSize, columns, sizeof(T), reuses_source));
}

}  // namespace ascsim::normalisations
