// The host's bfloat16, from the vendor's operator library.
#pragma once

#include "ascsim/elements.h"
#include "opdev/arithmetic.h"

namespace op {

struct bfloat16 : ascsim::HostArithmetic<bfloat16> {
    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }

    uint16_t value = 0;

    bfloat16() = default;
    constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
    template <class T> bfloat16(const T& number) : value(bfloat16_t(static_cast<float>(number)).bits) {}

    operator float() const { return __builtin_bit_cast(float, uint32_t(value) << 16); }
};

}  // namespace op
