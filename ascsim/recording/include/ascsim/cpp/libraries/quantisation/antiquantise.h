// From quantised weights to floats: dst = (src + offset) * scale.
#pragma once

#include "ascsim/cpp/libraries/quantisation/rescale.h"

namespace AscendC {

// A field that is 0 is taken from the tensor's `ShapeInfo`.
struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

struct AscendAntiQuantConfig {
    bool hasOffset, isTranspose;
    int32_t kDim = 1;
};
enum class AscendAntiQuantPolicy : int32_t {
    PER_TENSOR,
    PER_CHANNEL,
    PER_TOKEN,
    PER_GROUP,
    PER_CHANNEL_PER_GROUP,
    PER_TOKEN_PER_GROUP
};
struct AscendAntiQuantParam {
    uint32_t m, n, calCount, groupSize = 0;
};

enum class AntiQuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
struct AntiQuantizeConfig {
    AntiQuantizePolicy policy;
    bool hasOffset;
    int32_t kDim = 1;
};
struct AntiQuantizeParams {
    uint32_t m, n, groupSize = 0;
};

}  // namespace AscendC

namespace ascsim::libraries {

template <class T> uint32_t extent_of_table(uint32_t given, const LocalTensor<T>& table, int axis) {
    ShapeInfo info = table.GetShapeInfo();
    return given || axis >= info.shapeDim ? given : info.shape[axis];
}

// `AscendAntiQuant` of a matrix [K, N], or if it is transposed [N, K].
template <class T, class U, bool is_transposed> struct Antiquantiser {
    static_assert(SupportType<T, half, bfloat16_t>(), "`AscendAntiQuant` gives half or bfloat16_t");

    const LocalTensor<T>& dst;
    const LocalTensor<U>& src;
    const LocalTensor<uint8_t>& scratch;
    uint32_t k;

    void for_tensor(Factor scale, Factor offset) const { run({"AscendAntiQuant", 1, src.GetSize(), scale, offset}, 1); }

    void by_channels(const LocalTensor<T>& scales, const LocalTensor<T>& offsets,
                     const AntiQuantShapeInfo& info) const {
        uint32_t n = channels();
        // The 950 goes by the offsets' width, even where the channels are their height.
        uint32_t stated = extent_of_table(info.offsetWidth, offsets, is_transposed ? 0 : 1);
        if (IS_950 && bits_of<U> == 8 && stated) {
            if (is_transposed && stated == 1 && n > 1) {
                report("warning", "disputed", "the 950's transposed `AscendAntiQuant` takes `offsetWidth` for N",
                       "leave it 0, and give `offset` a `ShapeInfo`");
            }
            n = stated;
        }
        Rescaling how = matrix(n, scales, offsets, 0);
        if (IS_950 && !is_transposed && SupportType<U, int8_t, hifloat8_t>()) return rescale<T>(dst, src, how);
        run(how, n);
    }

    // Without offsets, each row of scales is for a group of the K rows.
    void by_channels(const LocalTensor<T>& scales, const AntiQuantShapeInfo& info) const {
        uint32_t height = extent_of_table(info.scaleHeight, scales, 0),
                 width = extent_of_table(info.scaleWidth, scales, 1);
        if (is_transposed) {
            if (width > 1) not_simulated("a transposed `AscendAntiQuant` with several scales for a channel");
            return run(matrix(channels(), scales, {}, 0), channels());
        }
        require(height && width && k % height == 0, "constraint",
                "`AscendAntiQuant` needs the shape of its scales, whose height divides K, but has %u x %u", height,
                width);
        run(matrix(width, scales, {}, k / height), width);
    }

    // The scales of a 4-bit float are powers of two, each for 32 elements along K.
    void by_groups(const LocalTensor<fp8_e8m0_t>& scales, const AntiQuantShapeInfo& info) const {
        static_assert(is_fp4<U>, "scales of fp8_e8m0_t are for 4-bit floats");
        uint32_t n = extent_of_table(is_transposed ? info.scaleHeight : info.scaleWidth, scales, is_transposed ? 0 : 1);
        require(n, "constraint",
                "`AscendAntiQuant` needs the shape of its scales, in `shapeInfo` or their `ShapeInfo`");
        if (is_transposed) overwrite_scratch(scratch, AlignUp(n * DivCeil(k, 32), 32) * sizeof(T));
        rescale_on_950<T>(dst, src, matrix(n, scales, {}, 32));
    }

private:
    uint32_t channels() const {
        require(k && src.GetSize() % k == 0, "constraint", "`src` has %u elements, which is no multiple of K, %u",
                src.GetSize(), k);
        return src.GetSize() / k;
    }

    // `group` elements along K share a scale; all of them, if it is 0.
    Rescaling matrix(uint32_t n, Factor scale, Factor offset, uint32_t group) const {
        if (is_transposed) return {"AscendAntiQuant", n, k, scale, offset, {1, group}};
        return {"AscendAntiQuant", k, n, scale, offset, {group, 1}};
    }

    void run(const Rescaling& how, uint32_t scales) const {
        using Work = std::conditional_t<SupportType<T, half>() && !is_fp8<U>, half, float>;
        if (!(SupportType<U, int8_t, int4b_t>() || (IS_950 && is_quantised<U> && !is_fp4<U>))) {
            no_such_types(how.call, type_name<U>());
        }
        require(how.rows <= 1 || how.columns * sizeof(T) % ONE_BLK_SIZE == 0, "alignment",
                "the rows of `AscendAntiQuant` must be whole blocks of 32 bytes, but have %u elements", how.columns);
        if (IS_950) return rescale<Work>(dst, src, how);
        ScratchSizes sizes;
        if (SupportType<T, bfloat16_t>()) {
            sizes = antiquantise_scratch(how.rows, how.columns, scales, is_transposed);
            bool needs_all = is_transposed && scales > 1 && k % 64 == 0 && k <= 2040;
            if (!needs_all) sizes.least = Std::min(sizes.most, 256u);  // with less, it only takes more steps
        } else if (is_transposed && scales > 1) {
            sizes.most = 2 * scales * ONE_BLK_SIZE;
        }
        rescale_on_a2<Work>(dst, src, how, scratch, sizes, sizes.least && how.offset.table_type);
    }
};

template <class Work, class T, class U>
void antiquantise_on_950(const LocalTensor<T>& dst, const LocalTensor<U>& src, Rescaling how) {
    static_assert(is_wide_float<T> && is_quantised<U>, "it takes 8 or 4 bits to half, bfloat16_t or float");
    if (is_fp4<U>) how.offset = {};
    rescale_on_950<std::conditional_t<is_fp4<U>, bfloat16_t, Work>>(dst, src, how);
}

}  // namespace ascsim::libraries

namespace AscendC {

// `STEPS` is a call of `Antiquantiser`. The other arguments are the parameters between `src` and the scratch space.
#define ASCSIM_ANTIQUANT(STEPS, ...)                                                                             \
    template <class Input, class Output, bool isTranspose>                                                       \
    void AscendAntiQuant(const LocalTensor<Output>& dst, const LocalTensor<Input>& src, __VA_ARGS__,             \
                         const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,                                \
                         [[maybe_unused]] const AntiQuantShapeInfo& info = {}) {                                 \
        if (!ascsim::runs_on_vector()) return;                                                                   \
        ascsim::libraries::Antiquantiser<Output, Input, isTranspose>{dst, src, sharedTmpBuffer, k}.STEPS;        \
    }                                                                                                            \
    template <class Input, class Output, bool isTranspose>                                                       \
    void AscendAntiQuant(const LocalTensor<Output>& dst, const LocalTensor<Input>& src, __VA_ARGS__, uint32_t k, \
                         [[maybe_unused]] const AntiQuantShapeInfo& info = {}) {                                 \
        if (!ascsim::runs_on_vector()) return;                                                                   \
        auto stack = ascsim::libraries::stack_on_a2();                                                           \
        ascsim::libraries::Antiquantiser<Output, Input, isTranspose>{dst, src, stack, k}.STEPS;                  \
    }
ASCSIM_ANTIQUANT(by_channels(scale, offset, info), const LocalTensor<Output>& offset, const LocalTensor<Output>& scale)
ASCSIM_ANTIQUANT(by_channels(scale, info), const LocalTensor<Output>& scale)
ASCSIM_ANTIQUANT(for_tensor(scale, offset), PrimT<Output> offset, PrimT<Output> scale)
ASCSIM_ANTIQUANT(for_tensor(scale, {}), PrimT<Output> scale)
ASCSIM_ANTIQUANT(by_groups(scale, info), const LocalTensor<fp8_e8m0_t>& scale)
#undef ASCSIM_ANTIQUANT

// By tokens or by groups.
template <class dstT, class srcT, class scaleT, const AscendAntiQuantConfig& config,
          const AscendAntiQuantPolicy& policy>
void AscendAntiQuant(const LocalTensor<dstT>& dst, const LocalTensor<srcT>& src, const LocalTensor<scaleT>& scale,
                     const LocalTensor<scaleT>& offset, const AscendAntiQuantParam& para) {
    using namespace ascsim::libraries;
    Sharing sharing = sharing_by_policy<policy>(para, (config.kDim == 1) != config.isTranspose);
    if (policy == AscendAntiQuantPolicy::PER_TOKEN && config.isTranspose) sharing = PER_COLUMN;
    Rescaling how{"AscendAntiQuant", rows_of(para), para.n, scale, factor_if<config.hasOffset>(offset), sharing};
    antiquantise_on_950<std::conditional_t<is_fp8<srcT>, float, scaleT>>(dst, src, how);
}

template <class dstT, class srcT, class scaleT, const AscendAntiQuantConfig& config,
          const AscendAntiQuantPolicy& policy>
void AscendAntiQuant(const LocalTensor<dstT>& dst, const LocalTensor<srcT>& src, const LocalTensor<scaleT>& scale,
                     const LocalTensor<scaleT>& offset, const LocalTensor<uint8_t>&, const AscendAntiQuantParam& para) {
    AscendAntiQuant<dstT, srcT, scaleT, config, policy>(dst, src, scale, offset, para);
}

template <const AntiQuantizeConfig& config, class DstT, class SrcT, class ScaleT, class OffsetT>
void AntiQuantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale,
                  const OffsetT& offset, const AntiQuantizeParams& params) {
    using namespace ascsim::libraries;
    static_assert(std::is_convertible_v<ScaleT, float> == (config.policy == AntiQuantizePolicy::PER_TENSOR),
                  "`scale` is a scalar for PER_TENSOR, and otherwise a tensor");
    antiquantise_on_950<float>(
        dst, src,
        {"AntiQuantize", params.m, params.n, scale, factor_if<config.hasOffset>(offset), sharing_of(config, params)});
}

template <const AntiQuantizeConfig& config, class DstT, class SrcT, class ScaleT, class OffsetT>
void AntiQuantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale,
                  const OffsetT& offset, const LocalTensor<uint8_t>&, const AntiQuantizeParams& params) {
    AntiQuantize<config>(dst, src, scale, offset, params);
}

}  // namespace AscendC
