// Tensors, queues, events, and what a core knows about its launch.
#pragma once

#include "ascsim/cpp/framework/launch.h"
#include "ascsim/cpp/framework/pipe.h"
