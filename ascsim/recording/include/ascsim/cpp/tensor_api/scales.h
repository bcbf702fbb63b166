// The Tensor API's copies of MX scales. A pair of scales moves as one 16-bit element.
#pragma once

#include "ascsim/cpp/tensor_api/loads.h"

namespace ascsim::te {

template <class T, class To, class From> void load_scales_to_l1(const Tensor<T, To>& dst, const Tensor<T, From>& src) {
    using Dst = typename To::Pattern;
    using Src = typename From::Pattern;
    const Frame &to = dst.frame, &from = src.frame;
    if (!std::is_same_v<T, fp8_e8m0_t> || !Dst::holds_scales || !Src::holds_scales || !Dst::is_fractal ||
        Dst::by_columns != Src::by_columns) {
        fail("no-overload", "CopyGM2L1 has no copy of scales between these tensors",
             "copy fp8_e8m0_t from ScaleAND, ScaleADN or ZZ to ZZ, or from ScaleBND, ScaleBDN or NN to NN");
    }
    if (Src::is_fractal) {
        for (int64_t matrix = 0; matrix < from.batch.outer; ++matrix) {
            load_bursts(dst.matrix(matrix), src.matrix(matrix), from.lines.outer, from.along.length() * 16,
                        from.lines.outer_stride, to.lines.outer_stride);
        }
        return;
    }
    AscendC::Nd2NzParams shape;
    shape.ndNum = from.batch.outer;
    shape.nValue = from.along.length() / 2;
    shape.dValue = from.lines.outer;
    shape.srcDValue = (Src::is_paired ? from.along : from.lines).outer_stride / 2;
    shape.srcNdMatrixStride = from.batch.outer_stride / 2;
    shape.dstNzNStride = 1;
    shape.dstNzC0Stride = to.lines.outer_stride / 32;
    shape.dstNzMatrixStride = to.batch.outer_stride / 2;
    copies::load_nz_to_l1(Src::is_paired ? "asc_copy_gm2l1_nd2nz" : "asc_copy_gm2l1_dn2nz", (half*)dst.matrix(0),
                          (half*)src.matrix(0), shape, false);
}

// `target` is the memory of the matrix that the scales belong to.
template <class T, class To, class From>
void load_scales_to_l0(Hardware target, const Tensor<T, To>& dst, const Tensor<T, From>& src) {
    using Dst = typename To::Pattern;
    const Frame &to = dst.frame, &from = src.frame;
    if (!std::is_same_v<Dst, typename From::Pattern> || !Dst::holds_scales || !Dst::is_fractal ||
        Dst::by_columns != (target == Hardware::L0B)) {
        fail("no-overload", "CopyL12L0ScaleA copies ZZ to ZZ, and CopyL12L0ScaleB copies NN to NN");
    }
    for (int64_t matrix = 0; matrix < to.batch.outer; ++matrix) {
        issue(target == Hardware::L0A ? "asc_copy_l12l0a_mx" : "asc_copy_l12l0b_mx",
              {uint64_t(dst.matrix(matrix)), src.matrix(matrix), 0, 0, to.lines.outer, to.along.outer,
               from.lines.outer_stride / 32, to.along.outer});
    }
}

}  // namespace ascsim::te
