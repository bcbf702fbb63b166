// Brings each operand's next part to L1, unless it is there.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/handing_back.h"
#include "ascsim/cpp/libraries/matmul/cube/results.h"

namespace ascsim::matmul {

// Returns an operand of a plain product. One from UB is as large as this core's product, not as the whole matrix.
inline Source source_of(const Kind& kind, const Job& job, int role) {
    const Input& input = job.inputs[role];
    const MatrixKind& matrix = kind.inputs[role];
    int side = side_of(role);
    bool is_part = matrix.memory == Hardware::GM, is_nz = matrix.format == CubeFormat::NZ;
    int64_t outer = is_part ? job.whole_outer[side] : job.outer[side], k = is_part ? job.whole_k[side] : job.k;
    if (role >= BIAS) return {input};
    if (role >= LEFT_EXTRA && kind.is_sparse) return {input, false, aligned(outer, ROWS)};
    if (role >= LEFT_EXTRA) {
        bool k_in_rows = !is_nz && input.is_transposed == (side == LEFT);
        return {input, k_in_rows, k_in_rows ? outer : parts(k, SCALED_RUN)};
    }
    if (kind.is_sparse && side == RIGHT) k /= 2;
    bool k_in_rows = has_k_in_rows(kind, side, input.is_transposed);
    return {input, k_in_rows, is_nz ? aligned(k_in_rows ? k : outer, ROWS) : k_in_rows ? outer : k};
}

// The same address without its buffer's bounds, for loads that round up as the vendor's do.
inline char* unbounded(char* in_l1) { return static_cast<char*>(pointer_at("L1", address_of(in_l1))); }

class Operands {
public:
    Source sources[ROLES];
    Panel panels[BIAS];

    Operands() = default;
    Operands(const Kind& kind, const TCubeTiling& tiling, const Job& job, const Room& room, CubeState& cube)
        : kind_(&kind), tiling_(&tiling), job_(&job), room_(&room), cube_(&cube) {}

    void forget_panels() {
        for (Panel& panel : panels) panel = {};
        for (Cache& cache : caches_) cache = {};
    }

    // Returns where along K the panel ends that holds the element `k`.
    int end_of_run(int role, int k) const {
        if (!kind_->has(role) || sources[role].memory == Hardware::L1) return job_->k;
        return run_around(k, room_->k_steps[role] * tiling_->baseK, job_->k).end();
    }

    // Makes each panel hold its part of the tile at the element `k`, ready for MTE1, which then reads them.
    // No buffer's handing back may queue behind the wait for another's load, so those come first.
    void fetch(const Tile& tile, int k) {
        for (int role = 0; role < BIAS; ++role) {
            if (kind_->has(role) && sources[role].memory != Hardware::L1) hand_back_spent(role, tile, k);
        }
        for (int role = 0; role < BIAS; ++role) {
            if (!kind_->has(role)) continue;
            if (!holds(role, tile, k)) bring(role, tile, k);
            cube_->panels[role][buffer_[role]].note_read();
        }
    }

    // Returns these biases in L1.
    char* fetch_biases(Span columns) {
        const Element& element = kind_->inputs[BIAS].element;
        char* from = sources[BIAS].start + element.bytes(columns.first);
        if (sources[BIAS].memory == Hardware::L1)
            return require_length(BIAS, element.bytes(columns.end())), unbounded(from);
        cube_->biases.take();
        char* to = room_->in_l1(BIAS);
        copy_rows_to_l1(*kind_, element, to, 1, from, columns.count, 1, columns.count);
        set_and_wait(HardEvent::MTE2_MTE1);
        return to;
    }

    // The same for the quantisation words, which the fixpipe reads.
    const uint64_t* fetch_words(Span columns) {
        const Input& words = job_->inputs[QUANT];
        char* from = words.start + columns.first * sizeof(uint64_t);
        if (words.memory == Hardware::L1) return (const uint64_t*)unbounded(from);
        char* to = room_->in_l1(QUANT);
        set_and_wait(AscendC::HardEvent::FIX_MTE2);
        copy_rows_to_l1(*kind_, kind_->inputs[QUANT].element, to, 1, from, 0, 1, 2 * columns.count);
        set_and_wait(AscendC::HardEvent::MTE2_FIX);
        return (const uint64_t*)to;
    }

private:
    // The base blocks that an operand's cache has, counted along K through the rows or columns of its run of tiles.
    struct Cache {
        int run = -1;
        Span blocks;
    };

    bool holds(int role, const Tile& tile, int k) const {
        const Panel& panel = panels[role];
        Span outer = tile.outer[side_of(role)];
        return panel.outer.holds(outer.first) && panel.outer.end() >= outer.end() && panel.k.holds(k);
    }

    // Under the Norm templates, only the cache serves more than one tile.
    void hand_back_spent(int role, const Tile& tile, int k) {
        if (kind_->loads_base_blocks() && k == tile.k.first) panels[role] = {};
        if (!holds(role, tile, k)) cube_->panels[role][turn_[role]].hand_back();
        if (caches_[role].run != tile.cache_run[side_of(role)]) cube_->panels[role][CACHE].hand_back();
    }

    void bring(int role, const Tile& tile, int k) {
        if (sources[role].memory == Hardware::L1) return take_as_it_lies(role);
        int side = side_of(role), buffers = room_->buffers[side], cached = room_->cached[side];
        int block = tile.place_in_run[side] * parts(job_->k, tiling_->baseK) + k / tiling_->baseK;
        if (block < cached || !buffers) {  // without buffers, a longer K than the tiling's goes round the cache
            buffer_[role] = CACHE;
            place_panel(role, buffers + block % cached, tile, k);
            if (!enters_cache(role, tile.cache_run[side], block)) return;
        } else {
            buffer_[role] = turn_[role] = (turn_[role] + 1) % buffers;
            place_panel(role, turn_[role], tile, k);
            cube_->panels[role][turn_[role]].take();
        }
        load(role);
        set_and_wait(HardEvent::MTE2_MTE1);
    }

    // Returns false if the block is there already.
    bool enters_cache(int role, int run, int block) {
        Cache& cache = caches_[role];
        if (cache.run == run && cache.blocks.holds(block)) return false;
        if (cache.run != run || block != cache.blocks.end() || cache.blocks.count == room_->cached[side_of(role)]) {
            cube_->panels[role][CACHE].take();
            cache = {run, {block, 0}};
        }
        ++cache.blocks.count;
        return true;
    }

    static Span run_around(int index, int length, int limit) {
        int first = index / length * length;
        return {first, min(length, limit - first)};
    }

    int pitch_of(int role) const {
        const Panel& panel = panels[role];
        return pitch_in_l1(*kind_, side_of(role), role < LEFT_EXTRA && sources[role].k_in_rows, panel.outer.count,
                           panel.k.count);
    }

    void place_panel(int role, int slot, const Tile& tile, int k) {
        int side = side_of(role), base = tiling_of(*tiling_, side).base, k_run = room_->k_steps[role] * tiling_->baseK;
        int outer_run = job_->k <= k_run || kind_->load_callbacks[side] ? room_->outer_steps[side] * base : base;
        panels[role] = {room_->in_l1(role, slot), run_around(tile.outer[side].first, outer_run, job_->outer[side]),
                        run_around(k, k_run, job_->k)};
        panels[role].pitch = pitch_of(role);
    }

    void load(int role) {
        const Source& source = sources[role];
        const Panel& panel = panels[role];
        int side = side_of(role);
        if (role >= LEFT_EXTRA) {
            kind_->is_sparse ? load_indices(source, panel) : load_scales(*kind_, role, source, panel);
        } else if (kind_->load_callbacks[side]) {
            call_back(side, tiling_of(*tiling_, side).base);
        } else if (kind_->inputs[side].format == CubeFormat::SCALAR) {
            fill_l1(panel.start, room_->bytes(side), job_->scalar_word);
        } else {
            load_matrix(*kind_, side, source, panel);
        }
    }

    void require_length(int role, int64_t bytes) const {
        if (sources[role].bytes >= bytes) return;
        fail("out-of-bounds",
             Message("this product needs %ld bytes of %s in L1, and its tensor has %u", bytes, ROLE_NAMES[role],
                     sources[role].bytes),
             "the tensor must hold all that this core multiplies, in whole fractals");
    }

    void take_as_it_lies(int role) {
        const Source& source = sources[role];
        int outer = job_->outer[side_of(role)];
        Panel& panel = panels[role] = {unbounded(source.start), {0, outer}, {0, job_->k}};
        panel.pitch = pitch_of(role);
        if (kind_->is_mx && role < LEFT_EXTRA && job_->k % SCALED_RUN) {
            not_simulated("an MX matrix in UB or TSCM whose K is no multiple of 64", "pad K with zeros");
        }
        int64_t columns = parts(source.k_in_rows ? outer : job_->k, kind_->inputs[role].element.in_block());
        require_length(
            role, role < LEFT_EXTRA ? columns * panel.pitch * BLOCK : bytes_in_l1(*kind_, role, false, outer, job_->k));
    }

    // The callback is told the base block's row and column in the matrix as it is multiplied, not as it lies.
    void call_back(int side, int base) {
        const Panel& panel = panels[side];
        AscendC::LocalTensor<int8_t> in_l1({uint32_t(room_->bytes(side)), uint32_t(address_of(panel.start)), nullptr,
                                            uint8_t(side == LEFT ? AscendC::TPosition::A1 : AscendC::TPosition::B1),
                                            panel.start});
        Span outer = {panel.outer.first / base, panel.outer.count}, k = {panel.k.first / tiling_->baseK, panel.k.count};
        Span rows = side == LEFT ? outer : k, columns = side == LEFT ? k : outer;
        kind_->load_callbacks[side](in_l1, sources[side].start, rows.first, columns.first, rows.count, columns.count,
                                    job_->user_tiling, job_->user_data);
    }

    const Kind* kind_ = nullptr;
    const TCubeTiling* tiling_ = nullptr;
    const Job* job_ = nullptr;
    const Room* room_ = nullptr;
    CubeState* cube_ = nullptr;
    int buffer_[BIAS] = {};  // that has each role's latest panel, or `CACHE`
    int turn_[BIAS] = {};    // the latest of those that take turns
    Cache caches_[BIAS];
};

}  // namespace ascsim::matmul
