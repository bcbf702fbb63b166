// The Matmul library: the tiling data.
#pragma once

#include "ascsim/cpp/tiling/structs/declaring.h"
