// The contexts of an operator's host code, by name only: its tiling header mentions them beside the tiling data that
// the kernel's test needs. Nothing makes such a context, and the use of any member is refused.
#pragma once

#include "graph/types.h"

namespace gert {

class TilingContext {};
class TilingParseContext {};

}  // namespace gert
