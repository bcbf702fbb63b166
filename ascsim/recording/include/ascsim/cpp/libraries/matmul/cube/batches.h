// Batches: one plain product for each pair of matrices, wherever their layouts put them.
#pragma once

#include "ascsim/cpp/libraries/matmul/cube/engine.h"

namespace ascsim::matmul {

// A tensor's axes in the tiling: batches, sequence, heads, groups and a head's width.
struct Axes {
    int64_t b, s, n, g, d;
};

inline Axes axes_of(const TCubeTiling& t, int side) {
    if (side == LEFT) return {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD};
    return {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD};
}

inline Axes result_axes(const TCubeTiling& t) {
    return {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2};
}

// Returns which of a tensor's matrices belongs to a product, where an axis of length 1 stands for all of the `other`'s.
inline int64_t broadcast(int64_t product, Axes own, Axes other) {
    if (own.g == 1 && other.g > 1) return product / other.g;
    if (own.n == 1 && other.n > 1) return product % other.g + product / (other.g * other.n);
    if (own.b == 1 && other.b > 1) return product % (other.g * other.n) + product / (other.g * other.n * other.b);
    return product;
}

// Returns how many products add up to one matrix of C: those of a group, if C has no such axis.
inline int summed_products(const TCubeTiling& t) {
    return t.CLayoutInfoG == 1 ? max(1, max(t.ALayoutInfoG, t.BLayoutInfoG)) : 1;
}

inline int result_count(const TCubeTiling& tiling, const Job& job) {
    return max(job.batches[LEFT], job.batches[RIGHT]) / summed_products(tiling);
}

inline bool has_heads_side_by_side(LayoutMode layout) {
    return layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD;
}

// Returns the bytes before a tensor's matrix of this number, for `IterateNBatch`.
inline int64_t bytes_before(const MatrixKind& matrix, Axes axes, int64_t number) {
    int64_t width = aligned(axes.d, matrix.format == CubeFormat::ND_ALIGN ? matrix.element.in_block() : 1);
    int64_t heads = matrix.layout == LayoutMode::BSNGD ? max(int64_t(1), axes.n * axes.g) : 1;
    if (matrix.layout == LayoutMode::SBNGD) return matrix.element.bytes(number * width);
    return matrix.element.bytes((number / heads * heads * axes.s + number % heads) * width);
}

struct BatchCall {
    Output output;
    bool adds_to_last;
    uint32_t strides[2];  // from one matrix to the next, in elements; 0 leaves it to the layout
};

class Batch {
public:
    Batch(Engine& engine, const BatchCall& call)
        : engine_(engine), kind_(engine.kind), tiling_(engine.tiling), job_(engine.job), call_(call) {}

    void run() {
        check();
        int summed = kind_.inputs[LEFT].layout == LayoutMode::NORMAL ? 1 : summed_products(tiling_);
        for (int product = 0; product < count(); ++product) {
            if (product % summed == 1) job_.inputs[BIAS].is_set = false;  // the vendor's code never takes it up again
            engine_.begin();
            for (int side : {LEFT, RIGHT}) move_to_matrix(side, product);
            move_to_biases(product);
            Output output = call_.output;
            output.place = output.place.after(kind_.result.element.bytes(product / summed * result_stride()));
            if (summed > 1) output.atomic = 1;
            while (engine_.iterate(call_.adds_to_last, nullptr, true)) engine_.store(output);
        }
        engine_.end();
    }

private:
    int count() const { return max(job_.batches[LEFT], job_.batches[RIGHT]); }
    bool is_one_by_one() const { return kind_.config.batchMode == BatchMode::SINGLE_LARGE_THAN_L1; }

    void check() const {
        auto [left, right] = job_.batches;
        if (!kind_.is_batched())
            fail("constraint", "a batch needs matrices with a `LayoutMode`", "give their `MatmulType`s one");
        if (left < 1 || right < 1 || (left % right && right % left)) {
            fail("range",
                 Message("one count of matrices must be a multiple of the other, found %d and %d", left, right));
        }
        if (call_.output.is_sequential && has_heads_side_by_side(kind_.result.layout)) {
            fail("constraint", "a result in BSNGD or SBNGD cannot be written sequentially",
                 "pass false for `enSequentialWrite`");
        }
        if (job_.has_quant_word || job_.inputs[QUANT].is_set)
            not_simulated("quantising a batch, which the vendor's page rules out");
        if (kind_.config.batchMode != BatchMode::BATCH_LESS_THAN_L1) return;
        int64_t elements = (int64_t(left) * job_.outer[LEFT] + int64_t(right) * job_.outer[RIGHT]) * job_.k;
        if (int64_t bytes = kind_.inputs[LEFT].element.bytes(elements); bytes > size_of(Hardware::L1)) {
            fail("out-of-bounds",
                 Message("with `BATCH_LESS_THAN_L1` all matrices of a batch must fit L1, and these have %ld bytes",
                         bytes),
                 "take fewer at a time, or use the layout NORMAL with `BATCH_LARGE_THAN_L1`");
        }
    }

    void move_to_matrix(int side, int product) {
        const MatrixKind& matrix = kind_.inputs[side];
        Source& source = engine_.operands.sources[side];
        Axes axes = axes_of(tiling_, side);
        int64_t number = matrix.layout == LayoutMode::NORMAL ? product / (count() / job_.batches[side])
                                                             : broadcast(product, axes, axes_of(tiling_, 1 - side));
        int64_t rows = source.k_in_rows ? job_.k : job_.outer[side],
                columns = source.k_in_rows ? job_.outer[side] : job_.k;
        int64_t padded = aligned(columns, matrix.element.in_block()), stride = rows * columns;
        if (is_one_by_one()) {
            // The rows are as long as `SetOrgShape` says.
        } else if (source.memory == Hardware::L1) {
            stride = pitch_in_l1(kind_, side, source.k_in_rows, job_.outer[side], job_.k) * padded;
        } else if (matrix.format == CubeFormat::NZ) {
            source.line = aligned(rows, ROWS), stride = source.line * padded;
        } else if (has_heads_side_by_side(matrix.layout)) {
            source.line = axes.d * axes.n * axes.g * (matrix.layout == LayoutMode::SBNGD ? axes.b : 1);
            stride = call_.strides[side] ? call_.strides[side] : matrix.memory == Hardware::UB ? padded : columns;
        } else {
            source.line = columns;
            if (matrix.memory == Hardware::UB) stride = aligned(rows, ROWS) * padded;
            if (call_.strides[side]) stride = call_.strides[side];
        }
        int64_t skipped = matrix.element.bytes(number * stride);
        source.start += skipped, source.bytes -= min(int64_t(source.bytes), skipped);
    }

    // There is a row of biases for each matrix of C.
    void move_to_biases(int product) {
        if (!kind_.config.isBiasBatch) return;
        Axes left = axes_of(tiling_, LEFT), right = axes_of(tiling_, RIGHT);
        Axes all = {max(left.b, right.b), 0, max(left.n, right.n), max(left.g, right.g), 0};
        int64_t number = is_one_by_one() ? product : broadcast(product, result_axes(tiling_), all);
        engine_.operands.sources[BIAS].start += kind_.inputs[BIAS].element.bytes(number * job_.outer[RIGHT]);
    }

    // It follows from the tiling, whatever `SetTail` has said.
    int64_t result_stride() const {
        const MatrixKind& result = kind_.result;
        int in_block = result.element.in_block();
        if (is_one_by_one()) return int64_t(job_.outer[LEFT]) * job_.outer[RIGHT];
        if (has_heads_side_by_side(result.layout))
            return aligned(tiling_.singleCoreN, result.format == CubeFormat::ND_ALIGN ? in_block : 1);
        int unit = result.format == CubeFormat::NZ && result.element.bits == 32 ? ROWS
                   : result.memory == Hardware::GM                              ? 1
                                                                                : in_block;
        return int64_t(tiling_.singleCoreM) * aligned(tiling_.singleCoreN, unit);
    }

    Engine& engine_;
    const Kind& kind_;
    const TCubeTiling& tiling_;
    Job& job_;
    const BatchCall& call_;
};

}  // namespace ascsim::matmul
