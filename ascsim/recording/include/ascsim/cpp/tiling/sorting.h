// Sorts: the host side.
#pragma once

#include "ascsim/cpp/libraries/sorting/sizes.h"
#include "ascsim/cpp/tiling/shapes.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t, uint32_t) { return 0; }

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t elemCount, uint32_t) {
    return elemCount * ascsim::libraries::SORT_RECORD;
}

inline void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType valueType, TensorDataType indexType,
                                 bool isReuseSource, const SortConfig& config, uint32_t& maxValue, uint32_t& minValue) {
    int size = ge::GetSizeByDataType(valueType), index_size = ge::GetSizeByDataType(indexType);
    if (!ascsim::libraries::accepts(size > 0 && (!config.hasSrcIndex || (config.hasDstIndex && index_size >= 4)),
                                    __func__, "`Sort` does not take these types and indices")) {
        return;
    }
    maxValue = minValue =
        ascsim::libraries::sort_scratch(config, srcShape.GetShapeSize(), size, index_size, isReuseSource);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t inner, uint32_t outter, bool,
                                 bool isInitIndex, TopKMode mode, bool isLargest, uint32_t dataTypeSize,
                                 uint32_t& maxValue, uint32_t& minValue) {
    ascsim::libraries::TopKShape shape{outter,      inner,    0, dataTypeSize, mode == TopKMode::TOPK_NSMALL,
                                       isInitIndex, isLargest};
    maxValue = minValue = shape.merge_scratch();
    return true;
}

// For the 950's `RADIX_SELECT`.
inline bool GetTopKMaxMinTmpSize(uint32_t inner, uint32_t outter, uint32_t k, bool isReuseSource, bool isInitIndex,
                                 TopKMode mode, bool isLargest, TensorDataType dataType, const TopKConfig& config,
                                 uint32_t& maxValue, uint32_t& minValue) {
    int size = ge::GetSizeByDataType(dataType);
    if (!ascsim::IS_950 || config.algo != TopKAlgo::RADIX_SELECT || size <= 0) return false;
    bool is_unsigned =
        dataType == ge::DT_UINT8 || dataType == ge::DT_UINT16 || dataType == ge::DT_UINT32 || dataType == ge::DT_UINT64;
    ascsim::libraries::TopKShape shape{outter,      inner,    k, uint32_t(size), mode == TopKMode::TOPK_NSMALL,
                                       isInitIndex, isLargest};
    maxValue = minValue = shape.radix_scratch(is_unsigned, isReuseSource, config.sorted);
    return true;
}

// Sets the fields that the kernel side reads, and the sizes that a kernel may want for its buffers.
inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC&, uint32_t inner, uint32_t outter, uint32_t k,
                           uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest, TopkTiling& tiling) {
    if (!dataTypeSize) return false;
    ascsim::libraries::TopKShape shape{outter,      inner,    k, dataTypeSize, mode == TopKMode::TOPK_NSMALL,
                                       isInitIndex, isLargest};
    tiling = {};
    tiling.tmpLocalSize = shape.merge_scratch() / dataTypeSize;
    tiling.allDataSize = outter * inner;
    tiling.sortRepeat = inner / ascsim::libraries::SORT_RUN;
    tiling.kAlignFourBytes = AlignUp(k, 8), tiling.kAlignTwoBytes = AlignUp(k, 16);
    tiling.maskVreducev2FourBytes = 2 * k;
    return true;
}

}  // namespace AscendC
