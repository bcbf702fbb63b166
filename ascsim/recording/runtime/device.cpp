// The ACL calls about the device itself, its errors, and ACL's conversions of half precision.
#include <algorithm>
#include <cmath>

#include "host.h"
#include "runtime/rt.h"

namespace ascsim {
namespace {

thread_local aclError last_error;
thread_local int32_t current_device;
char context;  // there is one, whose handle is this address

template <class T, class Value> aclError give(T* result, Value value) {
    if (!result) return failed(ACL_ERROR_INVALID_PARAM);
    *result = value;
    return ACL_SUCCESS;
}

}  // namespace

aclError failed(aclError status) { return last_error = status; }

void refuse_host_call(const char* call, const char* way_out) {
    fail("not-simulated", ("ascsim does not model `" + std::string(call) + "`").c_str(), way_out);
}

extern "C" {

aclError aclInit(const char*) { return ACL_SUCCESS; }
aclError aclFinalize() { return aclrtSynchronizeDevice(); }
const char* aclGetRecentErrMsg() { return nullptr; }
aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(last_error, ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return last_error; }

aclError aclrtSetDevice(int32_t device) { return give(&current_device, device); }
aclError aclrtResetDevice(int32_t) { return aclrtSynchronizeDevice(); }
aclError aclrtResetDeviceForce(int32_t) { return aclrtSynchronizeDevice(); }
aclError aclrtGetDevice(int32_t* device) { return give(device, current_device); }
aclError aclrtGetDeviceCount(uint32_t* count) { return give(count, 1); }
aclError aclrtGetRunMode(aclrtRunMode* mode) { return give(mode, ACL_HOST); }

aclError aclrtGetDeviceInfo(uint32_t, aclrtDevAttr attribute, int64_t* value) {
    return give(value, ask("device_info", attribute).at(0));
}

const char* aclrtGetSocName() {
    std::lock_guard lock(device_lock);
    std::string& name = lasting<std::string, aclrtDevAttr>();
    if (name.empty()) {
        for (uint64_t letter : ask("soc_name")) name += char(letter);
    }
    return name.c_str();
}

aclError aclrtCreateContext(aclrtContext* handle, int32_t device) {
    current_device = device;
    return give(handle, &context);
}
aclError aclrtGetCurrentContext(aclrtContext* handle) { return give(handle, &context); }
aclError aclrtSetCurrentContext(aclrtContext) { return ACL_SUCCESS; }
aclError aclrtDestroyContext(aclrtContext) { return aclrtSynchronizeDevice(); }

rtError_t rtSetDevice(int32_t device) { return aclrtSetDevice(device); }
rtError_t rtGetAiCoreCount(uint32_t* count) {
    return give(count, ask("device_info", ACL_DEV_ATTR_AICORE_CORE_NUM).at(0));
}

// Our flags between cores work at any address.
aclError aclrtGetHardwareSyncAddr(void** address) { return give(address, nullptr); }
rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) {
    return give(address, 0) ? ACL_ERROR_INVALID_PARAM : give(length, 0);
}

// Rounds to nearest even. Whatever is too large, and a NaN, becomes the largest finite value of its sign.
aclFloat16 aclFloatToFloat16(float value) {
    constexpr float LARGEST = 65504;
    return half(std::fabs(value) < LARGEST ? value : std::copysign(LARGEST, value)).bits;
}

// The highest exponent is one like any other.
float aclFloat16ToFloat(aclFloat16 bits) {
    int exponent = bits >> 10 & 31, significand = (bits & 1023) + (exponent ? 1024 : 0);
    float magnitude = std::ldexp(float(significand), std::max(exponent, 1) - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

}  // extern "C"

}  // namespace ascsim
