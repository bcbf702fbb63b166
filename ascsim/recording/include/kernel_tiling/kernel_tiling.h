// The vendor declares the tiling data of its high-level libraries here, which ascsim does not have. Other tiling
// headers rely on what it includes.
#pragma once

#include <cstdint>
#include <cstring>
