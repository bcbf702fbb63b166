// The base block that the vendor's classes prefer for one core's share of a product.
#pragma once

#include <optional>
#include <set>

#include "ascsim/cpp/tiling/matmul/request.h"

namespace ascsim::matmul_host {

// Returns the greatest divisor of `number` up to `limit`, or 0 if the limit is below 1.
inline int64_t divisor_up_to(int64_t number, int64_t limit) {
    limit = std::clamp<int64_t>(limit, 0, number);
    while (limit > 0 && number % limit) --limit;
    return limit;
}

// Base blocks and steps are divisors of a length, so one with few small divisors is planned as if it were longer.
inline int64_t with_divisors(int64_t length) {
    auto richest = [&](int64_t low, int64_t high) {  // the most divisors that a divisor in this range has itself
        int64_t most = 0;
        for (int64_t divisor = low; divisor <= high; ++divisor) {
            int64_t count = 0;
            for (int64_t each = 1; length % divisor == 0 && each <= divisor; ++each) count += divisor % each == 0;
            most = std::max(most, count);
        }
        return most;
    };
    while (length > 8 && (richest(1, 64) <= 2 || (length > 128 && richest(1, 64) + richest(65, 128) <= 4))) ++length;
    return length;
}

// Returns a core's share in fractals, as it is planned.
inline Sizes planned_share(const Request& r, Sizes single) {
    bool is_shared = r.cores > 1 && !r.has_single_shape();
    auto planned = [&](const Axis& axis, int64_t own, int64_t unit) {
        int64_t length = ceil_div(own, unit);
        return ceil_div(is_shared ? axis.length() : own, unit) < 16 ? length : with_divisors(length);
    };
    int64_t k = is_shared ? ceil_div(single.k, r.a.per_block()) : planned(r.k, single.k, r.a.per_block());
    return {planned(r.m, single.m, FRACTAL), planned(r.n, single.n, FRACTAL), k};
}

// Its sizes count fractals.
class BaseSearch {
public:
    BaseSearch(const Request& request, Sizes single)
        : request_(request),
          share_(planned_share(request, single)),
          results_(request.space.l0c / (4 * FRACTAL * FRACTAL)),
          in_l0a_(room_in(request.space.l0a, request.m)),
          in_l0b_(room_in(request.space.l0b, request.n)) {}

    // In elements. N is tried near the root of what L0C holds, then M as long as fits, and then K.
    std::optional<Sizes> best() {
        constexpr int64_t near_root = 11, longest = 64;
        for (int64_t n : choices_of_n(near_root, longest)) {
            for (int64_t m : choices_of_m(results_ / n, results_ / n)) try_sides(m, n);
        }
        if (!best_.m) {  // the other way round
            for (int64_t m : choices_of_m(near_root, longest)) {
                for (int64_t n : choices_of_n(results_ / m, results_ / m)) try_sides(m, n);
            }
        }
        if (!best_.m) return std::nullopt;
        return Sizes{best_.m * FRACTAL, best_.n * FRACTAL, best_.k * request_.a.per_block()};
    }

private:
    using Choices = std::set<int64_t, std::greater<>>;

    // Half of L0, unless a fixed side is too long for that.
    int64_t room_in(int64_t l0, const Axis& axis) const {
        return std::min(request_.space.l1, 32 * axis.base > l0 / 2 ? l0 : l0 / 2) / FRACTAL_BYTES;
    }

    // The divisors around `aim`, of the length and of the power of two below it.
    static Choices around(int64_t aim, int64_t length, int64_t limit) {
        Choices found;
        for (int64_t number : {length, int64_t(1) << std::min(63 - __builtin_clzll(length), 12)}) {
            int64_t above = aim + 1, below = divisor_up_to(number, aim);
            while (above <= limit && number % above) ++above;
            found.insert({below, above <= limit ? above : divisor_up_to(number, below - 1)});
        }
        found.erase(0);
        return found;
    }

    Choices choices_of_m(int64_t aim, int64_t limit) const {
        if (request_.m.base != UNSET) return {request_.m.base / FRACTAL};
        return around(std::min(aim, in_l0a_), share_.m, std::min(limit, in_l0a_));
    }

    Choices choices_of_n(int64_t aim, int64_t limit) const {
        const Request& r = request_;
        if (r.n.base != UNSET) return {r.n.base / FRACTAL};
        int64_t unit = r.b.bits() <= 8 ? 2 : 1;
        limit = std::min({limit, in_l0b_, r.has_bias && !r.is_950 ? r.space.bias_table / (4 * FRACTAL) : limit});
        Choices whole;
        for (int64_t n : around(std::min(aim, limit), round_up(share_.n, unit), limit)) whole.insert(round_up(n, unit));
        return whole;
    }

    void try_sides(int64_t m, int64_t n) {
        int64_t wide = request_.a.bits() == 32 ? 8 : 16;  // N is cut no shorter, for the sake of the copies' rows
        if (m * n > results_ || (request_.n.base == UNSET && n < wide && share_.n >= wide)) return;
        int64_t most_k = std::min(in_l0a_ / m, in_l0b_ / n);
        for (int64_t k : around(most_k, share_.k, most_k)) {
            if (!best_.m || is_better({m, n, k})) best_ = {m, n, k};
        }
    }

    // A block that keeps the cube busier than MTE1 wins, then one that loads less from L1, and then a larger one.
    bool is_better(Sizes base) const {
        auto rank = [&](Sizes each) {
            int64_t loading_cycles =
                std::max<int64_t>(6, 2 * each.m * each.k) + std::max<int64_t>(6, 4 * each.n * each.k);
            return std::pair(loading_cycles < volume(each), -loaded(each));
        };
        auto loads = [](Sizes each) { return (each.n == 1 ? 1 : each.k) + (each.k == 1 ? 1 : each.m); };
        if (rank(base) != rank(best_)) return rank(base) > rank(best_);
        if (volume(base) == volume(best_)) return loads(base) < loads(best_);
        // It must not gain along K by leaving much more of L0C idle.
        return volume(base) > volume(best_) && volume(base) * base.m * base.n >= volume(best_) * best_.m * best_.n;
    }

    static int64_t volume(Sizes base) { return base.m * base.n * base.k; }

    int64_t loaded(Sizes base) const {
        auto [m, n, k] = share_;
        if (m * k * FRACTAL_BYTES <= request_.space.l0a || n * k * FRACTAL_BYTES <= request_.space.l0b) return m + n;
        int64_t of_a = ceil_div(n, base.n) * m, of_b = ceil_div(m, base.m) * n;
        return base.k >= k ? std::min(of_a + n, of_b + m) : of_a + of_b;
    }

    const Request& request_;
    Sizes share_;
    int64_t results_, in_l0a_, in_l0b_;
    Sizes best_ = {};
};

inline bool has_small_shares(const Request& r) { return r.m.length() * r.n.length() < 26214 * r.cores; }

// Where the classes also choose each core's shape, they mostly take a standard block and do not search.
inline bool has_standard_base(const Request& r) {
    return r.is_shape_left_open() && !r.splits_k && (has_small_shares(r) || r.m.length() >= 128);
}

// In elements.
inline Sizes standard_base(const Request& r, Sizes single) {
    if (!has_small_shares(r)) {
        if (r.a.is_transposed && r.b.is_transposed) return {WIDEST_BASE, 128, 4 * r.a.per_block()};
        return {r.space.l0c == 256 * 1024 ? 256 : 128, WIDEST_BASE, 4 * r.a.per_block()};
    }
    int64_t m = std::min<int64_t>(128, round_up(single.m, FRACTAL));
    int64_t n = std::min(WIDEST_BASE, round_up(single.n, FRACTAL));
    int64_t k = r.space.l0a / 2 / (32 * std::max(m, n)) * r.a.per_block();
    return {m, n, std::min(k, round_up(single.k, r.a.per_block()))};
}

}  // namespace ascsim::matmul_host
