// Checks a tiling, and finds an object's room in L1 and L0C.
#pragma once

#include "ascsim/cpp/libraries/matmul/job.h"

namespace ascsim::matmul {

using AscendC::Std::max, AscendC::Std::min;

// The tiling's fields for one side.
struct SideTiling {
    int base, single, depth, step, k_step;
    const char *base_name, *depth_name, *steps_name;
};

inline SideTiling tiling_of(const TCubeTiling& t, int side) {
    if (side == LEFT)
        return {t.baseM, t.singleCoreM, t.depthA1, t.stepM, t.stepKa, "baseM", "depthA1", "stepM * stepKa"};
    return {t.baseN, t.singleCoreN, t.depthB1, t.stepN, t.stepKb, "baseN", "depthB1", "stepN * stepKb"};
}

// Whether K runs down the rows of the matrix as it lies in memory, so that it is transposed on its way to L0.
inline bool has_k_in_rows(const Kind& kind, int side, bool is_transposed) {
    return (is_transposed != (kind.inputs[side].format == CubeFormat::COLUMN_MAJOR)) == (side == LEFT);
}

// The least multiple of fractals that a load transposes, as rows and as columns.
inline int square_of(const Element& element) { return max(ROWS, element.in_block()); }

// The rows that each column of fractals has in L1, for `outer` by `k` elements of a side.
inline int pitch_in_l1(const Kind& kind, int side, bool k_in_rows, int outer, int k) {
    if (!k_in_rows) return aligned(outer, ROWS);
    return aligned(k, kind.is_mx ? SCALED_RUN : square_of(kind.inputs[side].element));
}

inline int64_t bytes_in_l1(const Kind& kind, int role, bool k_in_rows, int outer, int k) {
    const Element& element = kind.inputs[role].element;
    if (role >= LEFT_EXTRA) {
        return int64_t(aligned(outer, ROWS)) * parts(k, SCALED_RUN) * (kind.is_sparse ? SCALED_RUN / 8 : 2);
    }
    if (kind.is_sparse && role == RIGHT) k = parts(k, 2);
    int width =
        k_in_rows ? aligned(outer, square_of(element)) : aligned(k, kind.is_mx ? SCALED_RUN : element.in_block());
    return element.bytes(int64_t(pitch_in_l1(kind, role, k_in_rows, outer, k)) * width);
}

// The same for whichever way round the matrix may be given.
inline int64_t most_bytes_in_l1(const Kind& kind, int role, int outer, int k) {
    int side = side_of(role);
    return max(bytes_in_l1(kind, role, has_k_in_rows(kind, side, false), outer, k),
               bytes_in_l1(kind, role, has_k_in_rows(kind, side, kind.inputs[side].may_transpose), outer, k));
}

inline void require_room(const char* what, int64_t bytes, Hardware memory, int64_t room) {
    if (bytes <= room) return;
    fail("out-of-bounds",
         Message("this tiling needs %ld bytes of %s for %s, and there are %ld", bytes, space_name(memory), what, room),
         "make the tiling with `GetTiling`, for the same types and the same product as the kernel's");
}

inline void warn_of_tiling(const char* message) {
    report("warning", "constraint", Message("%s, so a chip's result may be wrong", message),
           "make the tiling with `GetTiling`, or see the constraints on the vendor's page for `TCubeTiling`");
}

// The rules of the MDL template, which loads several base blocks at a time.
inline void check_steps(const Kind& kind, const TCubeTiling& tiling) {
    int runs[2];
    for (int side : {LEFT, RIGHT}) {
        SideTiling of = tiling_of(tiling, side);
        int together = of.step * of.k_step;
        if (kind.inputs[side].memory != Hardware::GM) return;
        if (of.step < 1 || of.k_step < 1 || (of.depth != together && of.depth != 2 * together)) {
            return warn_of_tiling(Message("`%s` is %d, which is neither `%s` (%d) nor twice that", of.depth_name,
                                          of.depth, of.steps_name, together));
        }
        runs[side] = parts(tiling.singleCoreK, int64_t(tiling.baseK) * of.k_step);
        if (runs[side] > 1 && of.step > 1 && kind.config.doMultiDataLoad) {
            warn_of_tiling(Message("`%.5s` is %d, though L1 does not hold all of K", of.steps_name, of.step));
        }
    }
    if (runs[LEFT] && runs[RIGHT] && runs[LEFT] % runs[RIGHT] && runs[RIGHT] % runs[LEFT]) {
        warn_of_tiling(
            Message("A takes %d loads along K and B %d, and neither divides the other", runs[LEFT], runs[RIGHT]));
    }
}

inline void check_tiling(const Kind& kind, const TCubeTiling& tiling) {
    int copies = tiling.dbL0A == 2 && tiling.dbL0B == 2 ? 2 : 1;
    int64_t in_l1 = 0;
    for (int side : {LEFT, RIGHT}) {
        SideTiling of = tiling_of(tiling, side);
        const MatrixKind& matrix = kind.inputs[side];
        if (of.base < 1 || tiling.baseK < 1 || (of.depth < 1 && matrix.memory == Hardware::GM && !kind.is_batched())) {
            fail("range",
                 Message("a tiling's `%s`, `baseK` and `%s` must be positive, found %d, %d and %d", of.base_name,
                         of.depth_name, of.base, tiling.baseK, of.depth),
                 "check that `GetTiling` did not return -1, and that the kernel has the whole struct");
        }
        int64_t base_bytes = matrix.element.bytes(int64_t(of.base) * tiling.baseK) / (kind.is_sparse && side ? 2 : 1);
        Hardware l0 = side == LEFT ? Hardware::L0A : Hardware::L0B;
        require_room(Message("%d of `%s` by `baseK`", copies, of.base_name), copies * base_bytes, l0, size_of(l0));
        if (matrix.memory == Hardware::GM) in_l1 += of.depth * base_bytes;
        if (of.base % ROWS && of.base < of.single) {
            warn_of_tiling(Message("`%s` is %d, which is no multiple of 16", of.base_name, of.base));
        }
    }
    if (kind.is_mx && tiling.baseK % SCALED_RUN) {
        fail("alignment", Message("with MX scales, `baseK` must be a multiple of 64, found %d", tiling.baseK));
    }
    if (kind.is_batched()) return;
    require_room("`depthA1` and `depthB1` base blocks", in_l1, Hardware::L1, size_of(Hardware::L1));
    if (kind.has_steps()) check_steps(kind, tiling);
}

// An object's buffers. They lie within what the vendor's code takes for the same tiling.
class Room {
public:
    // A matrix in global memory passes through L1 in panels of so many base blocks, in up to two buffers that take
    // turns. The Norm templates also have a cache of base blocks.
    int outer_steps[2] = {1, 1}, k_steps[BIAS] = {1, 1, 1, 1}, buffers[2] = {1, 1}, cached[2] = {};

    Room() = default;
    Room(AscendC::TPipe& pipe, const Kind& kind, const TCubeTiling& tiling, bool holds_ub_operands) {
        for (int side : {LEFT, RIGHT}) choose_steps(kind, tiling, side);
        int64_t total = 0;
        for (int role = 0; role < ROLES; ++role) {
            bytes_[role] = aligned(bytes_for(kind, tiling, role, holds_ub_operands), BLOCK);
            copies_[role] = role < BIAS && (kind.inputs[role].memory == Hardware::GM || !holds_ub_operands)
                                ? buffers[side_of(role)] + cached[side_of(role)]
                                : 1;
            addresses_[role] = std::exchange(total, total + copies_[role] * bytes_[role]);
        }
        int64_t reserved = max(total, min(int64_t(tiling.shareL1Size), int64_t(size_of(Hardware::L1))));
        int64_t start = pipe.reserve_for_matmul(AscendC::TPosition::A1, reserved);
        require_room("its matrices", addresses_[BIAS], Hardware::L1, size_of(Hardware::L1) - start);
        for (int64_t& address : addresses_) address += start;

        if (kind.result.memory == Hardware::L0C) return;
        sums_bytes_ = aligned(int64_t(tiling.baseM), ROWS) * aligned(tiling.baseN, ROWS) * 4;
        sums_copies_ = tiling.dbL0C == 2 && !kind.config.enUnitFlag ? 2 : 1;
        sums_address_ = pipe.reserve_for_matmul(AscendC::TPosition::CO1, sums_copies_ * sums_bytes_);
        require_room(Message("%d of `baseM` by `baseN`", sums_copies_), sums_copies_ * sums_bytes_, Hardware::L0C,
                     size_of(Hardware::L0C) - sums_address_);
    }

    int64_t bytes(int role) const { return bytes_[role]; }

    // A constant tiling states a bias that the kernel may never set, so what follows the matrices needs room only here.
    char* in_l1(int role, int buffer = 0) const {
        require_room(ROLE_NAMES[role], bytes_[role], Hardware::L1,
                     max(int64_t(0), size_of(Hardware::L1) - addresses_[role]));
        constexpr const char* names[] = {"matmul_a",       "matmul_b",    "matmul_a_extra",
                                         "matmul_b_extra", "matmul_bias", "matmul_quant"};
        return static_cast<char*>(buffer_at("L1", names[role], addresses_[role], copies_[role] * bytes_[role])) +
               buffer * bytes_[role];
    }

    bool overlaps_in_l1(int64_t start, int64_t end) const {
        return max(start, addresses_[LEFT]) < min(end, addresses_[ROLES - 1] + bytes_[ROLES - 1]);
    }

    // With `dbL0C` and without unit flags, results take turns in two places.
    int64_t sums_bytes() const { return sums_bytes_; }
    int next_sums_buffer() { return results_++ % sums_copies_; }
    int64_t sums_address(int buffer) const { return sums_address_ + buffer * sums_bytes_; }

private:
    void choose_steps(const Kind& kind, const TCubeTiling& tiling, int side) {
        SideTiling of = tiling_of(tiling, side);
        const Element& element = kind.inputs[side].element;
        int64_t stated = element.bytes(int64_t(of.depth) * of.base * tiling.baseK);
        int depth =
            max(int64_t(1), min(int64_t(of.depth), stated / most_bytes_in_l1(kind, side, of.base, tiling.baseK)));
        int all_k = parts(tiling.singleCoreK, tiling.baseK);
        if (kind.loads_base_blocks()) return split_depth(side, depth, max(1, all_k), max(1, of.step));
        bool has_steps = kind.has_steps();
        if (kind.load_callbacks[side]) {
            k_steps[side] = max(1, of.k_step), outer_steps[side] = max(1, of.step);
        } else {
            int unit = kind.is_sparse ? SCALED_RUN : square_of(element);
            // The vendor's code loads a batch whole, and all of K is the nearest to that.
            int wanted = has_steps ? of.k_step : all_k <= depth ? all_k : depth / 2;
            k_steps[side] = tiling.baseK % unit ? 1 : max(1, min(wanted, min(depth, all_k)));
            int most = min(depth / k_steps[side], parts(of.single, of.base));
            outer_steps[side] = of.base % square_of(element) ? 1 : max(1, min(of.step, most));
        }
        buffers[side] = depth >= 2 * k_steps[side] * outer_steps[side] ? 2 : 1;
        // A panel of MX scales serves as many of the matrix's as `mxTypePara` says.
        int factor = kind.is_mx && has_steps ? max(1, tiling.mxTypePara >> 8 * side & 0x7F) : 1;
        int runs = parts(tiling.singleCoreK, int64_t(k_steps[side]) * tiling.baseK);
        k_steps[LEFT_EXTRA + side] = k_steps[side] * max(1, min(factor, runs));
    }

    // A depth that holds all of K for a whole step is all cache. Of a smaller one, two base blocks take turns.
    void split_depth(int side, int depth, int all_k, int step) {
        bool takes_turns = depth < all_k * step || (depth == 2 && all_k == 1);
        buffers[side] = takes_turns ? min(depth, 2) : 0;
        cached[side] = min(depth - buffers[side], all_k * step);
    }

    int64_t bytes_for(const Kind& kind, const TCubeTiling& tiling, int role, bool holds_ub_operands) const {
        const MatrixKind& matrix = kind.inputs[role];
        bool is_whole = holds_ub_operands && matrix.memory == Hardware::UB;
        if (role == QUANT) return kind.quantisation == NoQuant ? 0 : aligned(tiling.baseN, ROWS) * sizeof(uint64_t);
        if (matrix.memory == Hardware::L1) return 0;
        if (role == BIAS) {
            int count = is_whole ? tiling.singleCoreN : tiling.baseN;
            return tiling.isBias ? aligned(matrix.element.bytes(count), 2 * BLOCK) : 0;
        }
        if (!kind.has(role)) return 0;
        SideTiling of = tiling_of(tiling, side_of(role));
        if (is_whole) return most_bytes_in_l1(kind, role, of.single, tiling.singleCoreK);
        return most_bytes_in_l1(kind, role, outer_steps[side_of(role)] * of.base, k_steps[role] * tiling.baseK);
    }

    int64_t addresses_[ROLES] = {}, bytes_[ROLES] = {};
    int64_t sums_address_ = 0, sums_bytes_ = 0;
    int copies_[ROLES] = {}, sums_copies_ = 1, results_ = 0;
};

}  // namespace ascsim::matmul
