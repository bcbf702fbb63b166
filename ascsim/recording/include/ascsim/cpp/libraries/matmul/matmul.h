// The Matmul library.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
