// The instructions are declared in every source: see ascsim/prelude.h.
#pragma once

#include "ascsim/dump_switch.h"
