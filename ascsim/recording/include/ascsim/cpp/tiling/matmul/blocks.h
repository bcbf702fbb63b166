// How one core's share of a product is cut into base blocks for L0, and how many of them L1 holds.
#pragma once

#include "ascsim/cpp/tiling/matmul/caches.h"

namespace ascsim::matmul_host {

struct Blocks {
    Sizes base;
    Caches caches;
};

class BlockCutter {
public:
    BlockCutter(const Request& request, Sizes single) : request_(request), single_(single), units_(request.units()) {}

    Blocks cut() const {
        check_fixed_bases();
        Sizes base = preferred_base();
        while (!fits(base)) {
            if (!shrink(base)) throw NoTiling{"no base block fits the buffers"};
        }
        if (request_.is_outer_product() && needs_whole_k() && base.k < single_.k) {
            base.k = round_up(single_.k, units_.k);
            bool fits_twice = fits(base) && l0a_buffers(base) == 2 && l0b_buffers(base) == 2;
            if (!fits_twice) throw NoTiling{"the outer product needs all of K in one base block"};
        }
        return {base, cached(base)};
    }

    // Two if L0A holds a base block twice.
    int64_t l0a_buffers(Sizes base) const { return 2 * l0a_bytes(base) <= request_.space.l0a ? 2 : 1; }
    int64_t l0b_buffers(Sizes base) const { return 2 * l0b_bytes(base) <= request_.space.l0b ? 2 : 1; }

private:
    int64_t l0a_bytes(Sizes base) const { return request_.a.bytes(round_up(base.m, units_.m) * base.k); }
    int64_t l0b_bytes(Sizes base) const { return request_.b.bytes(round_up(base.n, units_.n) * base.k); }
    bool needs_whole_k() const { return request_.config.mmConfigType == 1 || request_.batch; }
    bool is_m_first() const { return request_.config.traverse != api::MatrixTraverse::FIRSTN; }

    void check_fixed_bases() const {
        const Request& r = request_;
        int64_t n_unit = std::max(units_.n, r.b.bits() <= 8 ? 2 * FRACTAL : FRACTAL);
        bool is_checked = !r.is_shape_left_open() && !(r.is_n_buffer_33() && r.cores > 1);
        if (is_checked && (r.m.base > round_up(single_.m, FRACTAL) || r.n.base > round_up(single_.n, n_unit))) {
            throw NoTiling{"the base block of `SetFixSplit` is larger than one core's share"};
        }
        if (r.has_bias && !r.is_950 && r.n.base > WIDEST_BASE) throw NoTiling{"with a bias, baseN is at most 256"};
    }

    // All of `length` if it is within `limit`; else the most units that divide it, or are a power of two.
    static int64_t largest_part(const Axis& axis, int64_t length, int64_t unit, int64_t limit) {
        if (axis.most_base > 0) limit = std::min(limit, axis.most_base);
        int64_t units = ceil_div(length, unit), part = std::clamp<int64_t>(limit / unit, 1, units);
        while (units % part && part & (part - 1)) --part;
        return part * unit;
    }

    // NBuffer33 has at most three base blocks along M and K.
    Sizes least_base() const {
        if (!request_.is_n_buffer_33()) return units_;
        return {round_up(ceil_div(single_.m, 3), units_.m), units_.n, round_up(ceil_div(single_.k, 3), units_.k)};
    }

    // The largest that L0A and L0B hold twice, with N first up to 256.
    Sizes largest_base() const {
        const Request& r = request_;
        Sizes base{r.m.base, r.n.base, UNSET}, least = least_base();
        int64_t results = r.space.l0c / 4;
        if (base.n == UNSET) {
            int64_t limit = std::min(WIDEST_BASE, results / std::max(base.m, least.m));
            base.n = largest_part(r.n, single_.n, units_.n, limit);
        }
        if (base.m == UNSET) {
            int64_t limit = std::min(WIDEST_BASE, results / base.n);
            base.m = std::max(least.m, largest_part(r.m, single_.m, units_.m, limit));
        }
        Sizes slice{base.m, base.n, units_.k};
        int64_t slices = std::min(r.space.l0a / l0a_bytes(slice), r.space.l0b / l0b_bytes(slice)) / 2;
        base.k = std::max(largest_part(r.k, single_.k, units_.k, slices * units_.k), least.k);
        return base;
    }

    // The vendor's choice, in whole units. The special schedules, and ranges for the sides, have a search of our own.
    Sizes preferred_base() const {
        const Request& r = request_;
        bool has_range = r.m.most_base > 0 || r.n.most_base > 0 || r.k.most_base > 0;
        if (r.is_n_buffer_33() || r.is_outer_product() || has_range) return largest_base();
        std::optional<Sizes> base = has_standard_base(r) ? standard_base(r, single_) : BaseSearch(r, single_).best();
        if (!base) return largest_base();
        auto side = [](const Axis& axis, int64_t length, int64_t unit) {
            return axis.base != UNSET ? axis.base : round_up(length, unit);
        };
        int64_t k = base->k < single_.k ? std::max(base->k / units_.k, int64_t(1)) * units_.k : base->k;
        return {side(r.m, base->m, units_.m), side(r.n, base->n, units_.n), round_up(k, units_.k)};
    }

    bool fits_l0(Sizes base) const {
        const Request& r = request_;
        int64_t results = r.is_outer_product() ? 2 : 1;  // its two blocks are computed together
        bool fits_bias_table = !r.has_bias || r.is_950 || 4 * base.n <= r.space.bias_table;
        return l0a_bytes(base) <= r.space.l0a && l0b_bytes(base) <= r.space.l0b &&
               results * 4 * base.m * base.n <= r.space.l0c && fits_bias_table;
    }

    bool fits(Sizes base) const { return fits_l0(base) && fits_l1(base, least_cached(base)); }

    // Makes one free side smaller. Returns false if there is none.
    bool shrink(Sizes& base) const {
        const Request& r = request_;
        Sizes least = least_base();
        auto halve = [](int64_t& side, bool is_free, int64_t least_side, int64_t unit) {
            if (!is_free || side <= least_side) return false;
            side = std::max(least_side, side / 2 / unit * unit);
            return true;
        };
        // For an outer product the vendor's class halves a fixed side too.
        bool must_halve = r.is_outer_product() && 8 * base.m * base.n > r.space.l0c;
        auto halve_m = [&] { return halve(base.m, r.m.base == UNSET || must_halve, least.m, units_.m); };
        auto halve_n = [&] { return halve(base.n, r.n.base == UNSET || must_halve, least.n, units_.n); };
        auto halve_k = [&] { return halve(base.k, true, least.k, units_.k); };
        if (must_halve) return is_m_first() ? halve_n() || halve_m() : halve_m() || halve_n();
        if (!fits_l0({base.m, base.n, least.k})) {
            return l0a_bytes({base.m, base.n, least.k}) > r.space.l0a ? halve_m() : halve_n() || halve_m();
        }
        if (!r.is_outer_product() && halve_k()) return true;
        if (l0a_bytes(base) > l0b_bytes(base)) return halve_m() || halve_n() || halve_k();
        return halve_n() || halve_m() || halve_k();
    }

    bool fits_l1(Sizes base, const Caches& caches) const {
        return l1_bytes(request_, base, caches) <= request_.space.l1;
    }

    // The fewest base blocks in L1 that the schedule works with.
    Caches least_cached(Sizes base) const {
        Sizes count{ceil_div(single_.m, base.m), ceil_div(single_.n, base.n), ceil_div(single_.k, base.k)};
        if (request_.is_n_buffer_33()) return {Cache{count.m, count.k, 1}, Cache{1, count.k, 1}};
        Caches caches;
        if (request_.is_outer_product() && is_m_first()) caches[B].across = std::min<int64_t>(count.n, 2);
        if (request_.is_outer_product() && !is_m_first()) caches[A].across = std::min<int64_t>(count.m, 2);
        return caches;
    }

    Caches cached(Sizes base) const {
        Caches least = least_cached(base);
        if (request_.is_n_buffer_33()) return least;
        CacheSearch search(request_, single_, base);
        Caches caches = has_standard_base(request_) ? search.in_halves(single_.k) : search.best();
        for (Side side : {A, B}) caches[side].across = std::max(caches[side].across, least[side].across);
        return fits_l1(base, caches) ? with_runs_in_step(base, caches) : least;
    }

    // The MDL template needs that one matrix's number of loads along K divides the other's.
    Caches with_runs_in_step(Sizes base, Caches caches) const {
        int64_t of_a = ceil_div(single_.k, caches[A].along_k * base.k),
                of_b = ceil_div(single_.k, caches[B].along_k * base.k);
        if (of_a % of_b && of_b % of_a)
            caches[A].along_k = caches[B].along_k = std::min(caches[A].along_k, caches[B].along_k);
        return caches;
    }

    const Request& request_;
    Sizes single_, units_;
};

}  // namespace ascsim::matmul_host
