// Rounding of integers, under the names that the vendor's operator repositories use.
#pragma once

#include <cstdint>
#include <type_traits>

namespace Ops::Base {

template <class T> constexpr T FloorDiv(T a, T b) { return a / b; }
template <class T> constexpr T FloorAlign(T a, T b) { return a / b * b; }

// In a wider unsigned type, so that the sum does not overflow.
template <class T> constexpr T CeilDiv(T a, T b) {
    using Wide = std::conditional_t<sizeof(T) <= 2, uint32_t, uint64_t>;
    return T((Wide(a) + Wide(b) - 1) / Wide(b));
}
template <class T> constexpr T CeilAlign(T a, T b) { return CeilDiv(a, b) * b; }

}  // namespace Ops::Base
