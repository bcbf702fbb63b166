// The parameters of the copies that change a matrix's layout on the way.
#pragma once

#include "ascsim/cpp/framework/rules.h"

namespace AscendC {

// Row-major matrices of `nValue` by `dValue`, to NZ. `dstNzC0Stride` (between a row's blocks) and `dstNzNStride`
// (between rows) count blocks, and the other strides elements.
struct Nd2NzParams {
    using Count = std::conditional_t<ascsim::IS_950, uint32_t, uint16_t>;
    using Stride = std::conditional_t<ascsim::IS_950, uint64_t, uint16_t>;

    uint16_t ndNum = 0, nValue = 0;
    Count dValue = 0;
    Stride srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    Count dstNzMatrixStride = 0;

    Nd2NzParams() {}
    Nd2NzParams(uint16_t matrices, uint16_t rows, Count columns, Stride src_matrix, Stride src_row, uint16_t dst_block,
                uint16_t dst_row, Count dst_matrix)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(src_matrix),
          srcDValue(src_row),
          dstNzC0Stride(dst_block),
          dstNzNStride(dst_row),
          dstNzMatrixStride(dst_matrix) {}
};

// The same for column-major matrices, where `srcDValue` is the stride between columns.
struct Dn2NzParams {
    uint16_t dnNum = 0, nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;

    Dn2NzParams() {}
    Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t src_matrix, uint64_t src_column,
                uint16_t dst_block, uint16_t dst_row, uint32_t dst_matrix)
        : dnNum(matrices),
          nValue(rows),
          dValue(columns),
          srcDnMatrixStride(src_matrix),
          srcDValue(src_column),
          dstNzC0Stride(dst_block),
          dstNzNStride(dst_row),
          dstNzMatrixStride(dst_matrix) {}
};

// NZ matrices, in panels 16 elements wide, to row-major. `srcNdMatrixStride` counts 256 elements, `srcNStride` (between
// panels) counts 16, and the target's strides count one.
struct Nz2NdParamsFull {
    uint16_t ndNum = 1, nValue = 0, dValue = 0;
    uint16_t srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0, dstNdMatrixStride = 1;

    Nz2NdParamsFull() {}
    Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t src_matrix, uint16_t src_panel,
                    uint16_t dst_row, uint16_t dst_matrix)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(src_matrix),
          srcNStride(src_panel),
          dstDStride(dst_row),
          dstNdMatrixStride(dst_matrix) {}
};

// A copy out of L0C. `dstStride` counts elements with `nz2ndEn`, and blocks without.
struct DataCopyCO12DstParams {
    uint8_t sid = 0;
    uint16_t nSize = 0, mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    uint8_t unitFlag = 0;
    uint8_t clipReluPre = 0, eltWiseOp = 0;  // only other chips read these
    QuantMode_t quantPre = QuantMode_t::NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;

    DataCopyCO12DstParams() {}
    DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride,
                          QuantMode_t quantisation, uint8_t relu, bool splits_channels, bool to_row_major)
        : nSize(columns),
          mSize(rows),
          dstStride(dst_stride),
          srcStride(src_stride),
          quantPre(quantisation),
          reluPre(relu),
          channelSplit(splits_channels),
          nz2ndEn(to_row_major) {}
};

}  // namespace AscendC
