// The ACL calls that allocate, copy and free device memory.
#include "host.h"

namespace ascsim {
namespace {

// How messages name a device pointer.
struct InAllocation {
    const char* tag = "none";
    int64_t offset = 0;

    explicit InAllocation(const void* pointer) {
        Buffer* buffer = buffer_of(pointer);
        if (buffer && !buffer->is_on_chip) {
            tag = buffer->tag.c_str();
            offset = static_cast<const char*>(pointer) - buffer->start;
        }
    }
};

// `is_left_in_flight` is false where the host waits for the stream right afterwards.
void upload(void* to, const void* bytes, size_t size, int64_t stream, bool is_left_in_flight) {
    InAllocation target(to);
    ask("write", target.tag, target.offset, size);
    copy_to_shared_file(to, bytes, size);
    ask("written", target.tag, target.offset, size, stream, is_left_in_flight);
}

void download(void* bytes, const void* from, size_t size, int64_t stream) {
    InAllocation source(from);
    ask("read", source.tag, source.offset, size, stream);
    copy_from_shared_file(bytes, from, size);
}

// Copies between host memory and either side. Returns whether the copy is left in flight.
bool copy_with_host(char* to, const char* from, size_t size, int64_t stream) {
    if (!is_device(from)) check_copy_of_pinned(from, size, HostUse::READ, stream);
    if (!is_device(to)) check_copy_of_pinned(to, size, HostUse::WRITE, stream);
    if (!is_device(to) && !is_device(from)) {
        __real_memmove(to, from, size);
        return false;
    }
    const char* on_host = is_device(to) ? from : to;
    bool is_left_in_flight = stream != NO_STREAM && is_pinned(on_host);
    if (is_device(to)) {
        upload(to, from, size, stream, is_left_in_flight);
    } else {
        download(to, from, size, stream);
    }
    if (is_left_in_flight) begin_copy_of_pinned(on_host, size, is_device(to) ? HostUse::READ : HostUse::WRITE, stream);
    return is_left_in_flight;
}

aclError copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                   int64_t stream) {
    if (!width || !height) return ACL_SUCCESS;
    if (!to || !from || width > to_pitch || width > from_pitch) return failed(ACL_ERROR_INVALID_PARAM);
    if (height == 1 || (width == to_pitch && width == from_pitch)) {
        to_pitch = from_pitch = width *= height;
        height = 1;
    }
    std::lock_guard lock(device_lock);
    if (is_device(to) && is_device(from)) {
        InAllocation target(to), source(from);
        ask("copy", target.tag, target.offset, to_pitch, source.tag, source.offset, from_pitch, width, height, stream);
        return ACL_SUCCESS;
    }
    bool is_left_in_flight = false;
    for (size_t row = 0; row < height; ++row) {
        char* target = static_cast<char*>(to) + row * to_pitch;
        is_left_in_flight = copy_with_host(target, static_cast<const char*>(from) + row * from_pitch, width, stream);
    }
    // With memory that is not pinned, an asynchronous copy returns only when its turn has come and gone.
    bool must_wait = stream != NO_STREAM && !is_left_in_flight;
    return must_wait ? aclrtSynchronizeStream(reinterpret_cast<aclrtStream>(stream)) : ACL_SUCCESS;
}

aclError fill(void* to, size_t room, int32_t value, size_t size, int64_t stream) {
    if (!size) return ACL_SUCCESS;
    if (!to || size > room) return failed(ACL_ERROR_INVALID_PARAM);
    std::lock_guard lock(device_lock);
    if (is_device(to)) {
        InAllocation target(to);
        ask("write", target.tag, target.offset, size);  // which refuses a wrong size before we make so many bytes
    }
    std::vector<char> bytes(size, char(value));
    if (is_device(to)) {
        upload(to, bytes.data(), size, stream, stream != NO_STREAM);
    } else {
        copy_with_host(static_cast<char*>(to), bytes.data(), size, stream);
    }
    return ACL_SUCCESS;
}

}  // namespace

const void* copy_of_table(const char* name, const void* table, size_t size) {
    if (is_device(table)) return table;
    void*& copy = lasting<std::map<const void*, void*>, InAllocation>()[table];
    if (copy) return copy;
    if (ascsim_allocate(name, true, &copy, size, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
        fail("limit", "there is no room for this table in global memory", "see --max-gm-bytes");
    }
    upload(copy, table, size, NO_STREAM, false);
    return copy;
}

extern "C" {

aclError aclrtFree(void* pointer) {
    std::lock_guard lock(device_lock);
    InAllocation freed(pointer);
    if (!is_device(pointer) || freed.offset) return failed(ACL_ERROR_INVALID_PARAM);
    ask("free", freed.tag);
    buffer_of(pointer)->reach_size = 0;
    return ACL_SUCCESS;
}

aclError aclrtFreeWithDevSync(void* pointer) {
    aclrtSynchronizeDevice();
    return aclrtFree(pointer);
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind) {
    return copy_rows(to, room, from, size, size, 1, NO_STREAM);
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    return aclrtMemcpy2dAsync(to, room, from, size, size, 1, kind, stream);
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind) {
    return copy_rows(to, to_pitch, from, from_pitch, width, height, NO_STREAM);
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
    if (kind == ACL_MEMCPY_HOST_TO_HOST) return failed(ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    return copy_rows(to, to_pitch, from, from_pitch, width, height, number_of(stream));
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t size) {
    return fill(to, room, value, size, NO_STREAM);
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t size, aclrtStream stream) {
    return fill(to, room, value, size, number_of(stream));
}

aclError aclrtCmoAsync(void*, size_t, aclrtCmoType, aclrtStream) { return ACL_SUCCESS; }  // there is no L2 cache

}  // extern "C"

}  // namespace ascsim

aclError ascsim_allocate(const char* call, bool has_spare_block, void** pointer, size_t size,
                         aclrtMemMallocPolicy policy, const aclrtMallocConfig*) {
    using namespace ascsim;
    if (!pointer || !size) return failed(ACL_ERROR_INVALID_PARAM);
    if (policy == ACL_MEM_MALLOC_HUGE1G_ONLY || policy == ACL_MEM_MALLOC_HUGE1G_ONLY_P2P) has_spare_block = false;
    std::lock_guard lock(device_lock);
    Buffer* buffer = new_allocation(size);
    const char* tag = buffer ? buffer->tag.c_str() : "none";
    bool is_allowed = ask("allocate", tag, buffer ? offset_of(buffer->start) : 0, size, has_spare_block, call).at(0);
    *pointer = is_allowed ? buffer->start : nullptr;
    return is_allowed ? ACL_SUCCESS : failed(ACL_ERROR_BAD_ALLOC);
}
