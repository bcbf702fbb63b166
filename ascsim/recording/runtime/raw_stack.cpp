// The far end of a core's stack, for a kernel that reaches it by raw addresses. The vendor's sanitizer has the range.
#include <sys/mman.h>

#include "runtime.h"

namespace ascsim {

namespace {

char* const RAW_STACK = reinterpret_cast<char*>(0x100000);
constexpr size_t RAW_STACK_SIZE = 32 << 10;
bool is_raw_stack_open;

}  // namespace

bool is_in_raw_stack(const char* address) { return size_t(address - RAW_STACK) < RAW_STACK_SIZE; }

bool open_raw_stack(int site) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    if (mmap(RAW_STACK, RAW_STACK_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0) != RAW_STACK) return false;
    is_raw_stack_open = true;
    if (core->raw_stack.copy(RAW_STACK, RAW_STACK_SIZE)) return true;  // it has been here before
    begin_message("report");
    put(site), put("warning"), put("not-simulated");
    put("this raw address lies in the core's stack: it starts as zeros here, and its use is not checked");
    put("use a variable; an address in UB needs `__ubuf__`");
    end_message();
    return true;
}

void close_raw_stack(Core& owner) {
    if (!std::exchange(is_raw_stack_open, false)) return;
    owner.raw_stack.assign(RAW_STACK, RAW_STACK_SIZE);
    munmap(RAW_STACK, RAW_STACK_SIZE);
}

}  // namespace ascsim
