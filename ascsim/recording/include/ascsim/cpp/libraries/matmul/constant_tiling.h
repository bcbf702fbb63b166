// Tilings that are made while the kernel is compiled.
#pragma once

#include "ascsim/cpp/framework/std.h"
#include "ascsim/cpp/libraries/matmul/types.h"
#include "kernel_tiling/kernel_tiling.h"

// clang-format off
#define ASCSIM_CONSTANT_FIELDS(X) \
    X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM) X(baseN) X(baseK) \
    X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength) X(iterateOrder) X(shareMode) X(shareL1Size) \
    X(shareL0CSize) X(shareUbSize) X(stepKa) X(stepKb) X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) \
    X(dbL0C) X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) X(ALayoutInfoG) X(ALayoutInfoD) X(BLayoutInfoB) \
    X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD) X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) \
    X(CLayoutInfoG) X(CLayoutInfoS2) X(BatchNum) X(mxTypePara)
// clang-format on

// A field that is -1 comes from the tiling that the object gets at run time.
struct MatmulApiStaticTiling {
#define ASCSIM_FIELD(name) int32_t name = -1;
    ASCSIM_CONSTANT_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
    MatmulConfig cfg = CFG_NORM;
};

namespace ascsim::matmul {

template <class Number> constexpr Number parts(Number length, int64_t unit) { return (length + unit - 1) / unit; }
template <class Number> constexpr Number aligned(Number length, int64_t unit) { return parts(length, unit) * unit; }

// Returns whether the configuration has a constant tiling.
inline bool add_constants(TCubeTiling&, const MatmulConfig&) { return false; }
inline bool add_constants(TCubeTiling& tiling, const MatmulApiStaticTiling& constants) {
#define ASCSIM_FIELD(name) \
    if (constants.name != -1) tiling.name = constants.name;
    ASCSIM_CONSTANT_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
    return true;
}
#undef ASCSIM_CONSTANT_FIELDS

template <class Type> constexpr int32_t base_block_bytes(int32_t outer, int32_t k) {
    return aligned(outer, 16) * aligned(k, 16) * bits_of<typename Type::T> / 8;
}

template <class A, class B>
constexpr MatmulApiStaticTiling with_base_blocks(const MatmulConfig& config, int32_t m, int32_t n, int32_t k) {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    if (!m || !n || !k) return tiling;
    tiling.baseM = m, tiling.baseN = n, tiling.baseK = k, tiling.isBias = config.enableSetBias;
    tiling.dbL0A = 2 * base_block_bytes<A>(m, k) <= int32_t(AscendC::TOTAL_L0A_SIZE) ? 2 : 1;
    tiling.dbL0B = 2 * base_block_bytes<B>(n, k) <= int32_t(AscendC::TOTAL_L0B_SIZE) ? 2 : 1;
    return tiling;
}

// Fills in what follows from the base blocks, the steps and the depths.
template <class A, class B>
constexpr MatmulApiStaticTiling with_shape(MatmulApiStaticTiling tiling, int32_t m, int32_t n, int32_t ka, int32_t kb) {
    tiling.M = tiling.singleCoreM = m, tiling.N = tiling.singleCoreN = n;
    tiling.Ka = tiling.singleCoreK = ka, tiling.Kb = kb;
    tiling.dbL0C = 1, tiling.transLength = tiling.shareMode = tiling.shareUbSize = 0;
    tiling.shareL0CSize = tiling.baseM * tiling.baseN * sizeof(float);
    tiling.shareL1Size = tiling.depthA1 * base_block_bytes<A>(tiling.baseM, tiling.baseK) +
                         tiling.depthB1 * base_block_bytes<B>(tiling.baseN, tiling.baseK);
    if (AscendC::HasScalePosition<A>::value)
        tiling.mxTypePara = 0x01010101;  // as many scales in L1 as the matrices need
    return tiling;
}

// For the shapes of the second `GetMatmulApiTiling`: M, N, K, and maybe another K for B.
template <class Shape, size_t Axis> constexpr int32_t extent() {
    constexpr size_t at = Axis < AscendC::Std::tuple_size<Shape>::value ? Axis : Axis - 1;
    return AscendC::Std::tuple_element<at, Shape>::type::value;
}

}  // namespace ascsim::matmul

namespace AscendC {

namespace Impl {
constexpr int32_t L1_SIZE = 512 * 1024;
}

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }
template <class Config> constexpr bool DoMatmulNorm(const Config& config) { return ToMatmulConfig(config).doNorm; }
template <class Config> constexpr bool DoMatmulMDL(const Config& config) {
    return ToMatmulConfig(config).doMultiDataLoad;
}

// Both matrices stay whole in L1 if they fit. Otherwise each gets up to a quarter of it, for two runs along K.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_bytes = Impl::L1_SIZE) {
    using namespace ascsim::matmul;
    MatmulApiStaticTiling tiling = with_base_blocks<A, B>(config, config.basicM, config.basicN, config.basicK);
    int32_t m = config.singleCoreM, n = config.singleCoreN, k = config.singleCoreK;
    if (!m || !n || !k || tiling.baseM < 0) return tiling;
    int64_t left = base_block_bytes<A>(tiling.baseM, tiling.baseK),
            right = base_block_bytes<B>(tiling.baseN, tiling.baseK);
    int32_t rows = parts(m, tiling.baseM), columns = parts(n, tiling.baseN), depth = parts(k, tiling.baseK);
    int64_t room = l1_bytes - l1_bytes / 16;  // the rest is for biases and scales
    bool is_whole = (rows * left + columns * right) * depth <= room;
    int32_t run = is_whole ? depth : Std::min(int64_t(depth), Std::max(int64_t(1), room / 8 / Std::max(left, right)));
    tiling.stepM = is_whole ? rows : 1, tiling.stepN = is_whole ? columns : 1, tiling.stepKa = tiling.stepKb = run;
    tiling.depthA1 = tiling.stepM * run * (is_whole ? 1 : 2), tiling.depthB1 = tiling.stepN * run * (is_whole ? 1 : 2);
    tiling.iterateOrder = 0;
    return with_shape<A, B>(tiling, m, n, k, k);
}

// Each shape is a tuple of constants: that of one core's product, of its part in L1, and of a base block.
template <class A, class B, class C, class Bias, class Single, class InL1, class Base>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_bytes = Impl::L1_SIZE) {
    using namespace ascsim::matmul;
    if (!extent<InL1, 0>() || !extent<InL1, 1>() || !extent<InL1, 2>() || !extent<InL1, 3>()) {
        return GetMatmulApiTiling<A, B, C, Bias>(config, l1_bytes);
    }
    MatmulApiStaticTiling tiling =
        with_base_blocks<A, B>(config, extent<Base, 0>(), extent<Base, 1>(), extent<Base, 2>());
    tiling.stepM = parts(extent<InL1, 0>(), tiling.baseM), tiling.stepN = parts(extent<InL1, 1>(), tiling.baseN);
    tiling.stepKa = parts(extent<InL1, 2>(), tiling.baseK), tiling.stepKb = parts(extent<InL1, 3>(), tiling.baseK);
    tiling.depthA1 = 2 * tiling.stepM * tiling.stepKa, tiling.depthB1 = 2 * tiling.stepN * tiling.stepKb;
    tiling.iterateOrder = 0;
    return with_shape<A, B>(tiling, extent<Single, 0>(), extent<Single, 1>(), extent<Single, 2>(), extent<Single, 3>());
}

}  // namespace AscendC
