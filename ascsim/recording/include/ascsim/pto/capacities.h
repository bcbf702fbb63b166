// The sizes of the memories, unless the command line gives others.
#pragma once

#include "ascsim/pto/types.h"

#ifndef PTO_UBUF_SIZE_BYTES
#define PTO_UBUF_SIZE_BYTES ::ascsim::capacity_of(::pto::TileType::Vec)
#endif
#ifndef PTO_CBUF_SIZE_BYTES
#define PTO_CBUF_SIZE_BYTES ::ascsim::capacity_of(::pto::TileType::Mat)
#endif
#ifndef PTO_L0A_SIZE_BYTES
#define PTO_L0A_SIZE_BYTES ::ascsim::capacity_of(::pto::TileType::Left)
#endif
#ifndef PTO_L0B_SIZE_BYTES
#define PTO_L0B_SIZE_BYTES ::ascsim::capacity_of(::pto::TileType::Right)
#endif
#ifndef PTO_L0C_SIZE_BYTES
#define PTO_L0C_SIZE_BYTES ::ascsim::capacity_of(::pto::TileType::Acc)
#endif
