// A core's place in its launch.
#pragma once

#include "ascsim/kernels.h"
#include "ascsim/printing.h"

namespace AscendC {

using ::asc_vf_call;
using ascsim::printf;

// Unlike `block_idx`, this counts the vector cores of a mixed launch one by one.
inline int64_t GetBlockIdx() { return block_idx * ascsim::sub_block_num + ascsim::sub_block_idx; }
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSubBlockIdx() { return ascsim::sub_block_idx; }
inline int64_t GetSubBlockNum() { return ascsim::sub_block_num; }

}  // namespace AscendC
