// Calls of instructions, with their registers and on-chip arrays.
#include "runtime.h"

namespace ascsim {

namespace {

const uint64_t* next_value;

void enter() {
    if (!core) fail("constraint", "the host's code cannot use the device's instructions or registers");
    finish_stores();
}

void send_without_waiting() {
    end_message();
    if (!is_batch_full()) return;
    begin_message("pause");
    end_message();
    give_way();
}

const std::vector<uint64_t>& send_and_wait() {
    end_message();
    begin_message("ask");
    end_message();
    return give_way();
}

char* slot_of(const char* space, const char* declaration, const char* name, const char* type, size_t size) {
    static auto& slots = *new std::map<std::tuple<std::string, std::string, std::string, size_t>, size_t>;
    auto [entry, is_new] = slots.try_emplace({space, declaration, type, size}, slots.size());
    if (entry->second >= SLOTS) fail("limit", "the program declares more than 4096 on-chip arrays");
    if (is_new) {
        int here = site();
        begin_message("slot");
        put(here), put(space), put(name), put(type), put(size);
        end_message();
    }
    return window + entry->second * SLOT_SIZE + SLOT_SIZE / 2;
}

}  // namespace

Call::Call(int signature) {
    enter();
    int here = site();
    begin_message("call");
    put(here), put(signature);
}

void Call::add(Number number) { put(number.type), put(number.bits); }
void Call::add(const volatile void* pointer) { put(offset_of(pointer)); }
void Call::add(AnyPointer any) { put(any.type), add(any.pointer); }
void Call::add(const Handle& handle) { put(handle.id); }
void Call::send() { send_without_waiting(); }

void Call::add_passes(int count) {
    std::vector<uint32_t> passes;
    for (Loop* loop = core->loop; loop && int(passes.size()) < count; loop = loop->outer) passes.push_back(loop->pass);
    put(passes.size());
    for (size_t i = passes.size(); i--;) put(passes[i]);
}

void Call::ask(bool is_pure) {
    static auto& known = *new std::unordered_map<std::string, std::vector<uint64_t>>;
    std::string question = is_pure ? message_so_far() : "";
    if (auto found = known.find(question); found != known.end()) {
        send_without_waiting();
        next_value = known[question].data();
        return;
    }
    const std::vector<uint64_t>& values = send_and_wait();
    next_value = is_pure ? (known[question] = values).data() : values.data();
}

void Call::take(void* value, size_t size) { __real_memcpy(value, next_value++, size); }

void Handle::open(const char* type, const char* name) {
    static auto& known = *new std::map<std::tuple<uintptr_t, const char*, const char*, bool>, uint32_t>;
    enter();
    // No two live registers have the same place on the stack, and that place is the same on every core.
    uintptr_t depth = uintptr_t(this) - uintptr_t(core->stack);
    bool is_local = core->vector_function_depth;
    auto [entry, is_new] = known.try_emplace({depth, type, name, is_local}, known.size());
    id = entry->second;
    if (is_new) {
        begin_message("register");
        put(type), put(name), put(is_local);
        end_message();
    }
}

void Handle::assign(const char* type, const Handle& from, const char* from_type, bool is_last_use) {
    enter();
    int here = site();
    begin_message("copy");
    put(here), put(id), put(type), put(from.id), put(from_type), put(is_last_use);
    send_without_waiting();
}

VectorFunction::VectorFunction() {
    enter();
    if (core->vector_function_depth++) return;
    int here = site();
    begin_message("vf");
    put(here);
    end_message();
}

VectorFunction::~VectorFunction() {
    enter();
    if (--core->vector_function_depth) return;
    begin_message("end");
    end_message();
}

Loop::Loop() : outer(std::exchange(core->loop, this)) {}
Loop::~Loop() { core->loop = outer; }

void* place(const char* space, const char* declaration, const char* name, const char* type, size_t size) {
    char* array = slot_of(space, declaration, name, type, size);
    if (core) {
        begin_message("place");
        put(offset_of(array));
        end_message();
    }
    return array;
}

void* pointer_at(const char* space, int64_t address) {
    return is_device((void*)address) ? (void*)address : slot_of(space, "", "", "void", 0) + address;
}

uint64_t address_of(const volatile void* pointer) {
    if (!core || uint64_t(offset_of(pointer)) >= SLOTS * SLOT_SIZE) return uintptr_t(pointer);
    finish_stores();
    begin_message("address");
    put(offset_of(pointer));
    end_message();
    return give_way()[0];
}

}  // namespace ascsim
