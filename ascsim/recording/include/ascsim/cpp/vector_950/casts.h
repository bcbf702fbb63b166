// Conversions on the 950.
#pragma once

#include "ascsim/cpp/vector_950/walk.h"

namespace ascsim::vector_unit {

// The 950 has no register for the scale, so the API remembers it.
struct DeqScale {
    bool has_factor, has_word;
    half factor;
    uint64_t word;    // a float, of which 19 bits count; from bit 37 an offset of 9 bits; at bit 46 the sign mode
    uint64_t* table;  // such a word for each lane of a block
};

inline uint64_t deq_word(float scale, int16_t offset, bool is_signed) {
    if (offset < 0) {
        report("warning", "disputed",
               Message("the 950's `CastDeq` takes the offset %d for %d, though its page allows negative ones", offset,
                       offset & 0x1ff),
               "subtract from the source instead");
    }
    uint32_t bits;
    __builtin_memcpy(&bits, &scale, sizeof bits);
    return uint64_t(is_signed) << 46 | uint64_t(offset & 0x1ff) << 37 | bits;
}

inline void set_deq_scale(half scale) { per_core<DeqScale>().factor = scale, per_core<DeqScale>().has_factor = true; }

inline void set_deq_scale(float scale, int16_t offset, bool is_signed) {
    DeqScale& kept = per_core<DeqScale>();
    kept.word = deq_word(scale, offset, is_signed), kept.has_word = true, kept.table = nullptr;
}

inline void set_deq_scale(uint64_t* table, const AscendC::VdeqInfo& info) {
    for (int i = 0; i < AscendC::VDEQ_TENSOR_SIZE; ++i) {
        table[i] = deq_word(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]);
    }
    per_core<DeqScale>().table = table, per_core<DeqScale>().has_word = false;
}

template <class T, class U>
void convert(RegTensor<T>& to, const RegTensor<U>& from, const MaskReg& mask, RoundMode mode = RoundMode::CAST_RINT,
             Reg::SatMode saturation = Reg::SatMode::SAT, Reg::RegLayout layout = Reg::RegLayout::ZERO) {
    reg::convert(to, from, mask, {layout, saturation, ZEROING, mode}, layout);
}

// Multiplies by the half of `SetDeqScale`, in the vendor's three steps.
inline void scale(RegTensor<float>& to, const RegTensor<int32_t>& from, const MaskReg& mask) {
    const DeqScale& kept = per_core<DeqScale>();
    if (!kept.has_factor)
        fail("constraint", "a conversion from int32_t to half needs a scale", "call `SetDeqScale(half)` first");
    constexpr float SHIFT = 1 << 17;
    convert(to, from, mask);
    for (float factor : {1 / SHIFT, float(kept.factor), SHIFT}) Reg::Muls(to, to, factor, mask);
}

template <class T, class U> constexpr bool has_cast() {
    constexpr bool to_fp4 = SupportType<T, fp4x2_e2m1_t, fp4x2_e1m2_t>(),
                   to_fp8 = SupportType<T, fp8_e4m3fn_t, fp8_e5m2_t>();
    if (SupportType<U, float>())
        return to_fp8 || SupportType<T, hifloat8_t, half, bfloat16_t, float, int16_t, int32_t, int64_t>();
    if (SupportType<U, half>())
        return SupportType<T, hifloat8_t, bfloat16_t, float, int4b_t, int8_t, uint8_t, int16_t, int32_t>();
    if (SupportType<U, bfloat16_t>()) return to_fp4 || SupportType<T, half, float, int32_t>();
    if (SupportType<U, hifloat8_t>()) return SupportType<T, half, float>();
    if (SupportType<U, fp8_e4m3fn_t, fp8_e5m2_t>()) return SupportType<T, float>();
    if (SupportType<U, fp4x2_e2m1_t, fp4x2_e1m2_t>()) return SupportType<T, bfloat16_t>();
    if (SupportType<U, int4b_t>()) return SupportType<T, half, bfloat16_t, int16_t>();
    if (SupportType<U, int8_t>()) return SupportType<T, half, int16_t, int32_t>();
    if (SupportType<U, uint8_t>()) return SupportType<T, half, uint16_t, uint32_t>();
    if (SupportType<U, int16_t>()) return SupportType<T, half, float, int4b_t, uint8_t, int32_t, uint32_t>();
    if (SupportType<U, uint16_t>()) return SupportType<T, uint8_t, uint32_t>();
    if (SupportType<U, int32_t>()) return SupportType<T, float, uint8_t, int16_t, uint16_t, int64_t>();
    if (SupportType<U, uint32_t>()) return SupportType<T, uint8_t, int16_t, uint16_t>();
    return SupportType<U, int64_t>() && SupportType<T, float, int32_t>();
}

template <class T, class U> void check_rounding(RoundMode mode) {
    using Pair = reg::Conversion<T, U>;
    bool is_allowed = mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC;
    const char* way_out = "use CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC";
    if (!Pair::rounds) {
        is_allowed = mode == RoundMode::CAST_NONE, way_out = "use CAST_NONE";
    } else if (SupportType<T, hifloat8_t>()) {
        is_allowed = mode == RoundMode::CAST_ROUND || mode == RoundMode::CAST_HYBRID;
        way_out = "use CAST_ROUND or CAST_HYBRID";
    } else if (SupportType<T, fp8_e4m3fn_t, fp8_e5m2_t>()) {
        is_allowed = mode == RoundMode::CAST_RINT, way_out = "use CAST_RINT";
    } else if (mode == RoundMode::CAST_NONE) {
        is_allowed = Pair::takes_none;
    } else if (mode == RoundMode::CAST_ODD) {
        is_allowed = Pair::template is<float, half>;
    }
    if (is_allowed) return;
    fail("no-overload",
         Message("the 950 has no `Cast` from %s to %s with this `RoundMode`", type_name<U>(), type_name<T>()), way_out);
}

template <class T, class U> constexpr int wider_size = sizeof(T) > sizeof(U) ? sizeof(T) : sizeof(U);
template <class T, class U> constexpr int narrower_bits = bits_of<T> < bits_of<U> ? bits_of<T> : bits_of<U>;

// Loads each pass of `src`, and stores what `compute(result, source, mask)` makes of it.
template <class T, class U, class Compute> void transform(T* dst, U* src, const Lanes& lanes, Compute compute) {
    Walk walk(lanes, wider_size<T, U>, narrower_bits<T, U>);
    RegTensor<U> source{Named{"src"}};
    RegTensor<T> result{Named{"dst"}};
    while (walk.next_alike()) {
        walk.load(source, src, lanes.src0);
        compute(result, source, walk.mask);
        walk.store(dst, result, lanes.dst);
    }
}

template <class T, class U> void cast(T* dst, U* src, RoundMode mode, const Lanes& lanes) {
    if constexpr (SupportType<double, T, U>()) {
        not_simulated("`Cast` to or from double");
    } else if constexpr (SupportType<U, complex32, complex64>()) {
        if (!lanes.is_count) fail("no-overload", "`Cast` takes complex numbers only with a `count`");
        cast((typename T::EleType*)dst, (typename U::EleType*)src, mode, counted(2 * lanes.mask.count));
    } else if constexpr (SupportType<T, half>() && SupportType<U, int32_t>()) {
        transform(dst, src, lanes, [](auto& result, auto& source, auto& mask) {  // whatever the rounding
            scale(as<float>(source), source, mask);
            convert(result, as<float>(source), mask, RoundMode::CAST_RINT, Reg::SatMode::NO_SAT);
        });
    } else if constexpr (!has_cast<T, U>()) {
        fail("no-overload", Message("the 950 has no `Cast` from %s to %s", type_name<U>(), type_name<T>()),
             "convert in two steps, through half or float");
    } else {
        check_rounding<T, U>(mode);
        transform(dst, src, lanes, [mode](auto& result, auto& source, auto& mask) {
            if constexpr (std::is_same_v<T, U>) {
                issue("vtrc", {result, source, reg::tag(mode, true), mask});
            } else {
                convert(result, source, mask, mode);
            }
        });
    }
}

}  // namespace ascsim::vector_unit
