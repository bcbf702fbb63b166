// The 950's Tensor API, as far as a matrix product needs it.
#pragma once

#pragma ascsim tensor_api

#include "kernel_operator.h"

#include "ascsim/cpp/tensor_api/atoms.h"
