// From floats to narrow types: dst = src * scale + offset.
#pragma once

#include "ascsim/cpp/libraries/quantisation/rescale.h"

namespace AscendC {

// A count that is not 0 replaces the call's own.
struct AscendQuantConfig {
    constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch_size,
                                bool has_offset = false, int32_t k_axis = 1, RoundMode mode = RoundMode::CAST_RINT)
        : calcCount(count),
          offsetCount(offsets),
          scaleCount(scales),
          workLocalSize(scratch_size),
          hasOffset(has_offset),
          kDim(k_axis),
          roundMode(mode) {}
    constexpr AscendQuantConfig(bool has_offset, int32_t k_axis = 1, RoundMode mode = RoundMode::CAST_RINT)
        : AscendQuantConfig(0, 0, 0, 0, has_offset, k_axis, mode) {}

    uint32_t calcCount, offsetCount, scaleCount, workLocalSize;
    bool hasOffset;
    int32_t kDim;
    RoundMode roundMode;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

enum class AscendQuantPolicy : int32_t {
    PER_TENSOR,
    PER_CHANNEL,
    PER_TOKEN,
    PER_GROUP,
    PER_CHANNEL_PER_GROUP,
    PER_TOKEN_PER_GROUP
};
struct AscendQuantParam {
    uint32_t m, n, calCount, groupSize = 0;
};

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
struct QuantizeConfig {
    QuantizePolicy policy;
    bool hasOffset;
    RoundMode roundMode = RoundMode::CAST_RINT;
    int32_t kDim = 1;
};
struct QuantizeParams {
    uint32_t m, n, groupSize = 0;
};

}  // namespace AscendC

namespace ascsim::libraries {

// A mode that the type has no conversion for gives way to its usual one.
template <class T> constexpr const char* rounding_to(RoundMode mode) {
    if (SupportType<T, hifloat8_t>()) return mode == RoundMode::CAST_HYBRID ? "ROUNDED_HYBRID" : "ROUNDED_NEAREST_AWAY";
    if (is_fp8<T> || mode < RoundMode::CAST_FLOOR || mode > RoundMode::CAST_TRUNC) return nullptr;
    const char* names[] = {"ROUNDED_DOWN", "ROUNDED_UP", "ROUNDED_NEAREST_AWAY", "ROUNDED_ZERO"};
    return names[int(mode) - int(RoundMode::CAST_FLOOR)];
}

template <class Work, class T, class U>
void quantise_on_950(const LocalTensor<T>& dst, const LocalTensor<U>& src, Rescaling how, RoundMode mode) {
    static_assert(is_quantised<T> && is_wide_float<U>, "it quantises half, bfloat16_t or float to 8 or 4 bits");
    if (is_fp4<T>) how.offset = {};
    how.rounding = rounding_to<T>(mode);
    rescale_on_950<Work>(dst, src, how);
}

// `AscendQuant` for a whole tensor or by channels. Each `run` takes the parameters that follow `src`.
template <class T, class U> struct Quantiser {
    const LocalTensor<T>& dst;
    const LocalTensor<U>& src;
    AscendQuantConfig config;
    const LocalTensor<uint8_t>* scratch = nullptr;

    template <class... Rest> void start(const Rest&... rest) { run(rest...); }
    template <class... Rest> void start(const LocalTensor<uint8_t>& given, const Rest&... rest) {
        scratch = &given;
        run(rest...);
    }

    void run(float scale, float offset) { run(scale, offset, src.GetSize()); }
    void run(float scale, float offset, uint32_t count) {
        if (config.calcCount && (IS_950 || config.workLocalSize)) count = config.calcCount;
        quantise({"AscendQuant", 1, count, scale, offset});
    }

    void run(const LocalTensor<U>& scales, U offset) { run(scales, offset, scales.GetSize(), src.GetSize()); }
    void run(const LocalTensor<U>& scales, U offset, uint32_t channels, uint32_t count) {
        by_channels(scales, offset, channels, count);
    }

    void run(const LocalTensor<U>& scales, const LocalTensor<U>& offsets) {
        run(scales, offsets, scales.GetSize(), offsets.GetSize(), src.GetSize());
    }
    void run(const LocalTensor<U>& scales, const LocalTensor<U>& offsets, uint32_t channels, uint32_t offset_count,
             uint32_t count) {
        require(channels == offset_count, "constraint", "`AscendQuant` has %u scales, but %u offsets", channels,
                offset_count);
        narrowed_in_place(offsets, by_channels(scales, offsets, channels, count));
    }

private:
    // On A2 and A3, a table of floats is converted to half where it is.
    static void narrowed_in_place(const LocalTensor<U>& table, uint32_t count) {
        if (!IS_950 && sizeof(U) == 4) overwrite_scratch(table, count * sizeof(half));
    }

    uint32_t by_channels(const LocalTensor<U>& scales, Factor offset, uint32_t channels, uint32_t count) {
        if (config.calcCount && config.scaleCount) channels = config.scaleCount, count = config.calcCount;
        require(channels && count % channels == 0, "constraint",
                "`AscendQuant` has %u elements, which is no multiple of its %u scales", count, channels);
        require(count == channels || channels % ONE_BLK_SIZE == 0, "alignment",
                "`AscendQuant` needs a multiple of 32 scales, but has %u", channels);
        quantise({"AscendQuant", count / channels, channels, scales, offset});
        narrowed_in_place(scales, channels);
        return channels;
    }

    void quantise(const Rescaling& how) {
        using Work = std::conditional_t<is_fp8<T>, float, half>;
        if (IS_950 || !SupportType<T, int8_t>()) return quantise_on_950<Work>(dst, src, how, RoundMode::CAST_RINT);
        if (!SupportType<U, half, float>()) no_such_types("AscendQuant", type_name<U>());
        ScratchSizes sizes{Std::max(config.workLocalSize, 64u), 0};  // it works on 32 elements or more at a time
        sizes.most = Std::max(sizes.least, AlignUp(how.columns, 32) * 2);
        rescale_on_a2<half>(dst, src, how, scratch ? *scratch : stack_on_a2(), sizes,
                            sizeof(U) == 4 && how.scale.table_type && how.offset.is_scalar);
    }
};

}  // namespace ascsim::libraries

namespace AscendC {

// After `src` come an optional `sharedTmpBuffer`, the scale, the offset, and optionally the counts.
template <class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG,
          class... Rest>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const Rest&... rest) {
    if (ascsim::runs_on_vector()) ascsim::libraries::Quantiser<int8_t, T>{dst, src, config}.start(rest...);
}

template <class dstT, class srcT, bool isReuseSource = false, class... Rest>
void AscendQuant(const LocalTensor<dstT>& dst, const LocalTensor<srcT>& src, const Rest&... rest) {
    if (!ascsim::runs_on_vector()) return;
    ascsim::libraries::Quantiser<dstT, srcT>{dst, src, ASCEND_QUANT_DEFAULT_CFG}.start(rest...);
}

// By tokens or by groups. `offset` is a tensor or a scalar.
template <class dstT, class srcT, class scaleT, bool isReuseSource, const AscendQuantConfig& config,
          const AscendQuantPolicy& policy, class Offset>
void AscendQuant(const LocalTensor<dstT>& dst, const LocalTensor<srcT>& src, const LocalTensor<scaleT>& scale,
                 const Offset& offset, const AscendQuantParam& para) {
    using namespace ascsim::libraries;
    using Given = std::conditional_t<std::is_same_v<Offset, LocalTensor<scaleT>>, Offset, scaleT>;
    Rescaling how{"AscendQuant",
                  rows_of(para),
                  para.n,
                  scale,
                  factor_if<config.hasOffset, Given>(offset),
                  sharing_by_policy<policy>(para, config.kDim == 1)};
    quantise_on_950<std::conditional_t<is_fp8<dstT>, float, scaleT>>(dst, src, how, config.roundMode);
}

template <class dstT, class srcT, class scaleT, bool isReuseSource, const AscendQuantConfig& config,
          const AscendQuantPolicy& policy, class Offset>
void AscendQuant(const LocalTensor<dstT>& dst, const LocalTensor<srcT>& src, const LocalTensor<uint8_t>&,
                 const LocalTensor<scaleT>& scale, const Offset& offset, const AscendQuantParam& para) {
    AscendQuant<dstT, srcT, scaleT, isReuseSource, config, policy>(dst, src, scale, offset, para);
}

template <const QuantizeConfig& config, class DstT, class SrcT, class ScaleT, class OffsetT>
void Quantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale, const OffsetT& offset,
              const QuantizeParams& params) {
    using namespace ascsim::libraries;
    static_assert(std::is_convertible_v<ScaleT, float> == (config.policy == QuantizePolicy::PER_TENSOR),
                  "`scale` is a scalar for PER_TENSOR, and otherwise a tensor");
    Rescaling how{
        "Quantize", params.m, params.n, scale, factor_if<config.hasOffset>(offset), sharing_of(config, params)};
    quantise_on_950<float>(dst, src, how, config.roundMode);
}

template <const QuantizeConfig& config, class DstT, class SrcT, class ScaleT, class OffsetT>
void Quantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const LocalTensor<uint8_t>&,
              const ScaleT& scale, const OffsetT& offset, const QuantizeParams& params) {
    Quantize<config>(dst, src, scale, offset, params);
}

}  // namespace AscendC
