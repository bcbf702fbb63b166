// Comparisons and selection on A2 and A3.
#pragma once

#include "ascsim/cpp/vector/a2/elementwise.h"

namespace ascsim::vector_unit {

inline Message comparison_name(CMPMODE mode, const char* suffix = "") {
    constexpr const char* relations[] = {"lt", "gt", "eq", "le", "ge", "ne"};
    if (mode > CMPMODE::NE) fail("range", Message("%d is no `CMPMODE`", int(mode)));
    return Message("asc_%s%s", relations[int(mode)], suffix);
}

// Calls `piece(first element, lanes)`. A comparison into UB ignores the mask, so a count is taken in whole repeats.
template <class U, class Function> void in_whole_repeats(const Lanes& lanes, Function piece) {
    if (!lanes.is_count) return piece(0, lanes);
    constexpr int WIDTH = lanes_of<U>, MOST = 252;  // the bits of so many repeats end with a block
    long long repeats = lanes.mask.count / WIDTH, dropped = lanes.mask.count % WIDTH;
    if (dropped) {
        report("warning", "constraint",
               Message("`count` is not a multiple of %d, so the last %lld elements are not compared", WIDTH, dropped),
               "round `count` up to 256 bytes");
    }
    for (int64_t done = 0; done < repeats; done += MOST) {
        piece(done * WIDTH, repeated(0, false, at_most(repeats - done, MOST)));
    }
}

template <class T, class U> void compare(T* dst, U* src0, U* src1, CMPMODE mode, const Lanes& lanes) {
    in_whole_repeats<U>(lanes, [&](int64_t first, const Lanes& piece) {
        issue_repeats(comparison_name(mode), {(uint8_t*)dst + first / 8, src0 + first, src1 + first}, piece, 3);
    });
}

template <class T, class U> void compare_scalar(T* dst, U* src, U value, CMPMODE mode, const Lanes& lanes) {
    in_whole_repeats<U>(lanes, [&](int64_t first, const Lanes& piece) {
        issue_repeats(comparison_name(mode, "_scalar"), {(uint8_t*)dst + first / 8, src + first, value}, piece, 2);
    });
}

template <class U> void compare_into_register(U* src0, U* src1, CMPMODE mode, const Lanes& lanes) {
    issue_lanes(comparison_name(mode), {src0, src1}, lanes, 3);
}

template <class T> void get_compare_register(T* dst) { issue("asc_get_cmp_mask", {dst}); }
template <class U> void set_compare_register(U* src) { issue("asc_set_cmp_mask", {src}); }

// The register can only be loaded from UB, so the value goes through the reserved scratch.
template <class T> void fill_compare_register(T value) {
    T* scratch = reserved_scratch<T>();
    issue("asc_duplicate", {scratch, value, 32});
    barrier(PIPE_V);
    set_compare_register(scratch);
    barrier(PIPE_V);
}

template <SELMODE mode, class T> void select_by_register(T* dst, T* src0, T* src1, const Lanes& lanes) {
    if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
        return report("warning", "constraint", "`Select` between two tensors does nothing in VSEL_TENSOR_SCALAR_MODE",
                      "use VSEL_TENSOR_TENSOR_MODE");
    }
    issue_repeats(mode == SELMODE::VSEL_CMPMASK_SPR ? "asc_select" : "vsel_tensor", {dst, src0, src1}, lanes, 3);
}

template <class T, class Bits> void select_scalar_by_register(T* dst, Bits* bits, T* src, const Lanes& lanes) {
    issue_repeats("vsel_scalar", {dst, src, bits}, lanes, 2);
}

template <class T, class Bits> void select(T* dst, Bits* bits, T* src0, T* src1, SELMODE mode, const Lanes& lanes) {
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        set_compare_register(bits);
        barrier(PIPE_V);
        under_mask(lanes, [&] { select_by_register<SELMODE::VSEL_CMPMASK_SPR>(dst, src0, src1, lanes); });
    } else if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE) {
        fill_compare_register(uint32_t(address_of(bits)));
        under_mask(lanes, [&] { select_by_register<SELMODE::VSEL_TENSOR_TENSOR_MODE>(dst, src0, src1, lanes); });
    } else {
        return select_by_register<SELMODE::VSEL_TENSOR_SCALAR_MODE>(dst, src0, src1, lanes);
    }
    if (lanes.is_count) barrier(PIPE_V);
}

template <class T, class Bits>
void select_scalar(T* dst, Bits* bits, T* src, T value, SELMODE mode, const Lanes& lanes) {
    if (mode != SELMODE::VSEL_TENSOR_SCALAR_MODE) {
        fail("constraint", "`Select` with a scalar needs VSEL_TENSOR_SCALAR_MODE",
             "in the other modes, a chip takes `selMask` for the second source");
    }
    fill_compare_register(value);
    under_mask(lanes, [&] { select_scalar_by_register(dst, bits, src, lanes); });
}

}  // namespace ascsim::vector_unit
