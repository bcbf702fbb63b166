// The mathematical functions. docs/libraries/maths.md has their contract.
#pragma once

#include "ascsim/cpp/libraries/maths/arithmetic.h"
#include "ascsim/cpp/libraries/maths/cumsum.h"
#include "ascsim/cpp/libraries/maths/hyperbolic.h"
#include "ascsim/cpp/libraries/maths/logic.h"
#include "ascsim/cpp/libraries/maths/philox.h"
#include "ascsim/cpp/libraries/maths/powers.h"
#include "ascsim/cpp/libraries/maths/rounding.h"
#include "ascsim/cpp/libraries/maths/special.h"
