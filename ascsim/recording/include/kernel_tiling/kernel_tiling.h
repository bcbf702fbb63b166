// The tiling data of the high-level libraries. Other tiling headers rely on the standard headers that it includes.
#pragma once

#include <cstdint>
#include <cstring>

#include "ascsim/cpp/tiling/structs/layout.h"
#include "ascsim/cpp/tiling/structs/matmul.h"
#include "ascsim/cpp/tiling/structs/normalisations.h"
#include "ascsim/cpp/tiling/structs/softmax.h"
#include "ascsim/cpp/tiling/structs/sorting.h"
