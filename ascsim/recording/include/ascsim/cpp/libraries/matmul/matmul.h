// The Matmul library. As with the vendor's, kernel_operator.h leaves it out, and a source includes it by name.
#pragma once
#pragma ascsim matmul

#include "kernel_operator.h"

// The library builds on all of the basic API.
#include "ascsim/cpp/libraries/matmul/cube/direct.h"
#include "ascsim/cpp/libraries/matmul/helpers.h"
