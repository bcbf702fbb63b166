// The calls that every Matmul object has, whether it works on the cube core or asks that core from a vector core.
#pragma once

#include "ascsim/cpp/libraries/matmul/support.h"

namespace AscendC {

struct MatrixOffset {
    int32_t offset, row, col, height, width;
};

}  // namespace AscendC

namespace ascsim::matmul {

using AscendC::GlobalTensor, AscendC::LocalTensor;

// A `Worker` has `kind`, `init`, `set` for an operand, `change` for a setting that goes with the next product, and
// `change_now` for one that does not wait for it.
template <class Worker, class A, class B, class C, class Bias, const auto& Config, class Callbacks,
          template <const auto&, class...> class PolicyFor>
class Setters {
    using Left = typename A::T;
    using Right = typename B::T;

public:
    using AType = A;
    using BType = B;
    using CType = C;
    using BiasType = Bias;
    using CallBack = Callbacks;

    static constexpr Kind kind = kind_of<A, B, C, Bias, Config, Callbacks, PolicyFor<Config, Setters, A, B, C, Bias>>();
    Worker worker{kind};

    static TCubeTiling whole_tiling(const TCubeTiling* given) {
        TCubeTiling tiling = given ? *given : TCubeTiling{};
        add_constants(tiling, Config);
        return tiling;
    }

    void Init(const TCubeTiling* tiling, AscendC::TPipe* = nullptr) { worker.init(whole_tiling(tiling)); }

    void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(int m, int n, int left_k, int right_k, int result_width = 0) {
        worker.set_whole_shape([=](Job& job) {
            job.whole_outer[LEFT] = m, job.whole_outer[RIGHT] = n, job.result_width = result_width;
            job.whole_k[LEFT] = left_k, job.whole_k[RIGHT] = right_k;
        });
    }

    void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
    void SetTail(int m = -1, int n = -1, int k = -1) {
        if (!worker.takes("SetTail", &MatmulConfig::enableSetTail, "enableSetTail")) return;
        Job& job = worker.change("SetTail");
        if (m != -1) job.outer[LEFT] = m;
        if (n != -1) job.outer[RIGHT] = n;
        if (k != -1) job.k = k;
    }

    void SetTensorA(const GlobalTensor<Left>& a, bool is_transposed = false) { set(LEFT, a, is_transposed); }
    void SetTensorA(const LocalTensor<Left>& a, bool is_transposed = false) { set(LEFT, a, is_transposed); }
    void SetTensorB(const GlobalTensor<Right>& b, bool is_transposed = false) { set(RIGHT, b, is_transposed); }
    void SetTensorB(const LocalTensor<Right>& b, bool is_transposed = false) { set(RIGHT, b, is_transposed); }

    void SetTensorA(Left number) {
        if (A::format != CubeFormat::SCALAR) fail("no-overload", "only an A in the format SCALAR takes a number");
        uint32_t word = copies::bit_pattern(number);
        for (int bits = bits_of<Left>; bits < 32; bits *= 2) word |= word << bits;
        worker.change("SetTensorA").scalar_word = word;
        set(LEFT, {}, false);
    }
    void SetTensorB(Right) { fail("no-overload", "Matmul does not take a B that is one number"); }

    void SetTensorScaleA(const GlobalTensor<fp8_e8m0_t>& s, bool is_transposed = false) {
        set(LEFT_EXTRA, s, is_transposed);
    }
    void SetTensorScaleA(const LocalTensor<fp8_e8m0_t>& s, bool is_transposed = false) {
        set(LEFT_EXTRA, s, is_transposed);
    }
    void SetTensorScaleB(const GlobalTensor<fp8_e8m0_t>& s, bool is_transposed = true) {
        set(RIGHT_EXTRA, s, is_transposed);
    }
    void SetTensorScaleB(const LocalTensor<fp8_e8m0_t>& s, bool is_transposed = true) {
        set(RIGHT_EXTRA, s, is_transposed);
    }
    void SetSparseIndex(const GlobalTensor<uint8_t>& indices) { set(RIGHT_EXTRA, indices, false); }

    void SetBias(const GlobalTensor<typename Bias::T>& biases) { set_biases(biases); }
    void SetBias(const LocalTensor<typename Bias::T>& biases) { set_biases(biases); }
    void DisableBias() { worker.change(nullptr).inputs[BIAS].is_set = false; }
    void ClearBias() { DisableBias(); }

    void SetQuantScalar(uint64_t word) {
        if (!quantises("SetQuantScalar")) return;
        Job& job = worker.change("SetQuantScalar");
        job.has_quant_word = true, job.quant_word = word, job.inputs[QUANT].is_set = false;
    }
    void SetQuantVector(const GlobalTensor<uint64_t>& words) { set_words(words); }
    void SetQuantVector(const LocalTensor<uint64_t>& words) { set_words(words); }

    void SetAntiQuantScalar(Left, Left) { dequantises_b(); }
    void SetAntiQuantVector(const LocalTensor<Left>&, const LocalTensor<Left>&) { dequantises_b(); }

    template <class T> void SetSelfDefineData(T data) {
        if constexpr (sizeof(T) > sizeof(uint64_t)) {
            not_simulated("`SetSelfDefineData` with more than 8 bytes",
                          "pass the address of a struct in global memory");
        } else {
            uint64_t word = 0;
            __builtin_memcpy(&word, &data, sizeof(T));
            worker.change(nullptr).user_data = word;
        }
    }
    void SetUserDefInfo(uint64_t address) {
        worker.change_now("SetUserDefInfo", [=](Job& job) { job.user_tiling = address; });
    }

    void SetHF32(bool is_on = false, int32_t rounding = 0) {
        worker.change_now("SetHF32", [=](Job&) {
            if (!on_cube_core) return;
            AscendC::SetHF32Mode(is_on), AscendC::SetHF32TransMode(rounding == 1);
        });
    }

    void End() { worker.end(); }

    template <bool IsOn = true> AscendC::MatrixOffset GetOffsetC() { not_on_this_product("`GetOffsetC`"); }

private:
    void set(Role role, Place place, bool is_transposed) {
        if (!kind.has(role) && role < BIAS) {
            fail("no-overload", "this call needs a `MatmulTypeWithScale` or a `SparseMatmulType`");
        }
        worker.set(role, {place, true, is_transposed});
    }

    void set_biases(Place biases) {
        if (is_enabled(kind.config.enableSetBias, "SetBias", "enableSetBias")) set(BIAS, biases, false);
    }

    void set_words(Place words) {
        if (quantises("SetQuantVector")) set(QUANT, words, false);
    }

    bool quantises(const char* call) {
        if (kind.quantisation != NoQuant)
            return worker.takes(call, &MatmulConfig::enableQuantVector, "enableQuantVector");
        cube_unit::has_no_effect(call, "for these types of A and C",
                                 "see the vendor's page for the pairs that are quantised");
        return false;
    }

    static void dequantises_b() {
        cube_unit::only_on_other_chips("a Matmul that dequantises B", "do that on a vector core first");
    }
};

}  // namespace ascsim::matmul
