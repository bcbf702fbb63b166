// The host side of the high-level libraries: their tilings, and the sizes of their scratch space.
#pragma once

#include <iostream>  // as with the vendor's header, on which its samples rely

#include "ascsim/cpp/tiling/activations.h"
#include "ascsim/cpp/tiling/layout.h"
#include "ascsim/cpp/tiling/maths.h"
#include "ascsim/cpp/tiling/matmul.h"
#include "ascsim/cpp/tiling/normalisations.h"
#include "ascsim/cpp/tiling/quantisation.h"
#include "ascsim/cpp/tiling/reductions.h"
#include "ascsim/cpp/tiling/softmax.h"
#include "ascsim/cpp/tiling/sorting.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "securec.h"
#include "tiling/platform/platform_ascendc.h"
