// Printing, assertions and dump points.
#pragma once

#include "ascsim/assertions.h"
#include "ascsim/cpp/framework/tensors.h"
#include "ascsim/dump_switch.h"
#include "ascsim/printing.h"

namespace ascsim {

inline void dump(Operand start, uint32_t tag, uint32_t count, const AscendC::ShapeInfo& info) {
    if (info.shapeDim > AscendC::K_MAX_DIM) fail("range", "a shape has at most 8 dimensions");
    auto lengths = list_of<AscendC::K_MAX_DIM>(info.shape);
    Operand shape(Operand::LIST, nullptr, info.shapeDim, lengths.items);
    issue("asc_dump", {start, tag, count, info.shapeDim && count ? option("shape", shape) : nullptr});
}

}  // namespace ascsim

// This one is only for the CPU twin.
#if defined(ASCENDC_CPU_DEBUG) && !defined(ASSERT)
#define ASSERT(...) assert((__VA_ARGS__))
#elif !defined(ASSERT)
#define ASSERT(...)
#endif

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

// Marks for the vendor's profiler.
#define TRACE_START(...)
#define TRACE_STOP(...)

namespace AscendC {

using ascsim::printf;

inline void Trap() { ascsim::issue("trap"); }

#ifdef ASCSIM_DUMPS_OFF
using ascsim::unprinted;

// The namespace keeps the linker from taking these for those of a source that has its dumps on.
inline namespace dumps_off {
template <class... Values> void PRINTF(const char*, Values...) {}
template <class T> void DumpTensor(const GlobalTensor<T>&, uint32_t, uint32_t, const ShapeInfo& = {}) {}
template <class T> void DumpTensor(const LocalTensor<T>&, uint32_t, uint32_t, const ShapeInfo& = {}) {}
template <class Tensor> void DumpAccChkPoint(const Tensor&, uint32_t, uint32_t, uint32_t) {}
}  // namespace dumps_off
#else
template <class... Values> void PRINTF(const char* format, Values... values) { ascsim::printf(format, values...); }

template <class T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t tag, uint32_t count, const ShapeInfo& shape = {}) {
    ascsim::dump(ascsim::pointer_of(tensor), tag, count, shape);
}

template <class T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t tag, uint32_t count, const ShapeInfo& shape = {}) {
    bool is_reached = ascsim::memory_of(tensor) == Hardware::UB ? ascsim::runs_on_vector() : ascsim::runs_on_cube();
    if (is_reached) ascsim::dump(ascsim::pointer_of(tensor), tag, count, shape);
}

template <class Tensor> void DumpAccChkPoint(const Tensor& tensor, uint32_t tag, uint32_t offset, uint32_t count) {
    DumpTensor(tensor[offset], tag, count);
}
#endif

// These serve the vendor's profiler and its own checks of addresses, and have no effect on values.
inline void PrintTimeStamp(uint32_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
template <class T> void OOMCheckAddrRange(T*, uint64_t) {}

}  // namespace AscendC
