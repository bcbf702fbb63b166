// The sizes of the maths library's scratch space, as the vendor gives them.
#pragma once

#include <algorithm>

#include "ascsim/cpp/libraries/maths/angle_configs.h"
#include "ascsim/cpp/libraries/maths/cumsum_sizes.h"
#include "ascsim/cpp/tiling/shapes.h"
#include "tiling/platform/platform_ascendc.h"

namespace ascsim::maths {

using Shape = const AscendC::TensorShape&;
using Platform = const platform_ascendc::PlatformAscendC&;

// Most calls want some buffers of their source's size, and can do with a repeat for each.
inline void buffer_sizes(Shape shape, uint32_t type_size, uint32_t buffers, uint32_t& most, uint32_t& least) {
    least = buffers * AscendC::ONE_REPEAT_BYTE_SIZE;
    most = std::max<uint32_t>(least, buffers * type_size * shape.GetShapeSize());
}

// For the exact reduction of angles.
inline uint32_t reduction_size(Shape shape) {
    return 2 * sizeof(float) * AscendC::AlignUp(shape.GetShapeSize(), 32) + 32;
}
inline void reduction_factors(uint32_t type_size, uint32_t& buffers, uint32_t& extra) {
    buffers = type_size == 4 ? 2 : 4, extra = type_size == 4 ? 32 : 0;
}

// On A2 and A3. A scalar operand of 32 bits needs a buffer too.
inline uint32_t power_buffers(bool has_two_tensors, bool is_integer, uint32_t type_size) {
    return is_integer ? 7 - has_two_tensors : type_size == 4 ? 5 - has_two_tensors : 14;
}

}  // namespace ascsim::maths

namespace AscendC {

// `...` is a further parameter, which comes first.
#define ASCSIM_SIZES(NAME, ...)                                                                                   \
    inline void Get##NAME##MaxMinTmpSize(__VA_ARGS__ [[maybe_unused]] const TensorShape& shape,                   \
                                         [[maybe_unused]] uint32_t typeSize, [[maybe_unused]] bool isReuseSource, \
                                         uint32_t& most, uint32_t& least)
#define ASCSIM_FACTORS(NAME, ...)                                                                                 \
    inline void Get##NAME##TmpBufferFactorSize(__VA_ARGS__ [[maybe_unused]] uint32_t typeSize, uint32_t& buffers, \
                                               uint32_t& extra)

// By the number of buffers for float and for half.
#define ASCSIM_COUNT_BUFFERS(NAME, FLOAT, HALF, ...) \
    ASCSIM_FACTORS(NAME, __VA_ARGS__) { buffers = typeSize == 4 ? FLOAT : HALF, extra = 0; }
#define ASCSIM_BUFFERS(NAME, FLOAT, HALF, ...)                                                   \
    ASCSIM_COUNT_BUFFERS(NAME, FLOAT, HALF, __VA_ARGS__)                                         \
    ASCSIM_SIZES(NAME, __VA_ARGS__) {                                                            \
        ascsim::maths::buffer_sizes(shape, typeSize, typeSize == 4 ? FLOAT : HALF, most, least); \
    }

ASCSIM_BUFFERS(Acos, 2, 6)
ASCSIM_BUFFERS(Asin, 2, 6)
ASCSIM_BUFFERS(Asinh, 3, 3)
ASCSIM_BUFFERS(Atan, 5, 12)
ASCSIM_BUFFERS(Atanh, 1, 4)
ASCSIM_BUFFERS(Ceil, 1, 2)
ASCSIM_BUFFERS(Cosh, 2, 6)
ASCSIM_BUFFERS(Erf, 3, 8)
ASCSIM_BUFFERS(Erfc, 7, 16)
ASCSIM_BUFFERS(Floor, 0, 2)
ASCSIM_BUFFERS(Fmod, 1, 8)
ASCSIM_BUFFERS(Frac, 0, 4)
ASCSIM_BUFFERS(Hypot, 0, 0)
ASCSIM_BUFFERS(Log, 0, 0)
ASCSIM_BUFFERS(Log10, 0, 0)
ASCSIM_BUFFERS(Sign, 3, 3)
ASCSIM_BUFFERS(Sinh, 1, 4)
ASCSIM_BUFFERS(Tan, 4, 10)
ASCSIM_BUFFERS(Tanh, 1, 4)
ASCSIM_BUFFERS(Trunc, 1, 2)
ASCSIM_BUFFERS(Xor, 1, 1)
ASCSIM_BUFFERS(Round, 0, !ascsim::IS_950, ascsim::maths::Platform, )

// The 950's own calls work in registers.
#define ASCSIM_NO_BUFFERS(NAME) ASCSIM_BUFFERS(NAME, 0, 0, ascsim::maths::Platform, )
ASCSIM_NO_BUFFERS(BitwiseAnd)
ASCSIM_NO_BUFFERS(BitwiseNot)
ASCSIM_NO_BUFFERS(BitwiseOr)
ASCSIM_NO_BUFFERS(BitwiseXor)
ASCSIM_NO_BUFFERS(Fma)
ASCSIM_NO_BUFFERS(IsInf)
ASCSIM_NO_BUFFERS(IsNan)
ASCSIM_NO_BUFFERS(LogicalAnd)
ASCSIM_NO_BUFFERS(LogicalAnds)
ASCSIM_NO_BUFFERS(LogicalNot)
ASCSIM_NO_BUFFERS(LogicalOr)
ASCSIM_NO_BUFFERS(LogicalOrs)
ASCSIM_NO_BUFFERS(LogicalXor)
ASCSIM_NO_BUFFERS(Rint)
ASCSIM_NO_BUFFERS(Where)

#define ASCSIM_ANGLES(NAME)                                                                                          \
    ASCSIM_COUNT_BUFFERS(NAME, 3, 8)                                                                                 \
    ASCSIM_SIZES(NAME) {                                                                                             \
        ascsim::maths::buffer_sizes(shape, typeSize, typeSize == 4 ? 3 - isReuseSource : 8, most, least);            \
    }                                                                                                                \
    ASCSIM_SIZES(NAME, const NAME##Config& config, ) {                                                               \
        most = least = config.algo == NAME##Algo::RADIAN_REDUCTION ? ascsim::maths::reduction_size(shape) : 0;       \
    }                                                                                                                \
    ASCSIM_FACTORS(NAME, const NAME##Config& config, ) {                                                             \
        buffers = extra = 0;                                                                                         \
        if (config.algo == NAME##Algo::RADIAN_REDUCTION) ascsim::maths::reduction_factors(typeSize, buffers, extra); \
    }
ASCSIM_ANGLES(Cos)
ASCSIM_ANGLES(Sin)

ASCSIM_SIZES(SinCos, ascsim::maths::Platform, ) { most = least = ascsim::maths::reduction_size(shape); }
ASCSIM_FACTORS(SinCos, ascsim::maths::Platform, ) { ascsim::maths::reduction_factors(typeSize, buffers, extra); }

ASCSIM_COUNT_BUFFERS(Acosh, 1, 2)
ASCSIM_SIZES(Acosh) {
    uint32_t buffers = typeSize == 4 ? 1 : 2;
    least = buffers * ONE_REPEAT_BYTE_SIZE;
    most = typeSize * std::max<uint32_t>(buffers * shape.GetShapeSize(), ONE_REPEAT_BYTE_SIZE);
}

ASCSIM_COUNT_BUFFERS(Axpy, 1, 4)
ASCSIM_SIZES(Axpy) { ascsim::maths::buffer_sizes(shape, typeSize, typeSize == 4 ? 0 : 4, most, least); }

ASCSIM_COUNT_BUFFERS(Clamp, 1, 1)
ASCSIM_SIZES(Clamp) { least = typeSize == 4 ? 64 : 128, most = std::max<uint32_t>(least, shape.GetShapeSize()); }

ASCSIM_COUNT_BUFFERS(Log2, 0, 2)
ASCSIM_SIZES(Log2) { ascsim::maths::buffer_sizes(shape, sizeof(float), typeSize == 2, most, least); }

ASCSIM_COUNT_BUFFERS(Exp, 3, 8)
inline bool GetExpMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                                uint32_t& least) {
    ascsim::maths::buffer_sizes(shape, sizeof(float), typeSize == 4 ? 3 - isReuseSource : 4, most, least);
    return true;
}

ASCSIM_COUNT_BUFFERS(Lgamma, 8, 13)
ASCSIM_SIZES(Lgamma) {
    ascsim::maths::buffer_sizes(shape, typeSize, typeSize == 4 ? 8 - isReuseSource : 26, most, least);
    if (ascsim::IS_950) most = least = shape.GetShapeSize() * sizeof(float);
}

ASCSIM_COUNT_BUFFERS(Digamma, (ascsim::IS_950 ? 0 : 7), (ascsim::IS_950 ? 4 : 16))
ASCSIM_SIZES(Digamma) {
    uint32_t buffers, extra;
    GetDigammaTmpBufferFactorSize(typeSize, buffers, extra);
    ascsim::maths::buffer_sizes(shape, typeSize, buffers - (!ascsim::IS_950 && typeSize == 4 && isReuseSource), most,
                                least);
    if (ascsim::IS_950) least = most;
}

#undef ASCSIM_ANGLES
#undef ASCSIM_NO_BUFFERS
#undef ASCSIM_BUFFERS
#undef ASCSIM_COUNT_BUFFERS
#undef ASCSIM_FACTORS
#undef ASCSIM_SIZES

inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool typeIsInt, uint32_t typeSize,
                                        uint32_t& buffers, uint32_t& extra) {
    buffers = ascsim::maths::power_buffers(baseIsTensor && exponentIsTensor, typeIsInt, typeSize);
    extra = typeIsInt || ascsim::IS_950 ? 0 : ONE_REPEAT_BYTE_SIZE;
    if (ascsim::IS_950) buffers = typeIsInt ? 0 : typeSize == 4 ? 3 : 6;
}

// The shape {1} stands for a scalar.
inline void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool typeIsInt,
                                  uint32_t typeSize, bool, uint32_t& most, uint32_t& least) {
    auto is_tensor = [](const TensorShape& shape) { return shape.GetDimNum() != 1 || shape.GetDim(0) != 1; };
    uint32_t count = std::max<int64_t>((is_tensor(base) ? base : exponent).GetShapeSize(), 1), buffers, extra;
    GetPowerTmpBufferFactorSize(is_tensor(base), is_tensor(exponent), typeIsInt, typeSize, buffers, extra);
    least = buffers * (typeSize == 4 || typeIsInt ? 256 : 128) + extra;
    most = buffers * count * typeSize + extra;
    if (ascsim::IS_950) least = most;
    most = std::max(most, least);
}

inline void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isLastAxis, bool, uint32_t& most,
                                   uint32_t& least) {
    using ascsim::maths::cumsum_bytes;
    most = cumsum_bytes(shape.GetDim(0), shape.GetDim(1), typeSize, isLastAxis);
    least = isLastAxis ? cumsum_bytes(ascsim::maths::CUMSUM_ROWS, shape.GetDim(1), typeSize, true) : most;
}

}  // namespace AscendC
