// Scalar code: the compiler's `min`, `max`, `sqrt` and `abs`, and the loads that its hooks report only as stores.
#pragma once

#include "ascsim/elements.h"

namespace ascsim {

// They become global names only in a source that calls them and has none of its own.
// They take a pack, so that they give way to any template of two operands that is in sight too, such as `std::min`.
template <class... Two> using CommonOfTwo = std::enable_if_t<sizeof...(Two) == 2, std::common_type_t<Two...>>;

template <class... Two> constexpr CommonOfTwo<Two...> min(Two... operands) {
    CommonOfTwo<Two...> both[] = {CommonOfTwo<Two...>(operands)...};
    return both[1] < both[0] ? both[1] : both[0];
}

template <class... Two> constexpr CommonOfTwo<Two...> max(Two... operands) {
    CommonOfTwo<Two...> both[] = {CommonOfTwo<Two...>(operands)...};
    return both[0] < both[1] ? both[1] : both[0];
}

// So do these. As templates, they give way to those of <math.h>.
template <class T> std::enable_if_t<std::is_floating_point_v<T>, T> sqrt(T value) { return __builtin_sqrt(value); }
template <class T> auto abs(T value) -> std::enable_if_t<std::is_signed_v<T>, decltype(+value)> {
    return value > 0 ? value : 0 - value;
}

// `s.low = v` becomes `s.low = BitField()(v)`: the store keeps the word's other bits, so the trace depends on them.
struct BitField {
    ~BitField() { expect_store(false); }
    template <class T> T operator()(T value) const { return expect_store(true), value; }
    static void expect_store(bool is_expected);
};

// For a call that returns a reference to an element: the access through it then counts as that call's.
void expect_access(const volatile void* element);

void note_load(const volatile void* start, size_t size);

template <class T> T* also_loaded(T* pointer) {
    note_load(pointer, sizeof(T));
    return pointer;
}

}  // namespace ascsim

#define __atomic_exchange(p, ...) __atomic_exchange(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_exchange_n(p, ...) __atomic_exchange_n(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_compare_exchange(p, ...) __atomic_compare_exchange(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_compare_exchange_n(p, ...) __atomic_compare_exchange_n(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_fetch_add(p, ...) __atomic_fetch_add(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_fetch_sub(p, ...) __atomic_fetch_sub(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_fetch_and(p, ...) __atomic_fetch_and(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_fetch_or(p, ...) __atomic_fetch_or(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_fetch_xor(p, ...) __atomic_fetch_xor(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_fetch_nand(p, ...) __atomic_fetch_nand(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_add_fetch(p, ...) __atomic_add_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_sub_fetch(p, ...) __atomic_sub_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_and_fetch(p, ...) __atomic_and_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_or_fetch(p, ...) __atomic_or_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_xor_fetch(p, ...) __atomic_xor_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __atomic_nand_fetch(p, ...) __atomic_nand_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_fetch_and_add(p, ...) __sync_fetch_and_add(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_fetch_and_sub(p, ...) __sync_fetch_and_sub(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_fetch_and_and(p, ...) __sync_fetch_and_and(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_fetch_and_or(p, ...) __sync_fetch_and_or(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_fetch_and_xor(p, ...) __sync_fetch_and_xor(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_add_and_fetch(p, ...) __sync_add_and_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_sub_and_fetch(p, ...) __sync_sub_and_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_and_and_fetch(p, ...) __sync_and_and_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_or_and_fetch(p, ...) __sync_or_and_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_xor_and_fetch(p, ...) __sync_xor_and_fetch(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_bool_compare_and_swap(p, ...) __sync_bool_compare_and_swap(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_val_compare_and_swap(p, ...) __sync_val_compare_and_swap(::ascsim::also_loaded(p), __VA_ARGS__)
#define __sync_lock_test_and_set(p, ...) __sync_lock_test_and_set(::ascsim::also_loaded(p), __VA_ARGS__)
