// How a library declares its tiling data.
//
// The vendor has a plain struct for kernels, in `AscendC::tiling` and the global namespace, and a class with
// accessors for the host, in `optiling`. Here one struct is all three. It has no base, so that braces initialise it.
#pragma once

#include <cstdint>
#include <cstring>

#include "ascsim/calls.h"

namespace ascsim {

inline void save_tiling(void* buffer, size_t capacity, const void* data, size_t size) {
    if (capacity < size) {
        fail("out-of-bounds", "the tiling data does not fit this buffer", "give it `GetDataSize()` bytes");
    }
    memcpy(buffer, data, size);
}

}  // namespace ascsim

#define ASCSIM_BEGIN_TILING(Name)                                      \
    namespace AscendC::tiling {                                        \
    struct Name {                                                      \
        constexpr size_t GetDataSize() const { return sizeof *this; }  \
        void SaveToBuffer(void* buffer, size_t capacity) const {       \
            ascsim::save_tiling(buffer, capacity, this, sizeof *this); \
        }

#define ASCSIM_TILING_FIELD(Type, name)                       \
    Type name = {};                                           \
    constexpr void set_##name(Type value_) { name = value_; } \
    constexpr Type get_##name() const { return name; }

// clang-format off
#define ASCSIM_END_TILING(Name) \
    }; } \
    using AscendC::tiling::Name; \
    namespace optiling { using AscendC::tiling::Name; }
// clang-format on
