// Which axes a reduction keeps (A) and which it reduces (R), from the first to the last.
#pragma once

#include <cstdint>

namespace AscendC {

// clang-format off
enum class ReducePattern : uint32_t {
    AR, RA, R, ARA, ARAR, ARARA, ARARAR, ARARARA, ARARARAR, ARARARARA, RAR, RARA, RARAR, RARARA, RARARAR, RARARARA,
};
// clang-format on

}  // namespace AscendC
