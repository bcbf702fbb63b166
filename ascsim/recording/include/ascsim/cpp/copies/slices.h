// `DataCopy` of a slice of a tensor with several dimensions.
#pragma once

#include "ascsim/cpp/copies/blocks.h"

namespace AscendC {

// What a slice takes of one dimension, the innermost first. There it takes bursts of `burstLen` blocks, and of the
// other dimensions single indices. `stride` is the gap between two of them, and `endIndex` the last index that it
// takes.
struct SliceInfo {
    uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32;
    uint32_t shapeValue = 0;  // the dimension's length; with 0, the tensors' ShapeInfo gives it

    SliceInfo() {}
    SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t length = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(length) {}
};

}  // namespace AscendC

namespace ascsim::copies {

// One end of the copy. Each of its rows, along the innermost dimension, takes one instruction.
struct Slice {
    const AscendC::SliceInfo* dimensions;
    uint32_t rank;
    AscendC::ShapeInfo whole;

    template <class Tensor>
    Slice(const Tensor& tensor, const AscendC::SliceInfo* dimensions, uint32_t rank, bool has_lengths)
        : dimensions(dimensions), rank(rank), whole(tensor.GetShapeInfo()) {
        if (rank < 1 || rank > AscendC::K_MAX_DIM) fail("range", Message("`dimValue` must be 1 to 8, found %u", rank));
        for (uint32_t i = 0; i < rank; ++i) {
            if (has_lengths) whole.shape[i] = dimensions[i].shapeValue;
            uint32_t first = dimensions[i].startIndex, last = dimensions[i].endIndex;
            if (first > last || (i + 1 < rank && last > whole.shape[i])) {
                fail("range",
                     Message("dimension %u of a slice goes from %u to %u, and has a length of %u", i, first, last,
                             whole.shape[i]),
                     "give each length as `shapeValue`, or with SetShapeInfo");
            }
        }
    }

    // How many runs of so many elements it takes along a dimension.
    uint32_t runs(uint32_t dimension, uint32_t elements = 1) const {
        const AscendC::SliceInfo& slice = dimensions[dimension];
        return (uint64_t(slice.endIndex) - slice.startIndex + 1 + slice.stride) / (uint64_t(elements) + slice.stride);
    }

    uint64_t rows() const {
        uint64_t count = 1;
        for (uint32_t i = 1; i < rank; ++i) count *= runs(i);
        return count;
    }

    uint64_t start_of(uint64_t row) const {
        uint64_t start = dimensions[0].startIndex, step = 1;
        for (uint32_t i = 1; i < rank; row /= runs(i++)) {
            step *= whole.shape[i - 1];
            start += step * (dimensions[i].startIndex + row % runs(i) * (dimensions[i].stride + 1));
        }
        return start;
    }
};

template <class Dst, class Src>
void copy_slice(const Dst& dst, const Src& src, const AscendC::SliceInfo* targets, const AscendC::SliceInfo* sources,
                uint32_t rank) {
    using T = typename Src::PrimType;
    Route route = route_of(dst, src);
    bool is_load = route.is(Hardware::GM, Hardware::UB), has_lengths = sources[0].shapeValue;
    if (!is_load && !route.is(Hardware::UB, Hardware::GM)) no_route("DataCopy with SliceInfo", route);
    if (!runs_on_vector()) return;
    Slice to(dst, targets, rank, has_lengths), from(src, sources, rank, has_lengths);
    uint32_t length = sources[0].burstLen * BLOCK;
    if (!length || targets[0].burstLen != sources[0].burstLen || to.rows() < from.rows()) {
        fail("constraint", "the target's slice does not fit the source's",
             "give both the same `burstLen`, above 0, and the same number of rows");
    }
    uint32_t src_gap = sources[0].stride * sizeof(T), dst_gap = targets[0].stride * sizeof(T);
    uint32_t count = from.runs(0, length / sizeof(T)), &gap_in_ub = is_load ? dst_gap : src_gap;
    if (count > 1 && gap_in_ub % BLOCK) {
        report("warning", "alignment", Message("a slice's `stride` in UB is rounded down from %u bytes", gap_in_ub),
               "use whole blocks of 32 bytes");
    }
    gap_in_ub /= BLOCK;
    DataCopyExtParams bursts(count, length, src_gap, dst_gap, 0);
    for (uint64_t row = 0; row < from.rows(); ++row) {
        Operand target = carried(pointer_of(dst) + to.start_of(row));
        Operand source = carried(pointer_of(src) + from.start_of(row));
        if (is_load) {
            load_padded(Hardware::UB, target, source, bursts, {});
        } else {
            store_padded(Hardware::UB, target, source, bursts);
        }
    }
}

}  // namespace ascsim::copies

namespace AscendC {

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo targets[],
              const SliceInfo sources[], uint32_t rank = 1) {
    ascsim::copies::copy_slice(dst, src, targets, sources, rank);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo targets[],
              const SliceInfo sources[], uint32_t rank = 1) {
    ascsim::copies::copy_slice(dst, src, targets, sources, rank);
}

}  // namespace AscendC
