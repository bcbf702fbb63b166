// Broadcasts, padding, selection and transposes: the host side.
#pragma once

#include <algorithm>

#include "ascsim/cpp/libraries/layout/sizes.h"
#include "ascsim/cpp/tiling/shapes.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }
inline constexpr auto& GetArithProgressionMaxMinTmpSize = GetArangeMaxMinTmpSize;

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape& srcShape,
                                      const TensorShape& dstShape, uint32_t typeSize, bool, uint32_t& maxValue,
                                      uint32_t& minValue) {
    using namespace ascsim::libraries;
    size_t rank = dstShape.GetDimNum();
    bool fits = rank && srcShape.GetDimNum() == rank && (ascsim::IS_950 || rank <= 2);
    for (size_t axis = 0; axis < rank; ++axis) {
        fits &= srcShape.GetDim(axis) == dstShape.GetDim(axis) || srcShape.GetDim(axis) == 1;
    }
    int64_t count = srcShape.GetShapeSize(), columns = dstShape.GetDim(rank - 1);
    if (!accepts(fits && count > 0 && columns > 0, __func__, "`Broadcast` does not take these shapes")) return;
    bool is_simple = count == 1 || count == dstShape.GetShapeSize();
    if (ascsim::IS_950 && !is_simple) return ScratchSizes().give(maxValue, minValue);
    ScratchSizes sizes =
        broadcast_scratch(count, dstShape.GetShapeSize() / columns, columns, typeSize, srcShape.GetDim(1) == 1);
    if (is_simple && typeSize == 1) sizes = {sizes.least + ONE_BLK_SIZE};
    sizes.give(maxValue, minValue);
}

inline void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t, uint32_t& maxValue, uint32_t& minValue) {
    ascsim::libraries::pad_scratch(srcShape.GetShapeSize()).give(maxValue, minValue);
}

inline void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape, uint32_t stackBufferSize,
                          uint32_t, PadTiling& tiling) {
    tiling = {uint32_t(srcShape.GetDim(0)), uint32_t(srcShape.GetDim(1)), uint32_t(oriSrcShape.GetDim(1))};
    tiling.tmpBuffer1BlockNum = stackBufferSize / ascsim::libraries::pad_scratch(0).least;
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape&, uint32_t,
                                  uint32_t& maxValue, uint32_t& minValue) {
    maxValue = minValue = 0;
}

inline void UnPadTilingFunc(const TensorShape& srcShape, uint32_t, uint32_t, UnPadTiling& tiling) {
    tiling = {uint32_t(srcShape.GetDim(0)), uint32_t(srcShape.GetDim(1))};
}

// One of the two sources is a scalar.
inline void GetSelectMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t,
                                   const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask,
                                   uint32_t& maxValue, uint32_t& minValue) {
    const TensorShape& shape = src0Shape.GetShapeSize() <= 1 ? src1Shape : src0Shape;
    uint32_t count = shape.GetShapeSize(), mask_length = maskShape.GetDim(maskShape.GetDimNum() - 1);
    bool copies_mask = !isReuseMask && mask_length > 1 && mask_length != shape.GetDim(shape.GetDimNum() - 1);
    uint32_t copy = copies_mask ? AlignUp(count * maskTypeSize, ONE_BLK_SIZE) : 0;
    maxValue = ascsim::libraries::select_scratch(count) + copy;
    minValue = ascsim::libraries::select_scratch(std::min(count, 4096u)) + copy;
}

inline uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                                    const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask) {
    uint32_t most, least;
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask, most, least);
    return most;
}

inline uint32_t GetSelectMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t srcTypeSize,
                                    const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask) {
    uint32_t most, least;
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask, most, least);
    return least;
}

inline constexpr auto& GetSelectWithBytesMaskMaxMinTmpSize = GetSelectMaxMinTmpSize;
inline constexpr auto& GetSelectWithBytesMaskMaxTmpSize = GetSelectMaxTmpSize;
inline constexpr auto& GetSelectWithBytesMaskMinTmpSize = GetSelectMinTmpSize;

inline uint32_t GetDropOutMinTmpSize(const TensorShape&, uint32_t, bool) { return 2 * ONE_REPEAT_BYTE_SIZE; }

inline uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource) {
    return std::max<uint32_t>(GetDropOutMinTmpSize(srcShape, typeSize, isReuseSource), 8 * srcShape.GetShapeSize());
}

inline void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                    uint32_t& maxValue, uint32_t& minValue) {
    maxValue = GetDropOutMaxTmpSize(srcShape, typeSize, isReuseSource);
    minValue = GetDropOutMinTmpSize(srcShape, typeSize, isReuseSource);
}

inline void GetTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeTypeIn,
                                      uint32_t& maxValue, uint32_t& minValue) {
    ascsim::libraries::transpose_scratch(transposeTypeIn, srcShape.GetDim(2), typeSize).give(maxValue, minValue);
}

// Sets the fields that the kernel side reads, where the vendor's tilings have them.
inline void GetTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                   uint32_t transposeTypeIn, ConfusionTransposeTiling& tiling) {
    using namespace ascsim::libraries;
    auto extent = [&](size_t axis) { return uint32_t(srcShape.GetDim(axis)); };
    size_t rank = srcShape.GetDimNum();
    uint32_t type = transposeTypeIn;
    bool fits = type >= 1 && type <= 6     ? rank == 4
                : type == 14 || type == 15 ? rank == 3
                : type == 7                ? rank == 2
                                           : (type == 13 || type == 16) && (rank == 2 || rank == 3);
    if (!accepts(fits && typeSize, __func__, "`Transpose` does not take this type with this shape")) return;
    uint32_t per_block = ONE_BLK_SIZE / typeSize;
    if (type <= 2) {
        tiling = {per_block, extent(0), extent(1), AlignUp(extent(3), SIDE), AlignUp(extent(2), SIDE)};
        tiling.param6 = stackBufferSize / typeSize / FRACTAL * FRACTAL;
    } else if (type <= 6) {
        tiling = {per_block, extent(0), extent(1), extent(3)};
        (type == 3 ? tiling.param7 : tiling.param6) = DivCeil(extent(2), SIDE);
    } else {
        tiling = {type == 7 ? per_block : rank == 3 ? extent(0) : 1, extent(rank - 2), extent(rank - 1)};
    }
}

inline constexpr auto& GetConfusionTransposeMaxMinTmpSize = GetTransposeMaxMinTmpSize;
inline constexpr auto& GetConfusionTransposeTilingInfo = GetTransposeTilingInfo;

inline void GetConfusionTransposeOnlyTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                uint32_t typeSize, ConfusionTransposeTiling& tiling) {
    GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, 7, tiling);
}

inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape& srcShape,
                                      const TensorShape& dstShape, TensorDataType dataType,
                                      const TransDataConfig& config, uint32_t& maxValue, uint32_t& minValue) {
    using namespace ascsim::libraries;
    bool packs = config.srcFormat == DataFormat::NCDHW;
    const TensorShape &plain = packs ? srcShape : dstShape, &packed = packs ? dstShape : srcShape;
    auto extent = [&](size_t axis) { return uint32_t(plain.GetDim(axis)); };
    Ncdhw shape{extent(0), extent(1), extent(2), extent(3), extent(4)};
    std::vector<int64_t> wanted{shape.n, shape.d, DivCeil(shape.c, SIDE), shape.h, shape.w, SIDE};
    if ((packs ? config.dstFormat : config.srcFormat) == DataFormat::FRACTAL_Z_3D) {
        wanted = {shape.d, DivCeil(shape.c, SIDE), shape.h, shape.w, DivCeil(shape.n, SIDE), SIDE, SIDE};
    }
    bool fits = is_trans_data_pair(config) && ge::GetSizeByDataType(dataType) == 2 && plain.GetDimNum() == 5 &&
                packed.GetDims() == wanted;
    if (fits) trans_data_scratch(config, shape).give(maxValue, minValue);
    return fits;
}

}  // namespace AscendC
