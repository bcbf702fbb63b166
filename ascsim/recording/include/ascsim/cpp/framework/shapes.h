// What a tensor can say about its shape. No call reads it, unless its page says so.
#pragma once

#include "ascsim/cpp/framework/constants.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

#define ASCENDC_SHAPE(rank, ...) rank, std::initializer_list<uint32_t>{__VA_ARGS__}.begin()

namespace AscendC {

constexpr int32_t K_MAX_DIM = 8;

struct ShapeInfo {
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[K_MAX_DIM] = {}, originalShape[K_MAX_DIM] = {};
    DataFormat dataFormat = DataFormat::ND;

    ShapeInfo() = default;
    ShapeInfo(uint8_t rank, const uint32_t lengths[], DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, lengths, rank, lengths, format) {}
    ShapeInfo(uint8_t rank, const uint32_t lengths[], uint8_t original_rank, const uint32_t original_lengths[],
              DataFormat format)
        : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
        if (rank > K_MAX_DIM || original_rank > K_MAX_DIM) ascsim::fail("range", "a shape has at most 8 dimensions");
        for (int i = 0; i < rank; ++i) shape[i] = lengths[i];
        for (int i = 0; i < original_rank; ++i) originalShape[i] = original_lengths[i];
    }
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
    uint64_t count = 1;
    for (int i = 0; i < info.shapeDim; ++i) count *= info.shape[i];
    return count;
}

}  // namespace AscendC

namespace ascsim {

// The base of a tensor of T. layouts.h has the one for a TensorTrait.
template <class T> class Shaped {
public:
    void SetShapeInfo(const AscendC::ShapeInfo& info) { info_ = info; }
    AscendC::ShapeInfo GetShapeInfo() const { return info_; }

private:
    AscendC::ShapeInfo info_;
};

}  // namespace ascsim
