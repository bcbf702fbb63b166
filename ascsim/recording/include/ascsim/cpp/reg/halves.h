// Elements of two halves: 64-bit integers, and complex numbers. A tensor of one register holds them whole. One of two
// registers holds twice as many as planes: the low or real halves in the first, and the others in the second.
#pragma once

#include "ascsim/cpp/reg/registers.h"

namespace ascsim::reg {

template <class R> constexpr bool is_complex = SupportType<ElementOf<R>, complex32, complex64>();
template <class R> constexpr bool is_pair = R::REG_NUM == 2;
template <class R> constexpr bool is_wide = sizeof(ElementOf<R>) == 8;
template <class R> constexpr bool has_halves = is_wide<R> || is_complex<R>;

template <class R>
using HalfOf = std::conditional_t<std::is_same_v<ElementOf<R>, complex32>, half,
                                  std::conditional_t<is_complex<R>, float, uint32_t>>;

// Tells a `Rearranged` not to read its tensor.
struct Unread {};

// A tensor's elements as planes, or else whole. If the tensor has them the other way, these are registers of their own.
template <class R, bool AsPlanes> class Rearranged {
    using Half = HalfOf<R>;
    using View = std::conditional_t<AsPlanes, Half, Lane<ElementOf<R>>>;
    static constexpr bool IS_COPY = is_pair<R> != AsPlanes;

public:
    Rearranged(const R& tensor, Unread) : tensor_(tensor) {}
    Rearranged(const R& tensor) : tensor_(tensor) {
        if constexpr (IS_COPY) {
            issue(AsPlanes ? "vdintlv" : "vintlv", {own_[0], own_[1], as<Half>(tensor), as<Half>(tensor, is_pair<R>)});
        }
    }

    RegTensor<View>& operator[](int which) const { return IS_COPY ? as<View>(own_[which]) : as<View>(tensor_, which); }

    void write_back() const {
        if constexpr (IS_COPY) {
            const RegTensor<Half>& second = is_pair<R> ? as<Half>(tensor_, is_pair<R>) : own_[1];
            issue(AsPlanes ? "vintlv" : "vdintlv", {as<Half>(tensor_), second, own_[0], own_[1]});
        }
    }

private:
    const R& tensor_;
    RegTensor<Half> own_[2] = {Named{AsPlanes ? "low" : "first"}, Named{AsPlanes ? "high" : "second"}};
};
template <class R> using Planes = Rearranged<R, true>;
template <class R> using Wholes = Rearranged<R, false>;

// A tensor's mask, made to fit its `Planes`.
template <class R> struct PlaneMask {
    MaskReg packed{Named{"packed"}};
    const MaskReg& mask;

    PlaneMask(const MaskReg& given) : mask(is_pair<R> ? given : packed) {
        if constexpr (!is_pair<R>) issue("ppack", {packed, given, member("LOWER")});
    }
    Operand as_operand() const { return mask.as_operand(); }
};

// A tensor's mask, made to fit each of its `Wholes`. Both halves of an element are enabled, so lanes may be of either.
template <class R> struct WholeMasks {
    MaskReg masks[2] = {Named{"first_mask"}, Named{"second_mask"}};

    WholeMasks(const MaskReg& given) {
        PlaneMask<R> mask(given);
        issue(is_wide<R> ? "pintlv_b32" : "pintlv_b16", {masks[0], masks[1], mask, mask});
    }
    const MaskReg& operator[](int which) const { return masks[which]; }
};

// Issues a builtin that only moves or combines bits, for any element type.
template <class R, class... Sources>
void bitwise(const char* name, Operand mode, R& dst, const MaskReg& mask, const Sources&... sources) {
    using Half = HalfOf<R>;
    if constexpr (is_pair<R>) {
        for (int plane : {0, 1}) issue(name, {as<Half>(dst, plane), as<Half>(sources, plane)..., mask, mode});
    } else if constexpr (is_wide<R>) {
        issue(name, {as<Half>(dst), as<Half>(sources)..., WholeMasks<R>(mask)[0], mode});
    } else {
        issue(name, {dst, sources..., mask, mode});
    }
}

// Copies the enabled lanes.
template <class R> void merge(R& dst, const R& src, const MaskReg& mask) {
    if constexpr (sizeof(ElementOf<R>) == 1 && !std::is_integral_v<ElementOf<R>>) {
        merge(as<uint8_t>(dst), as<uint8_t>(src), mask);
    } else {
        bitwise("vmov", tag(MaskMergeMode::MERGING), dst, mask, src);
    }
}

// Gives a mode to a computation of several steps, which zeroes the disabled lanes of the tensor that it is passed.
template <MaskMergeMode Mode, class R, class Compute> void in_mode(R& dst, const MaskReg& mask, Compute compute) {
    if constexpr (Mode == MaskMergeMode::MERGING) {
        R zeroed{Named{"zeroed"}};
        compute(zeroed);
        merge(dst, zeroed, mask);
    } else {
        compute(dst);
    }
}

// Fills a tensor whose elements have halves. `mask` is an operand that fits its planes, or is left out.
template <class R> void fill_halves(R& dst, ElementOf<R> value, Operand mask = {}) {
    HalfOf<R> halves[2];
    __builtin_memcpy(halves, &value, sizeof value);
    Planes<R> planes(dst, Unread{});
    for (int plane : {0, 1}) issue(mask.kind == Operand::NONE ? "vbr" : "vdup", {planes[plane], halves[plane], mask});
    planes.write_back();
}

// The second source of an instruction on 64-bit lanes, for each register of whole elements.
struct SameForBoth {
    Operand scalar;
    Operand operator[](int) const { return scalar; }
};
template <class S> auto wholes_or_scalar(const S& source) {
    if constexpr (std::is_integral_v<S>)
        return SameForBoth{source};
    else
        return Wholes<S>(source);
}

// Issues an instruction on 64-bit lanes. The chip has none: each stands for what the vendor's library makes of several.
template <class R, class S>
void on_wide_lanes(const char* name, R& dst, const R& src0, const S& src1, const MaskReg& mask) {
    if constexpr (is_pair<R>) {
        Wholes<R> result(dst, Unread{}), first(src0);
        auto second = wholes_or_scalar(src1);
        WholeMasks<R> masks(mask);
        for (int each : {0, 1}) issue(name, {result[each], first[each], second[each], masks[each]});
        result.write_back();
    } else {
        issue(name, {dst, src0, src1, mask});
    }
}

}  // namespace ascsim::reg
