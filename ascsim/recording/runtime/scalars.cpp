// The scalar unit's loads and stores through device pointers.
//
// The program is compiled for the kernel's address sanitizer, which calls a hook before each access, and linked with
// these hooks in its place. A load's hook fetches the value into the window. A store's hook only notes the size: the
// store may come much later (`z[i] = f()`), or have no hook of its own (`*p += 1`). So the window is read-only, and
// the fault tells when a store happens. It is sent before whatever the core does next.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "runtime.h"

namespace ascsim {

namespace {

const Range* hooked_range(char* address) {
    auto holds = [address](const Range& range) { return size_t(address - range.start) < range.size; };
    for (size_t age = 1; age <= std::min(core->hooks, RECENT); ++age)
        if (const Range& range = core->recent[(core->hooks - age) % RECENT]; holds(range)) return &range;
    auto after = core->stores_to_come.upper_bound(address);
    return after != core->stores_to_come.begin() && holds((--after)->second) ? &after->second : nullptr;
}

constexpr size_t LARGEST_PAGE = 1 << 16;
struct OpenPage {
    char* start;
    Range first_store;
    char before[LARGEST_PAGE];
} open_pages[16];
size_t open_count;

size_t page_size() {
    static size_t size = sysconf(_SC_PAGESIZE);
    return size;
}

char* page_of(const char* address) { return (char*)(uintptr_t(address) / page_size() * page_size()); }

void protect(char* start, size_t size, int access) { mprotect(page_of(start), start + size - page_of(start), access); }

void put_in_window(char* start, const void* bytes, size_t size) {
    protect(start, size, PROT_READ | PROT_WRITE);
    __real_memcpy(start, bytes, size);
    protect(start, size, PROT_READ);
}

// The scalar unit moves at most 8 aligned bytes at a time.
size_t piece_size(const char* address, size_t left) {
    size_t size = 8;
    while (size > left || uintptr_t(address) % size) size /= 2;
    return size;
}

void send_store(Range range, const char* bytes) {
    for (size_t done = 0, size; done < range.size; done += size) {
        uint64_t bits = 0;
        __real_memcpy(&bits, bytes + done, size = piece_size(range.start + done, range.size - done));
        begin_message("store");
        put(range.site), put(offset_of(range.start + done)), put(size), put(bits);
        end_message();
    }
}

// All cores share the window, so what a core has just seen there must be put back when it goes on.
uint64_t wait_for_load() {
    const Range* mine = core->recent;
    size_t count = std::min(core->hooks, RECENT);
    std::string seen;
    for (size_t i = 0; i < count; ++i) {
        seen.resize(seen.size() + mine[i].size);
        __real_memcpy(&seen[seen.size() - mine[i].size], mine[i].start, mine[i].size);
    }
    uint64_t bits = give_way()[0];
    for (size_t i = 0, at = 0; i < count; at += mine[i++].size) {
        Range range = mine[i];
        if (seen.compare(at, range.size, range.start, range.size)) put_in_window(range.start, &seen[at], range.size);
    }
    return bits;
}

void fetch(Range range, char* bytes) {
    for (size_t done = 0, size; done < range.size; done += size) {
        begin_message("load");
        put(range.site), put(offset_of(range.start + done)), put(size = piece_size(range.start + done, range.size - done));
        end_message();
        uint64_t bits = wait_for_load();
        __real_memcpy(bytes + done, &bits, size);
    }
}

Range begin_access(const void* start, size_t size) {
    if (!core) fail("constraint", "the host's code cannot read or write through a device pointer: use `aclrtMemcpy`");
    finish_stores();
    return {(char*)start, size, site()};
}

void hook(void* start, size_t size, bool is_load) {
    Range range = begin_access(start, size);
    if (is_load) {
        std::string bytes(size, 0);
        fetch(range, bytes.data());
        put_in_window(range.start, bytes.data(), size);
    } else {
        protect(range.start, size, PROT_READ);
        core->stores_to_come[range.start] = range;
    }
    core->recent[core->hooks++ % RECENT] = range;
}

void* move_bytes(void* to, const void* from, int fill, size_t size) {
    std::string bytes(size, char(fill));
    if (is_device(from)) fetch(begin_access(from, size), bytes.data());
    else if (from) __real_memcpy(bytes.data(), from, size);
    if (is_device(to)) send_store(begin_access(to, size), bytes.data());
    else __real_memcpy(to, bytes.data(), size);
    return to;
}

}  // namespace

bool catch_store(void* address) {
    const Range* range = core && is_device(address) ? hooked_range((char*)address) : nullptr;
    if (!range || open_count == std::size(open_pages)) return false;
    OpenPage& page = open_pages[open_count++];
    page.start = page_of((char*)address);
    page.first_store = *range;
    mprotect(page.start, page_size(), PROT_READ | PROT_WRITE);
    __real_memcpy(page.before, page.start, page_size());
    return true;
}

void finish_stores() {
    if (!open_count) return;
    std::vector<Range> stores;
    auto add = [&](const Range& range) {
        auto is_same = [&](const Range& other) { return other.start == range.start && other.size == range.size; };
        if (std::none_of(stores.begin(), stores.end(), is_same)) stores.push_back(range);
    };
    for (size_t i = 0; i < open_count; ++i) {
        OpenPage& page = open_pages[i];
        add(page.first_store);
        for (char* at = page.start; at < page.start + page_size(); ++at) {  // stores without a hook or a fault
            if (*at == page.before[at - page.start]) continue;
            const Range* range = hooked_range(at);
            add(range ? *range : Range{at, 1, page.first_store.site});
        }
        mprotect(page.start, page_size(), PROT_READ);
    }
    open_count = 0;
    for (const Range& store : stores) {
        send_store(store, store.start);
        core->stores_to_come.erase(store.start);
    }
}

}  // namespace ascsim

extern "C" {

#define ASCSIM_HOOK(name, size, is_load, ...)                          \
    void name(void* start, ##__VA_ARGS__) {                            \
        if (ascsim::is_device(start)) ascsim::hook(start, size, is_load); \
    }
#define ASCSIM_HOOKS(suffix, size, ...)                                     \
    ASCSIM_HOOK(__asan_load##suffix##_noabort, size, true, ##__VA_ARGS__) \
    ASCSIM_HOOK(__asan_store##suffix##_noabort, size, false, ##__VA_ARGS__)
ASCSIM_HOOKS(1, 1) ASCSIM_HOOKS(2, 2) ASCSIM_HOOKS(4, 4) ASCSIM_HOOKS(8, 8) ASCSIM_HOOKS(16, 16)
ASCSIM_HOOKS(N, size, size_t size)

void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char*) {}
void __asan_after_dynamic_init() {}

void* __wrap_memmove(void* to, const void* from, size_t size) {
    bool on_device = ascsim::is_device(to) || ascsim::is_device(from);
    return on_device ? ascsim::move_bytes(to, from, 0, size) : __real_memmove(to, from, size);
}
void* __wrap_memcpy(void* to, const void* from, size_t size) { return __wrap_memmove(to, from, size); }
void* __wrap_memset(void* to, int value, size_t size) {
    return ascsim::is_device(to) ? ascsim::move_bytes(to, nullptr, value, size) : __real_memset(to, value, size);
}

}
