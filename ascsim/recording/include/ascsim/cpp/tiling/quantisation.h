// Quantisation: the host side. The sizes are the vendor's, which are those of A2 and A3 on the 950 too.
#pragma once

#include "ascsim/cpp/libraries/quantisation/sizes.h"
#include "ascsim/cpp/tiling/shapes.h"

namespace AscendC {

inline void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t, uint32_t& maxValue, uint32_t& minValue) {
    ascsim::libraries::quantise_scratch(srcShape.GetShapeSize()).give(maxValue, minValue);
}

inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    maxLiveNodeCount = 2, extraBuf = 0;
}

constexpr uint32_t SPARE_DEQUANT_FLOATS = 8 + 64;  // a block and a repeat

inline void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t, uint32_t& maxValue,
                                          uint32_t& minValue) {
    size_t rank = srcShape.GetDimNum();
    if (!ascsim::libraries::accepts(rank == 1 || rank == 2, __func__, "the shape has 1 or 2 axes")) return;
    uint32_t rows = rank == 2 ? srcShape.GetDim(0) : 1, columns = srcShape.GetDim(rank - 1);
    ascsim::libraries::dequantise_scratch(rows, columns, columns + SPARE_DEQUANT_FLOATS).give(maxValue, minValue);
}

inline void GetAscendDequantTmpBufferFactorSize(const TensorShape& srcShape, uint32_t& maxLiveNodeCount,
                                                uint32_t& extraBuf) {
    size_t rank = srcShape.GetDimNum();
    maxLiveNodeCount = rank == 1 || rank == 2 ? 3 - rank : 0;
    extraBuf = maxLiveNodeCount ? SPARE_DEQUANT_FLOATS + srcShape.GetDim(1) : 0;
}

inline void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                            bool isTranspose, TensorDataType inputDataType,
                                            TensorDataType outputDataType, uint32_t& maxValue, uint32_t& minValue) {
    uint32_t rows = srcShape.GetDim(0), scales = scaleShape.GetShapeSize();
    ascsim::libraries::ScratchSizes sizes;
    if (inputDataType == ge::DT_FLOAT4_E2M1 || inputDataType == ge::DT_FLOAT4_E1M2) {
        sizes = {isTranspose ? 2 * AlignUp(scales, 32) : 0};
    } else if (outputDataType != ge::DT_FLOAT16 && rows) {
        sizes = ascsim::libraries::antiquantise_scratch(rows, srcShape.GetShapeSize() / rows, scales, isTranspose);
    }
    sizes.give(maxValue, minValue);
}

#define ASCSIM_ANTIQUANT_SIZE(NAME, WHICH)                                                                      \
    inline uint32_t NAME(const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,          \
                         TensorDataType inputDataType, TensorDataType outputDataType) {                         \
        uint32_t most, least;                                                                                   \
        GetAscendAntiQuantMaxMinTmpSize(srcShape, scaleShape, isTranspose, inputDataType, outputDataType, most, \
                                        least);                                                                 \
        return WHICH;                                                                                           \
    }
ASCSIM_ANTIQUANT_SIZE(GetAscendAntiQuantMaxTmpSize, most)
ASCSIM_ANTIQUANT_SIZE(GetAscendAntiQuantMinTmpSize, least)
#undef ASCSIM_ANTIQUANT_SIZE

inline void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                                  bool isTranspose, TensorDataType inputDataType,
                                                  TensorDataType outputDataType, uint32_t& maxLiveNodeCount,
                                                  uint32_t& extraBuf) {
    extraBuf = GetAscendAntiQuantMaxTmpSize(srcShape, scaleShape, isTranspose, inputDataType, outputDataType);
    bool is_fp4 = inputDataType == ge::DT_FLOAT4_E2M1 || inputDataType == ge::DT_FLOAT4_E1M2;
    maxLiveNodeCount = extraBuf && !is_fp4 && scaleShape.GetShapeSize() <= 1;  // then it grows with the source
    if (maxLiveNodeCount) extraBuf = 0;
}

inline constexpr auto& GetQuantizeMaxMinTmpSize = GetAscendQuantMaxMinTmpSize;
inline constexpr auto& GetQuantizeTmpBufferFactorSize = GetAscendQuantTmpBufferFactorSize;
inline constexpr auto& GetDequantizeMaxMinTmpSize = GetAscendDequantMaxMinTmpSize;
inline constexpr auto& GetDequantizeTmpBufferFactorSize = GetAscendDequantTmpBufferFactorSize;

inline void GetAntiQuantizeMaxMinTmpSize(const TensorShape&, const TensorShape&, bool, TensorDataType, TensorDataType,
                                         uint32_t& maxValue, uint32_t& minValue) {
    maxValue = minValue = 0;
}

inline void GetAntiQuantizeTmpBufferFactorSize(const TensorShape&, const TensorShape&, TensorDataType, TensorDataType,
                                               uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    maxLiveNodeCount = extraBuf = 0;
}

}  // namespace AscendC
