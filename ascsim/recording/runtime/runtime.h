// What the parts of the runtime share.
#pragma once

#include <ucontext.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ascsim/arrays.h"
#include "ascsim/calls.h"
#include "ascsim/cpu_twin.h"
#include "ascsim/kernels.h"
#include "ascsim/serving.h"

// The program is linked with `--wrap`, so these are the C library's own.
extern "C" void* __real_memcpy(void*, const void*, size_t);
extern "C" void* __real_memmove(void*, const void*, size_t);
extern "C" void* __real_memset(void*, int, size_t);
extern "C" int __real_memcmp(const void*, const void*, size_t);

namespace ascsim {

// `std::string` itself would copy device memory through the wrapped functions, as if the program had read it.
inline std::string bytes_at(const void* start, size_t size) {
    std::string bytes(size, 0);
    __real_memcpy(bytes.data(), start, size);
    return bytes;
}

inline uint64_t rounded_up(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

// A container that exists before the program's own globals are made, and after they are gone.
template <class T, class Tag = void> T& lasting() {
    static T& made = *new T;
    return made;
}

// Returns a hash of the values so far and one more.
inline uint64_t mixed(uint64_t hash, uint64_t value) {
    __uint128_t product = __uint128_t(hash ^ value ^ 0xA0761D6478BD642F) * 0x9E3779B97F4A7C15;
    return product ^ product >> 64;
}

// window.cpp
//
// Device pointers point into one reserved range of addresses, the window. It starts with a slot for each on-chip array
// and for the raw addresses of each memory, and goes on with global memory. Each has room on both sides, so a pointer
// that has left its array or its allocation still tells where it came from. The middle of a slot is address 0.
constexpr uint64_t SLOT_SIZE = 1 << 24, SLOTS = 4096;
constexpr uint64_t CORE_MEMORY_SIZE = 1 << 20;  // of the shared file, for each core's UB
constexpr uint64_t SSBUFFER_REACH = 1 << 16;    // a block's SSBuffer lies at the end of the part with its number
extern char* window;
extern uint64_t window_size;
inline uint64_t offset_of(const volatile void* pointer) { return uintptr_t(pointer) - uintptr_t(window); }
inline bool is_device(const volatile void* pointer) { return offset_of(pointer) < window_size; }

// A slot or an allocation.
struct Buffer {
    std::string tag;  // what messages call it: "s3" or "g7"
    char* start;
    char* reach;        // the scalar unit can get at the bytes from here on: all of UB or SSBuffer, or the allocation
    size_t reach_size;  // 0 in the other memories, and once it is freed
    bool is_on_chip;
    bool is_ssbuffer = false;
    bool is_open = false;                      // it can be read, since no call that is still on its way can touch it
    int64_t mapped_for = -1;                   // the core whose UB lies behind it
    uint64_t named_in_round = 0;               // when it was last an operand
    std::optional<size_t> size_for_host = {};  // if the host's code may use it in place
    size_t declared_size = 0;                  // of a slot
    bool may_read_ahead = false;               // in UB: only a call that names its bytes closes it
};

void open_window(int shared_file);
Buffer* buffer_of(const volatile void* pointer);
Buffer& new_slot(bool is_lasting, const std::string& space);
void drop_slots_of_launch();
Buffer* new_allocation(size_t size);  // null if the window is full
void copy_to_shared_file(const void* device, const void* host, size_t size);
void copy_from_shared_file(void* host, const void* device, size_t size);
void begin_round(bool is_core_blocked);  // the interpreter has caught up with all calls of the core that goes on
void note_operand(Buffer& buffer);
void note_call(bool may_order_cores, bool may_write_any_ub);
void open_buffer(Buffer& buffer);         // waits for the interpreter, if it must
void stop_reading_ahead(Buffer& buffer);  // it may wait, and the buffer may be closed afterwards
void close_buffers();

// scalar_runs.cpp
struct ScalarAccess {
    char* start;
    size_t size;
    int site;
};
enum class Use { LOAD, KEPT_BITS, STORE };
void log_access(Buffer& buffer, ScalarAccess access, Use use, const void* frame);
[[noreturn]] void stop_at_access(Buffer* buffer, ScalarAccess access, Use use);
void make_writable(Buffer& buffer, char* address, int site);
void end_run();  // sends the loads and stores since the last call

// cores.cpp
constexpr size_t STACK_SIZE = 8 << 20;

// A vector function.
struct RunningFunction {
    int64_t number = 0;  // it counts those of all cores
    int64_t calls = 0;
    int64_t most_passes = 0;  // that any of its shapes has had
    uint64_t digest = 0;      // of the calls' variants
};

struct Pass {
    std::vector<uint32_t> variants;
    std::vector<int64_t> numbers;
    std::vector<size_t> widths;  // of each call, how many numbers it has
};

struct Core {
    int64_t index;
    ucontext_t context;
    char* stack;
    int vector_function_depth = 0;
    RunningFunction function;
    Loop* loop = nullptr;
    std::vector<Pass> even_passes;  // the latest, while they are noted: see `end_even_pass`
    const OnBehalfOf* client = nullptr;
    VectorMask vector_mask = {};
    std::map<Buffer*, const ArrayScope*> alive_arrays;
    const ArrayScope* latest_scope = nullptr;
    std::unordered_set<Buffer*> reached_arrays;
    std::vector<ScalarAccess> stores_to_come;
    std::vector<ScalarAccess> expected_accesses;  // see `expect_access`
    bool expects_bit_field = false;
    std::map<const void*, std::vector<char>> storage;  // aligned by `new`, and zeroed without gaps
    std::string block_local;                           // its `__BLOCK_LOCAL__` variables, while another core runs
    std::string raw_stack;                             // while another core runs
};

extern thread_local Core* core;           // the one that is running; null in the host's code
extern std::recursive_mutex device_lock;  // the host may have threads
// Ends the core's run with this message. Returns Python's answer, when it lets the core go on.
const std::vector<uint64_t>& give_way(const char* message);

// cpu_twin.cpp
void let_host_reach_memory(bool is_allowed);
Buffer& reached_by_host(const void* start, size_t size);  // fails unless the host may use these bytes in place
void call_kernel_on_twin(const char* kernel, Cores stated, Body* body);
void warn_of_host_pointer(const char* parameter);

// calls.cpp
void enter_device_code();
void describe_pointer(const volatile void* pointer, bool is_offset_fixed = false);

// shapes.cpp
enum class Role { OTHER, PRINTS, SETS_MASK, COUNTER_MODE, NORMAL_MODE, SETS_CONTROL, RESETS };  // of a call
struct Shape {
    int number;
    std::optional<Role> role = {};
    bool may_order_cores = false;
    bool may_write_any_ub = false;    // and not only the buffers that are its operands
    std::vector<int64_t> masks = {};  // for each number, the bits that tell variants apart
    std::map<std::vector<int64_t>, uint32_t> variants = {};
    std::map<std::vector<int64_t>, std::vector<uint64_t>> answers = {};  // those that depend on the operands alone
    int64_t last_function = 0, passes = 0;  // the latest vector function with such calls, and how many it has had
    // These make the next call of a loop quick to recognise.
    std::vector<uint64_t> key = {};
    Shape* followers[2] = {};
    const std::pair<const std::vector<int64_t>, uint32_t>* last_variant = nullptr;
};
void begin_call(int site, const char* name);
void describe(const char* word);  // these two add to the shape of the call that has begun
void describe(int64_t number);
std::vector<int64_t>& numbers_of_call();
Shape& end_call();       // sends it
bool is_new_function();  // whether no earlier vector function of the launch has had the variants of this one
void forget_shapes();

// arrays.cpp
void set_dynamic_ub_size(uint64_t size);  // of the launch that begins; 0 stands for all the rest
void forget_arrays_of_launch();

// hooks.cpp
void note_call_in_hooks();
void note_new_data_in_ub();

// sites.cpp
constexpr int DEEPEST_SITE = CallStack::DEEPEST;
struct Frames : CallStack {
    void add_callers(void** frame);
};
int site_of(const Frames& frames);
int site();  // a number for the calls that lead here

// modules.cpp
//
// A module is the program, or a shared library, as far as ascsim has compiled code in it.
struct Module {
    std::string path;  // empty for the program
    uintptr_t base, start, end;
    char *block_local_start = nullptr, *block_local_end = nullptr;
    uintptr_t first_writable = 0;  // what lies before is constant, as its string literals are
    int file = -1;  // open until the recorder has read it, since a script may remove a library that it has loaded
};
std::vector<Module>& modules();  // the first has the runtime
bool is_in_module(uintptr_t address);

// attaching.cpp
extern bool is_connected;
void attach();  // starts a recorder, unless the program has one
void announce_modules();
bool await_recorder();  // returns whether it wants the program to fail

// channel.cpp
extern int channel;  // -1 in a child of the program
void open_channel(int socket);
void begin_message(const char* kind);
void put(const char* word);
void put(int64_t number);
void put_bytes(const void* data, size_t size);
void end_message();
void put_call(uint32_t variant, const int64_t* numbers, size_t count);
void drop_unfinished_message();
void begin_batch();
bool is_batch_full(bool is_in_vector_function);
void flush();
std::vector<uint64_t> receive();
[[noreturn]] void leave();

// raw_stack.cpp
bool is_in_raw_stack(const char* address);
bool open_raw_stack(int site);  // for the running core; returns whether it could
void close_raw_stack(Core& owner);

// signals.cpp
void catch_signals();
void use_signal_stack(char* stack);  // null for the host's own
constexpr size_t SIGNAL_STACK_SIZE = 1 << 17;

}  // namespace ascsim
