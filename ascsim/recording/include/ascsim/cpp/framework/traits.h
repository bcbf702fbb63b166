// The API's type traits.
#pragma once

#include "ascsim/elements.h"

namespace AscendC {

using ::fp8_e8m0_t, ::int4b_t;

template <class A, class B> using IsSameType = std::is_same<A, B>;
template <bool Condition, class Then, class Else> using Conditional = std::conditional<Condition, Then, Else>;
template <class T, class... Choices> constexpr bool SupportType() { return (std::is_same_v<T, Choices> || ...); }
template <auto Value, auto... Choices> constexpr bool SupportEnum() { return ((Value == Choices) || ...); }
template <class T, int... Sizes> constexpr bool SupportBytes() { return ((sizeof(T) == Sizes) || ...); }
using TrueType = std::true_type;
using FalseType = std::false_type;
template <class...> struct Tuple {};

// The element type of a tensor of T.
template <class T, class = void> struct PrimitiveOf {
    using Type = T;
};
template <class T> struct PrimitiveOf<T, std::void_t<typename T::LiteType>> {
    using Type = typename T::LiteType;
};
template <class T> using PrimT = typename PrimitiveOf<T>::Type;

}  // namespace AscendC

namespace ascsim {

// Tensors count the values of a 4-bit type, and two of them share a byte.
template <class T>
constexpr int bits_of = AscendC::SupportType<T, int4b_t, fp4x2_e2m1_t, fp4x2_e1m2_t>() ? 4 : 8 * sizeof(T);

template <class T> constexpr uint64_t bytes_of(uint64_t count) { return count * bits_of<T> / 8; }

}  // namespace ascsim

namespace AscendC {

template <class T> using SizeOfBits = std::integral_constant<uint32_t, ascsim::bits_of<T>>;
template <class T> constexpr bool IsHalfByteDataType() { return ascsim::bits_of<T> == 4; }

}  // namespace AscendC
