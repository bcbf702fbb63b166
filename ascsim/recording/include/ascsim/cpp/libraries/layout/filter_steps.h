// The steps of `Select` and `DropOut`: through scratch space on A2 and A3, and in registers on the 950.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/layout/sizes.h"

namespace AscendC {

struct DropOutShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

}  // namespace AscendC

namespace ascsim::libraries {

struct MaskedRows {
    uint32_t rows, length, mask_length;

    uint32_t count() const { return rows * length; }
};

#if __NPU_ARCH__ == 3510

template <class T, class U>
void select_rows(const LocalTensor<T>& dst, const LocalTensor<T>& src, T value, const LocalTensor<U>& mask,
                 const LocalTensor<uint8_t>&, MaskedRows shape, bool replaces_unset, bool) {
    using namespace vector_unit;
    using Flag = Unsigned<sizeof(U)>;
    using Lane = Unsigned<wider_size<T, U>>;
    if (shape.mask_length == shape.length) shape = {1, shape.count(), shape.count()};
    VectorFunction scope;
    RegTensor<T> values{Named{"values"}}, scalar{Named{"scalar"}};
    RegTensor<Flag> flags{Named{"flags"}};
    MaskReg kept{Named{"kept"}};
    Reg::Duplicate(scalar, value);
    for (uint32_t row = 0; row < shape.rows; ++row) {
        for (Walk walk(counted(shape.length), sizeof(Lane), narrower_bits<T, U>); walk.next();) {
            walk.load(values, pointer_of(src) + row * shape.length);
            walk.load(flags, (Flag*)pointer_of(mask) + row * shape.mask_length);
            if (replaces_unset) Reg::Compares<Lane, CMPMODE::NE>(kept, as<Lane>(flags), 0, walk.mask);
            if (!replaces_unset) Reg::Compares<Lane, CMPMODE::EQ>(kept, as<Lane>(flags), 0, walk.mask);
            Reg::Select(as<Lane>(values), as<Lane>(values), as<Lane>(scalar), kept);
            walk.store(pointer_of(dst) + row * shape.length, values);
        }
    }
}

template <class T>
void drop_by_bits(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
                  const LocalTensor<uint8_t>&, T factor, MaskedRows shape, bool) {
    using namespace vector_unit;
    VectorFunction scope;
    RegTensor<T> values{Named{"values"}}, factors{Named{"factors"}};
    MaskReg kept{Named{"kept"}};
    Reg::Duplicate(factors, factor);
    for (uint32_t row = 0; row < shape.rows; ++row) {
        for (Walk walk(counted(shape.length), sizeof(T)); walk.next();) {
            load_bits(kept, pointer_of(mask) + row * shape.mask_length, walk.pass, sizeof(T));
            walk.load(values, pointer_of(src) + row * shape.length);
            Reg::Mul(values, values, factors, kept);
            walk.store(pointer_of(dst) + row * shape.length, values);
        }
    }
}

template <class T>
void drop_by_bytes(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
                   const LocalTensor<uint8_t>&, T factor, MaskedRows shape) {
    using namespace vector_unit;
    VectorFunction scope;
    RegTensor<T> values{Named{"values"}}, factors{Named{"factors"}}, weights{Named{"weights"}};
    RegTensor<uint8_t> flags{Named{"flags"}};
    Reg::Duplicate(factors, factor);
    for (uint32_t row = 0; row < shape.rows; ++row) {
        for (Walk walk(counted(shape.length), sizeof(T), 8); walk.next();) {
            walk.load(flags, pointer_of(mask) + row * shape.mask_length);
            walk.load(values, pointer_of(src) + row * shape.length);
            convert(as<half>(weights), flags, walk.mask);
            if constexpr (!std::is_same_v<T, half>) convert(weights, as<half>(weights), walk.mask);
            Reg::Mul(values, weights, values, walk.mask);
            Reg::Mul(values, factors, values, walk.mask);
            walk.store(pointer_of(dst) + row * shape.length, values);
        }
    }
}

#else

// Moves the first `kept` elements of each row of a mask together.
template <class U>
void drop_padding(const LocalTensor<U>& to, const LocalTensor<U>& mask, MaskedRows shape, uint32_t kept) {
    if (kept == shape.mask_length) return;
    copy_strided(pointer_of(to), pointer_of(mask), {{shape.rows, kept, shape.mask_length}, {kept, 1, 1}});
    barrier(PIPE_V);
}

// `Select` with a scalar takes it from the comparison register.
template <class T> void set_scalar_of_select(const LocalTensor<T>& scratch, T value) {
    Duplicate(scratch, value, vector_unit::lanes_of<T>);
    barrier(PIPE_V);
    SetCmpMask(scratch);
    barrier(PIPE_V);
}

template <class T>
void select_or_scalar(const LocalTensor<T>& dst, const LocalTensor<uint8_t>& bits, const LocalTensor<T>& src,
                      uint32_t count) {
    vector_unit::under_mask(vector_unit::counted(count), [&] { Select(dst, bits, src, 1, BinaryRepeatParams()); });
    barrier(PIPE_V);
}

template <class T, class U>
void select_rows(const LocalTensor<T>& dst, const LocalTensor<T>& src, T value, LocalTensor<U> mask,
                 const LocalTensor<uint8_t>& scratch, MaskedRows shape, bool replaces_unset, bool reuses_mask) {
    uint32_t count = src.GetSize();
    if (count != shape.count()) {
        report(
            "warning", "constraint",
            Message("this `Select` works on all %u elements of its source, but its shape has %u", count, shape.count()),
            "call `SetSize` on the source");
    }
    bool copies_mask = !reuses_mask && shape.mask_length != shape.length;
    uint32_t copy = copies_mask ? AlignUp(count * sizeof(U), ONE_BLK_SIZE) : 0;
    ScratchSizes sizes{LEAST_SELECT_SCRATCH + copy, select_scratch(count) + copy};
    use_scratch("Select", scratch, sizes, "GetSelectMaxMinTmpSize",
                {{"dst", dst, count}, {"src", src, count}, {"mask", mask, shape.rows * shape.mask_length}});
    barrier(PIPE_V);
    set_scalar_of_select(scratch.ReinterpretCast<T>(), value);
    drop_padding(copies_mask ? scratch.ReinterpretCast<U>() : mask, mask, shape, shape.length);
    if (copies_mask) mask = scratch.ReinterpretCast<U>();

    // The mask is compared with 0 as half. Words are read as floats, and rounded so that only zeros become 0.
    using Flag = std::conditional_t<sizeof(U) == 1, uint8_t, std::conditional_t<sizeof(U) == 2, int16_t, float>>;
    constexpr uint32_t LANES = vector_unit::lanes_of<half>;
    LocalTensor<uint8_t> bits = scratch[copy];
    LocalTensor<half> flags = bits.ReinterpretCast<half>();
    uint32_t piece = Std::min(flags.GetSize() / LANES, uint32_t(MAX_REPEAT_TIMES)) * LANES;
    for (uint32_t at = 0; at < count; at += piece) {
        uint32_t length = Std::min(piece, count - at);
        Cast(flags, mask[at].template ReinterpretCast<Flag>(),
             sizeof(U) == 4 ? RoundMode::CAST_ODD : RoundMode::CAST_NONE, length);
        barrier(PIPE_V);
        Compares(bits, flags, half(0), replaces_unset ? CMPMODE::NE : CMPMODE::EQ, AlignUp(length, LANES));
        barrier(PIPE_V);
        select_or_scalar(dst[at], bits, src[at], length);
    }
    overwrite_scratch(scratch, sizes.most);
}

// Without `sets_zero`, an earlier call has put the 0 for dropped elements into the comparison register.
template <class T>
void drop_by_bits(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
                  const LocalTensor<uint8_t>& scratch, T factor, MaskedRows shape, bool sets_zero) {
    if (sets_zero) {
        use_scratch("DropOut", scratch, {ONE_REPEAT_BYTE_SIZE}, "GetDropOutMaxMinTmpSize",
                    {{"src", src, shape.count()}, {"mask", mask, shape.rows * shape.mask_length}});
        set_scalar_of_select(scratch.ReinterpretCast<int16_t>(), int16_t(0));
    }
    drop_padding(mask, mask, shape, DivCeil(shape.length, 8));
    select_or_scalar(dst, mask, src, shape.count());
    Muls(dst, dst, factor, shape.count());
    barrier(PIPE_V);
}

template <class T>
void drop_by_bytes(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
                   const LocalTensor<uint8_t>& scratch, T factor, MaskedRows shape) {
    constexpr uint32_t PER_ELEMENT = sizeof(T) == 4 ? 6 : 2;  // the mask as half, and then as float
    uint32_t count = shape.count(), most = AlignUp(count, 32) * PER_ELEMENT;
    use_scratch("DropOut", scratch, {32 * PER_ELEMENT, most}, "GetDropOutMaxMinTmpSize",
                {{"dst", dst, count}, {"src", src, count}, {"mask", mask, shape.rows * shape.mask_length}});
    drop_padding(mask, mask, shape, shape.length);
    uint32_t piece = Std::min(scratch.GetSize(), most) / PER_ELEMENT / 32 * 32;
    LocalTensor<half> flags = scratch.ReinterpretCast<half>();
    LocalTensor<T> weights = flags[sizeof(T) == 4 ? piece : 0].template ReinterpretCast<T>();
    for (uint32_t at = 0; at < count; at += piece) {
        uint32_t length = Std::min(piece, count - at);
        Cast(flags, mask[at], RoundMode::CAST_NONE, length);
        barrier(PIPE_V);
        if constexpr (sizeof(T) == 4) Cast(weights, flags, RoundMode::CAST_NONE, length), barrier(PIPE_V);
        Mul(dst[at], weights, src[at], length);
        barrier(PIPE_V);
        Muls(dst[at], dst[at], factor, length);
        barrier(PIPE_V);
    }
    overwrite_scratch(scratch, most);
}

#endif

}  // namespace ascsim::libraries
