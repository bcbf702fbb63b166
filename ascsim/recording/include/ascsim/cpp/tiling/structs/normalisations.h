// The normalisations: the tiling data.
#pragma once

#include "ascsim/cpp/tiling/structs/declaring.h"

// How the scratch space is divided, in floats, and how the rows are divided into rounds and a tail.
#define ASCSIM_ROUND_FIELDS                          \
    ASCSIM_TILING_FIELD(uint32_t, varianceTmpPos)    \
    ASCSIM_TILING_FIELD(uint32_t, varianceTmpSize)   \
    ASCSIM_TILING_FIELD(uint32_t, tmpBufSize)        \
    ASCSIM_TILING_FIELD(uint32_t, oneTmpSize)        \
    ASCSIM_TILING_FIELD(uint32_t, firstTmpStartPos)  \
    ASCSIM_TILING_FIELD(uint32_t, secondTmpStartPos) \
    ASCSIM_TILING_FIELD(uint32_t, thirdTmpStartPos)  \
    ASCSIM_TILING_FIELD(uint32_t, loopRound)         \
    ASCSIM_TILING_FIELD(uint32_t, inputRoundSize)    \
    ASCSIM_TILING_FIELD(uint32_t, inputTailSize)     \
    ASCSIM_TILING_FIELD(uint32_t, inputTailPos)      \
    ASCSIM_TILING_FIELD(uint32_t, meanVarRoundSize)  \
    ASCSIM_TILING_FIELD(uint32_t, meanVarTailSize)   \
    ASCSIM_TILING_FIELD(uint32_t, meanVarTailPos)

#define ASCSIM_MOMENT_FIELDS                      \
    ASCSIM_TILING_FIELD(uint32_t, inputXSize)     \
    ASCSIM_TILING_FIELD(uint32_t, meanVarSize)    \
    ASCSIM_TILING_FIELD(uint32_t, numberOfTmpBuf) \
    ASCSIM_TILING_FIELD(uint32_t, meanTmpPos)     \
    ASCSIM_TILING_FIELD(uint32_t, meanTmpSize)    \
    ASCSIM_ROUND_FIELDS                           \
    ASCSIM_TILING_FIELD(uint32_t, bshCurLength)   \
    ASCSIM_TILING_FIELD(uint32_t, bsCurLength)

#define ASCSIM_SHAPE_FIELDS                \
    ASCSIM_TILING_FIELD(uint32_t, bLength) \
    ASCSIM_TILING_FIELD(uint32_t, sLength) \
    ASCSIM_TILING_FIELD(uint32_t, hLength) \
    ASCSIM_TILING_FIELD(uint32_t, originalHLength)

ASCSIM_BEGIN_TILING(LayerNormTiling)
ASCSIM_SHAPE_FIELDS
ASCSIM_MOMENT_FIELDS
ASCSIM_TILING_FIELD(float, lastDimValueBack)
ASCSIM_END_TILING(LayerNormTiling)

ASCSIM_BEGIN_TILING(DeepNormTiling)
ASCSIM_SHAPE_FIELDS
ASCSIM_MOMENT_FIELDS
ASCSIM_TILING_FIELD(float, lastDimValueBack)
ASCSIM_END_TILING(DeepNormTiling)

ASCSIM_BEGIN_TILING(GroupNormTiling)
ASCSIM_TILING_FIELD(uint32_t, n)
ASCSIM_TILING_FIELD(uint32_t, c)
ASCSIM_TILING_FIELD(uint32_t, hw)
ASCSIM_TILING_FIELD(uint32_t, g)
ASCSIM_TILING_FIELD(uint32_t, d)
ASCSIM_TILING_FIELD(uint32_t, hwAlignSize)
ASCSIM_TILING_FIELD(uint32_t, dhwAlignSize)
ASCSIM_MOMENT_FIELDS
ASCSIM_TILING_FIELD(float, factor)
ASCSIM_TILING_FIELD(bool, smallShape)
ASCSIM_END_TILING(GroupNormTiling)

ASCSIM_BEGIN_TILING(LayerNormSeparateTiling)
ASCSIM_TILING_FIELD(uint32_t, aLength)
ASCSIM_TILING_FIELD(uint32_t, rLength)
ASCSIM_TILING_FIELD(uint32_t, halfAddRepeatTimes)
ASCSIM_TILING_FIELD(uint32_t, rHeadLength)
ASCSIM_TILING_FIELD(float, k2Rec)
ASCSIM_TILING_FIELD(float, k2RRec)
ASCSIM_TILING_FIELD(uint32_t, inputXSize)
ASCSIM_TILING_FIELD(uint32_t, meanVarSize)
ASCSIM_TILING_FIELD(uint32_t, numberOfTmpBuf)
ASCSIM_ROUND_FIELDS
ASCSIM_TILING_FIELD(uint32_t, arCurLength)
ASCSIM_TILING_FIELD(uint32_t, aCurLength)
ASCSIM_TILING_FIELD(float, rValueBack)
ASCSIM_END_TILING(LayerNormSeparateTiling)

ASCSIM_BEGIN_TILING(RmsNormTiling)
ASCSIM_SHAPE_FIELDS
ASCSIM_TILING_FIELD(float, reciprocalOfHLength)
ASCSIM_TILING_FIELD(uint32_t, mainBshLength)
ASCSIM_TILING_FIELD(uint32_t, mainBsLength)
ASCSIM_TILING_FIELD(uint32_t, mainBsLengthAlign)
ASCSIM_TILING_FIELD(uint32_t, loopRound)
ASCSIM_TILING_FIELD(uint32_t, inputTailPos)
ASCSIM_TILING_FIELD(uint32_t, tailBshLength)
ASCSIM_TILING_FIELD(uint32_t, tailBsLength)
ASCSIM_END_TILING(RmsNormTiling)

ASCSIM_BEGIN_TILING(BatchNormTiling)
ASCSIM_TILING_FIELD(uint32_t, originalBLength)
ASCSIM_TILING_FIELD(uint32_t, meanVarSize)
ASCSIM_TILING_FIELD(uint32_t, meanTmpPos)
ASCSIM_TILING_FIELD(uint32_t, varianceTmpPos)
ASCSIM_TILING_FIELD(uint32_t, tmpBufSize)
ASCSIM_TILING_FIELD(uint32_t, oneTmpSize)
ASCSIM_TILING_FIELD(uint32_t, firstTmpStartPos)
ASCSIM_TILING_FIELD(uint32_t, secondTmpStartPos)
ASCSIM_TILING_FIELD(uint32_t, thirdTmpStartPos)
ASCSIM_TILING_FIELD(uint32_t, loopRound)
ASCSIM_TILING_FIELD(uint32_t, inputTailSize)
ASCSIM_TILING_FIELD(uint32_t, inputTailPos)
ASCSIM_TILING_FIELD(uint32_t, meanVarTailSize)
ASCSIM_TILING_FIELD(uint32_t, meanVarTailPos)
ASCSIM_TILING_FIELD(uint32_t, bshCurLength)
ASCSIM_TILING_FIELD(uint32_t, shCurLength)
ASCSIM_TILING_FIELD(float, firstDimValueBack)
ASCSIM_TILING_FIELD(uint32_t, castHalfRepStride)
ASCSIM_TILING_FIELD(uint32_t, shCurLengthBlockNum)
ASCSIM_TILING_FIELD(uint32_t, castHalfOutRepStride)
ASCSIM_END_TILING(BatchNormTiling)

ASCSIM_BEGIN_TILING(LayerNormGradTiling)
ASCSIM_TILING_FIELD(uint32_t, stackBufferSize)
ASCSIM_SHAPE_FIELDS
ASCSIM_TILING_FIELD(uint32_t, oneCalSize)
ASCSIM_TILING_FIELD(uint32_t, nohCalSize)
ASCSIM_TILING_FIELD(uint32_t, loopNum)
ASCSIM_TILING_FIELD(uint32_t, tailSize)
ASCSIM_TILING_FIELD(uint32_t, nohTailSize)
ASCSIM_TILING_FIELD(uint32_t, tmpTensorBSHPos)
ASCSIM_TILING_FIELD(uint32_t, tmpTensorBSHSize)
ASCSIM_TILING_FIELD(uint32_t, pdVarTensorPos)
ASCSIM_TILING_FIELD(uint32_t, pdVarTensorSize)
ASCSIM_TILING_FIELD(uint32_t, pdMeanTensorPos)
ASCSIM_TILING_FIELD(uint32_t, pdMeanTensorSize)
ASCSIM_TILING_FIELD(uint32_t, x1TensorPos)
ASCSIM_TILING_FIELD(uint32_t, x1TensorSize)
ASCSIM_TILING_FIELD(uint32_t, x2TensorPos)
ASCSIM_TILING_FIELD(uint32_t, x2TensorSize)
ASCSIM_TILING_FIELD(uint32_t, x3TensorPos)
ASCSIM_TILING_FIELD(uint32_t, x3TensorSize)
ASCSIM_TILING_FIELD(uint32_t, tmpTensorPos)
ASCSIM_TILING_FIELD(uint32_t, tmpTensorSize)
ASCSIM_TILING_FIELD(uint32_t, tmpTensor1Pos)
ASCSIM_TILING_FIELD(uint32_t, tmpTensor1Size)
ASCSIM_TILING_FIELD(uint32_t, tmpTensor2Pos)
ASCSIM_TILING_FIELD(uint32_t, tmpTensor2Size)
ASCSIM_TILING_FIELD(uint32_t, lastDimValueBack)
ASCSIM_TILING_FIELD(uint32_t, lastDimValueBackMulTwo)
ASCSIM_END_TILING(LayerNormGradTiling)

ASCSIM_BEGIN_TILING(LayerNormGradBetaTiling)
ASCSIM_TILING_FIELD(uint32_t, stackBufferSize)
ASCSIM_SHAPE_FIELDS
ASCSIM_TILING_FIELD(uint32_t, bshLength)
ASCSIM_TILING_FIELD(uint32_t, bsLength)
ASCSIM_TILING_FIELD(uint32_t, oneCalSize)
ASCSIM_TILING_FIELD(uint32_t, numberOfTmpBuf)
ASCSIM_TILING_FIELD(uint32_t, loopRound)
ASCSIM_TILING_FIELD(uint32_t, inputTailSize)
ASCSIM_TILING_FIELD(uint32_t, inputTailPos)
ASCSIM_TILING_FIELD(uint32_t, bsTailSize)
ASCSIM_TILING_FIELD(uint32_t, bshCurLength)
ASCSIM_TILING_FIELD(uint32_t, bsCurLength)
ASCSIM_TILING_FIELD(uint32_t, gammaTempTensorPos)
ASCSIM_TILING_FIELD(uint32_t, betaTempTensorPos)
ASCSIM_TILING_FIELD(uint32_t, inputDyTmpTensorPos)
ASCSIM_TILING_FIELD(uint32_t, resForGammaTmpTensorPos)
ASCSIM_TILING_FIELD(uint32_t, reserved)
ASCSIM_END_TILING(LayerNormGradBetaTiling)

#undef ASCSIM_ROUND_FIELDS
#undef ASCSIM_MOMENT_FIELDS
#undef ASCSIM_SHAPE_FIELDS
