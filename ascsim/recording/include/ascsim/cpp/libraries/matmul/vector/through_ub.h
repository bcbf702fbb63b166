// The copies that a Matmul client makes on its vector core: operands out of UB, and results into it.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
#include "ascsim/cpp/libraries/matmul/cube/batches.h"
#include "ascsim/cpp/vector/vector.h"

namespace ascsim::matmul {

constexpr int MOST_BURSTS = 4095;

// `count` runs of `length` blocks, `gap` blocks apart in the source, are packed into the target.
inline void pack_blocks(copies::Route route, char* to, char* from, int count, int length, int gap = 0) {
    for (int done = 0; done < count; done += MOST_BURSTS) {
        copies::copy_blocks(route, (uint8_t*)to + done * length * BLOCK, (uint8_t*)from + done * (length + gap) * BLOCK,
                            AscendC::DataCopyParams(min(MOST_BURSTS, count - done), length, gap, 0));
    }
}

inline Place staged(uint8_t* start, uint32_t bytes) {
    Place place(start);
    place.bytes = bytes;
    return place;
}

// Returns the operand's copy in the system's workspace. The vendor's code copies whole blocks only.
inline Place stage_operand(const Place& in_ub, Extent* kept) {
    Place copy = staged(kfc::take_staging_for_operand(in_ub.bytes, kept), in_ub.bytes);
    kfc::ExpectingUndefined unused_parts;
    pack_blocks({Hardware::UB, Hardware::GM}, copy.start, in_ub.start, 1, in_ub.bytes / BLOCK);
    return copy;
}

// With SSBuffer, each operand goes to L1 whole.
class UbToL1 {
public:
    UbToL1(const Kind& kind, const Job& job, const Room& room, Place scratch)
        : kind_(kind), job_(job), room_(room), scratch_(scratch) {}

    void copy(int role) {
        const MatrixKind& matrix = kind_.inputs[role];
        Source source = source_of(kind_, job_, role);
        int outer = job_.outer[role == BIAS ? RIGHT : side_of(role)];
        int64_t bytes = role == BIAS ? matrix.element.bytes(outer)
                                     : bytes_in_l1(kind_, role, role < LEFT_EXTRA && source.k_in_rows, outer, job_.k);
        if (bytes > room_.bytes(role)) {
            fail("out-of-bounds", Message("%s is larger than the tiling's shape for one core", ROLE_NAMES[role]));
        }
        char* to = room_.in_l1(role);
        if (role == BIAS) return to_l1(to, source.start, 1, parts(bytes, BLOCK));
        if (role >= LEFT_EXTRA) return copy_scales(to, source, outer, matrix.format == CubeFormat::NZ);
        int rows = source.k_in_rows ? job_.k : outer, columns = source.k_in_rows ? outer : job_.k;
        int pitch = pitch_in_l1(kind_, role, source.k_in_rows, outer, job_.k),
            across = parts(columns, matrix.element.in_block());
        if (matrix.format == CubeFormat::NZ) {
            for (int i = 0; i < across; i += source.line == pitch ? across : 1) {
                to_l1(to + i * pitch * BLOCK, source.start + i * source.line * BLOCK, 1,
                      source.line * (source.line == pitch ? across : 1));
            }
            return;
        }
        // The vendor's code pads such edges with zeros, on these pipes.
        if (rows % ROWS && !kind_.is_mx) set_and_wait(HardEvent::MTE2_MTE3);
        if (kind_.config.enVecND2NZ) set_and_wait(HardEvent::MTE2_V);
        if (kind_.config.enVecND2NZ || columns % matrix.element.in_block()) set_and_wait(HardEvent::V_MTE3);
        for (int i = 0; i < across; ++i) to_l1(to + i * pitch * BLOCK, source.start + i * BLOCK, rows, 1, across - 1);
    }

private:
    static void to_l1(char* to, char* from, int count, int length, int gap = 0) {
        pack_blocks({Hardware::UB, Hardware::L1}, to, from, count, length, gap);
    }

    // Scales in ND are laid out in the scratch space first. Their rows are padded to whole blocks.
    void copy_scales(char* to, const Source& source, int outer, bool is_nz) {
        int tall = parts(outer, ROWS), pairs = parts(job_.k, SCALED_RUN),
            line = source.k_in_rows ? pairs : aligned(pairs, ROWS);
        if (is_nz) return to_l1(to, source.start, 1, tall * pairs);
        char* laid_out = take_scratch(tall * line * BLOCK);
        for (int i = 0; i < tall; ++i) {
            char* blocks = laid_out + i * line * BLOCK;
            if (source.k_in_rows) {
                pack_blocks({Hardware::UB, Hardware::UB}, blocks, source.start + i * BLOCK, pairs, 1, tall - 1);
            } else {
                transpose_pairs(blocks, source.start + i * line * BLOCK, min(ROWS, outer - i * ROWS), line);
            }
        }
        set_and_wait(HardEvent::V_MTE3);
        to_l1(to, laid_out, tall, pairs, line - pairs);
    }

    static void transpose_pairs(char* to, char* from, int rows, int line) {
        uint64_t targets[ROWS], sources[ROWS];
        for (int i = 0; i < ROWS; ++i)
            targets[i] = uint64_t(to + i * BLOCK), sources[i] = uint64_t(from + (i < rows ? i : 0) * line * 2);
        int repeats = line / ROWS;
        AscendC::TransDataTo5HD<uint16_t>(
            targets, sources, {false, false, uint8_t(repeats), uint16_t(repeats > 1 ? ROWS : 0), repeats > 1});
    }

    char* take_scratch(uint32_t bytes) {
        if (!scratch_.start || scratch_.bytes < bytes) {
            fail("out-of-bounds",
                 Message("scales in UB in the format ND need %u more bytes of scratch space", bytes - scratch_.bytes),
                 "give the object a buffer with `SetLocalWorkspace`");
        }
        scratch_.bytes -= bytes;
        return std::exchange(scratch_.start, scratch_.start + bytes);
    }

    const Kind& kind_;
    const Job& job_;
    const Room& room_;
    Place scratch_;
};

// Rows of results, which are padded with zeros to whole blocks. The gaps are as `DataCopyPad` counts them.
struct PaddedRows {
    uint32_t height, width, source_gap = 0, target_gap = 0;
};

// Results that have passed through global memory.
struct GmToUb {
    const Kind& kind;
    const TCubeTiling& tiling;

    void copy_padded(char* to, char* from, PaddedRows rows) const {
        const Element& element = kind.result.element;
        uint32_t bytes = element.bytes(rows.width), padding = aligned(bytes, BLOCK) - bytes;
        copies::load_padded(Hardware::UB, (uint8_t*)to, (uint8_t*)from,
                            {uint16_t(rows.height), bytes, rows.source_gap, rows.target_gap, 0},
                            {true, 0, padding, 0, padding});
    }

    // The tensor is filled whole, whatever the result's size. Only in ND_ALIGN does the tiling's shape count.
    void copy(const Place& to, char* from) const {
        if (kind.result.format != CubeFormat::ND_ALIGN)
            return pack_blocks({Hardware::GM, Hardware::UB}, to.start, from, 1, to.bytes / BLOCK);
        int64_t each = tiling.singleCoreM * padded_row();
        for (int i = 0; i < (kind.result.layout == LayoutMode::NONE ? 1 : to.bytes / each); ++i) {
            copy_padded(to.start + i * each, from + i * each,
                        {uint32_t(tiling.singleCoreM), uint32_t(tiling.singleCoreN)});
        }
    }

    // `count` matrices of a batch keep their layout.
    void copy_batch(const Place& to, char* from, int count) const {
        const MatrixKind& result = kind.result;
        uint32_t height = tiling.singleCoreM, row = result.element.bytes(tiling.singleCoreN);
        bool is_side_by_side = has_heads_side_by_side(result.layout) && result.format != CubeFormat::NZ;
        uint32_t heads =
            tiling.CLayoutInfoN * tiling.CLayoutInfoG * (result.layout == LayoutMode::SBNGD ? tiling.CLayoutInfoB : 1);
        if (result.format == CubeFormat::ND_ALIGN) {
            uint32_t others = is_side_by_side ? (heads - 1) * padded_row() : 0,
                     each = (is_side_by_side ? 1 : height) * padded_row();
            PaddedRows rows = {height, uint32_t(tiling.singleCoreN), is_side_by_side ? others + padded_row() - row : 0,
                               others / BLOCK};
            for (int i = 0; i < count; ++i) copy_padded(to.start + i * each, from + i * each, rows);
        } else if (is_side_by_side) {
            uint16_t gap = (heads - count) * row / BLOCK;
            copies::copy_blocks({Hardware::GM, Hardware::UB}, (uint8_t*)to.start, (uint8_t*)from,
                                AscendC::DataCopyParams(height, count * row / BLOCK, gap, gap));
        } else {
            pack_blocks({Hardware::GM, Hardware::UB}, to.start, from, 1, count * height * row / BLOCK);
        }
    }

    uint32_t padded_row() const { return aligned(kind.result.element.bytes(tiling.singleCoreN), BLOCK); }
};

}  // namespace ascsim::matmul
