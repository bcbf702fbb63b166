// The loads of a part of a panel to L0A or L0B, which differ by chip, side, width and transposition.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/into_l1.h"

namespace ascsim::matmul {

class TileLoader {
public:
    TileLoader(const Kind& kind, int side, bool k_in_rows)
        : kind_(kind), element_(kind.inputs[side].element), side_(side), k_in_rows_(k_in_rows) {
        Hardware memory = side == LEFT ? Hardware::L0A : Hardware::L0B;
        in_l0_ = start_ = static_cast<char*>(
            buffer_at(space_name(memory), side == LEFT ? "matmul_left" : "matmul_right", 0, size_of(memory)));
    }

    void use_half(int half) { in_l0_ = start_ + half * size_of(Hardware::L0A) / 2; }
    Operand tile() const { return element_.at(in_l0_); }

    // The most elements along K that L0 holds beside `outer` rows.
    int most_k(int outer) const {
        int rows = aligned(outer, k_in_rows_ ? square_of(element_) : ROWS);
        return size_of(Hardware::L0A) * 8 / element_.bits / rows * (is_sparse() ? 2 : 1);
    }

    // `extra` has the scales or the indices.
    void load(const Panel& panel, const Panel& extra, Span outer, Span k) {
        int into_outer = outer.first - panel.outer.first, into_k = (k.first - panel.k.first) / (is_sparse() ? 2 : 1);
        int row = k_in_rows_ ? into_k : into_outer, column = k_in_rows_ ? into_outer : into_k;
        require_whole_blocks(side_, column, element_.in_block());
        require_whole_blocks(side_, row, ROWS);
        char* from = panel.start + (int64_t(column) / element_.in_block() * panel.pitch + row) * BLOCK;
        if (kind_.is_mx) k.count = aligned(k.count, SCALED_RUN), load_scales(extra, outer, k);
        if (IS_950) return load_grid(from, panel.pitch, outer.count, k.count);
        if (is_sparse()) return load_sparse(from, panel.pitch, extra, outer, k);
        if (k_in_rows_ && element_.bits < 16) return load_squares(from, panel.pitch, outer.count, k.count);
        if (k_in_rows_ || side_ == LEFT)
            return load_as_image(from - row * BLOCK, panel.pitch, row, outer.count, k.count);
        load_columns(from, panel.pitch, outer.count, k.count);
    }

private:
    bool is_sparse() const { return kind_.is_sparse && side_ == RIGHT; }
    copies::Route route() const { return {Hardware::L1, side_ == LEFT ? Hardware::L0A : Hardware::L0B}; }
    Operand at_fractal(int64_t number) const { return element_.at(in_l0_ + number * FRACTAL); }

    // Whole squares may reach into the next column of fractals, which is then loaded after them.
    void load_grid(char* from, int pitch, int outer, int k) {
        int tall = parts(outer, ROWS), square = square_of(element_), width = element_.in_block();
        if (!k_in_rows_) {
            AscendC::LoadData2DParamsV2 grid(0, 0, tall, parts(k, width), pitch / ROWS, tall, false, 0);
            return cube_unit::load_grid(route(), tile(), element_.at(from), grid);
        }
        int run = tall * ROWS % square ? square : aligned(k, square);
        for (int done = 0; done < k; done += run) {
            if (done) barrier(PIPE_MTE1);
            AscendC::LoadData2DParamsV2 grid(done / ROWS, 0, run / ROWS, aligned(outer, square) / width, pitch / ROWS,
                                             tall, true, 0);
            cube_unit::load_grid(route(), at_fractal(done / width * tall), element_.at(from), grid);
        }
    }

    void load_scales(const Panel& scales, Span outer, Span k) {
        int pairs = k.count / SCALED_RUN;
        issue(side_ == LEFT ? "asc_copy_l12l0a_mx" : "asc_copy_l12l0b_mx",
              {int((in_l0_ - start_) / 16), (fp8_e8m0_t*)scales.start, (outer.first - scales.outer.first) / ROWS,
               (k.first - scales.k.first) / SCALED_RUN, parts(outer.count, ROWS), pairs,
               parts(scales.k.count, SCALED_RUN), pairs});
    }

    // On A2 and A3 only the 3D load turns NZ into ZZ in one call: the panel is an image one row high.
    void load_as_image(char* columns, int pitch, int row, int outer, int k) {
        bool is_right = side_ == RIGHT;
        if (std::exchange(image_width_, pitch) != pitch)
            issue(is_right ? "set_fmatrix_b" : "set_fmatrix", {uint64_t(pitch) | 1 << 16});
        int rows = aligned(k_in_rows_ ? k : outer, ROWS);
        int channels = k_in_rows_ ? aligned(outer, ROWS) : aligned(k, element_.in_block());
        issue(is_right ? "asc_copy_l12l0b" : "asc_copy_l12l0a",
              {tile(), element_.at(columns), channels, rows, 0, row, 1, 1, 1, 1, 1, 1, false, false,
               k_in_rows_ && !is_right, is_right, channels});
    }

    // A transposed right matrix lies in L1 as it does in L0B.
    void load_columns(char* from, int pitch, int outer, int k) {
        int tall = parts(outer, ROWS), wide = parts(k, element_.in_block()), stride = pitch / ROWS;
        auto load_run = [&](int to, int first, int count, int from_stride, int gap) {
            issue("asc_copy_l12l0b", {at_fractal(to), element_.at(from + first * FRACTAL), 0, count, from_stride, gap});
        };
        if (tall == stride) return load_run(0, 0, tall * wide, 1, 0);
        for (int i = 0; i < min(tall, wide); ++i) {
            wide <= tall ? load_run(i * tall, i * stride, tall, 1, 0) : load_run(i, i, wide, stride, tall - 1);
        }
    }

    void load_sparse(char* from, int pitch, const Panel& indices, Span outer, Span k) {
        int tall = parts(outer.count, ROWS);
        for (int i = 0; i < parts(k.count, SCALED_RUN); ++i) {
            int64_t rows_before =
                ((k.first - indices.k.first) / SCALED_RUN + i) * indices.pitch + outer.first - indices.outer.first;
            issue("asc_copy_l12l0b_sparse", {at_fractal(i * tall), element_.at(from + i * pitch * BLOCK),
                                             (int8_t*)indices.start + rows_before * 8, 0, tall});
        }
    }

    void load_squares(char* from, int pitch, int outer, int k) {
        int side = element_.in_block(), fractals = side / ROWS, across = parts(outer, side), down = parts(k, side);
        int tall = parts(outer, ROWS);
        for (int i = 0; i < (side_ == LEFT ? across : down); ++i) {
            if (side_ == LEFT) {
                cube_unit::load_squares(route(), at_fractal(i * fractals * down), element_.at(from + i * pitch * BLOCK),
                                        false, {0, uint8_t(down), 1, 0, uint16_t(down - 1), 0});
                continue;
            }
            if (i && tall % fractals) barrier(PIPE_MTE1);  // as in `load_grid`
            cube_unit::load_squares(route(), at_fractal(i * tall), element_.at(from + i * side * BLOCK),
                                    element_.bits == 4,
                                    {0, uint8_t(across), uint16_t(pitch / side), uint16_t(fractals - 1), 0, 0});
        }
    }

    const Kind& kind_;
    const Element& element_;
    int side_;
    bool k_in_rows_;
    char *start_, *in_l0_;
    int image_width_ = 0;
};

}  // namespace ascsim::matmul
