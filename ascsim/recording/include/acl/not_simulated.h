// ACL's calls that ascsim does not model. A program that has them builds, and stops with `not-simulated` at the first.
#pragma once

#include "acl/acl_base.h"

using aclmdlRI = void*;
using aclrtBinHandle = void*;
using aclrtFuncHandle = void*;
using aclrtNotify = void*;
enum aclmdlRICaptureMode {
    ACL_MODEL_RI_CAPTURE_MODE_GLOBAL,
    ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL,
    ACL_MODEL_RI_CAPTURE_MODE_RELAXED
};

namespace ascsim {
[[noreturn]] void refuse_host_call(const char* call, const char* way_out);
}

#define ASCSIM_NOT_SIMULATED(call, way_out) \
    template <class... Arguments> aclError call(Arguments&&...) { ascsim::refuse_host_call(#call, way_out); }

ASCSIM_NOT_SIMULATED(aclmdlRICaptureBegin, "launch the kernels without a graph")
ASCSIM_NOT_SIMULATED(aclmdlRICaptureEnd, "launch the kernels without a graph")
ASCSIM_NOT_SIMULATED(aclmdlRIExecuteAsync, "launch the kernels without a graph")
ASCSIM_NOT_SIMULATED(aclmdlRIDebugJsonPrint, "launch the kernels without a graph")
ASCSIM_NOT_SIMULATED(aclmdlRIDestroy, "launch the kernels without a graph")
ASCSIM_NOT_SIMULATED(aclrtBinaryLoadFromFile, "record the kernel's source, and launch it with `<<<blocks>>>`")
ASCSIM_NOT_SIMULATED(aclrtBinaryGetFunction, "record the kernel's source, and launch it with `<<<blocks>>>`")
ASCSIM_NOT_SIMULATED(aclrtBinaryUnLoad, "record the kernel's source, and launch it with `<<<blocks>>>`")
ASCSIM_NOT_SIMULATED(aclrtLaunchKernel, "launch it with `<<<blocks>>>`")
ASCSIM_NOT_SIMULATED(aclrtLaunchKernelWithArgsArray, "launch it with `<<<blocks>>>`")
ASCSIM_NOT_SIMULATED(aclrtLaunchHostFunc, "wait for the stream, and call the function")
ASCSIM_NOT_SIMULATED(aclrtCreateNotify, "order the streams with an event")
ASCSIM_NOT_SIMULATED(aclrtRecordNotify, "order the streams with an event")
ASCSIM_NOT_SIMULATED(aclrtWaitAndResetNotify, "order the streams with an event")
ASCSIM_NOT_SIMULATED(aclrtDestroyNotify, "order the streams with an event")
ASCSIM_NOT_SIMULATED(aclrtDestroyStreamForce, "call `aclrtDestroyStream`")
ASCSIM_NOT_SIMULATED(aclrtDeviceEnablePeerAccess, "there is one device")

#undef ASCSIM_NOT_SIMULATED
