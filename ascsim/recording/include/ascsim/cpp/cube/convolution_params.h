// The parameters of the 3D loads, which unroll an NC1HWC0 feature map into the matrix of a convolution.
#pragma once

#include "ascsim/cpp/framework/rules.h"

namespace ascsim::cube_unit {

// A padding value of a type without arithmetic is given by its bits.
template <class T> using PadValue = std::conditional_t<sizeof(T) == 1 && !std::is_integral_v<T>, uint8_t, T>;

// What both versions of the parameters have.
template <class T> struct Convolution {
    uint8_t padList[4] = {};  // left, right, top, bottom
    uint16_t l1H = 0, l1W = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    PadValue<T> padValue{};
};

}  // namespace ascsim::cube_unit

namespace AscendC {

constexpr uint8_t PAD_SIZE = 4;

// A part of the matrix, in elements: a row is one position of the filter, and a column one channel of one tap.
template <class T> struct LoadData3DParamsV2 : ascsim::cube_unit::Convolution<T> {
    uint16_t channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    bool enTranspose = false;
    bool enSmallK = false;                          // only older chips read it
    bool filterSizeW = false, filterSizeH = false;  // each adds 256 to the filter
    bool fMatrixCtrl = false;                       // picks the map of FMATRIX_RIGHT

    LoadData3DParamsV2() {}
    LoadData3DParamsV2(const uint8_t pads[4], uint16_t height, uint16_t width, uint16_t channels, uint16_t columns,
                       uint16_t rows, uint16_t first_column, uint16_t first_row, uint8_t stride_w, uint8_t stride_h,
                       uint8_t taps_w, uint8_t taps_h, uint8_t dilation_w, uint8_t dilation_h, bool transposes,
                       bool small_k, ascsim::cube_unit::PadValue<T> padding, bool wide_filter = false,
                       bool tall_filter = false, bool second_map = false)
        : ascsim::cube_unit::Convolution<T>{{pads[0], pads[1], pads[2], pads[3]},
                                            height,
                                            width,
                                            stride_w,
                                            stride_h,
                                            taps_w,
                                            taps_h,
                                            dilation_w,
                                            dilation_h,
                                            padding},
          channelSize(channels),
          kExtension(columns),
          mExtension(rows),
          kStartPt(first_column),
          mStartPt(first_row),
          enTranspose(transposes),
          enSmallK(small_k),
          filterSizeW(wide_filter),
          filterSizeH(tall_filter),
          fMatrixCtrl(second_map) {}
};

// The same with the part and the filter in two words, and without the map, which `SetFmatrix` gives.
struct LoadData3DParamsV2Pro {
    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0;                  // 16 bits each: kExtension, mExtension, kStartPt, mStartPt
    uint64_t filterConfig = 0x010101010101;  // 8 bits each, width before height: strides, taps, dilations

    LoadData3DParamsV2Pro() {}
    LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool small_k, bool wide_filter, bool tall_filter,
                          bool second_map, uint64_t part, uint64_t filter)
        : channelSize(channels),
          enTranspose(transposes),
          enSmallK(small_k),
          filterSizeW(wide_filter),
          filterSizeH(tall_filter),
          fMatrixCtrl(second_map),
          extConfig(part),
          filterConfig(filter) {}
};
constexpr uint64_t LOAD_M_EXTENSION = 16, LOAD_K_START_POSITION = 32, LOAD_M_START_POSITION = 48;
constexpr uint64_t LOAD_STRIDE_H = 8, LOAD_FILTER_W = 16, LOAD_FILTER_H = 24;
constexpr uint64_t LOAD_DILATION_FILTER_W = 32, LOAD_DILATION_FILTER_H = 40;

// Only older chips have this load. It is here so that sources for several chips compile.
template <class T> struct LoadData3DParamsV1 : ascsim::cube_unit::Convolution<T> {
    uint8_t jumpStride = 0, repeatMode = 0, repeatTime = 0, cSize = 0, fetchFilterW = 0, fetchFilterH = 0;
    uint16_t c1Index = 0;
    int16_t leftTopW = 0, leftTopH = 0;

    LoadData3DParamsV1() {}
    LoadData3DParamsV1(const uint8_t*, int, int, int, int, int, int, int, int, int, int, int, int, int, int, int, int,
                       int, ascsim::cube_unit::PadValue<T>) {}
};

// Whether a 3D load first sets the map and the padding value, or keeps those of the calls before it.
struct IsResetLoad3dConfig {
    bool isSetFMatrix, isSetPadding;
    constexpr IsResetLoad3dConfig(bool sets_map, bool sets_padding)
        : isSetFMatrix(sets_map), isSetPadding(sets_padding) {}
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

// `repeatTime` parts, `repeatStride` fractals apart: downwards in mode 0, across in mode 1.
struct LoadDataRepeatParam {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0;
    union {
        uint16_t dstStride = 0;  // on the 950, fractals from one column of the result to the next
        uint8_t reserved;
    };

    LoadDataRepeatParam() {}
    LoadDataRepeatParam(uint16_t stride, uint8_t parts, uint8_t mode, uint16_t dst_stride = 0)
        : repeatStride(stride), repeatTime(parts), repeatMode(mode), dstStride(dst_stride) {}
};

struct LoadDataRepeatParamWithStride : LoadDataRepeatParam {
    using LoadDataRepeatParam::LoadDataRepeatParam;
};

}  // namespace AscendC
