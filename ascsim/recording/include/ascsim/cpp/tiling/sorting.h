// Sorting and top-k: the host side.
#pragma once

#include "ascsim/cpp/tiling/shapes.h"
