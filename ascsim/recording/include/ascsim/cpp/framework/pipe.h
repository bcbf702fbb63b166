// TPipe, which owns a core's on-chip memories and event ids, and the stack buffer that it leaves over.
#pragma once

#include "ascsim/cpp/framework/arena.h"
#include "ascsim/cpp/framework/control.h"
#include "ascsim/cpp/framework/std.h"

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
        uint64_t in_tscm = 0;
        if (Queue::position == TPosition::TSCM) in_tscm = take_tscm(count, bytes, Queue::config.scmBlockGroup);
        uint64_t& next = Queue::position == TPosition::TSCM ? in_tscm : end_of(Queue::position);
        arena_.give_to_queue(queue, count, [&](int) { return ascsim::take_bytes(next, bytes); });
        return true;
    }

    template <TPosition Position> bool InitBuffer(TBuf<Position>& buffer, uint32_t bytes) {
        arena_.give_to_buffer(buffer, ascsim::take_bytes(end_of(Position), bytes));
        return true;
    }

    // Each operand is a tuple of a buffer's address and its bytes. The pipe does not reserve them.
    template <class Queue, class A, class B, class... More>
    bool InitBuffer(Queue& queue, const Std::tuple<A, B>& first, const More&... more) {
        const uint32_t places[][2] = {{uint32_t(Std::get<0>(first)), uint32_t(Std::get<1>(first))},
                                      {uint32_t(Std::get<0>(more)), uint32_t(Std::get<1>(more))}...};
        arena_.give_to_queue(queue, 1 + sizeof...(more),
                             [&](int i) { return ascsim::Extent{places[i][0], places[i][1]}; });
        return true;
    }

    template <class Pool> bool InitBufPool(Pool& pool, uint32_t bytes) {
        uint32_t mutexes = 0;
        for (int i = 0; ascsim::IS_950 && i < Pool::bufSize; ++i) mutexes |= 1u << AllocMutexID();
        pool.arena.assign(ascsim::take_bytes(end_of(Pool::poolPos), bytes), mutexes);
        return true;
    }

    template <class Pool, class Other> bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared) {
        return pool.arena.share(bytes, shared.arena), true;
    }

    // SPM is a place in global memory to spill tensors to. Offsets and sizes count elements.
    template <class T> void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t) { spill_ = workspace.address_; }
    void InitSpmBuffer(int32_t) { ascsim::not_on_this_product("an SPM buffer in L1"); }

    template <class T, class Size>
    void WriteSpmBuffer(const LocalTensor<T>& from, const Size& size, int32_t offset = 0) {
        ascsim::set_and_wait(HardEvent::V_MTE3), ascsim::set_and_wait(HardEvent::MTE2_MTE3);
        DataCopy(spill<T>()[offset], from, spill_size(from, size));
        ascsim::set_and_wait(HardEvent::MTE3_MTE2), ascsim::set_and_wait(HardEvent::MTE3_V);
    }

    template <class T, class Size> void ReadSpmBuffer(const LocalTensor<T>& to, const Size& size, int32_t offset = 0) {
        ascsim::set_and_wait(HardEvent::V_MTE2);
        DataCopy(to, spill<T>()[offset], spill_size(to, size));
        ascsim::set_and_wait(HardEvent::MTE2_V), ascsim::set_and_wait(HardEvent::MTE2_MTE3);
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

    // All Matmul objects use the same part of L1 and of L0C, which begins behind the buffers before the first of them.
    uint64_t reserve_for_matmul(TPosition position, uint64_t bytes) {
        int64_t& start = matmul_starts_[int(GetPhyType(position))];
        if (start < 0) start = end_of(position);
        end_of(position) = Std::max(end_of(position), start + bytes);
        return start;
    }

    // The Matmul library has events outside any queue, which this waits for.
    void (*drain_matmul)(void* state) = nullptr;
    void* matmul_state = nullptr;

    void Reset() {
        drain();
        if (ascsim::IS_950 && !ascsim::on_cube_core) {
            ascsim::signal_mutex(PIPE_V, 0), ascsim::await_mutex(PIPE_MTE3, 0);
            PipeBarrier<PIPE_MTE2>(), PipeBarrier<PIPE_MTE3>();
        }
        InitSocState();
        start_again();
    }

    void DestroyWithoutPipeAll() {
        is_destroyed_ = true;
        drain();
        for (int id = 0; id < cube_events(); ++id) WaitFlag<HardEvent::M_MTE1>(id);
        ascsim::per_core<ascsim::TakenIds>() = {};
    }

    void Destroy() { DestroyWithoutPipeAll(), PipeBarrier<PIPE_ALL>(); }

private:
    // A cube core starts with three M_MTE1 events set, for the Matmul library's buffers in L0.
    static int cube_events() { return ascsim::on_cube_core ? 3 : 0; }

    void drain() {
        if (drain_matmul) drain_matmul(matmul_state);
        arena_.drain();
    }

    uint64_t& end_of(TPosition position) { return ends_[int(GetPhyType(position))]; }

    // TSCM grows down from the end of L1. Each vector core has a part of its own, unless the queue is for the block.
    uint64_t take_tscm(uint8_t count, uint32_t bytes, bool is_for_block) {
        uint64_t part = uint64_t(count) * AlignUp(bytes, ONE_BLK_SIZE);
        uint64_t all = is_for_block ? part : part * ascsim::sub_block_num;
        if (all + end_of(TPosition::A1) > tscm_start_) {
            ascsim::fail("out-of-bounds",
                         ascsim::Message("this `TSCM` queue needs %lu bytes of L1, and %ld are left", all,
                                         int64_t(tscm_start_ - end_of(TPosition::A1))),
                         "use smaller buffers, or leave it room with the tiling's `SetBufferSpace`");
        }
        tscm_start_ -= all;
        return tscm_start_ + (is_for_block ? 0 : part * ascsim::sub_block_idx);
    }

    template <class T> GlobalTensor<T> spill() const {
        if (!spill_) ascsim::fail("constraint", "this pipe has no SPM buffer", "give it one with `InitSpmBuffer`");
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(static_cast<PrimT<T>*>(spill_));
        return tensor;
    }

    // A count, where 0 stands for the tensor's shape, or DataCopyParams.
    template <class T, class Size> static Size spill_size(const LocalTensor<T>& tensor, const Size& size) {
        if constexpr (std::is_integral_v<Size>) {
            if (!size) return GetShapeSize(tensor.GetShapeInfo());
        }
        return size;
    }

    void start_again() {
        arena_.count = 0;
        for (uint64_t& end : ends_) end = 0;
        for (int64_t& start : matmul_starts_) start = -1;
        tscm_start_ = TOTAL_L1_SIZE;
        if (!ascsim::on_cube_core) end_of(TPosition::VECCALC) = ascsim::end_of_arrays("UB");
        ascsim::per_core<ascsim::TakenIds>() = {};
        for (int id = 0; id < cube_events(); ++id) AllocEventID<HardEvent::M_MTE1>();
    }

    ascsim::Arena arena_;
    uint64_t ends_[int(Hardware::MAX)];  // of the buffers in each memory
    int64_t matmul_starts_[int(Hardware::MAX)];
    uint64_t tscm_start_;
    void* spill_ = nullptr;
    bool is_destroyed_ = false;
};

constexpr uint32_t STACK_BUFFER_END =
    TOTAL_UB_SIZE - (ascsim::IS_950 ? 0 : 128);  // then A2's message for the cube core

// All of UB behind the pipe's buffers. Nothing is reserved, so each call gives the same bytes.
template <class T, TPosition Position> bool PopStackBuffer(LocalTensor<T>& tensor) {
    static_assert(GetPhyType(Position) == Hardware::UB, "only UB has a stack buffer");
    if (!GetTPipePtr()) ascsim::fail("constraint", "a stack buffer needs a `TPipe`", "construct one first");
    uint64_t start = GetTPipePtr()->GetQueueEndAddress<Position>(), end = STACK_BUFFER_END;
    if (start >= end) ascsim::fail("out-of-bounds", "the buffers leave no UB for a stack buffer", "use smaller tiles");
    uint32_t bytes = end - start;
    tensor.SetAddr(
        {bytes, uint32_t(start), nullptr, uint8_t(Position), ascsim::buffer_at("UB", "stack", start, bytes)});
    return true;
}

template <TPosition Position> bool PopStackBuffer(TBuf<Position>& to, TBufType& record) {
    LocalTensor<uint8_t> stack;
    PopStackBuffer<uint8_t, Position>(stack);
    ascsim::place_buffer(record, Position, "stack", {stack.address_.bufferAddr, stack.GetLength()});
    to.buffer = &record;
    return true;
}

}  // namespace AscendC
