// Rounding to whole numbers, and what is left by it.
#pragma once

#include "ascsim/cpp/libraries/maths/steps.h"

namespace AscendC {

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;

ASCSIM_REUSE_CONFIG(Rint, RINT)

}  // namespace AscendC

namespace ascsim::maths {

template <RoundMode mode, class T> void round_whole(const Call& call, Tensor<T> dst, Tensor<T> src, InPlace in_place) {
    call.check_overlap(call.used("dst", dst), {call.used("src", src)}, in_place);
#if __NPU_ARCH__ == 3510
    if constexpr (SupportType<T, half, float>()) return Truncate<T, mode>(dst, src, call.count);
    call.refuse_type();
#else
    // For floats, `Ceil` and `Trunc` go by the size of the scratch space, which they do not use. The others are one
    // step.
    bool has_loop = sizeof(T) == 2 || mode == RoundMode::CAST_CEIL || mode == RoundMode::CAST_TRUNC;
    Recipe recipe{{has_loop, by_type<T>(0, 1)}};
    recipe.ends_with_barrier = has_loop;
    in_float(call, recipe, [](auto& steps, auto& y, auto&, auto& x) { steps.template Round<mode>(y, x); }, dst, src);
#endif
}

template <class T> void fraction(const Call& call, Tensor<T> dst, Tensor<T> src) {
    Recipe recipe{{by_type<T>(0, 2)}};
    recipe.reads_source_last = true;
    apply(call, dst, src, recipe, [](auto& steps, auto& y, auto&, auto& x) {
        steps.template Round<RoundMode::CAST_TRUNC>(y, x);
        steps.Sub(y, x, y);
    });
}

#if __NPU_ARCH__ == 3510

// The product is not rounded. An infinite divisor or a dividend of 0 leaves the dividend, where that is a number.
template <class Floats> void remainder_steps(Steps& steps, Floats& y, Floats* spare, Floats& a, Floats& b) {
    Reg::MaskReg stays{Named{"stays"}}, is_zero{Named{"is_zero"}};
    steps.Div(y, a, b);
    steps.Round<RoundMode::CAST_TRUNC>(y, y);
    Reg::Neg(spare[0], b, steps.mask);
    Reg::MulDstAdd(y, spare[0], a, steps.mask);
    steps.Abs(spare[0], a), steps.Abs(spare[1], b);
    Reg::Compares<float, CMPMODE::EQ>(stays, spare[1], __builtin_inff(), steps.mask);
    Reg::Compares<float, CMPMODE::EQ>(is_zero, a, 0, steps.mask);
    Reg::Or(stays, stays, is_zero, steps.mask);
    Reg::Compare<float, CMPMODE::LT>(stays, spare[0], spare[1], stays);
    Reg::Select(y, a, y, stays);
}

#else

template <class Floats> void remainder_steps(Steps& steps, Floats& y, Floats*, Floats& a, Floats& b) {
    steps.Div(y, a, b);
    steps.Round<RoundMode::CAST_TRUNC>(y, y);
    steps.Mul(y, y, b);
    steps.Sub(y, a, y);
}

#endif

template <const FmodConfig& config, class T>
void remainder(const Call& call, Tensor<T> dst, Tensor<T> src0, Tensor<T> src1) {
    constexpr bool iterates = config.algo == FmodAlgo::ITERATION_COMPENSATION;
    static_assert(!iterates || (config.iterationNum >= 1 && config.iterationNum <= FMOD_ITERATION_NUM_MAX),
                  "iterationNum must be from 1 to 11");
    call.check_overlap(call.used("dst", dst), {call.used("src0", src0), call.used("src1", src1)},
                       iterates ? InPlace::FAILS : FAILS_FOR_FLOAT_ON_A2<T>);
    if (iterates) {
        if (!std::is_same_v<T, float>) call.refuse_type();
        // Each iteration takes 24 bits off the quotient. Past the range of float, only all of them are surely enough.
        float limit = Std::min<double>(__builtin_ldexp(1, 24 * config.iterationNum), __FLT_MAX__);
        if (config.iterationNum == FMOD_ITERATION_NUM_MAX) limit = __builtin_inff();
        issue("math_fmod", {pointer_of(dst), pointer_of(src0), pointer_of(src1), call.count, option("limit", limit)});
        return approximated(dst, call.count);
    }
    Recipe recipe{{by_type<T>(1, 4), by_type<T>(0, 3)}};
    recipe.reads_source_last = true;
    PipeBarrier<PIPE_V>();
    in_float(call, recipe, [](auto&... operands) { remainder_steps(operands...); }, dst, src0, src1);
}

}  // namespace ascsim::maths

namespace AscendC {

ASCSIM_COUNTED(Ceil, ASCSIM_REUSING(), ASCSIM_ONE_SOURCE,
               (maths::round_whole<RoundMode::CAST_CEIL>(call, dst, src, maths::InPlace::WORKS)))
ASCSIM_COUNTED(Floor, ASCSIM_REUSING(), ASCSIM_ONE_SOURCE,
               (maths::round_whole<RoundMode::CAST_FLOOR>(call, dst, src, maths::InPlace::WORKS)))
ASCSIM_COUNTED(Round, ASCSIM_REUSING(), ASCSIM_ONE_SOURCE,
               (maths::round_whole<RoundMode::CAST_RINT>(call, dst, src, maths::InPlace::ALLOWED)))
ASCSIM_COUNTED(Rint, (const RintConfig& config = DEFAULT_RINT_CONFIG, class T), ASCSIM_ONE_SOURCE,
               ASCSIM_ON_950(maths::round_whole<RoundMode::CAST_RINT>(call, dst, src, maths::InPlace::WORKS)))
ASCSIM_OF_ONE(Trunc, (maths::round_whole<RoundMode::CAST_TRUNC>(call, dst, src, maths::InPlace::ALLOWED)))
ASCSIM_OF_ONE(Frac, (maths::fraction(call, dst, src)))
ASCSIM_COUNTED_OR_WHOLE(Fmod, ASCSIM_REUSING(ASCSIM_ALGORITHM(FmodConfig, DEFAULT_FMOD_CONFIG)), ASCSIM_TWO_SOURCES,
                        src0, (maths::remainder<config>(call, dst, src0, src1)))

}  // namespace AscendC
