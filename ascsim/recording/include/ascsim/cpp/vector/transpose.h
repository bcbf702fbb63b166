// Transposes: of one 16 x 16 matrix, of listed blocks, and between NCHW and NHWC.
#pragma once

#include "ascsim/cpp/vector/back_end.h"

namespace ascsim::vector_unit {

constexpr int LISTED = AscendC::NCHW_CONV_ADDR_LIST_SIZE;

// `block(i)` gives each pointer of a list, which fills two address registers.
template <class Function> void set_addresses(const char* low, const char* high, Function block) {
    decltype(block(0)) blocks[LISTED];
    for (int i = 0; i < LISTED; ++i) blocks[i] = block(i);
    issue("asc_set_va_reg", {member(low), list_of<LISTED / 2>(blocks)});
    issue("asc_set_va_reg", {member(high), list_of<LISTED / 2>(blocks + LISTED / 2)});
}

template <class T, class Dst, class Src>
void transpose_listed(Dst dst_block, Src src_block, const AscendC::TransDataTo5HDParams& params) {
    if (!runs_on_vector()) return;
    set_addresses("VA0", "VA1", dst_block);
    set_addresses("VA2", "VA3", src_block);
    Operand operands[] = {member("VA0"),       member("VA2"),      params.repeatTimes, params.dstRepStride,
                          params.srcRepStride, params.dstHighHalf, params.srcHighHalf};
    issue(Message("asc_transto5hd_b%d", bits_of<T>), operands, sizeof(T) == 1 ? 7 : 5);
}

template <class T> T* in_ub(uint64_t address) { return static_cast<T*>(pointer_at("UB", address)); }

template <class T>
void transpose_images(T* dst, T* src, uint32_t scratch_size, const AscendC::TransposeParamsExt& shape) {
    bool to_nhwc = shape.transposeType == AscendC::TransposeType::TRANSPOSE_NCHW2NHWC;
    uint32_t channels = shape.cSize, pixels = shape.hSize * shape.wSize, image = channels * pixels;
    if (channels == 1) return issue("asc_copy_ub2ub", {dst, src, shape.nSize * image / per_block<T> * BLOCK});
    if (pixels % per_block<T>) {
        fail("alignment", Message("`hSize * wSize` elements must fill blocks of 32 bytes, but they are %u", pixels),
             "pad the images");
    }
    uint32_t needed = (to_nhwc ? channels + 2 : 2 * channels + 1) * (sizeof(T) == 1 ? 1024 : 512);
    if (!IS_950 && scratch_size < needed) {
        report("warning", "out-of-bounds",
               Message("this `Transpose` needs %u bytes of `sharedTmpBuffer`, which has %u", needed, scratch_size),
               "enlarge it: a chip overwrites what follows it");
    }
    for (uint32_t i = 0; i < shape.nSize; ++i) {
        issue("transpose_matrix",
              {dst + i * image, src + i * image, to_nhwc ? channels : pixels, to_nhwc ? pixels : channels});
    }
    barrier(PIPE_V);
}

}  // namespace ascsim::vector_unit

namespace AscendC {

template <class T> void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    using Word = vector_unit::Word<PrimT<T>>;
    if (!ascsim::runs_on_vector()) return;
    ascsim::issue("asc_transpose", {(Word*)ascsim::pointer_of(dst), (Word*)ascsim::pointer_of(src)});
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
               const TransposeParamsExt& shape) {
    if (!ascsim::runs_on_vector()) return;
    TransposeType type = shape.transposeType;
    if (type == TransposeType::TRANSPOSE_NCHW2NHWC || type == TransposeType::TRANSPOSE_NHWC2NCHW) {
        vector_unit::transpose_images(ascsim::pointer_of(dst), ascsim::pointer_of(src), scratch.GetSize(), shape);
    } else if (type == TransposeType::TRANSPOSE_ND2ND_B16 && shape.hSize == 16 && shape.wSize == 16) {
        Transpose(dst, src);
    } else {
        ascsim::report("warning", "constraint", "this `Transpose` does nothing",
                       "use TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW, or TRANSPOSE_ND2ND_B16 on 16 x 16 elements");
    }
}

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16],
                    const TransDataTo5HDParams& params) {
    vector_unit::transpose_listed<PrimT<T>>([&](int i) { return ascsim::pointer_of(dst[i]); },
                                            [&](int i) { return ascsim::pointer_of(src[i]); }, params);
}

template <class T>
void TransDataTo5HD(const uint64_t dst[16], const uint64_t src[16], const TransDataTo5HDParams& params) {
    vector_unit::transpose_listed<T>([&](int i) { return vector_unit::in_ub<T>(dst[i]); },
                                     [&](int i) { return vector_unit::in_ub<T>(src[i]); }, params);
}

// The addresses lie in UB. The call leaves them packed, as the address registers take them.
template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params) {
    if (!ascsim::runs_on_vector()) return;
    uint64_t addresses[2][16];
    for (int list = 0; list < 2; ++list) {
        uint64_t* stored = ascsim::pointer_of(list ? src : dst);
        for (int i = 0; i < 16; ++i) addresses[list][i] = stored[i];
        for (int i = 0; i < 16; ++i) ((uint16_t*)stored)[i] = addresses[list][i] / vector_unit::BLOCK;
    }
    ascsim::set_and_wait(HardEvent::S_V);
    TransDataTo5HD<T>(addresses[0], addresses[1], params);
}

template <class T> void TransDataTo5HDImpl(T* dst[16], T* src[16], const TransDataTo5HDParams& params) {
    vector_unit::transpose_listed<T>([&](int i) { return dst[i]; }, [&](int i) { return src[i]; }, params);
}

template <class T>
void TransDataTo5HDImpl(const uint64_t dst[16], const uint64_t src[16], const TransDataTo5HDParams& params) {
    TransDataTo5HD<T>(dst, src, params);
}

}  // namespace AscendC
