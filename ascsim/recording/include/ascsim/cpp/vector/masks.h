// The mask that selects a repeat's lanes, and its two modes.
#pragma once

#include "ascsim/cpp/vector/back_end.h"

namespace AscendC {

// Start-up code sets the mask on every core, so these do not make a kernel a vector kernel.
template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(uint64_t high, uint64_t low) {
    if (!ascsim::on_cube_core) vector_unit::set_mask(high, low);
}

template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(int32_t count) {
    if (mode == MaskMode::COUNTER) return SetVectorMask<T>(0, count);
    vector_unit::Mask mask(count == vector_unit::lanes_of<PrimT<T>> && count != 64 ? 128 : count);
    SetVectorMask<T>(mask.word(1), mask.word(0));
}

inline void ResetMask() { SetVectorMask<uint8_t>(vector_unit::ALL, vector_unit::ALL); }

inline void SetMaskCount() {
    if (!ascsim::on_cube_core) vector_unit::set_counter_mode(true);
}

inline void SetMaskNorm() {
    if (!ascsim::on_cube_core) vector_unit::set_counter_mode(false);
}

}  // namespace AscendC
