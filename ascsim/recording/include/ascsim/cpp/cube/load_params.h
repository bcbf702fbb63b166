// The parameters of the 2D loads and the fills. Unless they say otherwise, they count fractals of 512 bytes.
#pragma once

#include "ascsim/cpp/framework/rules.h"

namespace AscendC {

// A run of fractals. `srcStride` leads from start to start, and `dstGap` from end to start.
struct LoadData2DParams {
    uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
    bool ifTranspose = false;
    uint8_t repeatTimes = 0, sid = 0;
    uint8_t addrMode = 0;  // 1 steps backwards through the source

    LoadData2DParams() {}
    LoadData2DParams(uint16_t first, uint8_t count, uint16_t src_stride, uint8_t stream_id, uint16_t dst_gap,
                     bool transposes, uint8_t falls)
        : startIndex(first),
          dstGap(dst_gap),
          srcStride(src_stride),
          ifTranspose(transposes),
          repeatTimes(count),
          sid(stream_id),
          addrMode(falls) {}
};
using LoadData2dParams = LoadData2DParams;

// A grid of `mStep` by `kStep` fractals of an NZ matrix. The strides lead from one column of fractals to the next.
struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;

    LoadData2DParamsV2() {}
    LoadData2DParamsV2(uint32_t first_row, uint32_t first_column, uint16_t rows, uint16_t columns, int32_t src_stride,
                       uint16_t dst_stride, bool transposes, uint8_t stream_id)
        : mStartPosition(first_row),
          kStartPosition(first_column),
          mStep(rows),
          kStep(columns),
          srcStride(src_stride),
          dstStride(dst_stride),
          ifTranspose(transposes),
          sid(stream_id) {}
};

// A grid of MX scales, in blocks of 32 bytes: x runs along M or N, and y along K.
struct LoadData2DMxParams {
    uint16_t xStartPosition = 0, yStartPosition = 0;
    uint8_t xStep = 0, yStep = 0;
    uint16_t srcStride = 0, dstStride = 0;

    LoadData2DMxParams() {}
    LoadData2DMxParams(uint16_t first_x, uint16_t first_y, uint8_t x_count, uint8_t y_count, uint16_t src_stride,
                       uint16_t dst_stride)
        : xStartPosition(first_x),
          yStartPosition(first_y),
          xStep(x_count),
          yStep(y_count),
          srcStride(src_stride),
          dstStride(dst_stride) {}
};

// A run of squares, each of one, two or four fractals. `startIndex` and `srcStride` count squares.
struct LoadData2dTransposeParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t addrMode = 0;

    LoadData2dTransposeParams() {}
    LoadData2dTransposeParams(uint16_t first, uint8_t count, uint16_t src_stride, uint16_t dst_gap,
                              uint16_t dst_gap_in_square, uint8_t falls = 0)
        : startIndex(first),
          repeatTimes(count),
          srcStride(src_stride),
          dstGap(dst_gap),
          dstFracGap(dst_gap_in_square),
          addrMode(falls) {}
};

// The 950's form of that, in which all count fractals.
struct LoadData2dTransposeParamsV2 {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
    uint8_t addrMode = 0;

    LoadData2dTransposeParamsV2() {}
    LoadData2dTransposeParamsV2(uint16_t first, uint8_t count, uint16_t src_stride, uint16_t dst_gap,
                                uint16_t dst_gap_in_square, uint16_t src_gap_in_square, uint8_t falls = 0)
        : startIndex(first),
          repeatTimes(count),
          srcStride(src_stride),
          dstGap(dst_gap),
          dstFracGap(dst_gap_in_square),
          srcFracGap(src_gap_in_square),
          addrMode(falls) {}
};

// Runs of blocks, which have 32 bytes in L1 and 512 in L0A and L0B.
template <class T> struct InitConstValueParams {
    uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue{};

    InitConstValueParams() {}
    InitConstValueParams(uint16_t runs, uint16_t blocks, uint16_t gap, T value)
        : repeatTimes(runs), blockNum(blocks), dstGap(gap), initValue(value) {}
    InitConstValueParams(uint16_t runs, T value) : repeatTimes(runs), initValue(value) {}
};

}  // namespace AscendC
