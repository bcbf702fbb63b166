// The host's half, from the vendor's operator library.
#pragma once

#include <algorithm>

#include "opdev/bfloat16.h"

namespace op {

struct fp16_t : ascsim::HostArithmetic<fp16_t> {
    uint16_t val = 0;

    fp16_t() = default;
    constexpr fp16_t(const uint16_t& bits) : val(bits) {}
    // A number out of range becomes the largest half, and so does a NaN.
    template <class T> fp16_t(const T& number) {
        uint16_t bits = half(static_cast<float>(number)).bits;
        val = (bits & 0x7FFF) < 0x7C00 ? bits : (bits & 0x8000) | 0x7BFF;
    }

    // A reference product converts in its innermost loop, so this is much quicker than `half`'s.
    operator float() const {
        uint32_t bits = val, moved = (bits & 0x8000) << 16 | (bits & 0x7FFF) << 13;
        if ((bits & 0x7C00) == 0x7C00) return __builtin_bit_cast(float, moved | 0x7F800000);
        return __builtin_bit_cast(float, moved) * 0x1p112f;  // the difference between the exponents' biases
    }
    float toFloat() const { return *this; }
    double toDouble() const { return toFloat(); }
};

}  // namespace op
