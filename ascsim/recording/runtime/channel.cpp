// The connection to Python: lines of tab-separated fields go out in batches, and counted 64-bit words come back.
// Calls are the bulk of it. Those in a row go as one message, which their variants and numbers follow in binary.
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdio>

#include "runtime.h"

namespace ascsim {

int channel = -1;

namespace {

constexpr size_t LONGEST_WORD = 1 << 16;
// The live run takes a vector function whole, if it can, so as to find its loops.
constexpr size_t BATCH_SIZE = 1 << 16, BATCH_SIZE_IN_FUNCTION = 1 << 22;
char batch[1 << 20];
size_t batch_end;
volatile size_t batch_whole;  // the messages up to here are complete, and a signal handler may send them
size_t sent_in_batch;

constexpr uint32_t MOST_CALLS = 4096, MOST_NUMBERS = 1 << 13;  // and those of one more call
uint32_t call_variants[MOST_CALLS];
int64_t call_numbers[2 * MOST_NUMBERS];
struct alignas(8) CallCounts {  // else clang calls libatomic for it
    uint32_t calls, numbers;
};
std::atomic<CallCounts> whole_calls;  // a signal handler may send these too

void append(const void* data, size_t size) {
    __real_memcpy(batch + batch_end, data, size);
    batch_end += size;
}

void end_calls() {
    CallCounts counts = whole_calls.load(std::memory_order_relaxed);
    if (!counts.calls) return;
    whole_calls.store({}, std::memory_order_relaxed);
    size_t variant_bytes = counts.calls * sizeof(uint32_t), number_bytes = counts.numbers * sizeof(int64_t);
    begin_message("calls"), put(variant_bytes), put(number_bytes), append("\n", 1);
    append(call_variants, variant_bytes), append(call_numbers, number_bytes);
    batch_whole = batch_end;
    if (batch_end > sizeof batch / 2) flush();
}

// Receives at least `least` bytes, and returns how many.
size_t receive_bytes(void* data, size_t least, size_t most) {
    size_t done = 0;
    while (done < least) {
        // A `recv` that waits is also woken when Python takes our message, which doubles the switches between the two.
        pollfd answer = {channel, POLLIN, 0};
        poll(&answer, 1, -1);
        ssize_t received = recv(channel, static_cast<char*>(data) + done, most - done, 0);
        if (received < 0 && errno == EINTR) continue;
        if (received <= 0) leave();
        done += received;
    }
    return done;
}

}  // namespace

void open_channel(int socket) {
    channel = socket;
    is_connected = true;
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    pthread_atfork(nullptr, nullptr, [] {
        batch_end = batch_whole = 0;
        whole_calls = CallCounts{};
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
    end_calls();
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

void put_call(uint32_t variant, const int64_t* numbers, size_t count) {
    CallCounts counts = whole_calls.load(std::memory_order_relaxed);
    call_variants[counts.calls++] = variant;
    for (size_t i = 0; i < count; ++i) call_numbers[counts.numbers++] = numbers[i];
    whole_calls.store(counts, std::memory_order_release);
    if (counts.calls == MOST_CALLS || counts.numbers >= MOST_NUMBERS) end_calls();
}

void drop_unfinished_message() { batch_end = batch_whole; }

void begin_batch() { sent_in_batch = 0; }

bool is_batch_full(bool is_in_vector_function) {
    CallCounts counts = whole_calls.load(std::memory_order_relaxed);
    size_t size = sent_in_batch + batch_end + counts.calls * sizeof(uint32_t) + counts.numbers * sizeof(int64_t);
    return size > (is_in_vector_function ? BATCH_SIZE_IN_FUNCTION : BATCH_SIZE);
}

void flush() {
    end_calls();
    size_t size = batch_whole;
    batch_whole = batch_end = 0;
    sent_in_batch += size;
    for (const char* at = batch; size;) {
        ssize_t sent = send(channel, at, size, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) leave();
        at += sent, size -= sent;
    }
}

std::vector<uint64_t> receive() {
    flush();
    uint64_t first[32];  // no second answer is ever on its way, so one receive mostly gets all
    size_t done = receive_bytes(first, sizeof *first, sizeof first) - sizeof *first, size = *first * sizeof *first;
    std::vector<uint64_t> words(*first);
    __real_memcpy(words.data(), first + 1, done);
    receive_bytes(reinterpret_cast<char*>(words.data()) + done, size - done, size - done);
    return words;
}

}  // namespace ascsim
