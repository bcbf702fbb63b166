// Division, roots, powers and logarithms. Their mode is a MaskMergeMode, or a pointer to a struct that has one.
#pragma once

#include "ascsim/cpp/reg/complex.h"

namespace ascsim::reg {

constexpr MaskMergeMode merge_mode(MaskMergeMode mode) { return mode; }
template <class Specific> constexpr MaskMergeMode merge_mode(const Specific* mode) { return mode->mrgMode; }

// The instructions round correctly here, so the more precise algorithms differ from them only in subnormal values.
constexpr bool keeps_subnormals(MaskMergeMode) { return false; }
template <class Specific> constexpr bool keeps_subnormals(const Specific* mode) {
    return mode->algo == decltype(mode->algo)::PRECISION_1ULP_FTZ_FALSE;
}
constexpr bool keeps_subnormals(const DivSpecificMode* mode) {
    using Algo = AscendC::DivAlgo;
    return mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE ||
           (mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE && !mode->precisionMode);
}
constexpr bool keeps_subnormals(const SqrtSpecificMode* mode) {
    using Algo = AscendC::SqrtAlgo;
    return mode->precisionMode || mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE ||
           mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE;
}

constexpr Operand flag(const char* name, bool is_set) {
    return is_set ? option(name, {Operand::NUMBER, "bool", 1}) : Operand();
}

template <auto Mode, MaskMergeMode Merge = merge_mode(Mode), class... Operands>
void precisely(const char* name, const Operands&... operands) {
    issue(name,
          {operands..., flag("merging", Merge == MaskMergeMode::MERGING), flag("subnormals", keeps_subnormals(Mode))});
}

// The natural logarithm times `factor`. That of a half is taken in float, and rounded once.
template <auto Mode, class R> void scaled_logarithm(R& dst, const R& src, float factor, const MaskReg& mask) {
    RegTensor<float> natural{Named{"natural"}};
    if constexpr (std::is_same_v<ElementOf<R>, half>) {
        MaskReg all{Named{"all"}, made_by<MaskReg>("asc_create_mask_b8", member("PAT_ALL"))};
        R parts[] = {Named{"even"}, Named{"odd"}};
        for (int part : {0, 1}) {
            issue("vcvt", {natural, src, all, tag(RegLayout(part), 2)});
            issue("vln", {natural, natural, all});
            issue("vmuls", {natural, natural, factor, all});
            issue("vcvt",
                  {parts[part], natural, all, member("ROUND_R"), member("RS_DISABLE"), tag(RegLayout(part), 2)});
        }
        issue("vor", {dst, parts[0], parts[1], mask, tag(merge_mode(Mode))});
    } else {
        precisely<Mode, MaskMergeMode::ZEROING>("asc_ln", natural, src, mask);
        issue("vmuls", {dst, natural, factor, mask, tag(merge_mode(Mode))});
    }
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class = DefaultType, auto Mode = MaskMergeMode::ZEROING, class R>
void Div(R& dst, const R& src0, const R& src1, const MaskReg& mask) {
    using namespace ascsim::reg;
    if constexpr (is_complex<R>) {
        auto divide = [](const auto&... operands) { precisely<Mode, MaskMergeMode::ZEROING>("asc_div", operands...); };
        in_mode<merge_mode(Mode)>(dst, mask, [&](R& zeroed) {
            on_complex_lanes(zeroed, src0, src1, mask, [&](const auto& lanes) { lanes.quotient(divide); });
        });
    } else if constexpr (is_wide<R>) {
        in_mode<merge_mode(Mode)>(dst, mask, [&](R& zeroed) { on_wide_lanes("vdiv_b64", zeroed, src0, src1, mask); });
    } else {
        precisely<Mode>("asc_div", dst, src0, src1, mask);
    }
}

#define ASCSIM_WITH_PRECISION(Name)                                             \
    template <class = DefaultType, auto Mode = MaskMergeMode::ZEROING, class R> \
    void Name(R& dst, const R& src, const MaskReg& mask)
ASCSIM_WITH_PRECISION(Sqrt) { ascsim::reg::precisely<Mode>("asc_sqrt", dst, src, mask); }
ASCSIM_WITH_PRECISION(Exp) { ascsim::reg::precisely<Mode>("asc_exp", dst, src, mask); }
ASCSIM_WITH_PRECISION(Ln) { ascsim::reg::precisely<Mode>("asc_ln", dst, src, mask); }
ASCSIM_WITH_PRECISION(Log) { ascsim::reg::precisely<Mode>("asc_ln", dst, src, mask); }
ASCSIM_WITH_PRECISION(Log2) { ascsim::reg::scaled_logarithm<Mode>(dst, src, 1.44269504f, mask); }
ASCSIM_WITH_PRECISION(Log10) { ascsim::reg::scaled_logarithm<Mode>(dst, src, 0.434294482f, mask); }
#undef ASCSIM_WITH_PRECISION

template <class = DefaultType, class = DefaultType, RegLayout Layout = RegLayout::ZERO,
          MaskMergeMode Mode = MaskMergeMode::ZEROING, class Float, class R>
void ExpSub(Float& dst, const R& src0, const R& src1, const MaskReg& mask) {
    static_assert(Mode == MaskMergeMode::ZEROING, "ExpSub zeroes the disabled lanes");
    ascsim::issue("vexpdif", {dst, src0, src1, mask, ascsim::reg::tag(Layout, 2)});
}

}  // namespace AscendC::Reg
