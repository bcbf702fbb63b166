// The high-level libraries. docs/libraries.md lists them.
#pragma once

#include "ascsim/cpp/libraries/activations/activations.h"
#include "ascsim/cpp/libraries/layout/layout.h"
#include "ascsim/cpp/libraries/maths/maths.h"
#include "ascsim/cpp/libraries/normalisations/normalisations.h"
#include "ascsim/cpp/libraries/quantisation/quantisation.h"
#include "ascsim/cpp/libraries/reductions/reductions.h"
#include "ascsim/cpp/libraries/softmax/softmax.h"
#include "ascsim/cpp/libraries/sorting/sorting.h"
#include "kernel_tiling/kernel_tiling.h"
