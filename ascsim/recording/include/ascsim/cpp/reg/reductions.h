// Reductions and histograms.
#pragma once

#include "ascsim/cpp/reg/halves.h"
#include "ascsim/cpp/vector/params.h"

namespace ascsim::reg {

using AscendC::ReduceType;

constexpr const char* by_reduction(ReduceType type, const char* sum, const char* max, const char* min) {
    return type == ReduceType::SUM ? sum : type == ReduceType::MAX ? max : min;
}

template <class R> void wide_sum(R& dst, const R& src, const MaskReg& mask) {
    if constexpr (is_pair<R>) {
        Wholes<R> wholes(src), result(dst, Unread{});
        WholeMasks<R> masks(mask);
        for (int each : {0, 1}) issue("vcadd_b64", {wholes[each], wholes[each], masks[each]});
        MaskReg all{Named{"all"}, made_by<MaskReg>("asc_create_mask_b8", member("PAT_ALL"))};
        issue("vadd_b64", {result[0], wholes[0], wholes[1], all});
        issue("vbr", {as<uint32_t>(result[1]), 0u});
        result.write_back();
    } else {
        issue("vcadd_b64", {dst, src, mask});
    }
}

// Finds the best high half, and then the best low half of the elements that have it, with its index.
template <class R> void wide_extreme(const char* name, R& dst, const R& src, const MaskReg& given) {
    using High = std::conditional_t<std::is_signed_v<ElementOf<R>>, int32_t, uint32_t>;
    Planes<R> source(src), result(dst, Unread{});
    PlaneMask<R> mask(given);
    RegTensor<High> best{Named{"best"}};
    MaskReg chosen{Named{"chosen"}, made_by<MaskReg>("asc_create_mask_b32", member("PAT_ALL"))};
    issue(name, {best, as<High>(source[1]), mask});
    issue("vdup", {best, best, chosen, member("POS_LOWEST")});
    issue("vcmp_eq", {chosen, best, as<High>(source[1]), mask});
    issue(name, {result[0], source[0], chosen});
    chosen = made_by<MaskReg>("asc_create_mask_b32", member("PAT_VL1"));
    issue("vdup", {as<High>(result[1]), best, chosen, member("POS_LOWEST")});
    result.write_back();
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

using AscendC::ReduceType;

template <ReduceType Type = ReduceType::SUM, class = DefaultType, class = DefaultType,
          MaskMergeMode Mode = MaskMergeMode::ZEROING, class Result, class R>
void Reduce(Result& dst, const R& src, const MaskReg& mask) {
    using namespace ascsim::reg;
    static_assert(Mode == MaskMergeMode::ZEROING, "a reduction zeroes the other lanes");
    constexpr const char* name = by_reduction(Type, "vcadd", "vcmax", "vcmin");
    if constexpr (!is_wide<R>)
        ascsim::issue(name, {dst, src, mask});
    else if constexpr (Type == ReduceType::SUM)
        wide_sum(dst, src, mask);
    else
        wide_extreme(name, dst, src, mask);
}

template <ReduceType Type = ReduceType::SUM, class = DefaultType, class = DefaultType,
          MaskMergeMode Mode = MaskMergeMode::ZEROING, class Result, class R>
void ReduceDataBlock(Result& dst, const R& src, const MaskReg& mask) {
    ascsim::issue(ascsim::reg::by_reduction(Type, "vcgadd", "vcgmax", "vcgmin"),
                  {dst, src, mask, ascsim::reg::tag(Mode)});
}

template <ReduceType Type, class T, MaskMergeMode Mode, class R>
void ReduceDataBlock(R& dst, const R& src, const MaskReg& mask) {
    ReduceDataBlock<Type, T, T, Mode>(dst, src, mask);
}

template <PairReduce = PairReduce::SUM, class = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class R>
void PairReduceElem(R& dst, const R& src, const MaskReg& mask) {
    ascsim::issue("vcpadd", {dst, src, mask, ascsim::reg::tag(Mode)});
}

template <class = DefaultType, class = DefaultType, HistogramsBinType Bin, HistogramsType Type, class R, class Counts>
void Histograms(Counts& dst, const R& src, const MaskReg& mask) {
    static_assert(Bin <= HistogramsBinType::BIN1, "the 256 counts fill two registers: BIN0 and BIN1");
    ascsim::issue(Type == HistogramsType::FREQUENCY ? "dhistv2" : "chistv2",
                  {dst, src, mask, ascsim::member(Bin == HistogramsBinType::BIN0 ? "Bin_N0" : "Bin_N1")});
}

}  // namespace AscendC::Reg
