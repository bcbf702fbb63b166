// The parameters of `Fixpipe`. `srcStride` counts rows, from one column of fractals in L0C to the next.
#pragma once

#include "ascsim/cpp/framework/rules.h"

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

struct FixpipeConfig {
    CO2Layout format;
    bool isToUB;
    constexpr FixpipeConfig(CO2Layout layout, bool to_ub = false, bool = false) : format(layout), isToUB(to_ub) {}
};
inline constexpr FixpipeConfig CFG_NZ = CO2Layout::NZ, CFG_ROW_MAJOR = CO2Layout::ROW_MAJOR,
                               CFG_COLUMN_MAJOR = CO2Layout::COLUMN_MAJOR;

}  // namespace AscendC

namespace ascsim::cube_unit {

// What the parameters of both architectures have.
struct ResultCopy {
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = QuantMode_t::NoQuant;
    uint64_t deqScalar = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
};

}  // namespace ascsim::cube_unit

namespace AscendC {

// `dstStride` counts elements for rows, and blocks of 32 bytes for NZ. `srcNdStride` counts fractals.
struct FixpipeParamsV220 : ascsim::cube_unit::ResultCopy {
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;

    FixpipeParamsV220() {}
    FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride, bool relu)
        : ResultCopy{columns, rows, src_stride, dst_stride, relu} {}
    FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride, bool relu,
                      QuantMode_t quantisation, int64_t word, uint16_t matrices, uint16_t src_matrix,
                      uint16_t dst_matrix, uint8_t unit_flag, bool splits_channels = false)
        : ResultCopy{columns,      rows,           src_stride, dst_stride,     relu,
                     quantisation, uint64_t(word), unit_flag,  splits_channels},
          ndNum(matrices),
          srcNdStride(src_matrix),
          dstNdStride(dst_matrix) {}
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

// A batch of matrices that go to rows. On the 950, `srcNdStride` counts rows of 64 bytes.
struct Nz2NdParams {
    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;
    bool nz2ndEn = false;  // this and the next are for `FixpipeParams`
    uint16_t originalNSize = 0;

    Nz2NdParams() {}
    Nz2NdParams(uint16_t matrices, uint16_t src_matrix, uint32_t dst_matrix)
        : ndNum(matrices), srcNdStride(src_matrix), dstNdStride(dst_matrix) {}
    Nz2NdParams(bool to_rows, uint16_t matrices, uint16_t src_matrix, uint16_t dst_matrix, uint16_t columns)
        : ndNum(matrices), srcNdStride(src_matrix), dstNdStride(dst_matrix), nz2ndEn(to_rows), originalNSize(columns) {}
};

// A batch of matrices that go to columns. `srcNzC0Stride` leads from one row that is taken to the next.
struct Nz2DnParams {
    uint16_t dnNum = 1, srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;

    Nz2DnParams() {}
    Nz2DnParams(uint16_t matrices, uint16_t src_matrix, uint32_t dst_matrix, uint16_t src_row)
        : dnNum(matrices), srcNzMatrixStride(src_matrix), dstDnMatrixStride(dst_matrix), srcNzC0Stride(src_row) {}
};

template <CO2Layout Layout> struct TransformParams {
    using PARAMS = std::conditional_t<Layout == CO2Layout::NZ, uint8_t,
                                      std::conditional_t<Layout == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

// `dstStride` counts elements in every layout.
template <CO2Layout Layout = CO2Layout::ROW_MAJOR> struct FixpipeParamsArch3510 : ascsim::cube_unit::ResultCopy {
    uint8_t dualDstCtl = 0;  // 1 gives each vector core half the rows, and 2 half the columns
    bool subBlockId = false;
    typename TransformParams<Layout>::PARAMS params{};
    ReluMode preReluMode = ReluMode::NO_RELU;  // only other chips read these four
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    uint64_t reluScalar = 0, vectorRelu = 0;

    FixpipeParamsArch3510() {}
    FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride)
        : ResultCopy{columns, rows, src_stride, dst_stride} {}
};

template <CO2Layout Layout = CO2Layout::ROW_MAJOR> struct FixpipeParamsC310 : FixpipeParamsArch3510<Layout> {
    using FixpipeParamsArch3510<Layout>::FixpipeParamsArch3510;
};

struct QuantParams {
    QuantMode_t quantPre;
    uint64_t deqScalar;
    QuantParams(QuantMode_t quantisation = QuantMode_t::NoQuant, uint64_t word = 0)
        : quantPre(quantisation), deqScalar(word) {}
};

// The oldest form, for A2 and A3: each column of fractals is a burst, whose length counts blocks of 32 bytes of L0C.
// `srcStride` is a gap in fractals. `dstStride` is a gap in blocks for NZ, and a stride in elements for rows.
template <class T = int32_t> struct FixpipeParams {
    uint16_t cburstNum = 1, burstLen = 1;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;

    FixpipeParams() {}
    FixpipeParams(uint16_t bursts, uint16_t length, uint16_t src_gap, uint32_t dst_gap)
        : cburstNum(bursts), burstLen(length), dstStride(dst_gap), srcStride(src_gap) {}
};

}  // namespace AscendC
