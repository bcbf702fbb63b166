// The program and the shared libraries that hold code which ascsim has compiled.
#include <fcntl.h>
#include <link.h>

#include <algorithm>

#include "ascsim/module.h"
#include "runtime.h"

namespace ascsim {
namespace {

Module module_around(const void* inside, char* block_local_start, char* block_local_end) {
    Module found = {"", 0, uintptr_t(inside), 0, block_local_start, block_local_end};
    auto visit = [](dl_phdr_info* loaded, size_t, void* data) {
        Module& module = *static_cast<Module*>(data);
        uintptr_t start = UINTPTR_MAX, end = 0, first_writable = UINTPTR_MAX;
        for (auto segment = loaded->dlpi_phdr; segment < loaded->dlpi_phdr + loaded->dlpi_phnum; ++segment) {
            if (segment->p_type != PT_LOAD) continue;
            uintptr_t first = loaded->dlpi_addr + segment->p_vaddr;
            start = std::min(start, first), end = std::max<uintptr_t>(end, first + segment->p_memsz);
            if (segment->p_flags & PF_W) first_writable = std::min(first_writable, first);
        }
        if (module.start < start || module.start >= end) return 0;
        module.path = loaded->dlpi_name, module.base = loaded->dlpi_addr, module.start = start, module.end = end;
        module.first_writable = std::min(first_writable, end);
        return 1;
    };
    dl_iterate_phdr(visit, &found);
    return found;
}

}  // namespace

std::vector<Module>& modules() {
    static auto& all =
        *new std::vector<Module>{module_around(&channel, __start_ascsim_block_local, __stop_ascsim_block_local)};
    return all;
}

bool is_in_module(uintptr_t address) {
    auto holds = [&](const Module& each) { return address >= each.start && address < each.end; };
    return std::any_of(modules().begin(), modules().end(), holds);
}

void add_module(const void* inside, char* block_local_start, char* block_local_end) {
    std::lock_guard lock(device_lock);
    if (is_in_module(uintptr_t(inside))) return;
    Module module = module_around(inside, block_local_start, block_local_end);
    module.file = open(module.path.empty() ? "/proc/self/exe" : module.path.c_str(), O_RDONLY | O_CLOEXEC);
    modules().push_back(module);
    announce_modules();
}

}  // namespace ascsim
