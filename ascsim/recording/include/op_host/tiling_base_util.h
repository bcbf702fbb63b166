#include "op_host/tiling_base_class.h"
