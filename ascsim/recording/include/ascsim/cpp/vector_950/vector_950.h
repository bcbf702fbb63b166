// The 950's back end of the vector calls, and the calls and overloads that only the 950 has.
//
// It defines every function that vector/back_end.h declares, and is included after all the public calls. Those have
// returned on a cube core, checked the count or the mask, and turned tensors into pointers. Sorting, merging and the
// transposes use the same instructions on both architectures, so they need no back end.
//
// An overload that is added here takes its mask as a `vector_unit::Mask`. If it takes any type for an operand, it must
// exclude the calls that vector/ already has, whose scalar is converted to the tensor's element type.
#pragma once

#include "ascsim/cpp/vector/back_end.h"

namespace ascsim::vector_unit {

inline void set_mask(uint64_t high, uint64_t low) { issue("set_vector_mask", {high, low}); }
inline void set_counter_mode(bool is_on) { issue(is_on ? "set_mask_count" : "set_mask_norm"); }
inline void set_deq_scale(half) { not_simulated("`SetDeqScale` on the 950"); }
inline void set_deq_scale(float, int16_t, bool) { not_simulated("`SetDeqScale` on the 950"); }
inline void set_deq_scale(uint64_t*, const AscendC::VdeqInfo&) { not_simulated("`SetDeqScale` on the 950"); }

}  // namespace ascsim::vector_unit
