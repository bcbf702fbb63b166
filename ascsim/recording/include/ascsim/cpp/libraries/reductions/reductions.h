// Reductions of a matrix along one axis, and of the XOR of two vectors.
#pragma once

#include "ascsim/cpp/libraries/reductions/patterns.h"
#include "ascsim/cpp/libraries/reductions/sums.h"
