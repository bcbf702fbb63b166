// The host side of `GroupNorm` and `BatchNorm`.
#pragma once

#include "ascsim/cpp/tiling/normalisations/rounds.h"

namespace ascsim::normalisations {

// A tiling with only its shape. Each channel is padded to whole blocks.
inline GroupNormTiling groups_of(const AscendC::TensorShape& shape, uint32_t size, uint32_t groups) {
    std::vector<uint32_t> extents = extents_of(shape, 4, "[N, C, H, W]");
    if (groups == 0 || extents[1] % groups) {
        fail("range", Message("`groupNum` is %u, but it must divide the %u channels", groups, extents[1]));
    }
    GroupNormTiling tiling;
    tiling.n = extents[0], tiling.c = extents[1], tiling.hw = extents[2] * extents[3];
    tiling.g = groups, tiling.d = tiling.c / groups, tiling.factor = 1.0f / (tiling.d * tiling.hw);
    tiling.hwAlignSize = AscendC::AlignUp(tiling.hw, block_elements(size));
    tiling.dhwAlignSize = tiling.d * tiling.hwAlignSize;
    return tiling;
}

// `BatchNorm` reduces over B, so its columns are S and H together.
struct Batch {
    uint32_t rows, columns, fewest_columns;

    Batch(const AscendC::TensorShape& shape, const AscendC::TensorShape& original, uint32_t size, bool is_basic_block)
        : rows(Layers(original).batches),
          columns(Layers(shape).sequence * Layers(shape).columns),
          fewest_columns(is_basic_block ? 64 : block_elements(size)) {}
};

}  // namespace ascsim::normalisations

namespace AscendC {

inline void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                      uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue) {
    using namespace ascsim::normalisations;
    GroupNormTiling shape = groups_of(srcShape, typeSize, groupNum);
    moment_sizes(shape.n * shape.g, shape.dhwAlignSize, typeSize, isReuseSource).tell(maxValue, minValue);
}

// It never chooses the vendor's code for small shapes.
inline void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     bool isReuseSource, uint32_t groupNum, GroupNormTiling& tiling) {
    using namespace ascsim::normalisations;
    GroupNormTiling shape = groups_of(srcShape, typeSize, groupNum);
    Rounds rounds =
        rounds_with_moments(shape.n * shape.g, shape.dhwAlignSize, stackBufferSize, typeSize, isReuseSource);
    // Halves of gamma and beta are widened in one of the buffers.
    if (!rounds.rows_each || (typeSize == 2 && rounds.size() < shape.c)) return;
    rounds.describe_with_moments(tiling = shape);
}

inline bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t typeSize,
                                      bool /* isReuseSource */, uint32_t& maxValue, uint32_t& minValue,
                                      bool isBasicBlock = false) {
    using namespace ascsim::normalisations;
    Batch batch(srcShape, originSrcShape, typeSize, isBasicBlock);
    if (isBasicBlock && (batch.rows % 8 || batch.columns % 64)) return false;
    batch_sizes(batch.rows, batch.columns, batch.fewest_columns).tell(maxValue, minValue);
    return true;
}

inline bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                     uint32_t stackBufferByteSize, uint32_t typeSize, bool isReuseSource,
                                     BatchNormTiling& tiling, bool isBasicBlock = false) {
    using namespace ascsim::normalisations;
    uint32_t most, least;
    if (srcShape.GetDimNum() != 3 || originSrcShape.GetDimNum() != 3) return false;
    if (!GetBatchNormMaxMinTmpSize(srcShape, originSrcShape, typeSize, isReuseSource, most, least, isBasicBlock))
        return false;
    Batch batch(srcShape, originSrcShape, typeSize, isBasicBlock);
    if (stackBufferByteSize < least || batch.columns % batch.fewest_columns) return false;
    // Its rounds divide the columns, so here those take the place of rows.
    Rounds rounds(batch.columns, batch.rows, stackBufferByteSize, typeSize == 4 ? 0 : 2 * batch.columns, 3);
    rounds.rows_each -= rounds.rows_each % batch.fewest_columns;
    if (!rounds.rows_each) return false;
    rounds.describe_buffers(tiling);
    tiling.originalBLength = batch.rows, tiling.firstDimValueBack = 1.0f / batch.rows;
    tiling.meanTmpPos = 0, tiling.varianceTmpPos = batch.columns, tiling.inputTailPos = tiling.meanVarTailPos;
    tiling.bshCurLength = rounds.size(), tiling.shCurLength = rounds.rows_each;
    tiling.shCurLengthBlockNum = rounds.rows_each / ONE_BLK_FLOAT_NUM;
    tiling.castHalfRepStride = HALF_DEFAULT_REPEAT_STRIDE,
    tiling.castHalfOutRepStride = batch.columns / ONE_BLK_HALF_NUM;
    return true;
}

}  // namespace AscendC
