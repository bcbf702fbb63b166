// Ways to steer a PTO fifo by hand, chosen by the program's argument. `in` has ROUNDS matrices of 16 by 32, and each
// kernel puts the squares of their left and right halves into `out`.
#include <cstring>

#include "acl/acl.h"
#include "pto/npu/a2a3/custom/TSyncCVID.hpp"
#include "pto/npu/kernels/Pto_prefetch.hpp"
#include "pto/pto-inst.hpp"

using namespace pto;

constexpr int ROUNDS = 5, SQUARE = 16 * 16 * sizeof(float), RING = 4 * SQUARE;

template <int Rows, int Cols, int Pitch = 32>
using Window = GlobalTensor<float, Shape<1, 1, 1, Rows, Cols>, Stride<1, 1, 1, Pitch, 1>>;
template <int Rows, int Cols> using Vec = Tile<TileType::Vec, float, Rows, Cols>;
template <TileType Location, int Rows>
using Nz = Tile<Location, float, Rows, 16, BLayout::ColMajor, Rows, 16, SLayout::RowMajor>;
using Mat = Nz<TileType::Mat, 16>;
using Acc = TileAcc<float, 16, 16>;

template <class T> AICORE T at(int address) {
    T tile;
    TASSIGN(tile, address);
    return tile;
}

template <class T> AICORE T loaded(int address, __gm__ float* from) {
    T tile = at<T>(address);
    TLOAD(tile, Window<T::Rows, T::Cols>(from));
    pipe_barrier(PIPE_ALL);
    return tile;
}

template <class T> AICORE void store(__gm__ float* to, T& tile) {
    pipe_barrier(PIPE_ALL);
    TSTORE(Window<T::Rows, T::Cols>(to), tile);
    pipe_barrier(PIPE_ALL);
}

AICORE Acc squared(const Mat& matrix) {
    auto left = at<TileLeft<float, 16, 16>>(0);
    auto right = at<TileRight<float, 16, 16>>(0);
    Acc product = at<Acc>(0);
    pipe_barrier(PIPE_ALL);
    TMOV(left, matrix), TMOV(right, matrix);
    pipe_barrier(PIPE_ALL);
    TMATMUL(product, left, right);
    pipe_barrier(PIPE_ALL);
    return product;
}

// Two pushes fill one slot of a TPipe, and each vector core takes one square.
__global__ AICORE void shared_slot(__gm__ float* in, __gm__ float* out, __gm__ uint8_t* ring, bool forgets_to_wait) {
#ifdef __DAV_C310__
    using Pipe = TPipe<0, Direction::DIR_C2V_GM, 2 * SQUARE, 2>;
#else
    using Pipe = TPipe<0, Direction::DIR_C2V, 2 * SQUARE, 2>;
#endif
    static_assert(Pipe::is_c2v && Pipe::RingFiFo::SLOT_NUM == 2 && Pipe::shouldWaitFree(2) && !Pipe::shouldWaitFree(3));
    Pipe pipe(ring, 0, 0);
    for (int round = 0; round < ROUNDS; ++round) {
#ifdef __DAV_CUBE__
        for (int half : {0, 1}) {
            Acc product = squared(loaded<Mat>(0, in + round * 512 + half * 16));
            pipe.prod.setTileId(round, half);
            pipe.prod.setEntryOffset(half * SQUARE);
            pipe.prod.setAllocateStatus(half == 0);
            pipe.prod.setRecordStatus(false);
            TPUSH<Pipe, Acc, TILE_UP_DOWN>(pipe, product);
        }
        pipe.prod.record();
#else
        Vec<16, 16> mine;
        pipe.cons.setWaitStatus(false);
        if (!forgets_to_wait) pipe.cons.wait();
        pipe_barrier(PIPE_ALL);
        TPOP<Pipe, decltype(mine), TILE_UP_DOWN>(pipe, mine);
        store(out + (pipe.cons.getTileId() - 1) * 512 + get_subblockid() * 16, mine);
#endif
    }
}

// There and back through two TMPipes in global memory. A vector core's tile spans two of the cube core's.
__global__ AICORE void wide_tiles(__gm__ float* in, __gm__ float* out, __gm__ float* ring) {
    TMPipe<0, FIFOType::GM_FIFO, 2, 1, Vec<8, 32>, Mat> there(ring, 0x1000);
    TMPipe<2, FIFOType::GM_FIFO, 2, 1, Acc, Vec<8, 32>> back(ring + RING / sizeof(float), 0x1000);
    for (int round = 0; round < ROUNDS; ++round) {
#ifdef __DAV_CUBE__
        for (int half : {0, 1}) {
            Mat matrix;
            there.cons.setTileId(round, half), back.prod.setTileId(round, half);
            there.cons.setEntryOffset(half * SQUARE), back.prod.setEntryOffset(half * SQUARE);
            there.cons.setWaitStatus(half == 0), back.prod.setAllocateStatus(half == 0);
            there.cons.setFreeStatus(false), back.prod.setRecordStatus(half == 1);
            TPOP(matrix, there);
            Acc product = squared(matrix);
            TPUSH(product, back);
        }
        there.cons.free();
#else
        int rows = round * 512 + get_subblockid() * 256;
        auto mine = loaded<Vec<8, 32>>(0, in + rows);
        there.prod.setTileId(round, 0), back.cons.setTileId(round, 0);
        there.prod.setEntryOffset(get_subblockid() * SQUARE / 2);
        back.cons.setEntryOffset(get_subblockid() * SQUARE / 2);
        TPUSH(mine, there);
        TPOP(mine, back);
        store(out + rows, mine);
#endif
    }
}

// Only the flags: the program stores and loads its one slot itself.
__global__ AICORE void only_flags(__gm__ float* in, __gm__ float* out, __gm__ float* ring) {
    __gm__ float* slot = ring + 256 * (1 + TSYNC_CVID(get_block_idx(), (__gm__ uint8_t*)ring));
    constexpr TSync_Custom<SyncOpType::TSTORE_C2GM, SyncOpType::TLOAD> flags = {4};
    for (int square = 0; square < 2 * ROUNDS; ++square) {
        int corner = square / 2 * 512 + square % 2 * 16;
#ifdef __DAV_CUBE__
        Acc product = squared(loaded<Mat>(0, in + corner));
        if (square) flags.allocate();
        store(slot, product);
        flags.record();
#else
        flags.wait();
        pipe_barrier(PIPE_ALL);
        auto mine = loaded<Vec<8, 16>>(0, slot + get_subblockid() * 256);
        if (square < 2 * ROUNDS - 1) flags.free();
        store(out + corner + get_subblockid() * 256, mine);
#endif
    }
}

#ifdef __DAV_C310__
// The same with the slots in L1 and UB, each vector core having half of the columns or of the rows.
__global__ AICORE void on_chip(__gm__ float* in, __gm__ float* out) {
    using Columns = Tile<TileType::Vec, float, 16, 8, BLayout::ColMajor, 16, 8, SLayout::RowMajor>;
    TMPipe<0, FIFOType::MAT_FIFO, 2, 1, Columns, Mat> there(0x1000);
    TMPipe<2, FIFOType::VEC_FIFO, 2, 1, Acc, Vec<8, 16>> back(0x1000);
    for (int square = 0; square < 2 * ROUNDS; ++square) {
        int slot = square % 2;
#ifdef __DAV_CUBE__
        Mat matrix = at<Mat>(0x1000 + slot * SQUARE);
        TPOP(matrix, there);
        Acc product = squared(matrix);
        TFREE(there);
        back.prod.setTileId(square, 0);
        TPUSH(product, back);
#else
        int corner = square / 2 * 512 + square % 2 * 16;
        auto plain = loaded<Vec<16, 8>>(0, in + corner + get_subblockid() * 8);
        auto columns = at<Columns>(0x400);
        auto rows = at<Vec<8, 16>>(0x1000 + slot * SQUARE / 2);
        TMovToVecNd2Nz<float, Columns, Vec<16, 8>>(columns.data(), plain.data(), 16, 8, 16);
        pipe_barrier(PIPE_ALL);
        there.prod.setTileId(square, 0);
        TPUSH(columns, there);
        TPOP(rows, back);
        store(out + corner + get_subblockid() * 256, rows);
        TFREE(back);
#endif
    }
}
#endif

int main(int, char** arguments) {
    float host[ROUNDS * 512], *in, *out, *ring;
    for (int i = 0; i < ROUNDS * 512; ++i) host[i] = i % 37;
    aclrtMalloc((void**)&in, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&out, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&ring, 2 * RING, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(in, sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE);
    PTO_PREFETCH(in, sizeof host, nullptr);
    auto is = [&](const char* name) { return !strcmp(arguments[1], name); };
    if (is("shared_slot") || is("no_wait"))
        shared_slot<<<1, nullptr, nullptr>>>(in, out, (uint8_t*)ring, is("no_wait"));
    if (is("wide_tiles")) wide_tiles<<<1, nullptr, nullptr>>>(in, out, ring);
    if (is("only_flags") || is("many_blocks"))
        only_flags<<<is("only_flags") ? 1 : 26, nullptr, nullptr>>>(in, out, ring);
#ifdef __DAV_C310__
    if (is("on_chip")) on_chip<<<1, nullptr, nullptr>>>(in, out);
#endif
    return aclrtSynchronizeStream(nullptr);
}
