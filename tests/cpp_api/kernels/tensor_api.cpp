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
