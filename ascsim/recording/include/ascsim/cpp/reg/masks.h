// Making masks, and computing with them.
#pragma once

#include "ascsim/cpp/reg/halves.h"

namespace ascsim::reg {

// The bytes of a tensor's first register that belong to one element.
template <class T, const RegTrait& Trait> constexpr size_t lane_width = sizeof(T) / Trait.REG_NUM;

// A mask for lanes of 8 bytes is the first half of one for 4 bytes, spread out.
template <size_t Width, class Argument> MaskReg mask_made_by(const char* name, Argument argument) {
    MaskReg result = made_by<MaskReg>(name, argument);
    if constexpr (Width == 8) issue("punpack", {result, result, member("LOWER")});
    return result;
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T, MaskPattern Pattern = MaskPattern::ALL, const RegTrait& Trait = RegTraitNumOne>
MaskReg CreateMask() {
    using namespace ascsim::reg;
    constexpr size_t width = lane_width<T, Trait>;
    constexpr const char* patterns[] = {"PAT_ALL",
                                        "PAT_VL1",
                                        "PAT_VL2",
                                        "PAT_VL3",
                                        "PAT_VL4",
                                        "PAT_VL8",
                                        "PAT_VL16",
                                        "PAT_VL32",
                                        "PAT_VL64",
                                        "PAT_VL128",
                                        "PAT_M3",
                                        "PAT_M4",
                                        width == 8 ? "PAT_VL16" : "PAT_H",
                                        width == 8 ? "PAT_VL8" : "PAT_Q",
                                        "",
                                        "PAT_ALLF"};
    constexpr const char* pattern = patterns[int(Pattern)];
    return mask_made_by<width>(by_width(width, "asc_create_mask_b8", "asc_create_mask_b16", "asc_create_mask_b32"),
                               ascsim::member(pattern));
}

// The count is taken down here, so that the program need not wait for the interpreter.
template <class T, const RegTrait& Trait = RegTraitNumOne> MaskReg UpdateMask(uint32_t& count) {
    using namespace ascsim::reg;
    constexpr size_t width = lane_width<T, Trait>, lanes = VECTOR_REG_WIDTH / width;
    uint32_t before = std::exchange(count, count > lanes ? count - lanes : 0);
    return mask_made_by<width>(by_width(width, "asc_update_mask_b8", "asc_update_mask_b16", "asc_update_mask_b32"),
                               before);
}

template <class T> MaskReg MoveMask() {
    static_assert(SupportBytes<T, 2, 4>(), "MoveMask is for elements of 16 or 32 bits");
    return ascsim::reg::made_by<MaskReg>(sizeof(T) == 2 ? "movp_b16" : "movp_b32");
}

template <class T = DefaultType, int16_t Part, class R> void MaskGenWithRegTensor(MaskReg& dst, const R& src) {
    using Unsigned = std::conditional_t<sizeof(typename R::ActualT) == 2, uint16_t, uint32_t>;
    ascsim::issue("movvp", {dst, ascsim::reg::as<Unsigned>(src), Part});
}

#define ASCSIM_OF_TWO_MASKS(Name, builtin)                                                          \
    inline void Name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) { \
        ascsim::issue(builtin, {dst, src0, src1, mask});                                            \
    }
ASCSIM_OF_TWO_MASKS(And, "pand")
ASCSIM_OF_TWO_MASKS(Or, "por")
ASCSIM_OF_TWO_MASKS(Xor, "pxor")
ASCSIM_OF_TWO_MASKS(Select, "psel")
#undef ASCSIM_OF_TWO_MASKS

inline void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) { ascsim::issue("pnot", {dst, src, mask}); }
inline void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask) { ascsim::issue("pmov", {dst, src, mask}); }
inline void Move(MaskReg& dst, const MaskReg& src) { ascsim::issue("pmov", {dst, src}); }

template <class T> void Interleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {
    static_assert(sizeof(T) <= 4, "masks are interleaved for elements of up to 32 bits");
    ascsim::issue(ascsim::reg::by_width(sizeof(T), "pintlv_b8", "pintlv_b16", "pintlv_b32"), {dst0, dst1, src0, src1});
}

template <class T> void DeInterleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {
    static_assert(sizeof(T) <= 4, "masks are interleaved for elements of up to 32 bits");
    ascsim::issue(ascsim::reg::by_width(sizeof(T), "pdintlv_b8", "pdintlv_b16", "pdintlv_b32"),
                  {dst0, dst1, src0, src1});
}

template <HighLowPart Part = HighLowPart::LOWEST> void Pack(MaskReg& dst, const MaskReg& src) {
    ascsim::issue("ppack", {dst, src, ascsim::reg::tag(Part)});
}

template <HighLowPart Part = HighLowPart::LOWEST> void UnPack(MaskReg& dst, const MaskReg& src) {
    ascsim::issue("punpack", {dst, src, ascsim::reg::tag(Part)});
}

}  // namespace AscendC::Reg
