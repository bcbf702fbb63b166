// A layer norm, row by row. The scalar unit reads each row's mean and variance, and passes them to the next calls.
#include "kernel_operator.h"

using namespace AscendC;

// Returns the sum of a row. `scratch` is overwritten.
__aicore__ inline float sum_of(const LocalTensor<float>& row, const LocalTensor<float>& scratch, uint32_t width)
{
    ReduceSum(scratch, row, scratch, width);
    return scratch.GetValue(0);
}

__global__ __vector__ void layer_norm(__gm__ float* x, __gm__ float* gamma, __gm__ float* beta, __gm__ float* z,
                                      uint32_t rows, uint32_t width)
{
    GlobalTensor<float> xGm, gammaGm, betaGm, zGm;
    xGm.SetGlobalBuffer(x), gammaGm.SetGlobalBuffer(gamma), betaGm.SetGlobalBuffer(beta), zGm.SetGlobalBuffer(z);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, weightQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    TBuf<TPosition::VECCALC> squareBuffer, scratchBuffer;
    pipe.InitBuffer(xQueue, 2, width * sizeof(float));
    pipe.InitBuffer(zQueue, 2, width * sizeof(float));
    pipe.InitBuffer(weightQueue, 1, 2 * width * sizeof(float));
    pipe.InitBuffer(squareBuffer, width * sizeof(float));
    pipe.InitBuffer(scratchBuffer, width * sizeof(float));
    LocalTensor<float> squares = squareBuffer.Get<float>(), scratch = scratchBuffer.Get<float>();

    LocalTensor<float> weights = weightQueue.AllocTensor<float>();
    DataCopy(weights, gammaGm, width);
    DataCopy(weights[width], betaGm, width);
    weightQueue.EnQue(weights);
    weights = weightQueue.DeQue<float>();

    for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
        LocalTensor<float> in = xQueue.AllocTensor<float>();
        DataCopy(in, xGm[row * width], width);
        xQueue.EnQue(in);

        in = xQueue.DeQue<float>();
        LocalTensor<float> out = zQueue.AllocTensor<float>();
        float mean = sum_of(in, scratch, width) / width;
        Adds(out, in, -mean, width);
        xQueue.FreeTensor(in);
        PipeBarrier<PIPE_V>();
        Mul(squares, out, out, width);
        PipeBarrier<PIPE_V>();
        float variance = sum_of(squares, scratch, width) / width;
        Muls(out, out, 1 / sqrt(variance + 1e-5f), width);
        PipeBarrier<PIPE_V>();
        Mul(out, out, weights, width);
        PipeBarrier<PIPE_V>();
        Add(out, out, weights[width], width);
        zQueue.EnQue(out);

        out = zQueue.DeQue<float>();
        DataCopy(zGm[row * width], out, width);
        zQueue.FreeTensor(out);
    }
    weightQueue.FreeTensor(weights);
}
