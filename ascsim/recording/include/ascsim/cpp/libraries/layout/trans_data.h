// Between NCDHW and the two formats of 3D convolutions, which split channels and images into groups of 16.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/layout/sizes.h"

namespace AscendC {

template <class T, class U> struct TransDataParams {
    T srcLayout;
    U dstLayout;
};

}  // namespace AscendC

namespace ascsim::libraries {

// In NCDHW, each plane of H x W elements is padded to whole blocks.
template <class T>
void trans_data(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
                TransDataConfig config, Ncdhw shape) {
    bool packs = config.srcFormat == DataFormat::NCDHW;
    bool is_fractal = (packs ? config.dstFormat : config.srcFormat) == DataFormat::FRACTAL_Z_3D;
    uint32_t pixels = shape.h * shape.w, plane = AlignUp(pixels, SIDE), channel = shape.d * plane;
    uint32_t images = is_fractal ? AlignUp(shape.n, SIDE) : shape.n, groups = DivCeil(shape.c, SIDE);
    uint32_t plain_count = shape.n * shape.c * channel, packed_count = images * groups * SIDE * shape.d * pixels;
    uint32_t dst_count = packs ? packed_count : plain_count;
    Used results("dst", dst, dst_count), source("src", src, packs ? plain_count : packed_count);
    require_aligned_and_apart("TransData", results, source);
    use_scratch("TransData", scratch, trans_data_scratch(config, shape), "GetTransDataMaxMinTmpSize",
                {results, source});
    if (!packs && !is_fractal) {
        if (plane > pixels) overwrite_scratch(dst, dst_count * sizeof(T));
        read_then_barrier(src, packed_count, scratch);
    } else {
        if (dst_count > shape.n * shape.c * shape.d * pixels) fill_strided(pointer_of(dst), T(0), {{dst_count, 1}});
        barrier(PIPE_V);
        leave_full_mask();
    }
    uint32_t pixel = is_fractal ? images * SIDE : SIDE, group = pixels * pixel, slice = groups * group;
    auto move = [&](uint32_t first_group, uint32_t group_count, uint32_t channels) {
        Axis axes[] = {{shape.n, is_fractal ? SIDE : shape.d * slice, shape.c * channel},
                       {group_count, group, SIDE * channel},
                       {channels, 1, channel},
                       {shape.d, slice, plane},
                       {pixels, pixel, 1}};
        for (Axis& axis : axes) axis = packs ? axis : Axis{axis.extent, axis.src_stride, axis.dst_stride};
        uint32_t in_packed = first_group * group, in_plain = first_group * SIDE * channel;
        copy_strided(pointer_of(dst) + (packs ? in_packed : in_plain), pointer_of(src) + (packs ? in_plain : in_packed),
                     Axes(axes, 5));
    };
    move(0, shape.c / SIDE, SIDE);
    move(shape.c / SIDE, 1, shape.c % SIDE);
    barrier(PIPE_V);
}

template <class Shape> Ncdhw ncdhw_of(const Shape& shape) {
    static_assert(std::tuple_size_v<Shape> == 5, "a layout in NCDHW has 5 axes");
    return std::apply([](auto... extents) { return Ncdhw{uint32_t(extents)...}; }, shape);
}

}  // namespace ascsim::libraries

namespace AscendC {

template <const TransDataConfig& config, class T, class U, class S>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransDataParams<U, S>& params) {
    using namespace ascsim::libraries;
    static_assert(SupportType<T, half, bfloat16_t, int16_t, uint16_t>(), "`TransData` takes elements of 16 bits");
    static_assert(is_trans_data_pair(config), "`TransData` converts between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
    if (!ascsim::runs_on_vector()) return;
    if constexpr (config.srcFormat == DataFormat::NCDHW) {
        trans_data(dst, src, sharedTmpBuffer, config, ncdhw_of(params.srcLayout.GetShape()));
    } else {
        trans_data(dst, src, sharedTmpBuffer, config, ncdhw_of(params.dstLayout.GetShape()));
    }
}

template <const TransDataConfig& config, class T, class U, class S>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const TransDataParams<U, S>& params) {
    TransData<config>(dst, src, ascsim::libraries::stack_on_vector_core(), params);
}

}  // namespace AscendC
