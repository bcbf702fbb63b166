// The tiling key, and how a kernel states its kinds of core.
#pragma once

#pragma ascsim operators

#include "ascsim/calls.h"
#include "ascsim/kernels.h"

// One build of a kernel serves every key here, so the host sets it as it does for the CPU twin.
extern uint64_t g_tilingKey;

#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR g_tilingKey
#endif
#ifndef TILING_KEY_IS
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#define TILING_KEY_LIST(...) (::ascsim::is_among(TILING_KEY_VAR, __VA_ARGS__))

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
    KERNEL_TYPE_MAX,
};

// `building/dialects/operators.py` reads `__task_type__` and removes it.
#ifndef KERNEL_TASK_TYPE_DEFAULT
#define KERNEL_TASK_TYPE_DEFAULT(type) __task_type__(type)
#endif
#ifndef KERNEL_TASK_TYPE
#define KERNEL_TASK_TYPE(key, type) __task_type__(type, TILING_KEY_IS(key))
#endif
#define ENABLE_DETERMINISTIC()

namespace ascsim {

template <class... Keys> constexpr bool is_among(uint64_t key, Keys... keys) {
    return ((key == uint64_t(keys)) || ...);
}

inline Cores cores_of(KernelMetaType type) {
    switch (type) {
        case KERNEL_TYPE_AIV_ONLY:
        case KERNEL_TYPE_MIX_AIV_1_0:
            return {0, 1};
        case KERNEL_TYPE_AIC_ONLY:
        case KERNEL_TYPE_MIX_AIC_1_0:
            return {1, 0};
        case KERNEL_TYPE_MIX_AIC_1_1:
            return {1, 1};
        case KERNEL_TYPE_MIX_AIC_1_2:
            return {1, 2};
        default:
            fail("unsupported-product", "this kernel type is for chips whose cores have both units",
                 "state `KERNEL_TYPE_AIV_ONLY`, `KERNEL_TYPE_AIC_ONLY` or `KERNEL_TYPE_MIX_AIC_1_2`");
    }
}

}  // namespace ascsim
