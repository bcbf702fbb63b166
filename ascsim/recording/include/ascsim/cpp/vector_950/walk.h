// How a call's lanes become a vector function: its passes, their mask, and their loads and stores.
//
// The passes under one mask are alike, so that the trace has them as a loop, which the interpreter can batch.
#pragma once

#include "ascsim/cpp/reg/reg.h"
#include "ascsim/cpp/vector/back_end.h"

namespace ascsim::vector_unit {

namespace Reg = AscendC::Reg;
using AscendC::SupportType;
using reg::as;
using Reg::MaskReg;
using Reg::RegTensor;

constexpr auto ZEROING = Reg::MaskMergeMode::ZEROING, MERGING = Reg::MaskMergeMode::MERGING;

template <size_t Size>
using Unsigned =
    std::conditional_t<Size == 1, uint8_t,
                       std::conditional_t<Size == 2, uint16_t, std::conditional_t<Size == 4, uint32_t, uint64_t>>>;

inline void set_mask(uint64_t high, uint64_t low) { issue("set_vector_mask", {high, low}); }
inline void set_counter_mode(bool is_on) { issue(is_on ? "set_mask_count" : "set_mask_norm"); }

#ifdef __ASC_DISABLE_RESERVED_UBUF__
constexpr bool HAS_RESERVED_UB = false;
#else
constexpr bool HAS_RESERVED_UB = true;
#endif

// Stand-ins for two registers of A2 and A3, in the end of UB that the API keeps for itself.
enum class Kept { COMPARISON = 1, SUM };
template <class T> T* kept(Kept which) {
    if (!HAS_RESERVED_UB) not_simulated("this call without the reserved end of UB");
    return static_cast<T*>(pointer_at("UB", AscendC::TMP_UB_OFFSET + int(which) * BLOCK));
}

// The first `count` lanes of `width` bytes. A lane of 8 bytes is enabled as two of 4, so that it can be stored.
inline void enable_first(MaskReg& mask, int64_t count, int width) {
    if (count * width >= REPEAT) return issue("asc_create_mask_b8", {member("PAT_ALL"), result_in(mask)});
    issue(reg::by_width(width, "asc_update_mask_b8", "asc_update_mask_b16", "asc_update_mask_b32"),
          {uint32_t(width == 8 ? 2 * count : count), result_in(mask)});
}

// Loads the blocks that have an enabled lane.
template <class T> void load_blocks(RegTensor<T>& into, T* start, uint32_t stride, const MaskReg& mask) {
    using Word = std::conditional_t<sizeof(T) == 8, int64_t, reg::Lane<T>>;
    issue("vsldb", {as<Word>(into), (Word*)start, int32_t(stride << 16), mask});
}

// What a call's lanes come to, under the mask and the mode that the kernel has set.
struct Extent {
    bool is_dense;        // the count form, which has no strides
    bool is_counted;      // `count` is that of all the passes together, as in counter mode too
    bool by_vector_mask;  // otherwise, either that mask applies, or each pass has `count` lanes
    int64_t count, passes;
};

inline Extent each_of(int64_t passes, int64_t count) { return {false, false, false, count, passes}; }

inline Extent in_all(int64_t count, int width, bool is_dense = false) {
    return {is_dense, true, false, count, (count * width + REPEAT - 1) / REPEAT};
}

// Only a mask of bits goes through the vector unit's mask, and stays there. A number of lanes leaves it as it is.
inline Extent extent_of(const Lanes& lanes, int width) {
    const VectorMask& current = vector_mask();
    if (lanes.is_count || current.is_counter) {
        bool is_given = lanes.is_count || lanes.sets_mask;
        int64_t count = !is_given ? uint32_t(current.low) : lanes.mask.bits ? lanes.mask.bits[0] : lanes.mask.count;
        return in_all(count, width, lanes.is_count);
    }
    if (lanes.mask.bits && lanes.sets_mask) set_mask(lanes.mask.word(1), lanes.mask.word(0));
    return {false, false, lanes.mask.bits || !lanes.sets_mask, lanes.mask.count, lanes.repeats};
}

// A vector function with one loop: `while (walk.next())`. Its lanes have `width` bytes. Narrower elements, which have
// `narrow_bits`, lie at the start of their lanes, where conversions read and write them.
class Walk {
public:
    const Extent extent;
    const int width;
    int64_t pass = -1;

private:
    VectorFunction scope_;

public:
    MaskReg mask{Named{"mask"}};

    Walk(const Extent& extent, int width, int narrow_bits = 0)
        : extent(extent), width(width), narrowing_(narrow_bits ? 8 * width / narrow_bits : 1) {}
    Walk(const Lanes& lanes, int width, int narrow_bits = 0) : Walk(extent_of(lanes, width), width, narrow_bits) {}

    int lanes() const { return REPEAT / width; }
    int counted_lanes() const { return at_most(extent.count - (extent.is_counted ? pass * lanes() : 0), lanes()); }
    bool is_last() const { return pass == extent.passes - 1; }

    bool next() {
        if (pass + 1 >= extent.passes) return false;
        ++pass;
        is_full_ = !extent.by_vector_mask && counted_lanes() == lanes();
        if (pass == 0 || (extent.is_counted && !is_full_)) make_masks();
        return true;
    }

    // As `next`, for a loop whose passes differ only in `at`. It may leave passes to the runtime.
    bool next_alike() {
        int64_t alike = extent.is_counted ? extent.count / lanes() : extent.passes;
        if (pass >= 0 && pass < alike) pass += end_even_pass(alike - 1 - pass);
        return next();
    }

    // Where an operand's elements of this pass start.
    template <class T> T* at(T* start, Strides strides) const {
        return (T*)((char*)start + pass * (extent.is_dense ? REPEAT / ratio_of<T>() : strides.repeat * BLOCK));
    }

    // It reads only blocks that have an enabled lane. The vendor's loops read on, but never use the rest.
    template <class T> void load(RegTensor<T>& into, T* start, Strides strides = {}) const {
        T* from = at(start, strides);
        int ratio = ratio_of<T>();
        if (is_full_ && strides.block == 1) {
            const char* unpacking =
                ratio == 4 ? "UNPK4_B8" : reg::by_width(sizeof(T), "UNPK_B8", "UNPK_B16", "UNPK_B32");
            return issue("vlds", {into, reg::lanes_at(from), 0, member(ratio == 1 ? "NORM" : unpacking)});
        }
        load_blocks(into, from, strides.block, mask_for(ratio));
        if constexpr (sizeof(T) < 8) shuffle("vintlv", as<Unsigned<sizeof(T)>>(into), ratio);
    }

    // It may change `from`, if that has narrow elements.
    template <class T> void store(T* start, RegTensor<T>& from, Strides strides = {}) const {
        using Word = std::conditional_t<sizeof(T) == 8, uint32_t, reg::Lane<T>>;
        Word* to = (Word*)at(start, strides);
        int ratio = ratio_of<T>();
        if (strides.block == 1) {
            const char* whole = reg::by_width(sizeof(T), "NORM_B8", "NORM_B16", "NORM_B32");
            const char* packing = ratio == 4 ? "PK4_B32" : reg::by_width(sizeof(T), "PK_B16", "PK_B32", "PK_B64");
            return issue("vsts", {as<Word>(from), to, 0, member(ratio == 1 ? whole : packing), mask});
        }
        shuffle("vdintlv", as<Unsigned<sizeof(Word)>>(from), ratio);
        issue("vsstb", {as<Word>(from), to, int32_t(uint32_t(strides.block) << 16), mask_for(ratio)});
    }

private:
    const int narrowing_;
    bool is_full_ = false;
    MaskReg narrow_mask_{Named{"narrow_mask"}};

    // How many elements would fit into a lane. Where nothing is converted, a pair of 4-bit values is one.
    template <class T> int ratio_of() const { return narrowing_ > 1 ? 8 * width / bits_of<T> : 1; }
    const MaskReg& mask_for(int ratio) const { return ratio == 1 ? mask : narrow_mask_; }

    void make_masks() {
        if (!extent.by_vector_mask) {
            enable_first(mask, counted_lanes(), width);
        } else {
            issue(width == 2 ? "movp_b16" : "movp_b32", {result_in(mask)});
            if (width == 8) issue("pintlv_b32", {mask, narrow_mask_, mask, mask});
        }
        if (extent.is_dense && is_full_) return;
        if (narrowing_ >= 2) Reg::Pack(narrow_mask_, mask);
        if (narrowing_ == 4) Reg::Pack(narrow_mask_, narrow_mask_);
    }

    // Spreads a register's first elements out to every `ratio`th, or moves those together.
    template <class R> static void shuffle(const char* name, R& elements, int ratio) {
        for (; ratio > 1; ratio /= 2) issue(name, {elements, R{Named{"rest"}}, elements, elements});
    }
};

inline void wait_for_stores() { Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>(); }

template <class T> void keep_bits(RegTensor<T>& lanes, uint32_t bits, const MaskReg& all) {
    RegTensor<T> kept{Named{"kept"}};
    Reg::Duplicate(kept, T(bits));
    Reg::And(lanes, lanes, kept, all);
}

// Fills a register with the element at any address.
template <class T> void broadcast(RegTensor<T>& into, T* element) {
    if constexpr (sizeof(T) == 8) {
        RegTensor<uint32_t> low{Named{"low"}}, high{Named{"high"}};
        broadcast(low, (uint32_t*)element), broadcast(high, (uint32_t*)element + 1);
        Reg::Interleave(as<uint32_t>(into), high, low, high);
    } else {
        issue("vlds",
              {into, reg::lanes_at(element), 0, member(reg::by_width(sizeof(T), "BRC_B8", "BRC_B16", "BRC_B32"))});
    }
}

// An operand: a tensor's lanes, a value for every lane, or a tensor's first element for every lane.
template <class T> struct Source {
    enum Kind { LANES, VALUE, ELEMENT } kind;
    T* start;
    Strides strides;
    T value;
};
template <class T> Source<T> lanes_from(T* start, Strides strides = {}) {
    return {Source<T>::LANES, start, strides, {}};
}
template <class T> Source<T> scalar(T value) { return {Source<T>::VALUE, nullptr, {}, value}; }
template <class T> Source<T> element_at(T* start) { return {Source<T>::ELEMENT, start, {0, 0}, {}}; }

// A source in its register. With `rereads`, a tensor's element is loaded in each pass, so it may meet an earlier store.
template <class T> struct Input {
    const Source<T> source;
    const bool rereads;
    RegTensor<T> lanes;

    Input(const Source<T>& source, const char* name, bool rereads = false)
        : source(source), rereads(rereads), lanes{Named{name}} {
        if (source.kind == source.VALUE) Reg::Duplicate(lanes, source.value);
        if (source.kind == source.ELEMENT && !rereads) broadcast(lanes, source.start);
    }

    RegTensor<T>& read(const Walk& walk) {
        if (source.kind == source.LANES) walk.load(lanes, source.start, source.strides);
        if (source.kind == source.ELEMENT && rereads) broadcast(lanes, source.start);
        return lanes;
    }
};

}  // namespace ascsim::vector_unit
