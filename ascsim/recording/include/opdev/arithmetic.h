// What the host's 16-bit floats share. Programs compute their expected results with them.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

namespace ascsim {

// Two of a kind give their own kind, rounded. Any other mix converts to float.
template <class Number> struct HostArithmetic {
    template <class T> using Same = std::enable_if_t<std::is_same_v<T, Number>, Number>;
    template <class T> friend Same<T> operator+(T a, T b) { return float(a) + float(b); }
    template <class T> friend Same<T> operator-(T a, T b) { return float(a) - float(b); }
    template <class T> friend Same<T> operator*(T a, T b) { return float(a) * float(b); }
    template <class T> friend Same<T> operator/(T a, T b) { return float(a) / float(b); }
    friend Number& operator+=(Number& a, Number b) { return a = a + b; }
    friend Number& operator-=(Number& a, Number b) { return a = a - b; }
    friend Number& operator*=(Number& a, Number b) { return a = a * b; }
    friend Number& operator/=(Number& a, Number b) { return a = a / b; }
};

}  // namespace ascsim
