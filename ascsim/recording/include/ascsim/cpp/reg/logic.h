// Bitwise operations, shifts, comparisons, selection and copies.
#pragma once

#include "ascsim/cpp/reg/arithmetic.h"

namespace ascsim::reg {

inline constexpr Binary SHIFT_LEFT{"vshl", "vshls", "vshl_b64"}, SHIFT_RIGHT{"vshr", "vshrs", "vshr_b64"};

// `src1` is a tensor or a scalar.
template <AscendC::CMPMODE Mode, class R, class S>
void compare(MaskReg& dst, const R& src0, const S& src1, const MaskReg& mask) {
#define ASCSIM_RELATION(name) Binary{"vcmp_" name, "vcmps_" name, "vcmp_" name "_b64"}
    constexpr Binary relations[] = {ASCSIM_RELATION("lt"), ASCSIM_RELATION("gt"), ASCSIM_RELATION("eq"),
                                    ASCSIM_RELATION("le"), ASCSIM_RELATION("ge"), ASCSIM_RELATION("ne")};
#undef ASCSIM_RELATION
    constexpr Binary relation = relations[int(Mode)];
    if constexpr (is_pair<R>) {
        Wholes<R> first(src0);
        auto second = wholes_or_scalar(src1);
        WholeMasks<R> masks(mask);
        for (int each : {0, 1}) issue(relation.wide, {masks[each], first[each], second[each], masks[each]});
        issue("pdintlv_b32", {dst, masks[1], masks[0], masks[1]});
    } else {
        constexpr bool is_scalar = element_name<S> != nullptr;
        issue(is_wide<R>  ? relation.wide
              : is_scalar ? relation.with_scalar
                          : relation.of_registers,
              {dst, src0, src1, mask});
    }
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

ASCSIM_REG_BINARY(And) { ascsim::reg::bitwise("vand", ascsim::reg::tag(Mode), dst, mask, src0, src1); }
ASCSIM_REG_BINARY(Or) { ascsim::reg::bitwise("vor", ascsim::reg::tag(Mode), dst, mask, src0, src1); }
ASCSIM_REG_BINARY(Xor) { ascsim::reg::bitwise("vxor", ascsim::reg::tag(Mode), dst, mask, src0, src1); }
ASCSIM_REG_UNARY(Not) { ascsim::reg::bitwise("vnot", ascsim::reg::tag(Mode), dst, mask, src); }

#define ASCSIM_SHIFT(Name, OPERATION)                                                                         \
    template <class = DefaultType, class = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class R, \
              class Distances>                                                                                \
    void Name(R& dst, const R& src, const Distances& distances, const MaskReg& mask) {                        \
        ascsim::reg::binary<ascsim::reg::OPERATION, Mode>(dst, src, distances, mask);                         \
    }                                                                                                         \
    ASCSIM_REG_WITH_SCALAR(Name##s) {                                                                         \
        ascsim::reg::binary<ascsim::reg::OPERATION, Mode>(dst, src, int16_t(scalar), mask);                   \
    }
ASCSIM_SHIFT(ShiftLeft, SHIFT_LEFT)
ASCSIM_SHIFT(ShiftRight, SHIFT_RIGHT)
#undef ASCSIM_SHIFT

template <class = DefaultType, CMPMODE Mode = CMPMODE::EQ, class R>
void Compare(MaskReg& dst, const R& src0, const R& src1, const MaskReg& mask) {
    ascsim::reg::compare<Mode>(dst, src0, src1, mask);
}

template <class = DefaultType, CMPMODE Mode = CMPMODE::EQ, class R, class Scalar>
void Compares(MaskReg& dst, const R& src, Scalar scalar, const MaskReg& mask) {
    ascsim::reg::compare<Mode>(dst, src, typename R::ActualT(scalar), mask);
}

template <class = DefaultType, class R> void Select(R& dst, const R& src0, const R& src1, const MaskReg& mask) {
    ascsim::reg::bitwise("vsel", {}, dst, mask, src0, src1);
}

template <class = DefaultType, MaskMergeMode Mode = MaskMergeMode::MERGING, class R>
void Move(R& dst, const R& src, const MaskReg& mask) {
    static_assert(Mode == MaskMergeMode::MERGING, "Move keeps the disabled lanes");
    ascsim::reg::merge(dst, src, mask);
}

template <class = DefaultType, class R> void Move(R& dst, const R& src) { dst = src; }

}  // namespace AscendC::Reg
