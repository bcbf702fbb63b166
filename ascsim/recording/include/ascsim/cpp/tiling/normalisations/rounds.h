// How the normalisations' tilings divide rows into rounds that fit the scratch space.
#pragma once

#include <algorithm>
#include <vector>

#include "ascsim/cpp/libraries/normalisations/sizes.h"
#include "ascsim/cpp/tiling/shapes.h"

namespace ascsim::normalisations {

// `axes` names those that a call's shape must have.
inline std::vector<uint32_t> extents_of(const AscendC::TensorShape& shape, size_t rank, const char* axes) {
    std::vector<int64_t> extents = shape.GetDims();
    if (extents.size() < rank || shape.GetShapeSize() < 0) {
        fail("range", Message("this shape must be %s, but it has %zu axes, or a negative one", axes, extents.size()));
    }
    return {extents.begin(), extents.end()};
}

struct Layers {
    uint32_t batches, sequence, columns, original_columns;

    // Some functions take the columns without padding as a fourth axis, and others from a second shape.
    explicit Layers(const AscendC::TensorShape& shape, size_t rank = 3) {
        std::vector<uint32_t> extents = extents_of(shape, rank, rank == 3 ? "[B, S, H]" : "[B, S, H, original H]");
        batches = extents[0], sequence = extents[1], columns = extents[2], original_columns = extents[rank - 1];
    }

    uint32_t rows() const { return batches * sequence; }
    bool is_basic_block() const { return rows() % 8 == 0 && columns % 64 == 0 && columns < 2048; }

    // Returns whether this is `original` with its rows padded to whole blocks.
    bool take_original(const AscendC::TensorShape& original, uint32_t size) {
        if (original.GetDimNum() != 3) return false;
        Layers given(original);
        original_columns = given.columns;
        return given.batches == batches && given.sequence == sequence && given.columns > 0 &&
               given.columns <= columns && columns % block_elements(size) == 0;
    }

    template <class Tiling> void describe(Tiling& tiling) const {
        tiling.bLength = batches, tiling.sLength = sequence;
        tiling.hLength = columns, tiling.originalHLength = original_columns;
    }
};

// The scratch space starts with `reserved` floats, and then has `copies` buffers for the rows of a round.
struct Rounds {
    uint32_t rows, columns, floats, reserved, copies, rows_each = 0;

    Rounds(uint32_t rows, uint32_t columns, uint32_t bytes, uint32_t reserved, uint32_t copies)
        : rows(rows), columns(columns), floats(bytes / sizeof(float)), reserved(reserved), copies(copies) {
        if (columns && floats > reserved) rows_each = std::min(rows, (floats - reserved) / copies / columns);
    }

    void keep_whole_eights() {
        if (rows_each > 8) rows_each -= rows_each % 8;
    }

    uint32_t size() const { return rows_each * columns; }
    uint32_t count() const { return rows / rows_each; }
    uint32_t tail_rows() const { return rows % rows_each; }
    uint32_t tail_size() const { return tail_rows() * columns; }

    template <class Tiling> void describe_buffers(Tiling& tiling) const {
        tiling.tmpBufSize = floats, tiling.oneTmpSize = size(), tiling.firstTmpStartPos = reserved;
        tiling.secondTmpStartPos = reserved + size(), tiling.thirdTmpStartPos = reserved + 2 * size();
        tiling.meanVarSize = rows, tiling.loopRound = count(), tiling.inputTailSize = tail_size();
        tiling.meanVarTailSize = tail_rows(), tiling.meanVarTailPos = rows - tail_rows();
    }

    template <class Tiling> void describe(Tiling& tiling) const {
        describe_buffers(tiling);
        tiling.inputXSize = rows * columns, tiling.numberOfTmpBuf = copies, tiling.varianceTmpSize = whole_blocks(rows);
        tiling.inputRoundSize = size(), tiling.inputTailPos = count() * size(), tiling.meanVarRoundSize = rows_each;
    }

    template <class Tiling> void describe_with_moments(Tiling& tiling) const {
        describe(tiling);
        tiling.meanTmpPos = 0, tiling.meanTmpSize = tiling.varianceTmpPos = whole_blocks(rows);
        tiling.bshCurLength = size(), tiling.bsCurLength = rows_each;
    }
};

// Means and variances of halves are first kept as floats.
inline Rounds rounds_with_moments(uint32_t rows, uint32_t columns, uint32_t bytes, uint32_t size, bool reuses_source) {
    return {rows, columns, bytes, size == 4 ? 0 : 2 * whole_blocks(rows), row_copies(size, reuses_source)};
}

}  // namespace ascsim::normalisations
