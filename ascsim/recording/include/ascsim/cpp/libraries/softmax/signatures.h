// The public forms of the forward calls.
//
// The statistics have the type S, which is that of the matrix, or float beside half. Where they differ, the vendor's
// forms ignore the first template argument. So the matrix has a type U of its own, and T only holds that place.
#pragma once

#include "ascsim/cpp/libraries/softmax/forward.h"

namespace AscendC {

// `...` are further template parameters, before the usual ones.
#define ASCSIM_WITH_OPTIONS(...)                                                                    \
    template <class T = void, ##__VA_ARGS__, bool isReuseSource = false, bool isBasicBlock = false, \
              bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class U, class S>

// Each call has a form with scratch space and one without. `...` is that parameter, and SCRATCH its argument.
#define ASCSIM_FORWARD_CALLS(SCRATCH, ...)                                                                             \
    ASCSIM_WITH_OPTIONS()                                                                                              \
    void SoftMax(const LocalTensor<U>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,                      \
                 const LocalTensor<U>& src, ##__VA_ARGS__, const SoftMaxTiling& tiling,                                \
                 const SoftMaxShapeInfo& shape = {}) {                                                                 \
        ascsim::softmax::plain<U, S>(dst, {&sum, &max}, src, SCRATCH, tiling, shape,                                   \
                                     {isDataFormatNZ, isBasicBlock, false, config});                                   \
    }                                                                                                                  \
                                                                                                                       \
    template <class T, bool isReuseSource = false, bool isBasicBlock = false,                                          \
              const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                                       \
    void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, ##__VA_ARGS__, const SoftMaxTiling& tiling,     \
                 const SoftMaxShapeInfo& shape = {}) {                                                                 \
        ascsim::softmax::plain<T, T>(dst, {}, src, SCRATCH, tiling, shape,                                             \
                                     {false, ascsim::IS_950 && isBasicBlock, false, config}, isReuseSource);           \
    }                                                                                                                  \
                                                                                                                       \
    ASCSIM_WITH_OPTIONS()                                                                                              \
    void SimpleSoftMax(const LocalTensor<U>& dst, const LocalTensor<S>& inSum, const LocalTensor<S>& inMax,            \
                       const LocalTensor<U>& src, ##__VA_ARGS__, const SoftMaxTiling& tiling,                          \
                       const SoftMaxShapeInfo& shape = {}) {                                                           \
        ascsim::softmax::simple(dst, inSum, inMax, src, SCRATCH, tiling, shape, {isDataFormatNZ, isBasicBlock});       \
    }                                                                                                                  \
                                                                                                                       \
    template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, class U, class S>                 \
    void SoftmaxFlash(const LocalTensor<U>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,                 \
                      const LocalTensor<U>& src, const LocalTensor<U>& expMax, const LocalTensor<S>& inSum,            \
                      const LocalTensor<S>& inMax, ##__VA_ARGS__, const SoftMaxTiling& tiling, bool isUpdate = false,  \
                      const SoftMaxShapeInfo& shape = {}) {                                                            \
        ascsim::softmax::flash<U, S>(dst, {&sum, &max, &expMax, &inSum, &inMax}, src, SCRATCH, tiling, shape,          \
                                     isUpdate, isBasicBlock);                                                          \
    }                                                                                                                  \
                                                                                                                       \
    ASCSIM_WITH_OPTIONS(bool isUpdate = false)                                                                         \
    void SoftmaxFlashV2(const LocalTensor<U>& dst, const LocalTensor<S>& expSum, const LocalTensor<S>& max,            \
                        const LocalTensor<U>& src, const LocalTensor<U>& expMax, const LocalTensor<S>& inExpSum,       \
                        const LocalTensor<S>& inMax, ##__VA_ARGS__, const SoftMaxTiling& tiling,                       \
                        const SoftMaxShapeInfo& shape = {}) {                                                          \
        ascsim::softmax::flash_v2<U, S>(dst, {&expSum, &max, &expMax, &inExpSum, &inMax}, src, SCRATCH, tiling, shape, \
                                        isUpdate, {isDataFormatNZ, isBasicBlock, false, config});                      \
    }                                                                                                                  \
                                                                                                                       \
    template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,                   \
              bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                          \
    void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& outReduceMax, const LocalTensor<T>& expSum,   \
                        const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,            \
                        const LocalTensor<T>& inExpSum, const LocalTensor<T>& inMax, ##__VA_ARGS__,                    \
                        const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {                             \
        ascsim::softmax::flash_v2<T, T>(dst, {&expSum, &max, &expMax, &inExpSum, &inMax, &outReduceMax}, src, SCRATCH, \
                                        tiling, shape, isUpdate, {false, isBasicBlock, false, config});                \
    }

ASCSIM_FORWARD_CALLS(scratch, const LocalTensor<uint8_t>& scratch)
ASCSIM_FORWARD_CALLS(ascsim::formulas::on_stack())

#undef ASCSIM_FORWARD_CALLS
#undef ASCSIM_WITH_OPTIONS

// The logarithms are to the base 10. It makes its own tiling.
template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch, const LogSoftMaxTiling&,
                const SoftMaxShapeInfo& shape = {}) {
    using namespace ascsim::softmax;
    if (!ascsim::runs_on_vector()) return;
    Call<T> call("LogSoftMax", src, shape, {}, {isDataFormatNZ});
    run<T, T>(call, Result::LOGARITHMS, dst, src, {&sum, &max}, scratch, plain_sizes(call), "GetLogSoftMaxMinTmpSize");
}

// Fills with `to` each row whose maximum has the bits `from`, and returns whether there was one.
template <class T, class S, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& results, const LocalTensor<S>& max, uint32_t from, T to,
                      const SoftMaxShapeInfo& shape) {
    using namespace ascsim::softmax;
    using Bits = vector_unit::Word<S>;
    if (!ascsim::runs_on_vector()) return false;
    if (ascsim::IS_950 && isDataFormatNZ) ascsim::not_simulated("`AdjustSoftMaxRes` in NZ on the 950");
    if (!ascsim::IS_950) SetMaskNorm(), ResetMask();
    uint32_t spacing = stepSizeMode && !isDataFormatNZ ? 1 : per_block<S>;
    uint32_t width = isDataFormatNZ ? FRACTAL_COLUMNS : shape.srcK;
    bool is_found = false;
    ascsim::set_and_wait(HardEvent::V_S);
    for (uint32_t row = 0; row < shape.srcM; ++row) {
        if (max.template ReinterpretCast<Bits>().GetValue(row * spacing) != Bits(from)) continue;
        is_found = true;
        for (uint32_t column = 0; column < shape.srcK; column += width) {
            Duplicate(results[column * shape.srcM + row * width], to, width);
        }
    }
    if (ascsim::IS_950 && is_found) ascsim::set_and_wait(HardEvent::V_S);
    return is_found;
}

}  // namespace AscendC
