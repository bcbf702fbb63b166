// Sorting and top-k.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
