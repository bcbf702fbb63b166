// The matrix products, and the modes that they run under.
#pragma once

#include "ascsim/cpp/cube/operands.h"

namespace AscendC {

struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    bool isBias = false;  // the older way to turn `cmatrixInitVal` off
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;  // only older chips read these four
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false;  // on A2 and A3
    bool cmatrixSource = false;    // whether a sum that does not start from 0 starts from the bias table
    bool cmatrixInitVal = true;    // whether the sum starts from 0
    bool disableGemv = false;      // on the 950

    MmadParams() {}
    MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t offset, bool is_sparse,
               bool winograd_a, bool winograd_b)
        : m(rows),
          n(columns),
          k(depth),
          isBias(accumulates),
          fmOffset(offset),
          enSsparse(is_sparse),
          enWinogradA(winograd_a),
          enWinogradB(winograd_b) {}
    MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_biases, bool from_zero)
        : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_biases), cmatrixInitVal(from_zero) {}
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace ascsim::cube_unit {

using AscendC::MmadParams;

// Returns the instruction that `Mmad` uses for a left matrix of this type.
template <class T> constexpr const char* product_for() {
    using namespace AscendC;
    if (SupportType<T, fp4x2_e2m1_t, fp4x2_e1m2_t, mx_fp8_e4m3_t, mx_fp8_e5m2_t>()) return "asc_mmad_mx";
    return bits_of<T> == 4 ? "asc_mmad_s4" : "asc_mmad";
}

inline void multiply(const char* name, Operand c, Operand a, Operand b, const MmadParams& how, uint32_t biases = 0) {
    issue(name, {c, a, b, how.m, how.k, how.n, how.unitFlag, IS_950 ? how.disableGemv : how.kDirectionAlign,
                 how.cmatrixSource, how.cmatrixInitVal && !how.isBias, biases ? option("bias", biases) : Operand()});
}

template <class C, class A, class B, class Biases>
void multiply_with_biases(const char* name, const C& c, const A& a, const B& b, const Biases& biases, MmadParams how) {
    uint32_t address = biases.GetPhyAddr();
    how.cmatrixSource = memory_of(biases) == Hardware::BIAS;
    if (!IS_950) how.isBias = false;
    if (!how.cmatrixSource && memory_of(biases) != Hardware::L0C) {
        fail("no-overload", Message("the biases must lie in the bias table, found %s", space_name(memory_of(biases))),
             "copy them from C1 to a tensor at C2");
    }
    if (how.cmatrixInitVal && !how.isBias) {
        has_no_effect("bias", "while `cmatrixInitVal` is true", "set `cmatrixInitVal` to false");
    } else if (!how.cmatrixSource && address != c.address_.bufferAddr) {
        not_simulated("biases in L0C at another address than the result's", "put them in a tensor at C2");
    }
    if (std::is_same_v<typename A::PrimType, int4b_t> && std::exchange(address, 0) && how.cmatrixSource) {
        differs_from_page(
            "for 4-bit matrices the vendor's code takes the biases from the table's start, as ascsim does",
            "put them at address 0 of C2");
    }
    multiply(name, pointer_of(c), matrix_of(a), matrix_of(b), how, how.cmatrixSource ? address : 0);
}

// The vendor's code sets these bits on a vector core too, where nothing reads them.
inline void set_mode(const char* name, Operand value = {}) {
    if (on_cube_core) issue(name, {value});
}

}  // namespace ascsim::cube_unit

namespace AscendC {

#define ASCSIM_PRODUCTS(Name, instruction)                                                                             \
    template <class T, class U, class S>                                                                               \
    void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params) {   \
        using namespace ascsim::cube_unit;                                                                             \
        if (ascsim::runs_on_cube()) multiply(instruction, matrix_of(c), matrix_of(a), matrix_of(b), params);           \
    }                                                                                                                  \
    template <class T, class U, class S, class V>                                                                      \
    void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& biases, \
              const MmadParams& params) {                                                                              \
        using namespace ascsim::cube_unit;                                                                             \
        if (ascsim::runs_on_cube()) multiply_with_biases(instruction, c, a, b, biases, params);                        \
    }
ASCSIM_PRODUCTS(Mmad, product_for<PrimT<U>>())
ASCSIM_PRODUCTS(MmadMx, "asc_mmad_mx")
#undef ASCSIM_PRODUCTS

template <class T = int32_t, class U = int8_t>
void MmadWithSparse(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<U>& b,
                    const MmadParams& params) {
    using namespace ascsim;
    if (!runs_on_cube()) return;
    issue("asc_mmad_sparse", {pointer_of(c), pointer_of(a), pointer_of(b), params.m, params.k, params.n,
                              params.unitFlag, params.cmatrixSource, params.cmatrixInitVal});
}

inline void SetHF32Mode(bool is_on) { ascsim::cube_unit::set_mode(is_on ? "asc_enable_hf32" : "asc_set_fp32_mode"); }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool mode) { ascsim::cube_unit::set_mode("asc_enable_hf32_trans", uint32_t(mode)); }
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

inline void SetMMRowMajor() { ascsim::cube_unit::set_mode("asc_set_mmad_direction_n"); }
inline void SetMMColumnMajor() { ascsim::cube_unit::set_mode("asc_set_mmad_direction_m"); }
inline void SetMMLayoutTransform(bool is_row_major) { is_row_major ? SetMMRowMajor() : SetMMColumnMajor(); }

}  // namespace AscendC
