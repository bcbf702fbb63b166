// Two kernels of small_calls.cpp in the C++ API, as its users write them. Each core takes `rows` rows.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t WIDTH = 64, BYTES = WIDTH * 4, IDS = 64;

template <class T> __aicore__ GlobalTensor<T> global(__gm__ T* start)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(start);
    return tensor;
}

// An embedding lookup that brings its ids into UB, 64 at a time.
__vector__ __global__ void lookup(__gm__ float* x, __gm__ int32_t* ids, __gm__ float* z, uint32_t rows)
{
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 2> queue;
    TBuf<> idBuffer;
    pipe.InitBuffer(queue, 2, BYTES);
    pipe.InitBuffer(idBuffer, IDS * 4);
    LocalTensor<int32_t> someIds = idBuffer.Get<int32_t>();
    for (uint32_t i = GetBlockIdx() * rows; i < (GetBlockIdx() + 1) * rows; ++i) {
        if (i % IDS == 0) DataCopy(someIds, global(ids)[i], IDS);
        LocalTensor<float> row = queue.AllocTensor<float>();
        DataCopy(row, global(x)[someIds.GetValue(i % IDS) * WIDTH], WIDTH);
        queue.EnQue(row);
        row = queue.DeQue<float>();
        DataCopy(global(z)[i * WIDTH], row, WIDTH);
        queue.FreeTensor(row);
    }
}

// Divides each row by the square of its first element, for which the program must wait.
__vector__ __global__ void row_scale(__gm__ float* x, __gm__ float* z, uint32_t rows)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    TBuf<> squareBuffer;
    pipe.InitBuffer(inQueue, 2, BYTES);
    pipe.InitBuffer(outQueue, 2, BYTES);
    pipe.InitBuffer(squareBuffer, BYTES);
    LocalTensor<float> squares = squareBuffer.Get<float>();
    for (uint32_t i = GetBlockIdx() * rows; i < (GetBlockIdx() + 1) * rows; ++i) {
        LocalTensor<float> in = inQueue.AllocTensor<float>();
        DataCopy(in, global(x)[i * WIDTH], WIDTH);
        inQueue.EnQue(in);
        in = inQueue.DeQue<float>();
        Mul(squares, in, in, WIDTH);
        float scale = 1 / squares.GetValue(0);
        LocalTensor<float> out = outQueue.AllocTensor<float>();
        Muls(out, in, scale, WIDTH);
        outQueue.EnQue(out);
        inQueue.FreeTensor(in);
        out = outQueue.DeQue<float>();
        DataCopy(global(z)[i * WIDTH], out, WIDTH);
        outQueue.FreeTensor(out);
    }
}
