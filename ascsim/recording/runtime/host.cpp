// The ACL calls that touch memory.
#include <cstdlib>

#include "acl/acl.h"
#include "runtime.h"

namespace ascsim {

namespace {

// Tells Python what the host does with which bytes of which allocation.
void announce(const char* kind, const void* pointer, size_t size) {
    int here = site();
    Buffer* buffer = buffer_of(pointer);
    bool is_allocated = buffer && !buffer->is_on_chip;
    begin_message(kind);
    put(here), put(is_allocated ? buffer->tag.c_str() : "none");
    put(is_allocated ? static_cast<const char*>(pointer) - buffer->start : 0), put(size);
    end_message();
}

void write_device(void* to, const void* bytes, size_t size) {
    announce("write", to, size);
    receive();
    copy_to_shared_file(to, bytes, size);
    begin_message("written"), end_message();
    receive();
}

void read_device(void* bytes, const void* from, size_t size) {
    announce("read", from, size);
    receive();
    copy_from_shared_file(bytes, from, size);
}

}  // namespace

aclError allocate(const char* call, void** pointer, size_t size, aclrtMemMallocPolicy) {
    if (!pointer || !size) return ACL_ERROR_INVALID_PARAM;
    std::lock_guard lock(device_lock);
    int here = site();
    Buffer* buffer = new_allocation(size);
    begin_message("allocate");
    put(here), put(buffer ? buffer->tag.c_str() : "none"), put(buffer ? offset_of(buffer->start) : 0), put(size),
        put(call);
    end_message();
    *pointer = receive().at(0) ? buffer->start : nullptr;
    return *pointer ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

}  // namespace ascsim

aclError aclrtFree(void* pointer) {
    if (!ascsim::is_device(pointer)) return ACL_ERROR_INVALID_PARAM;
    std::lock_guard lock(ascsim::device_lock);
    ascsim::announce("free", pointer, 0);
    ascsim::receive();
    ascsim::buffer_of(pointer)->reach_size = 0;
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
