// Filling global memory with a value.
#pragma once

#include "ascsim/cpp/framework/workspaces.h"

namespace AscendC {

// It fills the stack buffer on PIPE_V, and its result is ready on PIPE_MTE3.
template <class T> void Fill(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value) {
    if (!ascsim::runs_on_vector()) return;
    ascsim::fill_from_stack(dst, count, value, MAX_REPEAT_TIMES * ONE_REPEAT_BYTE_SIZE);
    PipeBarrier<PIPE_MTE3>();
}

template <class T> void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value) {
    Fill(dst, count, value);
}

}  // namespace AscendC
