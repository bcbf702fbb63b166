// Broadcasts, padding, selection and transposes: what the kernel side and the host side share.
#pragma once

#include "ascsim/cpp/libraries/scratch_sizes.h"

namespace AscendC {

struct TransDataConfig {
    DataFormat srcFormat, dstFormat;
};

}  // namespace AscendC

namespace ascsim::libraries {

constexpr uint32_t SIDE = 16, FRACTAL = SIDE * SIDE;  // of the squares that the NZ format is made of

// For `Broadcast` on A2 and A3, from `count` elements to a matrix. Bytes are broadcast as half.
constexpr ScratchSizes broadcast_scratch(uint32_t count, uint32_t rows, uint32_t columns, uint32_t size,
                                         bool along_rows) {
    uint32_t as_half = size == 1 ? 2 * (AlignUp(count, 16) + AlignUp(rows * columns, 16)) : 0;
    if (count == rows * columns || count == 1) return {as_half};
    if (!along_rows) return {as_half + ONE_BLK_SIZE};
    uint32_t row_bytes = columns * (size == 1 ? 2 : size), rows_at_once = size == 4 ? 8 : 16;
    uint32_t padded_row = row_bytes % ONE_BLK_SIZE ? AlignUp(row_bytes, ONE_BLK_SIZE) : 0;
    return {as_half + rows_at_once * (ONE_BLK_SIZE + padded_row),
            as_half + AlignUp(rows, 8) * ONE_BLK_SIZE + rows * padded_row};
}

// For `Pad` on A2 and A3, of rows that are not whole blocks: each element becomes a block, twice over.
constexpr ScratchSizes pad_scratch(uint32_t count) {
    return {2 * SIDE * ONE_BLK_SIZE, 2 * AlignUp(count, SIDE) * ONE_BLK_SIZE};
}

// `type` is a `TransposeType`, and `rows` the third extent of the shape.
constexpr ScratchSizes transpose_scratch(uint32_t type, uint32_t rows, uint32_t size) {
    if (type == 1 || type == 2) return {FRACTAL * size, AlignUp(rows, SIDE) * SIDE * size};
    return {type >= 3 && type <= 6 ? 2 * FRACTAL * size : 0};
}

struct Ncdhw {
    uint32_t n, c, d, h, w;
};

constexpr bool is_trans_data_pair(AscendC::TransDataConfig config) {
    using AscendC::DataFormat;
    DataFormat other = config.srcFormat == DataFormat::NCDHW ? config.dstFormat : config.srcFormat;
    bool has_plain_side = config.srcFormat == DataFormat::NCDHW || config.dstFormat == DataFormat::NCDHW;
    return has_plain_side && (other == DataFormat::NDC1HWC0 || other == DataFormat::FRACTAL_Z_3D);
}

// For `TransData`, whose elements have 2 bytes.
constexpr ScratchSizes trans_data_scratch(AscendC::TransDataConfig config, Ncdhw shape) {
    using AscendC::DataFormat;
    uint32_t channel = 2 * shape.d * AlignUp(shape.h * shape.w, SIDE), image = channel * AlignUp(shape.c, SIDE);
    uint32_t images = AlignUp(shape.n, SIDE);
    if (config.dstFormat == DataFormat::NDC1HWC0) return {channel + image};
    if (config.srcFormat == DataFormat::NDC1HWC0) return {image + 2 * FRACTAL};
    if (config.srcFormat == DataFormat::FRACTAL_Z_3D)
        return {images * image * (shape.n % SIDE || shape.c % SIDE ? 2 : 1)};
    uint32_t zeros_for_images = shape.c * channel, zeros_for_channels = 2 * shape.d * shape.h * shape.w * images;
    return {images * image + (zeros_for_images > zeros_for_channels ? zeros_for_images : zeros_for_channels)};
}

constexpr uint32_t LEAST_SELECT_SCRATCH = 1024;

// For `Select` with a mask of bytes on A2 and A3, which holds so many of its elements as half at a time.
constexpr uint32_t select_scratch(uint32_t count) {
    uint32_t bytes = 2 * AlignUp(count, 32) + 512;
    return bytes > LEAST_SELECT_SCRATCH ? bytes : LEAST_SELECT_SCRATCH;
}

}  // namespace ascsim::libraries
