// Between floats and narrow types, by scales and offsets.
#pragma once

#include "ascsim/cpp/libraries/quantisation/antiquantise.h"
#include "ascsim/cpp/libraries/quantisation/dequantise.h"
#include "ascsim/cpp/libraries/quantisation/quantise.h"
