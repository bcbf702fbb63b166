// Loads that pass by the data cache. The recorder knows them by this file, and marks their lines `uncached`.
#pragma once

#include <cstdint>

template <class T> T ld_dev(const T* pointer, int64_t bytes) {
    return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(pointer) + bytes);
}
