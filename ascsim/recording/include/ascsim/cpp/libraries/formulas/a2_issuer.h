// Vector operations on rectangles of UB, for A2 and A3.
#pragma once

#include "ascsim/cpp/libraries/formulas/quantities.h"

namespace ascsim::formulas {

struct Rectangle {
    uint32_t rows, columns;
};

// The part of a rectangle that one instruction covers. Its repeats run either along a row, or down the rows.
struct Run {
    uint32_t row, column, repeats, lanes_per_repeat;
    bool is_along_row;
};

template <class T> struct View {
    T* start;
    uint32_t row_stride;
    bool is_per_row = false;  // each row has one block, which stands for all its columns
    bool is_lent = false;     // it holds a temporary, but lies outside the scratch space

    T* at(const Run& run) const { return start + run.row * row_stride + (is_per_row ? 0 : run.column); }
    uint32_t blocks_per_row() const { return row_stride / per_block<T>; }
    bool is_dense(uint32_t columns) const { return !is_per_row && row_stride == columns; }

    vector_unit::Strides strides(const Run& run) const {
        if (!run.is_along_row) return {!is_per_row, int32_t(blocks_per_row())};
        return {!is_per_row, is_per_row ? 0 : int32_t(run.lanes_per_repeat / per_block<T>)};
    }
};

// Issues operations with a barrier between each two. While `is_silent`, it issues nothing.
template <class E> class Issuer {
public:
    bool is_silent = true;

    // `call(lanes, pointers...)` issues the instruction for one run of an elementwise operation.
    template <class Call, class... T> void elementwise(Rectangle area, Call call, View<T>... views) {
        if ((views.is_dense(area.columns) && ...)) area = {1, area.rows * area.columns};
        sweep(area, (views.blocks_per_row() | ...), [&](const Run& run) {
            call(vector_unit::repeated(0, false, run.repeats, views.strides(run)...), views.at(run)...);
        });
    }

    // Reduces each 64 columns of a row to one of the `results` of that row.
    template <AscendC::ReduceType type> void reduce_strips(View<E> results, View<E> from, Rectangle area) {
        sweep(area, from.blocks_per_row(), [&](const Run& run) {
            E* first = results.start + run.row * results.row_stride + run.column / WIDTH;
            reduce<type>(first, run.is_along_row ? 1 : results.row_stride, from.at(run), from.strides(run).repeat,
                         run.repeats);
        });
    }

    // Reduces the lanes that `bits` names, `repeats` times. `to_stride` counts elements, and `from_stride` blocks.
    template <AscendC::ReduceType type, class T>
    void reduce_lanes(T* to, int to_stride, T* from, int from_stride, uint64_t bits, int repeats) {
        if (!begin_operation()) return;
        set_mask(0, bits);
        reduce<type>(to, to_stride, from, from_stride, repeats);
    }

    // Fills a block with each element, for whole eights of them.
    void broadcast(E* blocks, E* elements, uint32_t count) {
        if (!begin_operation()) return;
        vector_unit::broadcast_blocks(blocks, elements, vector_unit::repeated(0, false, AscendC::DivCeil(count, 8)));
        high_ = low_ = vector_unit::ALL;
    }

private:
    static constexpr uint32_t WIDTH = vector_unit::lanes_of<E>, MOST = vector_unit::MOST_REPEATS;
    bool has_begun_ = false;
    uint64_t high_ = 0, low_ = 0;  // the mask that was last set here

    bool begin_operation() {
        if (is_silent) return false;
        if (std::exchange(has_begun_, true)) barrier(PIPE_V);
        return true;
    }

    void set_mask(uint64_t high, uint64_t low) {
        if (high != high_ || low != low_) vector_unit::set_mask(high_ = high, low_ = low);
    }

    // Covers the area with as few runs as it can. A repeat stride has 8 bits, so wide rows are taken one by one.
    void sweep(Rectangle area, uint32_t stride_bits, Callback<void, const Run&> each) {
        if (!begin_operation()) return;
        auto run = [&](uint32_t row, uint32_t column, uint32_t repeats, bool is_along_row) {
            vector_unit::Mask lanes = vector_unit::at_most(area.columns - column, WIDTH);
            set_mask(lanes.word(1), lanes.word(0));
            each(Run{row, column, repeats, WIDTH, is_along_row});
        };
        uint32_t whole = area.columns / WIDTH, strips = AscendC::DivCeil(area.columns, WIDTH);
        if (area.rows > 1 && stride_bits <= MOST && strips <= area.rows * (1 + strips - whole)) {
            for (uint32_t strip = 0; strip < strips; ++strip) run(0, strip * WIDTH, area.rows, false);
            return;
        }
        for (uint32_t row = 0; row < area.rows; ++row) {
            for (uint32_t done = 0; done < whole; done += MOST) {
                run(row, done * WIDTH, vector_unit::at_most(whole - done, MOST), true);
            }
        }
        if (whole == strips) return;
        for (uint32_t row = 0; row < area.rows; ++row) run(row, whole * WIDTH, 1, true);
    }

    template <AscendC::ReduceType type, class T>
    static void reduce(T* to, int to_stride, T* from, int from_stride, int repeats) {
        vector_unit::reduce_groups<vector_unit::Group::REPEAT, type>(
            to, from, AscendC::ReduceOrder::ORDER_ONLY_VALUE,
            vector_unit::repeated(0, false, repeats, {1, to_stride}, {1, from_stride}));
    }
};

// Hands out the lowest free stretch of the scratch space. It counts elements.
class Allocator {
public:
    uint32_t peak = 0;

    uint32_t allocate(uint32_t size) {
        uint32_t start = 0;
        int at = 0;
        for (; at < count_ && taken_[at].start - start < size; ++at) start = taken_[at].end;
        for (int later = count_++; later > at; --later) taken_[later] = taken_[later - 1];
        taken_[at] = {start, start + size};
        if (start + size > peak) peak = start + size;
        return start;
    }

    void release(uint32_t start) {
        int kept = 0;
        for (int at = 0; at < count_; ++at) {
            if (taken_[at].start != start) taken_[kept++] = taken_[at];
        }
        count_ = kept;
    }

private:
    struct Stretch {
        uint32_t start, end;
    } taken_[24];  // in order; more than any formula holds at once
    int count_ = 0;
};

}  // namespace ascsim::formulas
