// The ACL calls that touch memory.
#include <cstdlib>

#include "acl/acl.h"
#include "runtime.h"

namespace ascsim {

namespace {

void announce(const char* kind, const void* pointer, size_t size) {
    int here = site();
    begin_message(kind);
    put(here), put(offset_of(pointer)), put(size);
}

void write_device(void* to, const void* bytes, size_t size) {
    announce("write", to, size);
    end_message();
    receive();
    send_bytes(bytes, size);
}

void read_device(void* bytes, const void* from, size_t size) {
    announce("read", from, size);
    end_message();
    receive();
    receive_bytes(bytes, size);
}

}  // namespace

aclError allocate(const char* call, void** pointer, size_t size, aclrtMemMallocPolicy) {
    if (!pointer || !size) return ACL_ERROR_INVALID_PARAM;
    std::lock_guard lock(device_lock);
    announce("allocate", nullptr, size);
    put(call);
    end_message();
    std::vector<uint64_t> offset = receive();
    *pointer = offset.empty() ? nullptr : window + offset[0];
    return *pointer ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

}  // namespace ascsim

aclError aclrtFree(void* pointer) {
    if (!ascsim::is_device(pointer)) return ACL_ERROR_INVALID_PARAM;
    std::lock_guard lock(ascsim::device_lock);
    ascsim::announce("free", pointer, 0);
    ascsim::end_message();
    return ACL_SUCCESS;
}

aclError aclrtMallocHost(void** pointer, size_t size) {
    if (!pointer || !size) return ACL_ERROR_INVALID_PARAM;
    return (*pointer = calloc(size, 1)) ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

aclError aclrtFreeHost(void* pointer) {
    free(pointer);
    return pointer ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind) {
    using namespace ascsim;
    if (!size) return ACL_SUCCESS;
    if (!to || !from || size > room) return ACL_ERROR_INVALID_PARAM;
    std::lock_guard lock(device_lock);
    if (is_device(to) && is_device(from)) {
        std::vector<char> bytes(size);
        read_device(bytes.data(), from, size);
        write_device(to, bytes.data(), size);
    } else if (is_device(to)) {
        write_device(to, from, size);
    } else if (is_device(from)) {
        read_device(to, from, size);
    } else {
        __real_memmove(to, from, size);
    }
    return ACL_SUCCESS;
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t size) {
    if (size > room) return ACL_ERROR_INVALID_PARAM;
    return aclrtMemcpy(to, room, std::vector<char>(size, char(value)).data(), size, ACL_MEMCPY_DEFAULT);
}

float aclFloat16ToFloat(aclFloat16 value) {
    half number;
    number.bits = value;
    return number;
}

aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }
