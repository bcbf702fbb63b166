// The hyperbolic functions and their inverses, in the vendor's steps. So small arguments lose digits as on a chip.
#pragma once

#include "ascsim/cpp/libraries/maths/special.h"
#include "ascsim/cpp/libraries/maths/steps.h"

namespace AscendC {

enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
struct TanhConfig {
    TanhAlgo algo = TanhAlgo::INTRINSIC;
};
inline constexpr TanhConfig DEFAULT_TANH_CONFIG;

}  // namespace AscendC

namespace ascsim::maths {

constexpr float LN_2 = 0.69314718055994531;

template <const TanhConfig& config, class T> void hyperbolic_tangent(const Call& call, Tensor<T> dst, Tensor<T> src) {
    if (config.algo == TanhAlgo::SUBSECTION_COMPENSATION) return evaluate(call, dst, src, {"math_tanh"});
    apply(call, dst, src, {{by_type<T>(1, 2)}}, [](auto& steps, auto& y, auto& spare, auto& x) {
        constexpr float CLIP = 8.8;
        auto& power = spare[0];
        steps.Mins(power, x, CLIP), steps.Maxs(power, power, -CLIP);
        steps.Muls(power, power, 2.0f), steps.Exp(power, power);
        steps.Adds(y, power, -1.0f), steps.Adds(power, power, 1.0f);
        steps.Div(y, y, power);
    });
}

// Makes `rising` half of e to the `x`, and `falling` half of its reciprocal.
template <class Floats> void halved_exponentials(Steps& steps, Floats& rising, Floats& falling, Floats& x) {
    steps.Adds(rising, x, -LN_2), steps.Exp(rising, rising);
    steps.Duplicate(falling, 0.25f), steps.Div(falling, falling, rising);
}

template <class T> void hyperbolic_sine(const Call& call, Tensor<T> dst, Tensor<T> src) {
    apply(call, dst, src, {{by_type<T>(1, 2)}}, [](auto& steps, auto& y, auto& spare, auto& x) {
        auto& falling = spare[0];
        if (IS_950) {
            halved_exponentials(steps, y, falling, x);
        } else {
            steps.Muls(falling, x, -1.0f), steps.Adds(falling, falling, -LN_2), steps.Exp(falling, falling);
            steps.Adds(y, x, -LN_2), steps.Exp(y, y);
        }
        steps.Sub(y, y, falling);
    });
}

template <class T> void hyperbolic_cosine(const Call& call, Tensor<T> dst, Tensor<T> src) {
    Recipe recipe{{by_type<T>(2, 3)}};
    recipe.to_half = RoundMode::CAST_ROUND;
    apply(call, dst, src, recipe, [](auto& steps, auto& y, auto& spare, auto& x) {
        halved_exponentials(steps, spare[0], spare[1], x);
        steps.Add(y, spare[0], spare[1]);
    });
}

template <class T> void area_sine(const Call& call, Tensor<T> dst, Tensor<T> src) {
    apply(call, dst, src, {{3}}, [](auto& steps, auto& y, auto& spare, auto& x) {
        auto &magnitude = spare[0], &area = spare[1];
        steps.Abs(magnitude, x);
        steps.Mul(area, x, x), steps.Adds(area, area, 1.0f), steps.Sqrt(area, area);
        steps.Add(area, area, magnitude), steps.Ln(area, area);
#if __NPU_ARCH__ == 3510
        Reg::MaskReg is_negative{Named{"is_negative"}};
        Reg::Compares<float, CMPMODE::LT>(is_negative, x, 0, steps.mask);
        steps.Muls(y, area, -1.0f);
        Reg::Select(y, y, area, is_negative);
#else
        auto& sign = spare[0];  // a scaled `x` over its magnitude, which is kept from 0
        steps.Muls(sign, x, 0x1p62f), steps.Abs(y, sign), steps.Adds(y, y, 0x1p-62f), steps.Div(sign, sign, y);
        steps.Mul(y, area, sign);
#endif
    });
}

template <class T> void area_cosine(const Call& call, Tensor<T> dst, Tensor<T> src) {
    apply(call, dst, src, {{by_type<T>(1, 2)}}, [](auto& steps, auto& y, auto& spare, auto& x) {
        auto& sum = spare[0];
        steps.Mul(sum, x, x), steps.Adds(sum, sum, -1.0f), steps.Sqrt(sum, sum), steps.Add(sum, sum, x);
        if (!IS_950) steps.Div(y, sum, sum), steps.Mul(sum, sum, y);  // which makes NaN of 0 and infinity
        steps.Ln(y, sum);
    });
}

template <class T> void area_tangent(const Call& call, Tensor<T> dst, Tensor<T> src) {
    Recipe recipe{{by_type<T>(1, 2)}};
    recipe.ends_with_barrier = sizeof(T) == 4;
    apply(call, dst, src, recipe, [](auto& steps, auto& y, auto& spare, auto& x) {
        steps.Adds(spare[0], x, 1.0f);
        steps.Muls(y, x, -1.0f), steps.Adds(y, y, 1.0f);
        steps.Div(y, spare[0], y), steps.Ln(y, y), steps.Muls(y, y, 0.5f);
    });
}

}  // namespace ascsim::maths

namespace AscendC {

ASCSIM_OF_ONE(Tanh, (maths::hyperbolic_tangent<config>(call, dst, src)),
              ASCSIM_ALGORITHM(TanhConfig, DEFAULT_TANH_CONFIG))
ASCSIM_OF_ONE(Sinh, (maths::hyperbolic_sine(call, dst, src)))
ASCSIM_OF_ONE(Cosh, (maths::hyperbolic_cosine(call, dst, src)))
ASCSIM_OF_ONE(Asinh, (maths::area_sine(call, dst, src)))
ASCSIM_OF_ONE(Acosh, (maths::area_cosine(call, dst, src)))
ASCSIM_OF_ONE(Atanh, (maths::area_tangent(call, dst, src)))

}  // namespace AscendC
