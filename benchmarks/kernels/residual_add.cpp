// z = x + y through queues with two buffers each: the residual add of a transformer's layer.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __vector__ void residual_add(__gm__ float* x, __gm__ float* y, __gm__ float* z, uint32_t tiles, uint32_t tile)
{
    GlobalTensor<float> xGm, yGm, zGm;
    xGm.SetGlobalBuffer(x), yGm.SetGlobalBuffer(y), zGm.SetGlobalBuffer(z);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, 2, tile * sizeof(float));
    pipe.InitBuffer(yQueue, 2, tile * sizeof(float));
    pipe.InitBuffer(zQueue, 2, tile * sizeof(float));

    for (uint32_t at = GetBlockIdx(); at < tiles; at += GetBlockNum()) {
        LocalTensor<float> a = xQueue.AllocTensor<float>();
        LocalTensor<float> b = yQueue.AllocTensor<float>();
        DataCopy(a, xGm[at * tile], tile);
        DataCopy(b, yGm[at * tile], tile);
        xQueue.EnQue(a);
        yQueue.EnQue(b);

        a = xQueue.DeQue<float>();
        b = yQueue.DeQue<float>();
        LocalTensor<float> sum = zQueue.AllocTensor<float>();
        Add(sum, a, b, tile);
        zQueue.EnQue(sum);
        xQueue.FreeTensor(a);
        yQueue.FreeTensor(b);

        sum = zQueue.DeQue<float>();
        DataCopy(zGm[at * tile], sum, tile);
        zQueue.FreeTensor(sum);
    }
}
