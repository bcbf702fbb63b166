// The connection to Python: lines of tab-separated fields go out in batches, and counted 64-bit words come back.
#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>

#include "runtime.h"

namespace ascsim {

int channel = -1;

namespace {

constexpr size_t BATCH_SIZE = 1 << 15, LONGEST_WORD = 1 << 16;
char batch[1 << 20];
size_t batch_end;
volatile size_t batch_whole;  // the messages up to here are complete, and a signal handler may send them
size_t sent_since_answer;

void receive_bytes(void* data, size_t size) {
    for (auto at = static_cast<char*>(data); size;) {
        ssize_t received = recv(channel, at, size, 0);
        if (received < 0 && errno == EINTR) continue;
        if (received <= 0) leave();
        at += received, size -= received;
    }
}

}  // namespace

void open_channel(int socket) {
    channel = socket;
    is_connected = true;
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    pthread_atfork(nullptr, nullptr, [] {
        batch_end = batch_whole = 0;
        close(std::exchange(channel, -1));
    });
}

void leave() {
    fflush(nullptr);
    await_recorder();
    _exit(1);
}

void begin_message(const char* kind) {
    if (!is_connected) attach();
    while (*kind) batch[batch_end++] = *kind++;
}

void put(const char* word) {
    batch[batch_end++] = '\t';
    for (size_t at = 0; word[at] && at < LONGEST_WORD; ++at) batch[batch_end++] = word[at] == '\n' ? ' ' : word[at];
}

void put(int64_t number) {
    batch[batch_end++] = '\t';
    batch_end = std::to_chars(batch + batch_end, std::end(batch), number).ptr - batch;
}

void put_bytes(const void* data, size_t size) {
    batch[batch_end++] = '\t';
    for (auto byte = static_cast<const uint8_t*>(data); size--; ++byte) {
        batch[batch_end++] = "0123456789abcdef"[*byte >> 4];
        batch[batch_end++] = "0123456789abcdef"[*byte & 15];
    }
}

void end_message() {
    batch[batch_end++] = '\n';
    batch_whole = batch_end;
    if (batch_end > sizeof batch / 2) flush();
}

void drop_unfinished_message() { batch_end = batch_whole; }

bool is_batch_full() { return sent_since_answer + batch_end > BATCH_SIZE; }

void flush() {
    size_t size = batch_whole;
    batch_whole = batch_end = 0;
    sent_since_answer += size;
    for (const char* at = batch; size;) {
        ssize_t sent = send(channel, at, size, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) leave();
        at += sent, size -= sent;
    }
}

std::vector<uint64_t> receive() {
    flush();
    sent_since_answer = 0;
    uint64_t count;
    receive_bytes(&count, sizeof count);
    std::vector<uint64_t> words(count);
    receive_bytes(words.data(), count * sizeof count);
    return words;
}

}  // namespace ascsim
