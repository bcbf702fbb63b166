// `CastDeq` on the 950.
#pragma once

#include "ascsim/cpp/vector_950/casts.h"

namespace ascsim::vector_unit {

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
