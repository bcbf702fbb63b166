// What the generated declarations of the instructions are made of. `session.py` reads what they send.
#pragma once

#include <utility>

#include "ascsim/elements.h"

namespace ascsim {

// Any scalar operand, as the caller had it: the assembler chooses the overload, and reports what C++ would narrow.
struct Number {
    const char* type;
    uint64_t bits = 0;

    template <class T, std::enable_if_t<element_name<T> != nullptr, int> = 0>
    Number(T value) : type(element_name<T>) {
        __builtin_memcpy(&bits, &value, sizeof value < 8 ? sizeof value : 8);
    }
    // An unscoped enum, or a class such as std::integral_constant.
    template <class T, std::enable_if_t<element_name<T> == nullptr, int> = 0, class U = decltype(+std::declval<T>()),
              std::enable_if_t<element_name<U> != nullptr, int> = 0>
    Number(T value) : Number(+value) {}
};

// An operand for a pointer to void. Its type still tells what a buffer holds.
struct AnyPointer {
    const char* type = "void";
    const volatile void* pointer = nullptr;

    template <class T> AnyPointer(T* pointer) : type(type_name<T>()), pointer(pointer) {}
    template <class T, std::enable_if_t<std::is_null_pointer_v<T>, int> = 0> AnyPointer(T) {}
};

struct Named {
    const char* name;
};

// A handle: the data is the interpreter's. One declaration gives the same register each time that it is reached.
struct Handle {
    uint32_t id;

protected:
    void open(const char* type, const char* name);
    void assign(const char* type, const Handle& from, const char* from_type, bool is_last_use);
};

template <class Kind>
struct Register : Handle {
    Register() { open(Kind::name, "v"); }
    Register(Named named) { open(Kind::name, named.name); }
    Register(Named named, const Register& from) : Register(named) { *this = from; }
    Register(Named named, Register&& from) : Register(named) { *this = static_cast<Register&&>(from); }
    Register(const Register& from) : Register() { *this = from; }
    template <class Other>
    explicit Register(const Register<Other>& from) : Register() {
        assign(Kind::name, from, Other::name, false);
    }
    Register& operator=(const Register& from) { return assign(Kind::name, from, Kind::name, false), *this; }
    Register& operator=(Register&& from) { return assign(Kind::name, from, Kind::name, true), *this; }
};

// One call of an instruction. Operands follow in the order of the parameters.
struct Call {
    explicit Call(int signature);
    void add(Number number);
    void add(const volatile void* pointer);
    void add(AnyPointer pointer);
    void add(const Handle& handle);
    void add_passes(int count);  // of the innermost loops of the vector function
    void send();
    void ask(bool is_pure);  // waits for what the call gives back; a pure one is asked once for the same operands
    void take(void* value, size_t size);
};

// The result of an instruction that is refused whatever its operands. The program never gets to use it.
struct Refused {
    template <class T> operator T() const { __builtin_trap(); }
};

struct VectorFunction {
    VectorFunction();
    ~VectorFunction();
};

// Counts the passes of a `for` in a vector function, for address registers.
struct Loop {
    Loop();
    ~Loop();
    bool once() { return !entered && (entered = true); }
    Loop* outer;
    uint32_t pass = 0;
    bool entered = false;
};

}  // namespace ascsim
