// What a packaged operator's entry point uses: tiling data, tiling keys and kinds of kernel.
#pragma once

#include "ascsim/cpp/operator/data_types.h"
#include "ascsim/cpp/operator/kernel_types.h"
#include "ascsim/cpp/operator/log.h"
#include "ascsim/cpp/operator/tiling_data.h"

#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"
#endif
