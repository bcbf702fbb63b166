// The softmax of each row, written with PTO, on 2 vector cores of an A2.
//
//     ascsim record traces/row_softmax.cpp -o out/row_softmax.asm
//
// Take `loaded` out of the call of TROWMAX, and the program still passes its own check. ascsim finds the race.
#include <cmath>
#include <cstdio>
#include <vector>

#include <acl/acl.h>
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int BLOCKS = 2, PASSES = 4, ROWS = 16, COLS = 100, PADDED = 104, LENGTH = BLOCKS * PASSES * ROWS * COLS;

using Rows = Tile<TileType::Vec, float, ROWS, PADDED, BLayout::RowMajor, ROWS, COLS>;
using Column = Tile<TileType::Vec, float, ROWS, 1, BLayout::ColMajor>;
using Window = GlobalTensor<float, TileShape2D<float, ROWS, COLS>, BaseShape2D<float, ROWS, COLS>>;

__global__ AICORE void row_softmax(__gm__ float* x, __gm__ float* y)
{
    Rows rows, scratch;
    Column per_row;
    TASSIGN(rows, 0x0);
    TASSIGN(scratch, 0x2000);
    TASSIGN(per_row, 0x4000);
    Event<Op::TLOAD, Op::TROWMAX> loaded;
    Event<Op::TROWEXPANDDIV, Op::TSTORE_VEC> computed;

    for (int pass = 0; pass < PASSES; ++pass) {
        int start = (block_idx * PASSES + pass) * ROWS * COLS;
        Window in(x + start), out(y + start);
        loaded = TLOAD(rows, in);
        TROWMAX(per_row, rows, scratch, loaded);
        pipe_barrier(PIPE_V);
        TROWEXPANDSUB(rows, rows, per_row);
        pipe_barrier(PIPE_V);
        TEXP(rows, rows);
        pipe_barrier(PIPE_V);
        TROWSUM(per_row, rows, scratch);
        pipe_barrier(PIPE_V);
        computed = TROWEXPANDDIV(rows, rows, per_row);
        TSTORE(out, rows, computed);
        PtoSetWaitFlag<PIPE_MTE3, PIPE_MTE2>();  // the next load must not overtake this store
    }
}

int main()
{
    constexpr size_t size = LENGTH * sizeof(float);
    std::vector<float> x(LENGTH), y(LENGTH);
    for (int i = 0; i < LENGTH; ++i) x[i] = float(i % 37) / 4;

    float *x_device, *y_device;
    aclrtMalloc((void**)&x_device, size, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&y_device, size, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x_device, size, x.data(), size, ACL_MEMCPY_HOST_TO_DEVICE);
    row_softmax<<<BLOCKS, nullptr, nullptr>>>(x_device, y_device);
    aclrtSynchronizeDevice();
    aclrtMemcpy(y.data(), size, y_device, size, ACL_MEMCPY_DEVICE_TO_HOST);

    int wrong = 0;
    for (int row = 0; row < LENGTH; row += COLS) {
        double sum = 0;
        for (int i = row; i < row + COLS; ++i) sum += std::exp(double(x[i]));
        for (int i = row; i < row + COLS; ++i) wrong += !(std::abs(y[i] * sum / std::exp(double(x[i])) - 1) < 1e-5);
    }
    printf("%d of %d results are wrong\n", wrong, LENGTH);
    return wrong != 0;
}
