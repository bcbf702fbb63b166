// The softmax family: the tiling data.
#pragma once

#include "ascsim/cpp/tiling/structs/declaring.h"

// The matrix and its rows' statistics: whole, then the `splitM` rows of one step, then the rows that are left over.
#define ASCSIM_SOFTMAX_FIELDS                    \
    ASCSIM_TILING_FIELD(uint32_t, srcM)          \
    ASCSIM_TILING_FIELD(uint32_t, srcK)          \
    ASCSIM_TILING_FIELD(uint32_t, srcSize)       \
    ASCSIM_TILING_FIELD(uint32_t, outMaxM)       \
    ASCSIM_TILING_FIELD(uint32_t, outMaxK)       \
    ASCSIM_TILING_FIELD(uint32_t, outMaxSize)    \
    ASCSIM_TILING_FIELD(uint32_t, splitM)        \
    ASCSIM_TILING_FIELD(uint32_t, splitK)        \
    ASCSIM_TILING_FIELD(uint32_t, splitSize)     \
    ASCSIM_TILING_FIELD(uint32_t, reduceM)       \
    ASCSIM_TILING_FIELD(uint32_t, reduceK)       \
    ASCSIM_TILING_FIELD(uint32_t, reduceSize)    \
    ASCSIM_TILING_FIELD(uint32_t, rangeM)        \
    ASCSIM_TILING_FIELD(uint32_t, tailM)         \
    ASCSIM_TILING_FIELD(uint32_t, tailSplitSize) \
    ASCSIM_TILING_FIELD(uint32_t, tailReduceSize)

ASCSIM_BEGIN_TILING(SoftMaxTiling)
ASCSIM_SOFTMAX_FIELDS
ASCSIM_END_TILING(SoftMaxTiling)

ASCSIM_BEGIN_TILING(LogSoftMaxTiling)
ASCSIM_SOFTMAX_FIELDS
ASCSIM_END_TILING(LogSoftMaxTiling)

#undef ASCSIM_SOFTMAX_FIELDS
