// Comparisons and selection on the 950.
#pragma once

#include "ascsim/cpp/vector_950/elementwise.h"

namespace ascsim::vector_unit {

template <class T>
void compare_lanes(MaskReg& bits, RegTensor<T>& a, RegTensor<T>& b, CMPMODE mode, const MaskReg& mask) {
    constexpr const char* relations[] = {"lt", "gt", "eq", "le", "ge", "ne"};
    if (mode > CMPMODE::NE) fail("range", Message("%d is no `CMPMODE`", int(mode)));
    if (std::is_same_v<T, double>) not_simulated("comparisons of double");
    issue(Message("vcmp_%s%s", relations[int(mode)], sizeof(T) == 8 ? "_b64" : ""), {bits, a, b, mask});
}

// It stores the bits of whole registers, and 0 for a disabled lane. Lanes of 8 bytes go 64 at a time.
template <class U>
void compare_sources(uint8_t* dst, const Source<U>& src0, const Source<U>& src1, CMPMODE mode, const Extent& extent) {
    Walk walk(extent, sizeof(U));
    Input<U> first(src0, "src0"), second(src1, "src1");
    MaskReg bits{Named{"bits"}}, later{Named{"later"}};
    Reg::UnalignReg tail{Named{"tail"}};
    uint32_t* stream = (uint32_t*)dst;
    while (walk.next()) {
        bool is_later = sizeof(U) == 8 && walk.pass % 2;
        first.read(walk), second.read(walk);
        compare_lanes(is_later ? later : bits, first.lanes, second.lanes, mode, walk.mask);
        if (sizeof(U) <= 2) {
            issue("psts", {bits, stream + walk.pass * walk.lanes() / 32, 0, member(sizeof(U) == 1 ? "NORM" : "PK")});
        } else if (sizeof(U) == 4 || is_later || walk.is_last()) {
            if (is_later) issue("pdintlv_b32", {bits, later, bits, later});
            if (sizeof(U) == 8 && !is_later) Reg::Pack(bits, bits);
            Reg::StoreUnAlign(stream, bits, tail);
        }
    }
    if (sizeof(U) > 2 && extent.passes) Reg::StoreUnAlignPost(stream, tail, 0);
}

template <class U>
void compare_of(void* dst, const Source<U>& src0, const Source<U>& src1, CMPMODE mode, const Lanes& lanes) {
    check_mask_form<U>(lanes);
    compare_sources((uint8_t*)dst, src0, src1, mode, extent_of(lanes, sizeof(U)));
}

template <class T, class U> void compare(T* dst, U* src0, U* src1, CMPMODE mode, const Lanes& given) {
    Lanes lanes = given;
    if (!lanes.sets_mask && (!lanes.mask.bits || vector_mask().is_counter)) {
        report("warning", "constraint", "the 950's `Compare` goes by `mask` even though `isSetMask` is false",
               "pass the number of lanes as `mask`");
        lanes.sets_mask = true;
    }
    compare_of(dst, lanes_from(src0, lanes.src0), lanes_from(src1, lanes.src1), mode, lanes);
}

template <class T, class U> void compare_scalar(T* dst, U* src, U value, CMPMODE mode, const Lanes& lanes) {
    compare_of(dst, lanes_from(src, lanes.src0), scalar(value), mode, lanes);
}

constexpr int COMPARISON_SIZE = 16;  // in bytes

template <class U> void compare_into_register(U* src0, U* src1, CMPMODE mode, const Lanes& lanes) {
    check_mask_form<U>(lanes);
    Extent extent = extent_of(lanes, sizeof(U));
    extent.passes = 1;
    uint8_t* bits = kept<uint8_t>(Kept::COMPARISON);
    set_and_wait(AscendC::HardEvent::S_V);
    if (sizeof(U) == 4) duplicate(bits, uint8_t(0), counted(COMPARISON_SIZE));
    compare_sources(bits, lanes_from(src0, lanes.src0), lanes_from(src1, lanes.src1), mode, extent);
    set_and_wait(AscendC::HardEvent::V_S);
}

inline void copy_comparison(uint8_t* dst, uint8_t* src) {
    barrier(PIPE_ALL);
    fill(dst, lanes_from(src), counted(COMPARISON_SIZE));
    barrier(PIPE_ALL);
}

template <class T> void get_compare_register(T* dst) {
    copy_comparison((uint8_t*)dst, kept<uint8_t>(Kept::COMPARISON));
}
template <class U> void set_compare_register(U* src) {
    copy_comparison(kept<uint8_t>(Kept::COMPARISON), (uint8_t*)src);
}

// Makes a mask for lanes of `width` bytes from a row of bits, of which each register takes the next.
inline void load_bits(MaskReg& mask, const void* bits, int64_t registers_before, int width) {
    if (width == 1) return issue("plds", {mask, (uint32_t*)bits + 8 * registers_before, 0, member("NORM")});
    int sharing = width / 2;  // so many registers have their bits in the same 16 bytes
    issue("plds", {mask, (uint32_t*)bits + 4 * (registers_before / sharing), 0, member("US")});
    for (int half = sharing / 2; half; half /= 2) {
        issue("punpack", {mask, mask, member(registers_before & half ? "HIGHER" : "LOWER")});
    }
}

// With `repeats_bits`, every repeat goes by the first bits. A repeat of 8-byte lanes has 64.
template <class T>
void select_of(T* dst, const void* bits, const Source<T>& src0, const Source<T>& src1, bool repeats_bits,
               const Lanes& lanes) {
    check_mask_form<T>(lanes);
    Walk walk(lanes, sizeof(T));
    Input<T> first(src0, "src0"), second(src1, "src1");
    RegTensor<T> result{Named{"dst"}};
    MaskReg chosen{Named{"chosen"}};
    while (walk.next()) {
        load_bits(chosen, bits, repeats_bits ? walk.pass % (sizeof(T) == 8 ? 2 : 1) : walk.pass, sizeof(T));
        first.read(walk), second.read(walk);
        Reg::Select(result, first.lanes, second.lanes, chosen);
        walk.store(dst, result, lanes.dst);
    }
}

template <class T, class Bits> void select(T* dst, Bits* bits, T* src0, T* src1, SELMODE mode, const Lanes& lanes) {
    if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
        return report("warning", "constraint", "`Select` between two tensors does nothing in VSEL_TENSOR_SCALAR_MODE",
                      "use VSEL_TENSOR_TENSOR_MODE");
    }
    select_of(dst, bits, lanes_from(src0, lanes.src0), lanes_from(src1, lanes.src1), mode == SELMODE::VSEL_CMPMASK_SPR,
              lanes);
}

// With a scalar, the 950 ignores the mode.
template <class T, class Bits> void select_scalar(T* dst, Bits* bits, T* src, T value, SELMODE, const Lanes& lanes) {
    select_of(dst, bits, lanes_from(src, lanes.src0), scalar(value), false, lanes);
}

template <SELMODE mode, class T> void select_by_register(T* dst, T* src0, T* src1, const Lanes& lanes) {
    uint32_t* bits = kept<uint32_t>(Kept::COMPARISON);
    if (mode == SELMODE::VSEL_CMPMASK_SPR) set_and_wait(AscendC::HardEvent::S_V);
    if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE) bits = static_cast<uint32_t*>(pointer_at("UB", *bits));
    select(dst, bits, src0, src1, mode, lanes);
}

template <class T, class Bits> void select_scalar_by_register(T* dst, Bits* bits, T* src, const Lanes& lanes) {
    select_of(dst, bits, lanes_from(src, lanes.src0), element_at(kept<T>(Kept::COMPARISON)), false, lanes);
}

}  // namespace ascsim::vector_unit
