// Where the scalar unit's loads and stores are seen.
//
// The program is compiled for the kernel's address sanitizer, which calls a hook before each access, and is linked
// with these hooks in its place. The C library's functions on bytes are wrapped to call them too.
#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "ascsim/printing.h"
#include "ascsim/scalars.h"
#include "host.h"

namespace ascsim {
namespace {

// A core that loads the same shared addresses again and again may be waiting for another, which must get a turn.
struct Polling {
    static constexpr int PATIENCE = 1024, CALL = 16;  // in loads
    const char* seen[256] = {};
    int repeats = 0;

    bool has_lasted(const char* address) {
        const char*& entry = seen[(uintptr_t(address) * 0x9E3779B97F4A7C15) >> 56];
        repeats = std::exchange(entry, address) == address ? repeats + 1 : 0;
        return repeats >= PATIENCE && std::exchange(repeats, 0);
    }
} polling, polling_of_ub;

int site_of_access(const void* start) {
    const auto& expected = core->expected_accesses;
    auto found =
        std::find_if(expected.rbegin(), expected.rend(), [&](ScalarAccess each) { return each.start == start; });
    return found != expected.rend() ? found->site : site();
}

Buffer& opened(const void* start, size_t size, Use use) {
    if (!core) return reached_by_host(start, size);
    Buffer* buffer = buffer_of(start);
    size_t before = buffer ? static_cast<const char*>(start) - buffer->reach : 0;
    if (!buffer || before >= buffer->reach_size || size > buffer->reach_size - before) {
        stop_at_access(buffer, {(char*)start, size, site()}, use);
    }
    if (buffer->may_read_ahead) {
        size_t inside = static_cast<const char*>(start) - buffer->start;
        bool is_inside = inside < buffer->declared_size && size <= buffer->declared_size - inside;
        if (use != Use::LOAD || !is_inside || polling_of_ub.has_lasted((char*)start)) stop_reading_ahead(*buffer);
    }
    open_buffer(*buffer);
    return *buffer;
}

// Whether other cores reach it too.
bool is_shared(const void* address) {
    if (offset_of(address) >= SLOTS * SLOT_SIZE) return true;
    const Buffer* slot = buffer_of(address);
    return slot && slot->is_ssbuffer;
}

__attribute__((noinline)) void hook(const void* start, size_t size, Use use) {
    if (!core) return void(reached_by_host(start, size));
    if (use == Use::LOAD && is_shared(start) && polling.has_lasted((char*)start)) give_way("wait");
    Buffer& buffer = opened(start, size, use);
    ScalarAccess access = {(char*)start, size, site_of_access(start)};
    const void* frame = __builtin_frame_address(0);
    if (core->expects_bit_field) log_access(buffer, access, Use::KEPT_BITS, frame);
    if (!core->expects_bit_field || use == Use::STORE) log_access(buffer, access, use, frame);
}

// These two work in pieces, since a run may be sent between two hooks, and must then have happened.
constexpr size_t PIECE = 4096;

std::string loaded(const void* from, size_t size) {
    if (!is_device(from)) return {static_cast<const char*>(from), size};
    if (size) opened(from, size, Use::LOAD);
    std::string bytes;
    for (const char* at = static_cast<const char*>(from); bytes.size() < size; at += PIECE) {
        size_t count = std::min(PIECE, size - bytes.size());
        hook(at, count, Use::LOAD);
        bytes += bytes_at(at, count);
    }
    return bytes;
}

// Stores the bytes, again and again if there are fewer than `size`.
void* store(void* to, const std::string& bytes, size_t size) {
    if (size && is_device(to)) opened(to, size, Use::STORE);
    for (size_t done = 0; done < size; done += PIECE) {
        char* at = static_cast<char*>(to) + done;
        size_t count = std::min(PIECE, size - done);
        if (is_device(at)) hook(at, count, Use::STORE);
        __real_memcpy(at, bytes.data() + done % bytes.size(), count);
    }
    return to;
}

char byte_at(const char* at) {
    if (is_device(at)) hook(at, 1, Use::LOAD);
    return *at;
}

// Reads no further than the result needs, since the bytes behind may be undefined.
int compare(const char* a, const char* b, size_t size, bool ends_at_zero) {
    for (size_t i = 0; i < size; ++i) {
        unsigned char left = byte_at(a + i), right = byte_at(b + i);
        if (left != right || (ends_at_zero && !left)) return left - right;
    }
    return 0;
}

size_t distance_to(const char* text, char wanted, size_t size, bool ends_at_zero) {
    for (size_t i = 0; i < size; ++i) {
        char byte = byte_at(text + i);
        if (byte == wanted || (ends_at_zero && !byte)) return i;
    }
    return size;
}

bool any_on_device(const void* a, const void* b = nullptr) { return is_device(a) || is_device(b); }

}  // namespace

void note_call_in_hooks() {
    core->expected_accesses.clear();
    if (polling.repeats) polling.repeats += Polling::CALL;
    if (polling_of_ub.repeats) polling_of_ub.repeats += Polling::CALL;
}

void note_new_data_in_ub() { polling_of_ub = {}; }

// One statement may hold several such references. They are used soon after they are made.
void expect_access(const volatile void* element) {
    if (!core) return;
    auto& expected = core->expected_accesses;
    if (expected.size() == 8) expected.erase(expected.begin());
    expected.push_back({(char*)element, 0, site()});
}

void BitField::expect_store(bool is_expected) {
    if (core) core->expects_bit_field = is_expected;
}

void note_load(const volatile void* start, size_t size) {
    if (is_device(start)) hook(const_cast<void*>(start), size, Use::LOAD);
}

const char* loaded_string(const char* text) {
    if (is_device(text)) distance_to(text, 0, SIZE_MAX, true);
    return text;
}

int print(const char* format, ...) {
    va_list values;
    va_start(values, format);
    int length = vprintf(format, values);
    va_end(values);
    return length;
}

extern "C" {

#define ASCSIM_HOOKS(suffix, size, ...)                               \
    void __asan_load##suffix##_noabort(void* start, ##__VA_ARGS__) {  \
        if (is_device(start)) hook(start, size, Use::LOAD);           \
        note_host_access(start, size, HostUse::READ);                 \
    }                                                                 \
    void __asan_store##suffix##_noabort(void* start, ##__VA_ARGS__) { \
        if (is_device(start)) hook(start, size, Use::STORE);          \
        note_host_access(start, size, HostUse::WRITE);                \
    }
ASCSIM_HOOKS(1, 1)
ASCSIM_HOOKS(2, 2)
ASCSIM_HOOKS(4, 4)
ASCSIM_HOOKS(8, 8)
ASCSIM_HOOKS(16, 16)
ASCSIM_HOOKS(N, size, size_t size)

void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char*) {}
void __asan_after_dynamic_init() {}

// `building/toolchain.py` finds the names to wrap in this file.
void* __real_memchr(const void*, int, size_t);
size_t __real_strnlen(const char*, size_t);
int __real_strncmp(const char*, const char*, size_t);
char* __real_strchr(const char*, int);

void* __wrap_memmove(void* to, const void* from, size_t size) {
    note_host_access(from, size, HostUse::READ), note_host_access(to, size, HostUse::WRITE);
    return any_on_device(to, from) ? store(to, loaded(from, size), size) : __real_memmove(to, from, size);
}

void* __wrap_memcpy(void* to, const void* from, size_t size) { return __wrap_memmove(to, from, size); }

void* __wrap_memset(void* to, int value, size_t size) {
    note_host_access(to, size, HostUse::WRITE);
    return any_on_device(to) ? store(to, std::string(PIECE, char(value)), size) : __real_memset(to, value, size);
}

int __wrap_memcmp(const void* a, const void* b, size_t size) {
    note_host_access(a, size, HostUse::READ), note_host_access(b, size, HostUse::READ);
    return any_on_device(a, b) ? compare((const char*)a, (const char*)b, size, false) : __real_memcmp(a, b, size);
}

int __wrap_bcmp(const void* a, const void* b, size_t size) { return __wrap_memcmp(a, b, size); }

void* __wrap_memchr(const void* bytes, int wanted, size_t size) {
    if (!any_on_device(bytes)) return __real_memchr(bytes, wanted, size);
    size_t distance = distance_to((const char*)bytes, wanted, size, false);
    return distance < size ? (char*)bytes + distance : nullptr;
}

size_t __wrap_strnlen(const char* text, size_t size) {
    return any_on_device(text) ? distance_to(text, 0, size, true) : __real_strnlen(text, size);
}

size_t __wrap_strlen(const char* text) { return __wrap_strnlen(text, PTRDIFF_MAX); }

int __wrap_strncmp(const char* a, const char* b, size_t size) {
    return any_on_device(a, b) ? compare(a, b, size, true) : __real_strncmp(a, b, size);
}

int __wrap_strcmp(const char* a, const char* b) { return __wrap_strncmp(a, b, PTRDIFF_MAX); }

char* __wrap_strchr(const char* text, int wanted) {
    if (!any_on_device(text)) return __real_strchr(text, wanted);
    const char* end = text + distance_to(text, wanted, SIZE_MAX, true);
    return *end == char(wanted) ? const_cast<char*>(end) : nullptr;
}

char* __wrap_strcpy(char* to, const char* from) {
    return static_cast<char*>(__wrap_memcpy(to, from, __wrap_strlen(from) + 1));
}

char* __wrap_strncpy(char* to, const char* from, size_t size) {
    size_t length = __wrap_strnlen(from, size);
    __wrap_memset(to + length, 0, size - length);
    return static_cast<char*>(__wrap_memcpy(to, from, length));
}

}  // extern "C"

}  // namespace ascsim
