// The host side of `LayerNormGrad` and `LayerNormGradBeta`.
#pragma once

#include "ascsim/cpp/tiling/normalisations/rounds.h"

namespace AscendC {

inline void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                          uint32_t& maxValue, uint32_t& minValue) {
    using namespace ascsim::normalisations;
    Layers shape(srcShape);
    gradient_sizes(shape.rows(), shape.columns, typeSize, isReuseSource).tell(maxValue, minValue);
}

inline void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                         bool isReuseSource, LayerNormGradTiling& tiling) {
    using namespace ascsim::normalisations;
    Layers shape(srcShape, 4);
    Rounds rounds(shape.rows(), shape.columns, stackBufferSize, 0, gradient_copies(typeSize, isReuseSource));
    if (ascsim::IS_950) rounds.rows_each = 1;
    if (!rounds.rows_each) return;
    shape.describe(tiling);
    tiling.stackBufferSize = stackBufferSize, tiling.oneCalSize = rounds.size(), tiling.nohCalSize = rounds.rows_each;
    tiling.loopNum = rounds.count(), tiling.tailSize = rounds.tail_size(), tiling.nohTailSize = rounds.tail_rows();
    const float shares[] = {1.0f / shape.original_columns, 2.0f / shape.original_columns};
    memcpy(&tiling.lastDimValueBack, &shares[0], sizeof(float));
    memcpy(&tiling.lastDimValueBackMulTwo, &shares[1], sizeof(float));

    uint32_t end = 0;
    auto place = [&](uint32_t& position, uint32_t& size, bool is_used = true) {
        size = rounds.size();
        position = is_used ? std::exchange(end, end + size) : 0;
    };
    bool has_copies = !isReuseSource || typeSize == 2;
    place(tiling.tmpTensorBSHPos, tiling.tmpTensorBSHSize);
    place(tiling.pdVarTensorPos, tiling.pdVarTensorSize);
    place(tiling.pdMeanTensorPos, tiling.pdMeanTensorSize);
    place(tiling.x1TensorPos, tiling.x1TensorSize, has_copies);
    place(tiling.x2TensorPos, tiling.x2TensorSize, has_copies);
    place(tiling.x3TensorPos, tiling.x3TensorSize);
    place(tiling.tmpTensorPos, tiling.tmpTensorSize, typeSize == 2);
    place(tiling.tmpTensor1Pos, tiling.tmpTensor1Size, typeSize == 2);
    place(tiling.tmpTensor2Pos, tiling.tmpTensor2Size, typeSize == 2);
}

inline void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /* isReuseSource */,
                                              uint32_t& maxValue, uint32_t& minValue) {
    using namespace ascsim::normalisations;
    Layers shape(srcShape);
    weight_gradient_sizes(shape.rows(), shape.columns, typeSize).tell(maxValue, minValue);
}

inline void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                             bool /* isReuseSource */, LayerNormGradBetaTiling& tiling) {
    using namespace ascsim::normalisations;
    Layers shape(srcShape, 4);
    bool widens = typeSize == 2;  // then both results and both sources have a place as floats
    Rounds rounds(shape.rows(), shape.columns, stackBufferSize, widens ? 2 * shape.columns : 0, widens ? 2 : 1);
    if (!rounds.rows_each) return;
    shape.describe(tiling);
    tiling.stackBufferSize = rounds.floats, tiling.numberOfTmpBuf = rounds.copies;
    tiling.bsLength = shape.rows(), tiling.bshLength = shape.rows() * shape.columns;
    tiling.oneCalSize = tiling.bshCurLength = rounds.size(), tiling.bsCurLength = rounds.rows_each;
    tiling.loopRound = rounds.count(), tiling.inputTailPos = rounds.count() * rounds.size();
    tiling.inputTailSize = rounds.tail_size(), tiling.bsTailSize = rounds.tail_rows();
    tiling.gammaTempTensorPos = 0, tiling.betaTempTensorPos = rounds.reserved / 2;
    tiling.inputDyTmpTensorPos = rounds.reserved;
    tiling.resForGammaTmpTensorPos = widens ? rounds.reserved + rounds.size() : 0;
}

}  // namespace AscendC
