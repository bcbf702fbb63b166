// How the program starts and dies, and the faults by which it gets at device memory that no hook has opened.
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdio>
#include <cstdlib>

#include "runtime.h"

namespace ascsim {
namespace {

Frames frames_of(void* context) {
    [[maybe_unused]] const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
    Frames frames;
#if defined(__x86_64__)
    frames.addresses[frames.count++] = registers.gregs[REG_RIP] + 1;
    frames.add_callers((void**)registers.gregs[REG_RBP]);
#elif defined(__aarch64__)
    frames.addresses[frames.count++] = registers.pc + 1;
    frames.add_callers((void**)registers.regs[29]);
#endif
    return frames;
}

// A library keeps no frame pointers, so its caller is found through the tables that exceptions use.
void warn_of_library() {
    Frames frames;
    auto add = [](_Unwind_Context* context, void* found) {
        Frames& so_far = *static_cast<Frames*>(found);
        so_far.addresses[so_far.count++] = _Unwind_GetIP(context);
        return so_far.count < DEEPEST_SITE ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(add, &frames);
    int site = site_of(frames);
    begin_message("report");
    put(site), put("warning"), put("not-simulated");
    put("a library function uses device memory here: it sees the right bytes, but what it reads is not checked");
    put("copy the bytes to a variable first; a kernel on a chip cannot call the host's libraries");
    end_message();
}

// A buffer opens for reading first, so a store to a closed one faults twice. Returns whether to try the access again.
bool allow_access(char* address, const Frames& frames) {
    if (core && is_in_raw_stack(address)) return end_run(), open_raw_stack(site_of(frames));
    Buffer* buffer = core ? buffer_of(address) : nullptr;
    if (!buffer || size_t(address - buffer->reach) >= buffer->reach_size) return false;
    if (buffer->is_open && buffer->may_read_ahead) return stop_reading_ahead(*buffer), true;
    if (buffer->is_open) return make_writable(*buffer, address, site_of(frames)), true;
    open_buffer(*buffer);
    if (frames.count && !is_in_module(frames.addresses[0])) warn_of_library();
    return true;
}

// Steps over the `div` or `idiv` that has trapped, with ARM's results: the quotient is 0, the remainder the dividend.
// Returns whether it could.
bool skip_division([[maybe_unused]] void* context) {
#if defined(__x86_64__)
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const uint8_t* code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
    while (*code == 0x66 || (*code & 0xF0) == 0x40) ++code;  // prefixes for the operand's width
    uint8_t opcode = *code++;
    if (opcode != 0xF6 && opcode != 0xF7) return false;
    int mode = *code >> 6, base = *code & 7;
    ++code;
    if (mode != 3 && base == 4) base = *code++ & 7;        // a byte for an index
    if (mode == 1) code += 1;                              // a short displacement
    if (mode == 2 || (mode == 0 && base == 5)) code += 4;  // a long one
    registers[REG_RIP] = reinterpret_cast<greg_t>(code);
    if (opcode == 0xF6) {
        registers[REG_RAX] = (registers[REG_RAX] & 0xFF) << 8;
    } else {
        registers[REG_RDX] = std::exchange(registers[REG_RAX], 0);
    }
    return true;
#else
    return false;
#endif
}

// Kernels that work on a chip have such divisions, whose results they do not use. Unoptimised code still makes them.
void warn_of_division(const Frames& frames) {
    end_run();
    int site = site_of(frames);
    begin_message("report");
    put(site), put("warning"), put("undefined");
    put("an integer is divided by 0 here, or the division overflows; ascsim goes on with a quotient of 0");
    put("test the divisor first: this is harmless only if the result is never used");
    end_message();
}

void on_signal(int number, siginfo_t* info, void* context) {
    Frames frames = frames_of(context);
    if (number == SIGSEGV && allow_access(static_cast<char*>(info->si_addr), frames)) return;
    if (number == SIGFPE && core && info->si_code == FPE_INTDIV && skip_division(context)) {
        return warn_of_division(frames);
    }
    alarm(2);  // in case the signal came while a lock of malloc or stdio was held
    drop_unfinished_message();
    if (core && number != SIGTERM) end_run();  // SIGTERM may have come in the middle of logging an access
    begin_message("signal");
    put(number);
    put(number == SIGSEGV && is_device(info->si_addr));
    for (int i = 0; i < frames.count; ++i) put(frames.addresses[i]);
    end_message();
    flush();
    leave();
}

int descriptor_in(const char* variable) {
    const char* number = getenv(variable);
    if (!number) {
        fputs("this program runs only under `ascsim record`\n", stderr);
        _exit(2);
    }
    int descriptor = atoi(number);
    unsetenv(variable);
    return descriptor;
}

// Before the program's own globals, which may already use the device.
__attribute__((constructor(101))) void start_program() {
    if (!modules()[0].path.empty()) return;  // as a shared library, the runtime starts a recorder when it needs one
    open_channel(descriptor_in("ASCSIM_CHANNEL"));
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    open_window(descriptor_in("ASCSIM_MEMORY"));
    catch_signals();
}

__attribute__((destructor(101))) void end_program() { flush(); }

}  // namespace

void catch_signals() {
    use_signal_stack(nullptr);
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaddset(&action.sa_mask, SIGTERM);
    for (int each : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGTERM}) sigaction(each, &action, nullptr);
}

// Each core has its own, since it may give way to another in the middle of a fault.
void use_signal_stack(char* stack) {
    static char hosts[SIGNAL_STACK_SIZE];
    stack_t chosen = {};
    chosen.ss_sp = stack ? stack : hosts;
    chosen.ss_size = SIGNAL_STACK_SIZE;
    sigaltstack(&chosen, nullptr);
}

}  // namespace ascsim
