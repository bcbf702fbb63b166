// The Ascend C++ API, written on top of ascsim's instructions. docs/contributing.md says how its headers are made.
// It may be included again, to undo a CPU test's own empty definitions of the words that the rewriter reads.
#undef __aicore__
#undef __gm__
#undef __ubuf__
#define __aicore__ __aicore__
#define __gm__ __gm__
#define __ubuf__ __ubuf__

#pragma ascsim cpp_api
#pragma ascsim uses pipe_t event_t QuantMode_t mem_dsb_t

#include "ascsim/cpp/copies/copies.h"
#include "ascsim/cpp/cube/cube.h"
#include "ascsim/cpp/framework/framework.h"
#include "ascsim/cpp/libraries/libraries.h"
#include "ascsim/cpp/operator/operator.h"
#include "ascsim/cpp/vector/vector.h"

#if __NPU_ARCH__ == 3510
#include "ascsim/cpp/reg/reg.h"
#include "ascsim/simt.h"
#endif
