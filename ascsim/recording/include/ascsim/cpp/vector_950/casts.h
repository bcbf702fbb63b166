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

// A pair of types that the 950 lacks altogether is the assembler's to report.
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
    while (walk.next()) {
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
    } else {
        check_rounding<T, U>(mode);
        constexpr bool is_in_bytes = wider_size<T, U> == 1;
        if (is_in_bytes || (std::is_same_v<T, U> && !std::is_same_v<T, float>)) {
            fail("no-overload", Message("the 950 has no `Cast` from %s to %s", type_name<U>(), type_name<T>()));
        }
        transform(dst, src, lanes, [mode](auto& result, auto& source, auto& mask) {
            if constexpr (std::is_same_v<T, U>) {
                issue("vtrc", {result, source, reg::tag(mode, true), mask});
            } else {
                convert(result, source, mask, mode);
            }
        });
    }
}

template <class T> void keep_bits(RegTensor<T>& lanes, uint32_t bits, const MaskReg& all) {
    RegTensor<T> kept{Named{"kept"}};
    Reg::Duplicate(kept, T(bits));
    Reg::And(lanes, lanes, kept, all);
}

// What `CastDeq` does to each of 128 lanes, in registers.
struct DeqLanes {
    RegTensor<float> scales[2] = {Named{"even_scales"}, Named{"odd_scales"}};
    RegTensor<int16_t> offsets{Named{"offsets"}}, least{Named{"least"}}, greatest{Named{"greatest"}};

    DeqLanes(bool by_table, const MaskReg& all) {
        const DeqScale& kept = per_core<DeqScale>();
        if (by_table ? !kept.table : !kept.has_word) {
            fail("constraint", by_table ? "this `CastDeq` needs a table of scales" : "this `CastDeq` needs a scale",
                 by_table ? "call `SetDeqScale(tensor, info)` first"
                          : "call `SetDeqScale(scale, offset, signMode)` first");
        }
        RegTensor<uint16_t>& fields = as<uint16_t>(offsets);  // bits 32 to 47 of each word
        if (by_table) {
            for (int odd : {0, 1}) from_table(as<uint32_t>(scales[odd]), (uint32_t*)kept.table, 2 * odd, 8, all);
            from_table(fields, (uint16_t*)kept.table, 2, 16, all);
        } else {
            for (auto& each : scales) Reg::Duplicate(as<uint32_t>(each), uint32_t(kept.word));
            Reg::Duplicate(fields, uint16_t(kept.word >> 32));
        }
        for (auto& each : scales) keep_bits(as<uint32_t>(each), 0xffffe000, all);
        Reg::ShiftRights(least, offsets, 14, all);
        Reg::Muls(least, least, -128, all);
        Reg::Adds(greatest, least, 255, all);
        Reg::ShiftRights(fields, fields, 5, all);
        keep_bits(fields, 0x1ff, all);
    }

    // Every fourth element from `first` on, starting over after `period` lanes.
    template <class T>
    static void from_table(RegTensor<T>& lanes, T* table, int first, int period, const MaskReg& all) {
        RegTensor<T> index{Named{"index"}};
        Reg::Arange(as<std::make_signed_t<T>>(index), 0);
        keep_bits(index, period - 1, all);
        Reg::Muls(index, index, 4, all);
        Reg::Adds(index, index, first, all);
        Reg::Gather(lanes, table, index, all);
    }

    // Leaves each result in the low byte of its lane.
    void apply(RegTensor<int16_t>& lanes, const MaskReg& mask, const MaskReg& all) const {
        RegTensor<float> product{Named{"product"}};
        RegTensor<int16_t> parts[] = {Named{"even"}, Named{"odd"}};
        for (int odd : {0, 1}) {
            convert(product, lanes, all, RoundMode::CAST_NONE, Reg::SatMode::SAT, Reg::RegLayout(odd));
            Reg::Mul(product, product, scales[odd], all);
            convert(parts[odd], product, all, RoundMode::CAST_RINT, Reg::SatMode::SAT, Reg::RegLayout(odd));
        }
        Reg::Or(lanes, parts[0], parts[1], all);
        Reg::Maxs(lanes, lanes, -256, all), Reg::Mins(lanes, lanes, 255, all);
        Reg::Add(lanes, lanes, offsets, all);
        Reg::Max(lanes, lanes, least, all), Reg::Min(lanes, lanes, greatest, all);
        keep_bits(lanes, 0xff, mask);
    }
};

// The byte for each place of a register, so that a block's 16 low bytes fill one of its halves.
inline void order_by_half_blocks(RegTensor<uint8_t>& order, bool high_half, const MaskReg& all) {
    RegTensor<uint8_t> place{Named{"place"}}, part{Named{"part"}};
    Reg::Arange(as<int8_t>(place), 0);
    Reg::ShiftRights(order, place, 5, all), Reg::ShiftLefts(order, order, 5, all);
    Reg::ShiftLefts(part, place, 4, all), Reg::ShiftRights(part, part, 3, all);
    Reg::Or(order, order, part, all);
    if (high_half) Reg::Not(place, place, all);
    Reg::ShiftLefts(part, place, 3, all), Reg::ShiftRights(part, part, 7, all);
    Reg::Or(order, order, part, all);
}

// The count form writes whole registers, with zeros in all other bytes. The mask forms write only the results.
template <bool by_table, bool high_half, class T, class U> void dequantise(T* dst, U* src, const Lanes& lanes) {
    if constexpr (sizeof(U) == 4) {
        cast(dst, src, RoundMode::CAST_NONE, lanes);
    } else {
        static_assert(sizeof(T) == 1 && std::is_same_v<U, int16_t>, "CastDeq makes 8 bits of int16_t");
        Walk walk(lanes, sizeof(U));
        MaskReg all{Named{"all"}}, written{Named{"written"}};
        RegTensor<int16_t> values{Named{"values"}};
        RegTensor<uint8_t> order{Named{"order"}}, bytes{Named{"bytes"}};
        enable_first(all, REPEAT, 1);
        DeqLanes steps(by_table, all);
        order_by_half_blocks(order, high_half, all);
        while (walk.next()) {
            if (!lanes.is_count) {
                Reg::Duplicate(values, 1, walk.mask);
                Reg::Gather(bytes, as<uint8_t>(values), order);
                Reg::Compares(written, bytes, 1, all);
            }
            walk.load(values, src, lanes.src0);
            steps.apply(values, walk.mask, all);
            Reg::Gather(bytes, as<uint8_t>(values), order);
            Reg::StoreAlign<T, Reg::DataCopyMode::DATA_BLOCK_COPY>((T*)walk.at((U*)dst, lanes.dst), as<T>(bytes),
                                                                   lanes.dst.block, lanes.is_count ? all : written);
        }
    }
}

}  // namespace ascsim::vector_unit
