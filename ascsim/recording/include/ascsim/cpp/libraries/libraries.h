// The calls of the high-level libraries that ascsim has.
#pragma once

#include "ascsim/cpp/libraries/arange.h"
#include "ascsim/cpp/libraries/fill.h"
