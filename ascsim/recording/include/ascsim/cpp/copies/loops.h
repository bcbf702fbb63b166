// The 950's loop mode, and its copy of up to five dimensions (NDDMA).
#pragma once

#include "ascsim/cpp/copies/routes.h"

namespace AscendC {

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// Two loops around each later copy in one direction. Loop 1 is the inner one, and the strides count bytes.
struct LoopModeParams {
    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;

    LoopModeParams() {}
    LoopModeParams(uint32_t inner, uint32_t outer, uint64_t inner_src, uint64_t inner_dst, uint64_t outer_src,
                   uint64_t outer_dst)
        : loop1Size(inner),
          loop2Size(outer),
          loop1SrcStride(inner_src),
          loop1DstStride(inner_dst),
          loop2SrcStride(outer_src),
          loop2DstStride(outer_dst) {}
};

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xffff;

    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;  // if set, for every dimension
    bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

// The innermost dimension comes first, and all count elements.
template <uint8_t dim> struct MultiCopyLoopInfo {
    static_assert(1 <= dim && dim <= 5, "a copy has 1 to 5 dimensions");
    uint64_t loopSrcStride[dim] = {};
    uint32_t loopDstStride[dim] = {}, loopSize[dim] = {};
    uint8_t loopLpSize[dim] = {}, loopRpSize[dim] = {};
};

template <class T, uint8_t dim> struct MultiCopyParams {
    MultiCopyLoopInfo<dim> loopInfo;
    T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim> using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;
template <class T, uint8_t dim> using NdDmaParams = MultiCopyParams<T, dim>;

}  // namespace AscendC

#if __NPU_ARCH__ == 3510

namespace ascsim::copies {

constexpr int MOST_DIMENSIONS = 5;

struct Dimension {
    uint32_t size = 1;
    uint64_t src_stride = 0, dst_stride = 0;
    uint16_t left = 0, right = 0;
};

inline void copy_dimensions(Operand dst, Operand src, const Dimension* loops, bool pads_with_value, uint32_t value) {
    constexpr const char* setters[] = {"asc_set_ndim_loop0_stride", "asc_set_ndim_loop1_stride",
                                       "asc_set_ndim_loop2_stride", "asc_set_ndim_loop3_stride",
                                       "asc_set_ndim_loop4_stride"};
    uint64_t pad_counts = 0;  // two bytes for each dimension but the first
    for (int i = 0; i < MOST_DIMENSIONS; ++i) {
        const Dimension& loop = loops[i];
        if (loop.size > 1 || loop.left || loop.right) issue(setters[i], {loop.dst_stride, loop.src_stride});
        if (i) pad_counts |= uint64_t(loop.left | loop.right << 8) << 16 * (i - 1);
    }
    issue("set_pad_cnt_nddma", {pad_counts});
    if (pads_with_value && (pad_counts || loops[0].left || loops[0].right)) issue("asc_set_ndim_pad_value", {value});
    issue("asc_ndim_copy_gm2ub", {dst, src, loops[0].size, loops[1].size, loops[2].size, loops[3].size, loops[4].size,
                                  loops[0].left, loops[0].right, pads_with_value, NO_HINT});
}

// A 64-bit element is two words: one more dimension if there is room for it, and otherwise two copies.
inline void copy_word_pairs(uint32_t* dst, uint32_t* src, const Dimension* loops) {
    Dimension words[MOST_DIMENSIONS + 1] = {{2, 1, 1}};
    for (int i = 0; i < MOST_DIMENSIONS; ++i) {
        words[i + 1] = {loops[i].size, 2 * loops[i].src_stride, 2 * loops[i].dst_stride, loops[i].left, loops[i].right};
    }
    const Dimension& outermost = words[MOST_DIMENSIONS];
    if (outermost.size == 1 && !outermost.left && !outermost.right) return copy_dimensions(dst, src, words, true, 0);
    for (int word = 0; word < 2; ++word) copy_dimensions(dst + word, src + word, words + 1, true, 0);
}

}  // namespace ascsim::copies

namespace AscendC {

inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType way) {
    if (!ascsim::runs_on_vector()) return;
    auto set = [=](const char* what, uint64_t first, uint64_t second) {
        ascsim::issue(ascsim::Message("asc_set_%s_%s", way == DataCopyMVType::OUT_TO_UB ? "gm2ub" : "ub2gm", what),
                      {first, second});
    };
    set("loop_size", loops.loop1Size, loops.loop2Size);
    // The strides of a single pass mean nothing, and kernels leave any number there.
    if (loops.loop1Size > 1) set("loop1_stride", loops.loop1SrcStride, loops.loop1DstStride);
    if (loops.loop2Size > 1) set("loop2_stride", loops.loop2SrcStride, loops.loop2DstStride);
}

inline void ResetLoopModePara(DataCopyMVType way) { SetLoopModePara({1, 1, 0, 0, 0, 0}, way); }

inline void NdDmaDci() {
    if (ascsim::runs_on_vector()) ascsim::issue("asc_ndim_copy_dci");
}

template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const MultiCopyParams<T, dim>& params) {
    using namespace ascsim::copies;
    constexpr bool has_left = config.loopLpSize != config.unsetPad, has_right = config.loopRpSize != config.unsetPad;
    static_assert((!has_left || config.loopLpSize < 256) && (!has_right || config.loopRpSize < 256),
                  "a dimension is padded by at most 255 elements");
    static_assert(sizeof(T) < 8 || !config.isNearestValueMode, "64-bit types are padded only with 0");
    if (!ascsim::runs_on_vector()) return;
    if (end_of(dst) != Hardware::UB) no_route("DataCopy with NdDmaParams", route_of(dst, src));

    const MultiCopyLoopInfo<dim>& given = params.loopInfo;
    Dimension loops[MOST_DIMENSIONS];
    bool is_padded = false;
    for (int i = 0; i < dim; ++i) {
        loops[i] = {given.loopSize[i], given.loopSrcStride[i], given.loopDstStride[i],
                    has_left ? config.loopLpSize : uint16_t(given.loopLpSize[i]),
                    has_right ? config.loopRpSize : uint16_t(given.loopRpSize[i])};
        is_padded |= loops[i].left || loops[i].right;
    }
    auto *to = carried(ascsim::pointer_of(dst)), *from = carried(ascsim::pointer_of(src));
    if constexpr (sizeof(T) < 8) {
        copy_dimensions(to, from, loops, !config.isNearestValueMode, bit_pattern(params.constantValue));
    } else {
        if (dim < MOST_DIMENSIONS && ((has_left && config.loopLpSize) || (has_right && config.loopRpSize))) {
            ascsim::not_simulated(
                "padding of 64-bit elements by NdDmaConfig, which the vendor's code also puts inside them",
                "give the padding in NdDmaLoopInfo");
        }
        if (is_padded && bit_pattern(params.constantValue)) {
            ascsim::report("warning", "constraint", "64-bit elements are padded with 0, whatever `constantValue` is",
                           "pad with 0, or fill the tensor with Duplicate first");
        }
        copy_word_pairs(to, from, loops);
    }
}

}  // namespace AscendC

#endif
