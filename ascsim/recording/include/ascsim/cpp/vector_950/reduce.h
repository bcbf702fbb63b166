// Reductions on the 950. Sums go in the vendor's order.
#pragma once

#include "ascsim/cpp/vector/reduce.h"
#include "ascsim/cpp/vector_950/elementwise.h"

namespace ascsim::vector_unit {

// Stores a register's first lanes at any element's address.
template <class T> void store_first(T* dst, const RegTensor<T>& src, int count = 1) {
    if (count == 1 && sizeof(T) < 8) return issue("asc_storealign_1st", {dst, src});
    Reg::Store(dst, src, count);
}

// A reduction leaves the value and then its index. Returns how many lanes count once they are in `order`.
template <class T> int arrange(RegTensor<T>& result, ReduceOrder order) {
    if (order == ReduceOrder::ORDER_VALUE_INDEX) return 2;
    if (order == ReduceOrder::ORDER_ONLY_VALUE) return 1;
    RegTensor<T> value{Named{"value"}}, index{Named{"index"}};
    Reg::DeInterleave(value, index, result, result);
    if (order == ReduceOrder::ORDER_ONLY_INDEX) Reg::Duplicate(value, T(0));
    Reg::Interleave(result, value, index, value);
    return order == ReduceOrder::ORDER_INDEX_VALUE ? 2 : sizeof(uint32_t) / sizeof(T);
}

template <Group group, ReduceType type, class T, class U>
void reduce_passes(Walk& walk, T* dst, U* src, ReduceOrder order, const Lanes& lanes) {
    RegTensor<U> source{Named{"src"}};
    RegTensor<T> result{Named{"dst"}};
    while (walk.next()) {
        walk.load(source, src, lanes.src0);
        int count = group == Group::PAIR ? walk.lanes() / 2 : group == Group::BLOCK ? BLOCKS : 1;
        if constexpr (group == Group::PAIR) Reg::PairReduceElem(result, source, walk.mask);
        if constexpr (group == Group::BLOCK) Reg::ReduceDataBlock<type>(result, source, walk.mask);
        if constexpr (group == Group::REPEAT) Reg::Reduce<type>(result, source, walk.mask);
        if constexpr (group == Group::REPEAT && type != ReduceType::SUM) count = arrange(result, order);
        store_first(dst + walk.pass * lanes.dst.repeat * count, result, count);
    }
}

template <Group group, ReduceType type, class T, class U>
void reduce_groups(T* dst, U* src, ReduceOrder order, const Lanes& lanes) {
    static_assert(group != Group::PAIR || type == ReduceType::SUM, "pairs can only be summed");
    check_mask_form<U>(lanes);
    Walk walk(lanes, sizeof(U));
    reduce_passes<group, type>(walk, dst, src, order, lanes);
}

// `GetAccVal` returns the last sum of floats that the count form has made.
template <class T> void store_sum(T* dst, const RegTensor<T>& sum, bool is_kept) {
    store_first(dst, sum);
    if (is_kept && HAS_RESERVED_UB) store_first(kept<T>(Kept::SUM), sum);
}

// Up to four registers are added lane by lane, as (a + b) + (c + d). The order of integers makes no difference.
template <class T> void sum_lane_by_lane(T* dst, T* src, Strides strides, const Extent& extent, bool is_kept) {
    Walk walk(extent, sizeof(T));
    RegTensor<T> sums[] = {Named{"sum"}, Named{"second_sum"}}, source{Named{"src"}};
    MaskReg all{Named{"all"}};
    bool is_paired = extent.passes == 4;
    while (walk.next()) {
        RegTensor<T>& sum = sums[is_paired && walk.pass >= 2];
        bool starts = walk.pass == 0 || (is_paired && walk.pass == 2);
        walk.load(starts ? sum : source, src, strides);
        if (!starts) Reg::Add<T, MERGING>(sum, sum, source, walk.mask);
    }
    if (extent.passes > 1) enable_first(all, REPEAT, 1);
    if (is_paired) Reg::Add(sums[0], sums[0], sums[1], all);
    Reg::Reduce<ReduceType::SUM>(source, sums[0], extent.passes > 1 ? all : walk.mask);
    store_sum(dst, source, is_kept);
}

// Longer rows are summed register by register into `scratch`, and so are those sums, until one is left.
template <class T> void sum_all(T* dst, T* src, T* scratch, const Lanes& given) {
    bool is_kept = given.is_count && !std::is_integral_v<T>;
    Lanes lanes = given;
    lanes.dst.repeat = 1;
    Extent extent = extent_of(lanes, sizeof(T));
    if (extent.passes < 1) extent.passes = 1;
    bool is_short = sizeof(T) == 8 || (extent.is_counted && extent.passes <= 4);
    while (!is_short && extent.passes > 1) {
        Walk walk(extent, sizeof(T));
        reduce_passes<Group::REPEAT, ReduceType::SUM>(walk, scratch, src, {}, lanes);
        src = scratch, lanes.src0 = {}, extent = extent_of(counted(extent.passes), sizeof(T));
    }
    sum_lane_by_lane(dst, src, lanes.src0, extent, is_kept);
    if (is_kept) set_and_wait(AscendC::HardEvent::V_S);
}

// What the search for an extreme starts from. For floats it is finite.
template <ReduceType type, class T> T loser() {
    constexpr uint64_t sign = uint64_t(1) << (bits_of<T> - 1);
    constexpr bool is_least = type == ReduceType::MAX;
    if (std::is_unsigned_v<T>) return from_bits<T>(is_least ? 0 : ALL);
    if (std::is_integral_v<T>) return from_bits<T>(is_least ? sign : sign - 1);
    return from_bits<T>((sizeof(T) == 2 ? 0x7bff : 0x7f7fffff) | (is_least ? sign : 0));
}

// Each lane keeps its best element, and that one's position. The least position of the winners is the index.
template <ReduceType type, class T> void find_extreme(T* dst, T* src, bool with_index, const Lanes& lanes) {
    using Index = Unsigned<sizeof(T)>;
    Walk walk(lanes, sizeof(T));
    RegTensor<T> best{Named{"best"}}, source{Named{"src"}}, before{Named{"before"}};
    RegTensor<Index> position{Named{"position"}}, found_at{Named{"found_at"}};
    MaskReg all{Named{"all"}}, chosen{Named{"chosen"}};
    enable_first(all, REPEAT, 1);
    Reg::Duplicate(best, loser<type, T>());
    if (with_index) Reg::Arange(as<std::make_signed_t<Index>>(position), 0), found_at = position;
    int step = walk.extent.is_counted ? walk.lanes() : lanes.src0.repeat * per_block<T>;
    while (walk.next()) {
        walk.load(source, src, lanes.src0);
        if (with_index) before = best;
        if constexpr (type == ReduceType::MAX) Reg::Max<T, MERGING>(best, best, source, walk.mask);
        if constexpr (type == ReduceType::MIN) Reg::Min<T, MERGING>(best, best, source, walk.mask);
        if (!with_index) continue;
        Reg::Compare<T, CMPMODE::NE>(chosen, best, before, walk.mask);
        Reg::Select(found_at, position, found_at, chosen);
        Reg::Adds(position, position, step, all);
    }
    const MaskReg& used = walk.extent.is_counted || !walk.extent.passes ? all : walk.mask;
    Reg::Reduce<type>(source, best, used);
    store_first(dst, source);
    if (!with_index) return;
    Reg::Duplicate(source, source, all);
    Reg::Compare(chosen, best, source, used);
    Reg::Reduce<ReduceType::MIN>(position, found_at, chosen);
    store_first((Index*)dst + 1, position);
}

template <ReduceType type, class T> void reduce_all(T* dst, T* src, T* scratch, bool with_index, const Lanes& lanes) {
    check_mask_form<T>(lanes);
    if constexpr (type == ReduceType::SUM) {
        sum_all(dst, src, scratch, lanes);
    } else {
        find_extreme<type>(dst, src, with_index, lanes);
    }
}

template <class T> uint64_t last_sum() { return *kept<Unsigned<sizeof(T) == 2 ? 2 : 4>>(Kept::SUM); }
template <class T> uint64_t last_extreme() { not_on_this_product("`GetReduceRepeatMaxMinSpr`"); }

}  // namespace ascsim::vector_unit
