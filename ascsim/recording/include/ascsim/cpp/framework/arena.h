// What TPipe and TBufPool share: they cut buffers for queues and TBufs from a range of memory.
#pragma once

#include "ascsim/cpp/framework/queues.h"

namespace ascsim {

class Arena {
public:
    using Buffer = AscendC::TBufType;
    static constexpr int MOST_BUFFERS = 64;

    // The buffers' records last as long as the launch, since a tensor may outlive its pool.
    Buffer* buffers() {
        if (!buffers_) buffers_ = static_cast<Buffer*>(core_storage(this, MOST_BUFFERS * sizeof(Buffer)));
        return buffers_;
    }

    static void fill(Buffer& buffer, AscendC::TPosition position, const char* name, uint64_t address, uint32_t bytes,
                     int number = -1) {
        buffer = {};
        buffer.name = name, buffer.address = address, buffer.dataLen = bytes;
        Message numbered("%s_%d", name, number);
        buffer.buffer = named_buffer(AscendC::GetPhyType(position), number < 0 ? name : numbered.text, address, bytes);
    }

    Buffer* take_buffers(int wanted) {
        if (wanted < 1) fail("range", "a queue needs at least one buffer", "pass 1, or 2 for double buffering");
        if (count + wanted > MOST_BUFFERS) {
            fail("limit", "the queues and `TBuf`s have more than 64 buffers in all",
                 "cut several tensors from one `TBuf`, or `Reset` between phases");
        }
        return buffers() + std::exchange(count, count + wanted);
    }

    // Both place their buffers at `next`, and move it on.
    template <class Queue> void give_to_queue(Queue& queue, int wanted, uint32_t bytes, uint64_t& next) {
        const char* name = take_buffer_name("queue");
        Buffer* first = take_buffers(wanted);
        bytes = AscendC::AlignUp(bytes, AscendC::ONE_BLK_SIZE);
        queue.queue.attach(first, wanted);
        for (int i = 0; i < wanted; ++i, next += bytes) {
            fill(first[i], Queue::position, name, next, bytes, wanted > 1 ? i : -1);
            queue.queue.prepare(first[i], [&] { return take_mutex(); });
        }
    }

    template <AscendC::TPosition Position>
    void give_to_buffer(AscendC::TBuf<Position>& to, uint32_t bytes, uint64_t& next) {
        to.buffer = take_buffers(1);
        fill(*to.buffer, Position, take_buffer_name("buffer"), next, AscendC::AlignUp(bytes, AscendC::ONE_BLK_SIZE));
        next += to.buffer->dataLen;
    }

    AscendC::MutexID take_mutex() {
        if (!mutexes) return AscendC::AllocMutexID();
        if (!free_mutexes) free_mutexes = mutexes;  // to share one only adds order
        int id = __builtin_ctz(free_mutexes);
        free_mutexes &= free_mutexes - 1;
        return id;
    }

    // Waits until the last users of the freed buffers are done, and forgets all buffers.
    void drain() {
        for (int i = 0; i < count; ++i) {
            Buffer& buffer = buffers()[i];
            if (buffer.state != AscendC::TBufState::FREE) continue;
            if (AscendC::TEventID id = await_free(buffer); id >= 0) release_event_id(buffer.freeBufEvt, id);
        }
        count = 0;
    }

    int count = 0;
    uint32_t mutexes = 0, free_mutexes = 0;  // a bit for each id that a pool has to itself on the 950

private:
    Buffer* buffers_ = nullptr;
};

}  // namespace ascsim
