// The vector unit's calls on tensors. The headers of this folder have the public signatures, and hand over to the
// functions of back_end.h.
#pragma once

#include "ascsim/cpp/vector/casts.h"
#include "ascsim/cpp/vector/compare.h"
#include "ascsim/cpp/vector/elementwise.h"
#include "ascsim/cpp/vector/fills.h"
#include "ascsim/cpp/vector/gather.h"
#include "ascsim/cpp/vector/internals.h"
#include "ascsim/cpp/vector/masks.h"
#include "ascsim/cpp/vector/operators.h"
#include "ascsim/cpp/vector/reduce.h"
#include "ascsim/cpp/vector/sort.h"
#include "ascsim/cpp/vector/transpose.h"

#if __NPU_ARCH__ == 3510
#include "ascsim/cpp/vector_950/vector_950.h"
#else
#include "ascsim/cpp/vector/a2/casts.h"
#include "ascsim/cpp/vector/a2/compare.h"
#include "ascsim/cpp/vector/a2/elementwise.h"
#include "ascsim/cpp/vector/a2/gather.h"
#include "ascsim/cpp/vector/a2/reduce.h"
#endif
