#pragma once

#include "bench.h"

// The numbers: the two shapes, and how many bytes the scratch space lacks.
template <class T, int axis> void broadcast(Bench& b) {
    GetBroadCastMaxMinTmpSize(b.platform, b.shape(2, 2), b.shape(2), sizeof(T), false, b.most, b.least);
    Broadcast<T, 2, axis>(b.out<T>(), b.in<T>(), b.n, b.n + 2, b.scratch(b.least - b.n[4]));
}

void broadcast_in_place(Bench& b) {
    DataCopy(b.out<float>(), b.in<float>(), b.n[3]);
    PipeBarrier<PIPE_V>();
    BroadCast<float, 2, 0>(b.out<float>(), b.out<float>(), b.n, b.n + 2);
}

void broadcast_without_barrier(Bench& b) {
    Adds(b.in<float>(), b.in<float>(), 1.0f, b.n[2]);
    Broadcast<float, 2, 1>(b.out<float>(), b.in<float>(), b.n, b.n + 2);
}

template <class T> void broadcast_four_axes(Bench& b) {
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<T>(4, b.n, b.n + 4, false, tiling);
    Broadcast<T>(b.out<T>(), b.in<T>(), b.n, b.n + 4, &tiling);
}

// The numbers: the shape, the valid shape, and the padding on either side.
template <class T> void pad(Bench& b) {
    PadTiling tiling;
    GetPadMaxMinTmpSize(b.shape(2), sizeof(T), b.most, b.least);
    PadTilingFunc(b.shape(2), b.shape(2, 2), b.least, sizeof(T), tiling);
    Pad(b.out<T>(), b.in<T>(), PadParams(b.n[4], b.n[5], -7), b.scratch(b.least), tiling);
}

void unpad(Bench& b) {
    UnPadTiling tiling;
    UnPadTilingFunc(b.shape(2), 0, sizeof(half), tiling);
    UnPad(b.out<half>(), b.in<half>(), UnPadParams(0, b.n[2]), tiling);
}

// The numbers: the type, the rank, and the shape.
template <class T> void transpose(Bench& b) {
    ConfusionTransposeTiling tiling;
    GetTransposeMaxMinTmpSize(b.shape(b.n[1], 2), sizeof(T), b.n[0], b.most, b.least);
    GetTransposeTilingInfo(b.shape(b.n[1], 2), b.least, sizeof(T), b.n[0], tiling);
    Transpose(b.out<T>(), b.in<T>(), b.scratch(b.least), TransposeType(b.n[0]), tiling);
}

template <bool packs, bool is_fractal> void trans_data(Bench& b) {
    constexpr DataFormat PLAIN = DataFormat::NCDHW,
                         PACKED = is_fractal ? DataFormat::FRACTAL_Z_3D : DataFormat::NDC1HWC0;
    static constexpr TransDataConfig config = {packs ? PLAIN : PACKED, packs ? PACKED : PLAIN};
    uint32_t n = b.n[0], c1 = DivCeil(b.n[1], 16), d = b.n[2], h = b.n[3], w = b.n[4];
    TensorShape packed =
        is_fractal ? TensorShape({d, c1, h, w, DivCeil(n, 16), 16, 16}) : TensorShape({n, d, c1, h, w, 16});
    GetTransDataMaxMinTmpSize(b.platform, packs ? b.shape(5) : packed, packs ? packed : b.shape(5), ge::DT_FLOAT16,
                              config, b.most, b.least);
    auto layout = MakeLayout(MakeShape(n, b.n[1], d, h, w), MakeStride());  // only that of NCDHW counts
    TransDataParams<decltype(layout), decltype(layout)> params{layout, layout};
    TransData<config>(b.out<half>(), b.in<half>(), b.scratch(b.least), params);
}

// The numbers: the source's shape, the mask's, and whether the scalar stands first.
template <class T, class U, bool reuses> void select(Bench& b) {
    b.least = GetSelectMinTmpSize(b.shape(2), TensorShape(), sizeof(T), b.shape(2, 2), sizeof(U), reuses);
    SelectWithBytesMaskShapeInfo info{b.n[0], b.n[1], b.n[3]};
    if (b.n[4])
        return SelectWithBytesMask<T, U, reuses>(b.out<T>(), T(-3), b.in<T>(), b.in<U>(1), b.scratch(b.least), info);
    Select<T, U, reuses>(b.out<T>(), b.in<T>(), T(-3), b.in<U>(1), b.scratch(b.least), info);
}

template <class T, uint32_t mode> void drop_out(Bench& b) {
    GetDropOutMaxMinTmpSize(b.shape(2), sizeof(T), false, b.most, b.least);
    DropOut<T, false, mode>(b.out<T>(), b.in<T>(), b.in<uint8_t>(1), b.scratch(b.least), 0.7f,
                            {b.n[0], b.n[1], b.n[2]});
}

// Gives the greatest and the least size from host functions of each family.
void scratch_sizes(Bench& b) {
    int at = 0;
    auto keep = [&] { b.out<uint32_t>().SetValue(at++, b.most), b.out<uint32_t>().SetValue(at++, b.least); };
    GetBroadCastMaxMinTmpSize(b.platform, TensorShape({17, 1}), TensorShape({17, 13}), 1, false, b.most, b.least),
        keep();
    GetSelectMaxMinTmpSize(TensorShape({8, 256}), {}, 2, TensorShape({8, 288}), 2, false, b.most, b.least), keep();
    GetReduceProdMaxMinTmpSize(TensorShape({8, 100}), ge::DT_FLOAT, ReducePattern::AR, true, false, b.most, b.least),
        keep();
    GetAscendDequantMaxMinTmpSize(TensorShape({8, 32}), 4, b.most, b.least), keep();
    GetTopKMaxMinTmpSize(b.platform, 64, 8, false, false, TopKMode::TOPK_NORMAL, false, 2, b.most, b.least), keep();
    PipeBarrier<PIPE_ALL>();
}

#if __NPU_ARCH__ == 3510
#define LAYOUT_CASES_OF_CHIP CASE(broadcast_four_axes<int64_t>), CASE(transpose<int8_t>), CASE(drop_out<bfloat16_t, 0>)
#else
#define LAYOUT_CASES_OF_CHIP CASE(broadcast_without_barrier), CASE(scratch_sizes)
#endif
#define LAYOUT_CASES                                                                                                  \
    CASE(broadcast<float, 0>), CASE(broadcast<float, 1>), CASE(broadcast<int8_t, 0>), CASE(broadcast<int8_t, 1>),     \
        CASE(broadcast_in_place), CASE(pad<float>), CASE(unpad), CASE(transpose<half>), CASE(trans_data<true, true>), \
        CASE(trans_data<true, false>), CASE(trans_data<false, true>), CASE(trans_data<false, false>),                 \
        CASE(select<float, uint8_t, true>), CASE(select<half, int32_t, false>), CASE(drop_out<float, 0>),             \
        CASE(drop_out<half, 0>), LAYOUT_CASES_OF_CHIP
