// How a product is shared between cores.
//
// Kernels rely on more than a valid split: many handle no tails, or size a buffer by `singleCoreN`. So the split
// has the vendor's preferences, and is the vendor's for most shapes.
#pragma once

#include <cmath>
#include <numeric>
#include <tuple>

#include "ascsim/cpp/tiling/matmul/request.h"

namespace ascsim::matmul_host {

struct Split {
    Sizes single;
    int64_t cores;
};

class CoreSplitter {
public:
    explicit CoreSplitter(const Request& request)
        : request_(request),
          fractals_{ceil_div(request.m.length(), FRACTAL), ceil_div(request.n.length(), FRACTAL),
                    ceil_div(request.k.length(), request.a.per_block())} {}

    Split split() const {
        auto fixed = [](const Axis& axis) { return axis.single == UNSET ? axis.length() : axis.single; };
        if (request_.has_single_shape() || request_.cores == 1) {
            return {{fixed(request_.m), fixed(request_.n), fixed(request_.k)}, request_.cores};
        }
        if (request_.is_n_buffer_33()) return three_by_three();
        Split usual = with_parts(best_parts(false));
        if (has_room(usual.single)) return usual;
        // The vendor's class fails here, unless M and N are both left to it. But of two splits for as many cores,
        // it may have chosen the one with room.
        Split roomy = with_parts(best_parts(true));
        return request_.is_shape_left_open() || roomy.cores >= usual.cores ? roomy : usual;
    }

private:
    Split with_parts(Sizes parts) const {
        const Request& r = request_;
        // Along its rows, an NZ matrix is cut only between blocks, and any matrix only between bytes.
        auto unit = [](const Matrix& matrix, bool is_along_rows) -> int64_t {
            if (matrix.is_nz()) return is_along_rows ? std::max(FRACTAL, matrix.per_block()) : FRACTAL;
            return is_along_rows && matrix.bits() == 4 ? 2 : 1;
        };
        auto along = [&](const Axis& axis, const Matrix& matrix, bool is_along_rows, int64_t count) {
            int64_t padded = round_up(axis.length(), FRACTAL);
            // With an NZ matrix, a share is whole runs of 256 bytes where that leaves no core idle.
            if (count > 1 && (r.c.is_nz() || (is_along_rows && (r.a.is_nz() || r.b.is_nz())))) {
                int64_t runs = share(axis, padded, count, 8 * matrix.per_block());
                if (runs < ceil_div(padded, count - 1)) return runs;
            }
            return share(axis, padded, count, std::max(r.c.is_nz() ? FRACTAL : 1, unit(matrix, is_along_rows)));
        };
        Sizes single{along(r.m, r.a, r.a.is_transposed, parts.m), along(r.n, r.b, !r.b.is_transposed, parts.n),
                     r.k.length()};
        if (r.splits_k) {
            int64_t k_unit = r.is_mx || r.is_sparse ? 64 : r.a.per_block();
            single.k = share(r.k, fractals_.k * r.a.per_block(), parts.k, k_unit);
        }
        return {single, cores_for(single)};
    }

    static int64_t share(const Axis& axis, int64_t padded, int64_t parts, int64_t unit) {
        if (parts == 1) return padded;
        return std::min(padded, round_up(ceil_div(padded, parts), std::lcm(unit, axis.single_unit)));
    }

    int64_t cores_for(Sizes single) const {
        return ceil_div(request_.m.length(), single.m) * ceil_div(request_.n.length(), single.n) *
               ceil_div(request_.k.length(), single.k);
    }

    bool has_room(Sizes single) const {
        return request_.m.base <= round_up(single.m, FRACTAL) && request_.n.base <= round_up(single.n, FRACTAL);
    }

    Sizes best_parts(bool needs_room) const {
        Sizes best{1, 1, is_tiny() && request_.splits_k && fractals_.k > 32 ? 2 : 1};
        if (is_tiny() && is_in_ranges(best)) return best;
        auto best_rank = rank(best);
        for (int64_t n = 1; n <= std::min(request_.cores, fractals_.n); ++n) {
            for (int64_t m = 1; m <= std::min(request_.cores / n, fractals_.m); ++m) {
                int64_t most_k = request_.splits_k ? std::min(request_.cores / (n * m), fractals_.k) : 1;
                for (int64_t k = 1; k <= most_k; ++k) {
                    if (auto each = rank({m, n, k});
                        each > best_rank && (!needs_room || has_room(with_parts({m, n, k}).single))) {
                        best = {m, n, k};
                        best_rank = each;
                    }
                }
            }
        }
        // Parts of whole fractals may cover an axis with fewer cores.
        auto needed = [](int64_t fractals, int64_t parts) { return ceil_div(fractals, ceil_div(fractals, parts)); };
        Sizes fewer{needed(fractals_.m, best.m), needed(fractals_.n, best.n), needed(fractals_.k, best.k)};
        return is_in_ranges(fewer) ? fewer : best;
    }

    // Whether the product is too small to be worth sharing.
    bool is_tiny() const {
        return fractals_.m * fractals_.n <= request_.cores &&
               std::max(fractals_.m, fractals_.n) * fractals_.k * 512 <= request_.space.l0a;
    }

    bool is_in_ranges(Sizes parts) const {
        auto holds = [](const Axis& axis, int64_t single) {
            return single >= axis.least_single && (axis.most_single <= 0 || single <= axis.most_single);
        };
        Sizes single = with_parts(parts).single;
        return holds(request_.m, single.m) && holds(request_.n, single.n) && holds(request_.k, single.k);
    }

    // Whether an axis is cut so: evenly, or by a divisor of the cores, or into nearly square parts.
    bool is_usual(Sizes parts) const {
        int64_t cores = request_.cores;
        auto is_even = [&](int64_t fractals, int64_t count) {
            bool is_power_of_two = !(count & (count - 1));
            return fractals % count == 0 || cores % count == 0 || (is_power_of_two && fractals >= FRACTAL);
        };
        double square = std::sqrt(double(fractals_.m) / fractals_.n * cores);
        int64_t square_m = std::ceil(square), square_n = std::ceil(cores / square);
        return (is_even(fractals_.m, parts.m) || parts.m == square_m || parts.m == cores / square_n) &&
               (is_even(fractals_.n, parts.n) || parts.n == square_n || parts.n == cores / square_m) &&
               is_even(fractals_.k, parts.k);
    }

    // The greater rank wins.
    std::tuple<bool, bool, bool, bool, int64_t, int64_t, int64_t> rank(Sizes parts) const {
        const Request& r = request_;
        Sizes each{ceil_div(fractals_.m, parts.m), ceil_div(fractals_.n, parts.n), fractals_.k / parts.k};
        int64_t cores = parts.m * parts.n * parts.k;
        // Copies are fastest with rows of 256 elements. Where the rows are shorter anyway, N is cut first.
        bool a_rows_are_short = r.a.is_transposed && fractals_.m < 16;
        bool b_rows_are_short = !r.b.is_transposed && fractals_.n < 16;
        bool keeps_rows = (!r.a.is_transposed || a_rows_are_short || each.m >= 16) &&
                          (r.b.is_transposed || b_rows_are_short || each.n >= 16);
        if (a_rows_are_short || b_rows_are_short) {
            return {is_in_ranges(parts), is_usual(parts), keeps_rows, true, parts.n, parts.m, parts.k};
        }
        int64_t loaded = (fractals_.m * parts.n + fractals_.n * parts.m) * each.k;
        return {is_in_ranges(parts), is_usual(parts), keeps_rows, cores > 1, -blocks_in(each), cores, -loaded};
    }

    // About how many base blocks a core's share has. All sizes are in fractals.
    static int64_t blocks_in(Sizes share) {
        int64_t m = std::min({share.m, 128 / std::min<int64_t>(share.n, 16), int64_t(64)});
        int64_t n = std::min({share.n, 128 / m, int64_t(64)});
        int64_t k = std::min(share.k, 64 / std::max(m, n));
        return ceil_div(share.m, m) * ceil_div(share.n, n) * ceil_div(share.k, k);
    }

    // NBuffer33 keeps a core's share of A in L1, as at most 3 by 3 base blocks.
    Split three_by_three() const {
        const Request& r = request_;
        int64_t base_m = r.m.base != UNSET ? r.m.base : r.space.l0c / (4 * WIDEST_BASE) / FRACTAL * FRACTAL;
        int64_t base_n = r.n.base != UNSET ? r.n.base : WIDEST_BASE;
        Sizes most{3 * std::max(base_m, FRACTAL), 0, 3 * 4 * r.a.per_block()};
        Sizes parts{ceil_div(r.m.length(), most.m), 1, ceil_div(r.k.length(), most.k)};
        if (parts.k > 1 && !r.splits_k) throw NoTiling{"K is too long for NBuffer33 without `EnableMultiCoreSplitK`"};
        if (parts.m * parts.k > r.cores) {  // the kernel then loops over the shares
            return {{std::min(most.m, r.m.length()), r.n.length(), std::min(most.k, r.k.length())}, r.cores};
        }
        parts.n = std::clamp<int64_t>(r.n.length() / base_n, 1, r.cores / (parts.m * parts.k));
        return with_parts(parts);
    }

    const Request& request_;
    Sizes fractals_;  // along each axis of the whole product
};

}  // namespace ascsim::matmul_host
