// How a program calls an instruction or a builtin, and the registers and vector functions of the 950.
#pragma once

#include "ascsim/operands.h"

namespace ascsim {

// Makes a line of the trace. It waits for the interpreter only if an operand is `updated`.
void issue(const char* name, const Operand* operands, size_t count);
inline void issue(const char* name, std::initializer_list<Operand> operands = {}) {
    issue(name, operands.begin(), operands.size());
}

// The same for a call with a scalar result, whose bits it returns.
uint64_t ask_bits(const char* name, std::initializer_list<Operand> operands);
template <class Result> Result ask(const char* name, std::initializer_list<Operand> operands = {}) {
    uint64_t bits = ask_bits(name, operands);
    Result result;
    __builtin_memcpy(static_cast<void*>(&result), &bits, sizeof result);
    return result;
}

// A finding at the user's line, for a rule that no instruction checks. `code` is one of docs/findings.md.
void report(const char* severity, const char* code, const char* message, const char* help = "");
// An error after which the program cannot go on.
[[noreturn]] void fail(const char* code, const char* message, const char* help = "");

// The result of a call that is refused whatever its operands. The program never gets to use it.
struct Refused {
    template <class T> operator T() const { __builtin_trap(); }
};

struct Named {
    const char* name;
};

// A register's data is the interpreter's. One declaration gives the same register each time that it is reached.
struct Handle {
    uint32_t id;

protected:
    void open(const char* type, const char* name);
};

// Kernels take the number of lanes from `sizeof`, which the alignment makes that of the chip's register.
template <class Kind> struct alignas(Kind::size) Register : Handle {
    Register() { open(Kind::name, "v"); }
    Register(Named named) { open(Kind::name, named.name); }
    Register(Named named, const Register& from) : Register(named) { *this = from; }
    Register(Named named, Register&& from) : Register(named) { *this = static_cast<Register&&>(from); }
    Register(const Register& from) : Register() { *this = from; }
    template <class Other> explicit Register(const Register<Other>& from) : Register() { issue("copy", {*this, from}); }

    Register& operator=(const Register& from) { return issue("copy", {*this, from}), *this; }
    Register& operator=(Register&& from) { return issue("move", {*this, from}), *this; }
    ASCSIM_UNWATCHED Operand as_operand() const { return {Operand::REGISTER, Kind::name, id}; }
};

// The running core's mask, as its calls have left it. The C++ API's loops on the 950 depend on it.
struct VectorMask {
    bool is_counter;
    uint64_t low;  // in counter mode, the number of elements
};
const VectorMask& vector_mask();

struct VectorFunction {
    VectorFunction();
    ~VectorFunction();
};

// Ends a pass of one of our own loops, after which `left` more would make the same calls with numbers that grow evenly.
// Returns how many of those the runtime has added by itself, which takes it a fraction of the time.
int64_t end_even_pass(int64_t left);

// Counts the passes of a `for` in a vector function, for address registers.
struct Loop {
    Loop();
    ~Loop();
    bool once() { return !std::exchange(entered, true); }

    Loop* outer;
    uint32_t pass = 0;
    bool entered = false;
};

}  // namespace ascsim
