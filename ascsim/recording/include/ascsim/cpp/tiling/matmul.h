// The Matmul library: the host side.
#pragma once

#include "ascsim/cpp/tiling/matmul/base.h"

namespace matmul_tiling {

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    bool EnableL1BankConflictOptimise() { return fits_halves_of_l1(); }
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t cores) { return set<int64_t>(request_.cores, cores); }
    virtual int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
        return set_positive(&Axis::single, m, n, k);
    }
    virtual int32_t SetSingleRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                                   int32_t least_n = -1, int32_t least_k = -1) {
        set_axes(&Axis::most_single, most_m, most_n, most_k);
        return set_axes(&Axis::least_single, least_m, least_n, least_k);
    }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return set_positive(&Axis::single_unit, m, n, k); }
    void EnableMultiCoreSplitK(bool splits_k) { request_.splits_k = splits_k; }
    void SetSplitK(bool splits_k) { EnableMultiCoreSplitK(splits_k); }

    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) {
        std::tie(m, n, k) = std::tie(tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK);
        return 0;
    }
    int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) {
        return count_cores(request_.m.length(), request_.n.length(), cores, along_m, along_n);
    }
    bool EnableL1BankConflictOptimise() { return fits_halves_of_l1(); }
};

// It plans for one core.
class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& batch_m, int32_t& batch_n) {
        batch_m = batch_n = 1;
        return count_cores(tiling_.M, tiling_.N, cores, along_m, along_n);
    }
};

}  // namespace matmul_tiling

// Raises `sizes` to what a tiling needs, so that one can gather the needs of several.
inline int32_t MatmulGetTmpBufSize(TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    sizes.l1Size = std::max(sizes.l1Size, tiling.shareL1Size);
    sizes.l0cSize = std::max(sizes.l0cSize, tiling.shareL0CSize);
    sizes.ubSize = std::max({sizes.ubSize, tiling.shareUbSize, 2 * tiling.transLength});
    return 0;
}

inline constexpr auto &MatmulGetTmpBufSizeV2 = MatmulGetTmpBufSize, &MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize,
                      &MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSize,
                      &BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize,
                      &BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSize;
