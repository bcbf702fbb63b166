// What the parts of the runtime share. They are compiled as one unit, by `runtime.cpp`.
#pragma once

#include <ucontext.h>

#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "ascsim/calls.h"
#include "ascsim/kernels.h"

// The program is linked with `--wrap`, so these are the C library's own.
extern "C" void* __real_memcpy(void*, const void*, size_t);
extern "C" void* __real_memmove(void*, const void*, size_t);
extern "C" void* __real_memset(void*, int, size_t);

namespace ascsim {

// Device pointers point into one reserved range of addresses, the window; Python gets offsets into it. It starts with
// a slot for each on-chip array and for the raw addresses of each memory, and goes on with global memory. An array
// sits in the middle of its slot, so a pointer that has left it still tells where it came from.
constexpr uint64_t SLOT_SIZE = 1 << 24, SLOTS = 4096;
extern char* window;
extern uint64_t window_size;
inline int64_t offset_of(const volatile void* pointer) { return uintptr_t(pointer) - uintptr_t(window); }
inline bool is_device(const volatile void* pointer) { return uint64_t(offset_of(pointer)) < window_size; }

// What one load or store of the scalar unit covers.
struct Range {
    char* start;
    size_t size;
    int site;
};
// g++ leaves out a hook only within a stretch of code that has no call and no loop, so the latest few are enough.
constexpr size_t RECENT = 256;

struct Core {
    ucontext_t context;
    char* stack;
    int vector_function_depth = 0;
    Loop* loop = nullptr;
    int fifos = 0;                              // how many it has made
    std::map<std::pair<int, int>, int> events;  // and how many of PTO's events, for each pair of pipes
    Range recent[RECENT];
    size_t hooks = 0;
    std::map<char*, Range> stores_to_come;
};
constexpr size_t STACK_SIZE = 8 << 20;
extern Core* core;  // the one that is running; null in the host's code

// channel.cpp
void begin_message(const char* kind);
void put(const char* word);
void put(int64_t number);
void end_message();
std::string message_so_far();
bool is_batch_full();
void flush();
void send_bytes(const void* data, size_t size);
void receive_bytes(void* data, size_t size);
std::vector<uint64_t> receive();
int site();  // a number for the calls that lead here
[[noreturn]] void fail(const char* code, const char* message);

// cores.cpp
extern std::recursive_mutex device_lock;  // the host may have threads
const std::vector<uint64_t>& give_way();  // until Python lets this core go on; returns its answer

// scalars.cpp
void finish_stores();
bool catch_store(void* address);

}  // namespace ascsim
