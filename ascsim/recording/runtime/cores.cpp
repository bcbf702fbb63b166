// Launches. Each core is a fiber that runs only when Python says so, in the order in which a replay takes them.
#include <sched.h>
#include <sys/mman.h>

#include "runtime.h"

int64_t block_idx, block_num;

namespace ascsim {

int64_t sub_block_idx, sub_block_num;
bool on_cube_core;
thread_local Core* core;
std::recursive_mutex device_lock;

namespace {

struct Prepared {
    const char* name;
    Cores cores;
    Body* body;
};
thread_local Prepared prepared;

ucontext_t scheduler;
// What Python said last: the core that goes on, its state, its place in the launch, a processor, and the answer to
// what it asked. It is empty when the launch has ended.
std::vector<uint64_t>& order() { return lasting<std::vector<uint64_t>, Prepared>(); }

// `live/processor.py` says why.
constexpr int64_t ANY_PROCESSOR = -1;
void stay_on_processor(int64_t number) {
    static int64_t current = ANY_PROCESSOR;
    static cpu_set_t allowed;
    if (number == current || (current == ANY_PROCESSOR && sched_getaffinity(0, sizeof allowed, &allowed))) return;
    current = number;
    cpu_set_t chosen = allowed;
    if (number != ANY_PROCESSOR && CPU_ISSET(number, &allowed)) {
        CPU_ZERO(&chosen);
        CPU_SET(number, &chosen);
    }
    sched_setaffinity(0, sizeof chosen, &chosen);
}

void follow_order() {
    std::vector<uint64_t>& words = order();
    begin_batch();
    begin_round(words[1]);
    on_cube_core = words[2];
    block_idx = words[3], sub_block_idx = words[4], sub_block_num = words[5];
    stay_on_processor(words[6]);
    words.erase(words.begin(), words.begin() + 7);
}

std::map<int64_t, std::vector<char>>& storage_of_blocks() { return lasting<std::map<int64_t, std::vector<char>>>(); }

void run_core() {
    prepared.body->run();
    give_way("done");
}

void start_core(Core& fresh) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void* stacks = mmap(nullptr, STACK_SIZE + SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (stacks == MAP_FAILED) fail("limit", "there is no memory for another core's stack");
    fresh.stack = static_cast<char*>(stacks);
    mprotect(fresh.stack, 1 << 16, PROT_NONE);
    getcontext(&fresh.context);
    fresh.context.uc_stack.ss_sp = fresh.stack;
    fresh.context.uc_stack.ss_size = STACK_SIZE;
    fresh.context.uc_link = nullptr;
    makecontext(&fresh.context, run_core, 0);
}

std::string block_local_variables() {
    std::string bytes;
    for (const Module& each : modules()) bytes.append(each.block_local_start, each.block_local_end);
    return bytes;
}

// Gives the program the next core's UB and `__BLOCK_LOCAL__` variables. Without a core, the host goes on.
void change_core(Core* last, Core* next, const std::string& initial_variables) {
    close_buffers();
    use_signal_stack(next ? next->stack + STACK_SIZE : nullptr);
    if (last) close_raw_stack(*last);
    if (last) last->block_local = block_local_variables();
    const std::string& variables = next && !next->block_local.empty() ? next->block_local : initial_variables;
    size_t done = 0;
    for (const Module& each : modules()) {
        done += variables.copy(each.block_local_start, each.block_local_end - each.block_local_start, done);
    }
}

bool runs_on(bool cube) {
    const Cores& cores = prepared.cores;
    if (core && cores.is_guessed && !(cube ? cores.cubes : cores.vectors)) {
        fail("constraint",
             cube ? "this call needs a cube core, and ascsim did not see that this kernel has one"
                  : "this call needs a vector core, and ascsim did not see that this kernel has one",
             "mark the kernel `__vector__`, `__cube__` or `__mix__(1, 2)`");
    }
    return on_cube_core == cube;
}

}  // namespace

bool runs_on_cube() { return runs_on(true); }
bool runs_on_vector() { return runs_on(false); }

void* core_storage(const void* key, size_t size) {
    if (!core) fail("constraint", "the host's code cannot use what belongs to a core");
    return core->storage.try_emplace(key, size).first->second.data();
}

void* block_storage(size_t size) { return storage_of_blocks().try_emplace(block_idx, size).first->second.data(); }
Cores cores_of_block() { return prepared.cores; }
void catch_up() { give_way("pause"); }

void prepare(const char* kernel, Cores cores, Body* body) {
    if (is_launched_on_twin()) return call_kernel_on_twin(kernel, cores, body);
    if (prepared.body) fail("constraint", "a `__global__` function runs only through `<<<blocks>>>`");
    prepared = {kernel, cores, body};
}

void name_parameter(const char* name, const volatile void* pointer, const char* type) {
    std::lock_guard lock(device_lock);
    Buffer* buffer = buffer_of(pointer);
    if (!pointer) return;
    if (!buffer && is_launched_on_twin()) return warn_of_host_pointer(name);
    begin_message("parameter");
    put(name), put(type), put(buffer && !buffer->is_on_chip ? buffer->tag.c_str() : "none");
    end_message();
}

void launch(int64_t blocks, void* stream, uint32_t dynamic_ub_size) {
    std::lock_guard lock(device_lock);
    if (!prepared.body) fail("constraint", "only a `__global__` function can be launched with `<<<blocks>>>`");
    int here = site();
    let_host_reach_memory(false);
    begin_message("launch");
    put(here), put(prepared.name), put(blocks), put(uintptr_t(stream));
    put(prepared.cores.cubes), put(prepared.cores.vectors), put(prepared.cores.is_guessed);
    end_message();

    std::map<uint64_t, Core> cores;
    const std::string initial_variables = block_local_variables();
    Core* last = nullptr;
    block_num = blocks;
    set_dynamic_ub_size(dynamic_ub_size);
    for (order() = receive(); !order().empty();) {
        auto [entry, is_new] = cores.try_emplace(order()[0]);
        Core& next = entry->second;
        if (is_new) next.index = order()[0], start_core(next);
        change_core(std::exchange(last, &next), &next, initial_variables);
        follow_order();
        core = &next;
        swapcontext(&scheduler, &next.context);
        core = nullptr;
    }
    change_core(last, nullptr, initial_variables);
    stay_on_processor(ANY_PROCESSOR);
    for (auto& [number, each] : cores) munmap(each.stack, STACK_SIZE + SIGNAL_STACK_SIZE);
    let_host_reach_memory(true);
    storage_of_blocks().clear();
    forget_shapes();
    forget_arrays_of_launch();
    delete std::exchange(prepared.body, nullptr);
}

const std::vector<uint64_t>& give_way(const char* message) {
    end_run();
    core->even_passes.clear();  // their operands count as named only in this round
    begin_message(message), end_message();
    order() = receive();
    if (!order().empty() && int64_t(order()[0]) == core->index) {
        follow_order();
    } else {
        swapcontext(&core->context, &scheduler);
    }
    return order();
}

}  // namespace ascsim
