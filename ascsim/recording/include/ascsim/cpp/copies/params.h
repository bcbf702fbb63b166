// The parameters of `DataCopy` and `DataCopyPad` that describe bursts and their padding.
#pragma once

#pragma ascsim uses pad_t

#include "ascsim/cpp/framework/rules.h"

namespace AscendC {

// `DataCopy` counts the length and the gaps in blocks of 32 bytes. `DataCopyPad` counts the length, and the gap in
// global memory, in bytes. In spite of its older name, a "stride" is the gap between one burst and the next.
struct DataCopyParams {
    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcGap = 0, srcStride;
    };
    union {
        uint16_t dstGap = 0, dstStride;
    };

    DataCopyParams() {}
    DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
        : blockCount(count), blockLen(length), srcGap(src_gap), dstGap(dst_gap) {}
};

struct DataCopyExtParams {
    using Gap = std::conditional_t<ascsim::IS_950, int64_t, uint32_t>;  // on the 950, sources may overlap

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Gap srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;

    DataCopyExtParams() {}
    DataCopyExtParams(uint16_t count, uint32_t length, Gap src_gap, Gap dst_gap, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}
};

template <class T> struct DataCopyPadExtParams {
    // A type without arithmetic is given by its bits.
    using TYPE = std::conditional_t<sizeof(T) == 1 && !std::is_integral_v<T>, uint8_t, T>;

    bool isPad = false;  // whether the copy sets the value first; if not, that of `SetPadValue` holds
    uint8_t leftPadding = 0, rightPadding = 0;
    TYPE paddingValue{};

    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool sets_value, uint8_t left, uint8_t right, T value)
        : isPad(sets_value), leftPadding(left), rightPadding(right) {
        __builtin_memcpy(static_cast<void*>(&paddingValue), &value, sizeof value);
    }
    template <class Bits, std::enable_if_t<std::is_integral_v<Bits> && !std::is_convertible_v<Bits, T>, int> = 0>
    DataCopyPadExtParams(bool sets_value, uint8_t left, uint8_t right, Bits value)
        : isPad(sets_value), leftPadding(left), rightPadding(right), paddingValue(value) {}
};

// Its value is the bits of an element, whatever the tensors' type.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

// On the 950, `Compact` bursts follow each other on the chip without being filled up to whole blocks.
enum class PaddingMode : uint8_t { Normal, Compact };

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE,
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// These are for older chips. A2, A3 and the 950 accept them, and read none.
struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = pad_t::PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;

    DataCopyEnhancedParams() {}
    DataCopyEnhancedParams(BlockMode blocks, DeqScale scaling, uint64_t scale, uint8_t store_mode, bool relu,
                           pad_t padding, uint64_t pad_value)
        : blockMode(blocks),
          deqScale(scaling),
          deqValue(scale),
          sidStoreMode(store_mode),
          isRelu(relu),
          padMode(padding),
          padValue(pad_value) {}
};

}  // namespace AscendC
