// What a case has to work with. array_cases.py names the case, and gives its numbers and its arrays.
#pragma once

#include "tiling/tiling_api.h"
// The host's headers come first.
#include "kernel_operator.h"

using namespace AscendC;

struct Case {
    char name[64];
    uint32_t numbers[8], input_bytes[4], output_bytes[2];
};

struct Bench {
    const uint32_t* n;
    TPipe pipe;
    TBuf<TPosition::VECCALC> inputs[4], outputs[2], spare;
    platform_ascendc::PlatformAscendC platform{nullptr};
    uint32_t most = 0, least = 0;  // for the answer of a host function

    template <class T> LocalTensor<T> in(int index = 0) { return inputs[index].Get<T>(); }
    template <class T> LocalTensor<T> out(int index = 0) { return outputs[index].Get<T>(); }

    LocalTensor<uint8_t> scratch(uint32_t bytes) {
        pipe.InitBuffer(spare, bytes ? bytes : 32);
        return spare.GetWithOffset<uint8_t>(bytes, 0);
    }

    // The numbers from `first` on.
    TensorShape shape(int rank, int first = 0) { return TensorShape({n + first, n + first + rank}); }
};

struct Entry {
    const char* name;
    void (*run)(Bench&);
};
#define CASE(...) {#__VA_ARGS__, __VA_ARGS__}
