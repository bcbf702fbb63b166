// Multiplies one base block, in steps along K. With `dbL0A` and `dbL0B`, the halves of L0A and L0B take turns.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/into_l0.h"
#include "ascsim/cpp/libraries/matmul/cube/operands.h"

namespace ascsim::matmul {

struct Steps {
    // A `TPipe` begins with three M_MTE1 events set: one for each half of L0A and L0B, and this one.
    static constexpr int BIAS_TABLE_FREE = 2;

    const Kind& kind;
    const TCubeTiling& tiling;
    Operands& operands;
    CubeState& cube;
    const Tile& tile;
    char* sums;
    bool has_unit_flags;

    void run(bool adds_to_last, bool has_biases) {
        TileLoader loaders[] = {{kind, LEFT, operands.sources[LEFT].k_in_rows},
                                {kind, RIGHT, operands.sources[RIGHT].k_in_rows}};
        int unit = kind.is_mx || kind.is_sparse ? SCALED_RUN : square_of(kind.inputs[LEFT].element);
        int room = min(loaders[LEFT].most_k(tile.outer[LEFT].count), loaders[RIGHT].most_k(tile.outer[RIGHT].count));
        bool has_halves = tiling.dbL0A == 2 && tiling.dbL0B == 2 && room / 2 >= unit;
        int most_k = min(2048, has_halves ? room / 2 : room) / unit * unit;
        if (!most_k || (tiling.baseK < most_k && tiling.baseK % unit == 0)) most_k = tiling.baseK;

        Span k = {start_along_k(), 0};
        for (int left = tile.k.count; left; left -= k.count) {
            bool starts_sums = left == tile.k.count && !adds_to_last, adds_biases = starts_sums && has_biases;
            k.first = k.end() < tile.k.end() ? k.end() : tile.k.first;
            k.count = min(min(most_k, left), tile.k.end() - k.first);
            for (int role = 0; role < BIAS; ++role)
                k.count = min(k.count, operands.end_of_run(role, k.first) - k.first);
            operands.fetch(tile, k.first);
            if (adds_biases) load_biases();
            int first = has_halves ? cube.l0_turn++ % 2 : 0, last = has_halves ? first : 1;
            for (int half = first; half <= last; ++half) wait_event(HardEvent::M_MTE1, half);
            for (int side : {LEFT, RIGHT}) {
                loaders[side].use_half(first);
                loaders[side].load(operands.panels[side], operands.panels[LEFT_EXTRA + side], tile.outer[side], k);
            }
            set_and_wait(HardEvent::MTE1_M);
            issue_product(loaders[LEFT].tile(), loaders[RIGHT].tile(), k, adds_biases, starts_sums, k.count == left);
            for (int half = first; half <= last; ++half) set_event(HardEvent::M_MTE1, half);
            if (adds_biases) set_event(HardEvent::M_MTE1, BIAS_TABLE_FREE);
        }
    }

    // With `enableKdimReorderLoad`, each block starts one load further and goes round, so that they read different
    // addresses at any time.
    int start_along_k() const {
        const MatmulConfig& config = kind.config;
        if (!config.enableKdimReorderLoad || !config.doMultiDataLoad || config.isPartialOutput || kind.is_mx)
            return tile.k.first;
        int run = max(1, max(tiling.stepKa, tiling.stepKb)) * tiling.baseK;
        return cube.block % parts(tile.k.count, run) * run;
    }

    void load_biases() {
        const Element& element = kind.inputs[BIAS].element;
        char* in_l1 = operands.fetch_biases(tile.outer[RIGHT]);
        int64_t bytes = element.bytes(aligned(tile.outer[RIGHT].count, ROWS));
        bool widens_half = !__builtin_strcmp(element.name, type_name<half>());
        wait_event(HardEvent::M_MTE1, BIAS_TABLE_FREE);
        issue("asc_copy_l12bt",
              {uint64_t(0), element.at(in_l1), int(widens_half), 1, parts(bytes, IS_950 ? BLOCK : 2 * BLOCK), 0, 0});
        cube.biases.note_read(), cube.biases.hand_back();
    }

    void issue_product(Operand left, Operand right, Span k, bool has_biases, bool starts_sums, bool ends_sums) const {
        int bits = kind.inputs[LEFT].element.bits, rows = tile.outer[LEFT].count, columns = tile.outer[RIGHT].count;
        if (rows == 1 && !IS_950) rows = ROWS;  // one row would be read as a plain vector
        int unit = kind.is_mx ? SCALED_RUN : bits == 4 ? 2 : 1;
        AscendC::MmadParams how(rows, columns, aligned(k.count, unit), 0, has_biases, starts_sums && !has_biases);
        how.disableGemv = true, how.kDirectionAlign = bits == 32 && operands.sources[LEFT].k_in_rows;
        if (has_unit_flags) how.unitFlag = ends_sums ? 3 : 2;
        Operand target = kind.sum.at(sums);
        if (kind.is_sparse) {
            issue("asc_mmad_sparse",
                  {target, left, right, how.m, how.k, how.n, how.unitFlag, how.cmatrixSource, how.cmatrixInitVal});
        } else {
            const char* name = kind.is_mx ? "asc_mmad_mx" : bits == 4 ? "asc_mmad_s4" : "asc_mmad";
            cube_unit::multiply(name, target, left, right, how);
        }
        if ((rows / ROWS) * (columns / ROWS) < 10) barrier(PIPE_M);  // so small a product can overtake the one before
    }
};

}  // namespace ascsim::matmul
