// What all copies share: the pair of memories that chooses an instruction, and the types that it moves.
#pragma once

#include "ascsim/cpp/framework/client.h"
#include "ascsim/cpp/framework/tensors.h"

namespace ascsim::copies {

using AscendC::Hardware;

constexpr uint32_t BLOCK = 32;
constexpr uint32_t whole_blocks(uint64_t bytes) { return (bytes + BLOCK - 1) / BLOCK * BLOCK; }

struct Route {
    Hardware from, to;
    bool is(Hardware source, Hardware target) const { return from == source && to == target; }
};

template <class T> Hardware end_of(const AscendC::GlobalTensor<T>&) { return Hardware::GM; }
template <class T> Hardware end_of(const AscendC::LocalTensor<T>& tensor) { return memory_of(tensor); }
template <class Dst, class Src> Route route_of(const Dst& dst, const Src& src) { return {end_of(src), end_of(dst)}; }

[[noreturn]] inline void no_route(const char* call, Route route, const char* help = "check the tensors' positions") {
    fail("no-overload",
         Message("%s cannot copy from %s to %s on %s", call, space_name(route.from), space_name(route.to),
                 IS_950 ? "the 950" : "A2 and A3"),
         help);
}

// Makes a copy from global memory to L1 on the cube core. A vector core asks the server, if there is one.
template <class T, class Load> void load_on_cube(const AscendC::LocalTensor<T>& dst, const Load& load) {
    bool is_tscm = dst.GetPosition() == int(AscendC::TPosition::TSCM);
    if (!on_cube_core && (is_tscm || kfc::link().is_open)) return kfc::load_through_server(load);
    if (runs_on_cube()) load();
}

// Returns room in global memory for a copy from UB that reaches L1 through the server.
inline uint8_t* room_on_the_way_to_l1(uint64_t bytes) {
    kfc::require_server("this copy from UB to L1");
    return kfc::take_staging_for_operand(bytes);
}

// The instructions take only some types. Any other moves as unsigned integers, a 64-bit element as two.
template <class T>
using Carrier = std::conditional_t<
    AscendC::SupportType<T, int8_t, int16_t, int32_t, half, bfloat16_t, float>(), T,
    std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>>;
template <class T> Carrier<T>* carried(T* pointer) { return (Carrier<T>*)pointer; }
template <class T> constexpr uint32_t carriers_in = sizeof(T) / sizeof(Carrier<T>);

template <class T> uint64_t bit_pattern(T value) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

// `SetL2CacheHint` is a line of its own in the trace, so copies have the default.
constexpr Operand NO_HINT = member("NORMAL_FIRST_VICTIM");

}  // namespace ascsim::copies
