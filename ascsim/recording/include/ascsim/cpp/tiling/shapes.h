// The shapes and element types that the libraries' host functions take.
#pragma once

#include "ascsim/cpp/framework/rules.h"
#include "graph/tensor.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

}  // namespace AscendC
