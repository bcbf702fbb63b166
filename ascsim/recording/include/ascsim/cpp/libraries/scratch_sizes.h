// The sizes of a call's scratch space, for formulas that the kernel side and the host side share.
#pragma once

#include "ascsim/cpp/framework/constants.h"

namespace ascsim::libraries {

using AscendC::AlignUp, AscendC::DivCeil, AscendC::ONE_BLK_SIZE, AscendC::ONE_REPEAT_BYTE_SIZE;

// In bytes: with how little a call works, and how much it can use.
struct ScratchSizes {
    uint32_t least = 0, most = least;

    void give(uint32_t& to_most, uint32_t& to_least) const { to_most = most, to_least = least; }
};

// For a host function's rule. The vendor's only logs that it is broken, so the program goes on.
inline bool accepts(bool holds, const char* function, const char* rule) {
    if (!holds) report("warning", "constraint", Message("`%s` gives no result: %s", function, rule));
    return holds;
}

}  // namespace ascsim::libraries
