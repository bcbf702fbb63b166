// Names from the insides of the vendor's Matmul library that kernels use for work of their own.
#pragma once

#include "ascsim/cpp/libraries/matmul/job.h"

namespace AscendC {

namespace Impl {
constexpr int32_t QUEUE_DEPTH = 1, DOUBLE_SIZE = 2, MX_BASEK_FACTOR = 64;
constexpr FixpipeConfig CFG_ROW_MAJOR_UB = {CO2Layout::ROW_MAJOR, ascsim::IS_950};
constexpr FixpipeConfig CFG_NZ_UB = {CO2Layout::NZ, ascsim::IS_950};
}  // namespace Impl

enum class McgShfMode { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N, RESERVED };

template <class T, class U> constexpr bool IsSameTypeV = std::is_same_v<T, U>;
template <class T, class... Others> constexpr bool IsTypeOneOfV = (std::is_same_v<T, Others> || ...);

template <class T> constexpr T Ceil(T length, T unit) { return ascsim::matmul::parts(length, unit); }
template <class T> constexpr T CeilAlign(T length, T unit) { return ascsim::matmul::aligned(length, unit); }

// Operands of two different types get these, which have only 16 bits, as on a chip.
constexpr uint16_t CeilDiv(uint16_t length, uint16_t unit) { return Ceil<uint16_t>(length, unit); }
constexpr uint16_t CeilAlign(uint16_t length, uint16_t unit) { return CeilAlign<uint16_t>(length, unit); }

template <class T> constexpr int32_t AuxGetC0Size() { return ascsim::matmul::element_of<T>.in_block(); }

// The type of a matrix in L0A or L0B.
template <class T, bool IsMx = false> struct GetL0DataType {
    using Type = T;
};
template <> struct GetL0DataType<fp8_e5m2_t, true> {
    using Type = mx_fp8_e5m2_t;
};
template <> struct GetL0DataType<fp8_e4m3fn_t, true> {
    using Type = mx_fp8_e4m3_t;
};

template <class A, class B, const auto& Config> void CopyTiling(const TCubeTiling* in_gm, TCubeTiling& copy) {
    copy = *in_gm;
}

}  // namespace AscendC
