// Runs a formula in float, step by step: on registers on the 950, and in scratch space on A2 and A3.
//
// A formula is called as `formula(steps, result, spare, sources...)`. `spare` is an array of temporaries, and `result`
// may be the first source unless the call fails in place.
#pragma once

#include "ascsim/cpp/libraries/maths/calls.h"

namespace ascsim::maths {

// How the vendor's code for a formula differs from the usual.
struct Recipe {
    Division division;                         // on A2 and A3
    bool reads_source_last = false;            // after it has written `result`
    bool ends_with_barrier = true;             // on A2 and A3
    RoundMode to_half = RoundMode::CAST_NONE;  // on A2 and A3
    bool saturates = false;                    // on the 950, in the conversion to half
};

constexpr int MOST_SPARES = 3;

#if __NPU_ARCH__ == 3510

struct Steps {
    const Reg::MaskReg& mask;

#define ASCSIM_STEP(NAME) \
    template <class... Operands> void NAME(Operands&&... operands) { Reg::NAME(operands..., mask); }
    template <RoundMode mode, class R> void Round(R& dst, R& src) { Reg::Truncate<float, mode>(dst, src, mask); }
    template <class R> void Duplicate(R& dst, float value) { Reg::Duplicate(dst, value); }

#else

struct Steps {
    uint32_t count;
    bool has_begun = false;

    void begin() {
        if (std::exchange(has_begun, true)) PipeBarrier<PIPE_V>();
    }
#define ASCSIM_STEP(NAME) \
    template <class... Operands> void NAME(Operands&&... operands) { begin(), AscendC::NAME(operands..., count); }
    template <RoundMode mode, class Floats> void Round(Floats& dst, Floats& src) { Cast(dst, src, mode); }
    ASCSIM_STEP(Cast)
    ASCSIM_STEP(Duplicate)

#endif

    ASCSIM_STEP(Abs)
    ASCSIM_STEP(Add)
    ASCSIM_STEP(Adds)
    ASCSIM_STEP(And)
    ASCSIM_STEP(Div)
    ASCSIM_STEP(Exp)
    ASCSIM_STEP(Ln)
    ASCSIM_STEP(Maxs)
    ASCSIM_STEP(Mins)
    ASCSIM_STEP(Mul)
    ASCSIM_STEP(Muls)
    ASCSIM_STEP(Not)
    ASCSIM_STEP(Or)
    ASCSIM_STEP(Sqrt)
    ASCSIM_STEP(Sub)
#undef ASCSIM_STEP
};

#if __NPU_ARCH__ == 3510

template <class T> void load_floats(const vector_unit::Walk& walk, Reg::RegTensor<float>& into, Tensor<T> from) {
    if constexpr (sizeof(T) == 2) {
        Reg::RegTensor<T> halves{Named{"halves"}};
        walk.load(halves, pointer_of(from));
        vector_unit::convert(into, halves, walk.mask);
    } else {
        walk.load(into, pointer_of(from));
    }
}

template <class T, class Formula, class... U, size_t... Source>
void run_formula(const Call& call, const Recipe& recipe, Formula formula, std::index_sequence<Source...>, Tensor<T> dst,
                 Tensor<U>... sources) {
    constexpr bool has_halves = sizeof(T) == 2 || ((sizeof(U) == 2) || ...);
    vector_unit::Walk walk(vector_unit::counted(call.count), sizeof(float), has_halves ? 16 : 0);
    Reg::RegTensor<float> result{Named{"dst"}}, loaded[] = {Named{Source ? "src1" : "src"}...};
    Reg::RegTensor<float> spare[MOST_SPARES] = {Named{"a"}, Named{"b"}, Named{"c"}};
    Steps steps{walk.mask};
    while (walk.next_alike()) {
        (load_floats(walk, loaded[Source], sources), ...);
        formula(steps, result, spare, loaded[Source]...);
        if constexpr (sizeof(T) == 2) {
            Reg::RegTensor<T> halves{Named{"halves"}};
            vector_unit::convert(halves, result, walk.mask, RoundMode::CAST_RINT,
                                 recipe.saturates ? Reg::SatMode::SAT : Reg::SatMode::NO_SAT);
            walk.store(pointer_of(dst), halves);
        } else {
            walk.store(pointer_of(dst), result);
        }
    }
}

#else

// Returns a source as floats: in the next free part, if it has halves.
template <class T> LocalTensor<float> as_floats(Steps& steps, Tensor<T> source, const Parts& parts, int& next) {
    if constexpr (sizeof(T) == 2) {
        steps.Cast(parts.at(next), source, RoundMode::CAST_NONE);
        return parts.at(next++);
    } else {
        return source;
    }
}

template <class T, class Formula, class... U, size_t... Source>
void run_formula(const Call& call, const Recipe& recipe, Formula formula, std::index_sequence<Source...>, Tensor<T> dst,
                 Tensor<U>... sources) {
    Parts parts(call, recipe.division);
    Steps steps;
    for (uint32_t at = 0; at < call.count; at += parts.length) {
        steps.count = Std::min(parts.length, call.count - at);
        int next = 0;
        LocalTensor<float> floats[] = {as_floats(steps, sources[at], parts, next)...}, result, spare[MOST_SPARES];
        if constexpr (sizeof(T) == 2) {
            result = parts.at(recipe.reads_source_last ? next++ : 0);
        } else {
            result = dst[at];
        }
        for (auto& each : spare) each = parts.at(next++);
        formula(steps, result, spare, floats[Source]...);
        if constexpr (sizeof(T) == 2) steps.Cast(dst[at], result, recipe.to_half);
    }
    parts.overwrite({call.used("dst", dst), call.used("src", sources)...});
    if (recipe.ends_with_barrier) PipeBarrier<PIPE_V>();
    if (!call.count) leave_full_mask();  // which each step does too
}

#endif

template <class T, class Formula, class... U>
void in_float(const Call& call, const Recipe& recipe, Formula formula, Tensor<T> dst, Tensor<U>... sources) {
    if constexpr (SupportType<T, half, float>() && (SupportType<U, half, float>() && ...)) {
        run_formula(call, recipe, formula, std::index_sequence_for<U...>(), dst, sources...);
    } else {
        call.refuse_type();
    }
}

// The same for one source, with the check of their overlap.
template <class T, class Formula>
void apply(const Call& call, Tensor<T> dst, Tensor<T> src, const Recipe& recipe, Formula formula) {
    call.check_overlap(call.used("dst", dst), {call.used("src", src)},
                       recipe.reads_source_last ? FAILS_FOR_FLOAT_ON_A2<T> : InPlace::WORKS);
    in_float(call, recipe, formula, dst, src);
}

}  // namespace ascsim::maths
