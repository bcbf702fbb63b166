// From a request to its `TCubeTiling`.
#pragma once

#include "ascsim/cpp/tiling/matmul/blocks.h"
#include "ascsim/cpp/tiling/matmul/cores.h"
#include "ascsim/cpp/tiling/structs/matmul.h"

namespace ascsim::matmul_host {

inline void check_request(const Request& r) {
    if (!r.a.bits() || !r.b.bits() || !r.c.bits() || !r.bias.bits()) throw NoTiling{"Matmul has no such element type"};
    if (r.m.length() <= 0 || r.n.length() <= 0 || r.k.length() <= 0) {
        throw NoTiling{"M, N and K must be given, and be at least 1"};
    }
    if (r.cores < 1) throw NoTiling{"`SetDim` must give at least one core"};
    if (r.m.base < UNSET || r.n.base < UNSET || r.k.base < UNSET) throw NoTiling{"a side of `SetFixSplit` is negative"};
    if (r.k.base != UNSET &&
        (r.a.bytes(r.m.base * r.k.base) > r.space.l0a || r.b.bytes(r.n.base * r.k.base) > r.space.l0b)) {
        throw NoTiling{"the base block of `SetFixSplit` does not fit L0A or L0B"};
    }
    if (r.m.base != UNSET && 4 * r.m.base * r.n.base > r.space.l0c) {
        throw NoTiling{"the base block of `SetFixSplit` does not fit L0C"};
    }
}

// A batch in another layout than NORMAL is loaded into L1 whole.
inline void check_batch(const Request& r, Sizes single) {
    int64_t elements = (single.m + single.n) * single.k + (r.has_bias ? single.n : 0);
    if (!r.is_normal_batch && r.a.bytes(elements * r.batch) > r.space.l1) throw NoTiling{"the batch does not fit L1"};
}

inline void write_batch(const Request& r, TCubeTiling& t) {
    auto fields = [](const BatchLayout& each) { return std::tie(each.b, each.s, each.n, each.g, each.d); };
    std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) = fields(r.a_layout);
    std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) = fields(r.b_layout);
    std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) = fields(r.c_layout);
    t.BatchNum = r.batch;
    t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
}

// The sizes that `MatmulGetTmpBufSize` reports. They count no padding, as the vendor's do not. No UB is needed.
inline void write_used_space(const Request& r, Sizes base, TCubeTiling& t) {
    int64_t of_a = r.a.is_in_l1() ? 0 : t.depthA1 * r.a.bytes(base.m * base.k);
    int64_t of_b = r.b.is_in_l1() ? 0 : t.depthB1 * r.b.bytes(base.n * base.k);
    t.shareL1Size = of_a + of_b + (r.is_950 ? 0 : l1_bytes_of_bias(r, base));
    t.shareL0CSize = 4 * base.m * base.n;
}

// Throws `NoTiling`.
inline TCubeTiling plan(const Request& r) {
    check_request(r);
    auto [single, cores] = CoreSplitter(r).split();
    check_batch(r, single);
    BlockCutter cutter(r, single);
    auto [base, caches] = cutter.cut();
    auto [a, b] = caches;

    TCubeTiling t;
    t.usedCoreNum = cores;
    std::tie(t.M, t.N, t.Ka, t.Kb) = std::tie(r.m.original, r.n.original, r.k.original, r.original_kb);
    std::tie(t.singleCoreM, t.singleCoreN, t.singleCoreK) = std::tie(single.m, single.n, single.k);
    std::tie(t.baseM, t.baseN, t.baseK) = std::tie(base.m, base.n, base.k);
    std::tie(t.stepM, t.stepKa, t.depthA1) = std::tuple(a.across, a.along_k, a.depth());
    std::tie(t.stepN, t.stepKb, t.depthB1) = std::tuple(b.across, b.along_k, b.depth());
    std::tie(t.dbL0A, t.dbL0B, t.dbL0C) = std::tuple(cutter.l0a_buffers(base), cutter.l0b_buffers(base), 1);
    t.isBias = r.has_bias;
    t.iterateOrder = keeps_a(r, single, base, caches);
    t.mxTypePara = r.is_mx ? 0x01010101 : 0;  // scales are loaded in step with their matrices
    write_batch(r, t);
    write_used_space(r, base, t);
    return t;
}

// Whether each half of L1 holds one buffer of each matrix, as `enableL1BankConflictOptimise` places them.
inline bool fits_halves_of_l1(const Request& r, const TCubeTiling& t, int64_t whole_l1) {
    auto is_in_gm = [](const Matrix& matrix) { return matrix.position == api::TPosition::GM; };
    bool is_all_in_gm = is_in_gm(r.a) && is_in_gm(r.b) && r.are_scales_in_gm && (!r.has_bias || is_in_gm(r.bias));
    if (r.config.mmConfigType != 1 || !is_all_in_gm || !t.baseM) return false;
    Sizes base{t.baseM, t.baseN, t.baseK};
    int64_t buffers = t.stepM * t.stepKa * l1_bytes_of_a(r, base) + t.stepN * t.stepKb * l1_bytes_of_b(r, base);
    return buffers + std::max(l1_bytes_of_bias(r, base), l1_bytes_of_scale_vector(r, base)) <= whole_l1 / 2;
}

}  // namespace ascsim::matmul_host
