// The kernels of test_matmul.py and test_matmul_server.py, and what they share.
#define ENABLE_CV_COMM_VIA_SSBUF true  // only the 950 has it
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;
using Format = CubeFormat;

struct Case {
    TCubeTiling tiling;
    int32_t transposes_a, transposes_b, m, n, k, atomic, option;
};

template <class T, Format Chosen = Format::ND, LayoutMode Layout = LayoutMode::NONE>
using InGm = MatmulType<TPosition::GM, Chosen, T, true, Layout>;

#define OPERANDS GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR extra_a, GM_ADDR extra_b, GM_ADDR c, Case given
#define PASSED a, b, bias, extra_a, extra_b, c, given

template <class T> __aicore__ GlobalTensor<T> in_gm(GM_ADDR start) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)start);
    return tensor;
}

template <class Object> __aicore__ GlobalTensor<typename Object::CType::T> result_at(GM_ADDR c) {
    return in_gm<typename Object::CType::T>(c);
}

// Gives an object those of its operands that lie in global memory. `extra_b` has scales, indices or quantisation words.
template <class Object> __aicore__ void set_operands(Object& product, OPERANDS) {
    using A = typename Object::AType;
    using B = typename Object::BType;
    using Bias = typename Object::BiasType;
    product.SetTail(given.m, given.n, given.k);
    if (A::pos == TPosition::GM) product.SetTensorA(in_gm<typename A::T>(a), given.transposes_a);
    if (B::pos == TPosition::GM) product.SetTensorB(in_gm<typename B::T>(b), given.transposes_b);
    if (Bias::pos == TPosition::GM && bias) product.SetBias(in_gm<typename Bias::T>(bias));
    if constexpr (HasScalePosition<A>::value) {
        if (A::scalePosition != TPosition::GM) return;
        product.SetTensorScaleA(in_gm<fp8_e8m0_t>(extra_a), given.option & 1);
        product.SetTensorScaleB(in_gm<fp8_e8m0_t>(extra_b), given.option & 2);
    } else if constexpr (HasSparseIndex<B>::value) {
        product.SetSparseIndex(in_gm<uint8_t>(extra_b));
    } else if (extra_b) {
        given.option ? product.SetQuantVector(in_gm<uint64_t>(extra_b))
                     : product.SetQuantScalar(*(__gm__ uint64_t*)extra_b);
    }
}

#include "matmul_on_cube.h"
#include "matmul_with_server.h"
