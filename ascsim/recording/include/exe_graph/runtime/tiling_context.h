// The contexts of an operator's host code, by name only: its tiling header mentions them beside the tiling data that
// the kernel's test needs. Nothing makes such a context, and the use of any other member is refused.
#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace gert {

// Its members are those that the inline functions of such headers call.
struct TilingContext {
    TilingContext() = delete;
    const char* GetNodeName() const;
    const char* GetNodeType() const;
    const void* GetCompileInfo() const;
    fe::PlatFormInfos* GetPlatformInfo() const;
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
