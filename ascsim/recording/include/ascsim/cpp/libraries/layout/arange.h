// Arithmetic progressions. Later elements are sums of earlier ones, as the vendor's are, so floats round alike.
#pragma once

#include "ascsim/cpp/vector/vector.h"

namespace ascsim::libraries {

using namespace AscendC;

#if __NPU_ARCH__ == 3510

template <class T> void arange(const LocalTensor<T>& dst, T first, T step, int32_t count) {
    auto lanes = vector_unit::counted(count);
    if (!vector_unit::runs<T>(lanes)) return;
    vector_unit::Walk walk(lanes, sizeof(T));
    Reg::RegTensor<T> values;
    Reg::MaskReg all = Reg::CreateMask<T>();
    Reg::Arange(values, T(0));
    Reg::Muls(values, values, step, all);
    Reg::Adds(values, values, first, all);
    while (walk.next()) {
        walk.store(pointer_of(dst), values, lanes.dst);
        Reg::Adds(values, values, T(step * T(walk.lanes())), all);
    }
}

#else

// The scalar unit writes the first block. The rest is whole blocks, and the mask stays as their last call had it.
template <class T> void arange(const LocalTensor<T>& dst, T first, T step, int32_t count) {
    using Scalar = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
    constexpr int32_t block = ONE_BLK_SIZE / sizeof(T), repeat = ONE_REPEAT_BYTE_SIZE / sizeof(T);
    if (count <= block) set_and_wait(HardEvent::V_S);
    for (int32_t at = 0; at < Std::min(count, block); ++at) dst.SetValue(at, T(Scalar(first) + Scalar(step) * at));
    set_and_wait(HardEvent::S_V);
    for (int32_t at = block, end = (count + block - 1) / block * block; at < end;) {
        int32_t distance = at < repeat ? block : repeat, length = Std::min(distance, end - at);
        PipeBarrier<PIPE_V>();
        Adds(dst[at], dst[at - distance], T(Scalar(step) * distance), length, 1, {});
        at += length;
    }
    if (count > block) PipeBarrier<PIPE_V>();
}

#endif

}  // namespace ascsim::libraries

namespace AscendC {

template <class T> void Arange(const LocalTensor<T>& dst, PrimT<T> first, PrimT<T> step, int32_t count) {
    if (ascsim::runs_on_vector()) ascsim::libraries::arange(dst, first, step, count);
}

template <class T> void ArithProgression(const LocalTensor<T>& dst, PrimT<T> first, PrimT<T> step, int32_t count) {
    Arange(dst, first, step, count);
}

}  // namespace AscendC
