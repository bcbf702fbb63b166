// The cube core's side of a kernel with both kinds of core: what it does for each request of a Matmul client.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/batches.h"

namespace ascsim::matmul {

using kfc::Next;

// Of a run of results that go through a workspace, so many are announced, and the last of those stands for the rest.
constexpr int ANNOUNCED_RESULTS = 14;

template <class Test> bool has_input(const Kind& kind, const Test& test) {
    for (int role = 0; role < QUANT; ++role) {
        if ((role == BIAS || kind.has(role)) && test(kind.inputs[role])) return true;
    }
    return false;
}

inline bool has_input_in_ub(const Kind& kind) {
    return has_input(kind, [](const MatrixKind& input) { return input.memory == Hardware::UB; });
}

// With SSBuffer, a request does not follow the vector core's copies, so such an input needs a message of its own.
inline bool has_input_from_ub_in_gm(const Kind& kind) {
    return has_input(kind, [](const MatrixKind& input) { return input.memory == Hardware::GM && input.is_from_ub; });
}

// One object, for one vector core.
class Service : public Engine {
public:
    Service(const Kind& kind, int number, int vector_core, bool uses_ssbuf) : Engine(kind), number_(number) {
        sub_block = vector_core, holds_ub_operands = uses_ssbuf;
        object = kfc::block().engines[number];
    }

    // Comes first in each request for a product. `next` is the new product, if one begins.
    void take(const Job* next) {
        if (!holds_ub_operands && kind.is_for_both_cores()) await_clients(PIPE_S, kfc::BOTH_READY);
        if (holds_ub_operands && has_input_from_ub_in_gm(kind)) await_clients(PIPE_MTE2, kfc::GM_WRITTEN);
        if (!next) return;
        job = *next;
        restart();
        if (holds_ub_operands) receive_operands();
    }

    void store_for_client(const Output& output) {
        if (output.place.memory == Hardware::UB) await_clients(PIPE_FIX, kfc::UB_FREE + number_);
        store(output);
    }

    // With `announces_each`, the client reads the results while later ones are computed.
    void compute_all(Output output, bool adds_to_last, bool announces_each) {
        if (output.place.memory == Hardware::UB) await_clients(PIPE_FIX, kfc::UB_FREE + number_);
        int count = 0;
        while (iterate(adds_to_last, nullptr, true)) {
            store(output);
            if (output.is_sequential)
                output.place = output.place.after(kind.result.element.bytes(tiling.baseM * tiling.baseN));
            if (announces_each && ++count < ANNOUNCED_RESULTS) announce();
        }
        if (count >= ANNOUNCED_RESULTS) announce();
    }

    void compute_batch(const BatchCall& call) {
        if (call.output.place.memory == Hardware::UB) await_clients(PIPE_FIX, kfc::UB_FREE + number_);
        Batch(*this, call).run();
    }

    void compute_batches(int count, const BatchCall& first, bool announces_each) {
        const Job start = job;
        int results = result_count(tiling, job);
        for (int i = 0; i < count; ++i) {
            job = start;
            for (int side : {LEFT, RIGHT}) {
                job.inputs[side].start += bytes_before(kind.inputs[side], axes_of(tiling, side), i * job.batches[side]);
            }
            job.inputs[BIAS].start += kind.inputs[BIAS].element.bytes(int64_t(i) * results * tiling.CLayoutInfoS2);
            BatchCall call = first;
            call.output.place.start += bytes_before(kind.result, result_axes(tiling), i * results);
            Batch(*this, call).run();
            if (announces_each && i + 1 < ANNOUNCED_RESULTS) announce();
        }
        if (announces_each && count >= ANNOUNCED_RESULTS) announce();
    }

    void announce() { tell_clients(PIPE_FIX, kfc::DONE + number_); }

    Next finish() {
        end();
        for (uint8_t& channel : borrowed_) {
            if (channel) tell_clients(PIPE_MTE1, std::exchange(channel, 0));
        }
        return Next::EITHER_CORE;
    }

private:
    template <class Act> void for_clients(const Act& act) const {
        if (!kind.is_for_both_cores()) return act(sub_block);
        for (int each = 0; each < cores_of_block().vectors; ++each) act(each);
    }
    void tell_clients(pipe_t pipe, int channel) const {
        for_clients([&](int each) { kfc::send(pipe, channel, each); });
    }
    void await_clients(pipe_t pipe, int channel) const {
        for_clients([&](int each) { kfc::await(pipe, channel, each); });
    }

    // With SSBuffer, the vector core writes L1 itself.
    void receive_operands() {
        if (has_input_in_ub(kind)) {
            tell_clients(PIPE_MTE1, kfc::L1_FREE);
            await_clients(PIPE_MTE1, kfc::L1_WRITTEN);
        }
        for (int role = 0; role < BIAS; ++role) {
            uint8_t channel = job.inputs[role].channel;
            if (!channel || !kind.inputs[role].is_from_ub || borrowed_[role] == channel) continue;
            await_clients(PIPE_MTE1, borrowed_[role] = channel);
        }
        for (int role = 0; role < QUANT; ++role) {
            Input& input = job.inputs[role];
            if (!input.is_set || input.memory != Hardware::UB) continue;
            input.start = room.in_l1(role), input.memory = Hardware::L1, input.bytes = room.bytes(role);
        }
    }

    int number_;
    uint8_t borrowed_[BIAS] = {};  // the channels of `TSCM` buffers that go back at `End`
};

// Room for the services of a cube core.
struct Services {
    alignas(Service) char room[kfc::MOST_OBJECTS][2][sizeof(Service)];
};

inline Service& service(int number, int sub_block) {
    return *static_cast<Service*>(kfc::block().engines[number][sub_block]);
}

// Serves requests until each vector core has said that it has no more. The two take turns while both have some.
__attribute__((noinline)) inline void serve_clients() {
    kfc::Block& block = kfc::block();
    bool is_left[] = {true, cores_of_block().vectors > 1};
    int core = 1;
    for (Next next = Next::EITHER_CORE; is_left[0] || is_left[1];) {
        bool may_change = next != Next::SAME_CORE && is_left[1 - core];
        if (may_change && is_left[core] && !block.first[0] && !block.first[1]) {
            issue("message_poll", {int(kfc::REQUEST)});
            catch_up();
        }
        if (may_change && (block.first[1 - core] || !is_left[core])) core = 1 - core;
        kfc::await(PIPE_S, kfc::REQUEST, core);
        if (!block.first[core]) catch_up();
        kfc::Request* request = block.first[core];
        if (!(block.first[core] = request->next)) block.last[core] = nullptr;
        Next answer = [&]() __attribute__((noinline)) {
            OnBehalfOf client(request->stack, __builtin_frame_address(0));
            return request->serve(core);
        }();
        delete request;
        if (answer == Next::NO_MORE_FROM_THIS_CORE) is_left[core] = false;
        if (answer != Next::AS_BEFORE) next = answer;
    }
}

}  // namespace ascsim::matmul
