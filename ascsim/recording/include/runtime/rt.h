// The few calls of the runtime below ACL that programs use directly.
#pragma once

#include <cstdint>

using rtError_t = int32_t;
using rtStream_t = void*;
constexpr rtError_t RT_ERROR_NONE = 0;
#define RT_STREAM_PRIORITY_DEFAULT 0U

extern "C" {
rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length);
rtError_t rtGetAiCoreCount(uint32_t* count);
rtError_t rtSetDevice(int32_t device);
rtError_t rtStreamCreate(rtStream_t* stream, int32_t priority);
rtError_t rtStreamSynchronize(rtStream_t stream);
rtError_t rtStreamDestroy(rtStream_t stream);
}
