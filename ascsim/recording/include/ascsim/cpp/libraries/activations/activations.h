// The activation functions.
#pragma once

#include "ascsim/cpp/libraries/activations/curves.h"
#include "ascsim/cpp/libraries/activations/sizes.h"

namespace ascsim::activations {

// Whether `dst` may be a source too.
enum class InPlace {
    ALLOWED,
    UNDOCUMENTED,  // the page forbids it, but the vendor's code gives the right values
    WRONG,         // the vendor's code overwrites the source before its last use
};

struct Call {
    const char *name, *sizing;
    ScratchSizes sizes;
    InPlace in_place;
    bool starts_with_barrier = false;
};

// On A2 and A3, arithmetic in the tensors' own type keeps its temporaries in `dst`.
template <class E, class T>
constexpr InPlace THROUGH_DST = !IS_950 && std::is_same_v<E, T> ? InPlace::WRONG : InPlace::UNDOCUMENTED;

inline void check_overlap(const Call& call, Used dst, Used source) {
    if (dst.start != source.start) return libraries::require_same_or_apart(call.name, dst, {source});
    if (call.in_place == InPlace::ALLOWED) return;
    libraries::require_apart(call.name, dst, {source}, call.in_place == InPlace::WRONG ? "error" : "warning");
}

// Stores `curve(tile, x)` for each element x of `src`, with arithmetic in E. `factors` multiplies it in a gated unit.
template <class E, class T, class Curve>
void apply(const Call& call, Tensor<T> dst, const AscendC::LocalTensor<T>* factors, Tensor<T> src,
           Tensor<uint8_t> given, uint32_t count, Curve curve) {
    if (!runs_on_vector() || count == 0) return;
    Used to("dst", dst, count), from(factors ? "src1" : "src", src, count);
    Used other = factors ? Used("src0", *factors, count) : Used("src0", src, 0);
    check_overlap(call, to, from), check_overlap(call, to, other);
    Scratch scratch =
        claim_scratch(call.name, given, IS_950 ? ScratchSizes{} : call.sizes, call.sizing, {to, from, other});

    T *results = pointer_of(dst), *values = pointer_of(src), *multipliers = factors ? pointer_of(*factors) : nullptr;
    compute<E>(call.name, Grid::one_row(count), scratch, {call.starts_with_barrier}, [&](Tile<E>& tile) {
        auto formula = [&] {
            Quantity<E> result = curve(tile, tile.load(values));
            if (multipliers) result = std::move(result) * tile.load(multipliers);
            return result;
        };
        if (call.in_place == InPlace::ALLOWED) return store(tile, results, count, formula);
        tile.store_through(results, count, formula);
    });
}

template <class T> void apply_swish(const char* name, Tensor<T> dst, Tensor<T> src, uint32_t count, float slope) {
    require_half_or_float<T>(name);
    apply<T, T>({name, "", {}, THROUGH_DST<T, T>}, dst, nullptr, src, {}, count,
                [&](Tile<T>&, Quantity<T> x) { return swish(x, slope); });
}

template <bool is_precise, class T, class Curve>
void apply_gelu(const char* name, Tensor<T> dst, Tensor<T> src, Tensor<uint8_t> scratch, uint32_t count, Curve curve) {
    require_half_or_float<T>(name);
    apply<std::conditional_t<is_precise, float, T>, T>({name, "GetGeluMinTmpSize", gelu_sizes(count), InPlace::ALLOWED},
                                                       dst, nullptr, src, scratch, count, curve);
}

}  // namespace ascsim::activations

namespace AscendC {

// The 950 computes halves as floats.
template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
             uint32_t count) {
    using namespace ascsim::activations;
    using E = std::conditional_t<ascsim::IS_950, float, T>;
    require_half_or_float<T>("Sigmoid");
    Call call{"Sigmoid", "GetSigmoidMaxMinTmpSize", sigmoid_sizes(count, sizeof(T)), InPlace::UNDOCUMENTED, true};
    apply<E, T>(call, dst, nullptr, src, scratch, count,
                [](Tile<E>& tile, Quantity<E> x) { return tile.constant(1) / logistic_divisor(std::move(x), 1); });
}

template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    Sigmoid(dst, src, ascsim::formulas::on_stack(), count);
}

template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint8_t>& scratch = ascsim::formulas::on_stack()) {
    Sigmoid(dst, src, scratch, src.GetSize());
}

template <class T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    ascsim::activations::apply_swish("Silu", dst, src, count, 1);
}

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, PrimT<T> slope) {
    ascsim::activations::apply_swish("Swish", dst, src, count, float(slope));
}

#define ASCSIM_GELU(NAME, CURVE)                                                                         \
    template <class T, bool highPrecision = false, bool highPerformance = false>                         \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch, \
              uint32_t count) {                                                                          \
        using namespace ascsim::activations;                                                             \
        apply_gelu<highPrecision>(#NAME, dst, src, scratch, count, [](auto&, auto x) { return CURVE; }); \
    }                                                                                                    \
    template <class T, bool highPrecision = false, bool highPerformance = false>                         \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {                    \
        NAME<T, highPrecision, highPerformance>(dst, src, ascsim::formulas::on_stack(), count);          \
    }
ASCSIM_GELU(Gelu, gelu<highPerformance>(x))
ASCSIM_GELU(FasterGelu, swish<highPerformance>(x, 1.702))
ASCSIM_GELU(FasterGeluV2, parabolic_gelu<highPerformance>(x))
#undef ASCSIM_GELU

// The gated units multiply `src0` by a function of `src1`, as floats.
template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float slope,
            const LocalTensor<uint8_t>& scratch, uint32_t count) {
    using namespace ascsim::activations;
    require_half_or_float<T>("SwiGLU");
    Call call{"SwiGLU", "GetSwiGLUMaxMinTmpSize", swiglu_sizes(count, sizeof(T)), THROUGH_DST<float, T>};
    apply<float, T>(call, dst, &src0, src1, scratch, count,
                    [&](Tile<float>&, Quantity<float> x) { return swish(x, slope); });
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float slope,
            uint32_t count) {
    SwiGLU(dst, src0, src1, slope, ascsim::formulas::on_stack(), count);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float slope,
            const LocalTensor<uint8_t>& scratch = ascsim::formulas::on_stack()) {
    SwiGLU(dst, src0, src1, slope, scratch, src0.GetSize());
}

template <class T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& scratch, uint32_t count) {
    using namespace ascsim::activations;
    require_half_or_float<T>("GeGLU");
    Call call{"GeGLU", "GetGeGLUMaxMinTmpSize", geglu_sizes(count, sizeof(T)), THROUGH_DST<float, T>};
    apply<float, T>(call, dst, &src0, src1, scratch, count,
                    [](Tile<float>&, Quantity<float> x) { return gate_gelu(x); });
}

template <class T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count) {
    GeGLU(dst, src0, src1, ascsim::formulas::on_stack(), count);
}

template <class T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& scratch = ascsim::formulas::on_stack()) {
    GeGLU(dst, src0, src1, scratch, src0.GetSize());
}

// It also takes bfloat16_t. It reads `src1` only once, so that may be `dst`.
template <class T, bool isReuseSource = false>
void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& scratch, uint32_t count) {
    using namespace ascsim::activations;
    if (!std::is_same_v<T, bfloat16_t>) require_half_or_float<T>("ReGlu");
    bool is_in_src0 = dst.address_.bufferAddr == src0.address_.bufferAddr;
    InPlace in_place = is_in_src0 ? THROUGH_DST<float, T> : InPlace::UNDOCUMENTED;
    apply<float, T>({"ReGlu", "GetReGluMaxMinTmpSize", swiglu_sizes(count, sizeof(T)), in_place}, dst, &src0, src1,
                    scratch, count, [](Tile<float>&, Quantity<float> x) { return greater_of(std::move(x), 0); });
}

template <class T, bool isReuseSource = false>
void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count) {
    ReGlu(dst, src0, src1, ascsim::formulas::on_stack(), count);
}

}  // namespace AscendC
