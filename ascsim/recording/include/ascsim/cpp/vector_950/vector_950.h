// The 950's back end of the vector calls, and the calls and overloads that only the 950 has. Start at walk.h.
//
// It defines every function that vector/back_end.h declares, and is included after all the public calls. Sorting,
// merging and the transposes use the same instructions on both architectures, so they need no back end.
#pragma once

#include "ascsim/cpp/vector_950/casts.h"
#include "ascsim/cpp/vector_950/compare.h"
#include "ascsim/cpp/vector_950/count_forms.h"
#include "ascsim/cpp/vector_950/dequantise.h"
#include "ascsim/cpp/vector_950/elementwise.h"
#include "ascsim/cpp/vector_950/gather.h"
#include "ascsim/cpp/vector_950/reduce.h"
#include "ascsim/cpp/vector_950/scalar_forms.h"
