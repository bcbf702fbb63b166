// SIMT is not simulated. Many operators use it only under some tiling keys, so it is refused when it is called.
// `building/rewriting/simt.py` empties the SIMT functions themselves.
#pragma once

#include "ascsim/calls.h"

#ifndef LAUNCH_BOUND
#define LAUNCH_BOUND(threads)
#endif

namespace ascsim {

[[noreturn]] inline void refuse_simt() {
    fail("not-simulated", "ascsim does not model SIMT", "choose a tiling under which the kernel does without it");
}

}  // namespace ascsim

struct dim3 {
    uint32_t x, y, z;
    constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};

template <auto Function, class... Arguments> void asc_vf_call(dim3, Arguments&&...) { ascsim::refuse_simt(); }

namespace cce {

using ::dim3;
template <auto Function, class... Arguments> void async_invoke(dim3, Arguments&&...) { ascsim::refuse_simt(); }

}  // namespace cce

namespace AscendC::Simt {

using Dim3 = ::dim3;
template <auto Function, class... Arguments> void VF_CALL(Dim3, Arguments&&...) { ascsim::refuse_simt(); }

}  // namespace AscendC::Simt
