// Each block makes one call of the softmax family, the activations or the normalisations. See formula_bench.py.
#include <string>

#include "tiling/tiling_api.h"
// The host's headers must come first.
#include "kernel_operator.h"

using namespace AscendC;

constexpr int OPERANDS = 10;
enum Room : uint32_t { LEAST, MOST, STACK, TOO_LITTLE };

struct Case {
    char call[32];
    uint32_t is_half, room, rows, columns, original_rows, original_columns, option;
    uint32_t starts[OPERANDS], sizes[OPERANDS];  // in bytes. Operands with one start share a buffer.
};

struct Bench : Case {
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[OPERANDS], scratch_buffer;
    LocalTensor<uint8_t> operands[OPERANDS], scratch;
    uint32_t least = 0, most = 0;

    bool is(const char* name) const { return std::string(call) == name; }
    template <class T> LocalTensor<T> at(int index) const { return operands[index].ReinterpretCast<T>(); }

    // Allocates the scratch space, once `least` and `most` are known, and returns its size.
    uint32_t make_scratch() {
        uint32_t bytes = room == TOO_LITTLE ? 32 : room == LEAST || most < least ? least : most;
        pipe.InitBuffer(scratch_buffer, bytes ? bytes : 32);
        scratch = scratch_buffer.Get<uint8_t>();
        return bytes;
    }
};

ge::Shape shape_of(std::vector<int64_t> extents) { return ge::Shape(extents); }

constexpr SoftmaxConfig PACKED{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

// S is the type of the statistics.
template <class T, class S> void softmax_with_statistics(Bench& b) {
    auto y = b.at<T>(0), x = b.at<T>(1), rescaling = b.at<T>(4);
    auto sum = b.at<S>(2), max = b.at<S>(3), in_sum = b.at<S>(5), in_max = b.at<S>(6);
    ge::Shape shape = shape_of({b.rows, b.columns});
    SoftMaxShapeInfo info{b.rows, b.columns, b.original_rows, b.original_columns};
    SoftMaxTiling tiling;
    if (b.is("SoftMax") || b.is("SoftMaxNZ") || b.is("SimpleSoftMax") || b.is("BasicSoftMax")) {
        b.least = GetSoftMaxMinTmpSize(shape, sizeof(S), false), b.most = GetSoftMaxMaxTmpSize(shape, sizeof(S), false);
        SoftMaxTilingFunc(shape, sizeof(S), std::max(b.make_scratch(), b.least), tiling);
        if (b.is("SoftMax") && b.room == STACK) return SoftMax<T>(y, sum, max, x, tiling, info);
        if (b.is("SoftMax")) SoftMax<T>(y, sum, max, x, b.scratch, tiling, info);
        if (b.is("BasicSoftMax")) SoftMax<T, false, true>(y, sum, max, x, b.scratch, tiling, info);
        if (b.is("SoftMaxNZ")) SoftMax<T, false, false, true>(y, sum, max, x, b.scratch, tiling, info);
        if (b.is("SimpleSoftMax")) SimpleSoftMax<T>(y, sum, max, x, b.scratch, tiling, info);
    } else if (b.is("SoftmaxFlash")) {
        b.least = GetSoftMaxFlashMinTmpSize(shape, sizeof(S), true, false);
        b.most = GetSoftMaxFlashMaxTmpSize(shape, sizeof(S), true, false);
        SoftMaxFlashTilingFunc(shape, sizeof(S), b.make_scratch(), tiling, true);
        SoftmaxFlash<T>(y, sum, max, x, rescaling, in_sum, in_max, b.scratch, tiling, true, info);
    } else if (b.is("SoftmaxFlashV2") || b.is("FirstFlashV2") || b.is("PackedFlashV2") || b.is("FlashV2NZ")) {
        b.least = GetSoftMaxFlashV2MinTmpSize(shape, sizeof(T), sizeof(S), !b.is("FirstFlashV2"));
        b.most = GetSoftMaxFlashV2MaxTmpSize(shape, sizeof(T), sizeof(S), !b.is("FirstFlashV2"));
        uint32_t bytes = b.make_scratch();
        SoftMaxFlashV2TilingFunc(shape, sizeof(T), sizeof(S), bytes, tiling, true);
        if (b.is("FirstFlashV2")) SoftmaxFlashV2<T>(y, sum, max, x, rescaling, in_sum, in_max, b.scratch, tiling, info);
        if (b.is("SoftmaxFlashV2"))
            SoftmaxFlashV2<T, true>(y, sum, max, x, rescaling, in_sum, in_max, b.scratch, tiling, info);
        if (b.is("FlashV2NZ"))
            SoftmaxFlashV2<T, true, false, false, true>(y, sum, max, x, rescaling, in_sum, in_max, b.scratch, tiling,
                                                        info);
        if constexpr (std::is_same_v<T, S>) {
            if (!b.is("PackedFlashV2")) return;
            tiling = SoftMaxFlashV2TilingFunc(info, sizeof(T), sizeof(S), bytes, true);
            SoftmaxFlashV2<T, true, false, false, false, PACKED>(y, b.at<T>(7), sum, max, x, rescaling, in_sum, in_max,
                                                                 b.scratch, tiling, info);
        }
    }
}

template <class T> void softmax_calls(Bench& b) {
    auto y = b.at<T>(0), x = b.at<T>(1);
    ge::Shape shape = shape_of({b.rows, b.columns});
    SoftMaxShapeInfo info{b.rows, b.columns, b.original_rows, b.original_columns};
    SoftMaxTiling tiling;
    if (b.is("BareSoftMax")) {
        const uint32_t extents[] = {1, b.rows, b.columns};
        if (b.option) x.SetShapeInfo(ShapeInfo(3, extents));
        SoftMax<T, true>(y, x, tiling);
    } else if (b.is("LogSoftMax")) {
        b.least = GetLogSoftMaxMinTmpSize(shape, sizeof(T), false),
        b.most = GetLogSoftMaxMaxTmpSize(shape, sizeof(T), false);
        LogSoftMaxTiling own;
        LogSoftMaxTilingFunc(shape, sizeof(T), b.make_scratch(), own);
        LogSoftMax<T>(y, b.at<T>(2), b.at<T>(3), x, b.scratch, own, info);
    } else if (b.is("SoftmaxGrad") || b.is("SoftmaxGradFront") || b.is("SoftmaxGradNZ")) {
        bool is_front = b.is("SoftmaxGradFront");
        b.least = GetSoftMaxGradMinTmpSize(shape, sizeof(T), is_front, false);
        b.most = GetSoftMaxGradMaxTmpSize(shape, sizeof(T), is_front, false);
        SoftMaxGradTilingFunc(shape, sizeof(T), b.make_scratch(), tiling, is_front);
        if (is_front) SoftmaxGradFront<T>(y, b.at<T>(2), x, b.scratch, tiling, info);
        if (b.is("SoftmaxGrad")) SoftmaxGrad<T>(y, b.at<T>(2), x, b.scratch, tiling, false, info);
        if (b.is("SoftmaxGradNZ")) SoftmaxGrad<T, false, true>(y, b.at<T>(2), x, b.scratch, tiling, false, info);
    } else if (b.is("AdjustSoftMaxRes")) {
        bool is_found = AdjustSoftMaxRes<T, float>(y, b.at<float>(1), b.option, T(7), info);
        b.at<int32_t>(2).SetValue(0, is_found);
    } else if (b.is("SoftmaxFlashV3")) {
        GetSoftMaxFlashV3MaxMinTmpSize(shape, 2, 4, b.most, b.least, b.option > 1);
        SoftMaxFlashV3TilingFunc(shape, 2, 4, b.make_scratch(), tiling, b.option > 1);
        SoftMaxParams params{b.rows, b.columns, b.rows, b.columns, b.option};
        auto call = [&](auto is_update) {
            SoftmaxFlashV3<half, float, is_update>(b.at<half>(0), b.at<float>(7), b.at<float>(2), b.at<float>(3),
                                                   b.at<half>(1), b.at<half>(4), b.at<float>(8), b.at<float>(5),
                                                   b.at<float>(6), b.scratch, tiling, params);
        };
        b.option > 1 ? call(std::true_type()) : call(std::false_type());
    } else if (b.option == sizeof(float)) {
        softmax_with_statistics<T, float>(b);
    } else {
        softmax_with_statistics<T, T>(b);
    }
}

template <class T> void activation_calls(Bench& b) {
    auto y = b.at<T>(0), x = b.at<T>(1), factors = b.at<T>(2);
    uint32_t count = b.columns;
    ge::Shape shape = shape_of({count});
    if (b.is("Sigmoid")) {
        GetSigmoidMaxMinTmpSize(shape, sizeof(T), false, b.most, b.least), b.make_scratch();
        b.room == STACK ? Sigmoid(y, x) : Sigmoid(y, x, b.scratch, count);
    } else if (b.is("Gelu") || b.is("PreciseGelu") || b.is("FasterGelu") || b.is("RoughGelu") || b.is("FasterGeluV2")) {
        GetGeluMaxMinTmpSize(shape, sizeof(T), b.most, b.least), b.make_scratch();
        if (b.is("Gelu")) Gelu(y, x, b.scratch, count);
        if (b.is("PreciseGelu")) Gelu<T, true>(y, x, b.scratch, count);
        if (b.is("FasterGelu")) FasterGelu(y, x, b.scratch, count);
        if (b.is("RoughGelu")) FasterGelu<T, false, true>(y, x, count);
        if (b.is("FasterGeluV2")) FasterGeluV2(y, x, b.scratch, count);
    } else if (b.is("SwiGLU")) {
        GetSwiGLUMaxMinTmpSize(shape, sizeof(T), b.most, b.least, false), b.make_scratch();
        SwiGLU(y, factors, x, 1.5f, b.scratch, count);
    } else if (b.is("GeGLU")) {
        GetGeGLUMaxMinTmpSize(shape, sizeof(T), false, b.most, b.least), b.make_scratch();
        GeGLU(y, factors, x, b.scratch, count);
    } else if (b.is("ReGlu")) {
        GetReGluMaxMinTmpSize(shape, sizeof(T), false, b.most, b.least), b.make_scratch();
        ReGlu(y, factors, x, b.scratch, count);
    }
    if (b.is("BfloatReGlu")) ReGlu(b.at<bfloat16_t>(0), b.at<bfloat16_t>(2), b.at<bfloat16_t>(1), count);
    if (b.is("Silu")) Silu(y, x, count);
    if (b.is("Swish")) Swish(y, x, count, T(1.5));
}

constexpr LayerNormConfig WITHOUT_BETA{true};
constexpr WelfordUpdateConfig COPYING{true};

template <class T> void normalisation_calls(Bench& b) {
    auto y = b.at<T>(0), x = b.at<T>(1), gamma = b.at<T>(2), beta = b.at<T>(3), mean = b.at<T>(4),
         variance = b.at<T>(5);
    auto floats = [&](int index) { return b.at<float>(index); };
    ge::Shape padded = shape_of({1, b.rows, b.columns}), original = shape_of({1, b.rows, b.original_columns});
    ge::Shape both = shape_of({1, b.rows, b.columns, b.original_columns}),
              matrix = shape_of({b.rows, b.original_columns});
    const T epsilon(0.125);
    if (b.is("LayerNorm")) {
        LayerNormTiling tiling;
        GetLayerNormMaxMinTmpSize(both, sizeof(T), b.option, b.most, b.least);
        GetLayerNormNDTilingInfo(both, b.make_scratch(), sizeof(T), b.option, tiling);
        if (b.option) return LayerNorm<T, true>(y, mean, variance, x, gamma, beta, b.scratch, epsilon, tiling);
        LayerNorm(y, mean, variance, x, gamma, beta, b.scratch, epsilon, tiling);
    } else if (b.is("DeepNorm")) {
        DeepNormTiling tiling;
        GetDeepNormMaxMinTmpSize(padded, sizeof(T), false, false, b.most, b.least);
        GetDeepNormTilingInfo(padded, original, b.make_scratch(), sizeof(T), false, false, tiling);
        DeepNorm(y, mean, variance, x, b.at<T>(6), beta, gamma, b.scratch, T(1.5), epsilon, tiling);
    } else if (b.is("RmsNorm")) {
        RmsNormTiling tiling;
        GetRmsNormMaxMinTmpSize(padded, sizeof(T), b.most, b.least);
        GetRmsNormTilingInfo(padded, original, std::max(b.make_scratch(), b.least), sizeof(T), tiling);
        RmsNorm(y, x, gamma, b.scratch, epsilon, tiling);
    } else if (b.is("LayerNormRstd")) {
        LayerNormSeparateTiling tiling;
        GetLayerNormMaxMinTmpSize(matrix, sizeof(T), false, true, false, b.most, b.least);
        GetLayerNormNDTilingInfo(matrix, b.make_scratch(), sizeof(T), false, true, tiling);
        LayerNorm<float, T, false, WITHOUT_BETA>(y, floats(4), floats(5), x, floats(2), {}, epsilon, b.scratch,
                                                 {b.rows, b.original_columns, b.columns}, tiling);
    } else if (b.is("Normalize")) {
        GetNormalizeMaxMinTmpSize(matrix, sizeof(T), sizeof(T), false, true, false, b.most, b.least), b.make_scratch();
        Normalize(y, floats(6), floats(4), floats(5), x, gamma, beta, b.scratch, epsilon,
                  {b.rows, b.original_columns, b.columns});
    } else if (b.is("GroupNorm")) {
        GroupNormTiling tiling;
        ge::Shape images = shape_of({2, b.rows / 2, 1, b.original_columns});
        GetGroupNormMaxMinTmpSize(images, sizeof(T), false, b.option, b.most, b.least);
        GetGroupNormNDTilingInfo(images, b.make_scratch(), sizeof(T), false, b.option, tiling);
        GroupNorm(y, mean, variance, x, gamma, beta, b.scratch, epsilon, tiling);
    } else if (b.is("BatchNorm")) {
        BatchNormTiling tiling;
        ge::Shape batch = shape_of({b.rows, 1, b.columns});
        GetBatchNormMaxMinTmpSize(batch, batch, sizeof(T), false, b.most, b.least);
        GetBatchNormNDTilingInfo(batch, batch, b.make_scratch(), sizeof(T), false, tiling);
        BatchNorm(y, mean, variance, x, gamma, beta, b.scratch, epsilon, tiling);
    } else if (b.is("LayerNormGrad")) {
        LayerNormGradTiling tiling;
        GetLayerNormGradMaxMinTmpSize(both, sizeof(T), false, b.most, b.least);
        GetLayerNormGradNDTilingInfo(both, b.make_scratch(), sizeof(T), false, tiling);
        LayerNormGrad(y, b.at<T>(6), b.at<T>(3), x, variance, mean, gamma, b.scratch, epsilon, tiling);
    } else if (b.is("LayerNormGradBeta")) {
        LayerNormGradBetaTiling tiling;
        GetLayerNormGradBetaMaxMinTmpSize(both, sizeof(T), false, b.most, b.least);
        GetLayerNormGradBetaNDTilingInfo(both, b.make_scratch(), sizeof(T), false, tiling);
        LayerNormGradBeta(gamma, beta, x, y, b.scratch, tiling);
    } else if (b.is("WelfordUpdate")) {
        GetWelfordUpdateMaxMinTmpSize(matrix, sizeof(T), sizeof(float), false, true, b.most, b.least), b.make_scratch();
        WelfordUpdate<T, float, false, COPYING>(floats(2), floats(3), floats(4), floats(5), x, b.scratch,
                                                {1, b.columns, b.original_columns, 0.25});
    } else if (b.is("WelfordFinalize")) {
        // The first `original_columns` lanes have seen `rows` elements, and the others one less.
        GetWelfordFinalizeMaxMinTmpSize(shape_of({b.columns}), sizeof(float), false, b.most, b.least), b.make_scratch();
        uint32_t tail = b.columns - b.original_columns;
        WelfordFinalizePara para{b.rows,     b.columns, b.rows,           b.original_columns,
                                 b.rows - 1, tail,      1.0f / b.columns, 1.0f / (b.rows * b.columns - tail)};
        if (b.option) return WelfordFinalize(floats(0), floats(1), floats(2), floats(3), b.at<int32_t>(4), para);
        WelfordFinalize(floats(0), floats(1), floats(2), floats(3), b.scratch, para);
    }
}

__global__ __vector__ void make_calls(GM_ADDR cases, GM_ADDR memory) {
    Bench b;
    static_cast<Case&>(b) = reinterpret_cast<Case*>(cases)[GetBlockIdx()];
    GlobalTensor<uint8_t> global;
    global.SetGlobalBuffer(memory);
    auto owner = [&](int index) { return std::find(b.starts, b.starts + OPERANDS, b.starts[index]) - b.starts; };
    for (int index = 0; index < OPERANDS; ++index) {
        if (!b.sizes[index]) continue;
        if (owner(index) == index) b.pipe.InitBuffer(b.buffers[index], b.sizes[index]);
        b.operands[index] = b.buffers[owner(index)].Get<uint8_t>();
        if (owner(index) == index) DataCopy(b.operands[index], global[b.starts[index]], b.sizes[index]);
    }
    PipeBarrier<PIPE_ALL>();
    if (b.is_half) {
        softmax_calls<half>(b), activation_calls<half>(b), normalisation_calls<half>(b);
    } else {
        softmax_calls<float>(b), activation_calls<float>(b), normalisation_calls<float>(b);
    }
    PipeBarrier<PIPE_ALL>();
    for (int index = 0; index < OPERANDS; ++index) {
        if (b.sizes[index] && owner(index) == index)
            DataCopy(global[b.starts[index]], b.operands[index], b.sizes[index]);
    }
}
