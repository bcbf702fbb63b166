// What a test for the vendor's CPU twin calls: `GmAlloc`, `ICPU_RUN_KF` and their kin.
#pragma once

#include "ascsim/cpp/operator/kernel_types.h"
#include "ascsim/cpu_twin.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace ascsim {

inline Cores cores_of_mode = {0, 0};  // none, until the test sets a mode

// `kernel` and `cores` are those of the `__global__` function that `function` seems to be, or to call.
template <class Function, class... Arguments>
void run_on_twin(const char* kernel, Cores cores, Function function, int64_t blocks, Arguments... arguments) {
    bool is_mode_set = cores_of_mode.cubes || cores_of_mode.vectors;
    Body* body = new_body([=]() mutable { function(arguments...); });
    launch_on_twin(kernel, is_mode_set ? cores_of_mode : cores, is_mode_set, blocks, body);
}

}  // namespace ascsim

namespace AscendC {

inline void* GmAlloc(size_t size) { return ascsim::allocate_in_place(size); }
inline void GmFree(void* pointer) { ascsim::free_in_place(pointer); }

inline void SetKernelMode(KernelMode mode) {
    constexpr ascsim::Cores BY_MODE[] = {{1, 2}, {1, 0}, {0, 1}, {1, 1}};
    ascsim::cores_of_mode = BY_MODE[int(mode)];
}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) (void)(g_tilingKey = (key))

// `building/dialects/operators.py` puts the kernel's name and cores for `__nearest_kernel__`.
#define ICPU_RUN_KF(...) ::ascsim::run_on_twin(__nearest_kernel__, __VA_ARGS__)
