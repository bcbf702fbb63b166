// The kernels of test_maths.py. Its cases are in "cases.h", as `CASE(result type, source type, (sizing), call)`.
#include "tiling/tiling_api.h"

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t n = 200, SLOT = 2048, SCRATCH = 8192;

struct Buffers {
    TPipe pipe;
    TBuf<> sources, result, scratch;

    __aicore__ Buffers() {
        pipe.InitBuffer(sources, 3 * SLOT), pipe.InitBuffer(result, SLOT), pipe.InitBuffer(scratch, SCRATCH);
    }
    template <class T> __aicore__ LocalTensor<T> source(int which) {
        return sources.Get<T>()[which * SLOT / sizeof(T)];
    }

    __aicore__ void load(GM_ADDR from) {
        GlobalTensor<uint8_t> given;
        given.SetGlobalBuffer(from);
        DataCopy(sources.Get<uint8_t>(), given, 3 * SLOT);
        Duplicate(result.Get<int32_t>(), 0, SLOT / 4);
        PipeBarrier<PIPE_ALL>();
    }

    __aicore__ void store(GM_ADDR to) {
        GlobalTensor<uint8_t> results;
        results.SetGlobalBuffer(to);
        PipeBarrier<PIPE_ALL>();
        DataCopy(results, result.Get<uint8_t>(), SLOT);
        PipeBarrier<PIPE_ALL>();
    }
};

__global__ __vector__ void each_case(GM_ADDR from, GM_ADDR to, __gm__ uint32_t* scratch_sizes) {
    Buffers buffers;
#define CASE(Result, Source, SIZING, ...)                                                  \
    {                                                                                      \
        using T = Source;                                                                  \
        auto a = buffers.source<T>(0), b = buffers.source<T>(1), c = buffers.source<T>(2); \
        auto y = buffers.result.Get<Result>();                                             \
        auto tmp = buffers.scratch.Get<uint8_t>();                                         \
        tmp.SetSize(*scratch_sizes++);                                                     \
        buffers.load(from), from += 3 * SLOT;                                              \
        __VA_ARGS__;                                                                       \
        buffers.store(to), to += SLOT;                                                     \
    }
#include "cases.h"
#undef CASE
    SetMaskNorm();  // one form of CumSum stays in counter mode
}

// Each case gets the least scratch space that its host function allows.
void run_cases(uint8_t* from, uint8_t* to, uint32_t* scratch_sizes) {
    auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    TensorShape shape({AlignUp(n, 32)});
    uint32_t* next = scratch_sizes;
#define CASE(Result, Source, SIZING, ...) \
    {                                     \
        using T = Source;                 \
        uint32_t most, least = SCRATCH;   \
        SIZING;                           \
        *next++ = least;                  \
    }
#include "cases.h"
    each_case<<<1, nullptr, nullptr>>>(from, to, scratch_sizes);
}

__global__ __vector__ void misuse(GM_ADDR from, GM_ADDR to, int fatal) {
    Buffers buffers;
    buffers.load(from);
    auto a = buffers.source<float>(0), b = buffers.source<float>(1), y = buffers.result.Get<float>();
    auto tmp = buffers.scratch.Get<uint8_t>();
    if (fatal == 1) Erf(y, a, tmp[SCRATCH - 352], n);                                    // little scratch
    if (fatal == 2) CumSum(y, b, a, tmp, {2, 12});                                       // ragged rows
    if (fatal == 3) Erf(y.ReinterpretCast<int32_t>(), a.ReinterpretCast<int32_t>(), n);  // integers
    if (fatal == 4) Rint(y, a, n);                                                       // only on the 950
    if (fatal == 5) Frac(y, y, tmp, n);                                                  // fails in place
    if (fatal == 6) Erf(b, b[8], tmp, n);                                                // shifted
    if (fatal == 7) Cosh(y, a, a.ReinterpretCast<uint8_t>()[768], n);                    // scratch in the source

    Trunc(y, y, tmp, n);
    Tanh(y, y, tmp, n);  // works in place
    Duplicate(a, 1e6f, n), PipeBarrier<PIPE_V>();
    Log(y, a, n);
    Abs(b, y, n);  // no barrier behind `Log`
    PipeBarrier<PIPE_V>();
    Sin<float, true>(y, a, tmp, n);  // large angle
    Abs(y, a, n);
    buffers.store(to);
}
