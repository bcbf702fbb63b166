// The lane-by-lane calls on the 950.
#pragma once

#include "ascsim/cpp/vector_950/casts.h"

namespace ascsim::vector_unit {

template <class T> void check_mask_form(const Lanes& lanes) {
    if (lanes.is_count || ((sizeof(T) == 2 || sizeof(T) == 4) && !SupportType<T, complex32>())) return;
    fail("no-overload", "with a `mask`, this call takes only real numbers of 16 or 32 bits",
         "use the form that takes `count`");
}

// Whether a repeat may read what an earlier one has written. The mask forms allow that, and wait before each repeat.
// Where it cannot happen, the barrier is left out, since a loop with one is not batched.
inline bool feeds_back(const Extent& extent, const void* dst, Strides to, const void* src, Strides from) {
    if (extent.is_dense || extent.passes < 2 || !src) return false;
    auto span = [&](Strides by) { return ((extent.passes - 1) * by.repeat + (BLOCKS - 1) * by.block + 1) * BLOCK; };
    int64_t distance = (const char*)src - (const char*)dst;
    bool is_in_place = !distance && to.block == from.block && to.repeat == from.repeat;
    if (is_in_place) return to.repeat <= (BLOCKS - 1) * to.block;
    return distance < span(to) && -distance < span(from);
}

// Stores what `compute(result, first, second, mask)` makes of each pass. With `reads_dst`, `result` starts as `dst`.
template <class T, class U, class V, class Compute>
void combine(T* dst, const Source<U>& src0, const Source<V>* src1, bool reads_dst, const Lanes& lanes,
             Compute compute) {
    check_mask_form<std::conditional_t<(sizeof(T) > sizeof(U)), T, U>>(lanes);
    Walk walk(lanes, wider_size<T, U>, narrower_bits<T, U>);
    bool waits = feeds_back(walk.extent, dst, lanes.dst, src0.start, src0.strides) ||
                 (src1 && feeds_back(walk.extent, dst, lanes.dst, src1->start, src1->strides)) ||
                 (reads_dst && feeds_back(walk.extent, dst, lanes.dst, dst, lanes.dst));
    Input<U> first(src0, "src0", sizeof(U) < 8);
    Input<V> second(src1 ? *src1 : lanes_from<V>(nullptr), "src1", sizeof(V) < 8);
    RegTensor<T> result{Named{"dst"}};
    while (walk.next_alike()) {
        if (waits) wait_for_stores();
        first.read(walk);
        if (src1) second.read(walk);
        if (reads_dst) walk.load(result, dst, lanes.dst);
        compute(result, first.lanes, second.lanes, walk.mask);
        walk.store(dst, result, lanes.dst);
    }
}

// The same with one source, for `compute(result, source, mask)`.
template <class T, class U, class Compute>
void apply(T* dst, U* src, const Lanes& lanes, Compute compute, bool reads_dst = false) {
    combine<T, U, U>(dst, lanes_from(src, lanes.src0), nullptr, reads_dst, lanes,
                     [&](auto& result, auto& source, auto&, auto& mask) { compute(result, source, mask); });
}

// The modes of `Reg` that stand for a call's `algo`.
template <int algorithm> inline constexpr Reg::ExpSpecificMode EXP_MODE{ZEROING, AscendC::ExpAlgo(algorithm)};
template <int algorithm> inline constexpr Reg::LnSpecificMode LN_MODE{ZEROING, AscendC::LnAlgo(algorithm)};
template <int algorithm> inline constexpr Reg::DivSpecificMode DIV_MODE{ZEROING, false, AscendC::DivAlgo(algorithm)};
template <int algorithm>
inline constexpr Reg::SqrtSpecificMode SQRT_MODE{ZEROING, algorithm == int(AscendC::SqrtAlgo::FAST_INVERSE),
                                                 AscendC::SqrtAlgo(algorithm)};

// Of an integer it is the quotient, and all ones for 0.
template <bool keeps_subnormals, class T> void reciprocal(RegTensor<T>& dst, RegTensor<T>& src, const MaskReg& mask) {
    constexpr int algorithm = keeps_subnormals ? int(AscendC::DivAlgo::PRECISION_1ULP_FTZ_FALSE) : 0;
    Reg::Duplicate(dst, T(1));
    if constexpr (std::is_integral_v<T>) {
        MaskReg is_zero{Named{"is_zero"}};
        Reg::Compares(is_zero, src, 0, mask);
        Reg::Select(src, dst, src, is_zero);
        Reg::Div(dst, dst, src, mask);
        Reg::Duplicate<T, MERGING>(dst, T(-1), is_zero);
    } else {
        Reg::Div<T, &DIV_MODE<algorithm>>(dst, dst, src, mask);
    }
}

template <Unary op, int algorithm, class T> void unary(T* dst, T* src, const Lanes& lanes) {
    apply(dst, src, lanes, [](auto& result, auto& source, [[maybe_unused]] auto& mask) {
        if constexpr (op == Unary::Abs) Reg::Abs(result, source, mask);
        if constexpr (op == Unary::Copy) result = source;
        if constexpr (op == Unary::Exp) Reg::Exp<T, &EXP_MODE<algorithm>>(result, source, mask);
        if constexpr (op == Unary::Ln) Reg::Ln<T, &LN_MODE<algorithm>>(result, source, mask);
        if constexpr (op == Unary::Not) Reg::Not(result, source, mask);
        if constexpr (op == Unary::Relu) Reg::Relu(result, source, mask);
        if constexpr (op == Unary::Sqrt) Reg::Sqrt<T, &SQRT_MODE<algorithm>>(result, source, mask);
        if constexpr (op == Unary::Reciprocal) {
            reciprocal<algorithm == int(AscendC::ReciprocalAlgo::PRECISION_1ULP_FTZ_FALSE)>(result, source, mask);
        }
        if constexpr (op == Unary::Rsqrt) {
            constexpr bool is_precise = algorithm && algorithm != int(AscendC::RsqrtAlgo::PRECISION_1ULP_FTZ_TRUE);
            constexpr int root = is_precise ? int(AscendC::SqrtAlgo::PRECISION_1ULP_FTZ_FALSE) : 0;
            Reg::Sqrt<T, &SQRT_MODE<root>>(source, source, mask);
            reciprocal<is_precise>(result, source, mask);
        }
    });
}

// The operations that keep the element type.
template <Binary op, int algorithm, class T>
void arithmetic(RegTensor<T>& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask) {
    using B = Binary;
    if constexpr (op == B::Add || op == B::AddRelu || op == B::AddDeqRelu) Reg::Add(dst, a, b, mask);
    if constexpr (op == B::Sub || op == B::SubRelu) Reg::Sub(dst, a, b, mask);
    if constexpr (op == B::Mul || op == B::MulCast) Reg::Mul(dst, a, b, mask);
    if constexpr (op == B::Div) Reg::Div<T, &DIV_MODE<algorithm>>(dst, a, b, mask);
    if constexpr (op == B::Max) Reg::Max(dst, a, b, mask);
    if constexpr (op == B::Min) Reg::Min(dst, a, b, mask);
    if constexpr (op == B::And) Reg::And(dst, a, b, mask);
    if constexpr (op == B::Or) Reg::Or(dst, a, b, mask);
    if constexpr (op == B::MulAddDst) Reg::MulAddDst(dst, a, b, mask);
    if constexpr (op == B::FusedMulAdd || op == B::MulAddRelu) {
        if constexpr (sizeof(T) == 8) {
            Reg::Mul(dst, a, dst, mask), Reg::Add(dst, dst, b, mask);
        } else {
            Reg::MulDstAdd(dst, a, b, mask);
        }
    }
    if constexpr (op == B::AddRelu || op == B::SubRelu || op == B::MulAddRelu) Reg::Maxs(dst, dst, T(0), mask);
}

template <Binary op, int algorithm = 0, class T, class U>
void binary_of(T* dst, const Source<U>& src0, const Source<U>& src1, const Lanes& lanes) {
    bool reads_dst = op == Binary::MulAddDst || op == Binary::FusedMulAdd || op == Binary::MulAddRelu;
    combine(dst, src0, &src1, reads_dst, lanes, [](auto& result, auto& a, auto& b, auto& mask) {
        if constexpr (std::is_same_v<T, U>) {
            arithmetic<op, algorithm>(result, a, b, mask);
        } else if constexpr (op == Binary::MulAddDst) {
            RegTensor<T> wide_a{Named{"wide0"}}, wide_b{Named{"wide1"}};
            convert(wide_a, a, mask), convert(wide_b, b, mask);
            Reg::MulAddDst(result, wide_a, wide_b, mask);
        } else {
            arithmetic<op, algorithm>(a, a, b, mask);
            if constexpr (op == Binary::AddDeqRelu) {
                scale(as<float>(a), a, mask);
                Reg::Maxs(as<float>(a), as<float>(a), 0.0f, mask);
                convert(result, as<float>(a), mask);
            } else if constexpr (std::is_same_v<U, int16_t>) {
                convert(as<half>(b), a, mask), convert(result, as<half>(b), mask);  // no instruction does it in one
            } else {
                convert(result, a, mask);
            }
        }
    });
}

template <Binary op, int algorithm, class T, class U> void binary(T* dst, U* src0, U* src1, const Lanes& lanes) {
    binary_of<op, algorithm>(dst, lanes_from(src0, lanes.src0), lanes_from(src1, lanes.src1), lanes);
}

// It is fused only where both operands are half, or both float.
template <class T, class U> void axpy(RegTensor<T>& dst, RegTensor<U>& src, U value, const MaskReg& mask) {
    if constexpr (std::is_same_v<T, U> && !std::is_same_v<T, bfloat16_t>) {
        Reg::Axpy(dst, src, value, mask);
    } else {
        RegTensor<T> product{Named{"product"}};
        if constexpr (std::is_same_v<T, U>) {
            Reg::Duplicate(product, value), Reg::Mul(product, src, product, mask);
        } else {
            convert(product, src, mask), Reg::Muls(product, product, T(value), mask);
        }
        Reg::Add(dst, product, dst, mask);
    }
}

template <WithScalar op, class T, class U> void with_scalar(T* dst, U* src, U value, const Lanes& lanes) {
    using S = WithScalar;
    if (op == S::ShiftRightRounding) {
        report("warning", "constraint", "the 950's `ShiftRight` ignores `roundEn`", "add half of the divisor first");
    }
    if constexpr (op == S::Adds || op == S::Muls || op == S::Maxs || op == S::Mins) {
        constexpr Binary same[] = {Binary::Add, Binary::Mul, Binary::Max, Binary::Min};
        binary_of<same[int(op)]>(dst, lanes_from(src, lanes.src0), scalar(value), lanes);
    } else {
        auto compute = [value](auto& result, auto& source, auto& mask) {
            if constexpr (op == S::LeakyRelu) Reg::LeakyRelu(result, source, value, mask);
            if constexpr (op == S::Axpy) axpy(result, source, value, mask);
            if constexpr (op == S::ShiftLeft) Reg::ShiftLefts(result, source, value, mask);
            if constexpr (op == S::ShiftRight || op == S::ShiftRightRounding)
                Reg::ShiftRights(result, source, value, mask);
        };
        apply(dst, src, lanes, compute, op == S::Axpy);
    }
}

template <class T> void fill(T* dst, const Source<T>& source, const Lanes& lanes) {
    check_mask_form<T>(lanes);
    Walk walk(lanes, sizeof(T));
    Input<T> value(source, "value");
    while (walk.next_alike()) walk.store(dst, value.read(walk), lanes.dst);
}

template <class T> void duplicate(T* dst, T value, const Lanes& lanes) { fill(dst, scalar(value), lanes); }

// Each pass adds to the one before, so large halves round as on a chip.
template <class T> void create_index(T* dst, T first, const Lanes& lanes) {
    check_mask_form<T>(lanes);
    Walk walk(lanes, sizeof(T));
    RegTensor<T> index{Named{"index"}};
    Reg::Arange(index, first);
    while (walk.next()) {
        walk.store(dst, index, lanes.dst);
        Reg::Adds(index, index, T(walk.lanes()), walk.mask);
    }
}

// The vendor's call takes a block stride of 0 for 1.
template <class T> void broadcast_blocks(T* dst, T* src, const Lanes& lanes) {
    constexpr bool has_instruction = sizeof(T) == 2 || sizeof(T) == 4;
    Strides strides{lanes.dst.block ? lanes.dst.block : 1, lanes.dst.repeat};
    Walk walk(each_of(lanes.repeats, has_instruction ? lanes_of<T> : per_block<T>), sizeof(T));
    RegTensor<T> blocks{Named{"blocks"}};
    while (walk.next()) {
        T* elements = src + walk.pass * BLOCKS;
        if (has_instruction) {
            issue("vlds", {blocks, reg::lanes_at(elements), 0, member(sizeof(T) == 2 ? "E2B_B16" : "E2B_B32")});
            walk.store(dst, blocks, strides);
            continue;
        }
        for (int i = 0; i < BLOCKS; ++i) {
            broadcast(blocks, elements + i);
            walk.store(dst + i * strides.block * per_block<T>, blocks, {1, strides.repeat});
        }
    }
}

}  // namespace ascsim::vector_unit
