// A Matmul object on its cube core: it computes one base block of the result after the other.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/steps.h"
#include "ascsim/cpp/libraries/matmul/support.h"

namespace ascsim::matmul {

class Engine {
public:
    const Kind& kind;
    TCubeTiling tiling = {};
    Job job;
    Room room;
    Operands operands;
    const void* object = this;  // the server has an engine for each vector core, and both stand for one object
    int sub_block = 0;
    bool holds_ub_operands = false;  // with SSBuffer: they are copied to L1 whole, by their vector core

    explicit Engine(const Kind& kind) : kind(kind) {}

    // A tiling of zeros is let pass, since a kernel may have an object that it does not use.
    void init(const TCubeTiling& given) {
        if (!cube_) cube_ = &per_core<CubeState>(), cube_->block = block_idx;
        if (GetTPipePtr()) pipe_ = GetTPipePtr();
        if (!pipe_) fail("constraint", "a Matmul object needs a `TPipe`", "construct one first");
        pipe_->matmul_state = cube_,
        pipe_->drain_matmul = [](void* state) { static_cast<CubeState*>(state)->take_all(); };
        if (cube_->user_of_l1 == this) cube_->user_of_l1 = nullptr;
        tiling = given, job = Job(given);
        restart();
        if (!tiling.baseM && !tiling.baseN && !tiling.baseK) return;
        check_kind(kind), check_tiling(kind, tiling);
        room = Room(*pipe_, kind, tiling, holds_ub_operands);
        operands = Operands(kind, tiling, job, room, *cube_);
    }

    void restart() { next_ = NOT_BEGUN; }
    bool has_begun() const { return next_ != NOT_BEGUN; }
    bool is_finished() const { return next_ >= Grid{kind, tiling, job}.count(); }
    const Tile& tile() const { return tile_; }

    // The caller may change `operands.sources` before the first tile, as a batch does.
    void begin() {
        check_job(kind, tiling, job);
        for (int role = 0; role < ROLES; ++role) {
            Source& source = operands.sources[role] = source_of(kind, job, role);
            if (source.memory != Hardware::L1 || !job.inputs[role].is_set || kind.inputs[role].memory == Hardware::UB)
                continue;
            if (int64_t start = address_of(source.start); room.overlaps_in_l1(start, start + source.bytes)) {
                fail("overlap",
                     Message("%s lies in the part of L1 that the tiling gives the Matmul library", ROLE_NAMES[role]),
                     "leave it room with the tiling's `SetBufferSpace`");
            }
        }
        operands.forget_panels();
        next_ = 0;
    }

    // Computes the next base block, into `own_sums` if the kernel manages L0C. Returns false if there is none.
    // Unit flags take the place of events only if each block is stored once: the caller says so, or the kernel has
    // promised it by turning them on for the MDL template, which has them off by default.
    bool iterate(bool adds_to_last = false, char* own_sums = nullptr, bool stores_each = false) {
        if (!has_begun()) begin();
        if (adds_to_last) job.inputs[BIAS].is_set = false;
        if (is_finished()) return false;
        tile_ = Grid{kind, tiling, job}.tile_at(next_++);
        take_the_core();
        if (kind.result.memory == Hardware::L0C) {
            if (own_sums) sums_ = own_sums;
        } else if (!adds_to_last || !sums_) {
            buffer_ = kind.config.isCO1Shared ? 0 : room.next_sums_buffer();
            sums_ = static_cast<char*>(buffer_at("L0C", "matmul_sums", next_sums_address(), room.sums_bytes()));
        }
        if (!sums_)
            fail("constraint", "C lies at CO1, so `Iterate` needs a tensor for it", "pass one as the second operand");
        if (!is_wanted()) return true;
        if (adds_to_last && awaits_flagged_store_) {
            fail("constraint", "with `enUnitFlag`, each `Iterate` needs a `GetTensorC` before the next adds to it",
                 "turn `enUnitFlag` off");
        }
        awaits_flagged_store_ = kind.config.enUnitFlag && kind.result.memory != Hardware::L0C &&
                                (stores_each || kind.config.doMultiDataLoad) && !adds_to_last && is_plain();
        has_unit_flags_ = awaits_flagged_store_ || (kind.config.enUnitFlag && kind.result.memory == Hardware::L0C);
        if (!(std::exchange(cube_->has_unit_flags[buffer_], has_unit_flags_) && has_unit_flags_))
            cube_->sums[buffer_].take();
        Steps{kind, tiling, operands, *cube_, tile_, sums_, has_unit_flags_}.run(adds_to_last, job.inputs[BIAS].is_set);
        return true;
    }

    void store(const Output& output) {
        if (kind.result.memory == Hardware::L0C) return;
        if (!sums_) fail("constraint", "`GetTensorC` has no result to get", "call `Iterate` first");
        if (output.place.memory == Hardware::UB && !IS_950) {
            fail("no-overload", "on A2 and A3 a cube core cannot reach UB",
                 "leave `ASCENDC_CUBE_ONLY` out, or give C a `GlobalTensor`");
        }
        if (output.atomic > 3) fail("range", Message("`enAtomic` must be 0 to 3, found %d", output.atomic));
        if (output.is_sequential && kind.config.doSpecialMDL && tiling.stepN > 1) {
            not_simulated("sequential writes of the SpecialMDL template, whose base blocks are wider");
        }
        if (!is_wanted()) return;
        auto [skipped, copy, reach] = copy_of(kind, tiling, job, tile_, output, sub_block);
        int64_t end = kind.result.element.bytes(skipped + reach);
        if (output.place.is_staged() && end > output.place.bytes) {
            fail("out-of-bounds",
                 Message("this result needs %ld bytes of its tensor, which has %u", end, output.place.bytes),
                 "a tensor for one base block needs `true` for `enSequentialWrite`");
        }
        const uint64_t* words = choose_conversion(copy);
        char* target = output.place.start + kind.result.element.bytes(skipped);
        awaits_flagged_store_ = false;
        if (has_unit_flags_) copy.unitFlag = 3;
        if (!has_unit_flags_) set_and_wait(HardEvent::M_FIX);
        cube_->sums[buffer_].note_read();
        if (kind.store_callback && copy.target == Hardware::GM) {
            AscendC::DataCopyOutParams params = params_for_callback(kind, tile_, copy, words);
            uint32_t address = address_of(sums_);
            AscendC::LocalTensor<int8_t> sums(
                {uint32_t(room.sums_bytes()), address, nullptr, uint8_t(AscendC::TPosition::CO1), sums_});
            if (output.atomic)
                not_simulated("an atomic result with a callback for its copy", "set the mode in the callback");
            return kind.store_callback(target, sums, &params, job.user_tiling, job.user_data);
        }
        set_layout_registers(copy.layout);
        bool has_padding = copy.nSize > tile_.outer[RIGHT].count || copy.mSize > tile_.outer[LEFT].count;
        kfc::ExpectingUndefined padding(copy.target == Hardware::GM && has_padding);
        kind.store(target, sums_, words, copy, copy.target == Hardware::GM ? output.atomic : 0);
        if (!has_unit_flags_) cube_->sums[buffer_].hand_back();
    }

    // After this, the kernel or another object may overwrite the object's part of L1 and L0C.
    void end() {
        if (!cube_) return;
        cube_->take_all();
        if (cube_->unended == object) cube_->unended = nullptr;
        operands.forget_panels();
    }

private:
    static constexpr int NOT_BEGUN = -1;

    bool is_wanted() const {
        if (kind.policy == Policy::UPPER_TRIANGLE) return tile_.row <= tile_.column;
        return kind.policy != Policy::LOWER_TRIANGLE || tile_.row >= tile_.column;
    }

    // Whether one copy reads just the fractals that the product writes.
    bool is_plain() const {
        if (kind.config.isEnableChannelSplit || kind.result.memory == Hardware::L1) return false;
        bool is_whole = tile_.outer[LEFT].count % ROWS == 0 && tile_.outer[RIGHT].count % ROWS == 0;
        bool is_split = kind.policy == Policy::SPLIT_M || kind.policy == Policy::SPLIT_N ||
                        (kind.is_for_both_cores() && holds_ub_operands);
        return is_whole && !is_split && !kind.store_callback && !kind.config.isCO1Shared && !job.inputs[QUANT].is_set;
    }

    void take_the_core() {
        if (const void* other = std::exchange(cube_->unended, object); other && other != object) {
            report("warning", "constraint",
                   "another Matmul object has run since its last `End`, and both use the same L1 and L0C",
                   "call its `End` before this one's product");
        }
        if (std::exchange(cube_->user_of_l1, this) != this) cube_->take_all(), operands.forget_panels();
    }

    // With `isCO1Shared`, the results of all objects follow each other in a ring.
    int64_t next_sums_address() {
        if (!kind.config.isCO1Shared) return room.sums_address(buffer_);
        if (cube_->shared_sums_end + room.sums_bytes() > size_of(Hardware::L0C)) cube_->shared_sums_end = 0;
        return std::exchange(cube_->shared_sums_end, cube_->shared_sums_end + room.sums_bytes());
    }

    // Returns the words for the columns, if it takes any.
    const uint64_t* choose_conversion(cube_unit::Store& copy) {
        bool has_words = job.inputs[QUANT].is_set;
        copy.quantPre = kind.cast;
        if (kind.quantisation == NoQuant || !(has_words || job.has_quant_word)) {
            if (!kind.needs_quantisation) return nullptr;
            fail("constraint",
                 Message("nothing says how sums of %s become %s", kind.sum.name, kind.result.element.name),
                 kind.quantisation == NoQuant ? "choose another type for C"
                                              : "call `SetQuantScalar` or `SetQuantVector` first");
        }
        copy.quantPre = QuantMode_t(kind.quantisation - has_words), copy.deqScalar = job.quant_word;
        if (!has_words) return nullptr;
        Span columns = tile_.outer[RIGHT];
        if (IS_950)
            columns.first =
                (tile_.column * Grid{kind, tiling, job}.k_parts() + tile_.k.first / tiling.baseK) * tiling.baseN;
        if (copy.layout == CO2Layout::NZ) columns.count = copy.nSize;
        return operands.fetch_words(columns);
    }

    // These are kept, since a request's code may be a copy that was compiled for vector cores, with variables of its
    // own.
    CubeState* cube_ = nullptr;
    AscendC::TPipe* pipe_ = nullptr;
    int next_ = NOT_BEGUN;
    Tile tile_;
    char* sums_ = nullptr;
    int buffer_ = 0;  // in L0C
    bool has_unit_flags_ = false;
    bool awaits_flagged_store_ = false;
};

}  // namespace ascsim::matmul
