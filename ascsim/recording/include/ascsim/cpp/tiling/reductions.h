// Reductions: the host side.
#pragma once

#include <algorithm>

#include "ascsim/cpp/libraries/normalisations/reduce_pattern.h"
#include "ascsim/cpp/libraries/reductions/sizes.h"
#include "ascsim/cpp/tiling/shapes.h"

namespace AscendC {

#define ASCSIM_REDUCTION_SIZES(NAME, KIND)                                                               \
    inline void NAME(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern, bool,  \
                     bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {                       \
        using namespace ascsim::libraries;                                                               \
        int size = ge::GetSizeByDataType(dataType);                                                      \
        bool fits = srcShape.GetDimNum() == 2 && pattern <= ReducePattern::RA && size > 0;               \
        if (!accepts(fits, #NAME, "it takes a matrix of numbers, and the pattern AR or RA")) return;     \
        ReducedMatrix matrix{uint32_t(srcShape.GetDim(0)), uint32_t(srcShape.GetDim(1)), uint32_t(size), \
                             pattern == ReducePattern::AR};                                              \
        maxValue = minValue = reduction_scratch(Reduction::KIND, matrix, isReuseSource);                 \
    }
ASCSIM_REDUCTION_SIZES(GetReduceSumMaxMinTmpSize, SUM)
ASCSIM_REDUCTION_SIZES(GetReduceMeanMaxMinTmpSize, MEAN)
ASCSIM_REDUCTION_SIZES(GetReduceProdMaxMinTmpSize, PRODUCT)
ASCSIM_REDUCTION_SIZES(GetReduceMaxMaxMinTmpSize, MAXIMUM)
ASCSIM_REDUCTION_SIZES(GetReduceMinMaxMinTmpSize, MINIMUM)
ASCSIM_REDUCTION_SIZES(GetReduceAnyMaxMinTmpSize, ANY)
ASCSIM_REDUCTION_SIZES(GetReduceAllMaxMinTmpSize, ALL)
#undef ASCSIM_REDUCTION_SIZES

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool, uint32_t& maxSize, uint32_t& minSize) {
    maxSize = minSize = ascsim::libraries::sum_scratch(n, typeSize);
}

inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool, uint32_t& maxSize,
                                 uint32_t& minSize) {
    if (!ascsim::libraries::accepts(srcTypeSize == 2 || srcTypeSize == 4, __func__, "`srcTypeSize` is 2 or 4")) return;
    maxSize = minSize = ascsim::libraries::mean_scratch(n, srcTypeSize, accTypeSize);
}

inline void GetMeanTmpBufferFactorSize(uint32_t, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) {
    maxLiveNodeCount = 1, extraBuffer = 0;
}

inline void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                         uint32_t& maxValue, uint32_t& minValue) {
    uint32_t part = std::max<uint32_t>(AlignUp(srcShape.GetShapeSize(), 32) * typeSize, ONE_REPEAT_BYTE_SIZE);
    maxValue = minValue = ascsim::libraries::xor_sum_parts(isReuseSource) * part;
}

}  // namespace AscendC
