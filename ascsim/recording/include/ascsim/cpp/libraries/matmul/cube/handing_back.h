// The events by which a pipe that has read a buffer hands it back, as the vendor's queue for each buffer does.
#pragma once

#include "ascsim/cpp/libraries/matmul/job.h"

namespace ascsim::matmul {

using AscendC::HardEvent;

template <HardEvent Event> class Handback {
public:
    void note_read() { is_read_ = true; }

    // After the last read, so that the writer need not wait for later ones of other buffers.
    void hand_back() {
        if (!is_read_) return;
        await();
        uint8_t& taken = per_core<TakenIds>().events[int(Event)];
        if (__builtin_popcount(taken) >= AscendC::QUE_MAX_EVENT - 1) return;  // `take` needs the last id
        id_ = 31 - __builtin_clz(uint8_t(~taken));                            // kernels write the low ids out
        taken |= 1 << id_, is_set_ = true, is_read_ = false;
        set_event(Event, id_);
    }

    // Before the next write.
    void take() {
        await();
        if (std::exchange(is_read_, false)) set_and_wait(Event);
    }

private:
    void await() {
        if (std::exchange(is_set_, false)) wait_event(Event, id_), release_event_id(Event, id_);
    }

    bool is_read_, is_set_;  // it lives in a core's zeroed storage
    uint8_t id_;
};

// An operand has up to two buffers in L1 that take turns, and its cache there is handed back as one.
constexpr int CACHE = 2;

// What the objects of a cube core share.
struct CubeState {
    const void* user_of_l1;                                          // the engine whose panels are there
    const void* unended;                                             // the object that has run since its last `End`
    Handback<HardEvent::MTE1_MTE2> panels[BIAS][CACHE + 1], biases;  // by role and buffer
    Handback<HardEvent::FIX_M> sums[2];
    bool has_unit_flags[2];  // the last result in each buffer
    int block;               // its `block_idx`
    int l0_turn;
    int64_t shared_sums_end;

    void take_all() {
        for (auto& buffers : panels) {
            for (auto& buffer : buffers) buffer.take();
        }
        biases.take(), sums[0].take(), sums[1].take();
    }
};

}  // namespace ascsim::matmul
