// Kernels for test_matmul_server.py. Each of a block's two vector cores has its own A and C, behind each other.
#pragma once

// Only the Matmul library says which cores these need.
#define KERNEL(name) __global__ __aicore__ void name(OPERANDS, __kfc_workspace__ GM_ADDR workspace)

template <class T, Format Chosen = Format::ND> using InUb = MatmulType<TPosition::VECIN, Chosen, T, true>;
using Half = InGm<half>;
using Float = InGm<float>;

template <class T> __aicore__ GM_ADDR own_part(GM_ADDR whole, int count) {
    return whole + GetSubBlockIdx() * count * sizeof(T);
}

template <class T> __aicore__ LocalTensor<T> new_tensor(TPipe& pipe, int count) {
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, count * sizeof(T));
    return buffer.Get<T>();
}

template <HardEvent Event> __aicore__ void order() {
    SetFlag<Event>(EVENT_ID0);
    WaitFlag<Event>(EVENT_ID0);
}

// The tensor has room to spare, which nothing writes.
template <class T> __aicore__ LocalTensor<T> loaded(TPipe& pipe, GM_ADDR start, int count) {
    LocalTensor<T> tensor = new_tensor<T>(pipe, count + 64);
    DataCopy(tensor, in_gm<T>(start), count);
    order<HardEvent::MTE2_MTE3>(), order<HardEvent::MTE2_V>();
    return tensor;
}

// C = (A * B + bias) * B, by two objects. The options 1 to 3 each make a mistake.
KERNEL(chained) {
    TPipe pipe;
    Matmul<Half, Half, Half, Float> first;
    Matmul<Half, Half, Float> second;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), first, &given.tiling, second);
    second.Init(&given.tiling);
    int size = given.tiling.M * given.tiling.N;
    GM_ADDR between = own_part<half>(workspace, size);
    set_operands(first, own_part<half>(a, size), b, bias, nullptr, nullptr, c, given);
    first.IterateAll<false>(in_gm<half>(between), 0, false, given.option % 2 == 0);
    if (given.option != 1) first.WaitIterateAll();                   // wait
    DataCopy(new_tensor<half>(pipe, 16), in_gm<half>(between), 16);  // peek
    second.SetTensorA(in_gm<half>(between));
    if (given.option == 2) second.SetHF32(false);  // undoes
    second.SetTensorB(in_gm<half>(b));
    second.IterateAll(in_gm<float>(own_part<float>(c, size)));
    second.End();
}

// Each base block passes through UB, where it is doubled. With option 1 the cube core works ahead.
KERNEL(through_ub) {
    TPipe pipe;
    Matmul<Half, Half, InUb<float>> product;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &given.tiling);
    const TCubeTiling& tiling = given.tiling;
    int size = tiling.baseM * tiling.baseN, done = 0;
    LocalTensor<float> block = new_tensor<float>(pipe, size), doubled = new_tensor<float>(pipe, size);
    GlobalTensor<float> results = in_gm<float>(own_part<float>(c, tiling.M * tiling.N));
    if (given.option) product.SetWorkspace(own_part<float>(workspace, tiling.M * tiling.N), 0);
    set_operands(product, own_part<half>(a, tiling.M * tiling.Ka), b, bias, nullptr, nullptr, c, given);
    while (given.option ? product.Iterate<false>() : product.Iterate()) {
        product.GetTensorC(block, 0, true);
        Muls(doubled, block, 2.0f, size);
        order<HardEvent::V_MTE2>(), order<HardEvent::V_MTE3>();
        DataCopy(results[size * done++], doubled, size);
        order<HardEvent::MTE3_V>();
    }
    product.End();
}

// The second product sets no bias, and so has none.
KERNEL(from_ub) {
    TPipe pipe;
    Matmul<InUb<half>, InUb<half, Format::NZ>, Float, InUb<float>> product;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &given.tiling);
    int m = given.tiling.M, n = given.tiling.N, k = given.tiling.Ka;
    LocalTensor<half> left = loaded<half>(pipe, own_part<half>(a, m * k), m * k), right = loaded<half>(pipe, b, k * n);
    product.SetBias(loaded<float>(pipe, bias, n));
    for (int atomic : {0, 1}) {
        product.SetTensorA(left, given.transposes_a);
        product.SetTensorB(right, given.transposes_b);
        product.IterateAll(in_gm<float>(own_part<float>(c, m * n)), atomic);
    }
}

// A goes to L1 from UB, twice through the same buffer, and B from global memory, where option 1 has it in NZ.
KERNEL(from_tscm) {
    TPipe pipe;
    using FromUb = MatmulType<TPosition::TSCM, Format::NZ, half, false, LayoutMode::NONE, false, TPosition::VECOUT>;
    Matmul<FromUb, MatmulType<TPosition::TSCM, Format::NZ, half>, Float> product;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &given.tiling);
    int m = given.tiling.M, n = given.tiling.N, k = given.tiling.Ka;
    TSCM<TPosition::VECIN, 1> lefts;
    TSCM<TPosition::GM, 1> rights;
    pipe.InitBuffer(lefts, 1, m * k * sizeof(half));
    pipe.InitBuffer(rights, 1, k * n * sizeof(half));
    LocalTensor<half> in_ub = loaded<half>(pipe, own_part<half>(a, m * k), m * k), right = rights.AllocTensor<half>();
    if (given.option) DataCopy(right, in_gm<half>(b), k * n);
    if (!given.option) DataCopy(right, in_gm<half>(b), Nd2NzParams(1, k, n, 0, n, k, 1, 0));
    rights.EnQue(right);
    right = rights.DeQue<half>();
    for (int atomic : {0, 1}) {
        LocalTensor<half> left = lefts.AllocTensor<half>();
        DataCopy(left, in_ub, m * k);
        lefts.EnQue(left);
        left = lefts.DeQue<half>();
        product.SetTensorA(left);
        product.SetTensorB(right);
        product.IterateAll(in_gm<float>(own_part<float>(c, m * n)), atomic);
        lefts.FreeTensor(left);
    }
    rights.FreeTensor(right);
}

// Both vector cores ask for one product, which is added to C once.
template <const auto& Config> __aicore__ void share(OPERANDS) {
    using Shared = MatmulType<TPosition::GM, Format::ND, half, false, LayoutMode::NONE, true>;
    TPipe pipe;
    Matmul<Shared, Shared, Float, Float, Config> product;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &given.tiling);
    set_operands(product, PASSED);
    product.IterateAll(in_gm<float>(c), 1);
    DataCopy(new_tensor<float>(pipe, 8), in_gm<float>(c), 8);
    product.End();
}
constexpr MatmulConfig DUAL_MASTER = GetNormalConfig(false, false, false, BatchMode::BATCH_LESS_THAN_L1, true,
                                                     IterateOrder::UNDEF, ScheduleType::INNER_PRODUCT, true, true);
KERNEL(shared) { share<CFG_NORM>(PASSED); }
KERNEL(dual_master) { share<DUAL_MASTER>(PASSED); }

#if __NPU_ARCH__ == 3510
KERNEL(scales_from_ub) {
    using Scaled = MatmulTypeWithScale<TPosition::GM, TPosition::VECOUT, Format::ND, fp8_e4m3fn_t, true>;
    TPipe pipe;
    Matmul<Scaled, Scaled, Float> product;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &given.tiling);
    int m = given.tiling.M, n = given.tiling.N, k = given.tiling.Ka;
    product.SetLocalWorkspace(new_tensor<uint8_t>(pipe, 8192));
    set_operands(product, own_part<uint8_t>(a, m * k), b, bias, nullptr, nullptr, c, given);
    product.SetTensorScaleA(loaded<fp8_e8m0_t>(pipe, extra_a, m * 32), false);
    product.SetTensorScaleB(loaded<fp8_e8m0_t>(pipe, extra_b, k / 32 * n), false);
    product.IterateAll(in_gm<float>(own_part<float>(c, m * n)));
}
#endif
