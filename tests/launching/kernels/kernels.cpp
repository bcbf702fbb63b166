// Kernels without a `main`, for launches from Python.
#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

template <class T> __aicore__ void add_row(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t length, bool waits) {
    GlobalTensor<T> xs, ys, zs;
    xs.SetGlobalBuffer((__gm__ T*)x + GetBlockIdx() * length);
    ys.SetGlobalBuffer((__gm__ T*)y + GetBlockIdx() * length);
    zs.SetGlobalBuffer((__gm__ T*)z + GetBlockIdx() * length);
    LocalTensor<T> a(TPosition::VECCALC, 0, length), b(TPosition::VECCALC, 8192, length);
    DataCopy(a, xs, length);
    DataCopy(b, ys, length);
    if (waits) PipeBarrier<PIPE_ALL>();
    Add(a, a, b, length);  // racing
    PipeBarrier<PIPE_ALL>();
    DataCopy(zs, a, length);
}

extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t length) {
    add_row<ELEMENT>(x, y, z, length, true);
}

__global__ __aicore__ void hasty_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t length = 64) {
    add_row<float>(x, y, z, length, false);
}

namespace typed {
template <class T> __global__ __aicore__ void sum(__gm__ T* x, __gm__ T* y, __gm__ T* z, uint32_t length) {
    add_row<T>((GM_ADDR)x, (GM_ADDR)y, (GM_ADDR)z, length, true);
}
}  // namespace typed

static void launch_add(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, uint8_t* z, uint32_t length) {
    add<<<blocks, nullptr, stream>>>(x, y, z, length);
}

// z = x + 2 y. The host reads the shape.
extern "C" int add_twice(aclrtStream stream, uint8_t* x, uint8_t* y, uint8_t* z, const int64_t* shape) {
    launch_add(shape[0], stream, x, y, z, shape[1]);
    launch_add(shape[0], stream, z, y, z, shape[1]);
    return -7;
}

__global__ __vector__ void copy_bytes(__gm__ void* from, __gm__ void* to, uint32_t size) {
    for (uint32_t at = 0; at < size; ++at) ((__gm__ uint8_t*)to)[at] = ((__gm__ uint8_t*)from)[at];
}

enum class Mode : uint8_t { OFF, ON };

__global__ __vector__ void numbers(__gm__ double* out, int8_t a, uint64_t b, float c, half d, bool e, Mode f) {
    out[0] = a, out[1] = b, out[2] = c, out[3] = float(d), out[4] = e, out[5] = int(f);
    printf("%d numbers\n", 6);
}

struct Base {
    uint8_t flag;
};
struct Extent {
    int16_t first;
    double step;
};
struct Tiling : Base {
    uint64_t rows;
    Extent extents[2];
    half scale;
    uint32_t low : 3;
    int32_t high : 7;
    __gm__ float* extra;
};

__aicore__ void spell_out(__gm__ double* out, const Tiling& tiling) {
    out[0] = tiling.flag, out[1] = tiling.rows, out[2] = tiling.extents[1].first, out[3] = tiling.extents[1].step;
    out[4] = float(tiling.scale), out[5] = tiling.low, out[6] = tiling.high, out[7] = tiling.extra ? *tiling.extra : -1;
}

__global__ __vector__ void by_value(__gm__ double* out, Tiling tiling) { spell_out(out, tiling); }

__global__ __vector__ void by_pointer(__gm__ double* out, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(10000000000000000000UL)) spell_out(out, data);
}

__global__ __vector__ void step_of(__gm__ double* out, __gm__ Extent* extent) { *out = extent->step; }

__global__ __vector__ void misbehave(__gm__ int32_t* out, int how) {
    out[0] = 1;
    if (how == 0) *(volatile int*)nullptr = 0;  // crashing
    if (how == 1) exit(0);
    for (volatile int spins = 1; spins;) {
    }
}

int main() { return 3; }
