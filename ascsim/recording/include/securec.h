// The checked copies that the vendor's toolkit brings along, for host code.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>

using errno_t = int;
constexpr errno_t EOK = 0;

inline errno_t memset_s(void* to, size_t room, int value, size_t size) {
    return !to ? EINVAL : size > room ? ERANGE : (memset(to, value, size), EOK);
}
inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t size) {
    return !to || !from ? EINVAL : size > room ? ERANGE : (memcpy(to, from, size), EOK);
}

// These return -1 where the text is cut short.
template <class... Values> int snprintf_s(char* to, size_t room, size_t most, const char* format, Values... values) {
    size_t limit = most < room ? most + 1 : room;
    int length = snprintf(to, limit, format, values..., 0);  // without any value, clang would warn of the format
    return size_t(length) < limit ? length : -1;
}
template <class... Values> int sprintf_s(char* to, size_t room, const char* format, Values... values) {
    return snprintf_s(to, room, room, format, values...);
}
