// TQue, TQueBind and TBuf. queue.h has their workings.
#pragma once

#include "ascsim/cpp/framework/client.h"
#include "ascsim/cpp/framework/queue.h"
#include "ascsim/cpp/framework/tensors.h"

namespace AscendC {

struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(int32_t mask) { return {bool(mask & 1), bool(mask & 2), bool(mask & 4)}; }
constexpr TQueConfig GetTQueConfig(const TQueConfig* config) { return *config; }
constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool block_group, uint32_t length, uint32_t count,
                                   uint32_t consumer_count, const TPosition consumers[], bool static_ids, bool loop) {
    TQueConfig config = {nd2nz, nz2nd, block_group, length, count, consumer_count, {}, static_ids, loop};
    for (uint32_t i = 0; i < consumer_count; ++i) config.consumer[i] = consumers[i];
    return config;
}

template <TPosition Source, TPosition Target, int32_t Depth, auto Mask = 0> class TQueBind {
public:
    static constexpr bool isTQue = true;
    static constexpr TQueConfig config = GetTQueConfig(Mask);
    static constexpr TPosition position = GetPosition(Source, Target);

    template <class T> LocalTensor<T> AllocTensor() {
        TBufType& buffer = queue.allocate();
        if constexpr (is_from_ub_to_tscm) ascsim::kfc::take_back_tscm(buffer);
        return tensor<T>(buffer);
    }
    template <class T> void AllocTensor(LocalTensor<T>& into) { into = AllocTensor<T>(); }

    bool EnQue(TBufHandle handle) { return queue.enqueue(handle, events.filled), true; }
    template <class T> bool EnQue(const LocalTensor<T>& filled) { return EnQue(filled.GetBufferHandle()); }
    template <TPosition From, TPosition To, class T> bool EnQue(const LocalTensor<T>& filled) {
        return queue.enqueue(filled.GetBufferHandle(), event_between(From, To)), true;
    }

    TBufHandle DeQue() {
        TBufType& buffer = queue.dequeue(events.filled);
        if constexpr (is_from_ub_to_tscm) ascsim::kfc::hand_over_tscm(buffer);
        return TBufHandle(&buffer);
    }
    template <class T> LocalTensor<T> DeQue() { return tensor<T>(*(TBufType*)DeQue()); }
    template <class T> void DeQue(LocalTensor<T>& filled) { queue.dequeue_in_place(filled.GetBufferHandle()); }
    template <TPosition From, TPosition To, class T> LocalTensor<T> DeQue() {
        return tensor<T>(queue.dequeue(event_between(From, To)));
    }

    void FreeBuffer(TBufHandle handle) { queue.free(handle); }
    template <class T> void FreeTensor(const LocalTensor<T>& used) { queue.free(used.GetBufferHandle()); }
    void FreeAllEvent() { queue.take_back_events(); }

    bool VacantInQue() const { return queue.queued() < Depth; }
    bool HasTensorInQue() const { return queue.queued() > 0; }
    int32_t GetTensorCountInQue() const { return queue.queued(); }
    bool HasIdleBuffer() const { return queue.has_idle_buffer(); }
    TBuffAddr GetBufferAddr(TBufHandle handle) const { return ascsim::address_in(*(TBufType*)handle, position); }
    template <class T> TBufState GetState(const LocalTensor<T>& of) const {
        return of.GetBufferHandle() ? ((TBufType*)of.GetBufferHandle())->state : TBufState::FREE;
    }

    // These two are for a pool of the program's own: see EXTERN_IMPL_BUFPOOL.
    void InitStartBufHandle(TBufHandle first, uint8_t count, uint32_t) { queue.attach((TBufType*)first, count); }
    template <class Pool> void InitBufHandle(Pool* pool, uint32_t index, TBufHandle, uint32_t address, uint32_t bytes) {
        ascsim::Extent extent = {address, AlignUp(bytes, ONE_BLK_SIZE)};
        queue.prepare(index, position, extent, [&] { return pool->arena.take_mutex(); });
    }

    ascsim::Queue queue{{events, Depth, config.enableStaticEvtId, second_consumer(), Target == TPosition::TSCM}};

private:
    static constexpr ascsim::Handover events = ascsim::handover_between(Source, Target);
    static constexpr bool is_from_ub_to_tscm = Target == TPosition::TSCM && GetPhyType(Source) == Hardware::UB;

    template <class T> static LocalTensor<T> tensor(TBufType& buffer) {
        return LocalTensor<T>(ascsim::address_in(buffer, position));
    }

    static constexpr HardEvent event_between(TPosition from, TPosition to) {
        // A2 takes any step within UB for one from a copy in to a copy out. The 950 knows VECCALC as the vector unit.
        if (ascsim::IS_950 && from == TPosition::VECCALC)
            return to == TPosition::VECCALC ? HardEvent::V_V : HardEvent::V_MTE3;
        if (ascsim::IS_950 && to == TPosition::VECCALC) return HardEvent::MTE2_V;
        return ascsim::handover_between(from, to).filled;
    }

    static constexpr pipe_t second_consumer() {
        if (config.consumerSize < 2) return PIPE_ALL;
        return config.consumer[config.consumer[0] == Target] == TPosition::VECOUT ? PIPE_MTE3 : PIPE_V;
    }
};

template <TPosition Position, int32_t Depth, auto Mask = 0>
class TQue : public TQueBind<GetBufferLogicPos(Position, true), GetBufferLogicPos(Position, false), Depth, Mask> {};

template <TPosition Source, int32_t Depth = 1, auto Mask = 0>
using TSCM = TQueBind<Source, TPosition::TSCM, Depth, Mask>;

// It has a queue's calls too, which order nothing, so that one template can take either.
template <TPosition Position = TPosition::VECCALC> class TBuf {
public:
    static constexpr bool isTQue = false;

    template <class T> LocalTensor<T> Get() const { return LocalTensor<T>(ascsim::address_in(whole(), Position)); }
    template <class T> LocalTensor<T> Get(uint32_t count) const { return GetWithOffset<T>(count, 0); }
    template <class T> LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset) const {
        LocalTensor<T> part = Get<T>();
        part.SetSize(count);
        part.address_.bufferAddr += offset;
        if (uint64_t end = uint64_t(offset) + part.GetLength(); end > buffer->dataLen) {
            ascsim::report("warning", "out-of-bounds",
                           ascsim::Message("this tensor ends at byte %lu of `%s`, which has %u", end, buffer->name,
                                           buffer->dataLen),
                           "its length counts elements, while the offset and `InitBuffer` count bytes");
        }
        return part;
    }

    template <class T> LocalTensor<T> AllocTensor() const { return Get<T>(); }
    template <class T> LocalTensor<T> DeQue() const { return Get<T>(); }
    template <class T> void EnQue(const LocalTensor<T>&) const {}
    template <class T> void FreeTensor(const LocalTensor<T>&) const {}
    void InitStartBufHandle(TBufHandle handle, uint8_t, uint32_t) { buffer = (TBufType*)handle; }
    void InitBufHandle(void*, uint32_t, TBufHandle, uint32_t address, uint32_t bytes) {
        ascsim::place_buffer(*buffer, Position, ascsim::take_buffer_name("buffer"),
                             {address, AlignUp(bytes, ONE_BLK_SIZE)});
    }

    TBufType* buffer = nullptr;

private:
    TBufType& whole() const {
        if (!buffer) ascsim::fail("constraint", "this `TBuf` has no memory", "give it some with `InitBuffer` first");
        return *buffer;
    }
};

}  // namespace AscendC
