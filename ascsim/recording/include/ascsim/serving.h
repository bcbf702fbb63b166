// What the runtime offers a core that works for another, as the Matmul library's server does.
#pragma once

#include "ascsim/kernels.h"

namespace ascsim {

Cores cores_of_block();

// Zeroed bytes that the cores of the running block share until the launch ends. A block has one such place.
void* block_storage(size_t size);

// A core's code runs ahead of its calls. This returns when they have all been issued, and no wait holds its scalar
// unit.
void catch_up();

struct CallStack {
    static constexpr int DEEPEST = 48;
    uintptr_t addresses[DEEPEST];
    int count = 0;
};
CallStack call_stack();

// While it lives, the lines of the function with this `frame` count as called from `stack`, which is another core's.
struct OnBehalfOf {
    OnBehalfOf(const CallStack& stack, void* frame);
    ~OnBehalfOf();

    const CallStack& stack;
    void* frame;
};

}  // namespace ascsim
