// The element types that the host's compiler lacks, and the name that each type has in a trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ascsim {

// Rounds to nearest, ties to even. Plain arithmetic keeps it constexpr on every compiler.
template <class Bits, int Exponent, int Mantissa, bool HasInfinity = true>
struct Float {
    Bits bits;

    Float() = default;
    template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
    constexpr Float(T value) : bits(encode(static_cast<long double>(value))) {}
    template <class B, int E, int M, bool I>
    constexpr explicit Float(Float<B, E, M, I> other) : bits(encode(float(other))) {}

    constexpr operator float() const {
        unsigned code = bits & (sign - 1), exponent = code >> Mantissa;
        float value = code > greatest ? (HasInfinity && code == greatest + 1 ? __builtin_inff() : __builtin_nanf(""))
                      : exponent      ? float((code & (one - 1)) + one) * power(int(exponent) - 1 + least_exponent)
                                      : float(code) * power(least_exponent);
        return bits & sign ? -value : value;
    }

    constexpr Float operator-() const {
        Float negated = *this;
        negated.bits ^= sign;
        return negated;
    }
    template <class T> constexpr Float& operator+=(T other) { return *this = Float(*this + other); }
    template <class T> constexpr Float& operator-=(T other) { return *this = Float(*this - other); }
    template <class T> constexpr Float& operator*=(T other) { return *this = Float(*this * other); }
    template <class T> constexpr Float& operator/=(T other) { return *this = Float(*this / other); }

    // Two of a kind give their own kind. Any other mix converts to float.
    template <class T> using Same = std::enable_if_t<std::is_same_v<T, Float>, Float>;
    template <class T> friend constexpr Same<T> operator+(T a, T b) { return double(float(a)) + float(b); }
    template <class T> friend constexpr Same<T> operator-(T a, T b) { return double(float(a)) - float(b); }
    template <class T> friend constexpr Same<T> operator*(T a, T b) { return double(float(a)) * float(b); }
    template <class T> friend constexpr Same<T> operator/(T a, T b) { return double(float(a)) / float(b); }

private:
    static constexpr unsigned one = 1u << Mantissa, sign = one << Exponent;
    static constexpr unsigned greatest = HasInfinity ? sign - one - 1 : sign - 2;  // the code of the largest number
    static constexpr int least_exponent = 2 - (1 << (Exponent - 1)) - Mantissa;    // of the smallest step

    static constexpr double power(int exponent) {
        double result = 1, base = exponent < 0 ? 0.5 : 2;
        for (int n = exponent < 0 ? -exponent : exponent; n; n >>= 1, base *= base) result *= n & 1 ? base : 1;
        return result;
    }

    static constexpr Bits encode(long double value) {
        if (value != value) return sign - 1;
        unsigned negative = __builtin_copysign(1.0, double(value)) < 0 ? sign : 0, code = 0;
        long double steps = negative ? -value : value;
        if (steps > 1e39) return negative | (greatest + 1);
        steps *= power(-least_exponent);
        for (; steps >= 256.0 * one; code += 8 * one) steps /= 256;
        for (; steps >= 2.0 * one; code += one) steps /= 2;
        unsigned whole = unsigned(steps);
        code += whole + (steps - whole > 0.5 || (steps - whole == 0.5 && whole % 2));
        return negative | (code > greatest ? greatest + 1 : code);
    }
};

// A type that only instructions can compute with.
template <int Tag>
struct Code {
    uint8_t bits;
};

}  // namespace ascsim

using half = ascsim::Float<uint16_t, 5, 10>;
using float16_t = half;
using float32_t = float;
using bfloat16_t = ascsim::Float<uint16_t, 8, 7>;
using fp8_e5m2_t = ascsim::Float<uint8_t, 5, 2>;
using fp8_e4m3fn_t = ascsim::Float<uint8_t, 4, 3, false>;
using fp8_e8m0_t = ascsim::Code<0>;
using hifloat8_t = ascsim::Code<1>;
using fp4x2_e2m1_t = ascsim::Code<2>;
using fp4x2_e1m2_t = ascsim::Code<3>;
using int4b_t = ascsim::Code<4>;
using int4x2_t = int4b_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace ascsim {

template <class T>
constexpr const char* integer_name() {
    constexpr bool is_signed = std::is_signed_v<T>;
    return sizeof(T) == 1   ? (is_signed ? "int8_t" : "uint8_t")
           : sizeof(T) == 2 ? (is_signed ? "int16_t" : "uint16_t")
           : sizeof(T) == 4 ? (is_signed ? "int32_t" : "uint32_t")
                            : (is_signed ? "int64_t" : "uint64_t");
}

// Null for what is no element type.
template <class T>
inline constexpr const char* element_name = [] {
    if constexpr (std::is_integral_v<T>) return integer_name<T>();
    else return static_cast<const char*>(nullptr);
}();
#define ASCSIM_ELEMENT(T) template <> inline constexpr const char* element_name<T> = #T;
ASCSIM_ELEMENT(bool) ASCSIM_ELEMENT(float) ASCSIM_ELEMENT(double) ASCSIM_ELEMENT(half) ASCSIM_ELEMENT(bfloat16_t)
ASCSIM_ELEMENT(fp8_e5m2_t) ASCSIM_ELEMENT(fp8_e4m3fn_t) ASCSIM_ELEMENT(fp8_e8m0_t) ASCSIM_ELEMENT(hifloat8_t)
ASCSIM_ELEMENT(fp4x2_e2m1_t) ASCSIM_ELEMENT(fp4x2_e1m2_t) ASCSIM_ELEMENT(int4b_t)
#undef ASCSIM_ELEMENT

template <class T>
constexpr const char* type_name() {
    constexpr const char* name = element_name<std::remove_cv_t<T>>;
    return name ? name : "void";
}

}  // namespace ascsim
