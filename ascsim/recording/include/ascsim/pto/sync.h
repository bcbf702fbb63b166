// Events.
#pragma once

#include "ascsim/pto/operands.h"
#include "ascsim/pto/types.h"

namespace pto {

constexpr uint16_t getFFTSMsg(uint16_t scope, uint16_t flag, uint16_t count = 1) {
    return (flag & 15) << 8 | (scope & 3) << 4 | (count & 15);
}

struct RecordEvent {};  // what an instruction returns: assigning it to an event sets that

template <pipe_t From, pipe_t To> void PtoSetWaitFlag(event_t set = EVENT_ID0, event_t awaited = EVENT_ID0) {
    ::ascsim::issue("set_flag", {From, To, set});
    ::ascsim::issue("wait_flag", {From, To, awaited});
}

template <Op Producer, Op Consumer, bool TakesNextId = true, event_t Id = EVENT_ID0>
struct Event : ::ascsim::EventState {
    static constexpr pipe_t srcPipe = ::ascsim::pipe_of(Producer), dstPipe = ::ascsim::pipe_of(Consumer);
    static constexpr bool IsCrossCore =
        (Producer == Op::TMOV_A2V && (::ascsim::IS_950 || dstPipe == PIPE_V)) ||
        ((Producer == Op::TMOV_V2M || Producer == Op::TEXTRACT_V2M) && (::ascsim::IS_950 || dstPipe == PIPE_MTE1));

    Event() : EventState{wait_for<>, TakesNextId ? ::ascsim::next_event(srcPipe, dstPipe) : Id} {}
    Event(RecordEvent) : Event() { Init(); }
    Event& operator=(RecordEvent) { return Init(); }
    Event& InitAddr(uint64_t) { return *this; }
    template <int Flag = -1> Event& Record() { return Init<Flag>(); }
    template <int Flag = -1> Event& Wait() { return wait_for<Flag>(*this), *this; }

    template <int Flag = -1> Event& Init() {
        static_assert(!IsCrossCore || Flag >= 0, "an event between cores needs its flag, as in `Init<0>()`");
        if (IsCrossCore && ::ascsim::IS_950)
            signal_within_block(Flag), signal_within_block(Flag + ::ascsim::SECOND_VECTOR_CORE);
        else if (IsCrossCore)
            ::ascsim::issue("asc_sync_block_arrive", {srcPipe, Flag});
        else if (srcPipe != dstPipe)
            ::ascsim::issue("set_flag", {srcPipe, dstPipe, event_t(token)});
        return *this;
    }

private:
    static void signal_within_block(int flag) { ::ascsim::issue("asc_sync_intra_arrive", {srcPipe, flag}); }

    template <int Flag = -1> static void wait_for(const EventState& event) {
        if (IsCrossCore && ::ascsim::IS_950)
            ::ascsim::issue("asc_sync_intra_wait", {srcPipe, Flag});
        else if (IsCrossCore)
            ::ascsim::issue("asc_sync_block_wait", {PIPE_S, Flag});
        else if (srcPipe != dstPipe)
            ::ascsim::issue("wait_flag", {srcPipe, dstPipe, event_t(event.token)});
        else if (!::ascsim::IS_950 || srcPipe == PIPE_MTE2 || srcPipe == PIPE_MTE3)
            ::ascsim::issue("pipe_barrier", {srcPipe});
    }
};

template <class... Events> void WaitAllEvents(Events&... events) { (events.Wait(), ...); }

}  // namespace pto
