// From the sums of a matrix product to floats: dst = src * scale.
#pragma once

#include "ascsim/cpp/libraries/quantisation/rescale.h"

namespace AscendC {

// With DEQUANT_WITH_SINGLE_ROW, one row that is several times as long as the scales is taken for several rows.
enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

// `m` rows of `n` elements, of which the first `calCount` count.
struct DequantParams {
    uint32_t m, n, calCount;
};

struct AscendDeQuantConfig {
    bool hasOffset;
    int32_t kDim = 1;
};
enum class AscendDeQuantPolicy : int32_t { PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };
struct AscendDeQuantParam {
    uint32_t m, n, calCount, groupSize = 0;
};

enum class DequantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
struct DequantizeConfig {
    DequantizePolicy policy;
    bool hasOffset = false;
    int32_t kDim = 1;
};
struct DequantizeParams {
    uint32_t m, n, groupSize = 0;
};

}  // namespace AscendC

namespace ascsim::libraries {

// The rows of `dst` are padded to whole blocks. A2 and A3 stop after `count` elements of `src`.
template <class Scale, class T>
void dequantise(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, Factor scale,
                const LocalTensor<uint8_t>& scratch, DequantParams shape, DeQuantMode mode, uint32_t count) {
    static_assert(
        SupportType<Scale, uint64_t>() ? SupportType<T, half>()
                                       : SupportType<Scale, float, bfloat16_t>() && SupportType<T, float, bfloat16_t>(),
        "`AscendDequant` gives half for scales of uint64_t, and otherwise takes and gives float or bfloat16_t");
    if (!runs_on_vector()) return;
    constexpr uint32_t PER_BLOCK = ONE_BLK_SIZE / sizeof(T);
    require(shape.calCount >= 1 && shape.calCount <= shape.n, "range",
            "`calCount` of `AscendDequant` must be 1 to `n`, which is %u, but it is %u", shape.n, shape.calCount);
    require(shape.n % 8 == 0 || shape.m == 1, "alignment",
            "`n` of `AscendDequant` must be a multiple of 8, but it is %u", shape.n);
    bool is_several = shape.m == 1 && shape.calCount % PER_BLOCK == 0 && shape.n % shape.calCount == 0;
    if (is_several && mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW) {
        shape = {shape.n / shape.calCount, shape.calCount, shape.calCount};
    }
    Rescaling how{"AscendDequant", shape.m, shape.calCount, scale, {}, PER_COLUMN, AlignUp(shape.n, PER_BLOCK),
                  shape.n};
    if (IS_950) return rescale<float>(dst, src, how);

    // The rest of each row gets what has not been scaled.
    bool is_in_place = dst.address_.bufferAddr == src.address_.bufferAddr;
    if (shape.calCount < shape.n && shape.m && !is_in_place) {
        overwrite_scratch(dst, ((shape.m - 1) * how.dst_stride + shape.n) * sizeof(T));
    }
    how.rows = count / shape.n;
    rescale_on_a2<float>(dst, src, how, scratch, dequantise_scratch(shape.m, shape.n, AlignUp(shape.calCount, 8)),
                         true);
    if (count % shape.n == 0) return;
    rescale<float>(dst[how.rows * how.dst_stride], src[how.rows * shape.n], {how.call, 1, count % shape.n, scale});
    barrier(PIPE_V);
}

}  // namespace ascsim::libraries

namespace AscendC {

#define ASCSIM_DEQUANT_TEMPLATE \
    template <class dstT, class scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>

ASCSIM_DEQUANT_TEMPLATE
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, const LocalTensor<scaleT>& deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, DequantParams params) {
    ascsim::libraries::dequantise<scaleT>(dst, src, deqScale, sharedTmpBuffer, params, mode, params.m * params.n);
}

ASCSIM_DEQUANT_TEMPLATE
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, const LocalTensor<scaleT>& deqScale,
                   DequantParams params) {
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, ascsim::libraries::stack_on_a2(), params);
}

ASCSIM_DEQUANT_TEMPLATE
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, scaleT deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, DequantParams params) {
    static_assert(!SupportType<scaleT, uint64_t>(), "a scalar `deqScale` is float or bfloat16_t");
    ascsim::libraries::dequantise<scaleT>(dst, src, deqScale, sharedTmpBuffer, params, mode, params.m * params.n);
}

ASCSIM_DEQUANT_TEMPLATE
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, scaleT deqScale,
                   DequantParams params) {
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, ascsim::libraries::stack_on_a2(), params);
}

// Without parameters, a row is as long as the tensor of scales.
ASCSIM_DEQUANT_TEMPLATE
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, const LocalTensor<scaleT>& deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
    if (!ascsim::runs_on_vector()) return;
    uint32_t size = src.GetSize(), length = deqScale.GetSize();
    ascsim::libraries::require(length && size % length == 0 && calCount <= size, "constraint",
                               "`src` has %u elements, which must be a multiple of the %u scales, and at least %u",
                               size, length, calCount);
    ascsim::libraries::dequantise<scaleT>(dst, src, deqScale, sharedTmpBuffer, {size / length, length, length}, mode,
                                          calCount);
}

ASCSIM_DEQUANT_TEMPLATE
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, const LocalTensor<scaleT>& deqScale,
                   uint32_t calCount) {
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, ascsim::libraries::stack_on_a2(), calCount);
}

ASCSIM_DEQUANT_TEMPLATE
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, const LocalTensor<scaleT>& deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer = ascsim::libraries::stack_on_a2()) {
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, sharedTmpBuffer, src.GetSize());
}

#undef ASCSIM_DEQUANT_TEMPLATE

// By tokens or by groups. The vendor's code ignores the offsets too.
template <class dstT, class srcT, class scaleT, const AscendDeQuantConfig& config, const AscendDeQuantPolicy& policy>
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<srcT>& src, const LocalTensor<scaleT>& scale,
                   const LocalTensor<scaleT>&, const AscendDeQuantParam& para) {
    using namespace ascsim::libraries;
    static_assert(is_wide_float<dstT> && SupportType<srcT, int32_t, float>(), "it takes int32_t or float to a float");
    if (config.hasOffset)
        ascsim::report("warning", "constraint", "`AscendDequant` adds no offset", "clear `hasOffset`");
    Sharing sharing = sharing_by_policy<policy>(para, config.kDim == 1);
    rescale_on_950<float>(dst, src, {"AscendDequant", rows_of(para), para.n, scale, {}, sharing});
}

template <class dstT, class srcT, class scaleT, const AscendDeQuantConfig& config, const AscendDeQuantPolicy& policy>
void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<srcT>& src, const LocalTensor<scaleT>& scale,
                   const LocalTensor<scaleT>& offset, const LocalTensor<uint8_t>&, const AscendDeQuantParam& para) {
    AscendDequant<dstT, srcT, scaleT, config, policy>(dst, src, scale, offset, para);
}

template <const DequantizeConfig& config, class DstT, class SrcT, class ScaleT, class OffsetT>
void Dequantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale, const OffsetT&,
                const DequantizeParams& params) {
    using namespace ascsim::libraries;
    static_assert(is_wide_float<DstT> && SupportType<SrcT, int32_t, float>(), "it takes int32_t or float to a float");
    static_assert(!config.hasOffset, "`Dequantize` takes no offset");
    static_assert(std::is_convertible_v<ScaleT, float> == (config.policy == DequantizePolicy::PER_TENSOR),
                  "`scale` is a scalar for PER_TENSOR, and otherwise a tensor");
    rescale_on_950<float>(dst, src, {"Dequantize", params.m, params.n, scale, {}, sharing_of(config, params)});
}

template <const DequantizeConfig& config, class DstT, class SrcT, class ScaleT, class OffsetT>
void Dequantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale, const OffsetT& offset,
                const LocalTensor<uint8_t>&, const DequantizeParams& params) {
    Dequantize<config>(dst, src, scale, offset, params);
}

}  // namespace AscendC
