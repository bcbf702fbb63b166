// Sorting and top-k: the tiling data.
#pragma once

#include "ascsim/cpp/tiling/structs/declaring.h"
