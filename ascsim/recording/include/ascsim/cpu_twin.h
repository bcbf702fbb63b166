// The host's side of the vendor's CPU twin, as `runtime/cpu_twin.cpp` provides it.
#pragma once

#include "ascsim/kernels.h"

namespace ascsim {

// Global memory that starts as zeros, and that the host reads and writes in place.
void* allocate_in_place(size_t size);
void free_in_place(void* pointer);

// Runs `body` on every core. The `__global__` functions that it calls run at once, on the core that calls them.
void launch_on_twin(const char* name, Cores cores, bool is_mode_set, int64_t blocks, Body* body);
bool is_launched_on_twin();
uint8_t* system_workspace_of_twin();

}  // namespace ascsim
