// How a call's lanes become the mask and the operands of an instruction.
#pragma once

#include "ascsim/cpp/vector/back_end.h"

namespace ascsim::vector_unit {

inline void set_mask(uint64_t high, uint64_t low) { issue("asc_set_vector_mask", {high, low}); }
inline void set_mask(Mask mask) { set_mask(mask.word(1), mask.word(0)); }
inline void reset_mask() { set_mask(ALL, ALL); }
inline void set_counter_mode(bool is_on) { issue(is_on ? "asc_set_mask_count" : "asc_set_mask_norm"); }

// The end of UB, which the API keeps for its own temporary data.
template <class T> T* reserved_scratch() { return static_cast<T*>(pointer_at("UB", AscendC::TMP_UB_OFFSET)); }

// Issues the repeat form of `name`, whose first operands are `head`, under the mask that is set.
// `strided` is how many of them have strides.
inline void issue_repeats(const char* name, std::initializer_list<Operand> head, const Lanes& lanes, int strided) {
    const Strides strides[] = {lanes.dst, lanes.src0, lanes.src1};
    Operand operands[12];
    size_t count = 0;
    for (const Operand& operand : head) operands[count++] = operand;
    operands[count++] = lanes.repeats;
    for (int i = 0; i < strided; ++i) operands[count++] = strides[i].block;
    for (int i = 0; i < strided; ++i) operands[count++] = strides[i].repeat;
    issue(name, operands, count);
}

// Issues the form of `name` that answers to `lanes`. A count leaves a full mask in normal mode; a mask stays set.
inline void issue_lanes(const char* name, std::initializer_list<Operand> head, const Lanes& lanes, int strided) {
    if (lanes.is_count && lanes.sets_mask) {
        Operand operands[5];
        size_t count = 0;
        for (const Operand& operand : head) operands[count++] = operand;
        operands[count++] = lanes.mask.count;
        operands[count++] = option("reset_mask", true);
        return issue(name, operands, count);
    }
    if (lanes.sets_mask) set_mask(lanes.mask);
    issue_repeats(name, head, lanes, strided);
}

// The same for instructions that have only a repeat form, which `calls()` issues.
template <class Function> void under_mask(const Lanes& lanes, Function calls) {
    if (!lanes.sets_mask) return calls();
    if (!lanes.is_count) return set_mask(lanes.mask), calls();
    set_counter_mode(true);
    set_mask(0, lanes.mask.count);
    calls();
    set_counter_mode(false);
    reset_mask();
}

}  // namespace ascsim::vector_unit
