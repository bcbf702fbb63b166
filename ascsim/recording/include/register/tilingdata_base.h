#include "ascsim/cpp/operator/tiling_definitions.h"
