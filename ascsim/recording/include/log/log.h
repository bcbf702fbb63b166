// The log of an operator's host code. As in the vendor's default setting, only errors appear.
#pragma once

#include <cstdio>
#include <string>

#include "graph/types.h"

#define OP_LOGE(source, format, ...) (void)fprintf(stderr, "[ERROR] " format "\n", ##__VA_ARGS__)
#define OP_LOGW(...) (void)0
#define OP_LOGI(...) (void)0
#define OP_LOGD(...) (void)0

#define OP_CHECK_IF(condition, log, leave) \
    do {                                   \
        if (condition) {                   \
            log;                           \
            leave;                         \
        }                                  \
    } while (false)
