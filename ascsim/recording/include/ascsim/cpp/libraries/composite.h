// For calls whose many steps are one line of the trace: those lines, and what the steps would have done beside it.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
#include "ascsim/cpp/libraries/scratch_sizes.h"
#include "ascsim/cpp/vector/vector.h"

namespace ascsim::libraries {

// An axis of an array that is moved, with the distance between its elements on either side.
struct Axis {
    uint32_t extent, dst_stride, src_stride = 0;
};

// The axes, outermost first, as three operands of an instruction. Axes of one element are left out.
class Axes {
public:
    Axes(std::initializer_list<Axis> axes) : Axes(axes.begin(), axes.size()) {}
    Axes(const Axis* axes, size_t count) {
        for (const Axis* axis = axes; axis < axes + count; ++axis) {
            if (axis->extent == 1 && (rank_ || axis < axes + count - 1)) continue;
            is_empty |= !axis->extent;
            shape_[rank_] = axis->extent, dst_[rank_] = axis->dst_stride, src_[rank_++] = axis->src_stride;
        }
    }

    Operand shape() const { return {Operand::LIST, nullptr, rank_, shape_}; }
    Operand dst_strides() const { return {Operand::LIST, nullptr, rank_, dst_}; }
    Operand src_strides() const { return {Operand::LIST, nullptr, rank_, src_}; }

    bool is_empty = false;

private:
    static constexpr int MOST = 9;
    Operand shape_[MOST], dst_[MOST], src_[MOST];
    uint64_t rank_ = 0;
};

// The type as which elements are moved: their own, if the instructions know it.
template <class T>
using Moved = std::conditional_t<
    element_name<T> != nullptr && bits_of<T> != 4, T,
    std::conditional_t<sizeof(T) == 8, uint64_t, std::conditional_t<sizeof(T) == 1, uint8_t, vector_unit::Word<T>>>>;

template <class T> void copy_strided(T* dst, T* src, const Axes& axes) {
    if (axes.is_empty) return;
    issue("copy_strided", {(Moved<T>*)dst, (Moved<T>*)src, axes.shape(), axes.dst_strides(), axes.src_strides()});
}

template <class T> void fill_strided(T* dst, T value, const Axes& axes) {
    if (!axes.is_empty) issue("fill_strided", {dst, value, axes.shape(), axes.dst_strides()});
}

// An option of an instruction, which is left out of the line unless `is_given`.
inline Operand option_if(bool is_given, const char* name, Operand value) {
    return is_given ? option(name, value) : Operand();
}

// Reports a broken rule of a call, after which its result would mean nothing.
template <class... Values> void require(bool holds, const char* code, const char* format, Values... values) {
    if (!holds) fail(code, Message(format, values...));
}

inline void require_aligned(const char* call, std::initializer_list<Used> operands) {
    for (const Used& operand : operands) {
        require(operand.start % ONE_BLK_SIZE == 0 || operand.start == operand.end, "alignment",
                "`%s` of `%s` must start at a multiple of 32 bytes, but is at 0x%lx", operand.name, call,
                operand.start);
    }
}

// For operands that start at a block, and of which the first overlaps no other.
inline void require_aligned_and_apart(const char* call, Used dst, Used src) {
    require_aligned(call, {dst, src});
    require_apart(call, dst, {src});
}

[[noreturn]] inline void no_such_types(const char* call, const char* first, const char* second = nullptr) {
    fail("no-overload", Message("`%s` does not take %s%s%s on %s", call, first, second ? " with " : "",
                                second ? second : "", IS_950 ? "the 950" : "A2 and A3"));
}

// Checks the scratch space of a call, and leaves undefined as much of it as the vendor's steps may use.
inline void use_scratch(const char* call, const LocalTensor<uint8_t>& scratch, ScratchSizes sizes, const char* sizing,
                        std::initializer_list<Used> operands) {
    require_scratch(call, scratch, sizes.least, sizing);
    Used used("sharedTmpBuffer", scratch, Std::min(sizes.most, scratch.GetLength()));
    require_aligned(call, {used});
    require_apart(call, used, operands);
    overwrite_scratch(scratch, sizes.most);
}

// On A2 and A3, a call of several steps reads its source before its first barrier, and writes its results after it.
// This stands for the first step, so that the caller still needs the barrier that it would need on a chip.
template <class T> void read_then_barrier(const LocalTensor<T>& src, uint32_t count, const LocalTensor<uint8_t>& to) {
    if (IS_950) return;
    uint32_t stride = to.address_.bufferAddr == src.address_.bufferAddr;  // otherwise, one element of `to` takes all
    copy_strided((PrimT<T>*)pointer_of(to), pointer_of(src), {{uint32_t(bytes_of<T>(count) / sizeof(T)), stride, 1}});
    if (!stride) overwrite_scratch(to, sizeof(T));
    barrier(PIPE_V);
}

// How most calls end on A2 and A3. On the 950 they leave the mask alone.
inline void leave_full_mask() {
    if (IS_950) return;
    SetMaskNorm();
    ResetMask();
}

// The scratch space of an overload that takes none. It may be empty, since many shapes need none.
inline LocalTensor<uint8_t> stack_on_vector_core() {
    if (!runs_on_vector() || !GetTPipePtr()) return {};
    if (GetTPipePtr()->GetQueueEndAddress<TPosition::VECCALC>() >= STACK_BUFFER_END) return {};
    return stack_buffer();
}

// The same for a call that needs some only on A2 and A3.
inline LocalTensor<uint8_t> stack_on_a2() { return IS_950 ? LocalTensor<uint8_t>() : stack_on_vector_core(); }

}  // namespace ascsim::libraries
