// Reductions.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
