// Repeating an array along its axes of one element.
#pragma once

#include "ascsim/cpp/libraries/composite.h"
#include "ascsim/cpp/libraries/layout/sizes.h"

namespace AscendC {

struct BroadcastTiling {
    uint32_t oriRank, rank, dstSize, srcSize, loopNum = 0;
    uint32_t oriSrcShape[9], oriDstShape[9], dstShape[9], dstStride[9], srcStride[10];
};

}  // namespace AscendC

namespace ascsim::libraries {

inline void plan_broadcast(BroadcastTiling& plan, uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape) {
    require(rank >= 1 && rank <= 9, "range", "`Broadcast` takes 1 to 9 axes, but has %u", rank);
    plan.oriRank = plan.rank = rank, plan.dstSize = plan.srcSize = 1;
    for (int axis = rank - 1; axis >= 0; --axis) {
        plan.oriDstShape[axis] = plan.dstShape[axis] = dst_shape[axis], plan.oriSrcShape[axis] = src_shape[axis];
        plan.dstStride[axis] = plan.dstSize, plan.srcStride[axis] = src_shape[axis] == 1 ? 0 : plan.srcSize;
        plan.dstSize *= dst_shape[axis], plan.srcSize *= src_shape[axis];
    }
}

template <class T> void check_broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, BroadcastTiling& plan) {
    bool keeps_source = true;  // whether the source is the start of the result
    for (uint32_t axis = 0; axis < plan.rank; ++axis) {
        uint32_t from = plan.oriSrcShape[axis], to = plan.oriDstShape[axis];
        require(from == to || from == 1 || plan.srcSize == plan.dstSize, "constraint",
                "`Broadcast` repeats only axes of one element, but axis %u has %u, and is to have %u", axis, from, to);
        keeps_source &= from == 1 || plan.srcStride[axis] == plan.dstStride[axis];
    }
    Used results("dst", dst, plan.dstSize), source("src", src, plan.srcSize);
    require_aligned("Broadcast", {results});
    if (!IS_950 && plan.srcSize > 1) require_aligned("Broadcast", {source});
    // The page forbids it, but working kernels repeat a first row or element in place.
    if (!(keeps_source && results.start == source.start)) require_apart("Broadcast", results, {source}, "warning");
}

template <class T> void broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const BroadcastTiling& plan) {
    if (plan.srcSize == plan.dstSize) {
        uint32_t count = IS_950 ? AlignUp(plan.dstSize, ONE_BLK_SIZE / sizeof(T)) : plan.dstSize;
        return copy_strided(pointer_of(dst), pointer_of(src), {{count, 1, 1}});
    }
    Axis axes[9];
    for (uint32_t i = 0; i < plan.rank; ++i) axes[i] = {plan.dstShape[i], plan.dstStride[i], plan.srcStride[i]};
    copy_strided(pointer_of(dst), pointer_of(src), Axes(axes, plan.rank));
}

template <class T>
void broadcast_on_a2(const LocalTensor<T>& dst, const LocalTensor<T>& src, const BroadcastTiling& plan, int axis,
                     const LocalTensor<uint8_t>& scratch) {
    if (sizeof(T) == 8) no_such_types("Broadcast", type_name<T>());
    uint32_t columns = plan.dstShape[plan.rank - 1], rows = plan.rank == 2 ? plan.dstShape[0] : 1;
    bool is_copy = plan.srcSize == plan.dstSize, is_fill = !is_copy && plan.srcSize == 1;
    if (!is_copy && !is_fill) {
        require(plan.oriSrcShape[axis] == 1, "constraint", "`axis` is %d, but this `Broadcast` repeats the other",
                axis);
        require(axis == 1 || columns * Std::max(sizeof(T), size_t(2)) % ONE_BLK_SIZE == 0, "alignment",
                "on A2 and A3, a row that `Broadcast` repeats must be whole blocks of 32 bytes, but has %u elements",
                columns);
    }
    ScratchSizes sizes = broadcast_scratch(plan.srcSize, rows, columns, sizeof(T), axis == 1);
    use_scratch("Broadcast", scratch, sizes, "GetBroadCastMaxMinTmpSize",
                {{"dst", dst, plan.dstSize}, {"src", src, plan.srcSize}});
    if (is_fill) {  // the scalar unit fetches the value
        set_and_wait(HardEvent::V_S);
        set_and_wait(HardEvent::S_V);
    } else if (sizeof(T) == 1 || (!is_copy && axis == 1)) {
        read_then_barrier(src, plan.srcSize, scratch);
    } else if (!is_copy) {
        barrier(PIPE_V);
    }
    broadcast(dst, src, plan);
    barrier(PIPE_V);
    leave_full_mask();
}

}  // namespace ascsim::libraries

namespace AscendC {

template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               const LocalTensor<uint8_t>& sharedTmpBuffer = ascsim::libraries::stack_on_a2()) {
    using namespace ascsim::libraries;
    if (!ascsim::runs_on_vector()) return;
    require(dim <= 2 && (axis == 0 || axis == 1), "range",
            "this form of `Broadcast` takes a `dim` of 1 or 2, and an `axis` of 0 or 1, but has %d and %d", dim, axis);
    BroadcastTiling plan;
    plan_broadcast(plan, dim, dstShape, srcShape);
    check_broadcast(dst, src, plan);
    if (ascsim::IS_950) return broadcast(dst, src, plan);
    broadcast_on_a2(dst, src, plan, axis, sharedTmpBuffer);
}

template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               const LocalTensor<uint8_t>& sharedTmpBuffer = ascsim::libraries::stack_on_a2()) {
    Broadcast<T, dim, axis>(dst, src, dstShape, srcShape, sharedTmpBuffer);
}

// The vendor's code ignores the constant shapes and `srcInnerPad` too.
template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape, bool,
                            BroadcastTiling& tiling) {
    if (!ascsim::IS_950) ascsim::not_on_this_product("`GetBroadcastTilingInfo`");
    ascsim::libraries::require(constRank == -1 || uint32_t(constRank) == rank, "constraint",
                               "`constRank` is %d, but `rank` is %u", constRank, rank);
    ascsim::libraries::plan_broadcast(tiling, rank, dstShape, srcShape);
}

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               BroadcastTiling* tiling) {
    using namespace ascsim::libraries;
    if (!ascsim::IS_950) ascsim::not_on_this_product("`Broadcast` with a `BroadcastTiling`");
    if (!ascsim::runs_on_vector()) return;
    require(tiling && tiling->rank >= 1 && tiling->rank <= 9, "constraint",
            "`Broadcast` needs a tiling from `GetBroadcastTilingInfo`");
    for (uint32_t axis = 0; axis < tiling->rank; ++axis) {
        if (dstShape[axis] == tiling->oriDstShape[axis] && srcShape[axis] == tiling->oriSrcShape[axis]) continue;
        ascsim::report("warning", "constraint", "this `Broadcast` goes by its tiling, which was made for other shapes",
                       "call `GetBroadcastTilingInfo` again");
        break;
    }
    check_broadcast(dst, src, *tiling);
    broadcast(dst, src, *tiling);
}

}  // namespace AscendC
