// The lane-by-lane calls on A2 and A3. Most are one instruction.
#pragma once

#include "ascsim/cpp/vector/a2/casts.h"

namespace ascsim::vector_unit {

template <Unary op, int algorithm, class T> void unary(T* dst, T* src, const Lanes& lanes) {
    constexpr const char* names[] = {"asc_abs", "asc_copy", "asc_exp",   "asc_log", "asc_not",
                                     "asc_rcp", "asc_relu", "asc_rsqrt", "asc_sqrt"};
    using As = std::conditional_t<op == Unary::Copy && !std::is_integral_v<T>, Word<T>, T>;
    issue_lanes(names[int(op)], {(As*)dst, (As*)src}, lanes, 2);
}

constexpr const char* instruction_of(Binary op, bool is_signed) {
    switch (op) {
        case Binary::Add:
            return "asc_add";
        case Binary::Sub:
            return "asc_sub";
        case Binary::Mul:
            return "asc_mul";
        case Binary::Div:
            return "asc_div";
        case Binary::Max:
            return "asc_max";
        case Binary::Min:
            return "asc_min";
        case Binary::And:
            return "asc_and";
        case Binary::Or:
            return "asc_or";
        case Binary::AddRelu:
            return "asc_add_relu";
        case Binary::SubRelu:
            return "asc_sub_relu";
        case Binary::MulCast:
            return is_signed ? "asc_mul_cast_half2int8" : "asc_mul_cast_half2uint8";
        case Binary::MulAddDst:
            return "asc_fma";
        case Binary::FusedMulAdd:
            return "asc_mul_add";
        default:
            return "asc_mul_add_relu";
    }
}

template <Binary op, int algorithm, class T, class U> void binary(T* dst, U* src0, U* src1, const Lanes& lanes) {
    constexpr const char* name = instruction_of(op, std::is_signed_v<T>);
    if constexpr (op == Binary::AddDeqRelu) {
        add_deq_relu(dst, src0, src1, lanes);
    } else if ((op == Binary::And || op == Binary::Or) && sizeof(T) == 4 && lanes.is_count) {
        // The count form takes 32-bit tensors, but it counts 16-bit lanes.
        issue_lanes(name, {(int16_t*)dst, (int16_t*)src0, (int16_t*)src1}, lanes, 3);
    } else {
        issue_lanes(name, {dst, src0, src1}, lanes, 3);
    }
}

template <WithScalar op, class T, class U> void with_scalar(T* dst, U* src, U value, const Lanes& lanes) {
    constexpr const char* names[] = {"asc_add_scalar", "asc_mul_scalar", "asc_max_scalar",
                                     "asc_min_scalar", "asc_leakyrelu",  "asc_axpy",
                                     "asc_shiftleft",  "asc_shiftright", "asc_shiftright_round"};
    constexpr bool cannot_round = op == WithScalar::ShiftRightRounding && std::is_unsigned_v<T>;
    issue_lanes(names[int(cannot_round ? WithScalar::ShiftRight : op)], {dst, src, value}, lanes, 2);
}

template <class T> void duplicate(T* dst, T value, const Lanes& lanes) {
    issue_lanes("asc_duplicate", {dst, value}, lanes, 1);
}

// The scalar unit stores the first numbers, and additions make the rest. So large halves round as on a chip.
template <class T> void create_index(T* dst, T first, const Lanes& lanes) {
    constexpr int WIDTH = lanes_of<T>, PER_BLOCK = per_block<T>;
    if (!AscendC::SupportType<T, int16_t, half, int32_t, float>()) not_on_this_product("`CreateVecIndex` of this type");
    int64_t count = lanes.mask.count, in_repeat = at_most(count, WIDTH);
    int block_step = lanes.dst.block * PER_BLOCK, repeat_step = lanes.dst.repeat * PER_BLOCK;
    using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
    for (int i = 0; i < (lanes.mask.bits ? WIDTH : PER_BLOCK); ++i) {
        if (lanes.mask.word(i / 64) >> i % 64 & 1) dst[i / PER_BLOCK * block_step + i % PER_BLOCK] = T(Wide(first) + i);
    }
    set_and_wait(AscendC::HardEvent::S_V);

    auto continue_at = [&](T* at, int step, int increment, Mask mask) {
        Strides strides{lanes.dst.block, BLOCKS};
        with_scalar<WithScalar::Adds>(at, at - step, T(increment), repeated(mask, true, 1, strides, strides));
        barrier(PIPE_V);
    };
    for (int i = 1; i * PER_BLOCK < in_repeat; ++i) {
        continue_at(dst + i * block_step, block_step, PER_BLOCK, at_most(in_repeat - i * PER_BLOCK, PER_BLOCK));
    }
    for (int64_t i = 1; lanes.is_count ? i * WIDTH < count : i < lanes.repeats; ++i) {
        Mask mask = lanes.is_count ? Mask(at_most(count - i * WIDTH, WIDTH)) : lanes.mask;
        continue_at(dst + i * repeat_step, repeat_step, WIDTH, mask);
    }
}

template <class T> void broadcast_blocks(T* dst, T* src, const Lanes& lanes) {
    reset_mask();
    issue("asc_brcb", {(Word<T>*)dst, (Word<T>*)src, lanes.dst.block, lanes.dst.repeat, lanes.repeats});
}

}  // namespace ascsim::vector_unit
