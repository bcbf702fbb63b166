// Scales each row of x to a root mean square of 1. It has no `main`: test_rms_norm.py launches it from Python.
#include "kernel_operator.h"

using namespace AscendC;

struct RmsNormTiling {
    uint32_t rows;
    uint32_t columns;  // a multiple of 8, since DataCopy moves whole blocks of 32 bytes
    float epsilon;
};

extern "C" __global__ __aicore__ void rms_norm(__gm__ float* x, __gm__ float* y, RmsNormTiling tiling) {
    const uint32_t columns = tiling.columns;
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer(x);
    yGm.SetGlobalBuffer(y);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    TBuf<TPosition::VECCALC> scratch;
    pipe.InitBuffer(inQueue, 2, columns * sizeof(float));
    pipe.InitBuffer(outQueue, 2, columns * sizeof(float));
    pipe.InitBuffer(scratch, columns * sizeof(float));

    for (uint32_t row = GetBlockIdx(); row < tiling.rows; row += GetBlockNum()) {
        LocalTensor<float> in = inQueue.AllocTensor<float>();
        DataCopy(in, xGm[row * columns], columns);
        inQueue.EnQue(in);

        in = inQueue.DeQue<float>();
        LocalTensor<float> out = outQueue.AllocTensor<float>();
        Mul(out, in, in, columns);
        ReduceSum(out, out, scratch.Get<float>(), columns);
        float mean_square = out.GetValue(0) / columns;
        Muls(out, in, 1 / sqrt(mean_square + tiling.epsilon), columns);
        outQueue.EnQue(out);
        inQueue.FreeTensor(in);

        out = outQueue.DeQue<float>();
        DataCopy(yGm[row * columns], out, columns);
        outQueue.FreeTensor(out);
    }
}
