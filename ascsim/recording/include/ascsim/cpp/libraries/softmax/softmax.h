// The softmax family.
#pragma once

#include "ascsim/cpp/libraries/softmax/flash_v3.h"
#include "ascsim/cpp/libraries/softmax/gradients.h"
#include "ascsim/cpp/libraries/softmax/signatures.h"
