// The calls that work lane by lane.
//
// Operators pass these around as function pointers, so they must match the API's parameter types exactly. One overload
// stands for both the mask and the bit-mask form, and deduces which.
#pragma once

#include "ascsim/cpp/vector/algorithms.h"
#include "ascsim/cpp/vector/back_end.h"

namespace ascsim::vector_unit {

template <class T> using Tensor = const AscendC::LocalTensor<T>&;

template <Unary op, int algorithm, class T> void run(Tensor<T> dst, Tensor<T> src, const Lanes& lanes) {
    if (runs<T>(lanes)) unary<op, algorithm>(pointer_of(dst), pointer_of(src), lanes);
}

template <Binary op, int algorithm, class T, class U>
void run(Tensor<T> dst, Tensor<U> src0, Tensor<U> src1, const Lanes& lanes) {
    if (runs<T, U>(lanes)) binary<op, algorithm>(pointer_of(dst), pointer_of(src0), pointer_of(src1), lanes);
}

template <WithScalar op, class T, class U>
void run(Tensor<T> dst, Tensor<U> src, AscendC::PrimT<U> value, const Lanes& lanes) {
    if (runs<T, U>(lanes)) with_scalar<op>(pointer_of(dst), pointer_of(src), value, lanes);
}

}  // namespace ascsim::vector_unit

namespace AscendC {

#define ASCSIM_EITHER_MASK \
    class Mask = uint64_t, std::enable_if_t<std::is_convertible_v<Mask, vector_unit::Mask>, int> = 0

// `...` is a further template parameter, with which `ALGORITHM` is computed.
#define ASCSIM_UNARY(NAME, ALGORITHM, ...)                                                            \
    template <class T, bool isSetMask = true, ##__VA_ARGS__, ASCSIM_EITHER_MASK>                      \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,    \
              const UnaryRepeatParams& strides) {                                                     \
        vector_unit::run<vector_unit::Unary::NAME, ALGORITHM>(                                        \
            dst, src, vector_unit::repeated(mask, isSetMask, repeatTime, strides));                   \
    }                                                                                                 \
    template <class T, ##__VA_ARGS__>                                                                 \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {           \
        vector_unit::run<vector_unit::Unary::NAME, ALGORITHM>(dst, src, vector_unit::counted(count)); \
    }

#define ASCSIM_BINARY(NAME, OP, ALGORITHM, ...)                                                             \
    template <class T, bool isSetMask = true, ##__VA_ARGS__, ASCSIM_EITHER_MASK>                            \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask, \
              uint8_t repeatTime, const BinaryRepeatParams& strides) {                                      \
        vector_unit::run<vector_unit::Binary::OP, ALGORITHM>(                                               \
            dst, src0, src1, vector_unit::repeated(mask, isSetMask, repeatTime, strides));                  \
    }                                                                                                       \
    template <class T, ##__VA_ARGS__>                                                                       \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,            \
              const int32_t& count) {                                                                       \
        vector_unit::run<vector_unit::Binary::OP, ALGORITHM>(dst, src0, src1, vector_unit::counted(count)); \
    }

// The sources have another type than `dst`.
#define ASCSIM_MIXED_BINARY(NAME, OP, COUNT)                                                                       \
    template <class T, class U, bool isSetMask = true, ASCSIM_EITHER_MASK>                                         \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, Mask mask,        \
              uint8_t repeatTime, const BinaryRepeatParams& strides) {                                             \
        vector_unit::run<vector_unit::Binary::OP, 0>(dst, src0, src1,                                              \
                                                     vector_unit::repeated(mask, isSetMask, repeatTime, strides)); \
    }                                                                                                              \
    template <class T, class U>                                                                                    \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, COUNT count) {    \
        vector_unit::run<vector_unit::Binary::OP, 0>(dst, src0, src1, vector_unit::counted(count));                \
    }

// `...` is a further template parameter, before `isSetMask`.
#define ASCSIM_SCALAR_FORMS(NAME, ...)                                                                                \
    template <class T, ##__VA_ARGS__, bool isSetMask = true, ASCSIM_EITHER_MASK>                                      \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, Mask mask,                 \
              uint8_t repeatTime, const UnaryRepeatParams& strides) {                                                 \
        vector_unit::run<vector_unit::WithScalar::NAME>(dst, src, value,                                              \
                                                        vector_unit::repeated(mask, isSetMask, repeatTime, strides)); \
    }                                                                                                                 \
    template <class T, ##__VA_ARGS__, bool isSetMask = true>                                                          \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, const int32_t& count) {    \
        vector_unit::run<vector_unit::WithScalar::NAME>(dst, src, value, vector_unit::counted(count, isSetMask));     \
    }

// A caller may also name the scalar's type, as in `Adds<half, half, false>`.
#define ASCSIM_WITH_SCALAR(NAME) ASCSIM_SCALAR_FORMS(NAME) ASCSIM_SCALAR_FORMS(NAME, class Scalar)

ASCSIM_UNARY(Abs, 0)
ASCSIM_UNARY(Not, 0)
ASCSIM_UNARY(Relu, 0)
#if __NPU_ARCH__ == 3510
ASCSIM_UNARY(Exp, int(config.algo), const ExpConfig& config = DEFAULT_EXP_CONFIG)
ASCSIM_UNARY(Ln, int(config.algo), const LnConfig& config = DEFAULT_LN_CONFIG)
ASCSIM_UNARY(Reciprocal, int(config.algo), const ReciprocalConfig& config = DEFAULT_RECIPROCAL_CONFIG)
ASCSIM_UNARY(Rsqrt, int(config.algo), const RsqrtConfig& config = DEFAULT_RSQRT_CONFIG)
ASCSIM_UNARY(Sqrt, int(config.algo), const SqrtConfig& config = DEFAULT_SQRT_CONFIG)
ASCSIM_BINARY(Div, Div, int(config.algo), const DivConfig& config = DEFAULT_DIV_CONFIG)
#else
ASCSIM_UNARY(Exp, 0)
ASCSIM_UNARY(Ln, 0)
ASCSIM_UNARY(Reciprocal, 0)
ASCSIM_UNARY(Rsqrt, 0)
ASCSIM_UNARY(Sqrt, 0)
ASCSIM_BINARY(Div, Div, 0)
#endif

ASCSIM_BINARY(Add, Add, 0)
ASCSIM_BINARY(Sub, Sub, 0)
ASCSIM_BINARY(Mul, Mul, 0)
ASCSIM_BINARY(Max, Max, 0)
ASCSIM_BINARY(Min, Min, 0)
ASCSIM_BINARY(And, And, 0)
ASCSIM_BINARY(Or, Or, 0)
ASCSIM_BINARY(AddRelu, AddRelu, 0)
ASCSIM_BINARY(SubRelu, SubRelu, 0)
ASCSIM_BINARY(FusedMulAdd, FusedMulAdd, 0)
ASCSIM_BINARY(MulAddRelu, MulAddRelu, 0)
ASCSIM_BINARY(FusedMulAddRelu, MulAddRelu, 0)

ASCSIM_MIXED_BINARY(MulAddDst, MulAddDst, const int32_t&)
ASCSIM_MIXED_BINARY(AddDeqRelu, AddDeqRelu, const int32_t&)
ASCSIM_MIXED_BINARY(AddReluCast, AddRelu, uint32_t)
ASCSIM_MIXED_BINARY(SubReluCast, SubRelu, uint32_t)
ASCSIM_MIXED_BINARY(MulCast, MulCast, uint32_t)

ASCSIM_WITH_SCALAR(Adds)
ASCSIM_WITH_SCALAR(Muls)
ASCSIM_WITH_SCALAR(Maxs)
ASCSIM_WITH_SCALAR(Mins)
ASCSIM_WITH_SCALAR(LeakyRelu)
ASCSIM_WITH_SCALAR(ShiftLeft)
ASCSIM_WITH_SCALAR(ShiftRight)

#undef ASCSIM_EITHER_MASK
#undef ASCSIM_UNARY
#undef ASCSIM_BINARY
#undef ASCSIM_MIXED_BINARY
#undef ASCSIM_SCALAR_FORMS
#undef ASCSIM_WITH_SCALAR

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                vector_unit::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& strides) {
    vector_unit::run<vector_unit::Binary::AddDeqRelu, 0>(dst, src0, src1,
                                                         repeated(mask, isSetMask, repeatTime, strides));
}

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, vector_unit::Mask mask,
                uint8_t repeatTime, const UnaryRepeatParams& strides, bool roundEn) {
    auto lanes = repeated(mask, isSetMask, repeatTime, strides);
    if (roundEn) return vector_unit::run<vector_unit::WithScalar::ShiftRightRounding>(dst, src, value, lanes);
    vector_unit::run<vector_unit::WithScalar::ShiftRight>(dst, src, value, lanes);
}

template <class T, class Scalar, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, vector_unit::Mask mask,
                uint8_t repeatTime, const UnaryRepeatParams& strides, bool roundEn) {
    ShiftRight<T, isSetMask>(dst, src, value, mask, repeatTime, strides, roundEn);
}

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const PrimT<U>& value, vector_unit::Mask mask,
          uint8_t repeatTime, const UnaryRepeatParams& strides) {
    vector_unit::run<vector_unit::WithScalar::Axpy>(dst, src, value, repeated(mask, isSetMask, repeatTime, strides));
}

template <class T, class U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const PrimT<U>& value, const int32_t& count) {
    vector_unit::run<vector_unit::WithScalar::Axpy>(dst, src, value, vector_unit::counted(count));
}

}  // namespace AscendC
