#pragma once

#include "acl/acl.h"
#include "pto/pto-inst.hpp"

namespace pto {

// It warms the L2 cache, which no result depends on.
template <bool UsesSdma = true, int VectorCores = -1> void PTO_PREFETCH(void*, uint64_t, aclrtStream) {}

}  // namespace pto
