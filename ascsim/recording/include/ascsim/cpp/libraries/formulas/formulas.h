// Formulas on the rows of matrices, written once for both architectures. The softmax family, the activations and the
// normalisations are made of them.
//
// `compute` calls its body for each tile of rows. A formula is a function without parameters that returns the value of
// the current piece of columns. It is evaluated anew in each pass over the columns, so that no pass needs room for a
// whole row. Pointers are to the start of a whole tensor, and elements are converted to and from E. A `Tile` has:
//
//   load(matrix), put(matrix, value)   the current piece, inside `each_piece(columns, step)` or a formula
//   load_columns(vector)               the same, of a vector that stands for every row
//   load_rows, store_rows, constant    one number for each row
//   reduce<type>(columns, formula)     the sum or the maximum of each row
//   store_through(matrix, …)           as `store`, but the first temporary may lie in `matrix`. So the formula must be
//                                      done with what `matrix` holds after its first operation.
//   keep(matrix, columns, formula)     returns a formula of the same value. On A2 and A3 it is computed only once, if
//                                      `matrix` has the type E to hold it.
//   wait_for_stores()                  comes before loading what the same body has stored
//   wait_on_scalar_unit()              the event from PIPE_V to PIPE_S, where the vendor's code for A2 and A3 has it
#pragma once

#if __NPU_ARCH__ == 3510
#include "ascsim/cpp/libraries/formulas/register_tile.h"
#else
#include "ascsim/cpp/libraries/formulas/a2_tile.h"
#endif
#include "ascsim/cpp/libraries/formulas/scratch_sizes.h"

namespace ascsim::formulas {

using AscendC::AlignUp;
using libraries::Used;
using vector_unit::Tensor;

template <class E, class Formula> Quantity<E> row_sums(Tile<E>& tile, uint32_t columns, Formula formula) {
    if (columns == 0) return tile.constant(0);
    return tile.template reduce<AscendC::ReduceType::SUM>(columns, formula);
}

template <class E, class Formula> Quantity<E> row_maxima(Tile<E>& tile, uint32_t columns, Formula formula) {
    return tile.template reduce<AscendC::ReduceType::MAX>(columns, formula);
}

template <class E, class T, class Formula> void store(Tile<E>& tile, T* matrix, uint32_t columns, Formula formula) {
    tile.each_piece(columns, [&] { tile.put(matrix, formula()); });
}

// Stands for the stack buffer in the overloads without scratch space. A call that needs none never asks for it.
constexpr uint32_t ON_STACK = UINT32_MAX;
inline AscendC::LocalTensor<uint8_t> on_stack() { return {AscendC::TPosition::VECCALC, ON_STACK, 0}; }

// Checks the scratch space that a call was given, and returns the part of it that the call overwrites.
template <class T>
Scratch claim_scratch(const char* call, AscendC::LocalTensor<T> given, ScratchSizes sizes, const char* sizing,
                      std::initializer_list<Used> operands) {
    if (sizes.most == 0) return {};
    if (given.address_.bufferAddr == ON_STACK) given = libraries::stack_buffer<T>();
    libraries::require_scratch(call, given, sizes.least, sizing);
    uint32_t bytes = vector_unit::at_most(given.GetLength(), sizes.most);
    libraries::require_apart(call, {"sharedTmpBuffer", given, bytes}, operands);
    return {given, bytes};
}

template <class T> void require_half_or_float(const char* call) {
    if (!AscendC::SupportType<T, half, float>()) {
        fail("no-overload", Message("`%s` takes half or float, not %s", call, type_name<T>()), "`Cast` to float first");
    }
}

template <class T> void require_whole_blocks(const char* call, const char* name, uint32_t count) {
    if (count % per_block<T> == 0) return;
    fail("alignment", Message("`%s` of `%s` is %u, but a row must fill whole blocks of 32 bytes", name, call, count),
         Message("pad each row to a multiple of %d elements", per_block<T>));
}

// Calls `body(tile)` for each tile, with arithmetic in E. On A2 and A3 it leaves a full mask in normal mode.
template <class E = float>
void compute(const char* call, Grid grid, const Scratch& scratch, Manner manner, typename Tile<E>::Body body) {
    if (!IS_950 && vector_mask().is_counter) AscendC::SetMaskNorm();
    if (!IS_950 && manner.starts_with_barrier) barrier(PIPE_V);
    if (grid.rows && grid.columns) Tile<E>::run(call, grid, scratch, manner, body);
    if (scratch.bytes) libraries::overwrite_scratch(scratch.tensor, scratch.bytes);
    if (!IS_950 && manner.ends_with_barrier) barrier(PIPE_V);
    if (!IS_950) AscendC::ResetMask();
}

// With `isReuseSource`, the vendor's code keeps temporary data in a source, unless a result takes its place.
template <class T> void overwrite_source(Tensor<T> source, uint32_t count, std::initializer_list<Used> results) {
    for (const Used& result : results) {
        if (result.overlaps({"", source, count})) return;
    }
    libraries::overwrite_scratch(source, count * sizeof(T));
}

}  // namespace ascsim::formulas
