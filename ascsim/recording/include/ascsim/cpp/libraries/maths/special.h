// The functions that the vendor approximates by long polynomials. Here each is one instruction, computed in double.
#pragma once

#include "ascsim/cpp/libraries/maths/angle_configs.h"
#include "ascsim/cpp/libraries/maths/calls.h"

namespace AscendC {

enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
struct AtanConfig {
    AtanAlgo algo = AtanAlgo::TAYLOR_EXPANSION;
};
inline constexpr AtanConfig defaultAtanConfig;

enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
struct ErfConfig {
    ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
inline constexpr ErfConfig defaultErfConfig;

ASCSIM_REUSE_CONFIG(SinCos, SINCOS)

}  // namespace AscendC

namespace ascsim::maths {

constexpr float NO_LIMIT = __builtin_inff(), LARGEST_HALF = 65504;

// One of our instructions, and the contract of the vendor's code that it stands for.
struct Function {
    const char* instruction;
    Division division{0};  // on A2 and A3
    InPlace in_place = InPlace::WORKS;
    float limit = NO_LIMIT;
    bool ends_with_barrier = true;
    bool overwrites_source = false;
    bool is_exact = false;

    // With `isReuseSource`, floats on A2 and A3 use their source as one of the parts.
    template <class T, bool isReuseSource> Function reusing() const {
        Function changed = *this;
        if (IS_950 || !isReuseSource || sizeof(T) != 4) return changed;
        changed.division = {division.parts - 1}, changed.overwrites_source = true, changed.in_place = InPlace::FAILS;
        return changed;
    }
};

template <class T> void evaluate(const Call& call, Tensor<T> dst, Tensor<T> src, const Function& function) {
    if (!SupportType<T, half, float>()) call.refuse_type();
    Used results = call.used("dst", dst), source = call.used("src", src);
    call.check_overlap(results, {source}, function.in_place);
    Parts parts(call, IS_950 ? Division{0} : function.division);
    Operand operands[] = {pointer_of(dst), pointer_of(src), call.count, option("limit", function.limit)};
    issue(function.instruction, operands, function.limit == NO_LIMIT || sizeof(T) == 2 ? 3 : 4);
    if (!function.is_exact) approximated(dst, call.count);
    if (function.overwrites_source) overwrite_scratch(src, call.count * sizeof(T));
    parts.overwrite({results, source});
    if (function.ends_with_barrier) PipeBarrier<PIPE_V>();
    leave_full_mask();
}

// The 950's exact reduction of angles keeps a table for floats, and two words for each of `count` elements.
template <class T> constexpr uint32_t reduction_bytes(uint32_t count) {
    return by_type<T>(ONE_BLK_SIZE, 0) + 2 * sizeof(float) * AlignUp(count, 32);
}

template <bool isReuseSource, bool reduces_exactly, class T>
void sine_or_cosine(const Call& call, Tensor<T> dst, Tensor<T> src, const char* instruction) {
    Function function{instruction, {by_type<T>(3, 4)}, InPlace::WORKS, reduces_exactly ? NO_LIMIT : LARGEST_HALF};
    evaluate(call, dst, src, function.reusing<T, isReuseSource>());
    if (!reduces_exactly) return;
    uint32_t at_a_time = AlignUp(Std::max(call.scratch().GetLength() / 8, 1u), 32) / sizeof(T);
    call.use_scratch(reduction_bytes<T>(Std::min(at_a_time, call.count)),
                     {call.used("dst", dst), call.used("src", src)});
}

template <class T> void sine_and_cosine(const Call& call, Tensor<T> sines, Tensor<T> cosines, Tensor<T> src) {
    Used first = call.used("dst0", sines), second = call.used("dst1", cosines);
    require_apart(call.name, first, {second});
    // The one that may be written over the source comes last.
    bool sines_last = first.overlaps(call.used("src", src));
    if (!sines_last) evaluate(call, sines, src, {"math_sin"});
    evaluate(call, cosines, src, {"math_cos"});
    if (sines_last) evaluate(call, sines, src, {"math_sin"});
    call.use_scratch(reduction_bytes<T>(call.count), {first, second, call.used("src", src)});
}

template <class T> void arc_sine_or_cosine(const Call& call, Tensor<T> dst, Tensor<T> src, bool is_sine) {
    Function function{is_sine ? "math_asin" : "math_acos", {by_type<T>(4, 3), by_type<T>(2, 3)}};
    function.in_place = IS_950 ? InPlace::WORKS : InPlace::FAILS, function.ends_with_barrier = is_sine;
    evaluate(call, dst, src, function);
}

template <const AtanConfig& config, class T> void arc_tangent(const Call& call, Tensor<T> dst, Tensor<T> src) {
    bool clips = config.algo == AtanAlgo::TAYLOR_EXPANSION;
    if (!clips && sizeof(T) != 4) call.refuse_type();
    evaluate(call, dst, src, {clips ? "math_clipped_atan" : "math_atan", {by_type<T>(5, 6)}});
}

template <bool isReuseSource, class T> void log_gamma(const Call& call, Tensor<T> dst, Tensor<T> src) {
    Function function{"math_lgamma", {by_type<T>(8, 13)}};
    function.ends_with_barrier = sizeof(T) == 4;
    evaluate(call, dst, src, function.reusing<T, isReuseSource>());
    if (IS_950) call.use_scratch(call.count * sizeof(float), {call.used("dst", dst), call.used("src", src)});
}

template <bool isReuseSource, class T> void digamma(const Call& call, Tensor<T> dst, Tensor<T> src) {
    Function function{"math_digamma", {by_type<T>(7, 8)}, FAILS_FOR_FLOAT_ON_A2<T>};
    evaluate(call, dst, src, function.reusing<T, isReuseSource>());
    if (!IS_950 || sizeof(T) != 2) return;
    uint32_t row = call.count * sizeof(float), padded = AlignUp(call.count, ONE_BLK_HALF_NUM) * sizeof(float);
    call.use_padded_scratch(2 * row, padded + row, {call.used("dst", dst), call.used("src", src)});
}

template <class T> void hypotenuse(const Call& call, Tensor<T> dst, Tensor<T> src0, Tensor<T> src1) {
    if (!SupportType<T, half, bfloat16_t, float>()) call.refuse_type();
    call.check_overlap(call.used("dst", dst), {call.used("src0", src0), call.used("src1", src1)});
    // Whether a larger half saturates depends on the control register.
    float limit = std::is_same_v<T, half> ? LARGEST_HALF : NO_LIMIT;
    issue("math_hypot", {pointer_of(dst), pointer_of(src0), pointer_of(src1), call.count, option("limit", limit)});
    approximated(dst, call.count);
}

}  // namespace ascsim::maths

namespace AscendC {

ASCSIM_OF_ONE(Sin,
              (maths::sine_or_cosine<isReuseSource, config.algo == SinAlgo::RADIAN_REDUCTION>(call, dst, src,
                                                                                              "math_sin")),
              ASCSIM_ALGORITHM(SinConfig, defaultSinConfig))
ASCSIM_OF_ONE(Cos,
              (maths::sine_or_cosine<isReuseSource, config.algo == CosAlgo::RADIAN_REDUCTION>(call, dst, src,
                                                                                              "math_cos")),
              ASCSIM_ALGORITHM(CosConfig, defaultCosConfig))
ASCSIM_COUNTED(SinCos, (const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T),
               (const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src),
               ASCSIM_ON_950(maths::sine_and_cosine(call, dst0, dst1, src)))
ASCSIM_OF_ONE(Tan,
              (maths::evaluate(call, dst, src,
                               {"math_tan", {maths::by_type<T>(4, 5)}, maths::InPlace::WORKS, maths::LARGEST_HALF})))
ASCSIM_OF_ONE(Asin, (maths::arc_sine_or_cosine(call, dst, src, true)))
ASCSIM_OF_ONE(Acos, (maths::arc_sine_or_cosine(call, dst, src, false)))
ASCSIM_OF_ONE(Atan, (maths::arc_tangent<config>(call, dst, src)), ASCSIM_ALGORITHM(AtanConfig, defaultAtanConfig))
ASCSIM_OF_ONE(Erf, (maths::evaluate(call, dst, src, {"math_erf", {maths::by_type<T>(3, 4)}})),
              ASCSIM_ALGORITHM(ErfConfig, defaultErfConfig))
ASCSIM_OF_ONE(Erfc, (maths::evaluate(call, dst, src, {"math_erfc", {maths::by_type<T>(5, 6)}})))
ASCSIM_COUNTED(Lgamma, ASCSIM_REUSING(), ASCSIM_ONE_SOURCE, (maths::log_gamma<isReuseSource>(call, dst, src)))
ASCSIM_COUNTED(Digamma, ASCSIM_REUSING(), ASCSIM_ONE_SOURCE, (maths::digamma<isReuseSource>(call, dst, src)))
ASCSIM_COUNTED_OR_WHOLE(Hypot, ASCSIM_REUSING(), ASCSIM_TWO_SOURCES, src0,
                        ASCSIM_ON_950(maths::hypotenuse(call, dst, src0, src1)))

}  // namespace AscendC
