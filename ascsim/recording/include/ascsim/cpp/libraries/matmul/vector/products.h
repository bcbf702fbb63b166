// How a vector core asks for products, and waits for their results.
#pragma once

#include "ascsim/cpp/libraries/matmul/vector/requests.h"

namespace ascsim::matmul {

class Products : public Requests {
public:
    char* workspace = nullptr;

    using Requests::Requests;

    bool iterate(bool is_sync, bool adds_to_last) {
        if (is_dual_master() || (kind.is_for_both_cores() && !uses_ssbuf_)) {
            fail("no-overload", "a product that both vector cores share has no `Iterate`", "use `IterateAll`");
        }
        if (is_new_) {
            start_results();
        } else if (!tiles_) {
            check_job(kind, tiling_, job_);
        }
        if (!is_new_ && iterations_ >= tiles_) return false;
        if (iterations_++ && !is_sync) return true;
        is_sync_ = is_sync;
        if (is_sync || (uses_ssbuf_ && !workspace)) {
            post_product("Iterate", [=](Service& service) { return service.iterate(adds_to_last), Next::SAME_CORE; });
            adds_to_last_ = adds_to_last;
            return true;
        }
        Output output = {require_workspace(), 0, true};
        announces_later_ = true;
        post_product("Iterate", [=](Service& service) {
            return service.compute_all(output, adds_to_last, true), service.finish();
        });
        free_staged_operands();
        return true;
    }

    // The server stays with this core until `End`, or until the last result of an asynchronous product.
    void store(const Output& output, bool waits) {
        require_open();
        if (!is_enabled(kind.config.enableGetTensorC, "GetTensorC", "enableGetTensorC")) return;
        if (!is_sync_ && !reads_ahead()) fail("constraint", "this `GetTensorC` must follow a synchronous `Iterate`");
        bool goes_on = !is_sync_, adds_to_last = adds_to_last_;
        waits |= goes_on || uses_ssbuf_;
        drop_unsent("GetTensorC");
        if (output.place.memory == Hardware::UB) tell_server(PIPE_V, kfc::UB_FREE + number_);
        post([=](Service& service) {
            service.store_for_client(output);
            if (waits) service.announce();
            return goes_on && !service.iterate(adds_to_last) ? service.finish() : Next::SAME_CORE;
        });
        if (waits) await_result(output.place.memory == Hardware::UB);
    }

    // With `rows`, they and not the tensor's length say what is copied.
    void store_locally(Output output, const PaddedRows* rows, bool is_ordered = true) {
        Place target = output.place;
        if (output.atomic) fail("constraint", "a result in a `LocalTensor` cannot be atomic");
        if (rows && kind.result.format != CubeFormat::ND_ALIGN)
            fail("constraint", "`doPad` needs a C in the format ND_ALIGN");
        if (is_sync_ || reads_ahead()) {
            output.place = reachable(target);
            store(output, true);
            if (!output.place.is_staged()) return;
        } else {
            output.place = next_in_workspace(tile_bytes());
        }
        GmToUb copier = {kind, tiling_};
        rows ? copier.copy_padded(target.start, output.place.start,
                                  is_sync_ ? PaddedRows{rows->height, rows->width} : *rows)
             : copier.copy(target, output.place.start);
        if (is_ordered) set_and_wait(HardEvent::MTE2_V);
    }

    void copy_to_ub(const Place& target, char* from) {
        GmToUb{kind, tiling_}.copy(target, from);
        set_and_wait(HardEvent::MTE2_V);
    }

    // Waits for the next result of an asynchronous product, and returns where it lies.
    char* next_in_workspace(int64_t bytes) {
        require_open();
        if (is_sync_) fail("constraint", "this call must follow an asynchronous `Iterate` or `IterateNBatch`");
        if (results_++ < ANNOUNCED_RESULTS) await_result(false);
        return require_workspace() + std::exchange(bytes_read_, bytes_read_ + bytes);
    }
    int64_t tile_bytes() const { return kind.result.element.bytes(int64_t(tiling_.baseM) * tiling_.baseN); }
    int64_t batch_bytes(int count) const {
        return kind.result.element.bytes(int64_t(count) * tiling_.singleCoreM * tiling_.singleCoreN);
    }

    void iterate_all(Output output, bool is_sync, bool is_awaited_later) {
        if (kind.config.isPartialOutput) fail("constraint", "with `isPartialOutput`, a product needs `Iterate`");
        compute("IterateAll", output, is_sync, is_awaited_later,
                [](Service& service, const Output& reached) { service.compute_all(reached, false, false); });
    }

    // A core that has no product keeps step with one that shares an operand.
    void skip_product(bool is_sync) {
        if (!kind.inputs[LEFT].is_shared && !kind.inputs[RIGHT].is_shared)
            fail("constraint", "`fakeMsg` needs a shared A or B");
        is_sync_ = is_sync, announces_later_ |= !is_sync;
        forget_unsent();
        post([](Service& service) { return service.announce(), Next::EITHER_CORE; });
        if (is_sync) await_result(false);
    }

    void iterate_batch(BatchCall call, int left, int right, bool is_sync, bool is_awaited_later) {
        job_.batches[LEFT] = left, job_.batches[RIGHT] = right;
        compute("IterateBatch", call.output, is_sync, is_awaited_later, [=](Service& service, const Output& reached) {
            service.compute_batch({reached, call.adds_to_last, {call.strides[LEFT], call.strides[RIGHT]}});
        });
    }

    void iterate_batches(int count, BatchCall call, int left, int right, bool is_sync, bool is_awaited_later) {
        if (!is_enabled(kind.config.isNBatch, "IterateNBatch", "isNBatch")) return;
        job_.batches[LEFT] = left, job_.batches[RIGHT] = right;
        call.output.place = require_workspace();
        start_results();
        announces_later_ |= !is_sync;
        compute("IterateNBatch", call.output, is_sync, is_awaited_later, [=](Service& service, const Output&) {
            service.compute_batches(count, call, !is_sync && !is_awaited_later);
        });
    }

    void get_batch(const Place& target, int left, int right) {
        int count = max(left, right) / summed_products(tiling_);
        int64_t skipped = bytes_before(kind.result, result_axes(tiling_), int64_t(results_) * count);
        next_in_workspace(0);
        GmToUb{kind, tiling_}.copy_batch(target, workspace + skipped, count);
        set_and_wait(HardEvent::MTE2_V);
    }

    void await_whole(bool is_in_ub) {
        require_open();
        if (!announces_later_) {
            fail("deadlock", "this waits for ever, since no asynchronous product of this object has asked for a signal",
                 "pass `true` for its `waitIterateAll` or `waitIterateBatch`");
        }
        await_result(is_in_ub);
    }

    void end() {
        if (!is_sync_ || is_dual_master()) return;
        drop_unsent("End");
        post([](Service& service) { return service.finish(); });
        free_staged_operands();
    }

private:
    void await_result(bool is_in_ub) {
        if (!on_cube_core) kfc::await(!uses_ssbuf_ ? PIPE_S : is_in_ub ? PIPE_V : PIPE_MTE2, kfc::DONE + number_);
    }

    // With SSBuffer and no workspace, the server computes one result of an asynchronous product ahead.
    bool reads_ahead() const { return !is_sync_ && uses_ssbuf_ && !workspace; }

    void start_results() {
        tiles_ = Grid{kind, tiling_, job_}.count();
        iterations_ = results_ = bytes_read_ = 0;
    }

    char* require_workspace() const {
        if (!workspace)
            fail("constraint", "these results pass through a workspace", "give the object one with `SetWorkspace`");
        return workspace;
    }

    // Returns where the server is to put a result that is meant for `target`.
    Place reachable(const Place& target) const {
        if (target.memory != Hardware::UB || uses_ssbuf_) return target;
        if (is_dual_master())
            fail("no-overload", "with `enableMixDualMaster` and without SSBuffer, C cannot lie in UB");
        return staged(kfc::take_staging(target.bytes), target.bytes);
    }

    // Asks for a whole product. The server's `work` gets the output as it can reach it.
    template <class Work>
    void compute(const char* call, Output output, bool is_sync, bool is_awaited_later, const Work& work) {
        require_open();
        if (!is_new_) check_job(kind, tiling_, job_), require_new_product(false);
        Place target = output.place, reached = output.place = reachable(target);
        if (reached.is_staged() && !is_sync)
            fail("constraint", "without SSBuffer, a whole result in UB must be awaited at once", "leave `sync` true");
        if (reached.memory == Hardware::UB) tell_server(PIPE_V, kfc::UB_FREE + number_);
        post_product(call, [=](Service& service) {
            work(service, output);
            if (is_sync || is_awaited_later) service.announce();
            return service.finish();
        });
        free_staged_operands();
        is_sync_ = is_sync, announces_later_ |= is_awaited_later;
        if (is_sync) await_result(reached.memory == Hardware::UB);
        if (reached.is_staged()) copy_to_ub(target, reached.start);
    }

    bool is_sync_ = false, adds_to_last_ = false, announces_later_ = false;
    int tiles_ = 0, iterations_ = 0, results_ = 0;
    int64_t bytes_read_ = 0;
};

}  // namespace ascsim::matmul
