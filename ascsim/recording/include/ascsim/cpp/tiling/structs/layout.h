// Broadcasts, padding, selection and transposes: the tiling data.
#pragma once

#include "ascsim/cpp/tiling/structs/declaring.h"
