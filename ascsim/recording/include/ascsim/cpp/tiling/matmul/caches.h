// How many base blocks of each matrix L1 holds, by the rules of the vendor's classes, and the order of the results.
#pragma once

#include <array>
#include <tuple>

#include "ascsim/cpp/tiling/matmul/bases.h"

namespace ascsim::matmul_host {

// The base blocks of one matrix in L1.
struct Cache {
    int64_t across = 1;   // in M or N: `stepM`, `stepN`
    int64_t along_k = 1;  // `stepKa`, `stepKb`
    int64_t buffers = 1;

    int64_t depth() const { return across * along_k * buffers; }
};

enum Side { A, B };
using Caches = std::array<Cache, 2>;

// The bytes of one base block of A in L1, with its padding and its scales.
inline int64_t l1_bytes_of_a(const Request& r, Sizes base) {
    int64_t scales = r.is_mx ? round_up(base.m, 32) * base.k / 32 : 0;
    return (r.a.is_in_l1() ? 0 : r.a.bytes(round_up(base.m, r.units().m) * base.k)) + scales;
}

inline int64_t l1_bytes_of_b(const Request& r, Sizes base) {
    int64_t scales = r.is_mx ? round_up(base.n, 32) * base.k / 32 : 0;
    return (r.b.is_in_l1() ? 0 : r.b.bytes(round_up(base.n, r.units().n) * base.k)) + scales;
}

inline int64_t l1_bytes_of_bias(const Request& r, Sizes base) {
    return r.has_bias && !r.bias.is_in_l1() ? r.bias.bytes(base.n) : 0;
}

inline int64_t l1_bytes_of_scale_vector(const Request& r, Sizes base) { return r.has_scale_vector ? 8 * base.n : 0; }

inline int64_t l1_bytes(const Request& r, Sizes base, const Caches& caches) {
    return caches[A].depth() * l1_bytes_of_a(r, base) + caches[B].depth() * l1_bytes_of_b(r, base) +
           l1_bytes_of_bias(r, base) + l1_bytes_of_scale_vector(r, base);
}

// Whether results go along N first, so that A stays in L1. That is `iterateOrder` 1.
inline bool keeps_a(const Request& r, Sizes single, Sizes base, const Caches& caches) {
    if (r.config.traverse != api::MatrixTraverse::NOSET) return r.config.traverse == api::MatrixTraverse::FIRSTN;
    if (r.is_outer_product() || caches[A].along_k * base.k < single.k) return false;
    if (caches[B].along_k * base.k < single.k) return true;
    return single.m + single.n * ceil_div(single.m, caches[A].across * base.m) <
           single.n + single.m * ceil_div(single.n, caches[B].across * base.n);
}

class CacheSearch {
public:
    CacheSearch(const Request& r, Sizes single, Sizes base) : request_(r), base_(base) {
        Sizes share = planned_share(r, single);
        int64_t m = base.m / FRACTAL, n = base.n / FRACTAL, k = base.k / r.a.per_block();
        all_k_ = ceil_div(share.k, k), whole_k_ = share.k / k;
        // A copy that has 32 fractals is long enough.
        int64_t enough = 32 / ((n == 1 ? 1 : k) + (k == 1 ? 1 : m));
        auto operand = [&](const Matrix& matrix, int64_t length, int64_t side, int64_t bytes, bool is_turned) {
            int64_t padding = matrix.bits() == 32 || (matrix.bits() == 8 && is_turned) ? 2 : 1;
            int64_t most_k = std::max(enough, ceil_div(ceil_div(32, side), k));
            return Operand{matrix.is_in_l1() ? 0 : length, ceil_div(length, side), bytes, padding, most_k};
        };
        operands_[A] = operand(r.a, share.m, m, l1_bytes_of_a(r, base), r.a.is_transposed);
        operands_[B] = operand(r.b, share.n, n, l1_bytes_of_b(r, base), !r.b.is_transposed);
    }

    // Of the ways that fit, the one that loads least; of equals, the one that holds more.
    Caches best() const {
        Caches both = {whole(A), whole(B)}, best = in_runs();
        if (fits(both)) return both;
        int64_t least = loaded_in_runs(best);
        for (Side kept : {A, B}) {
            std::optional<Caches> caches = with_whole(kept);
            if (!caches) continue;
            const Operand &own = operands_[kept], &other = operands_[1 - kept];
            int64_t loaded = own.length + other.length * ((*caches)[1 - kept].along_k == all_k_ ? 1 : own.blocks);
            if (loaded < least || (loaded == least && across(*caches) >= across(best))) best = *caches, least = loaded;
        }
        return best;
    }

    // With a standard base block, each matrix has two buffers in a half of L1.
    Caches in_halves(int64_t single_k) const {
        int64_t half = request_.space.l1 / 2, run = request_.a.bytes(base_.k);
        Caches caches = {Cache{1, most(A, half) / 2, 2}, Cache{1, most(B, half + 128) / 2, 2}};
        if (l1_bytes(request_, base_, caches) > request_.space.l1) caches[base_.m <= base_.n ? A : B].along_k /= 2;
        for (Cache& cache : caches) {  // rows are whole multiples of 256 or 512 bytes
            int64_t& steps = cache.along_k = std::max<int64_t>(cache.along_k, 1);
            int64_t row = steps * run > 512 ? 512 : 256;
            if (steps * base_.k < single_k && steps * run > row && row % run == 0) steps -= steps % (row / run);
        }
        auto [shorter, longer] = std::minmax(caches[A].along_k, caches[B].along_k);
        caches[caches[A].along_k >= caches[B].along_k ? A : B].along_k = longer / shorter * shorter;
        return caches;
    }

private:
    struct Operand {
        int64_t length;   // along M or N, in fractals; 0 if it need not be loaded
        int64_t blocks;   // along the same
        int64_t bytes;    // of one base block
        int64_t padding;  // the factor by which the vendor's classes overrate those when they ask what fits
        int64_t most_k;   // the steps along K, where the other matrix comes first
    };

    static int64_t across(const Caches& caches) { return caches[A].across + caches[B].across; }
    Cache whole(int side) const { return {operands_[side].blocks, all_k_, 1}; }
    int64_t most(int side, int64_t bytes) const { return bytes / std::max<int64_t>(operands_[side].bytes, 1); }

    // Each block of B has room for its biases and its scale vector.
    int64_t left_over(const Caches& caches, bool with_padding = false) const {
        int64_t left = request_.space.l1 - caches[B].across * (caches[B].buffers * l1_bytes_of_bias(request_, base_) +
                                                               l1_bytes_of_scale_vector(request_, base_));
        for (Side side : {A, B}) {
            left -= caches[side].depth() * operands_[side].bytes * (with_padding ? operands_[side].padding : 1);
        }
        return left;
    }
    bool fits(const Caches& caches) const { return left_over(caches, true) >= 0; }

    // Raises one step of a cache to the greatest divisor of `count` that L1 has room for, up to `limit`.
    void grow(Caches& caches, int side, int64_t Cache::* step, int64_t count, int64_t limit, int64_t spared = 0) const {
        int64_t& steps = caches[side].*step = std::max<int64_t>(divisor_up_to(count, limit), 1);
        while (steps > 1 && left_over(caches) < spared) steps = divisor_up_to(count, steps - 1);
    }
    void lengthen(Caches& caches, int side, int64_t limit, int64_t spared = 0) const {
        grow(caches, side, &Cache::along_k, all_k_, std::min(limit, whole_k_), spared);
    }
    void widen(Caches& caches, int side) const {
        int64_t blocks = operands_[side].blocks;
        if (caches[side].along_k == all_k_) grow(caches, side, &Cache::across, blocks, blocks);
    }

    // One matrix stays whole, and the other passes through what is left.
    std::optional<Caches> with_whole(Side kept) const {
        Caches caches;
        int other = 1 - kept;
        caches[kept] = whole(kept);
        if (!operands_[other].length || !fits(caches)) return std::nullopt;
        caches[other].buffers = 2;
        if (!fits(caches)) caches[other].buffers = 1;
        lengthen(caches, other, operands_[other].most_k);
        widen(caches, other);
        if (caches[other].depth() == 2 * whole(other).depth()) caches[other].buffers = 1;
        return caches;
    }

    // Both pass through L1. One whose rows run along K gets long runs first.
    Caches in_runs() const {
        const Request& r = request_;
        Caches caches = {Cache{1, 1, 2}, Cache{1, 1, 2}};
        for (Side side : {B, A}) {
            if (!fits(caches)) caches[side].buffers = 1;
        }
        if (r.a.is_transposed && !r.b.is_transposed) {
            lengthen_alike(caches);
        } else {
            Side first = !r.b.is_transposed || (!r.a.is_transposed && base_.m > base_.n) ? A : B;
            Side second = first == A ? B : A;
            int64_t bytes = operands_[second].bytes, overrated = bytes * overrating(second);
            lengthen(caches, first, all_k_, caches[second].buffers * (overrated - bytes));
            int64_t room = left_over(caches) / caches[second].buffers + bytes;
            lengthen(caches, second, std::min(operands_[second].most_k, room / std::max<int64_t>(overrated, 1)));
        }
        auto [shorter, longer] =
            caches[A].along_k < caches[B].along_k ? std::tie(caches[A], caches[B]) : std::tie(caches[B], caches[A]);
        while (longer.along_k % shorter.along_k) longer.along_k = divisor_up_to(all_k_, longer.along_k - 1);

        Caches a_first = caches, b_first = caches;
        widen(a_first, A), widen(a_first, B), widen(b_first, B), widen(b_first, A);
        return loaded_keeping(A, a_first) < loaded_keeping(B, b_first) ? a_first : b_first;
    }

    // The vendor's classes take some types of the matrix that comes second for so many times their size.
    int64_t overrating(Side side) const {
        const Request& r = request_;
        int64_t bits = r.a.bits(), fractals = base_.k / r.a.per_block();
        bool is_turned = side == A ? r.a.is_transposed : !r.b.is_transposed;
        if (bits == 32) return side == B || is_turned ? round_up(fractals, 2) : 1;
        if (bits > 8 || (side == B && !is_turned)) return 1;
        return fractals * (is_turned ? r.a.per_block() / FRACTAL : 1);
    }

    // Where neither's rows run along K, B gets all of it, or both get the same.
    void lengthen_alike(Caches& caches) const {
        caches[B].along_k = all_k_;
        if (fits(caches)) return lengthen(caches, A, operands_[A].most_k);
        int64_t steps = std::min(whole_k_, std::max(operands_[A].most_k, operands_[B].most_k)) + 1;
        do {
            caches[A].along_k = caches[B].along_k = steps = std::max<int64_t>(divisor_up_to(all_k_, steps - 1), 1);
        } while (steps > 1 && left_over(caches) < 0);
    }

    int64_t loaded_keeping(int kept, const Caches& caches) const {
        const Operand& own = operands_[kept];
        return own.length + operands_[1 - kept].length * ceil_div(own.blocks, caches[kept].across);
    }

    int64_t loaded_in_runs(const Caches& caches) const {
        if (!operands_[A].length || !operands_[B].length) return INT64_MAX;  // one in TSCM is whole
        bool has_all_of_a = caches[A].along_k == all_k_, has_all_of_b = caches[B].along_k == all_k_;
        if (has_all_of_a && has_all_of_b) return std::min(loaded_keeping(A, caches), loaded_keeping(B, caches));
        if (has_all_of_a || has_all_of_b) return loaded_keeping(has_all_of_a ? A : B, caches);
        // It is rated as if the runs could be as wide as L1 allows, though they stay one block wide.
        Caches wide = caches;
        for (Side side : {A, B}) grow(wide, side, &Cache::across, operands_[side].blocks, operands_[side].blocks);
        return loaded_keeping(A, wide) + loaded_keeping(B, wide) - operands_[A].length - operands_[B].length;
    }

    const Request& request_;
    Sizes base_;
    int64_t all_k_, whole_k_;  // base blocks along K, with and without a last short one
    Operand operands_[2];
};

}  // namespace ascsim::matmul_host
