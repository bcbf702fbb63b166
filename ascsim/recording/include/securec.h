// The checked copies that the vendor's toolkit brings along, for host code.
#pragma once

#include <cerrno>
#include <cstring>

using errno_t = int;
constexpr errno_t EOK = 0;

inline errno_t memset_s(void* to, size_t room, int value, size_t size) {
    return !to ? EINVAL : size > room ? ERANGE : (memset(to, value, size), EOK);
}
inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t size) {
    return !to || !from ? EINVAL : size > room ? ERANGE : (memcpy(to, from, size), EOK);
}
