// Arithmetic on complex numbers, in the vendor's order of roundings.
#pragma once

#include "ascsim/cpp/reg/halves.h"

namespace ascsim::reg {

// The operands of `(a + bi) op (c + di)`, and its result. The sources are all read before the result is written.
template <class Half> struct ComplexLanes {
    using Plane = RegTensor<Half>;
    Plane &real, &imag, &a, &b, &c, &d;
    const MaskReg& mask;

    void apply(const char* name, Plane& dst, Operand src0, Operand src1) const { issue(name, {dst, src0, src1, mask}); }

    void multiply() const {
        Plane ac{Named{"ac"}}, bd{Named{"bd"}}, bc{Named{"bc"}}, ad{Named{"ad"}};
        apply("vmul", ac, a, c), apply("vmul", bd, b, d), apply("vmul", bc, b, c), apply("vmul", ad, a, d);
        apply("vsub", real, ac, bd), apply("vadd", imag, bc, ad);
    }

    // Smith's method, which divides by the larger of c and d first. `divide` has the precision that was asked for.
    template <class Divide> void quotient(Divide divide) const {
        Plane size_c{Named{"size_c"}}, size_d{Named{"size_d"}}, larger{Named{"larger"}}, ratio{Named{"ratio"}};
        Plane x{Named{"x"}}, y{Named{"y"}}, scale{Named{"scale"}}, term{Named{"term"}};
        MaskReg by_c{Named{"by_c"}}, by_zero{Named{"by_zero"}};
        apply("vabs", size_c, c, {}), apply("vabs", size_d, d, {});
        issue("vcmp_ge", {by_c, size_c, size_d, mask});
        issue("vcmps_eq", {by_zero, size_c, Half(0), by_c});
        divide(size_c, a, size_c, by_zero), divide(size_d, b, size_d, by_zero);

        issue("vsel", {larger, c, d, by_c}), issue("vsel", {term, d, c, by_c});
        issue("vsel", {x, a, b, by_c}), issue("vsel", {y, b, a, by_c});
        divide(ratio, term, larger, mask);
        apply("vmul", term, term, ratio), apply("vadd", term, larger, term);
        issue("vbr", {scale, Half(1)});
        divide(scale, scale, term, mask);

        apply("vmul", term, y, ratio), apply("vadd", term, x, term), apply("vmul", term, term, scale);
        issue("vsel", {real, size_c, term, by_zero});
        apply("vmul", term, x, ratio), apply("vsub", x, y, term), apply("vsub", y, term, y);
        issue("vsel", {term, x, y, by_c});
        apply("vmul", term, term, scale);
        issue("vsel", {imag, size_d, term, by_zero});
    }
};

// Calls `compute(ComplexLanes)`. `src1` is a tensor or a scalar.
template <class R, class S, class Compute>
void on_complex_lanes(R& dst, const R& src0, const S& src1, const MaskReg& given, Compute compute) {
    if constexpr (std::is_same_v<S, ElementOf<R>>) {
        R filled{Named{"filled"}};
        fill_halves(filled, src1);
        on_complex_lanes(dst, src0, filled, given, compute);
    } else {
        Planes<R> result(dst, Unread{}), first(src0), second(src1);
        PlaneMask<R> mask(given);
        compute(ComplexLanes<HalfOf<R>>{result[0], result[1], first[0], first[1], second[0], second[1], mask.mask});
        result.write_back();
    }
}

}  // namespace ascsim::reg
