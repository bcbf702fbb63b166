#include "tikicpulib.h"
