// What the rewriter turns `__global__` functions and `<<<blocks>>>` into, and what a core knows about itself.
#pragma once

#include "ascsim/elements.h"

extern int64_t block_idx, block_num;

namespace ascsim {

extern int64_t sub_block_idx, sub_block_num;
extern bool on_cube_core;

// Whether a call for this kind of core runs here: the vendor's APIs leave it out on the other kind. It is an error if
// the kernel has no such core only because ascsim has guessed its kinds wrongly.
bool runs_on_cube();
bool runs_on_vector();

// Zeroed bytes that the running core has to itself until the launch ends, the same for each `key`.
void* core_storage(const void* key, size_t size);
template <class T> T& per_core() {
    static_assert(std::is_trivially_destructible_v<T>, "it is never constructed or destroyed");
    static char key;
    return *static_cast<T*>(core_storage(&key, sizeof(T)));
}

// How many cores of each kind a block has.
struct Cores {
    int cubes, vectors;
    bool is_guessed = false;  // from the calls that the kernel seems to make
};

struct Body {
    virtual void run() const = 0;
    virtual ~Body() = default;
};

// `kernel<<<blocks>>>(a, b)` becomes `kernel(a, b), start(blocks)`: the call only leaves the kernel's body here.
void prepare(const char* kernel, Cores cores, Body* body);
void launch(int64_t blocks, void* stream, uint32_t dynamic_ub_size = 0);

template <class Lambda> Body* new_body(const Lambda& lambda) {
    struct Kept : Body {
        Lambda lambda;
        Kept(const Lambda& lambda) : lambda(lambda) {}
        void run() const override { Lambda{lambda}(); }  // each core has its own parameters
    };
    return new Kept(lambda);
}

template <class Lambda> void kernel(const char* name, Cores cores, const Lambda& lambda) {
    prepare(name, cores, new_body(lambda));
}

// In older toolkits the second setting is an unused pointer.
template <class Size = int, class Stream = void*, class... More>
void start(int64_t blocks, [[maybe_unused]] Size size = {}, Stream stream = {}, More...) {
    uint32_t dynamic_ub_size = 0;
    if constexpr (std::is_convertible_v<Size, uint32_t>) dynamic_ub_size = size;
    launch(blocks, (void*)(uintptr_t)stream, dynamic_ub_size);
}

// A global buffer is named after the first parameter that points into it.
void name_parameter(const char* name, const volatile void* pointer, const char* type);
template <class T> void parameter(const char*, const T&) {}
template <class T> void parameter(const char* name, T* pointer) {
    if constexpr (!std::is_function_v<T>) name_parameter(name, pointer, type_name<T>());
}

}  // namespace ascsim
