// The graph engine's element types and formats, as tiling code names them.
#pragma once

#include <cstdint>

// A kernel's source has the same names as macros: see ascsim/cpp/operator/data_types.h.
#ifdef DT_FLOAT
#error "include the host's tiling headers before kernel_operator.h, or name this source .asc"
#endif

namespace ge {

using char_t = char;
using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649;

// clang-format off
enum DataType {
    DT_FLOAT = 0, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64,
    DT_DOUBLE, DT_BOOL, DT_STRING, DT_COMPLEX64 = 16, DT_COMPLEX128, DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8,
    DT_QUINT16, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_COMPLEX32, DT_HIFLOAT8,
    DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0, DT_FLOAT6_E3M2, DT_FLOAT6_E2M3, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2,
    DT_MAX
};
enum Format {
    FORMAT_NCHW = 0, FORMAT_NHWC, FORMAT_ND, FORMAT_NC1HWC0, FORMAT_FRACTAL_Z, FORMAT_NC1HWC0_C04 = 12,
    FORMAT_FRACTAL_Z_C04, FORMAT_CHWN, FORMAT_HWCN = 16, FORMAT_NDHWC = 27, FORMAT_FRACTAL_ZZ, FORMAT_FRACTAL_NZ,
    FORMAT_NCDHW, FORMAT_DHWCN, FORMAT_NDC1HWC0, FORMAT_FRACTAL_Z_3D, FORMAT_CN, FORMAT_NC, FORMAT_DHWNC,
    FORMAT_NCL = 47
};
// clang-format on

// Returns -1 for a type that has no size in whole bytes.
constexpr int GetSizeByDataType(DataType type) {
    const auto is_among = [type](auto... types) { return ((type == types) || ...); };
    if (is_among(DT_INT8, DT_UINT8, DT_BOOL, DT_QINT8, DT_QUINT8, DT_HIFLOAT8, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN,
                 DT_FLOAT8_E8M0))
        return 1;
    if (is_among(DT_FLOAT16, DT_BF16, DT_INT16, DT_UINT16, DT_QINT16, DT_QUINT16)) return 2;
    if (is_among(DT_FLOAT, DT_INT32, DT_UINT32, DT_QINT32, DT_COMPLEX32)) return 4;
    if (is_among(DT_DOUBLE, DT_INT64, DT_UINT64, DT_COMPLEX64)) return 8;
    return type == DT_COMPLEX128 ? 16 : -1;
}

}  // namespace ge
