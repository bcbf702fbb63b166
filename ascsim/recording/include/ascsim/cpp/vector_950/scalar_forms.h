// The 950's calls with a scalar on either side. The scalar may also be the first element of a tensor.
#pragma once

#include "ascsim/cpp/vector_950/compare.h"

namespace AscendC {

struct BinaryDefaultType {};
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;  // of two tensors, the one that holds the scalar
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{1};

}  // namespace AscendC

namespace ascsim::vector_unit {

using AscendC::BinaryConfig;

template <class> constexpr bool is_tensor = false;
template <class T> constexpr bool is_tensor<AscendC::LocalTensor<T>> = true;

// A call that vector/ has too is left to it, unless its template arguments are those of this header.
inline constexpr BinaryConfig NO_CONFIG{-1};
template <class T, const BinaryConfig& config>
constexpr bool is_configured = std::is_same_v<T, AscendC::BinaryDefaultType> || config.scalarTensorIndex >= 0;

// The two sources of a call. Whichever is no scalar has `strides`.
template <class A, class B> struct ScalarPair {
    static_assert(is_tensor<A> || is_tensor<B>, "one of the sources must be a tensor");
    using Element = std::remove_pointer_t<decltype(pointer_of(std::declval<std::conditional_t<is_tensor<A>, A, B>>()))>;
    bool is_scalar_first;
    Source<Element> first, second;

    ScalarPair(const A& a, const B& b, const BinaryConfig& config, Strides strides0, Strides strides1)
        : is_scalar_first(!is_tensor<A> || (is_tensor<B> && config.scalarTensorIndex == 0)),
          first(source_of(a, is_scalar_first, strides0)),
          second(source_of(b, !is_scalar_first, strides1)) {}

    template <class S> static Source<Element> source_of(const S& operand, bool is_scalar, Strides strides) {
        if constexpr (is_tensor<S>) {
            return is_scalar ? element_at(pointer_of(operand)) : lanes_from(pointer_of(operand), strides);
        } else {
            return scalar(Element(operand));
        }
    }
};

template <Binary op, class T, class A, class B>
void run_with_scalar(Tensor<T> dst, const A& a, const B& b, const BinaryConfig& config, const Lanes& lanes) {
    if (!runs<T>(lanes)) return;
    ScalarPair<A, B> pair(a, b, config, lanes.src0, lanes.src0);
    binary_of<op>(pointer_of(dst), pair.first, pair.second, lanes);
}

template <class T, class A, class B>
void run_compares(Tensor<T> dst, const A& a, const B& b, CMPMODE mode, const BinaryConfig& config, const Lanes& lanes) {
    if (!runs<typename ScalarPair<A, B>::Element>(lanes)) return;
    ScalarPair<A, B> pair(a, b, config, lanes.src0, lanes.src0);
    compare_of(pointer_of(dst), pair.first, pair.second, mode, lanes);
}

template <class T, class U, class A, class B>
void run_select(Tensor<T> dst, Tensor<U> bits, const A& a, const B& b, const BinaryConfig& config, const Lanes& lanes) {
    if (!runs<T>(lanes)) return;
    ScalarPair<A, B> pair(a, b, config, lanes.src0, lanes.src1);
    select_of(pointer_of(dst), pointer_of(bits), pair.first, pair.second, false, lanes);
}

}  // namespace ascsim::vector_unit

namespace AscendC {

// The end of a template's head, for a call that exists where `CONDITION` holds.
#define ASCSIM_EITHER_SIDE(CONDITION)                                               \
    const BinaryConfig &config = vector_unit::NO_CONFIG, class D, class A, class B, \
                       std::enable_if_t < (CONDITION) || vector_unit::is_configured<T, config>, int > = 0

#define ASCSIM_SCALAR_FORMS(NAME, OP, CONDITION)                                                                     \
    template <class T = void, bool isSetMask = true, ASCSIM_EITHER_SIDE(CONDITION)>                                  \
    void NAME(const LocalTensor<D>& dst, const A& src0, const B& src1, vector_unit::Mask mask, uint8_t repeatTime,   \
              const UnaryRepeatParams& strides) {                                                                    \
        vector_unit::run_with_scalar<vector_unit::Binary::OP>(dst, src0, src1, config,                               \
                                                              repeated(mask, isSetMask, repeatTime, strides));       \
    }                                                                                                                \
    template <class T = void, bool isSetMask = true, ASCSIM_EITHER_SIDE(CONDITION)>                                  \
    void NAME(const LocalTensor<D>& dst, const A& src0, const B& src1, const int32_t& count) {                       \
        vector_unit::run_with_scalar<vector_unit::Binary::OP>(dst, src0, src1, config, vector_unit::counted(count)); \
    }
ASCSIM_SCALAR_FORMS(Adds, Add, vector_unit::is_tensor<B>)
ASCSIM_SCALAR_FORMS(Muls, Mul, vector_unit::is_tensor<B>)
ASCSIM_SCALAR_FORMS(Maxs, Max, vector_unit::is_tensor<B>)
ASCSIM_SCALAR_FORMS(Mins, Min, vector_unit::is_tensor<B>)
ASCSIM_SCALAR_FORMS(Subs, Sub, true)
ASCSIM_SCALAR_FORMS(Divs, Div, true)
ASCSIM_SCALAR_FORMS(Ands, And, true)
ASCSIM_SCALAR_FORMS(Ors, Or, true)
#undef ASCSIM_SCALAR_FORMS

#define ASCSIM_COMPARE_SCALAR(NAME)                                                                               \
    template <class T = void, class = void, bool isSetMask = true, ASCSIM_EITHER_SIDE(vector_unit::is_tensor<B>)> \
    void NAME(const LocalTensor<D>& dst, const A& src0, const B& src1, CMPMODE mode, vector_unit::Mask mask,      \
              uint8_t repeatTime, const UnaryRepeatParams& strides) {                                             \
        vector_unit::run_compares(dst, src0, src1, mode, config, repeated(mask, isSetMask, repeatTime, strides)); \
    }                                                                                                             \
    template <class T = void, class = void, bool isSetMask = true, ASCSIM_EITHER_SIDE(vector_unit::is_tensor<B>)> \
    void NAME(const LocalTensor<D>& dst, const A& src0, const B& src1, CMPMODE mode, uint32_t count) {            \
        vector_unit::run_compares(dst, src0, src1, mode, config, vector_unit::counted(count));                    \
    }
ASCSIM_COMPARE_SCALAR(Compares)
ASCSIM_COMPARE_SCALAR(CompareScalar)
#undef ASCSIM_COMPARE_SCALAR

template <class T = void, class = void, bool isSetMask = true, ASCSIM_EITHER_SIDE(!vector_unit::is_tensor<A>), class U>
void Select(const LocalTensor<D>& dst, const LocalTensor<U>& bits, const A& src0, const B& src1, SELMODE,
            vector_unit::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& strides) {
    vector_unit::run_select(dst, bits, src0, src1, config, repeated(mask, true, repeatTime, strides));
}

template <class T = void, class = void, ASCSIM_EITHER_SIDE(!vector_unit::is_tensor<A>), class U>
void Select(const LocalTensor<D>& dst, const LocalTensor<U>& bits, const A& src0, const B& src1, SELMODE,
            uint32_t count) {
    vector_unit::run_select(dst, bits, src0, src1, config, vector_unit::counted(count));
}

template <class T = void, class = void, ASCSIM_EITHER_SIDE(true)>
void MulsCast(const LocalTensor<D>& dst, const A& src0, const B& src1, uint32_t count) {
    using namespace vector_unit;
    if (!runs<float>(counted(count))) return;
    ScalarPair<A, B> pair(src0, src1, config, {}, {});
    const auto& factor = pair.is_scalar_first ? pair.first : pair.second;
    float value = factor.start ? *factor.start : factor.value;  // the instruction takes it from the scalar unit
    transform(ascsim::pointer_of(dst), (pair.is_scalar_first ? pair.second : pair.first).start, counted(count),
              [value](auto& result, auto& source, auto& mask) { Reg::MulsCast(result, source, value, mask); });
}

template <class T = void, class = void, ASCSIM_EITHER_SIDE(true)>
void FusedMulsCast(const LocalTensor<D>& dst, const A& src0, const B& src1, uint32_t count) {
    MulsCast<T, void, config>(dst, src0, src1, count);
}
#undef ASCSIM_EITHER_SIDE

}  // namespace AscendC
