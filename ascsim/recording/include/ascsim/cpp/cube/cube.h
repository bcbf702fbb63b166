// `LoadData`, `Mmad` and `Fixpipe`.
#pragma once

#include "ascsim/cpp/cube/convolution.h"
#include "ascsim/cpp/cube/fixpipe.h"
#include "ascsim/cpp/cube/fractal_loads.h"
#include "ascsim/cpp/cube/products.h"

#if __NPU_ARCH__ == 3510
#include "ascsim/cpp/cube/bit_modes.h"
#endif

#include "ascsim/cpp/cube/internals.h"
