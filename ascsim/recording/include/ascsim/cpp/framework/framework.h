// Tensors, queues, events, and what a core knows about its launch.
#pragma once

#include "ascsim/cpp/framework/cores.h"
#include "ascsim/cpp/framework/debugging.h"
#include "ascsim/cpp/framework/layouts.h"
#include "ascsim/cpp/framework/numbers.h"
#include "ascsim/cpp/framework/pools.h"
#include "ascsim/cpp/framework/workspaces.h"
