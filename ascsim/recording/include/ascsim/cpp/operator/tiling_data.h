// How a kernel reads its tiling data. The vendor's build generates these macros, and many tests define their own.
#pragma once

#include <cstddef>
#include <cstring>

#include "ascsim/cpp/operator/kernel_types.h"

// `building/dialects/operators.py` reads `__tiling_struct__`, and puts the default one for `__default_tiling__`.
#ifndef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(...) __tiling_struct__("", __VA_ARGS__)
#endif
#ifndef REGISTER_TILING_FOR_TILINGKEY
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) __tiling_struct__(condition, __VA_ARGS__)
#endif
#ifndef REGISTER_NONE_TILING
#define REGISTER_NONE_TILING
#endif

#define ASCSIM_LOAD_TILING(Type, name, from) \
    Type name;                               \
    ::ascsim::load_tiling(name, from);

#ifndef GET_TILING_DATA
#define GET_TILING_DATA(name, tiling) ASCSIM_LOAD_TILING(__default_tiling__, name, tiling)
#endif
#ifndef GET_TILING_DATA_WITH_STRUCT
#define GET_TILING_DATA_WITH_STRUCT(Type, name, tiling) ASCSIM_LOAD_TILING(Type, name, tiling)
#endif
#ifndef GET_TILING_DATA_MEMBER
#define GET_TILING_DATA_MEMBER(Type, member, name, tiling) \
    ASCSIM_LOAD_TILING(decltype(((Type*)0)->member), name, (const char*)(tiling) + offsetof(Type, member))
#endif

// These read the data where it is, in global memory, or copy a part of that.
#ifndef __tiling_data_ptr__
#define __tiling_data_ptr__ __gm__ const
#endif
#ifndef GET_TILING_DATA_PTR_WITH_STRUCT
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, pointer, tiling) \
    __tiling_data_ptr__ Type* pointer = (__tiling_data_ptr__ Type*)(tiling);
#endif
#ifndef COPY_TILING_WITH_STRUCT
#define COPY_TILING_WITH_STRUCT(Type, from, pointer)  \
    ASCSIM_LOAD_TILING(Type, copy_of_##pointer, from) \
    const Type* pointer = &copy_of_##pointer;
#endif
#ifndef COPY_TILING_WITH_ARRAY
#define COPY_TILING_WITH_ARRAY(Type, count, from, pointer) \
    Type copy_of_##pointer[count];                         \
    ::ascsim::load_tiling(copy_of_##pointer, from);        \
    const Type(*pointer)[count] = &copy_of_##pointer;
#endif

// A builtin of the vendor's compiler: the struct that these bytes spell, also as a constant.
template <class T> constexpr T convert_from_bytes(const unsigned char* bytes) {
    struct {
        unsigned char bytes[sizeof(T)];
    } copy{};
    for (size_t i = 0; i < sizeof(T); ++i) copy.bytes[i] = bytes[i];
    return __builtin_bit_cast(T, copy);
}

namespace ascsim {

template <class T> void load_tiling(T& data, const void* from) {
    size_t size = sizeof data;  // as a constant, the compiler would copy in pieces: a line of the trace for each
    memcpy(static_cast<void*>(&data), from, size);
}

// For `GET_TILING_DATA` in a source that has registered another struct for some keys.
inline void expect_default_tiling(bool has_other_struct) {
    if (!has_other_struct) return;
    fail("not-simulated", "`GET_TILING_DATA` reads only the default struct, and this tiling key may have another",
         "name the struct with `GET_TILING_DATA_WITH_STRUCT`");
}

}  // namespace ascsim
