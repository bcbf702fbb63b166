// The scratch space of the activations on A2 and A3, as the vendor's host functions give it. The 950 uses none.
#pragma once

#include "ascsim/cpp/libraries/formulas/scratch_sizes.h"

namespace ascsim::activations {

// `factor` times the operand's bytes, and at least as many repeats.
constexpr ScratchSizes times_operand(uint32_t factor, uint32_t bytes) {
    constexpr uint32_t REPEAT = AscendC::ONE_REPEAT_BYTE_SIZE;
    return {factor * REPEAT, factor * (bytes > REPEAT ? bytes : REPEAT)};
}

// The gated units need room only to widen 16-bit elements.
constexpr uint32_t swiglu_factor(uint32_t size) { return size == 4 ? 0 : 6; }
constexpr uint32_t geglu_factor(uint32_t size) { return size == 4 ? 0 : 4; }

constexpr ScratchSizes sigmoid_sizes(uint32_t count, uint32_t size) { return times_operand(1, count * size); }
constexpr ScratchSizes gelu_sizes(uint32_t count) { return times_operand(3, count * sizeof(float)); }
constexpr ScratchSizes swiglu_sizes(uint32_t count, uint32_t size) {
    return times_operand(swiglu_factor(size), count * size);
}
constexpr ScratchSizes geglu_sizes(uint32_t count, uint32_t size) {
    return times_operand(geglu_factor(size), count * size);
}

}  // namespace ascsim::activations
