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
        if (!std::exchange(is_read_, false)) return;
        await();
        uint8_t& taken = per_core<TakenIds>().events[int(Event)];
        id_ = free_event_id(Event);
        for (int id = id_; id < AscendC::QUE_MAX_EVENT; ++id) {  // kernels write the low ids out
            if (!(taken >> id & 1)) id_ = id;
        }
        taken |= 1 << id_, is_set_ = true;
        set_event(Event, id_);
    }

    // Before the next write.
    void take() { hand_back(), await(); }

private:
    void await() {
        if (std::exchange(is_set_, false)) wait_event(Event, id_), release_event_id(Event, id_);
    }

    bool is_read_, is_set_;  // it lives in a core's zeroed storage
    uint8_t id_;
};

// What the objects of a cube core share.
struct CubeState {
    const void* user_of_l1;                               // the engine whose panels are there
    const void* unended;                                  // the object that has run since its last `End`
    Handback<HardEvent::MTE1_MTE2> panels[2][2], biases;  // by side and buffer
    Handback<HardEvent::FIX_M> sums[2];
    bool has_unit_flags[2];  // the last result in each buffer
    int l0_turn;
    int64_t shared_sums_end;

    void take_all() {
        for (auto* each : {&panels[0][0], &panels[0][1], &panels[1][0], &panels[1][1], &biases}) each->take();
        sums[0].take(), sums[1].take();
    }
};

}  // namespace ascsim::matmul
