// Broadcasts, padding, selection, transposes, and fills.
#pragma once

#include "ascsim/cpp/libraries/layout/arange.h"
#include "ascsim/cpp/libraries/layout/broadcast.h"
#include "ascsim/cpp/libraries/layout/fill.h"
#include "ascsim/cpp/libraries/layout/filter.h"
#include "ascsim/cpp/libraries/layout/pad.h"
#include "ascsim/cpp/libraries/layout/trans_data.h"
#include "ascsim/cpp/libraries/layout/transpose.h"
