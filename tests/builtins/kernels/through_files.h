// Runs a kernel on the file NAME.in. Its output, which starts as zeros, goes to NAME.out.
#pragma once

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "acl/acl.h"

#define ON_950 (__NPU_ARCH__ == 3510)
#define THEN(call) \
    call;          \
    pipe_barrier(PIPE_ALL)
#define VECTOR(name) __vector__ __global__ void name(GM_ADDR in, GM_ADDR out)
#define CUBE(name) __cube__ __global__ void name(GM_ADDR in, GM_ADDR out)

template <class Launch> void run(const std::string& name, Launch launch) {
    std::ifstream file(name + ".in", std::ios::binary);
    std::vector<char> bytes(std::istreambuf_iterator<char>(file), {}), result(4096);
    uint8_t *in, *out;
    aclrtMalloc((void**)&in, bytes.size(), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&out, result.size(), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(in, bytes.size(), bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE);
    aclrtMemcpy(out, result.size(), result.data(), result.size(), ACL_MEMCPY_HOST_TO_DEVICE);
    launch(in, out);
    aclrtSynchronizeDevice();
    aclrtMemcpy(result.data(), result.size(), out, result.size(), ACL_MEMCPY_DEVICE_TO_HOST);
    std::ofstream(name + ".out", std::ios::binary).write(result.data(), result.size());
}

#define RUN(name) run(#name, [](uint8_t* in, uint8_t* out) { name<<<1, 0>>>(in, out); })
