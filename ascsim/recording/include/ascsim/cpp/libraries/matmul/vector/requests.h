// A Matmul object on a vector core: it gathers settings, and sends them to the server with the next product.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/server.h"
#include "ascsim/cpp/libraries/matmul/vector/through_ub.h"

namespace ascsim::matmul {

class Requests {
public:
    const Kind& kind;
    Place scratch;

    explicit Requests(const Kind& kind) : kind(kind) {}

    // `REGIST_MATMUL_OBJ` calls this on both kinds of core.
    void open(int number, const TCubeTiling& tiling, bool uses_ssbuf) {
        number_ = number, uses_ssbuf_ = uses_ssbuf;
        start_with(tiling);
        if (uses_ssbuf && has_input_in_ub(kind) && (kind.is_for_both_cores() || kind.is_batched())) {
            not_simulated("with SSBuffer, an operand in UB for a batch or for both vector cores");
        }
    }

    void init(const TCubeTiling& tiling) {
        bool tells_room = uses_ssbuf_ && has_input_in_ub(kind);
        if (!is_enabled(kind.config.enableInit, "Init", "enableInit")) return;
        start_with(tiling);
        post([=](Service& service) {
            service.init(tiling);
            if (tells_room) kfc::send(PIPE_S, kfc::L1_CHOSEN, service.sub_block);
            return Next::EITHER_CORE;
        });
        if (tells_room && !on_cube_core) kfc::await(PIPE_S, kfc::L1_CHOSEN), catch_up();
    }

    void set(Role role, Input input) {
        constexpr const char* calls[] = {"SetTensorA",      "SetTensorB", "SetTensorScaleA",
                                         "SetTensorScaleB", "SetBias",    "SetQuantVector"};
        if (on_cube_core && !is_dual_master()) return;
        require_open();
        if (kind.is_sparse || (kind.is_mx && !uses_ssbuf_)) {
            fail("no-overload",
                 Message("a vector core cannot ask for %s",
                         kind.is_sparse ? "a sparse Matmul" : "a Matmul with MX scales without SSBuffer"),
                 kind.is_sparse ? "define `ASCENDC_CUBE_ONLY`"
                                : "define `ENABLE_CV_COMM_VIA_SSBUF` as true, or `ASCENDC_CUBE_ONLY`");
        }
        check_input(kind, tiling_, role, input);
        if (input.memory == Hardware::UB && !uses_ssbuf_) {
            if (is_dual_master()) fail("no-overload", "with `enableMixDualMaster`, operands cannot lie in UB");
            static_cast<Place&>(input) = stage_operand(input, &kept()[role == BIAS ? 2 : role]);
        }
        change(calls[role]).inputs[role] = input;
        is_new_ |= role <= RIGHT;
    }

    // The server's code for a setting is left out if the configuration switches it off.
    bool takes(const char* call, bool MatmulConfig::* option, const char* name) const {
        return is_dual_master() || is_enabled(kind.config.*option, call, name);
    }

    Job& change(const char* call) {
        if (call && !unsent_) unsent_ = call;
        return job_;
    }

    template <class Change> void change_now(const char* call, const Change& apply) {
        if (on_cube_core && !is_dual_master()) return;
        drop_unsent(call);
        apply(job_), apply(sent_);
        post([=](Service& service) { return apply(service.job), Next::EITHER_CORE; });
    }

    template <class Change> void set_whole_shape(const Change& apply) {
        if (!takes("SetOrgShape", &MatmulConfig::enableSetOrgShape, "enableSetOrgShape")) return;
        uses_ssbuf_ ? apply(change("SetOrgShape")) : change_now("SetOrgShape", apply);
    }

protected:
    bool is_dual_master() const { return kind.config.enableMixDualMaster; }
    Extent* kept() const { return kfc::link().kept + number_ * kfc::OPERANDS_OF_AN_OBJECT; }

    void require_open() const {
        if (number_ >= 0 && (!on_cube_core || is_dual_master())) return;
        fail("constraint", "this Matmul object has no server",
             "pass it to `REGIST_MATMUL_OBJ` first. For a kernel on cube cores "
             "alone, define `ASCENDC_CUBE_ONLY` before the library's header");
    }

    // Has `work` done on the cube core. With `enableMixDualMaster`, that core runs the kernel's code, and needs no
    // request.
    template <class Work> void post(const Work& work) {
        if (on_cube_core && !is_dual_master()) return;
        require_open();
        if (on_cube_core) return void(work(service(number_, 0)));
        if (is_dual_master() || (kind.is_for_both_cores() && sub_block_idx)) return;
        kfc::post(
            kfc::request_to([work, number = number_](int sub_block) { return work(service(number, sub_block)); }));
    }

    // The same for `work` that computes.
    template <class Work> void post_product(const char* call, const Work& work) {
        require_open();
        bool is_new = std::exchange(is_new_, false);
        if (is_new) check_job(kind, tiling_, job_), unsent_ = nullptr;
        drop_unsent(call);
        if (uses_ssbuf_ && has_input_from_ub_in_gm(kind)) tell_server(PIPE_MTE3, kfc::GM_WRITTEN);
        post([work, is_new, job = job_](Service& service) {
            return service.take(is_new ? &job : nullptr), work(service);
        });
        if (!uses_ssbuf_ && kind.is_for_both_cores()) tell_server(PIPE_MTE3, kfc::BOTH_READY);
        if (uses_ssbuf_ && is_new && has_input_in_ub(kind)) write_operands_to_l1();
        if (!is_dual_master()) job_.inputs[BIAS].is_set = false;  // each product needs its own `SetBias`
        sent_ = job_;
    }

    void tell_server(pipe_t pipe, int channel) const {
        if (!on_cube_core) kfc::send(pipe, channel);
    }

    // The vendor's client has one message, which each request empties.
    void drop_unsent(const char* call) {
        if (!unsent_ || is_dual_master()) return;
        report("warning", "constraint",
               Message("`%s` undoes the `%s` before it, which no product has taken up", call, unsent_),
               "call it before the product's other setters");
        forget_unsent();
    }
    void forget_unsent() { job_ = sent_, unsent_ = nullptr, is_new_ = false; }

    void free_staged_operands() {
        for (int i = 0; i < kfc::OPERANDS_OF_AN_OBJECT; ++i) kept()[i] = {};
    }

    TCubeTiling tiling_ = {};
    Job job_;
    int number_ = -1;
    bool uses_ssbuf_ = false;
    bool is_new_ = false;  // A or B has been set since the last product

private:
    void start_with(const TCubeTiling& tiling) {
        tiling_ = tiling, sent_ = Job(tiling);
        forget_unsent();
    }

    void write_operands_to_l1() {
        kfc::await(PIPE_MTE3, kfc::L1_FREE);
        UbToL1 copier(kind, job_, service(number_, sub_block_idx).room, scratch);
        for (Role role : {LEFT, LEFT_EXTRA, RIGHT, RIGHT_EXTRA, BIAS}) {
            if (job_.inputs[role].is_set && job_.inputs[role].memory == Hardware::UB) copier.copy(role);
        }
        kfc::send(PIPE_MTE3, kfc::L1_WRITTEN);
    }

    Job sent_;
    const char* unsent_ = nullptr;  // the first setter since the last request
};

}  // namespace ascsim::matmul
