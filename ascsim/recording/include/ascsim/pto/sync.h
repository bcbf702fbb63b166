// Events and fifos.
#pragma once

#include "ascsim/pto/operands.h"
#include "ascsim/pto/types.h"

namespace pto {

constexpr uint16_t getFFTSMsg(uint16_t scope, uint16_t flag, uint16_t count = 1) {
    return (flag & 15) << 8 | (scope & 3) << 4 | (count & 15);
}

struct RecordEvent {};  // what an instruction returns: assigning it to an event sets that

template <pipe_t From, pipe_t To>
void PtoSetWaitFlag(event_t set = EVENT_ID0, event_t awaited = EVENT_ID0) {
    ::ascsim::issue("set_flag", {From, To, set});
    ::ascsim::issue("wait_flag", {From, To, awaited});
}

template <Op Producer, Op Consumer, bool TakesNextId = true, event_t Id = EVENT_ID0>
struct Event : ::ascsim::EventState {
    static constexpr pipe_t srcPipe = ::ascsim::pipe_of(Producer), dstPipe = ::ascsim::pipe_of(Consumer);
#ifdef PTO_NPU_ARCH_A2A3
    static constexpr bool is_950 = false;
#else
    static constexpr bool is_950 = true;
#endif
    static constexpr bool IsCrossCore =
        (Producer == Op::TMOV_A2V && (is_950 || dstPipe == PIPE_V)) ||
        ((Producer == Op::TMOV_V2M || Producer == Op::TEXTRACT_V2M) && (is_950 || dstPipe == PIPE_MTE1));

    Event() : EventState{wait_for<>, TakesNextId ? ::ascsim::next_event(srcPipe, dstPipe) : Id} {}
    Event(RecordEvent) : Event() { Init(); }
    Event& operator=(RecordEvent) { return Init(); }
    Event& InitAddr(uint64_t) { return *this; }
    template <int Flag = -1> Event& Record() { return Init<Flag>(); }
    template <int Flag = -1> Event& Wait() { return wait_for<Flag>(*this), *this; }

    template <int Flag = -1>
    Event& Init() {
        static_assert(!IsCrossCore || Flag >= 0, "an event between cores needs its flag, as in `Init<0>()`");
        if (IsCrossCore && is_950) signal_within_block(Flag), signal_within_block(Flag + 16);
        else if (IsCrossCore) ::ascsim::issue("asc_sync_block_arrive", {srcPipe, Flag});
        else if (srcPipe != dstPipe) ::ascsim::issue("set_flag", {srcPipe, dstPipe, event_t(token)});
        return *this;
    }

private:
    static void signal_within_block(int flag) { ::ascsim::issue("asc_sync_intra_arrive", {srcPipe, flag}); }

    template <int Flag = -1>
    static void wait_for(const EventState& event) {
        if (IsCrossCore && is_950) ::ascsim::issue("asc_sync_intra_wait", {srcPipe, Flag});
        else if (IsCrossCore) ::ascsim::issue("asc_sync_block_wait", {PIPE_S, Flag});
        else if (srcPipe != dstPipe) ::ascsim::issue("wait_flag", {srcPipe, dstPipe, event_t(event.token)});
        else if (!is_950 || srcPipe == PIPE_MTE2 || srcPipe == PIPE_MTE3) ::ascsim::issue("pipe_barrier", {srcPipe});
    }
};

template <class... Events>
void WaitAllEvents(Events&... events) {
    (events.Wait(), ...);
}

template <uint8_t Flag, uint8_t Dir, uint32_t SlotSize, uint32_t Slots, uint32_t LocalSlots = 2, bool IsNoSplit = false,
          bool HasUnitFlag = false>
struct TPipe : ::ascsim::FifoState {
    static constexpr uint32_t SyncPeriod = Slots <= 2 ? Slots : Slots / 2;
    struct Producer {};
    struct Consumer {};

    TPipe(const volatile void* ring, uint32_t c2v, uint32_t v2c)
        : FifoState(ring, {Dir, SlotSize, Slots, LocalSlots, Flag, c2v, v2c,
                           uint32_t(HasUnitFlag ? STPhase::Final : STPhase::Unspecified)}) {}

    // How many of the consumer's signals the producer has not waited for, after so many tiles.
    static constexpr uint32_t countPendingFreeCredits(uint32_t tiles) {
        uint32_t pending = tiles / SyncPeriod;
        for (uint32_t tile = Slots; tile < tiles; ++tile) pending -= tile % SyncPeriod == 0;
        return pending;
    }
};

enum ClipReluMode_t { NOCLIP_RELU, CLIP_RELU };

template <LayoutMode_t Layout = LayoutMode_t::NZ2ND, QuantMode_t Quant = NoQuant, ReluPreMode Relu = ReluPreMode::NoRelu,
          STPhase StorePhase = STPhase::Unspecified, uint8_t SubBlock = 0, AtomicType Atomic = AtomicType::AtomicNone,
          ClipReluMode_t Clip = NOCLIP_RELU, bool SplitsChannels = false>
struct FixpipeParams {
    static_assert(Clip == NOCLIP_RELU && !SplitsChannels, "ascsim does not model clipping or split channels in a fifo");
    static constexpr auto LayoutMode = Layout;
    static constexpr auto QuantPre = Quant;
    static constexpr auto ReluMode = Relu;
    static constexpr auto Phase = StorePhase;
    static constexpr auto SubBlockId = SubBlock;
    static constexpr auto AtomicT = Atomic;
    static constexpr ::ascsim::Operand options[] = {
        Layout, Quant, Relu, StorePhase, {::ascsim::Operand::NUMBER, "uint8_t", SubBlock}, Atomic};
};

}  // namespace pto
