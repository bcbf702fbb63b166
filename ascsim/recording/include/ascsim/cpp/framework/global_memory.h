// How a core reaches global memory: atomic copies, the scalar unit's atomics, and its data cache.
#pragma once

#include "ascsim/cpp/framework/tensors.h"

namespace ascsim {

template <class T> constexpr int atomic_type() {
    constexpr bool is[] = {std::is_same_v<T, float>,   std::is_same_v<T, half>,   std::is_same_v<T, int16_t>,
                           std::is_same_v<T, int32_t>, std::is_same_v<T, int8_t>, std::is_same_v<T, bfloat16_t>};
    for (int type = 0; type < 6; ++type) {
        if (is[type]) return type;
    }
    return -1;
}

// Issues `prefix` with one of the six suffixes, which are in the order of `atomic_type`.
template <class T> void set_atomic(const char* prefix, std::initializer_list<const char*> suffixes) {
    if constexpr (atomic_type<T>() < 0) {
        fail("no-overload", Message("copies have no atomic mode for %s", type_name<T>()),
             "use float, half, bfloat16_t, int8_t, int16_t or int32_t");
    } else {
        issue(Message("%s%s", prefix, suffixes.begin()[atomic_type<T>()]));
    }
}

template <class T> void set_atomic(const char* prefix) {
    set_atomic<T>(prefix, {"float", "float16", "int16", "int", "int8", "bfloat"});
}

}  // namespace ascsim

namespace AscendC {

template <class T> void SetAtomicAdd() { ascsim::set_atomic<T>("asc_set_atomic_add_"); }
template <class T> void SetAtomicMax() { ascsim::set_atomic<T>("asc_set_atomic_max_"); }
template <class T> void SetAtomicMin() { ascsim::set_atomic<T>("asc_set_atomic_min_"); }
template <class T> void SetAtomicType() {
    ascsim::set_atomic<T>("set_atomic_", {"f32", "f16", "s16", "s32", "s8", "bf16"});
}
inline void DisableDmaAtomic() { ascsim::issue("asc_set_atomic_none"); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

template <class T> T AtomicAdd(T* at, T value) { return ascsim::ask<T>("asc_atomic_add", {at, value}); }
template <class T> T AtomicMax(T* at, T value) { return ascsim::ask<T>("asc_atomic_max", {at, value}); }
template <class T> T AtomicMin(T* at, T value) { return ascsim::ask<T>("asc_atomic_min", {at, value}); }
template <class T> T AtomicExch(T* at, T value) { return ascsim::ask<T>("asc_atomic_exch", {at, value}); }
template <class T> T AtomicCas(T* at, T expected, T value) {
    return ascsim::ask<T>("asc_atomic_cas", {at, expected, value});
}

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype Type, AtomicOp> void SetStoreAtomicConfig() {
    if (Type != AtomicDtype::ATOMIC_NONE)
        ascsim::not_simulated("the scalar unit's atomic store", "use `SetAtomicAdd` and a copy");
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine Lines, DcciDst Memory = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& at) {
    ascsim::issue("dcci", {ascsim::pointer_of(at), uint64_t(Lines), uint64_t(Memory)});
}
template <class T, CacheLine Lines, DcciDst Memory> void DataCacheCleanAndInvalid(const LocalTensor<T>& at) {
    ascsim::issue("dcci", {ascsim::pointer_of(at), uint64_t(Lines), uint64_t(Memory)});
}

template <class T> void WriteGmByPassDCache(T* at, T value) { ascsim::issue("st_dev", {value, at, int16_t(0)}); }
template <class T> T ReadGmByPassDCache(T* at) { return ld_dev(at, 0); }

// Hints, which have no effect on values.
template <class T> void DataCachePreload(const GlobalTensor<uint64_t>& at, T offset) {
    ascsim::issue("asc_datacache_preload", {ascsim::pointer_of(at), int64_t(offset)});
}
inline void ICachePreLoad(int64_t) {}
#define PRELOAD(length) ::AscendC::ICachePreLoad(length)
inline int64_t GetICachePreloadStatus() { return ascsim::ask<int64_t>("asc_get_icache_preload_status"); }

}  // namespace AscendC
