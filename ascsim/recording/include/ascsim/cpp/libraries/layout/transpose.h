// The transposes that take a tiling: between the heads and the tokens of attention, and of plain arrays.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/layout/sizes.h"
#include "ascsim/cpp/tiling/structs/layout.h"

namespace ascsim::libraries {

// A matrix of whole fractals, row by row or in the NZ format.
struct FractalMatrix {
    uint32_t rows, columns;
    bool is_nz;

    uint32_t size() const { return rows * columns; }
    uint32_t row_stride() const { return is_nz ? SIDE : columns; }
    uint32_t fractal_stride() const { return is_nz ? rows * SIDE : SIDE; }
    uint32_t column(uint32_t index) const { return index / SIDE * fractal_stride() + index % SIDE; }
};

template <class T>
void begin_transpose(const LocalTensor<T>& dst, uint32_t dst_count, const LocalTensor<T>& src, uint32_t src_count,
                     const LocalTensor<uint8_t>& scratch = {}, ScratchSizes sizes = {}) {
    Used results("dst", dst, dst_count), source("src", src, src_count);
    require_aligned_and_apart("Transpose", results, source);
    use_scratch("Transpose", scratch, sizes, "GetTransposeMaxMinTmpSize", {results, source});
    if (sizes.most) barrier(PIPE_V);
}

// From [batch, head, token, width] with matrices in NZ, to [batch, token, head, width].
template <class T>
void swap_heads_and_tokens(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
                           bool to_nz, const ConfusionTransposeTiling& tiling) {
    uint32_t batches = tiling.param1, heads = tiling.param2, width = tiling.param3, tokens = tiling.param4;
    FractalMatrix from{tokens, width, true}, to{heads, width, to_nz};
    uint32_t batch = heads * from.size(), piece = tiling.param6 * sizeof(T);
    require(piece, "constraint", "this tiling was made for less scratch space than one fractal");
    uint32_t used = Std::min(piece, transpose_scratch(1, tokens, sizeof(T)).most);
    begin_transpose(dst, batches * batch, src, batches * batch, scratch, {used, piece});
    copy_strided(pointer_of(dst), pointer_of(src),
                 {{batches, batch, batch},
                  {heads, to.row_stride(), from.size()},
                  {width / SIDE, to.fractal_stride(), from.fractal_stride()},
                  {tokens, to.size(), SIDE},
                  {SIDE, 1, 1}});
}

// Splits the columns of a matrix in NZ into one matrix for each head, or joins such matrices.
template <class T>
void split_or_join_heads(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
                         TransposeType type, const ConfusionTransposeTiling& tiling) {
    using Type = TransposeType;
    bool splits = type == Type::TRANSPOSE_NZ2NZ_012_WITH_N || type == Type::TRANSPOSE_NZ2ND_012_WITH_N;
    bool to_nz = type == Type::TRANSPOSE_NZ2NZ_012_WITH_N || type == Type::TRANSPOSE_NZ2NZ_012_WITHOUT_N;
    uint32_t batches = tiling.param1, heads = tiling.param2, width = tiling.param3;
    uint32_t tokens = SIDE * (splits && to_nz ? tiling.param7 : tiling.param6);
    FractalMatrix joined{tokens, AlignUp(heads * width, SIDE), splits || to_nz};
    FractalMatrix head{tokens, AlignUp(width, SIDE), !splits || to_nz};
    uint32_t all_joined = batches * joined.size(), all_heads = batches * heads * head.size();
    begin_transpose(dst, splits ? all_heads : all_joined, src, splits ? all_joined : all_heads, scratch,
                    transpose_scratch(uint32_t(type), tokens, sizeof(T)));
    // The padding of the result gets what the vendor's scratch space held.
    if (width % SIDE) overwrite_scratch(dst, (splits ? all_heads : all_joined) * sizeof(T));
    auto move = [&](uint32_t in_joined, uint32_t in_heads, Axis pieces, Axis fractals, uint32_t length) {
        Axis axes[] = {{batches, joined.size(), heads * head.size()},
                       pieces,
                       fractals,
                       {tokens, joined.row_stride(), head.row_stride()},
                       {length, 1, 1}};
        for (Axis& axis : axes) axis = splits ? Axis{axis.extent, axis.src_stride, axis.dst_stride} : axis;
        copy_strided(pointer_of(dst) + (splits ? in_heads : in_joined),
                     pointer_of(src) + (splits ? in_joined : in_heads), Axes(axes, 5));
    };
    if (width % SIDE == 0) {
        return move(0, 0, {heads, joined.column(width), head.size()},
                    {width / SIDE, joined.fractal_stride(), head.fractal_stride()}, SIDE);
    }
    for (uint32_t at = 0, length; at < heads * width; at += length) {  // each run ends with a fractal or a head
        uint32_t column = at % width;
        length = Std::min(Std::min(SIDE - at % SIDE, SIDE - column % SIDE), width - column);
        move(joined.column(at), at / width * head.size() + head.column(column), {1, 0}, {1, 0}, length);
    }
}

// `order` lists the axes of `shape` as the result has them.
template <class T>
void permute(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t (&shape)[3], const int (&order)[3]) {
    const uint32_t src_strides[] = {shape[1] * shape[2], shape[2], 1};
    Axis axes[3];
    uint32_t count = 1;
    for (int i = 2; i >= 0; --i) axes[i] = {shape[order[i]], count, src_strides[order[i]]}, count *= shape[order[i]];
    begin_transpose(dst, count, src, count);
    copy_strided(pointer_of(dst), pointer_of(src), Axes(axes, 3));
}

// Interleaves each two rows of bytes, and stores the longer rows in the NZ format.
template <class T>
void interleave_to_nz(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t rows, uint32_t columns) {
    require(rows % 2 == 0 && columns % ONE_BLK_SIZE == 0, "alignment",
            "this `Transpose` takes pairs of rows of whole blocks, but has %u x %u elements", rows, columns);
    begin_transpose(dst, rows * columns, src, rows * columns);
    copy_strided(
        pointer_of(dst), pointer_of(src),
        {{columns / SIDE, rows * SIDE, SIDE}, {rows / 2, 2 * SIDE, 2 * columns}, {SIDE, 2, 1}, {2, 1, columns}});
}

}  // namespace ascsim::libraries

namespace AscendC {

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               TransposeType type, const ConfusionTransposeTiling& tiling) {
    using namespace ascsim::libraries;
    using Type = TransposeType;
    if (!ascsim::runs_on_vector()) return;
    bool is_newer = type >= Type::TRANSPOSE_ND2ND_021;
    if (is_newer && !ascsim::IS_950) ascsim::not_on_this_product("this `TransposeType`");
    if (type == Type::TRANSPOSE_ND2NZ_WITH_INTLV ? sizeof(T) > 1 : sizeof(T) > 4 || (sizeof(T) == 1 && !is_newer)) {
        no_such_types("Transpose", ascsim::type_name<T>(), "this `TransposeType`");
    }
    const uint32_t shape[] = {tiling.param0, tiling.param1, tiling.param2};
    switch (type) {
        case Type::TRANSPOSE_NZ2ND_0213:
        case Type::TRANSPOSE_NZ2NZ_0213:
            return swap_heads_and_tokens(dst, src, sharedTmpBuffer, type == Type::TRANSPOSE_NZ2NZ_0213, tiling);
        case Type::TRANSPOSE_NZ2NZ_012_WITH_N:
        case Type::TRANSPOSE_NZ2ND_012_WITH_N:
        case Type::TRANSPOSE_NZ2ND_012_WITHOUT_N:
        case Type::TRANSPOSE_NZ2NZ_012_WITHOUT_N:
            return split_or_join_heads(dst, src, sharedTmpBuffer, type, tiling);
        case Type::TRANSPOSE_ND2ND_ONLY:
            require(shape[1] % SIDE == 0 && shape[2] * sizeof(T) % ONE_BLK_SIZE == 0, "alignment",
                    "this `Transpose` takes multiples of 16 rows and columns, but has %u x %u", shape[1], shape[2]);
            return permute(dst, src, {1, shape[1], shape[2]}, {0, 2, 1});
        case Type::TRANSPOSE_ND2ND_021:
            return permute(dst, src, shape, {0, 2, 1});
        case Type::TRANSPOSE_ND2ND_102:
            return permute(dst, src, shape, {1, 0, 2});
        case Type::TRANSPOSE_ND2ND_210:
            return permute(dst, src, shape, {2, 1, 0});
        case Type::TRANSPOSE_ND2NZ_WITH_INTLV:
            return interleave_to_nz(dst, src, shape[1], shape[2]);
        default:
            ascsim::report("warning", "constraint",
                           "a `Transpose` with a tiling does nothing for this `TransposeType`");
    }
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType type,
               const ConfusionTransposeTiling& tiling) {
    Transpose(dst, src, ascsim::libraries::stack_on_vector_core(), type, tiling);
}

template <class T, class... Rest>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Rest&... rest) {
    Transpose(dst, src, rest...);
}

}  // namespace AscendC
