// An operand of a call, which says what it is. Every dialect sends these; `spelling/operands.py` reads them.
#pragma once

#include <initializer_list>
#include <utility>

#include "ascsim/elements.h"

// For what only fills in an operand, which is never in device memory. Unoptimised and with hooks, as the program is
// compiled, that would be a third of the cost of a call.
#ifdef __clang__
#define ASCSIM_UNWATCHED __attribute__((no_sanitize("kernel-address")))
#else
#define ASCSIM_UNWATCHED __attribute__((no_sanitize("kernel-address"), optimize("O1")))
#endif

namespace ascsim {

// Specialised for the enumerations of the instruction set. A program's own enumerators are plain numbers.
template <class Enum> struct EnumName {
    static constexpr const char* value = nullptr;
};

// Any scalar, with the type that the caller gave it: the assembler reports what C++ would narrow.
struct Number {
    const char* type;
    uint64_t bits = 0;

    template <class T, std::enable_if_t<element_name<T> != nullptr, int> = 0>
    ASCSIM_UNWATCHED Number(T value) : type(element_name<T>) {
        if constexpr (std::is_integral_v<T>) {
            bits = uint64_t(value);
        } else {
            __builtin_memcpy(&bits, &value, sizeof value);
        }
    }

    // An unscoped enum, or a class such as std::integral_constant.
    template <class T, std::enable_if_t<element_name<T> == nullptr, int> = 0, class U = decltype(+std::declval<T>()),
              std::enable_if_t<element_name<U> != nullptr, int> = 0>
    Number(T value) : Number(+value) {}
};

// What a pointer to void takes. Its element type still tells what a buffer holds.
struct AnyPointer {
    const char* type = "void";
    const volatile void* pointer = nullptr;

    template <class T> AnyPointer(T* pointer) : type(type_name<T>()), pointer(pointer) {}
    template <class T, std::enable_if_t<std::is_null_pointer_v<T>, int> = 0> AnyPointer(T) {}
};

struct Operand {
    enum Kind { NONE, NUMBER, ENUM, MEMBER, CONFIG, POINTER, REGISTER, TYPE, LIST, PASSES, OBJECT };
    // For a dialect's own kind of operand, such as a tile.
    struct Methods {
        void (*describe)(const Operand&);
        void (*update)(const Operand&, uint64_t answer);
    };

    Kind kind = NONE;  // an operand of this kind is left out
    const char* type = nullptr;
    uint64_t bits = 0;  // a value, a register's number, or a count
    const volatile void* object = nullptr;
    const Methods* methods = nullptr;
    const char* option = nullptr;  // the parameter, if it is given by name; empty for a template argument
    void* variable = nullptr;      // where the value goes that the call leaves in it
    size_t variable_size = 0;
    bool is_result = false;  // the register that takes the call's result

    ASCSIM_UNWATCHED constexpr Operand() {}
    ASCSIM_UNWATCHED constexpr Operand(Kind kind, const char* type, uint64_t bits = 0,
                                       const volatile void* object = nullptr)
        : kind(kind), type(type), bits(bits), object(object) {}
    constexpr Operand(std::nullptr_t) {}
    ASCSIM_UNWATCHED Operand(Number number) : Operand(NUMBER, number.type, number.bits) {}
    Operand(AnyPointer any) : Operand(POINTER, any.type, 0, any.pointer) {}

    template <class T, std::enable_if_t<element_name<T> != nullptr, int> = 0>
    Operand(T value) : Operand(Number(value)) {}

    template <class T, std::enable_if_t<std::is_enum_v<T>, long> = 0>
    constexpr Operand(T value)
        : Operand(EnumName<T>::value ? ENUM : NUMBER, EnumName<T>::value ? EnumName<T>::value : "int64_t",
                  uint64_t(value)) {}

    template <class T> Operand(T* pointer) : Operand(POINTER, type_name<T>(), 0, pointer) {}

    // Registers, configs, tiles and the like.
    template <class T, class = decltype(std::declval<const T&>().as_operand())>
    Operand(const T& value) : Operand(value.as_operand()) {}
};

// An enumerator by its name, such as "PAT_ALL".
constexpr Operand member(const char* name) { return {Operand::MEMBER, name}; }

// The word of a config, such as "asc_fill_value_config".
constexpr Operand config(const char* type, uint64_t word) { return {Operand::CONFIG, type, word}; }

// The pass numbers of so many enclosing loops of the vector function.
constexpr Operand passes(int count) { return {Operand::PASSES, nullptr, uint64_t(count)}; }

constexpr Operand option(const char* name, Operand operand) {
    operand.option = name;
    return operand;
}

// A scalar, a config or an on-chip pointer that the call changes.
template <class T> Operand updated(T& variable) {
    Operand operand(variable);
    operand.variable = &variable;
    operand.variable_size = sizeof variable;
    return operand;
}

// The register that takes the call's result.
inline Operand result_in(Operand target) {
    target.is_result = true;
    return target;
}

// An array operand. Like any temporary, it lasts until the end of the call's statement.
inline Operand list(std::initializer_list<Operand> items) {
    return {Operand::LIST, nullptr, items.size(), items.begin()};
}

template <size_t Length> struct List {
    Operand items[Length];
    Operand as_operand() const { return {Operand::LIST, nullptr, Length, items}; }
};

template <size_t Length, class T> List<Length> list_of(const T* values) {
    List<Length> made;
    for (size_t i = 0; i < Length; ++i) made.items[i] = values[i];
    return made;
}

template <size_t Length, class T> List<Length> updated_list(T* variables) {
    List<Length> made;
    for (size_t i = 0; i < Length; ++i) made.items[i] = updated(variables[i]);
    return made;
}

}  // namespace ascsim
