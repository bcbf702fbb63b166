// Filling registers, and moving lanes within and between them.
#pragma once

#include "ascsim/cpp/reg/arithmetic.h"

namespace ascsim::reg {

// The operands that fill `dst` with a scalar. An 8-bit or 4-bit float goes as the scalar's first byte.
template <class R, class Scalar> void fill(const char* name, R& dst, Scalar scalar, Operand mask, Operand mode) {
    using T = ElementOf<R>;
    if constexpr (sizeof(T) == 1 && !std::is_integral_v<T>) {
        issue(name, {as<uint8_t>(dst), reinterpret_cast<uint8_t&>(scalar), mask, mode});
    } else {
        issue(name, {dst, Lane<T>(scalar), mask, mode});
    }
}

template <class R> void shuffle(const char* name, R& dst0, R& dst1, const R& src0, const R& src1) {
    static_assert(is_pair<R> || !is_wide<R>, "64-bit elements are interleaved in tensors of two registers");
    using View = std::conditional_t<is_pair<R>, HalfOf<R>, ElementOf<R>>;
    for (int each = 0; each < R::REG_NUM; ++each) {
        issue(name, {as<View>(dst0, each), as<View>(dst1, each), as<View>(src0, each), as<View>(src1, each)});
    }
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class = DefaultType, class Scalar, class R> void Duplicate(R& dst, Scalar scalar) {
    using namespace ascsim::reg;
    if constexpr (has_halves<R>)
        fill_halves(dst, ElementOf<R>(scalar));
    else
        fill("vbr", dst, scalar, {}, {});
}

template <class = DefaultType, MaskMergeMode Mode = MaskMergeMode::ZEROING, class Scalar, class R>
void Duplicate(R& dst, Scalar scalar, const MaskReg& mask) {
    using namespace ascsim::reg;
    if constexpr (has_halves<R>) {
        in_mode<Mode>(dst, mask, [&](R& zeroed) { fill_halves(zeroed, ElementOf<R>(scalar), PlaneMask<R>(mask)); });
    } else {
        fill("vdup", dst, scalar, mask, tag(Mode));
    }
}

template <class = DefaultType, HighLowPart From = HighLowPart::LOWEST, MaskMergeMode Mode = MaskMergeMode::ZEROING,
          class R>
void Duplicate(R& dst, const R& src, const MaskReg& mask) {
    using namespace ascsim::reg;
    ascsim::Operand lane = ascsim::member(From == HighLowPart::LOWEST ? "POS_LOWEST" : "POS_HIGHEST");
    if constexpr (has_halves<R>) {
        in_mode<Mode>(dst, mask, [&](R& zeroed) {
            Planes<R> result(zeroed, Unread{}), source(src);
            PlaneMask<R> fitted(mask);
            for (int plane : {0, 1}) ascsim::issue("vdup", {result[plane], source[plane], fitted, lane});
            result.write_back();
        });
    } else {
        ascsim::issue("vdup", {dst, src, mask, lane, tag(Mode)});
    }
}

template <class = DefaultType, IndexOrder Order = IndexOrder::INCREASE_ORDER, class Scalar, class R>
void Arange(R& dst, Scalar start) {
    using namespace ascsim::reg;
    if constexpr (is_wide<R>) {
        // In a tensor of one register, the vendor's call counts up whatever the order.
        Planes<R> planes(dst, Unread{});
        Arange<DefaultType, is_pair<R> ? Order : IndexOrder::INCREASE_ORDER>(as<int32_t>(planes[0]), 0);
        Reg::Duplicate(planes[1], 0);
        planes.write_back();
        MaskReg all{ascsim::Named{"all"}, made_by<MaskReg>("asc_create_mask_b8", ascsim::member("PAT_ALL"))};
        Reg::Adds(dst, dst, start, all);
    } else {
        ascsim::issue(Order == IndexOrder::INCREASE_ORDER ? "asc_arange" : "asc_arange_descend",
                      {dst, ElementOf<R>(start)});
    }
}

template <class = DefaultType, class R> void Interleave(R& dst0, R& dst1, const R& src0, const R& src1) {
    ascsim::reg::shuffle("vintlv", dst0, dst1, src0, src1);
}

template <class = DefaultType, class R> void DeInterleave(R& dst0, R& dst1, const R& src0, const R& src1) {
    ascsim::reg::shuffle("vdintlv", dst0, dst1, src0, src1);
}

template <class = DefaultType, class = DefaultType, HighLowPart Part = HighLowPart::LOWEST, class Narrow, class R>
void Pack(Narrow& dst, const R& src) {
    using namespace ascsim::reg;
    if constexpr (is_pair<R>) {
        dst = as<ElementOf<Narrow>>(src);
    } else if constexpr (is_wide<R>) {
        Narrow zeros{ascsim::Named{"zeros"}}, &words = as<ElementOf<Narrow>>(src);
        Reg::Duplicate(zeros, 0);
        bool is_low = Part == HighLowPart::LOWEST;
        Reg::DeInterleave(dst, zeros, is_low ? words : zeros, is_low ? zeros : words);
    } else {
        ascsim::issue("vpack", {dst, src, tag(Part)});
    }
}

template <class = DefaultType, class = DefaultType, HighLowPart Part = HighLowPart::LOWEST, class R, class Narrow>
void UnPack(R& dst, const Narrow& src) {
    using namespace ascsim::reg;
    if constexpr (is_wide<R>) {
        using Word = ElementOf<Narrow>;
        Narrow high{ascsim::Named{"high"}}, &words = as<Word>(dst);
        if constexpr (std::is_signed_v<Word>) {
            MaskReg all{ascsim::Named{"all"}, made_by<MaskReg>("asc_create_mask_b8", ascsim::member("PAT_ALL"))};
            ascsim::issue("vshrs", {high, src, int16_t(31), all});
        } else {
            Reg::Duplicate(high, 0);
        }
        if constexpr (is_pair<R>)
            words = src, as<Word>(dst, 1) = high;
        else if constexpr (Part == HighLowPart::LOWEST)
            Reg::Interleave(words, high, src, high);
        else
            Reg::Interleave(high, words, src, high);
    } else {
        ascsim::issue("vunpack", {dst, src, tag(Part)});
    }
}

template <class = DefaultType, GatherMaskMode Mode = GatherMaskMode::NO_STORE_REG, class R>
void Squeeze(R& dst, const R& src, const MaskReg& mask) {
    ascsim::issue(Mode == GatherMaskMode::STORE_REG ? "asc_squeeze_with_status" : "asc_squeeze", {dst, src, mask});
}

template <class = DefaultType, class R> void Unsqueeze(R& dst, const MaskReg& mask) {
    ascsim::issue("vusqz", {dst, mask});
}

}  // namespace AscendC::Reg
