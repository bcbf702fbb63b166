// PTO's public names, for `ascsim record`. Each call becomes a line of the trace.
#pragma once

#include "ascsim/pto/capacities.h"
#include "ascsim/pto/fifos.h"
#include "ascsim/pto/internals.h"
#include "ascsim/pto/manual_fifos.h"
#include "ascsim/pto/registers.h"
#include "ascsim/pto/tiles.h"
#include "ascsim/simt.h"

namespace cce {
using ascsim::printf;
}

namespace ascsim {

// Most types among a call's template arguments only repeat those of its operands.
template <class T, class = void>
inline constexpr Operand type_option = {element_name<T> ? Operand::TYPE : Operand::NONE, element_name<T>};
template <class T>
inline constexpr Operand type_option<T, std::void_t<decltype(T::options)>> = {
    Operand::LIST, nullptr, std::extent_v<decltype(T::options)>, T::options};

template <class T> Operand value_option(T value) {
    if constexpr (std::is_same_v<T, pto::Op>)
        return pipe_of(value);
    else
        return value;
}

}  // namespace ascsim

// `building/dialects/pto.py` puts the instructions that the sources name here.
#pragma ascsim tile_instructions
