// Describes calls and their operands, and brings back what they give.
#include <algorithm>
#include <string_view>

#include "runtime.h"

namespace ascsim {
namespace {

// A vector function with fewer calls and fewer passes gains nothing from being rolled up before it runs.
constexpr int64_t LONG_FUNCTION = 32, LONG_LOOP = 4;

// Of the call that is being described.
struct Calls {
    std::vector<Buffer*> buffers;
    std::vector<const Operand*> updated;
};
Calls& calls() { return lasting<Calls>(); }

void describe_passes(size_t count) {
    std::vector<int64_t> passes;
    for (Loop* loop = core->loop; loop && passes.size() < count; loop = loop->outer) passes.push_back(loop->pass);
    describe("passes"), describe(passes.size());
    numbers_of_call().insert(numbers_of_call().end(), passes.rbegin(), passes.rend());
}

void describe_value(const char* kind, const Operand& operand) {
    describe(kind), describe(operand.type);
    numbers_of_call().push_back(operand.bits);
}

void describe_operand(const Operand& operand) {
    if (operand.kind == Operand::NONE) return;
    if (operand.option) describe("option"), describe(operand.option);
    if (operand.is_result) describe("result");
    if (operand.variable) describe("updated"), calls().updated.push_back(&operand);
    switch (operand.kind) {
        case Operand::NUMBER:
            return describe_value("number", operand);
        case Operand::ENUM:
            return describe_value("enum", operand);
        case Operand::CONFIG:
            return describe_value("config", operand);
        case Operand::MEMBER:
            return describe("member"), describe(operand.type);
        case Operand::TYPE:
            return describe("type"), describe(operand.type);
        case Operand::POINTER:
            return describe("pointer"), describe(operand.type), describe_pointer(operand.object);
        case Operand::REGISTER:
            return describe("register"), describe(operand.type), describe(operand.bits);
        case Operand::PASSES:
            return describe_passes(operand.bits);
        case Operand::OBJECT:
            return operand.methods->describe(operand);
        default:
            describe("list"), describe(operand.bits);
            for (size_t i = 0; i < operand.bits; ++i) describe_operand(((const Operand*)operand.object)[i]);
    }
}

void pause_if_full() {
    if (is_batch_full(core->vector_function_depth)) give_way("pause");
}

void update(const Operand& operand, uint64_t answer) {
    if (operand.kind == Operand::OBJECT) return operand.methods->update(operand, answer);
    if (operand.kind == Operand::POINTER) answer += uintptr_t(operand.object) - address_of(operand.object);
    __real_memcpy(operand.variable, &answer, operand.variable_size);
}

// Asking the interpreter instead would make every call with a mask wait for it.
void follow_vector_mask(Role role, const Operand* operands, size_t count) {
    VectorMask& mask = core->vector_mask;
    if (role == Role::SETS_MASK && count == 2) mask.low = operands[1].bits;
    if (role == Role::COUNTER_MODE || role == Role::NORMAL_MODE) mask.is_counter = role == Role::COUNTER_MODE;
    if (role == Role::SETS_CONTROL && count == 1) mask.is_counter = operands[0].bits >> 56 & 1;
    if (role == Role::RESETS) mask = {false, ~uint64_t(0)};
}

Role role_of(std::string_view name) {
    if (name == "TPRINT" || name.substr(0, 8) == "asc_dump") return Role::PRINTS;
    if (name.substr(0, 4) == "asc_") name.remove_prefix(4);
    if (name == "set_vector_mask") return Role::SETS_MASK;
    if (name == "set_mask_count") return Role::COUNTER_MODE;
    if (name == "set_mask_norm") return Role::NORMAL_MODE;
    if (name == "set_ctrl") return Role::SETS_CONTROL;
    return name == "init" || name == "init_soc_state" ? Role::RESETS : Role::OTHER;
}

uint64_t take_answer(const std::vector<uint64_t>& answer, const std::vector<const Operand*>& updated) {
    for (size_t i = 0; i < updated.size(); ++i) update(*updated[i], answer.at(1 + i));
    return answer.back();
}

uint64_t send_call(const char* name, const Operand* operands, size_t count, bool has_result) {
    enter_device_code();
    Calls& all = calls();
    all.buffers.clear(), all.updated.clear();
    begin_call(site(), name), describe(has_result);
    for (size_t i = 0; i < count; ++i) describe_operand(operands[i]);
    Shape& shape = end_call();
    for (Buffer* buffer : all.buffers) note_operand(*buffer);
    note_call(shape.may_order_cores, shape.may_write_any_ub);
    note_call_in_hooks();
    if (!shape.role) shape.role = role_of(name);
    follow_vector_mask(*shape.role, operands, count);
    // The interpreter prints a dump point, and it must do so before the program prints any more.
    if (shape.role == Role::PRINTS) return fflush(stdout), give_way("pause"), 0;
    if (all.updated.empty() && !has_result) return pause_if_full(), 0;
    if (auto kept = shape.answers.find(numbers_of_call()); kept != shape.answers.end()) {
        uint64_t result = take_answer(kept->second, all.updated);
        return pause_if_full(), result;
    }

    // Other cores describe their calls while this one waits. The answer's first word says whether it can be kept.
    std::vector<const Operand*> updated = all.updated;
    std::vector<int64_t> numbers = numbers_of_call();
    std::vector<uint64_t> answer = give_way("ask");
    if (answer.at(0)) shape.answers[numbers] = answer;
    return take_answer(answer, updated);
}

void send_report(const char* kind, const char* severity, const char* code, const char* message, const char* help) {
    if (core) end_run();
    int here = site();
    begin_message(kind);
    put(here), put(severity), put(code), put(message), put(help);
    end_message();
}

}  // namespace

void enter_device_code() {
    if (!core) fail("constraint", "the host's code cannot use the device's instructions or registers");
    end_run();
}

const VectorMask& vector_mask() { return core->vector_mask; }

// A pointer outside the window goes by its own value.
void describe_pointer(const volatile void* pointer, bool is_offset_fixed) {
    Buffer* buffer = buffer_of(pointer);
    int64_t offset = uintptr_t(pointer) - (buffer ? uintptr_t(buffer->start) : 0);
    describe(buffer ? buffer->tag.c_str() : "none");
    if (buffer) calls().buffers.push_back(buffer);
    if (is_offset_fixed) return describe(offset);
    numbers_of_call().push_back(offset);
}

void issue(const char* name, const Operand* operands, size_t count) { send_call(name, operands, count, false); }

uint64_t ask_bits(const char* name, std::initializer_list<Operand> operands) {
    return send_call(name, operands.begin(), operands.size(), true);
}

void report(const char* severity, const char* code, const char* message, const char* help) {
    std::unique_lock lock(device_lock, std::defer_lock);
    if (!core) lock.lock();
    send_report("report", severity, code, message, help);
}

void fail(const char* code, const char* message, const char* help) {
    if (core) give_way("pause");  // the calls before may have a fault of their own, or end the core's turn
    send_report("fail", "error", code, message, help);
    flush();
    leave();
}

void Handle::open(const char* type, const char* name) {
    auto& known = lasting<std::map<std::tuple<uintptr_t, const char*, const char*, bool>, uint32_t>>();
    enter_device_code();
    // No two live registers have the same place on the stack, and that place is the same on every core.
    uintptr_t depth = uintptr_t(this) - uintptr_t(core->stack);
    bool is_local = core->vector_function_depth;
    auto [entry, is_new] = known.try_emplace({depth, type, name, is_local}, known.size());
    id = entry->second;
    if (is_new) begin_message("register"), put(type), put(name), put(is_local), end_message();
}

VectorFunction::VectorFunction() {
    enter_device_code();
    if (core->vector_function_depth++) return;
    static int64_t count;
    core->function = {++count};
    begin_call(site(), ".vf"), end_call();
}

VectorFunction::~VectorFunction() {
    enter_device_code();
    if (--core->vector_function_depth) return;
    begin_call(0, ".end"), end_call();
    bool is_long = core->function.calls >= LONG_FUNCTION || core->function.most_passes >= LONG_LOOP;
    if (is_long || is_new_function()) {
        begin_message("function"), put(core->function.calls), put(is_long), end_message();
    }
    pause_if_full();
}

Loop::Loop() : outer(std::exchange(core->loop, this)) {}
Loop::~Loop() { core->loop = outer; }

}  // namespace ascsim
