// The types of register, and how their calls become operands of the compiler's builtins.
#pragma once

#include "ascsim/cpp/framework/traits.h"
#include "ascsim/cpp/reg/modes.h"
#include "ascsim/register_types.h"

namespace AscendC {

template <class T> struct Complex {
    using EleType = T;
    T real = 0, imag = 0;

    Complex() = default;
    Complex(T real, T imag) : real(real), imag(imag) {}
    template <class U, class = decltype(T(std::declval<U>()))> Complex(U real) : real(T(real)) {}
    bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

namespace ascsim::reg {

// The type that registers and instructions have for an element: an integer, where the chip lacks the type itself.
template <class T>
using Lane = std::conditional_t<
    std::is_same_v<T, bool>, int8_t,
    std::conditional_t<std::is_same_v<T, complex32>, uint32_t,
                       std::conditional_t<AscendC::SupportType<T, complex64, double>(), uint64_t, T>>>;

}  // namespace ascsim::reg

namespace AscendC::Reg {

using MaskReg = vector_bool;
using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;

struct RegTrait {
    int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

// Kernels cast a reference to it, or to one of its `reg`, to another element type. So it holds nothing else.
template <class T, const RegTrait& Trait = RegTraitNumOne> struct RegTensor {
    using ActualT = T;
    using RegType = ascsim::VectorOf<ascsim::reg::Lane<T>>;
    static constexpr RegTrait trait = Trait;
    static constexpr int REG_NUM = Trait.REG_NUM;

    RegType reg[REG_NUM];

    RegTensor() {}
    RegTensor(ascsim::Named name) : RegTensor(name, std::make_index_sequence<REG_NUM>()) {}
    RegTensor(ascsim::Named name, const RegTensor& from) : RegTensor(name) { *this = from; }

    operator RegType&() { return reg[0]; }
    ascsim::Operand as_operand() const { return reg[0].as_operand(); }
    void Print() const {}  // as on the chip

private:
    template <size_t... Each>
    RegTensor(ascsim::Named name, std::index_sequence<Each...>) : reg{(void(Each), name)...} {}
};

}  // namespace AscendC::Reg

namespace AscendC {
namespace MicroAPI = Reg;
}

namespace ascsim::reg {

using namespace AscendC::Reg;
using AscendC::SupportType;

template <class R> using ElementOf = typename R::ActualT;

// One of a tensor's registers, with its bits taken for T.
template <class T, class R> RegTensor<T>& as(const R& tensor, int which = 0) {
    return (RegTensor<T>&)tensor.reg[which];
}
template <class T> Lane<T>* lanes_at(T* pointer) { return reinterpret_cast<Lane<T>*>(pointer); }

// The tags of builtins.
constexpr Operand tag(MaskMergeMode mode) {
    return mode == MaskMergeMode::MERGING ? member("MODE_MERGING") : Operand();
}
constexpr Operand tag(HighLowPart part) { return member(part == HighLowPart::LOWEST ? "LOWER" : "HIGHER"); }

inline Operand tag(RegLayout layout, int parts) {
    if (int(layout) < 0 || int(layout) >= parts) {
        fail("constraint",
             Message("these element types need a layout from RegLayout::ZERO to %s", parts == 2 ? "ONE" : "THREE"),
             "name the narrow elements that go with each wide one");
    }
    constexpr const char* names[] = {"PART_P0", "PART_P1", "PART_P2", "PART_P3", "PART_EVEN", "PART_ODD"};
    return member(names[int(layout) + (parts == 2 ? 4 : 0)]);
}

// The one of a builtin's names that is for lanes of this many bytes.
constexpr const char* by_width(size_t width, const char* b8, const char* b16, const char* b32) {
    return width == 1 ? b8 : width == 2 ? b16 : b32;
}

// Returns the register that a builtin makes. `x = ...` is then one line of the trace.
template <class Result, class... Operands> Result made_by(const char* name, const Operands&... operands) {
    Result result{Named{"result"}};
    issue(name, {operands..., result_in(result)});
    return result;
}

}  // namespace ascsim::reg
