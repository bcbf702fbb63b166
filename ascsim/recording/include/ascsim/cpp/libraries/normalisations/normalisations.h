// The normalisations.
#pragma once

#include "ascsim/cpp/libraries/normalisations/channels.h"
#include "ascsim/cpp/libraries/normalisations/gradients.h"
#include "ascsim/cpp/libraries/normalisations/layer.h"
#include "ascsim/cpp/libraries/normalisations/rstd.h"
#include "ascsim/cpp/libraries/normalisations/welford.h"
