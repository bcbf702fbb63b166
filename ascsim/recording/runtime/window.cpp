// Device memory as the program sees it: the interpreter's own bytes, in a file that both have mapped.
//
// Calls run in the interpreter some time after the program has made them. So a buffer is closed, and faults, for as
// long as such a call may touch it. Opening it then waits for the interpreter to catch up.
//
// In UB that is any call, unless the program has only ever loaded from the buffer, as from a list of indices. It may
// then read ahead of the calls that do not name those bytes.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <memory>

#include "runtime.h"

namespace ascsim {

char* window;
uint64_t window_size;

namespace {

constexpr uint64_t GLOBAL_START = SLOTS * SLOT_SIZE, SMALLEST_GAP = 1 << 20, LARGEST_PAGE = 1 << 16;

struct Buffers {
    std::unique_ptr<Buffer> slots[SLOTS];
    size_t lasting_slots = 0, launch_slots = 0;  // counted from the first slot, and from the last
    std::vector<std::unique_ptr<Buffer>> allocations;
    std::vector<uint64_t> borders;  // where the addresses that belong to each allocation begin
    uint64_t free = GLOBAL_START;
    std::vector<Buffer*> open;
    std::vector<Buffer*> named_on_chip;  // in this round
};
Buffers& buffers() { return lasting<Buffers>(); }

int shared_file;
uint64_t round_number = 1;  // a round lasts from one answer of the interpreter to the next
bool has_called, may_have_written_any_ub, may_touch_anything, is_blocked;

bool map_shared(void* at, size_t size, int access, uint64_t offset) {
    return mmap(at, size, access, MAP_SHARED | MAP_FIXED | MAP_NORESERVE, shared_file, offset) != MAP_FAILED;
}

template <class Condition> void close_where(Condition is_chosen) {
    auto close = [&](Buffer* buffer) {
        if (!is_chosen(*buffer)) return false;
        mprotect(buffer->reach, buffer->reach_size, PROT_NONE);
        buffer->is_open = false;
        return true;
    };
    std::vector<Buffer*>& open = buffers().open;
    open.erase(std::remove_if(open.begin(), open.end(), close), open.end());
}

bool overlap(const Buffer& one, const Buffer& other) {
    size_t start = one.start - one.reach, others_start = other.start - other.reach;
    return start < others_start + other.declared_size && others_start < start + one.declared_size;
}

// Whether a call that is on its way may touch the buffer.
bool is_in_use(const Buffer& buffer) {
    if (may_touch_anything || buffer.named_in_round == round_number) return true;
    if (!buffer.is_on_chip || !has_called) return false;
    const std::vector<Buffer*>& named = buffers().named_on_chip;
    return !buffer.may_read_ahead || may_have_written_any_ub ||
           std::any_of(named.begin(), named.end(), [&](const Buffer* each) { return overlap(buffer, *each); });
}

template <class Transfer> void transfer_all(size_t size, Transfer transfer) {
    for (size_t done = 0; done < size;) {
        ssize_t count = transfer(done);
        if (count < 0 && errno == EFAULT) raise(SIGSEGV);
        if (count <= 0 && errno != EINTR) fail("limit", "there is no memory for a copy to or from the device");
        done += std::max<ssize_t>(count, 0);
    }
}

}  // namespace

void open_window(int file) {
    shared_file = file;
    fcntl(file, F_SETFD, FD_CLOEXEC);
    struct stat status = {};
    fstat(file, &status);
    // Asking for the same place each time keeps pointers that the host stores in device memory the same, too.
    void* wanted = (void*)(uint64_t(1) << 44);
    void* reserved = mmap(wanted, status.st_size, PROT_NONE, MAP_SHARED | MAP_NORESERVE, file, 0);
    if (reserved == MAP_FAILED)
        fail("limit", "the program cannot reserve addresses for device memory: see `ulimit -v`");
    window = static_cast<char*>(reserved);
    window_size = status.st_size;
}

Buffer* buffer_of(const volatile void* pointer) {
    Buffers& all = buffers();
    uint64_t offset = offset_of(pointer);
    if (offset < GLOBAL_START) return all.slots[offset / SLOT_SIZE].get();
    if (offset >= all.free) return nullptr;
    auto after = std::upper_bound(all.borders.begin(), all.borders.end(), offset);
    return all.allocations[after - all.borders.begin() - 1].get();
}

Buffer& new_slot(bool is_lasting, const std::string& space) {
    attach();
    Buffers& all = buffers();
    if (all.lasting_slots + all.launch_slots == SLOTS) fail("limit", "a launch has more than 4096 on-chip buffers");
    size_t number = is_lasting ? all.lasting_slots++ : SLOTS - ++all.launch_slots;
    char* middle = window + number * SLOT_SIZE + SLOT_SIZE / 2;
    bool is_ssbuffer = space == "SSBUF";
    size_t reach = space == "UB" ? CORE_MEMORY_SIZE - SSBUFFER_REACH : is_ssbuffer ? SSBUFFER_REACH : 0;
    all.slots[number].reset(new Buffer{"s" + std::to_string(number), middle, middle, reach, true, is_ssbuffer});
    return *all.slots[number];
}

void drop_slots_of_launch() {
    Buffers& all = buffers();
    while (all.launch_slots) all.slots[SLOTS - all.launch_slots--].reset();
}

// No address is used twice, so a pointer to freed memory is known for one.
Buffer* new_allocation(size_t size) {
    attach();
    Buffers& all = buffers();
    if (size > window_size) return nullptr;
    uint64_t gap = rounded_up(std::max<uint64_t>(size, SMALLEST_GAP), LARGEST_PAGE);
    if (all.free + 3 * gap > window_size) return nullptr;
    char* start = window + all.free + gap;
    size_t reach = rounded_up(size + 64, sysconf(_SC_PAGESIZE));  // a real allocation has some slack too
    all.allocations.emplace_back(new Buffer{"g" + std::to_string(all.borders.size()), start, start, reach, false});
    all.borders.push_back(all.free);
    all.free += 3 * gap;
    return all.allocations.back().get();
}

void copy_to_shared_file(const void* device, const void* host, size_t size) {
    transfer_all(size, [&](size_t done) {
        return pwrite(shared_file, static_cast<const char*>(host) + done, size - done, offset_of(device) + done);
    });
}

void copy_from_shared_file(void* host, const void* device, size_t size) {
    transfer_all(size, [&](size_t done) {
        return pread(shared_file, static_cast<char*>(host) + done, size - done, offset_of(device) + done);
    });
}

void begin_round(bool is_core_blocked) {
    ++round_number;
    has_called = may_have_written_any_ub = may_touch_anything = false;
    buffers().named_on_chip.clear();
    is_blocked = is_core_blocked;
}

void note_operand(Buffer& buffer) {
    bool is_first_time = std::exchange(buffer.named_in_round, round_number) != round_number;
    if (is_first_time && buffer.is_on_chip && buffer.reach_size) buffers().named_on_chip.push_back(&buffer);
}

// Global memory needs an operand, unless the call releases other cores or queued calls.
void note_call(bool may_order_cores, bool may_write_any_ub) {
    has_called = true;
    may_have_written_any_ub |= may_write_any_ub;
    may_touch_anything |= may_order_cores || is_blocked;
    if (!buffers().open.empty()) close_where(is_in_use);
}

void open_buffer(Buffer& buffer) {
    if (buffer.is_open) return;
    bool is_unified_buffer = buffer.is_on_chip && !buffer.is_ssbuffer;
    if (is_unified_buffer && on_cube_core) {
        fail("constraint", "the scalar unit of a cube core cannot reach UB", "move this to a vector core");
    }
    if (is_in_use(buffer)) give_way(is_unified_buffer ? "wait_for_ub" : "wait");
    if (is_unified_buffer) note_new_data_in_ub();
    uint64_t offset =
        buffer.is_ssbuffer ? (block_idx + 1) * CORE_MEMORY_SIZE - SSBUFFER_REACH : core->index * CORE_MEMORY_SIZE;
    bool is_mapped = buffer.is_on_chip && buffer.mapped_for != core->index
                         ? map_shared(buffer.reach, buffer.reach_size, PROT_READ, offset)
                         : !mprotect(buffer.reach, buffer.reach_size, PROT_READ);
    if (!is_mapped) fail("limit", "the program cannot map more device memory: see vm.max_map_count");
    buffer.mapped_for = core->index;
    buffer.is_open = true;
    buffers().open.push_back(&buffer);
}

void stop_reading_ahead(Buffer& buffer) {
    buffer.may_read_ahead = false;
    if (buffer.is_open && is_in_use(buffer)) give_way("wait_for_ub");
}

void close_buffers() {
    close_where([](const Buffer&) { return true; });
}

}  // namespace ascsim
