// Loads that pass by the data cache. The recorder knows them by this file, and marks their lines `uncached`.
#pragma once

#include <cstdint>

template <class T> T ld_dev(const T* pointer, int64_t bytes) {
    return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(pointer) + bytes);
}

inline int8_t asc_load_dev(const int8_t* addr) { return ld_dev(addr, 0); }
inline uint8_t asc_load_dev(const uint8_t* addr) { return ld_dev(addr, 0); }
inline int16_t asc_load_dev(const int16_t* addr) { return ld_dev(addr, 0); }
inline uint16_t asc_load_dev(const uint16_t* addr) { return ld_dev(addr, 0); }
inline int32_t asc_load_dev(const int32_t* addr) { return ld_dev(addr, 0); }
inline uint32_t asc_load_dev(const uint32_t* addr) { return ld_dev(addr, 0); }
inline int64_t asc_load_dev(const int64_t* addr) { return ld_dev(addr, 0); }
inline uint64_t asc_load_dev(const uint64_t* addr) { return ld_dev(addr, 0); }
