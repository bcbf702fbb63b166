// Products through the Tensor API. Each takes the lower right corner of its matrices, from (SKIP, SKIP).
#include "tensor_api/tensor.h"

using namespace AscendC::Te;

constexpr int M = 40, N = 48, K = 64, SKIP = 3, BATCH = 2;

struct WithRelu {
    using TraitType = CopyL0C2GMTrait;
    static constexpr TraitType value{RoundMode::DEFAULT, true, false};
};

template <class Pattern, class T> __aicore__ auto corner(__gm__ T* data, int rows, int columns) {
    auto whole = MakeTensor(MakeMemPtr(data), MakeFrameLayout<Pattern>(BATCH, rows + SKIP, columns + SKIP));
    return whole.Slice(MakeCoord(0, MakeCoord(SKIP, SKIP)), MakeShape(BATCH, MakeShape(1000, 1000)));
}

template <class Pattern, class Place, class T> __aicore__ auto on_chip(int address, int rows, int columns) {
    using Trait = std::conditional_t<std::is_same_v<Place, Location::L0C>, half, T>;
    return MakeTensor(MakeMemPtr<Place, T>(address), MakeFrameLayout<Pattern, Trait>(BATCH, rows, columns));
}

template <class Tensor> __aicore__ auto one(const Tensor& batch, int number) {
    return Slice(batch, MakeCoord(number, MakeCoord(0, 0)), MakeShape(1, MakeShape(1000, 1000)));
}

// `store` gets the sums in L0C.
template <class InGm, class InL1, class T, class Sum, class Store>
__aicore__ void multiply(__gm__ T* a, __gm__ T* b, __gm__ Sum* bias, Store store) {
    AscendC::InitSocState();
    auto a1 = on_chip<InL1, Location::L1, T>(0, M, K), b1 = on_chip<InL1, Location::L1, T>(0x10000, K, N);
    auto bias1 = on_chip<NDExtLayoutPtn, Location::L1, Sum>(0x20000, 1, N);
    auto a0 = on_chip<NZLayoutPtn, Location::L0A, T>(0, M, K);
    auto b0 = on_chip<ZNLayoutPtn, Location::L0B, T>(0, K, N);
    auto c0 = on_chip<NZLayoutPtn, Location::L0C, Sum>(0, M, N);
    auto bias0 = on_chip<NDExtLayoutPtn, Location::BIAS, Sum>(0, 1, N);

    Copy(MakeCopy(CopyGM2L1{}), a1, corner<InGm>(a, M, K));
    Copy(MakeCopy(CopyGM2L1{}), b1, corner<InGm>(b, K, N));
    Copy(MakeCopy(CopyGM2L1{}), bias1, MakeTensor(MakeMemPtr(bias), MakeFrameLayout<NDExtLayoutPtn>(BATCH, 1, N)));
    AscendC::PipeBarrier<PIPE_ALL>();
    Copy(MakeCopy(CopyL12L0A{}), a0, a1);
    CopyAtom<CopyTraits<CopyL12L0B, CopyL12L0BTraitDefault>>{}.Call(b0, b1);
    Copy(MakeCopy(CopyL12BT{}), bias0, bias1);
    AscendC::PipeBarrier<PIPE_ALL>();
    auto product = MakeMmad(MmadOperation{}, MmadTraitDefault{}).with(MmadParams{M, N, K, 0, true});
    for (int i = 0; i < BATCH; ++i) Mmad(product, one(c0, i), one(a0, i), one(b0, i), one(bias0, i));
    AscendC::PipeBarrier<PIPE_ALL>();
    store(c0);
}

__global__ __cube__ void by_rows(__gm__ half* a, __gm__ half* b, __gm__ float* bias, __gm__ half* c) {
    multiply<NDExtLayoutPtn, NZLayoutPtn>(
        a, b, bias, [=](auto sums) { Copy(MakeCopy(CopyL0C2GM{}, WithRelu{}), corner<NDLayoutPtn>(c, M, N), sums); });
}

__global__ __cube__ void by_columns(__gm__ half* a, __gm__ half* b, __gm__ float* bias, __gm__ float* c) {
    multiply<DNLayoutPtn, NZLayoutPtn>(
        a, b, bias, [=](auto sums) { Copy(MakeCopy(CopyL0C2GM{}), corner<DNExtLayoutPtn>(c, M, N), sums); });
}

__global__ __cube__ void scaled(__gm__ half* a, __gm__ half* b, __gm__ float* bias, __gm__ float* c) {
    constexpr uint64_t one_half = 0x3F000000;
    multiply<NDLayoutPtn, ZNLayoutPtn>(
        a, b, bias, [=](auto sums) { Copy(MakeCopy(CopyL0C2GM{}), corner<NDLayoutPtn>(c, M, N), sums, one_half); });
}

__global__ __cube__ void turned_bytes(__gm__ int8_t* a, __gm__ int8_t* b, __gm__ int32_t* bias) {
    multiply<NDLayoutPtn, NZLayoutPtn>(a, b, bias, [](auto) {});
}

struct Mx {
    using TraitType = MmadTrait;
    static constexpr TraitType value{0, false, false, true, MmadType::MX};
};

constexpr int SIDE = 64, DEPTH = 256, STEP = 128, RUN = 32;

template <class Pattern, class T> __aicore__ auto whole(__gm__ T* data, int rows, int columns) {
    return MakeTensor(MakeMemPtr(data), MakeFrameLayout<Pattern, LayoutTraitScale>(rows, columns));
}

template <class Pattern, class Place, class T> __aicore__ auto single(int address, int rows, int columns) {
    using Trait = std::conditional_t<std::is_same_v<T, fp8_e8m0_t>, LayoutTraitScale, T>;
    return MakeTensor(MakeMemPtr<Place, T>(address), MakeFrameLayout<Pattern, Trait>(rows, columns));
}

// An MX product in two steps along K. B lies by rows in L1, so it is transposed on its way to L0.
template <class ScalesOfA, class ScalesOfB, class T>
__aicore__ void multiply_mx(__gm__ T* a, __gm__ T* b, __gm__ uint8_t* as, __gm__ uint8_t* bs, __gm__ float* c) {
    using Scale = fp8_e8m0_t;
    AscendC::InitSocState();
    auto a1 = single<NZLayoutPtn, Location::L1, T>(0, M, DEPTH);
    auto b1 = single<NZLayoutPtn, Location::L1, T>(0x10000, DEPTH, SIDE);
    auto as1 = single<ZZLayoutPtn, Location::L1, Scale>(0x20000, M, DEPTH / RUN);
    auto bs1 = single<NNLayoutPtn, Location::L1, Scale>(0x30000, DEPTH / RUN, SIDE);
    auto c0 = MakeTensor(MakeMemPtr<Location::L0C, float>(0), MakeFrameLayout<NZLayoutPtn>(M, SIDE));
    Copy(MakeCopy(CopyGM2L1{}), a1, whole<NDExtLayoutPtn>(a, M, DEPTH));
    Copy(MakeCopy(CopyGM2L1{}), b1, whole<NDExtLayoutPtn>(b, DEPTH, SIDE));
    Copy(MakeCopy(CopyGM2L1{}), as1, whole<ScalesOfA>((__gm__ Scale*)as, M, DEPTH / RUN));
    Copy(MakeCopy(CopyGM2L1{}), bs1, whole<ScalesOfB>((__gm__ Scale*)bs, DEPTH / RUN, SIDE));
    for (int k = 0; k < DEPTH; k += STEP) {
        int address = k * 128;
        auto a0 = single<NZLayoutPtn, Location::L0A, T>(address, M, STEP);
        auto b0 = single<ZNLayoutPtn, Location::L0B, T>(address, STEP, SIDE);
        AscendC::PipeBarrier<PIPE_ALL>();
        Copy(MakeCopy(CopyL12L0A{}), a0, a1.Slice(MakeCoord(0, k), MakeShape(M, STEP)));
        Copy(MakeCopy(CopyL12L0B{}), b0, b1.Slice(MakeCoord(k, 0), MakeShape(STEP, SIDE)));
        Copy(MakeCopy(CopyL12L0ScaleA{}), single<ZZLayoutPtn, Location::L0ScaleA, Scale>(address / 16, M, STEP / RUN),
             as1.Slice(MakeCoord(0, k / RUN), MakeShape(M, STEP / RUN)));
        Copy(MakeCopy(CopyL12L0ScaleB{}),
             single<NNLayoutPtn, Location::L0ScaleB, Scale>(address / 16, STEP / RUN, SIDE),
             bs1.Slice(MakeCoord(k / RUN, 0), MakeShape(STEP / RUN, SIDE)));
        AscendC::PipeBarrier<PIPE_ALL>();
        Mmad(MakeMmad(MmadOperation{}, Mx{}).with(MmadParams{M, SIDE, STEP, 0, k == 0}), c0, a0, b0);
    }
    AscendC::PipeBarrier<PIPE_ALL>();
    Copy(MakeCopy(CopyL0C2GM{}), whole<NDExtLayoutPtn>(c, M, SIDE), c0);
}

#define MX_KERNEL(name, ScalesOfA, ScalesOfB, T)                                                                \
    __global__ __cube__ void name(__gm__ uint8_t* a, __gm__ uint8_t* b, __gm__ uint8_t* as, __gm__ uint8_t* bs, \
                                  __gm__ float* c) {                                                            \
        multiply_mx<ScalesOfA, ScalesOfB>((__gm__ T*)a, (__gm__ T*)b, as, bs, c);                               \
    }
MX_KERNEL(scales_in_lines, ScaleANDLayoutPtn, ScaleBDNLayoutPtn, fp4x2_e2m1_t)
MX_KERNEL(scales_in_pairs, ScaleADNLayoutPtn, ScaleBNDLayoutPtn, fp4x2_e2m1_t)
MX_KERNEL(scales_in_fractals, ZZLayoutPtn, NNLayoutPtn, fp8_e5m2_t)
