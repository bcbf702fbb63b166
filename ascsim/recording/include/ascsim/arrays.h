// What the rewriter turns on-chip arrays into, and casts between on-chip pointers and integers.
#pragma once

#include "ascsim/elements.h"

namespace ascsim {

// Stands before the declaration of local arrays or members, which are alive as long as it is.
struct ArrayScope {
    ArrayScope();
    ArrayScope(const ArrayScope&) = delete;  // an object with an on-chip array cannot be copied
    ~ArrayScope();
};

struct Declaration {
    const char* space;
    const char* name;
    const char* position;  // in its source
    const char* function;  // with its template arguments; empty outside functions
    bool is_static;
};

void* place(const Declaration& declaration, const char* type, size_t size);

// Returns the copy in global memory of a constant table, which the first use makes.
const void* copy_of_table(const char* name, const void* table, size_t size);

// Stands for a name that a `const __gm__` array has. Anything else of that name stays as it is.
template <class Named> constexpr Named&& in_global_memory(const char* name, Named&& named) {
    using Table = std::remove_reference_t<Named>;
    if constexpr (std::is_array_v<Table> && std::is_const_v<Table>) {
        return *static_cast<Table*>(copy_of_table(name, named, sizeof named));
    } else {
        return static_cast<Named&&>(named);
    }
}

// Initialises the reference that an array has become.
struct Placed {
    Declaration declaration;

    template <class Array> operator Array&() const {
        return *static_cast<Array*>(place(declaration, type_name<std::remove_all_extents_t<Array>>(), sizeof(Array)));
    }
};

void* place_dynamic(const char* name, const char* type);

// Likewise for `extern __ubuf__ T a[];`, which is the launch's dynamic UB, behind the other arrays.
struct DynamicArray {
    const char* name;

    template <class Array> operator Array&() const {
        return *static_cast<Array*>(place_dynamic(name, type_name<std::remove_all_extents_t<Array>>()));
    }
};

// Stands for a name that such an array has outside functions. Anything else of that name stays as it is.
template <class Named> constexpr Named&& in_dynamic_ub(const char* name, Named&& named) {
    using Array = std::remove_reference_t<Named>;
    if constexpr (std::is_array_v<Array> && std::extent_v<Array> == 0) {
        return *static_cast<Array*>(place_dynamic(name, type_name<std::remove_all_extents_t<Array>>()));
    } else {
        return static_cast<Named&&>(named);
    }
}

// A named buffer of the running launch, at an address that the program has chosen. Its first use gives it a type.
void* buffer_at(const char* space, const char* name, uint64_t address, size_t size);

// The first address that no array of this launch has taken so far.
uint64_t end_of_arrays(const char* space);

void* pointer_at(const char* space, int64_t address);
uint64_t address_of(const volatile void* pointer);
bool is_in_global_memory(const volatile void* pointer);

// Stands between a cast to an on-chip pointer and its operand, which may be a device address.
template <class Space> struct Address {
    void* pointer;

    Address(const volatile void* pointer) : pointer(const_cast<void*>(pointer)) {}
    template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
    Address(T address) : pointer(pointer_at(Space::name, int64_t(address))) {}
    template <class T, class = decltype(&T::pointer_in)>  // a tensor's address, which knows its buffer
    Address(const T& address) : pointer(address.pointer_in(Space::name)) {}
    template <class T> operator T*() const { return static_cast<T*>(pointer); }
};

// Stands between a cast to an integer and its operand, which may be an on-chip pointer.
template <class I> struct Integer {
    I value;

    template <class T, std::enable_if_t<!std::is_pointer_v<T>, int> = 0>
    constexpr Integer(T operand) : value((I)operand) {}
    template <class T> Integer(T* pointer) : value((I)address_of((const volatile void*)pointer)) {}
    constexpr operator I() const { return value; }
};

}  // namespace ascsim
