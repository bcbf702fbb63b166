// The copies of an operand's parts from global memory to L1.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/room.h"

namespace ascsim::matmul {

// Indices along M or N, and along K.
struct Span {
    int first = 0, count = 0;

    int end() const { return first + count; }
    bool holds(int index) const { return first <= index && index < end(); }
};

// An operand where the kernel has it.
struct Source : Place {
    bool k_in_rows = false;
    int64_t line = 0;  // ND: the elements from row to row. NZ: the rows of a column of fractals. Scales: see below.
};

// A part of an operand in L1. A matrix is NZ there, with `pitch` rows in each column of fractals.
struct Panel {
    char* start = nullptr;
    Span outer, k;
    int pitch = 0;
};

// `count` runs of `length` blocks. The strides count blocks from start to start.
inline void copy_runs_to_l1(char* to, char* from, int count, int length, int64_t from_stride, int to_stride) {
    bool is_one_call = from_stride >= length && from_stride - length <= UINT16_MAX;
    AscendC::DataCopyParams bursts(is_one_call ? count : 1, length, is_one_call ? from_stride - length : 0,
                                   to_stride - length);
    for (int i = 0; i < count; i += bursts.blockCount) {
        copies::load_l1((uint8_t*)to + i * to_stride * BLOCK, (uint8_t*)from + i * from_stride * BLOCK, bursts);
    }
}

inline void copy_rows_to_l1(const Kind& kind, const Element& element, char* to, int pitch, char* from, int64_t line,
                            int rows, int columns) {
    int size = max(1, element.bits / 8);  // 4-bit elements move in pairs
    int64_t width = element.bytes(columns) / size, stride = element.bytes(line) / size;
    if (IS_950 || stride <= UINT16_MAX || rows == 1) {
        return element.copy_to_nz(to, from,
                                  {1, uint16_t(rows), uint16_t(width), 0,
                                   AscendC::Nd2NzParams::Stride(rows == 1 ? width : stride), uint16_t(pitch), 1, 0});
    }
    if (!kind.config.intrinsicsCheck) {
        report("error", "range", Message("this matrix's rows have %ld elements, and a chip's copy takes 65535", line),
               "turn on `intrinsicsCheck` in the `MatmulConfig`");
    }
    for (int row = 0; row < rows; ++row) {
        copy_rows_to_l1(kind, element, to + row * BLOCK, pitch, from + row * stride * size, line, 1, columns);
    }
}

inline void fill_l1(char* start, int64_t bytes, uint32_t word) {
    cube_unit::fill(Hardware::L1, (uint32_t*)start, word, 1, bytes / BLOCK, 0);
}

inline void require_whole_blocks(int role, int first, int unit) {
    if (first % unit == 0) return;
    fail("alignment",
         Message("a base block of %s starts at element %d, inside a fractal that is %d wide", ROLE_NAMES[role], first,
                 unit),
         "make `baseM`, `baseN` and `baseK` multiples of that");
}

inline void load_matrix(const Kind& kind, int side, const Source& source, const Panel& panel) {
    const MatrixKind& matrix = kind.inputs[side];
    const Element& element = matrix.element;
    Span k = kind.is_sparse && side == RIGHT ? Span{panel.k.first / 2, parts(panel.k.count, 2)} : panel.k;
    Span rows = source.k_in_rows ? k : panel.outer, columns = source.k_in_rows ? panel.outer : k;
    if (kind.is_mx && k.count % SCALED_RUN) {  // an MX product takes whole runs
        fill_l1(panel.start, bytes_in_l1(kind, side, source.k_in_rows, panel.outer.count, k.count), 0);
        barrier(PIPE_MTE2);
    }
    if (matrix.format != CubeFormat::NZ) {
        char* from = source.start + element.bytes(rows.first * source.line + columns.first);
        return copy_rows_to_l1(kind, element, panel.start, panel.pitch, from, source.line, rows.count, columns.count);
    }
    require_whole_blocks(side, columns.first, element.in_block());
    char* from = source.start + (columns.first / element.in_block() * source.line + rows.first) * BLOCK;
    int length = source.k_in_rows ? rows.count : aligned(rows.count, ROWS);
    copy_runs_to_l1(panel.start, from, parts(columns.count, element.in_block()), length, source.line, panel.pitch);
}

// In L1 each block has a pair of scales for each of 16 rows, and the blocks of those rows follow each other.
// The source's `line` counts pairs: those of all rows if `k_in_rows`, and else those of one row.
inline void load_scales(const Kind& kind, int role, const Source& source, const Panel& panel) {
    Span pairs = {panel.k.first / SCALED_RUN, parts(panel.k.count, SCALED_RUN)}, outer = panel.outer;
    if (kind.inputs[role].format == CubeFormat::NZ) {
        char* from = source.start + (outer.first / ROWS * source.line + pairs.first) * BLOCK;
        return copy_runs_to_l1(panel.start, from, parts(outer.count, ROWS), pairs.count, source.line, pairs.count);
    }
    int64_t skipped =
        source.k_in_rows ? pairs.first * source.line + outer.first : outer.first * source.line + pairs.first;
    AscendC::Nd2NzParams shape(1, pairs.count, outer.count, 0, source.line, pairs.count, 1, 0);
    copies::load_nz_to_l1(source.k_in_rows ? "asc_copy_gm2l1_nd2nz" : "asc_copy_gm2l1_dn2nz", (int16_t*)panel.start,
                          (int16_t*)source.start + skipped, shape, false);
}

// The indices of a sparse matrix lie as it does in NZ, with 8 bytes for each 64 elements along K.
inline void load_indices(const Source& source, const Panel& panel) {
    constexpr int rows_in_block = BLOCK / 8;
    char* from = source.start + (panel.k.first / SCALED_RUN * source.line + panel.outer.first) * 8;
    int length = panel.pitch / rows_in_block;
    copy_runs_to_l1(panel.start, from, parts(panel.k.count, SCALED_RUN), length, source.line / rows_in_block, length);
}

}  // namespace ascsim::matmul
