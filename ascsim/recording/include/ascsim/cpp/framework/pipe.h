// TPipe, which owns a core's on-chip memories and event ids, and the stack buffer that it leaves over.
#pragma once

#include "ascsim/cpp/framework/arena.h"
#include "ascsim/cpp/framework/control.h"

namespace AscendC {
class TPipe;
}

// The core's latest TPipe.
inline AscendC::TPipe* GetTPipePtr() { return ascsim::per_core<AscendC::TPipe*>(); }

namespace AscendC {

using ::GetTPipePtr;

class TPipe {
public:
    TPipe() { InitSocState(), Init(); }
    ~TPipe() {
        if (!is_destroyed_) Destroy();
    }

    void Init() {
        start_again();
        for (int id = 0; id < cube_events(); ++id) SetFlag<HardEvent::M_MTE1>(id);
        ascsim::per_core<TPipe*>() = this;
        is_destroyed_ = false;
    }

    template <class Queue> bool InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
        static_assert(Queue::isTQue, "a TBuf is one buffer: leave the count out");
        if (Queue::position == TPosition::TSCM) ascsim::not_simulated("`TSCM` queues", "use a `TQue` at A1 or B1");
        arena_.give_to_queue(queue, count, bytes, end_of(Queue::position));
        return true;
    }

    template <TPosition Position> bool InitBuffer(TBuf<Position>& buffer, uint32_t bytes) {
        arena_.give_to_buffer(buffer, bytes, end_of(Position));
        return true;
    }

    template <HardEvent Event> TEventID AllocEventID() { return ascsim::take_event_id(Event); }
    template <HardEvent Event> void ReleaseEventID(TEventID id) { ascsim::release_event_id(Event, id); }
    template <HardEvent Event> TEventID FetchEventID() { return ascsim::free_event_id(Event); }
    TEventID FetchEventID(HardEvent event) { return ascsim::free_event_id(event); }
    MutexID AllocMutexID() { return AscendC::AllocMutexID(); }
    void ReleaseMutexID(MutexID id) { AscendC::ReleaseMutexID(id); }

    template <TPosition Position> TBuffAddr GetAbsAddr(int32_t address, int32_t bytes) const {
        return {uint32_t(bytes), uint32_t(address), nullptr, uint8_t(Position)};
    }
    template <TPosition Position, class T> LocalTensor<T> GetAbsAddr(int32_t address, int32_t count) const {
        return {Position, uint32_t(address), uint32_t(count)};
    }
    template <TPosition Position> uint64_t GetQueueEndAddress() { return end_of(Position); }

    void Reset() {
        arena_.drain();
        if (ascsim::IS_950 && !ascsim::on_cube_core) {
            ascsim::signal_mutex(PIPE_V, 0), ascsim::await_mutex(PIPE_MTE3, 0);
            PipeBarrier<PIPE_MTE2>(), PipeBarrier<PIPE_MTE3>();
        }
        InitSocState();
        start_again();
    }

    void DestroyWithoutPipeAll() {
        is_destroyed_ = true;
        arena_.drain();
        for (int id = 0; id < cube_events(); ++id) WaitFlag<HardEvent::M_MTE1>(id);
        ascsim::per_core<ascsim::TakenIds>() = {};
    }

    void Destroy() { DestroyWithoutPipeAll(), PipeBarrier<PIPE_ALL>(); }

private:
    // A cube core starts with three M_MTE1 events set, for the Matmul library's buffers in L0.
    static int cube_events() { return ascsim::on_cube_core ? 3 : 0; }

    uint64_t& end_of(TPosition position) { return ends_[int(GetPhyType(position))]; }

    void start_again() {
        arena_.count = 0;
        for (uint64_t& end : ends_) end = 0;
        if (!ascsim::on_cube_core) end_of(TPosition::VECCALC) = ascsim::end_of_arrays("UB");
        ascsim::per_core<ascsim::TakenIds>() = {};
        for (int id = 0; id < cube_events(); ++id) AllocEventID<HardEvent::M_MTE1>();
    }

    ascsim::Arena arena_;
    uint64_t ends_[int(Hardware::MAX)];  // of the buffers in each memory
    bool is_destroyed_ = false;
};

// All of UB behind the pipe's buffers. Nothing is reserved, so each call gives the same bytes.
template <class T, TPosition Position> bool PopStackBuffer(LocalTensor<T>& tensor) {
    static_assert(GetPhyType(Position) == Hardware::UB, "only UB has a stack buffer");
    if (!GetTPipePtr()) ascsim::fail("constraint", "a stack buffer needs a `TPipe`", "construct one first");
    constexpr uint32_t end = TOTAL_UB_SIZE - (ascsim::IS_950 ? 0 : 128);  // A2 keeps a message for the cube core there
    uint64_t start = GetTPipePtr()->GetQueueEndAddress<Position>();
    if (start >= end) ascsim::fail("out-of-bounds", "the buffers leave no UB for a stack buffer", "use smaller tiles");
    uint32_t bytes = end - start;
    tensor.SetAddr(
        {bytes, uint32_t(start), nullptr, uint8_t(Position), ascsim::buffer_at("UB", "stack", start, bytes)});
    return true;
}

template <TPosition Position> bool PopStackBuffer(TBuf<Position>& to, TBufType& record) {
    LocalTensor<uint8_t> stack;
    PopStackBuffer<uint8_t, Position>(stack);
    ascsim::Arena::fill(record, Position, "stack", stack.address_.bufferAddr, stack.GetLength());
    to.buffer = &record;
    return true;
}

}  // namespace AscendC
