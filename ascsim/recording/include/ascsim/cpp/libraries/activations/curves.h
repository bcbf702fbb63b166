// The activations' arithmetic, in the vendor's steps.
#pragma once

#include "ascsim/cpp/libraries/formulas/formulas.h"

namespace ascsim::activations {

using namespace formulas;

// With `highPerformance`, A2 and A3 multiply by a reciprocal of low precision.
template <bool is_fast, class E> Quantity<E> divide(Quantity<E> dividend, Quantity<E> divisor) {
    if constexpr (is_fast && !IS_950) {
        return std::move(dividend) * rough_reciprocal(std::move(divisor));
    } else {
        return std::move(dividend) / std::move(divisor);
    }
}

// `1 + exp(-slope * x)`, whose reciprocal is the logistic function.
template <class E> Quantity<E> logistic_divisor(Quantity<E> x, float slope) {
    return exponential(std::move(x) * -slope) + 1;
}

template <bool is_fast = false, class E> Quantity<E> swish(const Quantity<E>& x, float slope) {
    return divide<is_fast>(x, logistic_divisor(x, slope));
}

// The tanh form of GELU, arranged so that no exponential overflows.
template <bool is_fast, class E> Quantity<E> gelu(const Quantity<E>& x) {
    Quantity<E> y = (x * x * x * 0.044715 + x) * 1.5957691216057308;
    Quantity<E> factor = exponential(lesser_of(y, 0));
    return divide<is_fast>(x, logistic_divisor(absolute(std::move(y)), 1)) * std::move(factor);
}

// The error function as a clipped parabola, with the sign of x. In half, the nudge is 0, so that 0 gives NaN.
template <bool is_fast, class E> Quantity<E> parabolic_gelu(const Quantity<E>& x) {
    constexpr float CLIP = 1.769, NUDGE = 1e-12;
    Quantity<E> height = squared(lesser_of(absolute(x * 0.7071), CLIP) + -CLIP) * -0.1444 + 0.5;
    Quantity<E> nudged = x + NUDGE;
    Quantity<E> magnitude = absolute(nudged);
    return x * (std::move(height) * divide<is_fast>(std::move(nudged), std::move(magnitude)) + 0.5);
}

// The tanh form of GELU as `GeGLU` has it.
template <class E> Quantity<E> gate_gelu(const Quantity<E>& x) {
    constexpr float OFFSET = 22.36386, SLOPE = 0.071354816;
    return x / logistic_divisor((x * x + OFFSET) * x, SLOPE);
}

}  // namespace ascsim::activations
