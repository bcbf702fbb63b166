// Replacing or dropping the elements of a matrix by a mask, whose rows may be padded: `Select` and `DropOut`.
#pragma once

#include "ascsim/cpp/libraries/layout/filter_steps.h"

namespace AscendC {

constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2, DROPOUT_MODE_BIT_ALIGN = 3,
                   DROPOUT_MODE_BIT_MISALIGN = 4;

}  // namespace AscendC

namespace ascsim::libraries {

// Stores `value` where the mask is set, or with `replaces_unset` where it is not. Other elements are those of `src`.
template <bool reuses_mask, class T, class U>
void select_by_bytes(const LocalTensor<T>& dst, const LocalTensor<T>& src, T value, const LocalTensor<U>& mask,
                     const LocalTensor<uint8_t>& scratch, const SelectWithBytesMaskShapeInfo& info,
                     bool replaces_unset) {
    static_assert(SupportType<T, half, float>(), "this `Select` takes half or float");
    static_assert(std::is_integral_v<U> && sizeof(U) <= 4, "the mask of this `Select` has integers of up to 32 bits");
    if (!runs_on_vector()) return;
    MaskedRows shape{info.firstAxis, info.srcLastAxis, info.maskLastAxis};
    require(shape.mask_length >= shape.length, "constraint",
            "`maskLastAxis` is %u, which is less than `srcLastAxis`, %u", shape.mask_length, shape.length);
    if (shape.rows > 1 && (IS_950 || shape.mask_length != shape.length)) {
        require(shape.mask_length * sizeof(U) % ONE_BLK_SIZE == 0 && shape.length * sizeof(T) % ONE_BLK_SIZE == 0,
                "alignment", "rows must be whole blocks of 32 bytes, but `srcLastAxis` is %u and `maskLastAxis` %u",
                shape.length, shape.mask_length);
    }
    require_same_or_apart("Select", {"dst", dst, shape.count()}, {{"src", src, shape.count()}});
    select_rows(dst, src, value, mask, scratch, shape, replaces_unset, reuses_mask);
}

}  // namespace ascsim::libraries

namespace AscendC {

#define ASCSIM_SELECT_BY_BYTES(NAME)                                                                            \
    template <class T, class U, bool isReuseMask = true>                                                        \
    void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src0, PrimT<T> src1, const LocalTensor<U>& mask, \
              const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {          \
        ascsim::libraries::select_by_bytes<isReuseMask>(dst, src0, src1, mask, sharedTmpBuffer, info, false);   \
    }                                                                                                           \
    template <class T, class U, bool isReuseMask = true>                                                        \
    void NAME(const LocalTensor<T>& dst, PrimT<T> src0, const LocalTensor<T>& src1, const LocalTensor<U>& mask, \
              const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {          \
        ascsim::libraries::select_by_bytes<isReuseMask>(dst, src1, src0, mask, sharedTmpBuffer, info, true);    \
    }
ASCSIM_SELECT_BY_BYTES(Select)
ASCSIM_SELECT_BY_BYTES(SelectWithBytesMask)
#undef ASCSIM_SELECT_BY_BYTES

template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
             const LocalTensor<uint8_t>& sharedTmpBuffer, float keepProb, const DropOutShapeInfo& info) {
    using namespace ascsim::libraries;
    static_assert(dropOutMode <= DROPOUT_MODE_BIT_MISALIGN, "`dropOutMode` is 0 to 4");
    static_assert(SupportType<T, half, bfloat16_t, float>(), "`DropOut` takes half, bfloat16_t or float");
    if (!ascsim::runs_on_vector()) return;
    if (!ascsim::IS_950 && SupportType<T, bfloat16_t>()) no_such_types("DropOut", "bfloat16_t");
    if (!(keepProb > 0 && keepProb <= 1)) {
        ascsim::report("warning", "range", ascsim::Message("`keepProb` is %g, which is no probability", keepProb));
    }
    MaskedRows shape{info.firstAxis, info.srcLastAxis, info.maskLastAxis};
    bool by_bits = dropOutMode ? dropOutMode >= DROPOUT_MODE_BIT_ALIGN : shape.length > shape.mask_length;
    uint32_t per_byte = by_bits ? 8 : 1;
    bool is_padded = dropOutMode ? dropOutMode == DROPOUT_MODE_BYTE_MISALIGN || dropOutMode == DROPOUT_MODE_BIT_MISALIGN
                                 : shape.length != shape.mask_length * per_byte;
    if (!is_padded || shape.rows == 1) {
        shape = {1, shape.count(), DivCeil(shape.count(), per_byte)};
    } else {
        require(shape.mask_length * per_byte >= shape.length, "constraint",
                "a mask's row of %u bytes is too short for %u elements", shape.mask_length, shape.length);
        require(ascsim::IS_950 || (shape.mask_length % ONE_BLK_SIZE == 0 && shape.length % (2 * per_byte) == 0),
                "alignment",
                "a padded mask has rows of whole blocks, of which an even number of bytes count; "
                "but `maskLastAxis` is %u and `srcLastAxis` %u",
                shape.mask_length, shape.length);
    }
    require_same_or_apart("DropOut", {"dst", dst, shape.count()}, {{"src", src, shape.count()}});
    if (by_bits) return drop_by_bits(dst, src, mask, sharedTmpBuffer, T(1 / keepProb), shape, !isInitBitMode);
    drop_by_bytes(dst, src, mask, sharedTmpBuffer, T(1 / keepProb), shape);
}

template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask, float keepProb,
             const DropOutShapeInfo& info) {
    DropOut<T, isInitBitMode, dropOutMode>(dst, src, mask, ascsim::libraries::stack_on_a2(), keepProb, info);
}

}  // namespace AscendC
