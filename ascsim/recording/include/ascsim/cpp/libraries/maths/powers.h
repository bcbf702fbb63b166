// Logarithms and powers.
#pragma once

#include "ascsim/cpp/libraries/maths/steps.h"

namespace AscendC {

enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
struct PowerConfig {
    PowerAlgo algo = PowerAlgo::INTRINSIC;
};
inline constexpr PowerConfig defaultPowerConfig;

}  // namespace AscendC

namespace ascsim::maths {

// The natural logarithm times `factor`. Only with `is_widened` are halves computed in float.
template <class T> void logarithm(const Call& call, Tensor<T> dst, Tensor<T> src, float factor, bool is_widened) {
    if constexpr (!SupportType<T, half, float>()) {
        call.refuse_type();
    } else if (is_widened) {
        Recipe recipe{{by_type<T>(0, 1)}};
        recipe.ends_with_barrier = sizeof(T) == 2, recipe.saturates = true;
        apply(call, dst, src, recipe,
              [=](auto& steps, auto& y, auto&, auto& x) { steps.Ln(y, x), steps.Muls(y, y, factor); });
    } else {
        call.check_overlap(call.used("dst", dst), {call.used("src", src)});
        Ln(dst, src, call.count);
        if (factor != 1) PipeBarrier<PIPE_V>(), Muls(dst, dst, T(factor), call.count);
    }
}

// e to the whole part of `x`, times Taylor's series of its fraction up to the power `level`.
template <int level, bool isReuseSource, class T> void exponential(const Call& call, Tensor<T> dst, Tensor<T> src) {
    constexpr bool reuses = !IS_950 && isReuseSource && sizeof(T) == 4;
    Used results = call.used("dst", dst), source = call.used("src", src);
    call.check_overlap(results, {source}, reuses && level ? InPlace::FAILS : InPlace::WORKS);
    if (level == 0) return Exp(dst, src, int32_t(call.count));
    if (IS_950) call.use_scratch(ONE_REPEAT_BYTE_SIZE, {results, source});
    Recipe recipe{{by_type<T>(3 - reuses, 4)}};
    recipe.division.multiple = vector_unit::per_block<T>, recipe.saturates = true;
    auto formula = [](auto& steps, auto& y, auto& spare, auto& x) {
        auto &whole = spare[0], &term = spare[1], &fraction = reuses ? x : spare[2];
        steps.template Round<RoundMode::CAST_FLOOR>(whole, x), steps.Sub(fraction, x, whole);
#if __NPU_ARCH__ == 3510
        Reg::MaskReg is_infinite{Named{"is_infinite"}};
        steps.Abs(term, x);
        Reg::Compares<float, CMPMODE::EQ>(is_infinite, term, __builtin_inff(), steps.mask);
        Reg::Duplicate<float, Reg::MaskMergeMode::MERGING>(fraction, 0.0f, is_infinite);
#endif
        steps.Adds(y, fraction, 1.0f);
        for (int power = 2; power <= level; ++power) {
            steps.Mul(term, power == 2 ? fraction : term, fraction), steps.Muls(term, term, 1.0f / power);
            steps.Add(y, y, term);
        }
        steps.Exp(whole, whole), steps.Mul(y, y, whole);
    };
    in_float(call, recipe, formula, dst, src);
    if (reuses) overwrite_scratch(src, call.count * sizeof(T));
}

template <class T> Operand operand_of(Tensor<T> tensor) { return pointer_of(tensor); }
template <class T> Operand operand_of(const T& scalar) { return scalar; }

// The 950's precise power keeps three rows of floats.
inline void use_precise_scratch(const Call& call, std::initializer_list<Used> operands) {
    constexpr uint32_t each = 3 * sizeof(float);
    uint32_t row = Std::min(call.count, AlignUp(call.scratch().GetLength() / each, 32));
    call.use_padded_scratch(each * Std::min(call.count, 32u), sizeof(float) * (2 * AlignUp(row, 32) + row), operands);
}

// Each of `base` and `exponent` is a tensor or a scalar.
template <const PowerConfig& config, class T, class Base, class Exponent>
void power(const Call& call, Tensor<T> dst, const Base& base, const Exponent& exponent) {
    constexpr bool is_precise = config.algo == PowerAlgo::DOUBLE_FLOAT_TECH, is_integer = std::is_integral_v<T>;
    constexpr bool has_bases = !std::is_same_v<Base, T>, has_exponents = !std::is_same_v<Exponent, T>;
    if (is_precise ? !SupportType<T, half, bfloat16_t, float>()
                   : !SupportType<T, half, float, int32_t>() && !(IS_950 && is_integer && sizeof(T) <= 4)) {
        call.refuse_type();
    }
    Used results = call.used("dst", dst), bases = call.used("src0", base), exponents = call.used("src1", exponent);
    // The vendor's loops over the bits of integer exponents ask the scalar unit when to stop.
    constexpr bool asks_scalar_unit = is_integer && (!IS_950 || (has_exponents && sizeof(T) > 1));
    call.check_overlap(results, {bases}, asks_scalar_unit ? InPlace::FAILS : InPlace::WORKS);
    call.check_overlap(results, {exponents}, asks_scalar_unit ? InPlace::FAILS : FAILS_FOR_FLOAT_ON_A2<T>);

    Division division{(is_integer ? 6 : by_type<T>(4, 7)) + (sizeof(T) == 4 && !(has_bases && has_exponents))};
    division.header = is_integer ? 0 : ONE_REPEAT_BYTE_SIZE;
    Parts parts(call, IS_950 ? Division{0} : division);
    PipeBarrier<PIPE_V>();
    if constexpr (FAILS_FOR_FLOAT_ON_A2<T> == InPlace::FAILS && has_bases) {
        // In place, the vendor's steps have lost the bases' signs before they look at them.
        if (results.overlaps(bases)) Abs(base, base, call.count), PipeBarrier<PIPE_V>();
    }
    if (asks_scalar_unit) set_and_wait(HardEvent::V_S);
    if (asks_scalar_unit || (is_integer && has_exponents)) set_and_wait(HardEvent::S_V);
    Operand operands[] = {pointer_of(dst), operand_of(base), operand_of(exponent), call.count, option("precise", true)};
    issue("math_power", operands, is_precise ? 5 : 4);
    if (is_precise) approximated(dst, call.count), use_precise_scratch(call, {results, bases, exponents});
    parts.overwrite({results, bases, exponents});
    PipeBarrier<PIPE_V>();
    leave_full_mask();
}

}  // namespace ascsim::maths

namespace AscendC {

// These two take no scratch space.
#define ASCSIM_LOGARITHM(NAME, BODY)                                   \
    ASCSIM_WITH_COUNT(NAME, ASCSIM_REUSING(), ASCSIM_ONE_SOURCE, BODY) \
    ASCSIM_MATHS_OVERLOAD(NAME, ASCSIM_REUSING(), ASCSIM_ONE_SOURCE, nullptr, src.GetSize(), BODY)
ASCSIM_LOGARITHM(Log, (maths::logarithm(call, dst, src, 1, false)))
ASCSIM_LOGARITHM(Log10, (maths::logarithm(call, dst, src, float(T(0.43429448190325176f)), ascsim::IS_950)))
#undef ASCSIM_LOGARITHM
ASCSIM_OF_ONE(Log2, (maths::logarithm(call, dst, src, 1.4426950408889634f, true)))

ASCSIM_COUNTED(Exp, (class T, uint8_t taylorExpandLevel, bool isReuseSource = false), ASCSIM_ONE_SOURCE,
               (maths::exponential<taylorExpandLevel, isReuseSource>(call, dst, src)))

#define ASCSIM_POWER(Base, Exponent, WHOLE)                                                             \
    ASCSIM_COUNTED_OR_WHOLE(Power, ASCSIM_REUSING(ASCSIM_ALGORITHM(PowerConfig, defaultPowerConfig)),   \
                            (const LocalTensor<T>& dst, const Base& src0, const Exponent& src1), WHOLE, \
                            (maths::power<config>(call, dst, src0, src1)))
ASCSIM_POWER(LocalTensor<T>, LocalTensor<T>, src0)
ASCSIM_POWER(LocalTensor<T>, T, src0)
ASCSIM_POWER(T, LocalTensor<T>, src1)
#undef ASCSIM_POWER

}  // namespace AscendC
