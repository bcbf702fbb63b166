"""Instructions that no chip has. Each stands for the many steps of a call of the C++ API's high-level libraries.

They ignore the mask, and read all their sources before they write. The libraries check overlaps and alignment.
"""

from collections.abc import Sequence
from math import prod
from typing import Any

from asc_isa.dtypes import (
    BF16,
    BOOL,
    DTYPES,
    F16,
    F32,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    VOID,
)
from asc_isa.families.vector.forms import vector_instruction
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.library_enums import REDUCTION
from asc_isa.params import ArrayType, Param, PointerType, T, option, ub
from asc_isa.products import EVERY_PRODUCT, Space
from asc_isa.rules import Breach, Rule, rule

MOST_ELEMENTS = 1 << 19  # more than any UB holds of a 4-bit type
MOST_AXES = 16

WIDE_FLOATS = (F16, BF16, F32)
_NUMBERS = (I8, U8, I16, U16, I32, U32, I64, U64, *WIDE_FLOATS)
_WHOLE_BYTES = tuple(dtype for dtype in DTYPES if not dtype.packed)
DST, _SRC = ub("dst", multiple=1), ub("src", multiple=1)
_SHAPE, _DST_STRIDES, _SRC_STRIDES = (Param(name, ArrayType(U32)) for name in ("shape", "dst_strides", "src_strides"))
MATRIX = Param("shape", ArrayType(U32, 2))


@rule(Code.RANGE, f"`shape` has 1 to {MOST_AXES} axes, each with its strides, and no more elements than fit into UB")
def shape_fits(call: Call) -> Breach | None:
    shape = call["shape"]
    if not 0 < len(shape) <= MOST_AXES:
        return Breach("shape", f"found {len(shape)} axes")
    for name in ("dst_strides", "src_strides"):
        if len(call.get(name, shape)) != len(shape):
            return Breach(name, f"found {len(call[name])} strides for {len(shape)} axes")
    count = prod(max(extent, 1) for extent in shape)
    return Breach("shape", f"found {count} elements") if count > MOST_ELEMENTS else None


def composite(
    name: str, summary: str, params: tuple[Param, ...], types: Any, *notes: str, rules: Sequence[Rule] = ()
) -> Instruction:
    about = "No chip has it: it stands for the steps of a library call. Its strides count elements."
    return vector_instruction(
        name, summary, [Form(params)], EVERY_PRODUCT, types=types, rules=[shape_fits, *rules], notes=[about, *notes]
    )


def pointer_option(name: str) -> Param:
    return option(name, PointerType(Space.UB, VOID), None, multiple=1)


COPY_STRIDED = composite(
    "copy_strided",
    "Copy an array from one layout to another.",
    (DST, _SRC, _SHAPE, _DST_STRIDES, _SRC_STRIDES),
    _WHOLE_BYTES,
)
FILL_STRIDED = composite(
    "fill_strided",
    "Set each element of an array to `value`.",
    (DST, Param("value", T), _SHAPE, _DST_STRIDES),
    _NUMBERS,
)


@rule(
    Code.CONSTRAINT,
    "a row is not empty; `TO_MEAN` and `in_float` take floats, and `TO_BIT_OR` and `TO_BIT_AND` integers",
)
def reduction_fits(call: Call) -> Breach | None:
    if not call["shape"][1]:
        return Breach("shape", "found rows of 0 elements")
    needs_floats = call["reduction"] == "TO_MEAN" or call["in_float"]
    is_wrong = call["reduction"].startswith("TO_BIT_") if call.dtype.is_float else needs_floats
    return Breach("reduction", f"found {call.dtype}") if is_wrong else None


REDUCE_ROWS = composite(
    "reduce_rows",
    "Reduce each row of a matrix to one element.",
    (
        *(DST, _SRC, Param("reduction", REDUCTION), MATRIX, Param("src_strides", ArrayType(U32, 2))),
        option("fold_to", U32, 0),
        *(option(name, BOOL, False) for name in ("in_float", "overwrites")),
    ),
    _NUMBERS,
    "While more than `fold_to` elements are left (never, if it is 0), those past the greatest power of two below their "
    "number are combined with the first ones. Then neighbours are combined, level by level.",
    "Each step rounds to the element type, or with `in_float` to float. `TO_MEAN` multiplies by a rounded reciprocal.",
    "With `overwrites`, the start of each row of `src`, up to that power of two, is undefined afterwards.",
    rules=[reduction_fits],
)


@rule(Code.RANGE, "`kept` is at most a row's length, and `index_size` is 4 or 8")
def sort_fits(call: Call) -> Breach | None:
    if call["kept"] > call["shape"][1]:
        return Breach("kept", f"found {call['kept']}")
    return None if call["index_size"] in (4, 8) else Breach("index_size", f"found {call['index_size']}")


SORT_ROWS = composite(
    "sort_rows",
    "Sort each row of a matrix, and keep its first elements. Equal ones stay in their order.",
    (
        *(DST, _SRC, MATRIX, Param("kept", U32), Param("dst_stride", U32), Param("src_stride", U32)),
        *(option(name, BOOL, False) for name in ("descending", "radix")),
        *(pointer_option("dst_indices"), option("dst_index_stride", U32, 0)),
        *(pointer_option("src_indices"), option("src_index_stride", U32, 0)),
        option("index_size", U32, 4),
    ),
    _NUMBERS,
    "Without `src_indices`, an element's index is its position in its row.",
    "In half and float, NaN comes first and the zeros are equal. With `radix`, and in bfloat16, -0 is less than 0, and "
    "a NaN lies beyond the infinity of its sign.",
    rules=[sort_fits],
)
