// The host side of `LayerNorm`, `Normalize`, `DeepNorm`, `RmsNorm` and Welford's calls.
#pragma once

#include "ascsim/cpp/tiling/normalisations/rounds.h"

namespace AscendC {

inline void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                      uint32_t& maxValue, uint32_t& minValue) {
    using namespace ascsim::normalisations;
    Layers shape(srcShape);
    moment_sizes(shape.rows(), shape.columns, typeSize, isReuseSource).tell(maxValue, minValue);
}

inline void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     bool isReuseSource, LayerNormTiling& tiling) {
    using namespace ascsim::normalisations;
    Layers shape(srcShape, 4);
    Rounds rounds = rounds_with_moments(shape.rows(), shape.columns, stackBufferSize, typeSize, isReuseSource);
    if (!rounds.rows_each) return;
    shape.describe(tiling), rounds.describe_with_moments(tiling);
    tiling.lastDimValueBack = 1.0f / shape.original_columns;
}

// The older, misspelt name.
inline void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      bool isReuseSource, LayerNormTiling& tiling) {
    GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, tiling);
}

inline void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeU, uint32_t typeSizeT,
                                      bool /* isReuseSource */, bool /* isComputeRstd */, bool /* isOnlyOutput */,
                                      uint32_t& maxValue, uint32_t& minValue) {
    using namespace ascsim::normalisations;
    uint32_t columns = AlignUp(srcShape.GetDim(1), ascsim::block_elements(typeSizeT));
    normalize_sizes(srcShape.GetDim(0), columns, typeSizeU).tell(maxValue, minValue);
}

// For the `LayerNorm` that returns rstd. R is the last axis on the 950, and the second on A2 and A3.
inline void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /* isReuseSource */,
                                      bool isComputeRstd, bool /* isOnlyOutput */, uint32_t& maxValue,
                                      uint32_t& minValue) {
    using namespace ascsim::normalisations;
    std::vector<uint32_t> extents = extents_of(srcShape, ascsim::IS_950 ? 1 : 2, "[A, R]");
    uint32_t columns = AlignUp(ascsim::IS_950 ? extents.back() : extents[1], ascsim::block_elements(typeSize));
    rstd_sizes(extents[0], columns, typeSize, isComputeRstd).tell(maxValue, minValue);
}

inline void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     bool /* isReuseSource */, bool /* isComputeRstd */,
                                     LayerNormSeparateTiling& tiling) {
    using namespace ascsim::normalisations;
    std::vector<uint32_t> extents = extents_of(srcShape, ascsim::IS_950 ? 1 : 2, "[A, R]");
    if (ascsim::IS_950) {
        // Sums fold a row onto its head, a power of two. They are scaled by the next one, and then corrected.
        uint32_t columns = extents.back(), exponent = 31 - __builtin_clz(std::max(columns, 64u)), head = 1u << exponent;
        float scale = head < columns ? 2 * head : head;
        tiling.rLength = columns, tiling.rHeadLength = head, tiling.oneTmpSize = exponent;
        tiling.k2Rec = 1 / scale, tiling.k2RRec = scale / columns;
        return;
    }
    uint32_t rows = extents[0], columns = extents[1];
    Rounds rounds(rows, AlignUp(columns, ascsim::block_elements(typeSize)), stackBufferSize, whole_blocks(rows), 2);
    if (!rounds.rows_each) return;
    rounds.describe(tiling);
    tiling.aLength = rows, tiling.rLength = columns, tiling.rValueBack = 1.0f / columns;
    tiling.arCurLength = rounds.size(), tiling.aCurLength = rounds.rows_each;
}

inline bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                     bool isBasicBlock, uint32_t& maxValue, uint32_t& minValue) {
    if (isBasicBlock && !ascsim::normalisations::Layers(srcShape).is_basic_block()) return false;
    GetLayerNormMaxMinTmpSize(srcShape, typeSize, isReuseSource, maxValue, minValue);
    return true;
}

inline bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                  uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                                  DeepNormTiling& tiling) {
    using namespace ascsim::normalisations;
    Layers shape(srcShape);
    if (!shape.take_original(originSrcShape, typeSize) || !shape.rows() || shape.columns > 2040) return false;
    if (isBasicBlock && (!shape.is_basic_block() || shape.original_columns != shape.columns)) return false;
    if (stackBufferSize < moment_sizes(shape.rows(), shape.columns, typeSize, isReuseSource).least) return false;
    Rounds rounds = rounds_with_moments(shape.rows(), shape.columns, stackBufferSize, typeSize, isReuseSource);
    if (isBasicBlock) rounds.keep_whole_eights();
    shape.describe(tiling), rounds.describe_with_moments(tiling);
    tiling.lastDimValueBack = 1.0f / shape.original_columns;
    return true;
}

inline bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                    uint32_t& minValue, bool isBasicBlock = false) {
    using namespace ascsim::normalisations;
    Layers shape(srcShape);
    if (isBasicBlock && !shape.is_basic_block()) return false;
    rms_sizes(shape.rows(), shape.columns, typeSize).tell(maxValue, minValue);
    return true;
}

inline bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                 uint32_t stackBufferByteSize, uint32_t typeSize, RmsNormTiling& tiling,
                                 bool isBasicBlock = false) {
    using namespace ascsim::normalisations;
    if (srcShape.GetDimNum() != 3) return false;
    Layers shape(srcShape);
    if (!shape.take_original(originSrcShape, typeSize) || (isBasicBlock && !shape.is_basic_block())) return false;
    // Each row of a round also has its sum there.
    Rounds rounds(shape.rows(), shape.columns, stackBufferByteSize, 0, rms_copies(typeSize));
    if (!isBasicBlock) rounds.rows_each = std::min<uint32_t>(rounds.rows_each, MAX_REPEAT_TIMES);
    while (rounds.copies * rounds.size() + whole_blocks(rounds.rows_each) > rounds.floats) --rounds.rows_each;
    if (!rounds.rows_each) return false;
    if (isBasicBlock) rounds.keep_whole_eights();
    shape.describe(tiling);
    tiling.reciprocalOfHLength = 1.0 / shape.original_columns;
    tiling.mainBshLength = rounds.size(), tiling.mainBsLength = rounds.rows_each;
    tiling.mainBsLengthAlign = whole_blocks(rounds.rows_each);
    tiling.loopRound = rounds.count(), tiling.inputTailPos = rounds.count() * rounds.size();
    tiling.tailBshLength = rounds.tail_size(), tiling.tailBsLength = rounds.tail_rows();
    return true;
}

inline void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeT, uint32_t /* typeSizeU */,
                                          bool isReuseSource, bool /* isInplace */, uint32_t& maxValue,
                                          uint32_t& minValue) {
    using namespace ascsim::normalisations;
    welford_update_sizes(srcShape.GetShapeSize(), typeSizeT, isReuseSource).tell(maxValue, minValue);
}

inline void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /* typeSize */,
                                            bool /* isReuseSource */, uint32_t& maxValue, uint32_t& minValue) {
    using namespace ascsim::normalisations;
    welford_finalize_sizes(extents_of(srcShape, 1, "[abLength]").back()).tell(maxValue, minValue);
}

}  // namespace AscendC
