// Pinned host memory. An asynchronous copy goes on using it after the call, until the host has waited for the copy.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "host.h"

namespace ascsim {
namespace {

struct PinnedCopy {
    uint64_t number;  // what messages call it
    std::string_view bytes;
    int64_t stream;
    std::optional<size_t> hash;  // of a source, which shows the writes of libraries: those call no hook
};
using Copies = std::multimap<uintptr_t, PinnedCopy>;  // by their first address

struct Pinned {
    std::map<uintptr_t, size_t> allocations;
    Copies uploads, downloads;
    size_t longest = 0;  // of those copies
};
Pinned& pinned() { return lasting<Pinned>(); }

size_t hash_of(const PinnedCopy& copy) { return std::hash<std::string_view>()(copy.bytes); }

// Calls `is_over` for each copy that shares a byte with these, and forgets those for which it is true.
template <class Test> void visit(Copies& copies, const void* start, size_t size, Test is_over) {
    uintptr_t low = uintptr_t(start);
    auto at = copies.lower_bound(low - std::min<uintptr_t>(low, pinned().longest));
    while (at != copies.end() && at->first < low + size) {
        bool overlaps = low < at->first + at->second.bytes.size();
        at = overlaps && is_over(at->second) ? copies.erase(at) : std::next(at);
    }
}

// Returns whether that is a race, which Python then reports.
bool races(const PinnedCopy& copy, HostUse use, int64_t stream) {
    const char* verb = use == HostUse::READ ? "reads" : use == HostUse::WRITE ? "writes" : "frees";
    return ask("use_pinned", copy.number, verb, stream).at(0);
}

bool has_changed(const PinnedCopy& copy) {
    if (!copy.hash || *copy.hash == hash_of(copy)) return false;
    ask("changed_pinned", copy.number);
    return true;
}

}  // namespace

bool is_pinned(const void* pointer) {
    auto after = pinned().allocations.upper_bound(uintptr_t(pointer));
    return after != pinned().allocations.begin() &&
           uintptr_t(pointer) - std::prev(after)->first < std::prev(after)->second;
}

void check_access_to_pinned(const void* start, size_t size, HostUse use) {
    std::lock_guard lock(device_lock);
    auto is_reported = [&](const PinnedCopy& copy) { return races(copy, use, NO_STREAM); };
    visit(pinned().downloads, start, size, is_reported);
    if (use != HostUse::READ) visit(pinned().uploads, start, size, is_reported);
}

void check_copy_of_pinned(const void* start, size_t size, HostUse use, int64_t stream) {
    visit(pinned().downloads, start, size, [&](const PinnedCopy& copy) { return races(copy, use, stream); });
    visit(pinned().uploads, start, size, [&](PinnedCopy& copy) {
        if (has_changed(copy)) return true;
        if (use == HostUse::READ) return false;
        copy.hash.reset();  // this copy changes the bytes, and may do so in its turn
        return races(copy, use, stream);
    });
}

void begin_copy_of_pinned(const void* start, size_t size, HostUse use, int64_t stream) {
    Pinned& all = pinned();
    uint64_t number = ask("copy_pinned", use == HostUse::WRITE, stream).at(0);
    PinnedCopy copy = {number, {static_cast<const char*>(start), size}, stream, {}};
    if (use == HostUse::READ) copy.hash = hash_of(copy);
    Copies& copies = use == HostUse::READ ? all.uploads : all.downloads;
    visit(copies, start, size, [&](const PinnedCopy& earlier) {  // one that it covers ends before it
        return earlier.stream == stream && earlier.bytes.data() == start && earlier.bytes.size() <= size;
    });
    copies.emplace(uintptr_t(start), copy);
    all.longest = std::max(all.longest, size);
    lowest_in_flight = highest_in_flight ? std::min<uintptr_t>(lowest_in_flight, uintptr_t(start)) : uintptr_t(start);
    highest_in_flight = std::max<uintptr_t>(highest_in_flight, uintptr_t(start) + size);
}

void end_copies_of_pinned(const std::vector<uint64_t>& numbers) {
    if (numbers.empty()) return;
    Pinned& all = pinned();
    std::unordered_set<uint64_t> ended(numbers.begin(), numbers.end());
    for (Copies* copies : {&all.uploads, &all.downloads}) {
        visit(*copies, nullptr, SIZE_MAX, [&](const PinnedCopy& copy) {
            if (!ended.count(copy.number)) return false;
            has_changed(copy);
            return true;
        });
    }
    if (all.uploads.empty() && all.downloads.empty()) highest_in_flight = all.longest = 0;
}

extern "C" {

aclError aclrtMallocHost(void** pointer, size_t size) {
    constexpr size_t ALIGNMENT = 64;
    if (!pointer || !size) return failed(ACL_ERROR_INVALID_PARAM);
    if (posix_memalign(pointer, ALIGNMENT, size)) return failed(ACL_ERROR_BAD_ALLOC);
    __real_memset(*pointer, 0, size);  // so that two recordings are alike
    std::lock_guard lock(device_lock);
    pinned().allocations[uintptr_t(*pointer)] = size;
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* pointer) {
    std::lock_guard lock(device_lock);
    auto allocation = pinned().allocations.extract(uintptr_t(pointer));
    if (!allocation) return failed(ACL_ERROR_INVALID_PARAM);
    check_access_to_pinned(pointer, allocation.mapped(), HostUse::FREE);
    free(pointer);
    return ACL_SUCCESS;
}

aclError aclrtFreeHostWithDevSync(void* pointer) {
    aclrtSynchronizeDevice();
    return aclrtFreeHost(pointer);
}

}  // extern "C"

}  // namespace ascsim
