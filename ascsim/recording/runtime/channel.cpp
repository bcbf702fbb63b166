// The connection to Python, and how the program starts and dies.
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "runtime.h"

namespace ascsim {

char* window;
uint64_t window_size;

namespace {

constexpr size_t BATCH_SIZE = 1 << 15;
constexpr int DEEPEST_SITE = 12;
int channel = -1;
char batch[1 << 20];
size_t batch_end;
volatile size_t batch_whole;  // the messages up to here are complete, and a signal handler may send them

[[noreturn]] void leave() {
    fflush(nullptr);
    _exit(1);
}

// The frames that can be read safely: the chain of frame pointers ends wherever a library does not keep it.
int return_addresses(void** frame, uintptr_t* found) {
    static thread_local char *low, *high;
    if (!core && !high) {
        pthread_attr_t attributes;
        size_t size = 0;
        if (pthread_getattr_np(pthread_self(), &attributes)) return 0;
        pthread_attr_getstack(&attributes, (void**)&low, &size);
        pthread_attr_destroy(&attributes);
        high = low + size;
    }
    char *from = core ? core->stack : low, *to = core ? core->stack + STACK_SIZE : high;
    int count = 0;
    while (count < DEEPEST_SITE && (char*)frame >= from && (char*)(frame + 2) <= to && uintptr_t(frame) % 8 == 0) {
        found[count++] = uintptr_t(frame[1]);
        from = (char*)(frame + 2);
        frame = (void**)frame[0];
    }
    return count;
}

void on_signal(int number, siginfo_t* info, void* context) {
    if (number == SIGSEGV && catch_store(info->si_addr)) return;
    const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
    uintptr_t frames[DEEPEST_SITE + 1] = {};
    int count = 0;
#if defined(__x86_64__)
    frames[0] = registers.gregs[REG_RIP] + 1;
    count = 1 + return_addresses((void**)registers.gregs[REG_RBP], frames + 1);
#elif defined(__aarch64__)
    frames[0] = registers.pc + 1;
    count = 1 + return_addresses((void**)registers.regs[29], frames + 1);
#endif
    batch_end = batch_whole;
    begin_message("signal");
    put(number);
    put(number == SIGSEGV && is_device(info->si_addr));
    for (int i = 0; i < count; ++i) put(frames[i]);
    end_message();
    flush();
    alarm(2);  // in case the signal came while a lock of stdio was held
    leave();
}

// Before the program's own globals, which may already use the device.
__attribute__((constructor(101))) void open_channel() {
    const char* number = getenv("ASCSIM_CHANNEL");
    if (!number) {
        fputs("this program runs only under `ascsim record`\n", stderr);
        _exit(2);
    }
    channel = atoi(number);
    unsetenv("ASCSIM_CHANNEL");
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pthread_atfork(nullptr, nullptr, [] { batch_end = batch_whole = 0, close(std::exchange(channel, -1)); });
    setvbuf(stdout, nullptr, _IOLBF, 0);

    // Asking for the same place each time keeps pointers that the host stores in device memory the same, too.
    uint64_t size = uint64_t(1) << 41;
    void* reserved = MAP_FAILED;
    while (reserved == MAP_FAILED && (size /= 2) > SLOTS * SLOT_SIZE)
        reserved = mmap((void*)(uint64_t(1) << 44), size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED) fail("limit", "the program cannot reserve addresses for device memory: see `ulimit -v`");
    window = static_cast<char*>(reserved);
    window_size = size;
    begin_message("window");
    for (int64_t value : {uint64_t(window), size, SLOT_SIZE, SLOTS}) put(value);
    end_message();

    static char handler_stack[1 << 16];
    stack_t stack = {handler_stack, 0, sizeof handler_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaddset(&action.sa_mask, SIGTERM);
    for (int each : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGTERM}) sigaction(each, &action, nullptr);
}

__attribute__((destructor(101))) void close_channel() { flush(); }

}  // namespace

void begin_message(const char* kind) {
    while (*kind) batch[batch_end++] = *kind++;
}

void put(const char* word) {
    batch[batch_end++] = '\t';
    for (const char* end = word + 1000; *word && word < end; ++word) batch[batch_end++] = *word;
}

void put(int64_t number) {
    char text[24], *at = text + sizeof text;
    *--at = 0;
    uint64_t rest = number < 0 ? -uint64_t(number) : number;
    do *--at = '0' + rest % 10;
    while (rest /= 10);
    if (number < 0) *--at = '-';
    put(at);
}

void end_message() {
    batch[batch_end++] = '\n';
    batch_whole = batch_end;
    if (batch_end > sizeof batch / 2) flush();
}

std::string message_so_far() { return {batch + batch_whole, batch + batch_end}; }

bool is_batch_full() { return batch_end > BATCH_SIZE; }

void flush() {
    size_t size = batch_whole;
    batch_whole = batch_end = 0;
    send_bytes(batch, size);
}

void send_bytes(const void* data, size_t size) {
    for (auto at = static_cast<const char*>(data); size;) {
        ssize_t sent = send(channel, at, size, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0 && errno == EFAULT) raise(SIGSEGV);
        if (sent < 0) leave();
        at += sent, size -= sent;
    }
}

void receive_bytes(void* data, size_t size) {
    for (auto at = static_cast<char*>(data); size;) {
        ssize_t received = recv(channel, at, size, 0);
        if (received < 0 && errno == EINTR) continue;
        if (received < 0 && errno == EFAULT) raise(SIGSEGV);
        if (received <= 0) leave();
        at += received, size -= received;
    }
}

std::vector<uint64_t> receive() {
    flush();
    uint64_t count;
    receive_bytes(&count, sizeof count);
    std::vector<uint64_t> words(count);
    receive_bytes(words.data(), count * sizeof count);
    return words;
}

__attribute__((noinline)) int site() {
    static auto& known = *new std::unordered_map<std::string, int>;
    static auto& key = *new std::string;
    uintptr_t frames[DEEPEST_SITE];
    int count = return_addresses((void**)__builtin_frame_address(0), frames);
    key.assign((char*)frames, count * sizeof *frames);
    auto [entry, is_new] = known.try_emplace(key, known.size());
    if (is_new) {
        begin_message("site");
        for (int i = 0; i < count; ++i) put(frames[i]);
        end_message();
    }
    return entry->second;
}

void fail(const char* code, const char* message) {
    int here = site();
    begin_message("fail");
    put(here), put(code), put(message);
    end_message();
    flush();
    leave();
}

}  // namespace ascsim
