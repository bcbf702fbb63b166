// Padding the rows of a matrix to whole blocks, and taking the padding out again.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/layout/sizes.h"
#include "ascsim/cpp/tiling/structs/layout.h"

namespace AscendC {

struct PadParams {
    PadParams() = default;
    PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}

    uint16_t leftPad = 0, rightPad = 0;
    int32_t padValue = 0;
};

struct UnPadParams {
    UnPadParams() = default;
    UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

    uint16_t leftPad = 0, rightPad = 0;
};

}  // namespace AscendC

namespace ascsim::libraries {

template <class T> void check_padded_type(const char* call) {
    if (!SupportType<T, int16_t, uint16_t, half, int32_t, uint32_t, float>()) no_such_types(call, type_name<T>());
}

inline void warn_of_left_pad(const char* message, uint16_t left) {
    if (left) report("warning", "constraint", message, "set `leftPad` to 0");
}

// The rows keep their length. The padding replaces what follows their valid elements.
template <class T>
void pad_whole_blocks(const LocalTensor<T>& dst, const LocalTensor<T>& src, PadParams pad, const PadTiling& tiling) {
    uint32_t rows = tiling.srcHeight, width = tiling.srcWidth, valid = tiling.srcOriWidth;
    warn_of_left_pad("`Pad` ignores `leftPad` where the rows are whole blocks", pad.leftPad);
    require(valid + pad.rightPad <= width && (!pad.rightPad || (width - valid) * sizeof(T) <= ONE_BLK_SIZE),
            "constraint", "the padding must lie in a row's last block, but %u elements follow %u of %u", pad.rightPad,
            valid, width);
    Used results("dst", dst, rows * width), source("src", src, rows * width);
    require_aligned("Pad", {results, source});
    require_same_or_apart("Pad", results, {source});
    copy_strided(pointer_of(dst), pointer_of(src), {{rows * width, 1, 1}});
    barrier(PIPE_V);
    fill_strided(pointer_of(dst) + valid, T(pad.padValue), {{rows, width}, {pad.rightPad, 1}});
    uint64_t lanes = (uint64_t(1) << pad.rightPad) - 1;
    if (!IS_950) SetVectorMask<T>(0, lanes << valid % vector_unit::per_block<T>);  // the mask of the fill stays set
}

template <class T>
void pad_to_whole_blocks(const LocalTensor<T>& dst, const LocalTensor<T>& src, PadParams pad, const PadTiling& tiling,
                         const LocalTensor<uint8_t>& scratch) {
    uint32_t rows = tiling.srcHeight, width = tiling.srcWidth, padded = pad.leftPad + width + pad.rightPad;
    uint32_t whole = AlignUp(width, vector_unit::per_block<T>);
    require(padded == whole || (IS_950 && padded < whole), "constraint",
            "`Pad` must bring a row of %u elements to %u, but brings it to %u", width, whole, padded);
    Used results("dst", dst, rows * padded), source("src", src, rows * width);
    require_aligned_and_apart("Pad", results, source);
    if (!IS_950) {
        require(tiling.tmpBuffer1BlockNum, "constraint", "this tiling was made for less than 1024 bytes of scratch");
        uint32_t bytes = tiling.tmpBuffer1BlockNum * pad_scratch(0).least;
        use_scratch("Pad", scratch, {Std::min(bytes, bytes / 2 + AlignUp(padded, SIDE) * ONE_BLK_SIZE), bytes},
                    "GetPadMaxMinTmpSize", {results, source});
    }
    barrier(PIPE_V);
    T *to = pointer_of(dst), value = T(pad.padValue);
    copy_strided(to + pad.leftPad, pointer_of(src), {{rows, padded, width}, {width, 1, 1}});
    fill_strided(to, value, {{rows, padded}, {pad.leftPad, 1}});
    fill_strided(to + pad.leftPad + width, value, {{rows, padded}, {pad.rightPad, 1}});
    if (!IS_950) SetVectorMask<T>(vector_unit::per_block<T>);
}

}  // namespace ascsim::libraries

namespace AscendC {

template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& padParams,
         const LocalTensor<uint8_t>& sharedTmpBuffer, const PadTiling& tiling) {
    using namespace ascsim::libraries;
    if (!ascsim::runs_on_vector()) return;
    check_padded_type<T>("Pad");
    if (tiling.srcWidth * sizeof(T) % ONE_BLK_SIZE == 0) return pad_whole_blocks(dst, src, padParams, tiling);
    pad_to_whole_blocks(dst, src, padParams, tiling, sharedTmpBuffer);
}

template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& padParams, const PadTiling& tiling) {
    Pad(dst, src, padParams, ascsim::libraries::stack_on_a2(), tiling);
}

template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& unPadParams,
           const UnPadTiling& tiling) {
    using namespace ascsim::libraries;
    if (!ascsim::runs_on_vector()) return;
    check_padded_type<T>("UnPad");
    uint32_t rows = tiling.srcHeight, width = tiling.srcWidth, kept = width - unPadParams.rightPad;
    require(width * sizeof(T) % ONE_BLK_SIZE == 0, "alignment",
            "the rows of `UnPad` must be whole blocks of 32 bytes, but have %u elements", width);
    require(unPadParams.rightPad <= width, "range", "`rightPad` is %u, but a row has only %u elements",
            unPadParams.rightPad, width);
    warn_of_left_pad("`UnPad` ignores `leftPad`", unPadParams.leftPad);
    Used results("dst", dst, rows * kept), source("src", src, rows * width);
    require_aligned("UnPad", {results, source});
    require_same_or_apart("UnPad", results, {source});
    copy_strided(ascsim::pointer_of(dst), ascsim::pointer_of(src), {{rows, kept, width}, {kept, 1, 1}});
    leave_full_mask();
}

template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& unPadParams,
           const LocalTensor<uint8_t>&, const UnPadTiling& tiling) {
    UnPad(dst, src, unPadParams, tiling);
}

}  // namespace AscendC
