// PTO kernels, chosen by the program's argument. Each gets `in` = 0, 1, 2, ... and `out` = 1, 1, 1, ...
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"
#include "pto/common/constants.hpp"
#include "pto/pto-inst.hpp"

using namespace pto;

#ifdef __DAV_CUBE__
constexpr bool IS_CUBE = true;
#else
constexpr bool IS_CUBE = false;
#endif

template <int Rows, int Cols, class T = float>
using Matrix = GlobalTensor<T, TileShape2D<T, Rows, Cols>, BaseShape2D<T, Rows, Cols>>;

template <class T>
PTO_INTERNAL void load(T& tile, __gm__ float* from) {
    Matrix<T::Rows, T::Cols> source(from);
    TLOAD(tile, source);
}

enum Mistake { NO_FLAG, OUTSIDE_UB, NO_ADDRESS, WRONG_TYPE };

__global__ AICORE void faulty(__gm__ float* in, __gm__ float* out, Mistake mistake) {
    Tile<TileType::Vec, float, 16, 16> tile;
    Tile<TileType::Vec, half, 16, 16> halves;
    Matrix<16, 16> target(out);
    if (mistake != NO_ADDRESS) TASSIGN(tile, mistake == OUTSIDE_UB ? 192 * 1024 - 512 : 0);  // places it
    TASSIGN<0x1000>(halves);
    load(tile, in);
    if (mistake == WRONG_TYPE) TADD(tile, tile, halves);
    TSTORE(target, tile);
}

// The view has twice the rows of `upper`, and the device copies them all.
__global__ AICORE void overrun(__gm__ float* in, __gm__ float* out) {
    Tile<TileType::Vec, float, 8, 16> upper, lower;
    Matrix<16, 16> source(in);
    Matrix<8, 16> target(out);
    TASSIGN(upper, 0), TASSIGN(lower, 512);
    TLOAD(upper, source);
    pipe_barrier(PIPE_ALL);
    TSTORE(target, lower);
}

// out[0:3, 0:5] += int(in[0:3, 0:5] / 2) + 2, and out[3, 0:8] is the second row of `in`, padded.
__global__ AICORE void operands(__gm__ float* in, __gm__ float* out, int rows) {
    using Window = GlobalTensor<float, Shape<1, 1, 1, DYNAMIC, DYNAMIC>, Stride<1, 1, 1, DYNAMIC, 1>>;
    using Floats = Tile<TileType::Vec, float, 4, 8, BLayout::RowMajor, DYNAMIC, 5, SLayout::NoneBox, 512, PadValueCustom(-1.5f)>;
    Floats values(1);
    Tile<TileType::Vec, int32_t, 4, 8, BLayout::RowMajor, DYNAMIC, DYNAMIC> whole[2] = {{3, 5}, {3, 5}};
    Tile<TileType::Vec, float, 1, 8> row;
    Window source(in, {rows, 5}, {16}), target(nullptr, {rows, 5}, {16});
    Matrix<1, 8> line(out + 48);
    TASSIGN(values, 0x100);
    values = Floats(rows);  // which keeps the address
    for (int i = 0; i < 2; ++i) TASSIGN(whole[i], 0x200 + i * 0x100);
    TASSIGN(target, out);

    Event<Op::TLOAD, Op::TSTORE_VEC> first = TLOAD(values, source);
    pto::TSUBVIEW(row, values, 1, 0);
    Event<Op::TSTORE_VEC, Op::VECTOR> stored = TSTORE(line, row, first);
    Event<Op::VECTOR, Op::VECTOR> in_turn;
    in_turn = TDIVS<DivAlgorithm::DEFAULT>(values, values, 2, stored);
    in_turn = TCVT(whole[0], values, RoundMode::CAST_FLOOR, in_turn);
    in_turn = TADDS(whole[1], whole[0], 2.9, in_turn);
    Event<Op::TCVT, Op::TSTORE_VEC> done = TCVT(values, whole[1], RoundMode::CAST_RINT, in_turn);
    TSTORE<Floats, Window, AtomicType::AtomicAdd>(target, values, done);
}

// The cube core squares a matrix, and each vector core stores half of the result.
__global__ AICORE void square(__gm__ float* in, __gm__ float* out, __gm__ void* ring) {
    using Pipe = TPipe<0, Direction::DIR_C2V, 16 * 16 * sizeof(float), 2>;
    Pipe pipe(ring, 0x400, 0);
    if constexpr (IS_CUBE) {
        Tile<TileType::Mat, float, 16, 16, BLayout::ColMajor, 16, 16, SLayout::RowMajor> matrix;
        TileLeft<float, 16, 16> left;
        TileRight<float, 16, 16> right;
        TileAcc<float, 16, 16> product;
        TASSIGN(matrix, 0), TASSIGN(left, 0), TASSIGN(right, 0), TASSIGN(product, 0);
        load(matrix, in);
        PtoSetWaitFlag<PIPE_MTE2, PIPE_MTE1>();
        TMOV(left, matrix);
        Event<Op::TMOV_M2R, Op::TMATMUL> moved = TMOV(right, matrix);
        Event<Op::TMATMUL, Op::TSTORE_ACC> multiplied = TMATMUL(product, left, right, moved);
        TPUSH<Pipe, decltype(product), TILE_UP_DOWN>(pipe, product, multiplied);
    } else {
        Tile<TileType::Vec, float, 8, 16> share;
        Matrix<8, 16> target(out + get_subblockid() * 128);
        TPOP<Pipe, decltype(share), TILE_UP_DOWN>(pipe, share);
        set_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
        wait_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
        TSTORE(target, share);
    }
}

// out[0:5] = in[0:5] * 2 and out[5:8] = in[5:8], by way of what PTO does not document.
__global__ AICORE void internals(__gm__ float* in, __gm__ float* out) {
    Tile<TileType::Vec, float, 1, 16, BLayout::RowMajor, 1, DYNAMIC> row;
    TASSIGN(row, PTO_UBUF_SIZE_BYTES - 256);
    row.RowMaskInternal = 0, row.ColMaskInternal = 8;  // the type fixes the rows
    TLOAD(row, Matrix<1, 8>(in));
    pipe_barrier(PIPE_ALL);
    SetContinuousMask(5);
    vadd(row.data(), row.data(), row.data(), 1, 1, 1, 1, 8, 8, 8);
    SetFullVecMaskByDType<float>();
    pipe_barrier(PIPE_ALL);
    TSTORE(Matrix<1, 8>(out), row);
}

// Another form of TMRGSORT has counts that it sets where this one has its source.
__global__ AICORE void merge(__gm__ float* out) {
    Tile<TileType::Vec, float, 1, 256> lists, merged;
    TASSIGN(lists, 0), TASSIGN(merged, 1024);
    TEXPANDS(lists, 3);
    pipe_barrier(PIPE_ALL);
    TMRGSORT(merged, lists, 64);
    pipe_barrier(PIPE_ALL);
    TSTORE(Matrix<1, 256>(out), merged);
}

// The ids of events are counted in such storage.
__global__ AICORE void storage(__gm__ float* out) {
    struct Bytes {
        char all[1024];
    };
    free(memset(malloc(1 << 16), 0xFF, 1 << 16));  // so that the heap is not zero by chance
    int set = 0;
    for (char byte : ascsim::per_core<Bytes>().all) set += byte != 0;
    out[0] = set;
    dcci(out, SINGLE_CACHE_LINE);
}

__global__ AICORE void scalar(__gm__ float* out) {
#ifdef __DAV_CUBE__
    out[0] = 7;
    dcci(out, SINGLE_CACHE_LINE);
#else
    (void)out;
#endif
}

__simt_vf__ AICORE LAUNCH_BOUND(32) inline void by_thread(__gm__ float* out) { out[__cce_simt_get_TID_X()] = 1; }

__global__ AICORE void threads(__gm__ float* out) { cce::async_invoke<by_thread>(cce::dim3{32}, out); }

int main(int, char** arguments) {
    float host[2][256], *device[3];
    for (int i = 0; i < 256; ++i) host[0][i] = i, host[1][i] = 1;
    for (float*& buffer : device) aclrtMalloc((void**)&buffer, &buffer == device + 2 ? 2048 : 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    for (int i : {0, 1}) aclrtMemcpy(device[i], 1024, host[i], 1024, ACL_MEMCPY_HOST_TO_DEVICE);
    if (!strcmp(arguments[1], "operands")) operands<<<1, nullptr, nullptr>>>(device[0], device[1], 3);
    else if (!strcmp(arguments[1], "square")) square<<<1, nullptr, nullptr>>>(device[0], device[1], device[2]);
    else if (!strcmp(arguments[1], "overrun")) overrun<<<1, nullptr, nullptr>>>(device[0], device[1]);
    else if (!strcmp(arguments[1], "internals")) internals<<<1, nullptr, nullptr>>>(device[0], device[1]);
    else if (!strcmp(arguments[1], "merge")) merge<<<1, nullptr, nullptr>>>(device[1]);
    else if (!strcmp(arguments[1], "storage")) storage<<<1, nullptr, nullptr>>>(device[1]);
    else if (!strcmp(arguments[1], "scalar")) scalar<<<1, nullptr, nullptr>>>(device[1]);
    else if (!strcmp(arguments[1], "threads")) threads<<<1, nullptr, nullptr>>>(device[1]);
    else faulty<<<1, nullptr, nullptr>>>(device[0], device[1], Mistake(arguments[1][0] - '0'));
    aclrtSynchronizeDevice();
    return aclrtMemcpy(host[1], 1024, device[1], 1024, ACL_MEMCPY_DEVICE_TO_HOST);
}
