// Gathers and scatters on the 950.
#pragma once

#include "ascsim/cpp/vector_950/compare.h"

namespace ascsim::vector_unit {

// Indices have at least 16 bits, so bytes go 128 at a time. An index that does not fit loses its high bits.
template <class T> using IndexFor = Unsigned<sizeof(T) == 1 ? 2 : sizeof(T)>;

// Turns this pass's offsets in bytes into the indices of elements. The instructions start at a block, so the indices
// take in what `base` lies past one.
template <class T>
void load_indices(RegTensor<IndexFor<T>>& indices, uint32_t* offsets, uint32_t base, const Walk& walk) {
    RegTensor<uint32_t> parts[] = {Named{"offsets"}, Named{"later_offsets"}};
    MaskReg enabled{Named{"enabled"}};
    for (int part = 0; part < (sizeof(T) < 4 ? 2 : 1); ++part) {
        if (sizeof(T) < 4) issue("punpack", {enabled, walk.mask, member(part ? "HIGHER" : "LOWER")});
        if (sizeof(T) == 8) Reg::Pack(enabled, walk.mask);
        const MaskReg& mask = sizeof(T) == 4 ? walk.mask : enabled;
        RegTensor<uint32_t>& shifted = sizeof(T) == 4 ? as<uint32_t>(indices) : parts[part];
        load_blocks(parts[part], offsets + walk.pass * walk.lanes() + part * lanes_of<uint32_t>, 1, mask);
        Reg::ShiftRights(shifted, parts[part], __builtin_ctz(sizeof(T)), mask);
    }
    if constexpr (sizeof(T) == 8) Reg::UnPack(indices, parts[0]);
    if constexpr (sizeof(T) < 4)
        Reg::DeInterleave(indices, as<uint16_t>(parts[1]), as<uint16_t>(parts[0]), as<uint16_t>(parts[1]));
    if (base % BLOCK) Reg::Adds(indices, indices, base % BLOCK / sizeof(T), walk.mask);
}

template <class T> Extent indexed_extent(const Lanes& lanes) {
    if (sizeof(T) == 1) check_mask_form<T>(lanes);
    return extent_of(lanes, sizeof(IndexFor<T>));
}

template <class T> void gather(T* dst, T* src, uint32_t* offsets, uint32_t base, const Lanes& lanes) {
    bool leaves_mask = !lanes.is_count && !lanes.mask.bits && !vector_mask().is_counter;
    if (leaves_mask) set_mask(lanes.mask.word(1), lanes.mask.word(0));
    Walk walk(indexed_extent<T>(lanes), sizeof(IndexFor<T>), 8 * sizeof(T));
    using Moved = std::conditional_t<sizeof(T) == 1, uint8_t, T>;
    RegTensor<IndexFor<T>> indices{Named{"indices"}};
    RegTensor<Moved> result{Named{"dst"}};
    while (walk.next()) {
        load_indices<T>(indices, offsets, base, walk);
        Reg::Gather(result, (Moved*)src + base / BLOCK * per_block<T>, indices, walk.mask);
        walk.store((Moved*)dst, result, lanes.dst);
    }
}

template <class T> void scatter(T* dst, T* src, uint32_t* offsets, uint32_t base, const Lanes& lanes) {
    Walk walk(indexed_extent<T>(lanes), sizeof(IndexFor<T>), 8 * sizeof(T));
    RegTensor<IndexFor<T>> indices{Named{"indices"}};
    RegTensor<T> source{Named{"src"}};
    while (walk.next()) {
        load_indices<T>(indices, offsets, base, walk);
        walk.load(source, src, lanes.src0);
        Reg::Scatter(dst + base / BLOCK * per_block<T>, source, indices, walk.mask);
    }
}

template <class T> void load_listed_blocks(RegTensor<T>& blocks, T* src, uint32_t* offsets) {
    RegTensor<uint32_t> starts{Named{"starts"}};
    issue("vlds", {starts, offsets, 0, member("BLK")});
    issue("asc_gather_datablock", {blocks, reg::lanes_at(src), starts});
}

template <class T> void gather_blocks(T* dst, T* src, uint32_t* offsets, const Lanes& lanes) {
    Walk walk(each_of(lanes.repeats, lanes_of<T>), sizeof(T));
    RegTensor<T> blocks{Named{"blocks"}};
    while (walk.next()) {
        load_listed_blocks(blocks, src, offsets + walk.pass * BLOCKS);
        walk.store(dst, blocks, lanes.dst);
    }
}

// One of the patterns 1 to 7 keeps every `period`th element, from `first` on.
struct Pattern {
    int period, first;

    explicit Pattern(int number)
        : period(number <= 2   ? 2
                 : number <= 6 ? 4
                               : 1),
          first(number <= 2 ? number - 1 : (number - 3) % 4) {}

    // Wider lanes go through the vector unit's mask, which stays set.
    void leave_mask(int width) const {
        uint64_t word = ALL / ((1 << period) - 1) << first;
        if (width > 1 && period > 1) set_mask(width == 2 ? word : 0, word);
    }

    template <class T> void make(MaskReg& mask) const {
        RegTensor<std::make_signed_t<Unsigned<sizeof(T)>>> lane{Named{"lane"}};
        enable_first(mask, REPEAT, 1);
        Reg::Arange(lane, 0);
        keep_bits(lane, period - 1, mask);
        Reg::Compares(mask, lane, first, mask);
    }
};

template <class T, class Bits>
uint64_t gather_mask(T* dst, T* src, Bits* bits, uint8_t number, bool counter_mode, uint32_t mask,
                     const AscendC::GatherMaskParams& params) {
    if (sizeof(T) == 8) fail("no-overload", "`GatherMask` takes elements of up to 32 bits");
    Pattern pattern(number);
    int64_t count = counter_mode ? mask : lanes_of<T>;
    if (number) pattern.leave_mask(sizeof(T));
    {
        VectorFunction scope;
        RegTensor<T> source{Named{"src"}}, squeezed{Named{"squeezed"}};
        MaskReg wanted{Named{"wanted"}}, chosen{Named{"chosen"}};
        Reg::UnalignReg tail{Named{"tail"}};
        if (number) pattern.make<T>(wanted);
        Reg::ClearSpr<AscendC::SpecialPurposeReg::AR>();
        for (int repeat = 0; repeat < params.repeatTimes; ++repeat) {
            Walk walk(in_all(count, sizeof(T)), sizeof(T));
            while (walk.next()) {
                walk.load(source, src + repeat * params.src0RepeatStride * per_block<T>,
                          {params.src0BlockStride, BLOCKS * params.src0BlockStride});
                if (!number)
                    load_bits(wanted, (char*)bits + repeat * params.src1RepeatStride * BLOCK, walk.pass, sizeof(T));
                Reg::And(chosen, wanted, walk.mask, walk.mask);
                Reg::Squeeze<T, Reg::GatherMaskMode::STORE_REG>(squeezed, source, chosen);
                Reg::StoreUnAlign(dst, squeezed, tail);
            }
        }
        if (params.repeatTimes && count) Reg::StoreUnAlignPost(dst, tail);
    }
    set_and_wait(AscendC::HardEvent::V_S);  // the call returns what the vector function has counted
    if (number) return params.repeatTimes * ((count + pattern.period - 1 - pattern.first) / pattern.period);
    return Reg::GetSpr<AscendC::SpecialPurposeReg::AR>() / sizeof(T);
}

template <class T> void extract(T* values, uint32_t* indices, T* records, int32_t repeats) {
    constexpr int WIDTH = lanes_of<uint64_t>;
    Walk walk(each_of(repeats, WIDTH), sizeof(uint32_t), bits_of<T>);
    RegTensor<uint32_t> both{Named{"records"}}, scores{Named{"scores"}}, positions{Named{"indices"}};
    while (walk.next()) {
        Reg::LoadAlign(both, (uint32_t*)records + walk.pass * 2 * WIDTH);
        Reg::DeInterleave(scores, positions, both, both);
        walk.store(values, as<T>(scores), {1, WIDTH / per_block<T>});
        walk.store(indices, positions, {1, WIDTH / per_block<uint32_t>});
    }
}

// The products of a row are rounded one by one, and added in order. Counter mode does not apply.
template <class T>
void interpolate(T* dst, T* src, uint32_t* offsets, T* weights, uint8_t*, const Interpolation& shape) {
    if (shape.mask.bits) set_mask(shape.mask.word(1), shape.mask.word(0));
    Walk walk(Extent{false, false, shape.mask.bits != nullptr, shape.mask.count, shape.rows}, sizeof(T));
    RegTensor<T> sum{Named{"sum"}}, blocks{Named{"blocks"}}, weight{Named{"weight"}};
    while (walk.next()) {
        Reg::Duplicate(sum, T(0));
        for (int64_t at = walk.pass * shape.columns; at < (walk.pass + 1) * shape.columns; ++at) {
            load_listed_blocks(blocks, src, offsets + at * BLOCKS);
            if (shape.weights_by_block) {
                Reg::LoadAlign<T, Reg::LoadDist::DIST_E2B_B16>(weight, weights + at * BLOCKS);
            } else {
                broadcast(weight, weights + at);
            }
            Reg::Mul(blocks, blocks, weight, walk.mask);
            Reg::Add(sum, blocks, sum, walk.mask);
        }
        walk.store(dst + walk.pass * shape.row_stride, sum, {shape.dst_block_stride, 0});
    }
}

}  // namespace ascsim::vector_unit
