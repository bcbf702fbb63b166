// Arithmetic, lane by lane. Division and what else has modes of precision is in powers.h.
#pragma once

#include "ascsim/cpp/reg/complex.h"

namespace ascsim::reg {

// An operation's builtins for two registers and for a register and a scalar, and its instruction on 64-bit lanes.
struct Binary {
    const char *of_registers, *with_scalar, *wide;
};
inline constexpr Binary ADD{"vadd", "vadds", "vadd_b64"}, SUBTRACT{"vsub", nullptr, "vsub_b64"};
inline constexpr Binary MULTIPLY{"vmul", "vmuls", "vmul_b64"};
inline constexpr Binary GREATER{"vmax", "vmaxs", "vmax_b64"}, LESSER{"vmin", "vmins", "vmin_b64"};

template <const Binary& Operation, MaskMergeMode Mode, class R, class S>
void binary(R& dst, const R& src0, const S& src1, const MaskReg& mask) {
    if constexpr (is_complex<R>) {
        constexpr bool multiplies = &Operation == &MULTIPLY;
        static_assert(multiplies || &Operation == &ADD || &Operation == &SUBTRACT,
                      "this call takes no complex numbers");
        in_mode<Mode>(dst, mask, [&](R& zeroed) {
            on_complex_lanes(zeroed, src0, src1, mask, [](const auto& lanes) {
                if (multiplies) return lanes.multiply();
                lanes.apply(Operation.of_registers, lanes.real, lanes.a, lanes.c);
                lanes.apply(Operation.of_registers, lanes.imag, lanes.b, lanes.d);
            });
        });
    } else if constexpr (is_wide<R>) {
        in_mode<Mode>(dst, mask, [&](R& zeroed) { on_wide_lanes(Operation.wide, zeroed, src0, src1, mask); });
    } else {
        constexpr bool is_scalar = element_name<S> != nullptr;
        issue(is_scalar ? Operation.with_scalar : Operation.of_registers, {dst, src0, src1, mask, tag(Mode)});
    }
}

// `dst += src0 * src1`, which for 64-bit lanes takes two steps.
template <MaskMergeMode Mode, class R, class S>
void accumulate(const char* fused, R& dst, const R& src0, const S& src1, const MaskReg& mask) {
    if constexpr (is_wide<R>) {
        R product{Named{"product"}};
        binary<MULTIPLY, MaskMergeMode::ZEROING>(product, src0, src1, mask);
        binary<ADD, Mode>(dst, product, dst, mask);
    } else {
        issue(fused, {dst, src0, src1, mask, tag(Mode)});
    }
}

}  // namespace ascsim::reg

// The heads of the calls that have no more template parameters than these.
#define ASCSIM_REG_UNARY(Name)                                                           \
    template <class = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class R> \
    void Name(R& dst, const R& src, const MaskReg& mask)
#define ASCSIM_REG_BINARY(Name)                                                          \
    template <class = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class R> \
    void Name(R& dst, const R& src0, const R& src1, const MaskReg& mask)
#define ASCSIM_REG_WITH_SCALAR(Name)                                                                   \
    template <class = DefaultType, class Scalar, MaskMergeMode Mode = MaskMergeMode::ZEROING, class R> \
    void Name(R& dst, const R& src, Scalar scalar, const MaskReg& mask)

namespace AscendC::Reg {

ASCSIM_REG_BINARY(Add) { ascsim::reg::binary<ascsim::reg::ADD, Mode>(dst, src0, src1, mask); }
ASCSIM_REG_BINARY(Sub) { ascsim::reg::binary<ascsim::reg::SUBTRACT, Mode>(dst, src0, src1, mask); }
ASCSIM_REG_BINARY(Mul) { ascsim::reg::binary<ascsim::reg::MULTIPLY, Mode>(dst, src0, src1, mask); }
ASCSIM_REG_BINARY(Max) { ascsim::reg::binary<ascsim::reg::GREATER, Mode>(dst, src0, src1, mask); }
ASCSIM_REG_BINARY(Min) { ascsim::reg::binary<ascsim::reg::LESSER, Mode>(dst, src0, src1, mask); }
ASCSIM_REG_BINARY(MulAddDst) { ascsim::reg::accumulate<Mode>("vmula", dst, src0, src1, mask); }
ASCSIM_REG_BINARY(MulDstAdd) { ascsim::issue("vmadd", {dst, src0, src1, mask, ascsim::reg::tag(Mode)}); }
ASCSIM_REG_BINARY(Prelu) { ascsim::issue("vprelu", {dst, src0, src1, mask, ascsim::reg::tag(Mode)}); }

ASCSIM_REG_WITH_SCALAR(Adds) {
    ascsim::reg::binary<ascsim::reg::ADD, Mode>(dst, src, typename R::ActualT(scalar), mask);
}
ASCSIM_REG_WITH_SCALAR(Muls) {
    ascsim::reg::binary<ascsim::reg::MULTIPLY, Mode>(dst, src, typename R::ActualT(scalar), mask);
}
ASCSIM_REG_WITH_SCALAR(Maxs) {
    ascsim::reg::binary<ascsim::reg::GREATER, Mode>(dst, src, typename R::ActualT(scalar), mask);
}
ASCSIM_REG_WITH_SCALAR(Mins) {
    ascsim::reg::binary<ascsim::reg::LESSER, Mode>(dst, src, typename R::ActualT(scalar), mask);
}
ASCSIM_REG_WITH_SCALAR(Axpy) { ascsim::reg::accumulate<Mode>("vaxpy", dst, src, typename R::ActualT(scalar), mask); }
ASCSIM_REG_WITH_SCALAR(LeakyRelu) {
    ascsim::issue("vlrelu", {dst, src, typename R::ActualT(scalar), mask, ascsim::reg::tag(Mode)});
}

ASCSIM_REG_UNARY(Neg) {
    if constexpr (ascsim::reg::is_wide<R>)
        Muls<DefaultType, int64_t, Mode>(dst, src, -1, mask);
    else
        ascsim::issue("vneg", {dst, src, mask, ascsim::reg::tag(Mode)});
}

ASCSIM_REG_UNARY(Relu) {
    if constexpr (ascsim::reg::is_wide<R>)
        Maxs<DefaultType, int64_t, Mode>(dst, src, 0, mask);
    else
        ascsim::issue("vrelu", {dst, src, mask, ascsim::reg::tag(Mode)});
}

ASCSIM_REG_UNARY(Abs) {
    if constexpr (ascsim::reg::is_wide<R>) {
        R negated{ascsim::Named{"negated"}};
        Reg::Neg(negated, src, mask);
        Reg::Max<DefaultType, Mode>(dst, src, negated, mask);
    } else {
        ascsim::issue("vabs", {dst, src, mask, ascsim::reg::tag(Mode)});
    }
}

// Of complex numbers. The results are real, and fill the first lanes.
template <class = DefaultType, class = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class Real, class R>
void Abs(Real& dst, const R& src, const MaskReg& given) {
    using namespace ascsim::reg;
    static_assert(is_complex<R>, "Abs changes the element type only of complex numbers");
    Planes<R> planes(src);
    PlaneMask<R> fitted(given);
    Real sum{ascsim::Named{"sum"}}, square{ascsim::Named{"square"}};
    Reg::Mul(sum, planes[0], planes[0], fitted.mask);
    Reg::Mul(square, planes[1], planes[1], fitted.mask);
    Reg::Add(sum, sum, square, fitted.mask);
    ascsim::issue("vsqrt", {dst, sum, fitted, tag(Mode)});
}

ASCSIM_REG_BINARY(AbsSub) {
    if constexpr (ascsim::reg::is_wide<R>) {
        R difference{ascsim::Named{"difference"}};
        Reg::Sub(difference, src0, src1, mask);
        Reg::Abs<DefaultType, Mode>(dst, difference, mask);
    } else {
        ascsim::issue("vabsdif", {dst, src0, src1, mask, ascsim::reg::tag(Mode)});
    }
}

template <class = DefaultType, class R> void Mull(R& low, R& high, const R& src0, const R& src1, const MaskReg& mask) {
    ascsim::issue("vmull", {low, high, src0, src1, mask});
}

#define ASCSIM_WITH_CARRY(Name, builtin)                                                                              \
    template <class = DefaultType, class R>                                                                           \
    void Name(MaskReg& carry, R& dst, const R& src0, const R& src1, const MaskReg& mask) {                            \
        ascsim::issue(builtin, {carry, dst, src0, src1, mask});                                                       \
    }                                                                                                                 \
    template <class = DefaultType, class R>                                                                           \
    void Name##C(MaskReg& carry, R& dst, const R& src0, const R& src1, const MaskReg& carried, const MaskReg& mask) { \
        ascsim::issue(builtin "s", {carry, dst, src0, src1, carried, mask});                                          \
    }
ASCSIM_WITH_CARRY(Add, "vaddc")
ASCSIM_WITH_CARRY(Sub, "vsubc")
#undef ASCSIM_WITH_CARRY

}  // namespace AscendC::Reg
