// The kernels' bodies as they were compiled for cube cores.
#include "ascsim/twins.h"

#include "runtime.h"

namespace ascsim {

namespace {

auto& cube_bodies() {
    static auto& bodies = *new std::map<std::pair<int, std::string>, void (*)(const void*)>;
    return bodies;
}

}  // namespace

bool add_cube_body(int unit, const char* lambda_type, void (*run)(const void*)) {
    return cube_bodies().try_emplace({unit, lambda_type}, run).second;
}

void run_cube_body(int unit, const char* lambda_type, const void* lambda) {
    auto found = cube_bodies().find({unit, lambda_type});
    if (found == cube_bodies().end()) fail("constraint", "this kernel does not exist where `__DAV_CUBE__` is defined");
    found->second(lambda);
}

}  // namespace ascsim

// What the cube cores' copy of a source calls in place of googletest's registration of a test.
extern "C" void* ascsim_skip_test() { return nullptr; }
