// The `main` of a program that `ascsim.compile` has built: it makes one call for Python. See `launching/host.py`.
#include <cxxabi.h>

#include "ascsim/exposed.h"
#include "host.h"

__attribute__((weak)) uint64_t g_tilingKey;

namespace ascsim {

namespace {

constexpr size_t ARGUMENT_ALIGNMENT = 512;  // enough for any struct

std::vector<ExposedFunction>& exposed_functions() { return lasting<std::vector<ExposedFunction>>(); }

void send_signature(const ExposedFunction& function) {
    begin_message("function"), put(function.name), put(function.parameter_names), put(function.is_kernel);
    for (size_t at = 0; at <= function.parameter_count; ++at) {
        const ParameterType& type = function.types[at];
        const char* name = abi::__cxa_demangle(type.mangled, nullptr, nullptr, nullptr);
        put(type.kind), put(type.element), put(name ? name : type.mangled), put(type.size);
    }
    end_message();
}

// Python fills it.
void allocate_for_python(size_t size) {
    void* pointer;
    if (ascsim_allocate("buffer", true, &pointer, size, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
        fail("limit", "an argument is larger than global memory may be", "pass `limits=ascsim.Limits(gm_bytes=...)`");
    }
    buffer_of(pointer)->size_for_host = size;
    begin_message("argument_buffer"), put(buffer_of(pointer)->tag.c_str()), put(intptr_t(pointer)), end_message();
}

// Each argument comes as whole words.
std::vector<void*> unpacked(const ExposedFunction& function, const std::vector<uint64_t>& words) {
    std::vector<void*> arguments;
    for (size_t at = 1, word = 0; at <= function.parameter_count; ++at) {
        size_t size = function.types[at].size;
        arguments.push_back(operator new(size, std::align_val_t(ARGUMENT_ALIGNMENT)));
        std::copy_n(reinterpret_cast<const char*>(&words.at(word)), size, static_cast<char*>(arguments.back()));
        word += (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    }
    return arguments;
}

}  // namespace

bool add_exposed_function(const ExposedFunction& function) {
    exposed_functions().push_back(function);
    return true;
}

// The linker's `--wrap=main` puts this in the place of the source's own `main`, if it has one.
extern "C" int __wrap_main() {
    // The order is the function's number, the blocks, the tiling key, and the size of each buffer.
    std::vector<uint64_t> order = ask("order");
    if (order.empty()) {
        for (const ExposedFunction& function : exposed_functions()) send_signature(function);
        return 0;
    }
    const ExposedFunction& function = exposed_functions().at(order[0]);
    g_tilingKey = order[2];
    std::for_each(order.begin() + 3, order.end(), allocate_for_python);
    uint64_t result = 0;
    function.call(function.function, unpacked(function, ask("arguments")).data(), &result);
    if (function.is_kernel) launch(order[1], nullptr);
    aclrtSynchronizeDevice();
    ask("returned", result);
    return 0;
}

}  // namespace ascsim
