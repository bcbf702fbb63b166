// The modes of a core: its control register, and the atomic mode of copies to global memory.
#pragma once

#include "ascsim/cpp/framework/constants.h"
#include "ascsim/cpp/framework/traits.h"

namespace AscendC {

inline void InitSocState() { ascsim::issue(ascsim::on_cube_core ? "asc_set_atomic_none" : "asc_init"); }

}  // namespace AscendC
