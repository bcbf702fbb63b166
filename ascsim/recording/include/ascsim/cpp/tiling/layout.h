// Broadcasts, padding, selection and transposes: the host side.
#pragma once

#include "ascsim/cpp/tiling/shapes.h"
