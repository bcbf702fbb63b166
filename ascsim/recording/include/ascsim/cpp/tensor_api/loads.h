// The Tensor API's copies towards the cube unit. Like the vendor's, each takes its sizes from only one of its tensors.
#pragma once

#include "ascsim/cpp/copies/copies.h"
#include "ascsim/cpp/cube/cube.h"
#include "ascsim/cpp/tensor_api/tensors.h"

namespace ascsim::te {

using AscendC::Hardware;

template <class T> constexpr int64_t per_block = 256 / bits_of<T>;
template <class T> int64_t bytes_in(int64_t count) { return count * bits_of<T> / 8; }

template <class T>
void load_bursts(T* dst, T* src, int64_t count, int64_t length, int64_t src_stride, int64_t dst_stride) {
    issue("asc_copy_gm2l1_align", {copies::carried(dst), copies::carried(src), count, bytes_in<T>(length), 0, 0, true,
                                   0, bytes_in<T>(src_stride), bytes_in<T>(dst_stride)});
}

template <class T> void load_rows(T* dst, const Frame& to, T* src, const Frame& from, bool is_batch) {
    int64_t rows = from.lines.outer, columns = from.along.outer;
    bool is_dense = from.lines.outer_stride == columns && to.lines.outer_stride == columns && to.along.outer == columns;
    if (is_batch) {
        load_bursts(dst, src, from.batch.outer, rows * columns, from.batch.outer_stride, to.batch.outer_stride);
    } else if (rows == 1 || columns == 1 || is_dense) {
        load_bursts(dst, src, 1, rows * columns, 0, rows * columns);
    } else {
        load_bursts(dst, src, rows, columns, from.lines.outer_stride, to.lines.outer_stride);
    }
}

template <class T> void load_into_fractals(T* dst, const Frame& to, T* src, const Frame& from) {
    bool turns = to.lines_are_columns != from.lines_are_columns;
    constexpr int64_t packed = bits_of<T> == 4 ? 2 : 1;
    if (turns && packed > 1) {
        fail("no-overload", "CopyGM2L1 cannot transpose 4-bit elements", "copy ND to NZ, or DN to ZN");
    }
    AscendC::Nd2NzParams shape;
    shape.ndNum = from.batch.outer;
    shape.nValue = (turns ? from.along : from.lines).outer;
    shape.dValue = (turns ? from.lines : from.along).outer / packed;
    shape.srcDValue = from.lines.outer_stride / packed;
    shape.srcNdMatrixStride = from.batch.outer_stride / packed;
    shape.dstNzNStride = 1;
    shape.dstNzC0Stride = to.along.outer_stride / per_block<T>;
    shape.dstNzMatrixStride = to.batch.outer_stride / packed;
    copies::load_nz_to_l1(turns ? "asc_copy_gm2l1_dn2nz" : "asc_copy_gm2l1_nd2nz", dst, src, shape, false);
}

template <class T, class To, class From> void load_to_l1(const Tensor<T, To>& dst, const Tensor<T, From>& src) {
    using Dst = typename To::Pattern;
    using Src = typename From::Pattern;
    const Frame &to = dst.frame, &from = src.frame;
    if (Dst::is_fractal && !Src::is_fractal) {
        load_into_fractals(dst.matrix(0), to, src.matrix(0), from);
    } else if (Dst::is_fractal && Dst::by_columns == Src::by_columns) {
        load_bursts(dst.matrix(0), src.matrix(0), from.batch.outer * from.along.outer,
                    from.lines.length() * per_block<T>, from.along.outer_stride, to.along.outer_stride);
    } else if (!Dst::is_fractal && !Src::is_fractal && !Dst::by_columns && !Src::by_columns) {
        load_rows(dst.matrix(0), to, src.matrix(0), from, From::is_batch);
    } else {
        fail("no-overload", "CopyGM2L1 has no copy between these layouts",
             "copy ND or DN to NZ or ZN, or keep one of ND, NZ and ZN");
    }
}

template <class Layout>
constexpr bool is_matrix_in_fractals = Layout::Pattern::is_fractal && !Layout::Pattern::holds_scales;

template <class T, class To, class From>
void load_to_l0(Hardware target, const Tensor<T, To>& dst, const Tensor<T, From>& src) {
    const Frame &to = dst.frame, &from = src.frame;
    if (!is_matrix_in_fractals<To> || !is_matrix_in_fractals<From> ||
        to.lines_are_columns != (target == Hardware::L0B)) {
        fail("no-overload", "this copy takes NZ or ZN in L1, and makes NZ in L0A or ZN in L0B");
    }
    AscendC::LoadData2DParamsV2 grid;
    grid.ifTranspose = to.lines_are_columns != from.lines_are_columns;
    grid.srcStride = from.along.outer_stride / (16 * per_block<T>);
    grid.dstStride = to.along.outer_stride / (16 * per_block<T>);
    if (!grid.ifTranspose) {
        grid.mStep = to.lines.outer;
        grid.kStep = to.batch.outer * to.along.outer;
        return cube_unit::load_grid({Hardware::L1, target}, dst.matrix(0), src.matrix(0), grid);
    }
    if (sizeof(T) == 1 && from.along.length() - to.lines.length() >= 16) {
        not_simulated("the Tensor API's transposing copy of 8-bit or 4-bit elements to L0, where L1 has more fractals",
                      "give L1 the layout that L0 has, or round M or N up to 32 bytes in L0");
    }
    grid.mStep = sizeof(T) == 1 ? to.along.length() / 16 : from.lines.outer;
    grid.kStep = sizeof(T) == 1 ? from.along.outer : to.lines.length() / per_block<T>;
    for (int64_t matrix = 0; matrix < to.batch.outer; ++matrix) {
        cube_unit::load_grid({Hardware::L1, target}, dst.matrix(matrix), src.matrix(matrix), grid);
    }
}

// A burst is a row, or a matrix of a batch.
template <class T, class U, class To, class From>
void load_biases(const Tensor<T, To>& dst, const Tensor<U, From>& src) {
    const Axis &from = From::is_batch ? src.frame.batch : src.frame.rows(),
               &to = From::is_batch ? dst.frame.batch : dst.frame.rows();
    int64_t count = src.frame.columns().length() * (From::is_batch ? src.frame.rows().length() : 1);
    int64_t blocks = AscendC::Std::ceil_division(count, per_block<U>);
    auto even = [](int64_t number) { return number + number % 2; };
    issue("asc_copy_l12bt",
          {address_of(dst.matrix(0)), src.matrix(0), int(std::is_same_v<U, half> && std::is_same_v<T, float>),
           from.outer, sizeof(U) == 4 ? even(blocks) : blocks, (from.outer_stride - count) / per_block<U>,
           even((to.outer_stride - count) / per_block<T>)});
}

}  // namespace ascsim::te
