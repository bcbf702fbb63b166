// PTO's names for the 950's registers, with which its kernels call the compiler's builtins.
#pragma once

#if __NPU_ARCH__ == 3510

#include "ascsim/register_types.h"

#pragma ascsim uses plt_b8 plt_b16 plt_b32

namespace pto {

using MaskReg = vector_bool;
using UnalignReg = vector_align;
using AddrReg = vector_address;

template <class T> struct RegTensor : ascsim::VectorOf<T> {
    using RegType = ascsim::VectorOf<T>;
    using RegType::RegType;
};

// Enables the first `count` lanes of T, and takes their number from `count`.
template <class T> MaskReg CreatePredicate(uint32_t& count) {
    static_assert(sizeof(T) <= 4, "a mask is made for lanes of 8, 16 or 32 bits");
    return (sizeof(T) == 1 ? plt_b8 : sizeof(T) == 2 ? plt_b16 : plt_b32)(count, POST_UPDATE);
}

}  // namespace pto

#endif
