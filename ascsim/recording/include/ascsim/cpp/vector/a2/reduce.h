// Reductions on A2 and A3. To reduce everything, the results of the repeats are reduced again, in the scratch.
#pragma once

#include "ascsim/cpp/vector/a2/issuing.h"

namespace ascsim::vector_unit {

template <Group group, ReduceType type, class T, class U>
void reduce_groups(T* dst, U* src, ReduceOrder order, const Lanes& lanes) {
    static_assert(type != ReduceType::NONE && (group != Group::PAIR || type == ReduceType::SUM), "no such reduction");
    constexpr const char* groups[] = {"pair", "datablock", "repeat"};
    constexpr const char* types[] = {"sum", "max", "min"};
    constexpr const char* orders[] = {"_value_index", "_index_value", "_only_value", "_only_index"};
    const char* suffix = group == Group::REPEAT && type != ReduceType::SUM ? orders[int(order) % 4] : "";
    if (lanes.sets_mask) set_mask(lanes.mask);
    issue(Message("asc_%s_reduce_%s%s", groups[int(group)], types[int(type)], suffix),
          {dst, src, lanes.repeats, lanes.dst.repeat, lanes.src0.block, lanes.src0.repeat});
}

template <class T> uint64_t last_sum() { return ask<uint64_t>("asc_get_acc_val"); }
template <class T> uint64_t last_extreme() { return ask<uint64_t>("get_max_min_cnt"); }

// A sum for each of any number of repeats, or a pair: the extreme, and its lane.
template <ReduceType type, class T> void reduce_repeats(T* dst, T* src, Mask mask, int repeats, int stride = BLOCKS) {
    for (int done = 0; done < repeats; done += MOST_REPEATS) {
        Lanes piece = repeated(mask, !done, at_most(repeats - done, MOST_REPEATS), {1, 1}, {1, stride});
        reduce_groups<Group::REPEAT, type>(dst + done * (type == ReduceType::SUM ? 1 : 2),
                                           src + done * stride * per_block<T>, ReduceOrder::ORDER_VALUE_INDEX, piece);
    }
}

// The scalar unit stores the result in `store()`. It is then ready for the vector unit, and for a copy out of UB.
template <class Function> void deliver(Function store) {
    set_and_wait(AscendC::HardEvent::V_S);
    store();
    set_and_wait(AscendC::HardEvent::S_V);
    set_and_wait(AscendC::HardEvent::S_MTE3);
}

template <class T> void sum_all(T* dst, T* src, T* scratch, const Lanes& lanes) {
    if (lanes.is_count) {
        under_mask(lanes, [&] { issue("vcadd_accumulate", {src, 1, 1, BLOCKS}); });
        return deliver([&] { issue("store_acc_val", {dst}); });
    }
    reduce_repeats<ReduceType::SUM>(scratch, src, lanes.mask, lanes.repeats, lanes.src0.repeat);
    if (lanes.repeats > 1) {
        barrier(PIPE_V);
        issue("asc_repeat_reduce_sum", {scratch, scratch, lanes.repeats});
        barrier(PIPE_V);
    }
    int sums = AscendC::DivCeil(lanes.repeats, lanes_of<T>);
    if (sums > 1) return reduce_repeats<ReduceType::SUM>(dst, scratch, sums, 1);
    deliver([&] { issue("scalar_copy", {dst, scratch}); });
}

// Reduces the values of `count` pairs. Returns how many pairs that gives.
template <ReduceType type, class T> int reduce_pairs(T* dst, T* pairs, int count) {
    constexpr int PER_REPEAT = lanes_of<T> / 2;
    auto piece = [&](int first, int pairs_each, int repeats) {
        constexpr uint64_t VALUES = 0x5555555555555555;
        const uint64_t bits[] = {Mask(2 * pairs_each).word(0) & VALUES, Mask(2 * pairs_each).word(1) & VALUES};
        barrier(PIPE_V);
        reduce_repeats<type>(dst + 2 * first, pairs + first * lanes_of<T>, bits, repeats);
    };
    int whole = count / PER_REPEAT, rest = count % PER_REPEAT;
    if (whole) piece(0, PER_REPEAT, whole);
    if (rest) piece(whole, rest, 1);
    return whole + (rest > 0);
}

// Leaves the extreme of `count` pairs in the first of them, and returns its lane's position among the lanes of all
// repeats. Each level of pairs has a place of its own, so that the scalar unit can follow the lanes back.
template <ReduceType type, class T> int64_t locate_extreme(T* pairs, int count, T* first_level) {
    int64_t winner = 0;
    if (count > 1) {
        T* next = pairs + AscendC::AlignUp(2 * count, per_block<T>);
        winner = locate_extreme<type>(next, reduce_pairs<type>(next, pairs, count), first_level) / 2;
    } else {
        set_and_wait(AscendC::HardEvent::V_S);
        if (pairs != first_level) issue("scalar_copy", {first_level, pairs});
    }
    return winner * lanes_of<T> + ((Word<T>*)pairs)[2 * winner + 1];
}

template <ReduceType type, class T>
void extreme_of_all(T* dst, T* src, T* scratch, bool with_index, const Lanes& lanes) {
    constexpr int WIDTH = lanes_of<T>;
    Mask mask = lanes.mask;
    int repeats = lanes.repeats, tail = 0;
    if (lanes.is_count && mask.count > WIDTH) repeats = mask.count / WIDTH, tail = mask.count % WIDTH, mask = WIDTH;
    if (with_index && repeats == 1 && !tail) return reduce_repeats<type>(dst, src, mask, 1);

    reduce_repeats<type>(scratch, src, mask, repeats, lanes.src0.repeat);
    int64_t index = 0;
    if (with_index) {
        int64_t lane = locate_extreme<type>(scratch, repeats, scratch);
        index = lane / WIDTH * lanes.src0.repeat * per_block<T> + lane % WIDTH;
    } else {
        for (int pairs = repeats; pairs > 1;) pairs = reduce_pairs<type>(scratch, scratch, pairs);
    }

    // The tail gives a second pair, and the two of them a third.
    if (tail) {
        set_and_wait(with_index ? AscendC::HardEvent::S_V : AscendC::HardEvent::V_V);
        reduce_repeats<type>(scratch + 2, src + repeats * WIDTH, tail, 1);
        reduce_pairs<type>(scratch + 4, scratch, 2);
        set_mask(2);  // as the vendor's last step leaves it
    }
    deliver([&] {
        Word<T>* words = (Word<T>*)scratch;
        if (with_index && tail && words[5]) index = repeats * WIDTH + words[3];
        issue("scalar_copy", {dst, scratch + (tail ? 4 : 0)});
        if (with_index) ((Word<T>*)dst)[1] = index;
    });
}

template <ReduceType type, class T> void reduce_all(T* dst, T* src, T* scratch, bool with_index, const Lanes& lanes) {
    if (lanes.repeats <= 0 || !(lanes.mask.word(0) | lanes.mask.word(1))) return;
    if constexpr (type == ReduceType::SUM) {
        sum_all(dst, src, scratch, lanes);
    } else {
        extreme_of_all<type>(dst, src, scratch, with_index, lanes);
    }
}

}  // namespace ascsim::vector_unit
