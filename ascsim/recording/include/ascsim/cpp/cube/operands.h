// What the cube unit's calls share: the types of their matrices, their targets, and what they say about parameters.
#pragma once

#include "ascsim/cpp/copies/routes.h"

namespace AscendC {

// In L0A and L0B, these types tell `Mmad` that the matrix has MX scales.
struct mx_fp8_e4m3_t : ascsim::Code<5> {};
struct mx_fp8_e5m2_t : ascsim::Code<6> {};
struct mx_fp8_e8m0_t : ascsim::Code<7> {};

template <class T> struct GetDstType {
    using Type =
        std::conditional_t<std::is_same_v<T, mx_fp8_e4m3_t>, fp8_e4m3fn_t,
                           std::conditional_t<std::is_same_v<T, mx_fp8_e5m2_t>, fp8_e5m2_t,
                                              std::conditional_t<std::is_same_v<T, mx_fp8_e8m0_t>, fp8_e8m0_t, T>>>;
};

}  // namespace AscendC

namespace ascsim::cube_unit {

using AscendC::Hardware;
using copies::bit_pattern;
using copies::end_of;
using copies::no_route;
using copies::Route;
using copies::route_of;

// The operand for a matrix, with the type that the instructions know its elements by.
template <class Tensor> auto* matrix_of(const Tensor& tensor) {
    return (typename AscendC::GetDstType<typename Tensor::PrimType>::Type*)pointer_of(tensor);
}

// For a load from L1. Returns whether its target is L0A, the left matrix's memory, or else L0B.
inline bool loads_left(const char* call, Route route) {
    if (!route.is(Hardware::L1, Hardware::L0A) && !route.is(Hardware::L1, Hardware::L0B)) {
        no_route(call, route, "it loads from A1 or B1 to A2 or B2");
    }
    return route.to == Hardware::L0A;
}

inline void check_sid(uint8_t sid) {
    if (sid) not_simulated("a `sid` other than 0", "the field is reserved: use 0");
}

// For a parameter that is set, but that the vendor's code does not pass on.
inline void has_no_effect(const char* parameter, const char* where, const char* help) {
    report("warning", "constraint", Message("`%s` has no effect %s", parameter, where), help);
}

// For a call whose code does something else than its page says. ascsim follows the code.
inline void differs_from_page(const char* message, const char* help) { report("note", "disputed", message, help); }

[[noreturn]] inline void only_on_other_chips(const char* what, const char* help = "") {
    fail("unsupported-product", Message("%s exists neither on A2 and A3 nor on the 950", what), help);
}

}  // namespace ascsim::cube_unit
