// Broadcasts, padding, selection and transposes.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
