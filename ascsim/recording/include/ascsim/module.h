// How a program or a library that `ascsim cc` has compiled code for makes itself known to the runtime.
#pragma once

// The linker defines these in each module that has `__BLOCK_LOCAL__` variables.
extern "C" __attribute__((weak, visibility("hidden"))) char __start_ascsim_block_local[], __stop_ascsim_block_local[];

namespace ascsim {

// Each object calls it before its globals are made. `inside` is any address in the module.
void add_module(const void* inside, char* block_local_start, char* block_local_end);

}  // namespace ascsim
