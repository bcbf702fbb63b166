// The 950's back end of the vector calls, and the calls and overloads that only the 950 has.
//
// It defines every function that vector/back_end.h declares, and is included after all the public calls. Those have
// returned on a cube core, checked the count or the mask, and turned tensors into pointers. Sorting, merging and the
// transposes use the same instructions on both architectures, so they need no back end.
//
// An overload that is added here takes its mask as a `vector_unit::Mask`. If it takes any type for an operand, it must
// exclude the calls that vector/ already has, whose scalar is converted to the tensor's element type.
#pragma once

#include "ascsim/cpp/vector_950/casts.h"
#include "ascsim/cpp/vector_950/compare.h"
#include "ascsim/cpp/vector_950/elementwise.h"
#include "ascsim/cpp/vector_950/gather.h"
#include "ascsim/cpp/vector_950/reduce.h"
