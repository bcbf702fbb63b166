// How much scratch space a call takes. Kernels and their host code both include this.
#pragma once

#include "ascsim/cpp/framework/constants.h"

namespace ascsim {

// In bytes. A call needs `least`, and leaves alone what lies past `most`.
struct ScratchSizes {
    uint32_t least = 0, most = 0;

    static constexpr ScratchSizes of_floats(uint32_t least, uint32_t most) {
        return {4 * least, 4 * (most > least ? most : least)};
    }
    static constexpr ScratchSizes of_floats(uint32_t count) { return of_floats(count, count); }

    void tell(uint32_t& most_out, uint32_t& least_out) const { most_out = most, least_out = least; }
};

// The elements of this size in a block. Host functions take the size from their caller.
constexpr uint32_t block_elements(uint32_t element_size) {
    if (element_size != 2 && element_size != 4) {
        fail("range", Message("the size of an element must be 2 or 4 bytes here, but it is %u", element_size),
             "pass `sizeof(half)` or `sizeof(float)`");
    }
    return AscendC::ONE_BLK_SIZE / element_size;
}

}  // namespace ascsim
