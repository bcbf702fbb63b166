// Logs and assertions that a kernel has only when it is built for the CPU twin.
#pragma once

#include <cstdlib>

#include "ascsim/printing.h"

#ifdef ASCENDC_CPU_DEBUG
#define KERNEL_LOG(level, format, ...) ::ascsim::printf("[" #level "] " format "\n", ##__VA_ARGS__)
#define ASCENDC_ASSERT(condition, ...) \
    do {                               \
        if (!(condition)) {            \
            __VA_ARGS__;               \
            abort();                   \
        }                              \
    } while (false)
#else
#define KERNEL_LOG(...)
#define ASCENDC_ASSERT(...)
#endif
