// Events, barriers and locks between the pipes of one core.
#pragma once

#include "ascsim/cpp/framework/rules.h"

// clang-format off
#define ASCSIM_HARD_EVENTS(X) \
    X(MTE2, MTE1) X(MTE1, MTE2) X(MTE1, M) X(M, MTE1) X(MTE2, V) X(V, MTE2) X(MTE3, V) X(V, MTE3) X(M, V) X(V, M) \
    X(V, V) X(MTE3, MTE1) X(MTE1, MTE3) X(MTE1, V) X(MTE2, M) X(M, MTE2) X(V, MTE1) X(M, FIX) X(FIX, M) \
    X(MTE3, MTE2) X(MTE2, MTE3) X(S, V) X(V, S) X(S, MTE2) X(MTE2, S) X(S, MTE3) X(MTE3, S) X(MTE2, FIX) \
    X(FIX, MTE2) X(FIX, S) X(M, S) X(FIX, MTE3) X(MTE1, FIX) X(FIX, MTE1) X(FIX, FIX)
// clang-format on

namespace AscendC {

#define ASCSIM_ENUMERATOR(from, to) from##_##to,
enum class HardEvent : uint8_t { ASCSIM_HARD_EVENTS(ASCSIM_ENUMERATOR) MAX };
#undef ASCSIM_ENUMERATOR

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

using TEventID = int8_t;
using MutexID = uint8_t;
constexpr TEventID INVALID_TEVENTID = -1;
constexpr int32_t QUE_MAX_EVENT = 8;
constexpr MutexID MAX_MUTEXID = 27;

}  // namespace AscendC

namespace ascsim {

struct EventPipes {
    pipe_t from, to;
    const char* name;
};

#define ASCSIM_PIPES(from, to) {PIPE_##from, PIPE_##to, #from "_" #to},
inline constexpr EventPipes EVENT_PIPES[] = {ASCSIM_HARD_EVENTS(ASCSIM_PIPES){PIPE_ALL, PIPE_ALL, "MAX"}};
#undef ASCSIM_PIPES
#undef ASCSIM_HARD_EVENTS

constexpr EventPipes pipes_of(AscendC::HardEvent event) { return EVENT_PIPES[int(event)]; }

// The API leaves out what names a pipe of the other kind of core, so that one source serves both kinds.
inline bool core_has(pipe_t pipe) {
    if (on_cube_core) return pipe != PIPE_V && !(IS_950 && pipe == PIPE_MTE3);
    return pipe != PIPE_M && pipe != PIPE_MTE1 && pipe != PIPE_FIX;
}

inline void barrier(pipe_t pipe) {
    if (core_has(pipe) && !(IS_950 && pipe == PIPE_V)) issue("pipe_barrier", {pipe});
}

// `call` is `set_flag` or `wait_flag`. An event from a pipe to itself is a barrier.
inline void issue_event(const char* call, AscendC::HardEvent event, int32_t id) {
    EventPipes pipes = pipes_of(event);
    if (event == AscendC::HardEvent::MAX || !core_has(pipes.from) || !core_has(pipes.to)) return;
    if (pipes.from == pipes.to) return barrier(pipes.from);
    // No miscount gives such a number. CATLASS has one, and works on a chip, as a set and its wait agree on it.
    if (id < -16 || id >= 256) {
        report("warning", "undefined", "this event's id is far outside 0 to 7, as if it was never set; ascsim uses 0",
               "initialise the variable that holds it");
        id = 0;
    }
    if (id < 0 || id >= AscendC::QUE_MAX_EVENT) {
        fail("range", Message("an event's id must be 0 to 7, found %d", id), "take one from `FetchEventID`");
    }
    issue(call, {pipes.from, pipes.to, event_t(id)});
}

inline void set_event(AscendC::HardEvent event, int32_t id) { issue_event("set_flag", event, id); }

inline void wait_event(AscendC::HardEvent event, int32_t id) {
    if (event != AscendC::HardEvent::V_V) issue_event("wait_flag", event, id);
}

// The ids that a core has handed out, one bit for each.
struct TakenIds {
    uint8_t events[int(AscendC::HardEvent::MAX) + 1];
    uint32_t mutexes;
};

// The lowest id of this event that nobody holds.
inline AscendC::TEventID free_event_id(AscendC::HardEvent event) {
    int id = __builtin_ctz(~unsigned(per_core<TakenIds>().events[int(event)]));
    if (id == AscendC::QUE_MAX_EVENT) {
        fail("limit", Message("all 8 ids of the event %s are taken", pipes_of(event).name),
             "each queued or freed tensor holds one, as does `AllocEventID`: use fewer buffers, or give ids back with "
             "`FreeAllEvent` or `ReleaseEventID`");
    }
    return id;
}

inline AscendC::TEventID take_event_id(AscendC::HardEvent event) {
    AscendC::TEventID id = free_event_id(event);
    per_core<TakenIds>().events[int(event)] |= 1 << id;
    return id;
}

inline void release_event_id(AscendC::HardEvent event, AscendC::TEventID id) {
    per_core<TakenIds>().events[int(event)] &= ~(1 << (id & 7));
}

// Makes the event's second pipe wait for all that its first one has been given, as composite calls do.
inline void set_and_wait(AscendC::HardEvent event) {
    AscendC::TEventID id = free_event_id(event);
    set_event(event, id);
    wait_event(event, id);
}

}  // namespace ascsim

namespace AscendC {

template <HardEvent Event> void SetFlag(int32_t id) { ascsim::set_event(Event, id); }
template <HardEvent Event> void WaitFlag(int32_t id) { ascsim::wait_event(Event, id); }
template <HardEvent Event> void SetFlagImpl(int32_t id) { ascsim::set_event(Event, id); }
inline void WaitFlagImpl(HardEvent event, int32_t id) { ascsim::wait_event(event, id); }

template <pipe_t Pipe> void PipeBarrier() { ascsim::barrier(Pipe); }

template <MemDsbT Memory> void DataSyncBarrier() {
    constexpr const char* names[] = {"DSB_ALL", "DSB_DDR", "DSB_UB", "DSB_SEQ"};
    ascsim::issue("dsb", {ascsim::member(names[int(Memory)])});
}

template <pipe_t From, pipe_t To> struct TQueSync {
    void SetFlag(TEventID id) { ascsim::issue("set_flag", {From, To, event_t(id)}); }
    void WaitFlag(TEventID id) { ascsim::issue("wait_flag", {From, To, event_t(id)}); }
};

// Only the 950 has mutexes. On A2 and A3 the API accepts these calls, and they do nothing.
struct Mutex {
    template <pipe_t Pipe> static void Lock(MutexID id) {
        if (ascsim::IS_950 && ascsim::core_has(Pipe)) ascsim::issue("asc_lock", {Pipe, id});
    }
    template <pipe_t Pipe> static void Unlock(MutexID id) {
        if (ascsim::IS_950 && ascsim::core_has(Pipe)) ascsim::issue("asc_unlock", {Pipe, id});
    }
};

inline MutexID AllocMutexID() {
    if (!ascsim::IS_950) return 0;
    uint32_t& taken = ascsim::per_core<ascsim::TakenIds>().mutexes;
    int id = __builtin_ctz(~taken);
    if (id > MAX_MUTEXID) {
        ascsim::fail("limit", "all 28 mutex ids are taken",
                     "each buffer of a vector queue holds one: use fewer buffers, or `ReleaseMutexID`");
    }
    taken |= 1u << id;
    return id;
}

inline void ReleaseMutexID(MutexID id) { ascsim::per_core<ascsim::TakenIds>().mutexes &= ~(1u << (id & 31)); }

}  // namespace AscendC
