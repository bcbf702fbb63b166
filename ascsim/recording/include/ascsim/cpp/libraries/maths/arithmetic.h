// Signs, clamps, and sums of products.
#pragma once

#include "ascsim/cpp/libraries/maths/special.h"
#include "ascsim/cpp/libraries/maths/steps.h"

namespace ascsim::maths {

#if __NPU_ARCH__ == 3510

// An operand that is a tensor or a scalar.
template <class T> vector_unit::Source<T> source_of(Tensor<T> tensor) {
    return vector_unit::lanes_from(pointer_of(tensor));
}
template <class T> vector_unit::Source<T> source_of(const T& scalar) { return vector_unit::scalar(scalar); }

// Stores what `compute(first, second, third, mask)` makes of three sources, in `first`.
template <class T, class Second, class Third, class Compute>
void of_three(const Call& call, Tensor<T> dst, Tensor<T> src0, const Second& src1, const Third& src2, Compute compute) {
    vector_unit::Walk walk(vector_unit::counted(call.count), sizeof(T));
    vector_unit::Input<T> first(source_of(src0), "src0"), second(source_of(src1), "src1"),
        third(source_of(src2), "src2");
    while (walk.next_alike()) {
        first.read(walk), second.read(walk), third.read(walk);
        compute(first.lanes, second.lanes, third.lanes, walk.mask);
        walk.store(pointer_of(dst), first.lanes);
    }
}

template <class T, class Low, class High>
void clamp(const Call& call, Tensor<T> dst, Tensor<T> src, const Low& low, const High& high) {
    call.check_overlap(call.used("dst", dst), {call.used("src", src), call.used("min", low), call.used("max", high)});
    of_three(call, dst, src, low, high, [](auto& x, auto& least, auto& most, auto& mask) {
        Reg::Max(x, x, least, mask), Reg::Min(x, x, most, mask);
    });
}

template <class T> void multiply_add(const Call& call, Tensor<T> dst, Tensor<T> src0, Tensor<T> src1, Tensor<T> src2) {
    if (!SupportType<T, half, float>()) call.refuse_type();
    call.check_overlap(call.used("dst", dst),
                       {call.used("src0", src0), call.used("src1", src1), call.used("src2", src2)});
    of_three(call, dst, src0, src1, src2, [](auto&... operands) { Reg::MulDstAdd(operands...); });
}

#endif

template <class T> void sign(const Call& call, Tensor<T> dst, Tensor<T> src) {
#if __NPU_ARCH__ == 3510
    if constexpr (std::is_same_v<T, int64_t>) return clamp(call, dst, src, T(-1), T(1));
#endif
    // The first of the vendor's three parts holds two bit masks, and the other two follow those.
    Function function{"math_sign", {3, 2, sizeof(T)}, IS_950 ? InPlace::WORKS : InPlace::FAILS};
    function.is_exact = true;
    evaluate(call, dst, src, function);
}

template <vector_unit::WithScalar op, class T>
void clamp_one_side(const Call& call, Tensor<T> dst, Tensor<T> src, T bound) {
    call.check_overlap(call.used("dst", dst), {call.used("src", src)});
    vector_unit::run<op>(dst, src, bound, vector_unit::counted(call.count));
}

// `dst += factor * src`. It differs from the basic call where halves are widened to float.
template <class T, class U> void scaled_sum(const Call& call, Tensor<T> dst, Tensor<U> src, U factor) {
    call.check_overlap(call.used("dst", dst), {call.used("src", src)},
                       sizeof(T) == sizeof(U) ? InPlace::WORKS : InPlace::FAILS);
    if constexpr (std::is_same_v<T, U> && (IS_950 || sizeof(T) == 4)) {
        Axpy(dst, src, factor, call.count);
    } else {
        if (sizeof(U) != 2) call.refuse_type();
        auto formula = [=](auto& steps, auto& y, auto&, auto& x, auto& sum) {
#if __NPU_ARCH__ == 3510
            Reg::Axpy(sum, x, float(factor), steps.mask), y = sum;
#else
            steps.Muls(x, x, float(factor)), steps.Add(y, x, sum);
#endif
        };
        in_float(call, {{by_type<T>(1, 2)}}, formula, dst, src, dst);
    }
}

}  // namespace ascsim::maths

namespace AscendC {

enum class CLAMPMODE { CLAMP_MAX, CLAMP_MIN };
ASCSIM_REUSE_CONFIG(Clamp, CLAMP)
ASCSIM_REUSE_CONFIG(Fma, FMA)

ASCSIM_OF_ONE(Sign, (maths::sign(call, dst, src)))

// They ignore their scratch space, which stands before the scalar.
#define ASCSIM_CLAMP(NAME, OP)                                                                                        \
    ASCSIM_WITH_COUNT(NAME, ASCSIM_REUSING(), (const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<T> bound), \
                      (maths::clamp_one_side<vector_unit::WithScalar::OP>(call, dst, src, bound)))                    \
    ASCSIM_WITH_COUNT(                                                                                                \
        NAME, ASCSIM_REUSING(),                                                                                       \
        (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, PrimT<T> bound),          \
        (NAME(dst, src, bound, count)))
ASCSIM_CLAMP(ClampMax, Mins)
ASCSIM_CLAMP(ClampMin, Maxs)
#undef ASCSIM_CLAMP

ASCSIM_WITH_COUNT(Clamp, (const ClampConfig& config = DEFAULT_CLAMP_CONFIG, class T, class U, class S),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& min, const S& max),
                  ASCSIM_ON_950(maths::clamp(call, dst, src, min, max)))
ASCSIM_COUNTED(Fma, (const FmaConfig& config = DEFAULT_FMA_CONFIG, class T),
               (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                const LocalTensor<T>& src2),
               ASCSIM_ON_950(maths::multiply_add(call, dst, src0, src1, src2)))
ASCSIM_MATHS_OVERLOAD(Axpy, (class T, class U, bool isReuseSource = false),
                      (const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> factor,
                       const LocalTensor<uint8_t>& tmp, uint32_t count),
                      &tmp, count, (maths::scaled_sum(call, dst, src, factor)))

}  // namespace AscendC
