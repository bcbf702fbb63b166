// On-chip arrays and named buffers, and the raw addresses of each memory. Each gets a slot of the window.
#include <algorithm>

#include "runtime.h"

namespace ascsim {
namespace {

constexpr uint64_t UB_ALIGNMENT = 32;

// The slots of each declaration: more than one where it is reached again while its array is alive.
using Slots = std::map<std::string, std::vector<Buffer*>>;
Slots& slots(bool is_lasting) { return is_lasting ? lasting<Slots, bool>() : lasting<Slots, int>(); }

// What the `extern` arrays of the running launch share. It is placed when the first of them is reached.
struct DynamicUb {
    uint64_t asked_size = 0, start = 0, size = 0;
    uint64_t late_arrays_start = 0;  // arrays that are reached afterwards fill UB from its end down to here
    std::map<std::string, Buffer*> slots;
};
DynamicUb& dynamic_ub() { return lasting<DynamicUb>(); }

// Returns the address of a new array, or -1 for the next free one.
int64_t address_for_array(const std::string& space, size_t size) {
    DynamicUb& dynamic = dynamic_ub();
    if (space != "UB" || dynamic.slots.empty()) return -1;
    if (!dynamic.asked_size) {
        fail("not-simulated", "an array in UB is reached after an `extern` one, which has all the rest",
             "give the size of the `extern` one in `<<<blocks, size>>>`, or declare this one before it");
    }
    size = rounded_up(size, UB_ALIGNMENT);
    if (dynamic.start + dynamic.size + size > dynamic.late_arrays_start) {
        fail("out-of-bounds", "this array does not fit in UB beside the launch's dynamic UB",
             "make it smaller, or the size in `<<<blocks, size>>>`");
    }
    return dynamic.late_arrays_start -= size;
}

std::string key_of(std::initializer_list<const char*> words, uint64_t address, size_t size) {
    std::string key = std::to_string(address) + ' ' + std::to_string(size);
    for (const char* word : words) (key += '\t') += word;
    return key;
}

// Python chooses the address unless it is given, and has no buffer for a slot without a name.
Buffer* declare(const char* space, const char* name, const char* type, size_t size, int64_t address, bool is_lasting) {
    if (core) end_run();
    int here = site();
    Buffer& slot = new_slot(is_lasting, space);
    begin_message("slot");
    put(slot.tag.c_str()), put(here), put(space), put(name), put(type), put(size), put(address), put(is_lasting);
    end_message();
    // An address that no memory has is reported at the declaration, and must only stay inside the slot.
    slot.start += receive().at(0) % (SLOT_SIZE / 2);
    slot.declared_size = size;
    slot.may_read_ahead = size && std::string(space) == "UB";
    return &slot;
}

void* reached(Buffer* slot) {
    if (core && core->reached_arrays.insert(slot).second) {
        end_run();
        begin_message("reached"), put(slot->tag.c_str()), end_message();
    }
    return slot->start;
}

}  // namespace

ArrayScope::ArrayScope() {
    if (core) core->latest_scope = this;
}

ArrayScope::~ArrayScope() {
    if (!core) return;
    for (auto each = core->alive_arrays.begin(); each != core->alive_arrays.end();) {
        each = each->second == this ? core->alive_arrays.erase(each) : std::next(each);
    }
}

void* place(const Declaration& declaration, const char* type, size_t size) {
    auto [space, name, position, function, is_static] = declaration;
    std::vector<Buffer*>& made = slots(!core)[key_of({space, position, function, type}, 0, size)];
    auto is_free = [&](Buffer* slot) { return declaration.is_static || (core && !core->alive_arrays.count(slot)); };
    auto found = std::find_if(made.begin(), made.end(), is_free);
    Buffer* slot = found != made.end() ? *found : nullptr;
    if (!slot) slot = made.emplace_back(declare(space, name, type, size, address_for_array(space, size), !core));
    if (core && !is_static) core->alive_arrays[slot] = core->latest_scope;
    return reached(slot);
}

void* place_dynamic(const char* name, const char* type) {
    if (!core) fail("constraint", "the host's code has no on-chip memory");
    DynamicUb& dynamic = dynamic_ub();
    if (dynamic.slots.empty()) {
        dynamic.start = end_of_arrays("UB");
        begin_message("size_of_memory"), put("UB"), end_message();
        uint64_t end = dynamic.late_arrays_start = receive().at(0), rest = end - std::min(end, dynamic.start);
        dynamic.size = dynamic.asked_size ? rounded_up(dynamic.asked_size, UB_ALIGNMENT) : rest;
    }
    Buffer*& slot = dynamic.slots[key_of({name, type}, 0, 0)];
    if (!slot) slot = declare("UB", name, type, dynamic.size, dynamic.start, false);
    return reached(slot);
}

void set_dynamic_ub_size(uint64_t size) { dynamic_ub().asked_size = size; }

void* buffer_at(const char* space, const char* name, uint64_t address, size_t size) {
    if (!core) fail("constraint", "the host's code has no on-chip memory");
    std::vector<Buffer*>& made = slots(false)[key_of({space, name}, address, size)];
    if (made.empty()) made.push_back(declare(space, name, "void", size, address & INT64_MAX, false));
    return reached(made[0]);
}

uint64_t end_of_arrays(const char* space) {
    enter_device_code();
    begin_message("end_of_arrays"), put(space), end_message();
    return receive().at(0);
}

void* pointer_at(const char* space, int64_t address) {
    // Some builtins take a second address in a pointer's high half, which must reach them as it is.
    if (is_device((void*)address) || address > UINT32_MAX) return (void*)address;
    std::vector<Buffer*>& made = slots(true)[space];
    if (made.empty()) made.push_back(declare(space, "", "void", 0, 0, true));
    return made[0]->start + address;
}

uint64_t address_of(const volatile void* pointer) {
    Buffer* buffer = buffer_of(pointer);
    return uintptr_t(pointer) - (buffer && buffer->is_on_chip ? uintptr_t(buffer->reach) : 0);
}

bool is_in_global_memory(const volatile void* pointer) {
    Buffer* buffer = buffer_of(pointer);
    return buffer && !buffer->is_on_chip && buffer->reach_size;
}

void forget_arrays_of_launch() {
    slots(false).clear();
    dynamic_ub() = {};
    drop_slots_of_launch();
}

}  // namespace ascsim
