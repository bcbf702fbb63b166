// The calls that only the 950 has, and only with a count.
#pragma once

#include "ascsim/cpp/vector/elementwise.h"
#include "ascsim/cpp/vector_950/elementwise.h"

namespace ascsim::vector_unit {

template <class T, class U, class Compute>
void run_counted(Tensor<T> dst, Tensor<U> src, int64_t count, Compute compute) {
    if (runs<T, U>(counted(count))) transform(pointer_of(dst), pointer_of(src), counted(count), compute);
}

template <class T, class U, class V, class Compute>
void run_counted(Tensor<T> dst, Tensor<U> src0, Tensor<V> src1, int64_t count, Compute compute) {
    if (!runs<T, U>(counted(count))) return;
    auto second = lanes_from(pointer_of(src1));
    combine(pointer_of(dst), lanes_from(pointer_of(src0)), &second, false, counted(count), compute);
}

// `vintlv` or `vdintlv`, for any width. Only the first half of each source counts, or of each result.
template <class T>
void weave(const char* name, RegTensor<T>& dst0, RegTensor<T>& dst1, RegTensor<T>& a, RegTensor<T>& b) {
    if constexpr (sizeof(T) == 8) {
        reg::Planes<RegTensor<T>> first(a), second(b), to0(dst0, reg::Unread{}), to1(dst1, reg::Unread{});
        for (int plane : {0, 1}) issue(name, {to0[plane], to1[plane], first[plane], second[plane]});
        to0.write_back(), to1.write_back();
    } else {
        issue(name, {dst0, dst1, a, b});
    }
}

template <class T> bool runs_on_pairs(int32_t count) {
    if (!runs<T>(counted(count))) return false;
    if (count % 2) fail("range", Message("`count` must be even, but it is %d", count));
    return true;
}

// Makes `count` elements, from one half of each source. The second half may start inside a block.
template <class T> void interleave(T* dst, T* src0, T* src1, int32_t count, bool is_second_half) {
    Walk walk(counted(count), sizeof(T));
    RegTensor<T> parts[] = {Named{"src0"}, Named{"src1"}}, result{Named{"dst"}}, rest{Named{"rest"}};
    RegTensor<uint8_t> shift{Named{"shift"}};
    MaskReg read{Named{"read"}};
    int skipped = count / 2 * sizeof(T) % BLOCK * is_second_half;  // in bytes
    if (skipped) Reg::Arange(as<int8_t>(shift), skipped);
    while (walk.next()) {
        enable_first(read, walk.counted_lanes() / 2 + skipped / sizeof(T), sizeof(T));
        int64_t first = is_second_half * count / 2 - skipped / sizeof(T) + walk.pass * walk.lanes() / 2;
        for (int part : {0, 1}) {
            load_blocks(parts[part], (part ? src1 : src0) + first, 1, read);
            if (skipped) Reg::Gather(as<uint8_t>(parts[part]), as<uint8_t>(parts[part]), shift);
        }
        weave("vintlv", result, rest, parts[0], parts[1]);
        walk.store(dst, result);
    }
}

template <class T> void deinterleave(T* even, T* odd, T* src, int32_t count) {
    Walk walk(counted(count), sizeof(T));
    RegTensor<T> source{Named{"src"}}, parts[] = {Named{"even"}, Named{"odd"}};
    while (walk.next()) {
        walk.load(source, src);
        weave("vdintlv", parts[0], parts[1], source, source);
        for (int part : {0, 1}) {
            Reg::Store((part ? odd : even) + walk.pass * walk.lanes() / 2, parts[part], walk.counted_lanes() / 2);
        }
    }
}

}  // namespace ascsim::vector_unit

namespace AscendC {

// `...` is a further template parameter, for the sources' element types.
#define ASCSIM_OF_TWO_TENSORS(NAME, OPERATION, FIRST, SECOND, ...)                                                \
    template <class T, ##__VA_ARGS__>                                                                             \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<FIRST>& src0, const LocalTensor<SECOND>& src1,         \
              int32_t count) {                                                                                    \
        vector_unit::run_counted(dst, src0, src1, count, [](auto&... operands) { Reg::OPERATION(operands...); }); \
    }
ASCSIM_OF_TWO_TENSORS(Prelu, Prelu, T, T)
ASCSIM_OF_TWO_TENSORS(AbsSub, AbsSub, T, T)
ASCSIM_OF_TWO_TENSORS(FusedAbsSub, AbsSub, T, T)
ASCSIM_OF_TWO_TENSORS(ExpSub, ExpSub, U, U, class U)
ASCSIM_OF_TWO_TENSORS(FusedExpSub, ExpSub, U, U, class U)
ASCSIM_OF_TWO_TENSORS(ShiftLeft, ShiftLeft, T, U, class U)
ASCSIM_OF_TWO_TENSORS(ShiftRight, ShiftRight, T, U, class U)
#undef ASCSIM_OF_TWO_TENSORS

template <class T> void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    vector_unit::run_counted(dst, src, count, [](auto&... operands) { Reg::Neg(operands...); });
}

template <class T, RoundMode mode> void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    static_assert(mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC, "Truncate lacks this RoundMode");
    vector_unit::run_counted(dst, src, count, [](auto&... operands) { Reg::Truncate<T, mode>(operands...); });
}

// Of complex numbers.
template <class T, class U, std::enable_if_t<std::is_same_v<U, Complex<T>>, int> = 0>
void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, const int32_t& count) {
    vector_unit::run_counted(dst, src, count, [](auto& result, auto& source, auto& mask) {
        Reg::RegTensor<T> rest{ascsim::Named{"rest"}};
        Reg::Abs(result, source, mask);
        Reg::Interleave(result, rest, result, result);  // back into the lanes of the complex numbers
    });
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    using namespace vector_unit;
    if (runs<T>(counted(count))) fill(ascsim::pointer_of(dst), lanes_from(ascsim::pointer_of(src)), counted(count));
}

template <class T> void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    using namespace vector_unit;
    if (runs<T>(counted(count))) fill(ascsim::pointer_of(dst), element_at(ascsim::pointer_of(src)), counted(count));
}

template <class T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          uint32_t count) {
    using namespace vector_unit;
    using ascsim::Named, ascsim::pointer_of;
    if (!runs<T>(counted(count))) return;
    Walk walk(counted(count), sizeof(PrimT<T>));
    RegTensor<PrimT<T>> a{Named{"src0"}}, b{Named{"src1"}}, lows{Named{"low"}}, highs{Named{"high"}};
    while (walk.next()) {
        walk.load(a, pointer_of(src0)), walk.load(b, pointer_of(src1));
        Reg::Mull(lows, highs, a, b, walk.mask);
        walk.store(pointer_of(low), lows), walk.store(pointer_of(high), highs);
    }
}

template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count) {
    using ascsim::pointer_of;
    if (!vector_unit::runs_on_pairs<T>(count)) return;
    vector_unit::interleave(pointer_of(dst0), pointer_of(src0), pointer_of(src1), count, false);
    vector_unit::interleave(pointer_of(dst1), pointer_of(src0), pointer_of(src1), count, true);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, int32_t count) {
    using ascsim::pointer_of;
    if (!vector_unit::runs_on_pairs<T>(count)) return;
    vector_unit::deinterleave(pointer_of(dst0), pointer_of(dst1), pointer_of(src), count);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                  const LocalTensor<T>& src1, int32_t count) {
    using ascsim::pointer_of;
    if (!vector_unit::runs_on_pairs<T>(count)) return;
    vector_unit::deinterleave(pointer_of(dst0), pointer_of(dst1), pointer_of(src0), count);
    vector_unit::deinterleave(pointer_of(dst0) + count / 2, pointer_of(dst1) + count / 2, pointer_of(src1), count);
}

}  // namespace AscendC
