// The softmax family.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
