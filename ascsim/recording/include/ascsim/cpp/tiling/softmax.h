// The softmax family: the host side. The sizes are the vendor's, and are counted in floats until they are returned.
#pragma once

#include <algorithm>

#include "ascsim/cpp/libraries/softmax/steps.h"
#include "ascsim/cpp/tiling/shapes.h"

namespace ascsim::softmax {

// All axes but the last are the rows.
inline Extents extents_of(const AscendC::TensorShape& shape) {
    if (shape.GetShapeSize() <= 0) return {0, 0};
    int64_t columns = shape.GetDim(shape.GetDimNum() - 1);
    return {uint32_t(shape.GetShapeSize() / columns), uint32_t(columns)};
}

// What a row needs on A2 and A3. The tilings of the 950 are made by the same.
inline uint32_t plain_row(Extents shape, uint32_t size) { return block_elements(size) + shape.columns + REPEAT_FLOATS; }

inline uint32_t flash_row(Extents shape, uint32_t size, bool is_update) {
    return is_update ? 4 * block_elements(size) + 2 * shape.columns : plain_row(shape, size);
}

inline uint32_t gradient_row(Extents shape, uint32_t size, bool only_sums) {
    if (size == 2) return plain_row(shape, size) + block_elements(size) + 2 * shape.columns;
    return plain_row(shape, size) + (only_sums ? 0 : BLOCK_FLOATS);
}

// A basic block of 1024 columns is reduced in two halves.
inline uint32_t host_flash_v2_row(Extents shape, uint32_t size, uint32_t statistic_size, bool is_basic_block) {
    uint32_t row = flash_v2_row(shape.columns, size, block_elements(statistic_size), is_basic_block);
    return row + (is_basic_block && shape.columns == 1024 ? REPEAT_FLOATS : 0);
}

inline uint32_t flash_v3_row(Extents shape, uint32_t statistic_size) {
    return 5 * block_elements(statistic_size) + 2 * shape.columns + REPEAT_FLOATS;
}

// The 950 takes all rows at once, each with `beside` floats more. It needs no less than a few registers' worth.
inline uint32_t whole_matrix(Extents shape, uint32_t beside, uint32_t beside_at_least = BLOCK_FLOATS) {
    uint32_t fixed = 4 * REPEAT_FLOATS + AscendC::AlignUp(shape.rows, BLOCK_FLOATS);
    return shape.rows * shape.columns + std::max(shape.rows * beside, shape.rows * beside_at_least + fixed);
}

inline uint32_t flash_v2_update_on_950(Extents shape, uint32_t size, uint32_t statistic_size) {
    uint32_t per_block = block_elements(statistic_size);
    if (size == 4) return AscendC::AlignUp(shape.rows, REPEAT_FLOATS) + shape.rows * 2 * per_block;
    uint32_t row = (statistic_size == 2 ? 2 : 3) * per_block + shape.columns;
    return 2 * AscendC::AlignUp(shape.rows, REPEAT_FLOATS) + shape.rows * row;
}

template <class Tiling = SoftMaxTiling>
Tiling tiling_by_row(Extents shape, uint32_t size, uint32_t bytes, uint32_t row) {
    return tiling_of<Tiling>(shape, block_elements(size), basic_block_rows(shape, bytes / sizeof(float) / row));
}

}  // namespace ascsim::softmax

namespace AscendC {

inline uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /* isReuseSource */) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    if (ascsim::IS_950) return sizeof(float) * whole_matrix(shape, ascsim::block_elements(dataTypeSize));
    return sizeof(float) * plain_row(shape, dataTypeSize);
}

inline uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /* isReuseSource */) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    if (ascsim::IS_950)
        return sizeof(float) * whole_matrix(shape, ascsim::block_elements(dataTypeSize) + REPEAT_FLOATS);
    return sizeof(float) * shape.rows * plain_row(shape, dataTypeSize);
}

inline void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                              SoftMaxTiling& tiling) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    tiling = tiling_by_row(shape, dataTypeSize, localWorkSpaceSize, plain_row(shape, dataTypeSize));
}

inline bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t dataTypeSize = 2) {
    return tiling.tailM == 0 && tiling.srcK * dataTypeSize >= 256 && tiling.srcK < 2048 && tiling.srcK % 64 == 0;
}

inline uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isReuseSource) {
    return GetSoftMaxMinTmpSize(srcShape, dataTypeSize, isReuseSource);
}

inline uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isReuseSource) {
    return GetSoftMaxMaxTmpSize(srcShape, dataTypeSize, isReuseSource);
}

inline void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                                 LogSoftMaxTiling& tiling) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    tiling = tiling_by_row<LogSoftMaxTiling>(shape, dataTypeSize, localWorkSpaceSize, plain_row(shape, dataTypeSize));
}

inline uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                          bool isReuseSource) {
    using namespace ascsim::softmax;
    if (!isUpdate) return GetSoftMaxMinTmpSize(srcShape, dataTypeSize, isReuseSource);
    Extents shape = extents_of(srcShape);
    if (ascsim::IS_950) return sizeof(float) * shape.rows * (ascsim::block_elements(dataTypeSize) + shape.columns);
    return sizeof(float) * flash_row(shape, dataTypeSize, true);
}

inline uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                          bool isReuseSource) {
    using namespace ascsim::softmax;
    if (!isUpdate) return GetSoftMaxMaxTmpSize(srcShape, dataTypeSize, isReuseSource);
    Extents shape = extents_of(srcShape);
    return sizeof(float) * shape.rows * flash_row(shape, dataTypeSize, !ascsim::IS_950);
}

inline void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                                   SoftMaxTiling& tiling, bool isUpdate = false) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    tiling = tiling_by_row(shape, dataTypeSize, localWorkSpaceSize, flash_row(shape, dataTypeSize, isUpdate));
}

inline uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isFront,
                                         bool /* isReuseSource */) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    if (ascsim::IS_950) return sizeof(float) * (isFront ? 1 : 2) * AlignUp(shape.rows, REPEAT_FLOATS);
    return sizeof(float) * gradient_row(shape, dataTypeSize, isFront);
}

inline uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isFront,
                                         bool /* isReuseSource */) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    return sizeof(float) * shape.rows * gradient_row(shape, dataTypeSize, isFront);
}

inline void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                                  SoftMaxTiling& tiling, bool isFront = false) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    tiling = tiling_by_row(shape, dataTypeSize, localWorkSpaceSize, gradient_row(shape, dataTypeSize, isFront));
}

inline uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                            bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    if (ascsim::IS_950) {
        if (isUpdate) return sizeof(float) * flash_v2_update_on_950(shape, dataTypeSize1, dataTypeSize2);
        return sizeof(float) * whole_matrix(shape, ascsim::block_elements(dataTypeSize2), isBasicBlock ? 4 : 8);
    }
    bool is_basic = isBasicBlock && shape.columns % REPEAT_FLOATS == 0;
    uint32_t rows = is_basic ? BLOCK_FLOATS : 1;
    if (isFlashOutputBrc) rows = std::min(ascsim::block_elements(dataTypeSize1), shape.rows);
    return sizeof(float) * rows * host_flash_v2_row(shape, dataTypeSize1, dataTypeSize2, is_basic);
}

inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                            bool isUpdate, bool isBasicBlock = false,
                                            bool /* isFlashOutputBrc */ = false) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    bool is_basic = isBasicBlock && shape.is_basic_block();
    if (ascsim::IS_950) {
        if (!isUpdate) return GetSoftMaxMaxTmpSize(srcShape, dataTypeSize2, false);
        if (shape.rows <= 2) return sizeof(float) * flash_v2_update_on_950(shape, dataTypeSize1, dataTypeSize2);
        uint32_t per_block = ascsim::block_elements(dataTypeSize2);
        return sizeof(float) * shape.rows * flash_v2_row(shape.columns, dataTypeSize1, per_block, is_basic);
    }
    while (is_basic && shape.rows * shape.columns >= 256 * REPEAT_FLOATS) shape.rows /= 2;
    return sizeof(float) * shape.rows * host_flash_v2_row(shape, dataTypeSize1, dataTypeSize2, is_basic);
}

inline void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                     uint32_t localWorkSpaceSize, SoftMaxTiling& tiling, bool /* isUpdate */,
                                     bool isBasicBlock = false, bool isFlashOutputBrc = false) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    bool is_basic = isBasicBlock && shape.is_basic_block();
    uint32_t fitting =
        localWorkSpaceSize / sizeof(float) / host_flash_v2_row(shape, dataTypeSize1, dataTypeSize2, is_basic);
    tiling = tiling_of(shape, ascsim::block_elements(dataTypeSize2),
                       flash_v2_rows(shape, fitting, dataTypeSize1, is_basic, isFlashOutputBrc));
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t /* dataTypeSize1 */,
                                           uint32_t dataTypeSize2, uint32_t& maxValue, uint32_t& minValue,
                                           bool isUpdate, bool /* isBasicBlock */ = false) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    uint32_t row = flash_v3_row(shape, dataTypeSize2);
    if (ascsim::IS_950) row = isUpdate ? plain_row(shape, dataTypeSize2) : shape.columns + REPEAT_FLOATS;
    ascsim::ScratchSizes::of_floats(ascsim::IS_950 ? shape.rows * row : row, shape.rows * row).tell(maxValue, minValue);
}

inline void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t /* dataTypeSize1 */, uint32_t dataTypeSize2,
                                     uint32_t localWorkSpaceSize, SoftMaxTiling& tiling, bool /* isUpdate */,
                                     bool /* isBasicBlock */ = false) {
    using namespace ascsim::softmax;
    Extents shape = extents_of(srcShape);
    uint32_t fitting = localWorkSpaceSize / sizeof(float) / flash_v3_row(shape, dataTypeSize2);
    tiling = tiling_of(shape, ascsim::block_elements(dataTypeSize2), step_rows(shape, fitting));
}

}  // namespace AscendC
