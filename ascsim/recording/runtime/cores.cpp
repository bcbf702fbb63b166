// Launches. Each core is a fiber that runs only when Python says so, in the order in which a replay takes them.
#include <sys/mman.h>

#include <cstdarg>
#include <cstdio>
#include <memory>

#include "runtime.h"

int64_t block_idx, block_num;

namespace ascsim {

int64_t sub_block_idx, sub_block_num;
bool on_cube_core;
Core* core;
std::recursive_mutex device_lock;

namespace {

struct Prepared {
    const char* name;
    int cube_cores, vector_cores;
    Body* body;
};
thread_local Prepared prepared;
ucontext_t scheduler;
const std::vector<uint64_t>* answer;

void run_core() {
    prepared.body->run();
    finish_stores();
    begin_message("done");
    end_message();
}

void start_core(Core& fresh) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    fresh.stack = static_cast<char*>(mmap(nullptr, STACK_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0));
    if (fresh.stack == MAP_FAILED) fail("limit", "there is no memory for another core's stack");
    mprotect(fresh.stack, 1 << 16, PROT_NONE);
    getcontext(&fresh.context);
    fresh.context.uc_stack = {fresh.stack, 0, STACK_SIZE};
    fresh.context.uc_link = &scheduler;
    makecontext(&fresh.context, run_core, 0);
}

}  // namespace

void prepare(const char* kernel, int cube_cores, int vector_cores, Body* body) {
    if (prepared.body) fail("constraint", "a `__global__` function runs only through `<<<blocks>>>`");
    prepared = {kernel, cube_cores, vector_cores, body};
}

void name_parameter(const char* name, const volatile void* pointer, const char* type) {
    std::lock_guard lock(device_lock);
    begin_message("parameter");
    put(name), put(type), put(offset_of(pointer));
    end_message();
}

void launch(int64_t blocks) {
    std::lock_guard lock(device_lock);
    if (!prepared.body) fail("constraint", "only a `__global__` function can be launched with `<<<blocks>>>`");
    int here = site();
    begin_message("launch");
    put(here), put(prepared.name), put(blocks), put(prepared.cube_cores), put(prepared.vector_cores);
    end_message();
    std::map<uint64_t, Core> cores;
    // Each order is the core, its place in the launch, and the answer to what it last asked. An empty one ends it.
    for (std::vector<uint64_t> order; !(order = receive()).empty();) {
        auto [entry, is_new] = cores.try_emplace(order[0]);
        if (is_new) start_core(entry->second);
        on_cube_core = order[1];
        block_idx = order[2], block_num = blocks, sub_block_idx = order[3], sub_block_num = order[4];
        order.erase(order.begin(), order.begin() + 5);
        answer = &order;
        core = &entry->second;
        swapcontext(&scheduler, &core->context);
        core = nullptr;
    }
    for (auto& [number, each] : cores) munmap(each.stack, STACK_SIZE);
    delete std::exchange(prepared.body, nullptr);
}

const std::vector<uint64_t>& give_way() {
    swapcontext(&core->context, &scheduler);
    return *answer;
}

int print(const char* format, ...) {
    va_list values;
    va_start(values, format);
    int length = vprintf(format, values);
    va_end(values);
    return length;
}

}  // namespace ascsim
