// The activation functions.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
