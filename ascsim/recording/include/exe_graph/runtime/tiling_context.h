// The contexts of an operator's host code, by name only: its tiling header mentions them beside the tiling data that
// the kernel's test needs. Nothing makes such a context, and the use of any other member is refused.
#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace gert {

struct TilingContext {
    const char* GetNodeName() const { return ""; }  // which constructors keep for their log
};
class TilingParseContext {};

// What a context hands out.
class CompileTimeTensorDesc {};
class ContinuousVector {};
class RuntimeAttrs {};
class StorageShape {};
class Tensor {};
class TilingData {};

}  // namespace gert
