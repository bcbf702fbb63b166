// The activation functions: the host side.
#pragma once

#include "ascsim/cpp/tiling/shapes.h"
