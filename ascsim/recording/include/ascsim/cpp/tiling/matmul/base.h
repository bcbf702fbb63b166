// What Matmul's three tiling classes share. A setter returns 0, or -1 if it refuses.
#pragma once

#include <cstdio>

#include "ascsim/cpp/tiling/matmul/planning.h"

namespace matmul_tiling {

class MatmulApiTilingBase {
public:
    MatmulApiTilingBase() = default;
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
        : MatmulApiTilingBase(info_of(platform)) {}
    explicit MatmulApiTilingBase(const PlatformInfo& platform) {
        auto& space = request_.space;
        std::tie(space.l1, space.l0c, space.ub, space.l0a, space.l0b) =
            std::tie(platform.l1Size, platform.l0CSize, platform.ubSize, platform.l0ASize, platform.l0BSize);
        whole_l1_ = space.l1;
        request_.is_950 = platform.socVersion == platform_ascendc::SocVersion::ASCEND950;
        if (request_.is_950) space.bias_table = 0;  // the vendor's class takes no limit for it there
    }
    virtual ~MatmulApiTilingBase() = default;

    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool is_transposed = false) {
        return set(request_.a, {position, format, type, is_transposed});
    }
    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool is_transposed = false) {
        return set(request_.b, {position, format, type, is_transposed});
    }
    int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
        return set(request_.c, {position, format, type});
    }
    int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
        return set(request_.bias, {position, format, type});
    }
    int32_t SetScaleAType(TPosition position, CubeFormat, bool = false) {
        return set(request_.are_scales_in_gm, request_.are_scales_in_gm && position == TPosition::GM);
    }
    int32_t SetScaleBType(TPosition position, CubeFormat format, bool = true) {
        return SetScaleAType(position, format);
    }

    int32_t EnableBias(bool has_bias = false) { return set(request_.has_bias, has_bias); }
    int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }
    int32_t SetDequantType(DequantType type) { return set(request_.has_scale_vector, type == DequantType::TENSOR); }
    int32_t SetMadType(MatrixMadType type) { return set(request_.is_mx, type == MatrixMadType::MXMODE); }
    int32_t SetSparse(bool is_sparse = false) { return set(request_.is_sparse, is_sparse); }
    int32_t SetTraverse(MatrixTraverse order) { return set(request_.config.traverse, order); }
    int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }  // reserved by the vendor

    void SetMatmulConfigParams(const MatmulConfigParams& config) { request_.config = config; }
    void SetMatmulConfigParams(int32_t type = 1, bool l1_caches_ub = false,
                               ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd_to_nz = false) {
        request_.config = {type, l1_caches_ub, schedule, order, vector_nd_to_nz};
    }

    virtual int32_t SetShape(int32_t m, int32_t n, int32_t k) {
        if (request_.m.original == -1 && request_.n.original == -1 && request_.k.original == -1) SetOrgShape(m, n, k);
        return set_axes(&Axis::computed, m, n, k);
    }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
        request_.original_kb = kb;
        return set_axes(&Axis::original, m, n, ka);
    }

    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        return set(request_.a_layout, {b, s, n, g, d});
    }
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        return set(request_.b_layout, {b, s, n, g, d});
    }
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        return set(request_.c_layout, {b, s, n, g, d});
    }
    int32_t SetBatchNum(int32_t batch) { return batch > 0 ? set(request_.batch, batch) : -1; }
    int32_t SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k) {
        if (std::min({batch_a, batch_b, m, n, k}) <= 0) return -1;
        SetALayout(batch_a, m, 1, 1, k);
        SetBLayout(batch_b, n, 1, 1, k);
        SetCLayout(std::max(batch_a, batch_b), m, 1, 1, n);
        return set(request_.is_normal_batch, true);
    }

    // The sides before a refused one stay fixed.
    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
        auto fix = [](Axis& axis, int32_t base, int64_t unit) {
            if (base == -1) return true;
            if (base % unit) return false;
            axis.base = base;
            return true;
        };
        int64_t k_unit = request_.a.bits() ? request_.a.per_block() : 1;
        bool is_fixed = m && n && k && fix(request_.m, m, 16) && fix(request_.n, n, 16) && fix(request_.k, k, k_unit);
        return is_fixed ? 0 : -1;
    }
    // A free side is as large as it can be, so its least size needs no more.
    int32_t SetSplitRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t = -1, int32_t = -1,
                          int32_t = -1) {
        return set_positive(&Axis::most_base, most_m, most_n, most_k);
    }

    // A buffer can only be made smaller.
    int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bias_table = -1) {
        auto& space = request_.space;
        if (std::min({l1, l0c, ub, bias_table}) < -1) return -1;
        if (l1 > space.l1 || l0c > space.l0c || ub > space.ub || bias_table > space.bias_table) return -1;
        if (l1 != -1) space.l1 = l1 / 32 * 32;
        if (l0c != -1) space.l0c = l0c / 32 * 32;
        if (ub != -1) space.ub = ub / 32 * 32;
        if (bias_table != -1) space.bias_table = bias_table;
        return 0;
    }

    int32_t GetBaseM() const { return tiling_.baseM ? tiling_.baseM : request_.m.base; }
    int32_t GetBaseN() const { return tiling_.baseN ? tiling_.baseN : request_.n.base; }
    int32_t GetBaseK() const { return tiling_.baseK ? tiling_.baseK : request_.k.base; }

    // Many programs go on after a -1, and then divide by a field that is 0. So it says why.
    virtual int64_t GetTiling(TCubeTiling& tiling) {
        try {
            tiling = tiling_ = ascsim::matmul_host::plan(request_);
        } catch (const ascsim::matmul_host::NoTiling& failure) {
            fprintf(stderr, "ascsim: Matmul's GetTiling returns -1: %s\n", failure.reason);
            return -1;
        }
        return 0;
    }

protected:
    using Axis = ascsim::matmul_host::Axis;

    template <class Field> static int32_t set(Field& field, const Field& value) {
        field = value;
        return 0;
    }
    int32_t set_axes(int64_t Axis::* field, int32_t m, int32_t n, int32_t k) {
        std::tie(request_.m.*field, request_.n.*field, request_.k.*field) = std::tie(m, n, k);
        return 0;
    }
    int32_t set_positive(int64_t Axis::* field, int32_t m, int32_t n, int32_t k) {
        if (m > 0) request_.m.*field = m;
        if (n > 0) request_.n.*field = n;
        if (k > 0) request_.k.*field = k;
        return 0;
    }
    int32_t count_cores(int64_t m, int64_t n, int32_t& cores, int32_t& along_m, int32_t& along_n) const {
        cores = tiling_.usedCoreNum;
        along_m = cores ? ascsim::matmul_host::ceil_div(m, tiling_.singleCoreM) : 0;
        along_n = cores ? ascsim::matmul_host::ceil_div(n, tiling_.singleCoreN) : 0;
        return 0;
    }
    bool fits_halves_of_l1() const { return ascsim::matmul_host::fits_halves_of_l1(request_, tiling_, whole_l1_); }

    ascsim::matmul_host::Request request_;
    TCubeTiling tiling_;  // the last that was made

private:
    static PlatformInfo info_of(const platform_ascendc::PlatformAscendC& platform) {
        using platform_ascendc::CoreMemType;
        PlatformInfo info{platform.GetSocVersion()};
        platform.GetCoreMemSize(CoreMemType::L1, info.l1Size);
        platform.GetCoreMemSize(CoreMemType::L0_C, info.l0CSize);
        platform.GetCoreMemSize(CoreMemType::UB, info.ubSize);
        platform.GetCoreMemSize(CoreMemType::L0_A, info.l0ASize);
        platform.GetCoreMemSize(CoreMemType::L0_B, info.l0BSize);
        return info;
    }

    int64_t whole_l1_ = request_.space.l1;  // before `SetBufferSpace`
};

}  // namespace matmul_tiling
