// What a queue does, apart from its template arguments: it hands out buffers in turn, and orders their two users.
#pragma once

#include "ascsim/cpp/framework/buffers.h"

namespace ascsim {

// The events from a buffer's producer to its consumer, and back.
struct Handover {
    AscendC::HardEvent filled, freed;
};

constexpr Handover handover_between(AscendC::TPosition source, AscendC::TPosition target) {
    using AscendC::Hardware, AscendC::HardEvent;
    Hardware to = AscendC::GetPhyType(target);
    switch (AscendC::GetPhyType(source)) {
        case Hardware::GM:
            if (to == Hardware::UB) return {HardEvent::MTE2_V, HardEvent::V_MTE2};
            if (to == Hardware::L1) return {HardEvent::MTE2_MTE1, HardEvent::MTE1_MTE2};
            return {HardEvent::MTE2_M, HardEvent::M_MTE2};
        case Hardware::UB:
            if (to == Hardware::GM) return {HardEvent::V_MTE3, HardEvent::MTE3_V};
            if (to == Hardware::L1) return {HardEvent::MTE3_MTE1, HardEvent::MTE1_MTE3};
            return {HardEvent::MTE2_MTE3, HardEvent::MTE3_MTE2};
        case Hardware::L1:
            if (to == Hardware::UB) return {HardEvent::MTE1_V, HardEvent::V_MTE1};
            if (to == Hardware::FIXBUF) return {HardEvent::MTE1_FIX, HardEvent::FIX_MTE1};
            return {HardEvent::MTE1_M, HardEvent::M_MTE1};
        default:
            return {HardEvent::M_FIX, HardEvent::FIX_M};
    }
}

// The 950's queues use a mutex for each buffer. A pipe passes one to signal that it is done, or to wait for the other.
inline void signal_mutex(pipe_t pipe, AscendC::MutexID id) {
    if (!core_has(pipe)) return;
    issue("asc_lock", {pipe, id, member("ASC_LOCK_NON_BLOCK")});
    issue("asc_unlock", {pipe, id, member("ASC_LOCK_NON_BLOCK")});
}

inline void await_mutex(pipe_t pipe, AscendC::MutexID id) {
    if (!core_has(pipe)) return;
    issue("asc_lock", {pipe, id});
    issue("asc_unlock", {pipe, id});
}

// Waits for the event that freed this buffer, unless that is done, and releases its id.
inline void take_back_event(AscendC::TBufType& buffer) {
    if (buffer.freeBufEvtID < 0) return;
    wait_event(buffer.freeBufEvt, buffer.freeBufEvtID);
    release_event_id(buffer.freeBufEvt, std::exchange(buffer.freeBufEvtID, AscendC::INVALID_TEVENTID));
}

class Queue {
public:
    using Buffer = AscendC::TBufType;
    using State = AscendC::TBufState;

    struct Kind {
        Handover events;
        int depth;               // with 0, a tensor stays in place, and each buffer keeps its two event ids
        bool has_static_ids;     // the 950's cube core then uses mutexes too
        pipe_t second_consumer;  // on the 950 it has a mutex of its own; PIPE_ALL if there is none
        bool is_tscm;            // on a vector core it then orders nothing: see client.h
    };

    explicit Queue(Kind kind) : kind_(kind) {}

    void attach(Buffer* buffers, int count) {
        name_ = take_buffer_name("queue");
        buffers_ = buffers, count_ = count, next_ = head_ = tail_ = queued_ = 0;
    }

    // `take_mutex` gives an id from the pipe or the pool that the buffer belongs to.
    template <class TakeMutex>
    void prepare(int index, AscendC::TPosition position, Extent extent, TakeMutex take_mutex) {
        Buffer& buffer = buffers_[index];
        place_buffer(buffer, position, name_, extent, count_ > 1 ? index : -1);
        buffer.freeBufEvt = kind_.events.freed;
        if (uses_mutexes()) {
            buffer.bufId = take_mutex();
            if (kind_.second_consumer != PIPE_ALL) buffer.bufIdAlt = take_mutex();
        } else if (kind_.depth == 0) {
            buffer.enQueEvtID = take_event_id(kind_.events.filled);
            buffer.freeBufEvtID = take_event_id(kind_.events.freed);
            set_event(kind_.events.freed, buffer.freeBufEvtID);
        }
    }

    Buffer& allocate() {
        if (!count_) fail("deadlock", "this queue has no buffers", "give it some with `InitBuffer` first");
        if (!has_idle_buffer()) {
            fail("deadlock", Message("`%s` has no free buffer, so a chip looks for one for ever", name_),
                 Message("`FreeTensor` an earlier tensor first, or give `InitBuffer` more buffers than %d", count_));
        }
        while (buffers_[next_].state != State::FREE) next_ = (next_ + 1) % count_;
        Buffer& buffer = buffers_[std::exchange(next_, (next_ + 1) % count_)];
        buffer.state = State::OCCUPIED, buffer.is_freed = false;
        if (uses_mutexes()) {
            await_mutex(producer(), buffer.bufId);
            if (kind_.second_consumer != PIPE_ALL) await_mutex(producer(), buffer.bufIdAlt);
        } else if (kind_.depth == 0) {
            wait_event(buffer.freeBufEvt, buffer.freeBufEvtID);
        } else {
            bool was_output = buffer.freeBufEvtID >= 0 && buffer.freeBufEvt == AscendC::HardEvent::MTE3_V;
            take_back_event(buffer);
            // Queues that share their buffers: the last user may have been a copy out of UB.
            if (was_output && producer() == PIPE_MTE2) set_and_wait(AscendC::HardEvent::MTE3_MTE2);
        }
        return buffer;
    }

    void enqueue(AscendC::TBufHandle handle, AscendC::HardEvent event) {
        Buffer& buffer = own(handle, "EnQue");
        if (buffer.state == State::FREE) {
            report("warning", "constraint", Message("`EnQue` of a tensor that `%s` has freed", name_),
                   "take one from `AllocTensor`");
        } else {
            buffer.state = State::ENQUE;
        }
        if (kind_.depth) push(buffer);
        if (uses_mutexes()) return signal_mutex(pipes_of(event).from, mutex_for(buffer, event));
        if (kind_.depth) buffer.enQueEvtID = take_event_id(event);
        set_event(event, buffer.enQueEvtID);
    }

    Buffer& dequeue(AscendC::HardEvent event) {
        if (!queued_) {
            fail("constraint", Message("`DeQue` of `%s`, which is empty", name_),
                 "`EnQue` a tensor first, or ask `HasTensorInQue`");
        }
        Buffer& buffer = buffers_[order_[std::exchange(head_, (head_ + 1) % ring_length())]];
        --queued_;
        receive(buffer, event);
        return buffer;
    }

    void dequeue_in_place(AscendC::TBufHandle handle) { receive(own(handle, "DeQue"), kind_.events.filled); }

    void free(AscendC::TBufHandle handle) {
        Buffer& buffer = own(handle, "FreeTensor");
        if (buffer.state == State::FREE) {
            // The second event is never awaited. To pass a mutex once more does no harm.
            return report(uses_mutexes() ? "warning" : "error", "constraint",
                          Message("this tensor of `%s` is freed twice", name_),
                          "call `FreeTensor` once for each `AllocTensor`");
        }
        buffer.state = State::FREE, buffer.is_freed = true;
        if (uses_mutexes()) {
            signal_mutex(pipes_of(kind_.events.freed).from, buffer.bufId);
            if (kind_.second_consumer != PIPE_ALL) signal_mutex(kind_.second_consumer, buffer.bufIdAlt);
            return;
        }
        buffer.freeBufEvt = kind_.events.freed;
        if (kind_.depth) buffer.freeBufEvtID = take_event_id(buffer.freeBufEvt);
        set_event(buffer.freeBufEvt, buffer.freeBufEvtID);
    }

    void take_back_events() {
        for (int i = 0; i < count_; ++i) take_back_event(buffers_[i]);
        if (uses_mutexes() && on_cube_core) signal_mutex(PIPE_MTE1, 31), await_mutex(PIPE_MTE2, 31);
    }

    int queued() const { return queued_; }

    bool has_idle_buffer() const {
        for (int i = 0; i < count_; ++i) {
            if (buffers_[i].state == State::FREE) return true;
        }
        return false;
    }

private:
    bool uses_mutexes() const { return IS_950 && (on_cube_core ? kind_.has_static_ids : !kind_.is_tscm); }
    pipe_t producer() const { return pipes_of(kind_.events.filled).from; }
    int ring_length() const { return kind_.depth < MOST_BUFFERS ? kind_.depth : MOST_BUFFERS; }

    AscendC::MutexID mutex_for(const Buffer& buffer, AscendC::HardEvent event) const {
        return pipes_of(event).to == kind_.second_consumer ? buffer.bufIdAlt : buffer.bufId;
    }

    Buffer& own(AscendC::TBufHandle handle, const char* call) {
        auto* buffer = reinterpret_cast<Buffer*>(handle);
        if (buffer < buffers_ || buffer >= buffers_ + count_) {
            fail("constraint", Message("`%s` on `%s` with a tensor that is not from that queue", call, name_),
                 buffer ? Message("the tensor is from `%s`", buffer->name) : "take one from its `AllocTensor`");
        }
        return *buffer;
    }

    void push(Buffer& buffer) {
        if (queued_ == kind_.depth) {
            fail("constraint", Message("`%s` is full: its depth is %d", name_, kind_.depth),
                 "`DeQue` a tensor first, or raise the depth, which is the queue's template argument");
        }
        order_[std::exchange(tail_, (tail_ + 1) % ring_length())] = &buffer - buffers_;
        ++queued_;
    }

    void receive(Buffer& buffer, AscendC::HardEvent event) {
        if (buffer.state != State::FREE) buffer.state = State::DEQUE;
        if (uses_mutexes()) return await_mutex(pipes_of(event).to, mutex_for(buffer, event));
        if (buffer.enQueEvtID < 0) return;
        wait_event(event, buffer.enQueEvtID);
        if (kind_.depth) release_event_id(event, std::exchange(buffer.enQueEvtID, AscendC::INVALID_TEVENTID));
    }

    Kind kind_;
    const char* name_ = "queue";
    Buffer* buffers_ = nullptr;
    int count_ = 0, next_ = 0;
    uint8_t order_[MOST_BUFFERS] = {};  // a ring of the queued buffers' numbers
    int head_ = 0, tail_ = 0, queued_ = 0;
};

}  // namespace ascsim
