// `MatmulImpl`: an object that the cube core's own code works with. On a vector core its calls do nothing.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/batches.h"
#include "ascsim/cpp/libraries/matmul/setters.h"

namespace ascsim::matmul {

class Direct {
public:
    Engine engine;

    explicit Direct(const Kind& kind) : engine(kind) {}

    void init(const TCubeTiling& tiling) {
        if (runs_on_cube()) engine.init(tiling);
    }

    void set(Role role, const Input& input) {
        if (!runs_on_cube()) return;
        check_input(engine.kind, engine.tiling, role, input);
        if (input.memory == Hardware::UB) {
            fail("no-overload", Message("%s lies in UB, which a cube core cannot read", ROLE_NAMES[role]),
                 "use `Matmul` in a kernel with both kinds of core, without `ASCENDC_CUBE_ONLY`");
        }
        engine.job.inputs[role] = input;
        if (role != QUANT) engine.restart();
    }

    bool takes(const char*, bool MatmulConfig::*, const char*) const { return true; }
    Job& change(const char*) { return engine.job; }
    template <class Change> void change_now(const char*, const Change& apply) { apply(engine.job); }
    template <class Change> void set_whole_shape(const Change& apply) { apply(engine.job); }

    void end() {
        if (runs_on_cube()) engine.end();
    }

    bool iterate(bool adds_to_last, char* own_sums = nullptr) {
        return runs_on_cube() && engine.iterate(adds_to_last, own_sums);
    }

    void store(const Output& output) {
        if (runs_on_cube()) engine.store(output);
    }

    void iterate_all(Output output) {
        if (!runs_on_cube()) return;
        if (std::exchange(output.is_sequential, false)) {
            cube_unit::has_no_effect("enSequentialWrite", "in `IterateAll` on the cube core",
                                     "use `Iterate` and `GetTensorC`");
        }
        require_new_product(!engine.has_begun() || !engine.is_finished());
        bool stays_in_l0c = engine.kind.result.memory == Hardware::L0C;
        while (engine.iterate(false, stays_in_l0c ? output.place.start : nullptr, true)) {
            engine.store(output);
            if (!stays_in_l0c) continue;
            auto [rows, columns] = engine.tile().outer;
            output.place.start += engine.kind.sum.bytes(aligned(rows.count, ROWS) * aligned(columns.count, ROWS));
        }
    }

    void iterate_batch(const BatchCall& call) {
        if (runs_on_cube()) Batch(engine, call).run();
    }
};

}  // namespace ascsim::matmul

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& Config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy), class = void>
class MatmulImpl
    : public ascsim::matmul::Setters<ascsim::matmul::Direct, A, B, C, Bias, Config, Callbacks, MATMUL_POLICY> {
    using Result = typename C::T;

public:
    void SetBatchNum(int32_t left, int32_t right) {
        auto& batches = this->worker.engine.job.batches;
        batches[0] = left, batches[1] = right;
    }

    // Only the choice of a result's UB depends on this.
    void SetSubBlockIdx(uint8_t vector_core) { this->worker.engine.sub_block = vector_core; }
    uint8_t GetSubBlockIdx() { return this->worker.engine.sub_block; }

    // A cube core needs no workspace, and how many results wait in L0C changes only the speed.
    template <class T> void SetWorkspace(const T*, int) {}
    template <class T> void SetWorkspace(GlobalTensor<T>&) {}
    void SetLocalWorkspace(const LocalTensor<uint8_t>&) {}
    void SetNBatchOutNum(int32_t) {}

    template <bool IsSync = true> bool Iterate(bool adds_to_last = false) { return this->worker.iterate(adds_to_last); }
    template <bool IsSync = true, class T> bool Iterate(bool adds_to_last, const LocalTensor<T>& sums) {
        return this->worker.iterate(adds_to_last, ascsim::matmul::Place(sums).start);
    }

    template <bool IsSync = true>
    void GetTensorC(const GlobalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false) {
        this->worker.store({c, atomic, is_sequential});
    }
    template <bool IsSync = true>
    void GetTensorC(const LocalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false) {
        this->worker.store({c, atomic, is_sequential});
    }
    template <bool IsSync = true>
    void GetTensorC(const GlobalTensor<Result>&, const LocalTensor<Result>&, uint8_t = 0, bool = false) {
        ascsim::fail("no-overload", "on the cube core, `GetTensorC` takes one tensor");
    }

    template <bool IsSync = true>
    void IterateAll(const GlobalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false, bool = false,
                    bool = false) {
        this->worker.iterate_all({c, atomic, is_sequential});
    }
    template <bool IsSync = true> void IterateAll(const LocalTensor<Result>& c, uint8_t atomic = 0) {
        this->worker.iterate_all({c, atomic});
    }

    template <class Tensor>
    void IterateBatch(const Tensor& c, bool adds_to_last, uint8_t atomic, bool is_sequential, uint32_t left_stride = 0,
                      uint32_t right_stride = 0, uint32_t = 0) {
        this->worker.iterate_batch({{c, atomic, is_sequential}, adds_to_last, {left_stride, right_stride}});
    }
};

}  // namespace AscendC
