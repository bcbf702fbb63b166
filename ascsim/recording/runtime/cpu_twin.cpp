// The host of a test for the vendor's CPU twin. `live/host/in_place.py` tells the trace what it does to its memory.
#include "ascsim/cpu_twin.h"

#include <sys/mman.h>

#include <set>

#include "host.h"

namespace ascsim {

namespace {

constexpr size_t SYSTEM_WORKSPACE_SIZE = 16 << 20;

struct TwinLaunch {
    Cores cores;
    bool is_mode_set;
    void* system_workspace = nullptr;
    std::set<std::string> told = {};  // each core would say the same

    bool is_news(const std::string& message) { return told.insert(message).second; }
};
TwinLaunch* twin_launch;

std::set<Buffer*>& in_place() { return lasting<std::set<Buffer*>, TwinLaunch>(); }

void protect(Buffer& buffer, int access) {
    if (mprotect(buffer.reach, buffer.reach_size, access)) {
        fail("limit", "the program cannot map more device memory: see vm.max_map_count");
    }
}

void* allocate_zeros(const char* name, size_t size) {
    void* pointer;
    if (ascsim_allocate(name, true, &pointer, size, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
        fail("limit", "there is no room for this much global memory", "see --max-gm-bytes");
    }
    begin_message("in_place"), put(buffer_of(pointer)->tag.c_str()), end_message();
    return pointer;
}

// For an argument from Python, which is plain device memory unless a host function touches it.
void start_use_in_place(Buffer& buffer) {
    ask("now_in_place", buffer.tag.c_str());
    in_place().insert(&buffer);
    protect(buffer, PROT_READ | PROT_WRITE);
}

std::string described(Cores cores) {
    return std::to_string(cores.cubes) + " cube and " + std::to_string(cores.vectors) + " vector cores";
}

}  // namespace

void* allocate_in_place(size_t size) {
    std::lock_guard lock(device_lock);
    Buffer& buffer = *buffer_of(allocate_zeros("buffer", std::max<size_t>(size, 1)));
    buffer.size_for_host = size;
    in_place().insert(&buffer);
    protect(buffer, PROT_READ | PROT_WRITE);
    return buffer.start;
}

void free_in_place(void* pointer) {
    std::lock_guard lock(device_lock);
    Buffer* buffer = buffer_of(pointer);
    if (!buffer || buffer->start != pointer || !in_place().erase(buffer)) {
        fail("out-of-bounds", "`GmFree` gets a pointer that `GmAlloc` did not return, or that is already freed");
    }
    protect(*buffer, PROT_NONE);
    aclrtFree(pointer);
}

void let_host_reach_memory(bool is_allowed) {
    for (Buffer* buffer : in_place()) protect(*buffer, is_allowed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

Buffer& reached_by_host(const void* start, size_t size) {
    Buffer* buffer = buffer_of(start);
    if (!buffer || !buffer->size_for_host) {
        fail("constraint", "the host's code cannot read or write through a device pointer: use `aclrtMemcpy`");
    }
    if (!buffer->reach_size) fail("out-of-bounds", "the host's code uses memory after its `GmFree`");
    size_t before = static_cast<const char*>(start) - buffer->start, room = *buffer->size_for_host;
    if (before > room || size > room - before) {
        std::string bytes = std::to_string(int64_t(before)) + " to " + std::to_string(int64_t(before + size - 1));
        fail("out-of-bounds",
             ("the host's code uses bytes " + bytes + " of a buffer of " + std::to_string(room)).c_str());
    }
    std::lock_guard lock(device_lock);
    if (!in_place().count(buffer)) start_use_in_place(*buffer);
    return *buffer;
}

void launch_on_twin(const char* name, Cores cores, bool is_mode_set, int64_t blocks, Body* body) {
    std::lock_guard lock(device_lock);
    if (core) fail("constraint", "a kernel cannot launch another");
    TwinLaunch current{cores, is_mode_set};
    prepare(name, cores, body);
    twin_launch = &current;
    launch(blocks, reinterpret_cast<void*>(NO_STREAM));
    twin_launch = nullptr;
    if (current.system_workspace) aclrtFree(current.system_workspace);
}

bool is_launched_on_twin() { return core && twin_launch; }

uint8_t* system_workspace_of_twin() {
    void*& workspace = twin_launch->system_workspace;
    if (!workspace) workspace = allocate_zeros("system_workspace", SYSTEM_WORKSPACE_SIZE);
    return static_cast<uint8_t*>(workspace);
}

void call_kernel_on_twin(const char* kernel, Cores stated, Body* body) {
    Cores launched = twin_launch->cores;
    if (!stated.is_guessed && (stated.cubes != launched.cubes || stated.vectors != launched.vectors)) {
        std::string message = "a block of `" + std::string(kernel) + "` has " + described(stated) +
                              " on a chip, and this launch gives it " + described(launched);
        const char* way_out = "pass `SetKernelMode` the mode that matches the kernel's type";
        if (!twin_launch->is_mode_set) fail("constraint", message.c_str(), way_out);
        if (twin_launch->is_news(message)) report("warning", "constraint", message.c_str(), way_out);
    }
    body->run();
    delete body;
}

// The twin's cores are copies of the host's process, so they can read its memory, and what they write there is lost.
void warn_of_host_pointer(const char* parameter) {
    std::string message =
        "`" + std::string(parameter) +
        "` points at the host's memory, which a chip cannot reach; its use is not checked or recorded";
    if (twin_launch->is_news(message)) report("warning", "constraint", message.c_str(), "get it from `GmAlloc`");
}

}  // namespace ascsim
