// What `rewriting.py` turns the vendor's language extensions into.
#pragma once

#include "ascsim/elements.h"

extern int64_t block_idx, block_num;

namespace ascsim {

extern int64_t sub_block_idx, sub_block_num;
extern bool on_cube_core;

// `kernel<<<blocks>>>(a, b)` becomes `kernel(a, b), start(blocks)`: the call only leaves the kernel's body here.
struct Body {
    virtual void run() const = 0;
    virtual ~Body() = default;
};
void prepare(const char* kernel, int cube_cores, int vector_cores, Body* body);
void name_parameter(const char* name, const volatile void* pointer, const char* type);
void launch(int64_t blocks);

template <class Lambda>
void kernel(const char* name, int cube_cores, int vector_cores, const Lambda& lambda) {
    struct Kept : Body {
        Lambda lambda;
        Kept(const Lambda& lambda) : lambda(lambda) {}
        void run() const override { Lambda{lambda}(); }  // each core has its own parameters
    };
    prepare(name, cube_cores, vector_cores, new Kept(lambda));
}

template <class T>
void parameter(const char*, const T&) {}
template <class T>
void parameter(const char* name, T* pointer) {
    if constexpr (!std::is_function_v<T>) name_parameter(name, pointer, type_name<T>());
}

template <class... Ignored>
void start(int64_t blocks, Ignored...) {
    launch(blocks);
}

// Initialises the reference that an array in on-chip memory has become.
void* place(const char* space, const char* declaration, const char* name, const char* type, size_t size);
struct Placed {
    const char *space, *declaration, *name;

    template <class Array>
    operator Array&() const {
        const char* type = type_name<std::remove_all_extents_t<Array>>();
        return *static_cast<Array*>(place(space, declaration, name, type, sizeof(Array)));
    }
};

// Stands between a cast to an on-chip pointer and its operand, which may be a device address.
void* pointer_at(const char* space, int64_t address);
template <class Space>
struct Address {
    void* pointer;

    Address(const volatile void* pointer) : pointer(const_cast<void*>(pointer)) {}
    template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
    Address(T address) : pointer(pointer_at(Space::name, int64_t(address))) {}
    template <class T> operator T*() const { return static_cast<T*>(pointer); }
};

// Stands between a cast to an integer and its operand, which may be an on-chip pointer.
uint64_t address_of(const volatile void* pointer);
template <class I>
struct Integer {
    I value;

    template <class T, std::enable_if_t<!std::is_pointer_v<T>, int> = 0>
    constexpr Integer(T operand) : value((I)operand) {}
    template <class T> Integer(T* pointer) : value((I)address_of((const volatile void*)pointer)) {}
    constexpr operator I() const { return value; }
};

int print(const char* format, ...);
template <class T>
auto printable(T value) {
    if constexpr (std::is_class_v<T> && std::is_convertible_v<T, float>) return double(float(value));
    else return value;
}
template <class... Values>
int printf(const char* format, Values... values) {
    return print(format, printable(values)...);
}

}  // namespace ascsim
