// The one call of the lower runtime that kernels with cross-core flags need. Ours work at any address.
#pragma once

#include <cstdint>

using rtError_t = int32_t;
constexpr rtError_t RT_ERROR_NONE = 0;

inline rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) { return *address = *length = 0, RT_ERROR_NONE; }
