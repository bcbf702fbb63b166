// What each architecture implements: a2/ with the vector unit's instructions, and ../vector_950/ with registers.
//
// The public calls come here only on a vector core, and with checked lanes. An element type or a mode that the
// architecture lacks is the back end's to report. T is the type of `dst`, and U that of the sources.
#pragma once

#include "ascsim/cpp/vector/lanes.h"

namespace ascsim::vector_unit {

using AscendC::CMPMODE;
using AscendC::ReduceOrder;
using AscendC::ReduceType;
using AscendC::RoundMode;
using AscendC::SELMODE;

// Each is named after its call.
enum class Unary { Abs, Copy, Exp, Ln, Not, Reciprocal, Relu, Rsqrt, Sqrt };
enum class Binary {
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    And,
    Or,
    AddRelu,  // also `AddReluCast`, where T differs from U
    SubRelu,  // also `SubReluCast`
    AddDeqRelu,
    MulCast,
    MulAddDst,
    FusedMulAdd,
    MulAddRelu,
};
enum class WithScalar { Adds, Muls, Maxs, Mins, LeakyRelu, Axpy, ShiftLeft, ShiftRight, ShiftRightRounding };

inline void set_mask(uint64_t high, uint64_t low);
inline void set_counter_mode(bool is_on);

// `algorithm` is the `algo` of the 950's `ExpConfig`, `DivConfig` and so on, as a number; 0 is the plain instruction.
template <Unary op, int algorithm = 0, class T> void unary(T* dst, T* src, const Lanes& lanes);
template <Binary op, int algorithm = 0, class T, class U> void binary(T* dst, U* src0, U* src1, const Lanes& lanes);
template <WithScalar op, class T, class U> void with_scalar(T* dst, U* src, U value, const Lanes& lanes);
template <class T> void duplicate(T* dst, T value, const Lanes& lanes);
template <class T> void create_index(T* dst, T first, const Lanes& lanes);

template <class T, class U> void cast(T* dst, U* src, RoundMode mode, const Lanes& lanes);
template <bool by_table, bool high_half, class T, class U> void dequantise(T* dst, U* src, const Lanes& lanes);
inline void set_deq_scale(half scale);
inline void set_deq_scale(float scale, int16_t offset, bool is_signed);
inline void set_deq_scale(uint64_t* table, const AscendC::VdeqInfo& info);

template <class T, class U> void compare(T* dst, U* src0, U* src1, CMPMODE mode, const Lanes& lanes);
template <class T, class U> void compare_scalar(T* dst, U* src, U value, CMPMODE mode, const Lanes& lanes);
template <class U> void compare_into_register(U* src0, U* src1, CMPMODE mode, const Lanes& lanes);
template <class T> void get_compare_register(T* dst);
template <class U> void set_compare_register(U* src);
template <class T, class Bits> void select(T* dst, Bits* bits, T* src0, T* src1, SELMODE mode, const Lanes& lanes);
template <class T, class Bits>
void select_scalar(T* dst, Bits* bits, T* src, T value, SELMODE mode, const Lanes& lanes);
// In these two, `SetCmpMask` has supplied the operand that is missing.
template <SELMODE mode, class T> void select_by_register(T* dst, T* src0, T* src1, const Lanes& lanes);
template <class T, class Bits> void select_scalar_by_register(T* dst, Bits* bits, T* src, const Lanes& lanes);

enum class Group { PAIR, BLOCK, REPEAT };
// One result for each group. `lanes.dst.repeat` counts the results of one repeat.
template <Group group, ReduceType type, class T, class U>
void reduce_groups(T* dst, U* src, ReduceOrder order, const Lanes& lanes);
// `ReduceSum`, `ReduceMax` and `ReduceMin`.
template <ReduceType type, class T> void reduce_all(T* dst, T* src, T* scratch, bool with_index, const Lanes& lanes);
// The bits that `GetAccVal` returns, and those of `GetReduceMaxMinCount`: the value, and from bit 32 its index.
template <class T> uint64_t last_sum();
template <class T> uint64_t last_extreme();

// `Brcb` and `Gatherb`. Only the repeats and the strides of `dst` count.
template <class T> void broadcast_blocks(T* dst, T* src, const Lanes& lanes);
template <class T> void gather_blocks(T* dst, T* src, uint32_t* offsets, const Lanes& lanes);
// `base` and the offsets are in bytes.
template <class T> void gather(T* dst, T* src, uint32_t* offsets, uint32_t base, const Lanes& lanes);
template <class T> void scatter(T* dst, T* src, uint32_t* offsets, uint32_t base, const Lanes& lanes);
// `GatherMask`, by `bits` if `pattern` is 0. Returns how many elements it kept.
template <class T, class Bits>
uint64_t gather_mask(T* dst, T* src, Bits* bits, uint8_t pattern, bool counter_mode, uint32_t mask,
                     const AscendC::GatherMaskParams& params);

// `Extract`: splits 32 sorted records in each repeat.
template <class T> void extract(T* values, uint32_t* indices, T* records, int32_t repeats);

struct Interpolation {
    Mask mask;
    int columns, rows;      // `hRepeat` and `vRepeat`
    bool weights_by_block;  // `repeatMode`; otherwise a repeat has one weight
    int dst_block_stride;
    int row_stride;  // in elements
    int weight_count;
};
template <class T>
void interpolate(T* dst, T* src, uint32_t* offsets, T* weights, uint8_t* scratch, const Interpolation& shape);

}  // namespace ascsim::vector_unit

namespace AscendC {
namespace vector_unit = ::ascsim::vector_unit;
}
