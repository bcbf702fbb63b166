// Conversions between element types, and rounding to whole numbers.
#pragma once

#include "ascsim/cpp/reg/halves.h"

namespace ascsim::reg {

using AscendC::RoundMode;

// Which members of a CastTrait apply to a pair of types. The others are ignored.
template <class To, class From> struct Conversion {
    template <class T> static constexpr bool is_integer = std::is_integral_v<T> || std::is_same_v<T, int4b_t>;
    template <class A, class B> static constexpr bool is = std::is_same_v<From, A> && std::is_same_v<To, B>;
    static constexpr int to = bits_of<To>, from = bits_of<From>, parts = to > from ? to / from : from / to;

    static constexpr bool rounds = is_integer<To> ? !is_integer<From> : to <= from;
    static constexpr bool saturates =
        is_integer<From> ? is_integer<To> && to < from
                         : rounds && !is<half, bfloat16_t> && !is<half, int32_t> && (to > 4 || is_integer<To>);
    static constexpr bool takes_none = is<float, half> || is<half, int8_t> || is<half, uint8_t> || is<half, int4b_t> ||
                                       is<int16_t, half> || is<int32_t, float>;
    static constexpr const char* builtin = is<half, int4b_t>         ? "vcvt_f162s4"
                                           : is<int16_t, int4b_t>    ? "vcvt_s162s4"
                                           : is<int4b_t, half>       ? "vcvt_s42f16"
                                           : is<int4b_t, int16_t>    ? "vcvt_s42s16"
                                           : is<int4b_t, bfloat16_t> ? "vcvt_s42bf16"
                                                                     : "vcvt";
};

// The vendor's library takes every mode that it does not list for CAST_HYBRID.
constexpr Operand tag(RoundMode mode, bool none_is_nearest) {
    constexpr const char* names[] = {"ROUND_R", "ROUND_R", "ROUND_F", "ROUND_C", "ROUND_A", "ROUND_Z", "ROUND_O"};
    bool is_listed = mode == RoundMode::CAST_NONE ? none_is_nearest : mode <= RoundMode::CAST_ODD;
    return member(is_listed ? names[int(mode)] : "ROUND_H");
}

inline Operand tag(SatMode mode) {
    if (mode == SatMode::UNKNOWN) {
        report("warning", "constraint",
               "this Cast can overflow, and its SatMode is UNKNOWN; ascsim takes it for NO_SAT",
               "choose SatMode::SAT or SatMode::NO_SAT in the CastTrait");
    }
    return member(mode == SatMode::SAT ? "RS_ENABLE" : "RS_DISABLE");
}

template <class To, class From>
void convert(RegTensor<To>& dst, const RegTensor<From>& src, const MaskReg& mask, const CastTrait& trait,
             RegLayout layout) {
    using Pair = Conversion<To, From>;
    Operand rounding = Pair::rounds ? tag(trait.roundMode, Pair::takes_none) : Operand();
    Operand saturation = Pair::saturates ? tag(trait.satMode) : Operand();
    if (Pair::template is<bfloat16_t, half>) std::swap(rounding, saturation);
    issue(Pair::builtin,
          {dst, src, mask, rounding, saturation, Pair::parts > 1 ? tag(layout, Pair::parts) : Operand()});
}

// An fp8_e8m0_t is the exponent of a bfloat16_t. No instruction converts it, and the vendor's steps overwrite `src`.
inline void convert(RegTensor<bfloat16_t>& dst, const RegTensor<fp8_e8m0_t>& src, const MaskReg& mask, const CastTrait&,
                    RegLayout layout) {
    RegTensor<uint16_t>&bits = as<uint16_t>(dst), &exponents = as<uint16_t>(src);
    MaskReg is_nan{Named{"is_nan"}};
    issue("vcvt", {exponents, as<uint8_t>(src), mask, tag(layout, 2)});
    issue("vshls", {bits, exponents, 7, mask});
    issue("vcmps_eq", {is_nan, bits, 0x7f80, mask});
    issue("vdup", {bits, 0x7fc0, is_nan, tag(MaskMergeMode::MERGING)});
}

inline void convert(RegTensor<fp8_e8m0_t>& dst, const RegTensor<bfloat16_t>& src, const MaskReg& mask, const CastTrait&,
                    RegLayout layout) {
    RegTensor<uint16_t>& bits = as<uint16_t>(src);
    issue("vshls", {bits, bits, 1, mask});
    issue("vshrs", {bits, bits, 8, mask});
    issue("vcvt", {as<uint8_t>(dst), bits, mask, tag(SatMode::SAT), tag(layout, 2)});
}

// To or from a tensor of two registers, whose 64 elements go with all the lanes of the other tensor.
template <class To, class From>
void convert_pair(To& dst, const From& src, const MaskReg& mask, const CastTrait& trait) {
    using Pair = std::conditional_t<is_pair<To>, To, From>;
    std::conditional_t<is_pair<To>, From, To> narrow[] = {Named{"first_narrow"}, Named{"second_narrow"}};
    WholeMasks<Pair> masks(mask);
    if constexpr (is_pair<To>) {
        Wholes<To> result(dst, Unread{});
        issue("vintlv", {narrow[0], narrow[1], src, src});
        for (int each : {0, 1}) convert(result[each], narrow[each], masks[each], trait, RegLayout::ZERO);
        result.write_back();
    } else {
        Wholes<From> source(src);
        for (int each : {0, 1}) convert(narrow[each], source[each], masks[each], trait, RegLayout::ZERO);
        issue("vdintlv", {dst, narrow[1], narrow[0], narrow[1]});
    }
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class = DefaultType, class = DefaultType, const CastTrait& Trait = castTrait, class To, class From>
void Cast(To& dst, const From& src, const MaskReg& mask) {
    using namespace ascsim::reg;
    in_mode<Trait.mrgMode>(dst, mask, [&](To& zeroed) {
        if constexpr (is_pair<To> || is_pair<From>)
            convert_pair(zeroed, src, mask, Trait);
        else
            convert(zeroed, src, mask, Trait, Trait.layoutMode);
    });
}

template <class = DefaultType, RoundMode Rounding = RoundMode::CAST_NONE, MaskMergeMode Mode = MaskMergeMode::ZEROING,
          class R>
void Truncate(R& dst, const R& src, const MaskReg& mask) {
    ascsim::issue("vtrc", {dst, src, ascsim::reg::tag(Rounding, true), mask, ascsim::reg::tag(Mode)});
}

template <class = DefaultType, class = DefaultType, class Scalar, RegLayout Layout = RegLayout::ZERO, class To,
          class From>
void MulsCast(To& dst, const From& src, Scalar scalar, const MaskReg& mask) {
    ascsim::issue("vmulscvt", {dst, src, float(scalar), mask, ascsim::reg::tag(Layout, 2)});
}

}  // namespace AscendC::Reg
