// What the libraries' calls share of their contract with the caller: scratch space, overlaps, and inexact values.
#pragma once

#include "ascsim/cpp/framework/pipe.h"

namespace ascsim::libraries {

using namespace AscendC;

// The scratch space of an overload that takes none: all of UB behind the pipe's buffers.
template <class T = uint8_t> LocalTensor<T> stack_buffer() {
    LocalTensor<T> stack;
    PopStackBuffer<T, TPosition::VECCALC>(stack);
    return stack;
}

// `sizing` is the host function that tells how much `call` needs.
template <class T>
void require_scratch(const char* call, const LocalTensor<T>& scratch, uint64_t bytes, const char* sizing) {
    if (scratch.GetLength() >= bytes) return;
    fail("out-of-bounds",
         Message("`%s` needs at least %lu bytes of scratch space, and has %u", call, bytes, scratch.GetLength()),
         Message("give it the size that `%s` returns, in a buffer or as free UB", sizing));
}

// Leaves its first `bytes` undefined, on PIPE_V: a caller must not count on what the vendor's code leaves there.
template <class T> void overwrite_scratch(const LocalTensor<T>& scratch, uint64_t bytes = UINT32_MAX) {
    uint32_t size = bytes < scratch.GetLength() ? bytes : scratch.GetLength();
    if (size) issue("overwrite_scratch", {static_cast<uint8_t*>(scratch.GetPhyAddr()), size});
}

// The bytes of an operand that a call uses, under the name that its page gives the operand.
struct Used {
    const char* name;
    uint64_t start, end;

    template <class T>
    Used(const char* name, const LocalTensor<T>& tensor, uint64_t count)
        : name(name), start(tensor.address_.bufferAddr), end(start + count * bits_of<PrimT<T>> / 8) {}
    bool overlaps(const Used& other) const { return Std::max(start, other.start) < Std::min(end, other.end); }
};

// Reports each of the `others` that shares a byte with `one`.
inline void require_apart(const char* call, Used one, std::initializer_list<Used> others,
                          const char* severity = "error") {
    for (const Used& other : others) {
        if (!one.overlaps(other)) continue;
        report(severity, "overlap", Message("`%s` and `%s` of `%s` must not overlap", one.name, other.name, call),
               "give each a buffer of its own");
    }
}

// For a call that may work in place, but not on operands that are shifted against each other.
inline void require_same_or_apart(const char* call, Used one, std::initializer_list<Used> others) {
    for (const Used& other : others) {
        if (one.start == other.start || !one.overlaps(other)) continue;
        report("error", "overlap", Message("`%s` and `%s` of `%s` overlap in part", one.name, other.name, call),
               "let them start at the same address, or keep them apart");
    }
}

// For results that are not computed by the vendor's steps: a mismatch that depends on them then names this call.
template <class T> void approximated(const LocalTensor<T>& results, uint64_t count) {
    issue("approximated", {static_cast<uint8_t*>(results.GetPhyAddr()), uint32_t(count * bits_of<PrimT<T>> / 8)});
}

}  // namespace ascsim::libraries
