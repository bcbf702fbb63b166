// The shapes and options that the softmax family takes.
#pragma once

#include "ascsim/cpp/libraries/softmax/steps.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    bool isCheckTiling;
    uint32_t oriSrcM, oriSrcK;
    SoftmaxMode mode;

    constexpr SoftmaxConfig(bool isCheckTiling, uint32_t oriSrcM = 0, uint32_t oriSrcK = 0,
                            SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(isCheckTiling), oriSrcM(oriSrcM), oriSrcK(oriSrcK), mode(mode) {}
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

// The rows and columns in UB, and those without padding.
struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
    uint32_t loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375;
};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shapeInfo, uint32_t dataTypeSize1,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 bool /* isUpdate */ = false, bool isBasicBlock = false,
                                                 bool isDataFormatNZ = false, bool isFlashOutputBrc = false) {
    using namespace ascsim::softmax;
    Extents shape{shapeInfo.srcM, shapeInfo.srcK};
    uint32_t per_block = ascsim::block_elements(dataTypeSize2);
    bool is_basic = isBasicBlock && !isDataFormatNZ && shape.is_basic_block();
    uint32_t row =
        isDataFormatNZ ? shape.columns + 48 : flash_v2_row(shape.columns, dataTypeSize1, per_block, is_basic);
    uint32_t fitting = localWorkSpaceSize / sizeof(float) / row;
    return tiling_of(shape, per_block, flash_v2_rows(shape, fitting, dataTypeSize1, is_basic, isFlashOutputBrc));
}

}  // namespace AscendC
