// Packaged operators, launched as a test for the CPU twin launches them. The first argument chooses the test.
#include "ascendc/host_api/tiling/template_argument.h"
#include "graph/c_types.h"
#include "kernel_operator.h"
#include "op_kernel/math_util.h"
#include "simt_api/asc_simt.h"
#include "tikicpulib.h"

using namespace AscendC;

ASCENDC_TPL_ARGS_DECL(Affine, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32), ASCENDC_TPL_BOOL_DECL(ON, 0, 1),
                      ASCENDC_TPL_UINT_DECL(TILE, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 2, 0, 2, 10, 12, 64),
                      ASCENDC_TPL_UINT_DECL(MODE, 2, ASCENDC_TPL_UI_LIST, 7, 5));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(ON, 1)));

constexpr int COUNT = 8;

// y = slope * x + shift, where each key reads its tiling data in another way.
extern "C" __global__ __aicore__ void affine(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    int32_t slope = 1, shift = 0;
    if (TILING_KEY_LIST(1, 9)) {
        GET_TILING_DATA(plan, tiling);  // other struct
        slope = plan.line.slope, shift = plan.shifts[0];
    } else if (TILING_KEY_IS(2)) {
        GET_TILING_DATA_MEMBER(AffineTiling, shifts, shifts, tiling);
        shift = shifts[1];
    } else if (TILING_KEY_IS(3)) {
        GET_TILING_DATA_PTR_WITH_STRUCT(AffineTiling, plan, tiling);
        COPY_TILING_WITH_STRUCT(Line, &plan->line, line);
        COPY_TILING_WITH_ARRAY(int32_t, 2, plan->shifts, shifts);
        slope = line->slope, shift = (*shifts)[1];
    } else if (TILING_KEY_VAR == 4) {
        GET_TILING_DATA_WITH_STRUCT(Line, line, tiling);
        slope = line.slope;
    }
    __ubuf__ int32_t tile[COUNT];
    asc_init();
    asc_copy_gm2ub_sync(tile, (__gm__ int32_t*)x, sizeof tile);
    asc_mul_scalar_sync(tile, tile, slope, COUNT);
    asc_add_scalar_sync(tile, tile, shift, COUNT);
    asc_copy_ub2gm_sync((__gm__ int32_t*)y, tile, sizeof tile);  // store
}

struct Label {
    int number;
};

constexpr uint8_t LABEL_BYTES[] = {2, 1, 0, 0};
static_assert(convert_from_bytes<Label>(LABEL_BYTES).number == 258);

template <int N> __global__ __aicore__ void roll_call(Label label, const int* more) {  // roll call
    KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIC_1_2);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    KERNEL_TASK_TYPE(2, KERNEL_TYPE_MIX_AIC_1_1);
    printf("%s%d ", ASCEND_IS_AIC ? "cube" : "vector", N + label.number + (more ? *more : 0));
}

// A test's workspace has no room for the system's, which lies apart.
__global__ __aicore__ void use_workspaces(GM_ADDR workspace) {
    SetSysWorkspace(workspace);
    GetSysWorkSpacePtr()[RESERVED_WORKSPACE - 1] = 1;
    GetUserWorkspace(workspace)[4] = 7 + GetSysWorkSpacePtr()[0];
}

template <class T> struct Squares {
    constexpr static __gm__ T table[COUNT] = {0, 1, 4, 9, 16, 25, 36, 49};
};

__simt_vf__ __aicore__ LAUNCH_BOUND(32) inline void by_threads(__gm__ int32_t* y) { y[threadIdx.x] = 1; }

__global__ __vector__ void from_table(GM_ADDR y, bool uses_threads) {
    if (uses_threads) asc_vf_call<by_threads>(dim3(32), (__gm__ int32_t*)y);  // threads
    static_assert(Ops::Base::CeilAlign(Squares<int32_t>::table[2], COUNT) == COUNT);
    __ubuf__ int32_t tile[COUNT];
    asc_init();
    asc_copy_gm2ub_sync(tile, (__gm__ int32_t*)Squares<int32_t>::table, sizeof tile);
    asc_copy_ub2gm_sync((__gm__ int32_t*)y, tile, sizeof tile);
}

void print(const uint8_t* numbers) {
    for (int i = 0; i < COUNT; ++i) std::cout << ((const int32_t*)numbers)[i] << (i + 1 < COUNT ? " " : "\n");
}

int main(int, char** arguments) {
    std::string test = arguments[1];
    uint8_t* x = (uint8_t*)GmAlloc(COUNT * 4);
    uint8_t* y = (uint8_t*)GmAlloc(test == "small" ? 16 : COUNT * 4);
    uint8_t* tiling = (uint8_t*)GmAlloc(sizeof(AffineTiling));
    optiling::AffineTiling plan;
    const int32_t shifts[] = {10, 20};
    plan.line.set_slope(3), plan.set_shifts(shifts);
    plan.SaveToBuffer(tiling, plan.GetDataSize());

    if (test == "keys") {
        FILE* file = fopen(arguments[2], "rb");
        setbuf(file, nullptr);  // so that the system writes the memory
        fread(x, 4, COUNT, file);
        for (int key : {1, 2, 3, 4}) {
            ICPU_SET_TILING_KEY(key);
            ICPU_RUN_KF(affine, 1, x, y, tiling);
            print(y);
        }
        ((int32_t*)y)[2] = -1;
        ICPU_SET_TILING_KEY(2);
        ICPU_RUN_KF([&](GM_ADDR from) { affine(from, x, tiling); }, 1, y);
        print(x);
        std::cout << GET_TPL_TILING_KEY(C_DT_INT32, 1, 11, 5) << " " << GET_TPL_TILING_KEY(C_DT_FLOAT, 0, 64, 7)
                  << "\n";
    } else if (test == "cores") {
        for (int key : {0, 1, 2}) {
            ICPU_SET_TILING_KEY(key);
            ICPU_RUN_KF(roll_call<10>, 1, Label{key}, nullptr);
        }
        roll_call<20><<<1>>>(Label{0}, nullptr);
        SetKernelMode(KernelMode::AIV_MODE);
        int on_host = 3;
        ICPU_RUN_KF(roll_call<30>, 2, Label{0}, &on_host);
    } else if (test == "workspace") {
        ICPU_RUN_KF(use_workspaces, 1, x);
        print(x);
    } else if (test == "table" || test == "threads") {
        ICPU_RUN_KF(from_table, 1, y, test == "threads");
        print(y);
    } else if (test == "small" || test == "other struct") {
        ICPU_SET_TILING_KEY(test == "small" ? 1 : 9);
        ICPU_RUN_KF(affine, 1, x, y, tiling);
    } else if (test == "host overrun") {
        memset(y, 0, COUNT * 4 + 1);  // host overrun
    } else if (test == "freed") {
        GmFree(y);
        y[0] = 1;  // freed
    } else if (test == "freed twice") {
        GmFree(y), GmFree(y);  // freed twice
    } else if (test == "undeclared") {
        GET_TPL_TILING_KEY(C_DT_FLOAT, 0, 3, 7);  // undeclared
    }
    GmFree(x), GmFree(tiling);
}
