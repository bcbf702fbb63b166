// Conversions on A2 and A3.
#pragma once

#include "ascsim/cpp/vector/a2/issuing.h"

namespace ascsim::vector_unit {

// The roundings that a conversion has, as a set of bits by `RoundMode`.
constexpr unsigned ONLY_NONE = 0b1, NAMED_ROUNDINGS = 0b111110, TO_ODD = 0b1000000;

template <class T, class U> constexpr unsigned roundings() {
    using AscendC::SupportType;
    if (SupportType<U, float>()) {
        if (SupportType<T, half>()) return ONLY_NONE | NAMED_ROUNDINGS | TO_ODD;
        return SupportType<T, bfloat16_t, float, int16_t, int32_t, int64_t>() ? NAMED_ROUNDINGS : 0;
    }
    if (SupportType<T, float>()) {
        if (SupportType<U, half, bfloat16_t, int16_t>()) return ONLY_NONE;
        return SupportType<U, int32_t>() ? ONLY_NONE | NAMED_ROUNDINGS : SupportType<U, int64_t>() * NAMED_ROUNDINGS;
    }
    if (SupportType<U, half>()) {
        if (SupportType<T, int4b_t, int8_t, uint8_t>()) return ONLY_NONE | NAMED_ROUNDINGS;
        return SupportType<T, int16_t, int32_t>() ? NAMED_ROUNDINGS : 0;
    }
    if (SupportType<T, half>()) {
        if (SupportType<U, int16_t>()) return ONLY_NONE | NAMED_ROUNDINGS;
        return SupportType<U, int4b_t, int8_t, uint8_t>() ? ONLY_NONE : 0;
    }
    if (SupportType<T, int32_t>() && SupportType<U, bfloat16_t>()) return NAMED_ROUNDINGS;
    bool from_int32 = SupportType<U, int32_t>() && SupportType<T, int16_t, int64_t>();
    return from_int32 || (SupportType<U, int64_t>() && SupportType<T, int32_t>()) ? ONLY_NONE : 0;
}

// The instruction is named after both types, without their `_t`, and after the rounding.
inline Message conversion_name(const char* to, const char* from, unsigned allowed, RoundMode mode) {
    if (!allowed) {
        fail("no-overload", Message("A2 and A3 have no `Cast` from %s to %s", from, to),
             "convert in two steps, through half or float");
    }
    if (mode > RoundMode::CAST_ODD || !(allowed >> int(mode) & 1)) {
        fail("no-overload", Message("A2 and A3 have no `Cast` from %s to %s with this `RoundMode`", from, to),
             allowed == ONLY_NONE ? "use CAST_NONE" : "use CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC");
    }
    auto stem = [](const char* type) { return type[3] == '4' ? 4 : int(__builtin_strcspn(type, "_")); };
    constexpr const char* suffixes[] = {"", "_rn", "_rd", "_ru", "_rna", "_rz", "_ro"};
    return Message("asc_%.*s2%.*s%s", stem(from), from, stem(to), to, suffixes[int(mode)]);
}

template <class T, class U> void cast(T* dst, U* src, RoundMode mode, const Lanes& lanes) {
    if constexpr (std::is_same_v<T, half> && std::is_same_v<U, int32_t>) {
        issue_lanes("asc_deq_int322half", {dst, src}, lanes, 2);  // by `SetDeqScale`, whatever the rounding
    } else {
        issue_lanes(conversion_name(type_name<T>(), type_name<U>(), roundings<T, U>(), mode), {dst, src}, lanes, 2);
    }
}

template <bool by_table, bool high_half, class T, class U> void dequantise(T* dst, U* src, const Lanes& lanes) {
    if (sizeof(U) == 4) return issue_lanes("asc_deq_int322half", {dst, src}, lanes, 2);
    issue_lanes(Message("asc_%sdeq_int162b8_%s", by_table ? "v" : "", high_half ? "h" : "l"), {dst, src}, lanes, 2);
}

// `AddDeqRelu` multiplies by the scale itself, so the API remembers it.
struct HalfScale {
    half value;
    bool is_set;
};

inline void set_deq_scale(half scale) {
    issue("asc_set_deq_scale", {scale});
    per_core<HalfScale>() = {scale, true};
}

inline void set_deq_scale(float scale, int16_t offset, bool is_signed) {
    issue("asc_set_deq_scale", {scale, offset, is_signed});
}

inline void set_deq_scale(uint64_t* table, const AscendC::VdeqInfo& info) {
    issue("asc_set_deq_scale",
          {table, list_of<16>(info.vdeqScale), list_of<16>(info.vdeqOffset), list_of<16>(info.vdeqSignMode)});
}

// The steps go through the reserved scratch, a piece at a time. As the vendor's do, they overwrite both sources.
inline void add_deq_relu(half* dst, int32_t* src0, int32_t* src1, const Lanes& lanes) {
    if (!per_core<HalfScale>().is_set)
        fail("constraint", "`AddDeqRelu` needs a scale", "call `SetDeqScale(half)` first");
    constexpr int PIECE = AscendC::TMP_UB_SIZE / REPEAT, WIDTH = lanes_of<int32_t>;  // in repeats, and in lanes
    constexpr float SHIFT = 1 << 17;
    for (int64_t done = 0; lanes.is_count ? done * WIDTH < lanes.mask.count : done < lanes.repeats; done += PIECE) {
        auto step = [&](const char* name, std::initializer_list<Operand> head, int strided, Strides to = {},
                        Strides from0 = {}, Strides from1 = {}) {
            Lanes piece = lanes.is_count ? counted(at_most(lanes.mask.count - done * WIDTH, PIECE * WIDTH))
                                         : repeated(lanes.mask, lanes.sets_mask, at_most(lanes.repeats - done, PIECE),
                                                    to, from0, from1);
            issue_lanes(name, head, piece, strided);
            barrier(PIPE_V);
        };
        int32_t *a = src0 + done * lanes.src0.repeat * per_block<int32_t>, *sums = reserved_scratch<int32_t>();
        int32_t* b = src1 + done * lanes.src1.repeat * per_block<int32_t>;
        half* result = dst + done * (lanes.is_count ? WIDTH : lanes.dst.repeat * per_block<half>);
        step("asc_add", {sums, a, b}, 3, {}, lanes.src0, lanes.src1);
        step("asc_int322float", {(float*)a, sums}, 2);
        for (float factor : {1 / SHIFT, float(per_core<HalfScale>().value), SHIFT}) {
            step("asc_mul_scalar", {(float*)a, (float*)a, factor}, 2);
        }
        step("asc_float2half", {(half*)b, (float*)a}, 2, {1, BLOCKS / 2});
        step("asc_max_scalar", {result, (half*)b, half(0)}, 2, lanes.dst, {1, BLOCKS / 2});
    }
}

}  // namespace ascsim::vector_unit
