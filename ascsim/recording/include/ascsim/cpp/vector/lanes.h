// Which elements a vector call works on, and the checks that both architectures share.
#pragma once

#include "ascsim/cpp/vector/params.h"

namespace ascsim::vector_unit {

constexpr int BLOCK = 32, REPEAT = 256, BLOCKS = REPEAT / BLOCK;  // in bytes, and the blocks of a repeat
constexpr int MOST_REPEATS = 255;
constexpr uint64_t ALL = ~uint64_t(0);

// A repeat has as many lanes as fit for the widest of a call's element types.
template <class T, class U = T>
constexpr int lanes_of = REPEAT * 8 / (bits_of<T> > bits_of<U> ? bits_of<T> : bits_of<U>);

template <class T> constexpr int per_block = BLOCK / sizeof(T);

// The unsigned type of T's size, for instructions that only move bits. Other sizes stay, for the assembler to refuse.
template <class T>
using Word = std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, T>>;

constexpr int64_t at_most(int64_t count, int64_t limit) { return count < limit ? count : limit; }

// A call's `mask` parameter: a number of leading lanes, or an array with a bit for each lane, the low word first.
struct Mask {
    int64_t count = 0;
    const uint64_t* bits = nullptr;

    template <class N, std::enable_if_t<std::is_arithmetic_v<N> || std::is_enum_v<N>, int> = 0>
    Mask(N count) : count(int64_t(count)) {}
    Mask(const uint64_t* bits) : bits(bits) {}

    // Lanes `64 * index` and up, as bits.
    uint64_t word(int index) const {
        if (bits) return bits[index];
        int64_t rest = count - 64 * index;
        return rest <= 0 ? 0 : rest >= 64 ? ALL : (uint64_t(1) << rest) - 1;
    }
};

struct Strides {
    int32_t block = 1, repeat = BLOCKS;  // in blocks
};

struct Lanes {
    bool is_count;   // the count form: `mask.count` elements in a row, with no repeats and no strides
    Mask mask;       // otherwise, the lanes of each repeat
    bool sets_mask;  // `isSetMask`. Without it, the mask and the mode that the kernel has set apply instead.
    int32_t repeats;
    Strides dst, src0, src1;
};

inline Lanes counted(int64_t count, bool sets_mask = true) { return {true, count, sets_mask, 1, {}, {}, {}}; }

inline Lanes repeated(Mask mask, bool sets_mask, int32_t repeats, Strides dst = {}, Strides src0 = {},
                      Strides src1 = {}) {
    return {false, mask, sets_mask, repeats, dst, src0, src1};
}

inline Lanes repeated(Mask mask, bool sets_mask, int32_t repeats, const AscendC::UnaryRepeatParams& by) {
    return repeated(mask, sets_mask, repeats, Strides{by.dstBlkStride, by.dstRepStride},
                    {by.srcBlkStride, by.srcRepStride});
}

inline Lanes repeated(Mask mask, bool sets_mask, int32_t repeats, const AscendC::BinaryRepeatParams& by) {
    return repeated(mask, sets_mask, repeats, Strides{by.dstBlkStride, by.dstRepStride},
                    {by.src0BlkStride, by.src0RepStride}, {by.src1BlkStride, by.src1RepStride});
}

// Whether a call runs on this core. If it does, checks its count or its mask against a repeat of `width` lanes.
inline bool runs(const Lanes& lanes, int width) {
    if (!runs_on_vector()) return false;
    long long count = lanes.mask.count;
    if (!lanes.sets_mask) return true;
    if (count < 0) {
        fail("range", Message("`%s` must not be negative, but it is %lld", lanes.is_count ? "count" : "mask", count));
    }
    if (!lanes.is_count && count > width && !vector_mask().is_counter) {
        report("warning", "range", Message("`mask` is %lld, but a repeat has only %d lanes of this type", count, width),
               "`mask` counts the lanes of one repeat; for a number of elements, use the form that takes `count`");
    }
    return true;
}

template <class T, class U = T> bool runs(const Lanes& lanes) {
    return runs(lanes, lanes_of<AscendC::PrimT<T>, AscendC::PrimT<U>>);
}

}  // namespace ascsim::vector_unit
