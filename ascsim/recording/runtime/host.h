// What the files with the host's calls share. `live/host/` handles their messages.
#pragma once

#include <atomic>

#include "acl/acl.h"
#include "runtime.h"

namespace ascsim {

// Sends a message with the site of the call, and returns the answer.
template <class... Fields> std::vector<uint64_t> ask(const char* kind, Fields... fields) {
    std::lock_guard lock(device_lock);
    int here = site();
    begin_message(kind);
    put(here), (put(fields), ...);
    end_message();
    return receive();
}

// A handle, as messages have it.
inline int64_t number_of(void* handle) { return intptr_t(handle); }
constexpr int64_t NO_STREAM = -1;  // for what the host does at once

// device.cpp
aclError failed(aclError status);  // keeps it for `aclrtGetLastError`

// pinned.cpp
enum class HostUse { READ, WRITE, FREE };
bool is_pinned(const void* pointer);
void check_copy_of_pinned(const void* start, size_t size, HostUse use, int64_t stream);
void begin_copy_of_pinned(const void* start, size_t size, HostUse use, int64_t stream);
void end_copies_of_pinned(const std::vector<uint64_t>& numbers);
void check_access_to_pinned(const void* start, size_t size, HostUse use);

// All pinned bytes of the copies in flight lie between these addresses.
inline std::atomic<uintptr_t> lowest_in_flight, highest_in_flight;

// Every load and store of the host's own code comes here.
inline void note_host_access(const void* start, size_t size, HostUse use) {
    if (uintptr_t(start) < highest_in_flight && uintptr_t(start) + size > lowest_in_flight && size && !core) {
        check_access_to_pinned(start, size, use);
    }
}

}  // namespace ascsim
