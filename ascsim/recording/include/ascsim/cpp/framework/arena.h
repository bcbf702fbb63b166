// What TPipe and TBufPool share: the records of the buffers that they have given to queues and TBufs.
#pragma once

#include "ascsim/cpp/framework/queues.h"

namespace ascsim {

class Arena {
public:
    using Buffer = AscendC::TBufType;

    // The records last as long as the launch, since a tensor may outlive its pool.
    Buffer* buffers() { return static_cast<Buffer*>(core_storage(this, MOST_BUFFERS * sizeof(Buffer))); }

    // `extent_of` takes a buffer's number.
    template <class Queue, class ExtentOf> void give_to_queue(Queue& to, int wanted, ExtentOf extent_of) {
        to.queue.attach(take_buffers(wanted), wanted);
        for (int i = 0; i < wanted; ++i)
            to.queue.prepare(i, Queue::position, extent_of(i), [&] { return take_mutex(); });
    }

    template <AscendC::TPosition Position> void give_to_buffer(AscendC::TBuf<Position>& to, Extent extent) {
        to.buffer = take_buffers(1);
        place_buffer(*to.buffer, Position, take_buffer_name("buffer"), extent);
    }

    AscendC::MutexID take_mutex() {
        if (!mutexes) return AscendC::AllocMutexID();
        if (!free_mutexes) free_mutexes = mutexes;
        int id = __builtin_ctz(free_mutexes);
        free_mutexes &= free_mutexes - 1;
        return id;
    }

    // Waits until the last users of the freed buffers are done, and forgets all buffers.
    void drain() {
        for (int i = 0; i < count; ++i) {
            if (buffers()[i].state == AscendC::TBufState::FREE) take_back_event(buffers()[i]);
        }
        count = 0;
    }

    int count = 0;
    uint32_t mutexes = 0, free_mutexes = 0;  // a bit for each id that a pool has to itself on the 950

private:
    Buffer* take_buffers(int wanted) {
        if (wanted < 1) fail("range", "a queue needs at least one buffer", "pass 1, or 2 for double buffering");
        if (count + wanted > MOST_BUFFERS) {
            fail("limit", "the queues and `TBuf`s have more than 64 buffers in all",
                 "cut several tensors from one `TBuf`, or `Reset` between phases");
        }
        return buffers() + std::exchange(count, count + wanted);
    }
};

// A pool's arena also has a range of memory.
class PoolArena : public Arena {
public:
    void assign(Extent extent, uint32_t ids) { range = extent, next = extent.address, mutexes = free_mutexes = ids; }

    void share(uint32_t bytes, const PoolArena& other) {
        if (bytes > other.range.bytes) {
            report("error", "out-of-bounds",
                   Message("a pool of %u bytes cannot share one of %u", bytes, other.range.bytes),
                   "let the smaller pool share the larger one");
        }
        assign(other.range, other.free_mutexes ? other.free_mutexes : other.mutexes);
    }

    Extent take(uint32_t bytes) {
        Extent taken = take_bytes(next, bytes);
        if (next > range.address + range.bytes) {
            report("error", "out-of-bounds",
                   Message("the buffers need %lu bytes, and their pool has %u", next - range.address, range.bytes),
                   "give `InitBufPool` more, or `Reset` the pool before its next use");
        }
        return taken;
    }

    void reset(AscendC::TPosition position) {
        drain();
        next = range.address;
        if (IS_950 && AscendC::GetPhyType(position) == AscendC::Hardware::UB) barrier(PIPE_MTE2), barrier(PIPE_MTE3);
    }

    Extent range;
    uint64_t next = 0;
};

}  // namespace ascsim
