// Kernels for test_matmul.py, on cube cores alone.
#pragma once

template <class A, class B, class C, class Bias = InGm<float>, const auto& Config = CFG_NORM>
__aicore__ void multiply(OPERANDS) {
    TPipe pipe;
    MatmulImpl<A, B, C, Bias, Config> product;
    product.Init(&given.tiling, &pipe);
    set_operands(product, PASSED);
    if constexpr (A::layout == LayoutMode::NONE) {
        product.IterateAll(in_gm<typename C::T>(c), given.atomic);
    } else {
        product.SetBatchNum(given.option % 16, given.option / 16);
        product.IterateBatch(in_gm<typename C::T>(c), false, 0, false);
    }
    product.End();
}

#define ON_CUBE(name, ...) \
    __global__ __cube__ void name(OPERANDS) { multiply<__VA_ARGS__>(PASSED); }
#define OF_TYPE(T, Sum)                                     \
    ON_CUBE(T##_nd, InGm<T>, InGm<T>, InGm<Sum>, InGm<Sum>) \
    ON_CUBE(T##_nz, InGm<T, Format::NZ>, InGm<T, Format::NZ>, InGm<Sum, Format::NZ>, InGm<Sum>, CFG_MDL)
#define BATCHED(layout)                                                                                             \
    ON_CUBE(batch_##layout, InGm<half, Format::ND, LayoutMode::layout>, InGm<half, Format::ND, LayoutMode::layout>, \
            InGm<float, Format::ND, LayoutMode::layout>)

OF_TYPE(half, float)
OF_TYPE(float, float)
OF_TYPE(int8_t, int32_t)
ON_CUBE(to_half, InGm<half>, InGm<half>, InGm<half, Format::ND_ALIGN>, InGm<half>)
ON_CUBE(of_vector, InGm<half, Format::VECTOR>, InGm<half>, InGm<float>)
ON_CUBE(dequantised, InGm<int8_t>, InGm<int8_t>, InGm<half>, InGm<int32_t>)
BATCHED(NORMAL)
BATCHED(BSNGD)
BATCHED(SBNGD)

constexpr auto CONSTANTS = GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{96, 96, 96, 32, 48, 16}));
ON_CUBE(of_constant_tiling, InGm<half>, InGm<half>, InGm<float>, InGm<float>, CONSTANTS)

#if __NPU_ARCH__ == 2201
// Each block computes the whole product, into a result of its own.
constexpr auto REORDERED = GetMDLConfig(false, false, 0, false, false, false, true, true, true, false, false, true);
__global__ __cube__ void reordered(OPERANDS) {
    c += GetBlockIdx() * given.tiling.M * given.tiling.N * sizeof(float);
    multiply<InGm<half>, InGm<half>, InGm<float>, InGm<float>, REORDERED>(PASSED);
}

OF_TYPE(int4b_t, int32_t)
ON_CUBE(sparse, InGm<int8_t>, SparseMatmulType<TPosition::GM, TPosition::GM, Format::ND, int8_t, true>, InGm<int32_t>,
        InGm<int32_t>, CFG_MDL)
#else
template <class T> using Scaled = MatmulTypeWithScale<TPosition::GM, TPosition::GM, Format::ND, T, true>;
OF_TYPE(fp8_e4m3fn_t, float)
ON_CUBE(column_major, InGm<half, Format::COLUMN_MAJOR>, InGm<half, Format::COLUMN_MAJOR>,
        InGm<float, Format::COLUMN_MAJOR>)
ON_CUBE(fp8_e4m3fn_t_mx, Scaled<fp8_e4m3fn_t>, Scaled<fp8_e4m3fn_t>, InGm<float>)
ON_CUBE(fp4x2_e2m1_t_mx, Scaled<fp4x2_e2m1_t>, Scaled<fp4x2_e2m1_t>, InGm<float>, InGm<float>, CFG_MDL)
#endif

// Each base block goes behind the one before, with room for a whole one. The user's own part of L1 outlives the
// product.
__global__ __cube__ void block_by_block(OPERANDS) {
    TPipe pipe;
    TBuf<TPosition::A1> own;
    pipe.InitBuffer(own, 32 * 32 * sizeof(half));
    DataCopy(own.Get<half>(), in_gm<half>(extra_a), Nd2NzParams(1, 32, 32, 0, 32, 32, 1, 0));
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>> product;
    product.Init(&given.tiling, &pipe);
    set_operands(product, a, b, bias, nullptr, nullptr, c, given);
    int size = given.tiling.baseM * given.tiling.baseN, count = 0;
    while (product.Iterate()) product.GetTensorC(in_gm<float>(c)[size * count++], 0, true);
    product.End();

    MatmulImpl<MatmulType<TPosition::TSCM, Format::NZ, half>, InGm<half>, InGm<float>> square;
    square.Init(&given.tiling, &pipe);
    square.SetOrgShape(32, 32, 32);
    square.SetSingleShape(32, 32, 32);
    square.SetTensorA(own.Get<half>());
    square.SetTensorB(in_gm<half>(extra_a));
    square.IterateAll(in_gm<float>(extra_b));
    square.End();
}

constexpr MatmulConfig FLAGGED = [] {
    MatmulConfig config = CFG_MDL;
    config.enUnitFlag = true;
    return config;
}();

__global__ __cube__ void under_unit_flags(OPERANDS) {
    TPipe pipe;
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, FLAGGED> product;
    product.Init(&given.tiling, &pipe);
    set_operands(product, PASSED);
    if (given.option) product.Iterate();
    while (product.Iterate(given.option)) product.GetTensorC(in_gm<float>(c));
    product.End();
}

__global__ __cube__ void misused(OPERANDS) {
    TPipe pipe;
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>> product;
    product.Init(&given.tiling, &pipe);  // init
    product.SetTensorA(in_gm<half>(a));
    if (given.option != 1) product.SetTensorB(in_gm<half>(b));
    if (given.option == 2) product.SetBias(in_gm<float>(c));     // bias
    product.IterateAll(in_gm<float>(c));                         // first
    if (given.option == 3) product.IterateAll(in_gm<float>(c));  // second
    product.End();
}
