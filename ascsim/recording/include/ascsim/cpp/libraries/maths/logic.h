// Bitwise and logical calls, tests of floats, and `Where`. All but `Xor` are the 950's.
#pragma once

#include "ascsim/cpp/libraries/maths/arithmetic.h"

namespace ascsim::maths {

enum class Logic { AND, OR, XOR };

#if __NPU_ARCH__ == 3510

using vector_unit::Input;
using vector_unit::Source;
using vector_unit::Walk;

// On registers or on masks.
template <Logic op, class R> void combine(R& dst, const R& a, const R& b, const Reg::MaskReg& mask) {
    if constexpr (op == Logic::AND) Reg::And(dst, a, b, mask);
    if constexpr (op == Logic::OR) Reg::Or(dst, a, b, mask);
    if constexpr (op == Logic::XOR) Reg::Xor(dst, a, b, mask);
}

template <Logic op, class T> void bitwise(const Call& call, Tensor<T> dst, Tensor<T> src0, Tensor<T> src1) {
    if (!std::is_integral_v<T>) call.refuse_type();
    call.check_overlap(call.used("dst", dst), {call.used("src0", src0), call.used("src1", src1)});
    vector_unit::run_counted(dst, src0, src1, call.count, [](auto&... operands) { combine<op>(operands...); });
}

template <class T> void invert(const Call& call, Tensor<T> dst, Tensor<T> src) {
    if (!std::is_integral_v<T>) call.refuse_type();
    call.check_overlap(call.used("dst", dst), {call.used("src", src)});
    Not(dst, src, call.count);
}

// Registers hold `bool` as bytes.
template <class T> using Held = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;
template <class T> Source<Held<T>> held(const Source<T>& source) {
    return {decltype(Source<Held<T>>::kind)(source.kind), (Held<T>*)source.start, source.strides, source.value};
}

// Turns a mask of lanes of `from` bytes into one of lanes of `to` bytes.
inline void change_width(Reg::MaskReg& dst, const Reg::MaskReg& src, int from, int to) {
    if (from == to) Reg::Move(dst, src);
    for (int width = from; width > to; width /= 2) Reg::Pack(dst, width == from ? src : dst);
    for (int width = from; width < to; width *= 2) Reg::UnPack(dst, width == from ? src : dst);
}

// Stores 1 or 0 for each lane of `width` bytes, by the mask that `test(holds)` makes in each pass.
template <class T, class Test> void store_truths(Walk& walk, Tensor<T> dst, Test test) {
    using Lane = Held<T>;
    Input<Lane> one(vector_unit::scalar(Lane(1.0f)), "one"), zero(vector_unit::scalar(Lane(0.0f)), "zero");
    Reg::RegTensor<Lane> truths{Named{"dst"}};
    Reg::MaskReg holds{Named{"holds"}}, stored{Named{"stored"}};
    while (walk.next()) {
        test(holds);
        change_width(holds, holds, walk.width, sizeof(T)), change_width(stored, walk.mask, walk.width, sizeof(T));
        Reg::Select(truths, one.lanes, zero.lanes, holds);
        Reg::StoreAlign((Lane*)pointer_of(dst) + walk.pass * walk.lanes(), truths, stored);
    }
}

// With `scalar_index` 0 or 1, that one of two tensors stands for its first element.
template <Logic op, int scalar_index = -1, class T, class First, class Second>
void logical(const Call& call, Tensor<T> dst, const First& src0, const Second& src1) {
    if (!std::is_same_v<T, bool>) call.refuse_type();
    decltype(held(source_of(src0))) sources[] = {held(source_of(src0)), held(source_of(src1))};
    Used used[] = {call.used("src0", src0), call.used("src1", src1)};
    if constexpr (scalar_index >= 0 && std::is_same_v<First, Second>) {
        sources[scalar_index] = vector_unit::element_at(sources[scalar_index].start);
        used[scalar_index].end = used[scalar_index].start + sizeof sources[0].value;
    }
    call.check_overlap(call.used("dst", dst), {used[0], used[1]});
    Walk walk(vector_unit::counted(call.count), sizeof sources[0].value);
    Input first(sources[0], "src0"), second(sources[1], "src1");
    Reg::MaskReg other{Named{"other"}};
    store_truths(walk, dst, [&](auto& holds) {
        Reg::Compares<Reg::DefaultType, CMPMODE::NE>(holds, first.read(walk), 0, walk.mask);
        Reg::Compares<Reg::DefaultType, CMPMODE::NE>(other, second.read(walk), 0, walk.mask);
        combine<op>(holds, holds, other, walk.mask);
    });
}

enum class Property { ZERO, NOT_A_NUMBER, INFINITE, FINITE };

template <Property property, class T, class U> void test_lanes(const Call& call, Tensor<T> dst, Tensor<U> src) {
    constexpr bool is_float =
        SupportType<U, half, float>() || (property == Property::FINITE && SupportType<U, bfloat16_t>());
    if (property == Property::ZERO ? !SupportType<T, bool>() : !is_float || !SupportType<T, bool, U>())
        call.refuse_type();
    call.check_overlap(call.used("dst", dst), {call.used("src", src)});
    Walk walk(vector_unit::counted(call.count), sizeof(U));
    Input source(held(source_of(src)), "src");
    store_truths(walk, dst, [&](auto& holds) {
        auto& lanes = source.read(walk);
        if constexpr (property == Property::ZERO) {
            Reg::Compares<Reg::DefaultType, CMPMODE::EQ>(holds, lanes, 0, walk.mask);
        } else {
            // Without their signs, the bits of infinity lie between those of numbers and those of NaN.
            using Bits = vector_unit::Unsigned<sizeof(U)>;
            constexpr Bits infinity = sizeof(U) == 4 ? F32_INF : std::is_same_v<U, half> ? 0x7c00 : F32_INF >> 16;
            constexpr CMPMODE mode = property == Property::FINITE     ? CMPMODE::LT
                                     : property == Property::INFINITE ? CMPMODE::EQ
                                                                      : CMPMODE::GT;
            vector_unit::keep_bits(reg::as<Bits>(lanes), Bits(-1) >> 1, walk.mask);
            Reg::Compares<Bits, mode>(holds, reg::as<Bits>(lanes), infinity, walk.mask);
        }
    });
}

template <class T, class First, class Second>
void choose(const Call& call, Tensor<T> dst, const First& src0, const Second& src1, Tensor<bool> condition) {
    Used results = call.used("dst", dst);
    call.check_overlap(results, {call.used("src0", src0), call.used("src1", src1)});
    call.check_overlap(results, {call.used("condition", condition)}, sizeof(T) == 1 ? InPlace::WORKS : InPlace::FAILS);
    Walk walk(vector_unit::counted(call.count), sizeof(T));
    Input<Held<T>> first(held(source_of(src0)), "src0"), second(held(source_of(src1)), "src1");
    Reg::RegTensor<Held<T>> result{Named{"dst"}};
    Reg::RegTensor<uint8_t> conditions{Named{"condition"}};
    Reg::MaskReg bytes{Named{"bytes"}}, holds{Named{"holds"}};
    while (walk.next()) {
        vector_unit::enable_first(bytes, walk.counted_lanes(), 1);
        vector_unit::load_blocks(conditions, (uint8_t*)pointer_of(condition) + walk.pass * walk.lanes(), 1, bytes);
        Reg::Compares<uint8_t, CMPMODE::NE>(holds, conditions, 0, bytes);
        change_width(holds, holds, 1, sizeof(T));
        first.read(walk), second.read(walk);
        Reg::Select(result, first.lanes, second.lanes, holds);
        walk.store((Held<T>*)pointer_of(dst), result);
    }
}

#endif

template <class T> void exclusive_or(const Call& call, Tensor<T> dst, Tensor<T> src0, Tensor<T> src1) {
    if (!SupportType<T, int16_t, uint16_t>()) call.refuse_type();
#if __NPU_ARCH__ == 3510
    bitwise<Logic::XOR>(call, dst, src0, src1);
#else
    Used results = call.used("dst", dst), first = call.used("src0", src0), second = call.used("src1", src1);
    call.check_overlap(results, {first, second}, InPlace::FAILS);
    Parts parts(call, {1, 1, sizeof(T)});
    LocalTensor<T> either = parts.at<T>(0);
    Steps steps;
    for (uint32_t at = 0; at < call.count; at += parts.length) {
        steps.count = Std::min(parts.length, call.count - at);
        steps.And(dst[at], src0[at], src1[at]), steps.Or(either, src0[at], src1[at]);
        steps.Not(dst[at], dst[at]), steps.And(dst[at], either, dst[at]);
    }
    parts.overwrite({results, first, second});
    PipeBarrier<PIPE_V>();
#endif
}

}  // namespace ascsim::maths

namespace AscendC {

ASCSIM_COUNTED_OR_WHOLE(Xor, ASCSIM_REUSING(), ASCSIM_TWO_SOURCES, src0, (maths::exclusive_or(call, dst, src0, src1)))

// The calls on two tensors' bits and truths.
#define ASCSIM_CONNECTIVE(Name, NAME)                                                                                  \
    ASCSIM_REUSE_CONFIG(Bitwise##Name, BITWISE_##NAME)                                                                 \
    ASCSIM_REUSE_CONFIG(Logical##Name, LOGICAL_##NAME)                                                                 \
    ASCSIM_WITH_COUNT(Bitwise##Name, (const Bitwise##Name##Config& config = DEFAULT_BITWISE_##NAME##_CONFIG, class T), \
                      ASCSIM_TWO_SOURCES, ASCSIM_ON_950(maths::bitwise<maths::Logic::NAME>(call, dst, src0, src1)))    \
    ASCSIM_WITH_COUNT(Logical##Name,                                                                                   \
                      (const Logical##Name##Config& config = DEFAULT_LOGICAL_##NAME##_CONFIG, class T, class U),       \
                      (const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1),             \
                      ASCSIM_ON_950(maths::logical<maths::Logic::NAME>(call, dst, src0, src1)))
ASCSIM_CONNECTIVE(And, AND)
ASCSIM_CONNECTIVE(Or, OR)
ASCSIM_CONNECTIVE(Xor, XOR)
#undef ASCSIM_CONNECTIVE

// One operand is a scalar, or a tensor that stands for its first element.
#define ASCSIM_WITH_SCALAR(Name, NAME)                                                                        \
    struct Logical##Name##sConfig {                                                                           \
        bool isReuseSource;                                                                                   \
        int8_t scalarTensorIndex;                                                                             \
    };                                                                                                        \
    inline constexpr Logical##Name##sConfig DEFAULT_LOGICAL_##NAME##S_CONFIG{false, 1};                       \
    ASCSIM_WITH_COUNT(                                                                                        \
        Logical##Name##s,                                                                                     \
        (const Logical##Name##sConfig& config = DEFAULT_LOGICAL_##NAME##S_CONFIG, class T, class U, class S), \
        (const LocalTensor<T>& dst, const U& src0, const S& src1),                                            \
        ASCSIM_ON_950(maths::logical<maths::Logic::NAME, config.scalarTensorIndex>(call, dst, src0, src1)))
ASCSIM_WITH_SCALAR(And, AND)
ASCSIM_WITH_SCALAR(Or, OR)
#undef ASCSIM_WITH_SCALAR

ASCSIM_REUSE_CONFIG(BitwiseNot, BITWISE_NOT)
ASCSIM_REUSE_CONFIG(LogicalNot, LOGICAL_NOT)
ASCSIM_REUSE_CONFIG(IsInf, IS_INF)
ASCSIM_REUSE_CONFIG(IsNan, IS_NAN)

#define ASCSIM_TESTED (const LocalTensor<T>& dst, const LocalTensor<U>& src)
ASCSIM_WITH_COUNT(BitwiseNot, (const BitwiseNotConfig& config = DEFAULT_BITWISE_NOT_CONFIG, class T), ASCSIM_ONE_SOURCE,
                  ASCSIM_ON_950(maths::invert(call, dst, src)))
ASCSIM_WITH_COUNT(LogicalNot, (const LogicalNotConfig& config = DEFAULT_LOGICAL_NOT_CONFIG, class T, class U),
                  ASCSIM_TESTED, ASCSIM_ON_950(maths::test_lanes<maths::Property::ZERO>(call, dst, src)))
ASCSIM_COUNTED(IsInf, (const IsInfConfig& config = DEFAULT_IS_INF_CONFIG, class T, class U), ASCSIM_TESTED,
               ASCSIM_ON_950(maths::test_lanes<maths::Property::INFINITE>(call, dst, src)))
ASCSIM_COUNTED(IsNan, (const IsNanConfig& config = DEFAULT_IS_NAN_CONFIG, class T, class U), ASCSIM_TESTED,
               ASCSIM_ON_950(maths::test_lanes<maths::Property::NOT_A_NUMBER>(call, dst, src)))
ASCSIM_WITH_COUNT(IsFinite, (class U, class T), ASCSIM_TESTED,
                  ASCSIM_ON_950(maths::test_lanes<maths::Property::FINITE>(call, dst, src)))
#undef ASCSIM_TESTED

ASCSIM_WITH_COUNT(Where, (class T, class U, class S, class V),
                  (const LocalTensor<T>& dst, const U& src0, const S& src1, const LocalTensor<V>& condition),
                  ASCSIM_ON_950(maths::choose(call, dst, src0, src1, condition)))

}  // namespace AscendC
