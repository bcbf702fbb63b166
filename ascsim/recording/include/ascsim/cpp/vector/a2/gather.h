// Gathers on A2 and A3, and the calls that are made of them.
#pragma once

#include "ascsim/cpp/vector/a2/elementwise.h"

namespace ascsim::vector_unit {

template <class T> void gather(T* dst, T* src, uint32_t* offsets, uint32_t base, const Lanes& lanes) {
    auto piece = [&](int64_t first, Mask mask, int repeats) {
        set_mask(mask);
        if (base % BLOCK == 0) {
            issue("asc_gather", {dst + first, (T*)((char*)src + base), offsets + first, lanes.dst.repeat, repeats});
        } else {  // only the builtin starts inside a block, and it takes a number for the address
            uint32_t start = address_of(src) + base;
            issue("vgather", {(Word<T>*)dst + first, offsets + first, start, lanes.dst.repeat, repeats});
        }
    };
    if (!lanes.is_count) return piece(0, lanes.mask, lanes.repeats);
    long long count = lanes.mask.count, repeats = count / lanes_of<T>, tail = count % lanes_of<T>;
    if (repeats > MOST_REPEATS) {
        fail("range", Message("`Gather` takes at most 255 whole repeats, but %lld elements are %lld", count, repeats),
             "gather in several calls: a chip leaves most of these out");
    }
    if (repeats) piece(0, lanes_of<T>, repeats);
    if (tail) piece(count - tail, tail, 1);
}

template <class T> void scatter(T*, T*, uint32_t*, uint32_t, const Lanes&) { not_on_this_product("`Scatter`"); }

template <class T> void gather_blocks(T* dst, T* src, uint32_t* offsets, const Lanes& lanes) {
    reset_mask();
    issue("asc_gather_datablock",
          {(Word<T>*)dst, (Word<T>*)src, offsets, lanes.dst.repeat, lanes.dst.block, lanes.repeats});
}

// How many of `count` lanes a built-in pattern keeps: 1 and 2 one of every two, 3 to 6 one of every four, 7 all.
constexpr uint64_t kept_by(int pattern, uint64_t count) {
    if (pattern == 7) return count;
    return pattern <= 2 ? (count + 2 - pattern) / 2 : (count + 6 - pattern) / 4;
}

template <class T, class Bits>
uint64_t gather_mask(T* dst, T* src, Bits* bits, uint8_t pattern, bool counter_mode, uint32_t mask,
                     const AscendC::GatherMaskParams& params) {
    set_counter_mode(counter_mode);
    set_mask(0, mask);
    issue("asc_reduce", {(Word<T>*)dst, (Word<T>*)src, (Word<Bits>*)bits, params.repeatTimes, params.src0BlockStride,
                         pattern, params.src0RepeatStride, params.src1RepeatStride});
    if (counter_mode) set_counter_mode(false);
    if (pattern) return params.repeatTimes * kept_by(pattern, counter_mode ? mask : lanes_of<T>);
    set_and_wait(AscendC::HardEvent::V_S);  // the call returns what the vector unit has counted
    return ask<uint64_t>("asc_get_rsvd_count");
}

template <class T> void extract(T* values, uint32_t* indices, T* records, int32_t repeats) {
    constexpr uint8_t EVEN = 1, ODD = 2, FIRST_OF_FOUR = 3;
    gather_mask(values, records, records, sizeof(T) == 2 ? FIRST_OF_FOUR : EVEN, false, 0,
                {1, uint16_t(repeats), BLOCKS, 0});
    barrier(PIPE_V);
    uint32_t* words = (uint32_t*)records;
    gather_mask(indices, words, words, ODD, false, 0, {1, uint16_t(repeats), BLOCKS, 0});
}

// Gathers a repeat for each column of each row, weighs them, and adds up each row.
template <class T>
void interpolate(T* dst, T* src, uint32_t* offsets, T* weights, uint8_t* scratch, const Interpolation& shape) {
    constexpr int WIDTH = lanes_of<T>;
    int repeats = shape.columns * shape.rows;
    T *terms = (T*)scratch, *spread = terms + repeats * WIDTH;
    gather_blocks(terms, src, offsets, repeated(0, false, repeats));
    broadcast_blocks(spread, weights, repeated(0, false, shape.weight_count / BLOCKS));
    barrier(PIPE_V);
    Strides of_weights = shape.weights_by_block ? Strides{} : Strides{0, 1};
    binary<Binary::Mul>(terms, spread, terms, repeated(0, false, repeats, {}, of_weights));
    barrier(PIPE_V);
    for (int row = 0; row < shape.rows && shape.columns > 1; ++row) {
        T* sum = terms + row * shape.columns * WIDTH;
        binary<Binary::Add>(sum, sum + WIDTH, sum, repeated(shape.mask, true, shape.columns - 1, {1, 0}, {}, {1, 0}));
    }
    barrier(PIPE_V);
    Strides to{shape.dst_block_stride, shape.row_stride / per_block<T>}, from{1, shape.columns * BLOCKS};
    with_scalar<WithScalar::Adds>(dst, terms, T(0), repeated(shape.mask, true, shape.rows, to, from));
}

}  // namespace ascsim::vector_unit
