// The normalisations: the host side. A tiling function that refuses its arguments leaves the tiling as it is.
#pragma once

#include "ascsim/cpp/tiling/normalisations/channels.h"
#include "ascsim/cpp/tiling/normalisations/gradients.h"
#include "ascsim/cpp/tiling/normalisations/layers.h"
