// A program from `ascsim cc` is started by anyone, so it starts its own recorder when it first uses the device.
// `toolkit/attached.py` is the other side.
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "host.h"

namespace ascsim {

bool is_connected;

namespace {

bool has_own_recorder;

[[noreturn]] void fail_to_attach(const std::string& recorder, int error) {
    fprintf(stderr, "%s: cannot start ascsim's recorder %s: %s\nhelp: run the program with `ascsim exec -- COMMAND`\n",
            program_invocation_short_name, recorder.c_str(), strerror(error));
    _exit(2);
}

// The script gets the connection as descriptor 3 and device memory as 4. It leaves the recorder in the background, so
// that the program has no child which it does not know of.
void start_recorder(const std::string& script, int connection, int memory) {
    int copies[] = {fcntl(connection, F_DUPFD_CLOEXEC, 5), fcntl(memory, F_DUPFD_CLOEXEC, 5)};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, copies[0], 3);
    posix_spawn_file_actions_adddup2(&actions, copies[1], 4);
    std::string process = std::to_string(getpid());
    const char* words[] = {script.c_str(), process.c_str(), program_invocation_short_name, nullptr};
    pid_t shell;
    int error = posix_spawn(&shell, words[0], &actions, nullptr, const_cast<char**>(words), environ);
    if (error) fail_to_attach(script, error);
    waitpid(shell, nullptr, 0);
    posix_spawn_file_actions_destroy(&actions);
    for (int each : {copies[0], copies[1], connection}) close(each);
}

void report_exit(int status, void*) {
    if (!has_own_recorder || channel < 0) return;
    std::lock_guard lock(device_lock);
    fflush(nullptr);
    begin_message("exit"), put(status & 255), end_message();
    flush();
    if (await_recorder() && !status) _exit(1);
}

// Early, so that it runs after the destructors of the program's globals, which may still use the device.
__attribute__((constructor(101))) void watch_for_exit() { on_exit(report_exit, nullptr); }

}  // namespace

void attach() {
    if (is_connected) return;
    std::lock_guard lock(device_lock);
    if (is_connected) return;
    const std::string& runtime = modules()[0].path;
    std::string script = runtime.substr(0, runtime.rfind('/') + 1) + "ascsim-recorder";
    int ends[2], memory = memfd_create("ascsim", MFD_CLOEXEC);
    if (memory < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) fail_to_attach(script, errno);
    start_recorder(script, ends[1], memory);
    open_channel(ends[0]);
    has_own_recorder = true;
    setvbuf(stdout, nullptr, _IOLBF, 0);
    announce_modules();
    begin_message("start"), end_message();
    receive();
    open_window(memory);
    catch_signals();
}

void announce_modules() {
    if (!has_own_recorder) return;
    for (Module& each : modules()) {
        if (each.file < 0) continue;
        begin_message("module"), put(each.file), put(each.base), put(each.start), put(each.end), end_message();
        receive();
        close(std::exchange(each.file, -1));
    }
}

// The recorder closes the connection when it has reported. Before that, it sends a byte if the program must fail.
bool await_recorder() {
    if (!has_own_recorder) return false;
    if (channel < 0) fputs("ascsim: a process cannot use the device that its parent used before `fork`\n", stderr);
    alarm(0);
    shutdown(channel, SHUT_WR);
    bool has_failed = false;
    char byte;
    for (ssize_t count; (count = recv(channel, &byte, 1, 0)) > 0 || (count < 0 && errno == EINTR);) {
        has_failed |= count > 0;
    }
    return has_failed;
}

}  // namespace ascsim

// In C++ these are macros. A caller that looks them up by name, as Python's ctypes does, gets these.
extern "C" aclError(aclrtMalloc)(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
    return ascsim_allocate("buffer", true, pointer, size, policy);
}

extern "C" aclError(aclrtMallocAlign32)(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
    return ascsim_allocate("buffer", false, pointer, size, policy);
}
