"""Comparisons, which give one bit per lane, and the selection by such bits."""

import operator
from collections.abc import Iterator

from asc_isa.dtypes import I32, U8, U16, VOID
from asc_isa.families.vector.forms import (
    FLOATS,
    REPEAT,
    REPEATS_DO_NOT_OVERLAP,
    binary,
    stride_params,
    vector_instruction,
)
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction, with_sync
from asc_isa.params import Param, T, ub
from asc_isa.rules import Rule

_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_NOTES = (
    "Into `dst`, the mask is ignored, and the bits of all repeats follow each other, lowest first.",
    "Every comparison with NaN is false, even `!=`.",
)
_INTO_REGISTER = "Without `dst`, one repeat goes to the comparison register, whose bits for disabled lanes stay."


def _comparisons(name: str) -> Iterator[Instruction]:
    variants = {"": getattr(operator, name)}
    types = (*FLOATS, I32) if name == "eq" else FLOATS
    dst, repeat, rules = ub("dst", U8), Param("repeat", U8), (REPEATS_DO_NOT_OVERLAP,)
    vectors = (ub("src0"), ub("src1"), repeat, *stride_params(("dst", "src0", "src1"), U8))
    yield vector_instruction(
        f"asc_{name}",
        f"One bit per lane: src0 {_RELATIONS[name]} src1.",
        (*with_sync(Form(vectors, REPEAT, types=FLOATS)), *with_sync(Form((dst, *vectors), REPEAT, rules=rules))),
        types=types,
        variants=variants,
        notes=(*_NOTES, _INTO_REGISTER),
    )
    params = (dst, ub("src"), Param("value", T), repeat, *stride_params(("dst", "src"), U16))
    yield vector_instruction(
        f"asc_{name}_scalar",
        f"One bit per lane: src {_RELATIONS[name]} value.",
        with_sync(Form(params, REPEAT, rules=rules)),
        types=types,
        variants=variants,
        notes=_NOTES,
    )


COMPARISONS = tuple(instruction for name in _RELATIONS for instruction in _comparisons(name))

SET_CMP_MASK = vector_instruction(
    "asc_set_cmp_mask", "Load the comparison register from 16 bytes.", [Form((ub("sel_mask", VOID, multiple=16),))]
)
GET_CMP_MASK = vector_instruction(
    "asc_get_cmp_mask", "Store the comparison register's 16 bytes.", [Form((ub("dst", VOID, multiple=16),))]
)
SELECT = binary(
    "asc_select",
    "Take `src0` where the lane's bit of the comparison register is 1, and `src1` elsewhere.",
    FLOATS,
    notes=["Every repeat uses the same bits: 128 for half, and the low 64 for float."],
)

_BITS_FOLLOW = "The bits of all repeats follow each other, lowest first, whatever the mask and the strides."
BITS_ARE_ALIGNED = Rule(Code.ALIGNMENT, "the comparison register must hold an address that is a multiple of 32 bytes")


def _repeat_form(*head: Param, strided: tuple[str, ...]) -> Form:
    params = (*head, Param("repeat", U8), *stride_params(strided, U8))
    return Form(params, REPEAT, types=FLOATS, rules=(REPEATS_DO_NOT_OVERLAP,))


SELECT_OR_SCALAR = vector_instruction(
    "vsel_scalar",
    "Mode 1 of `vsel`: take `src0` where the lane's bit in `bits` is 1, and elsewhere the comparison register's "
    "first element.",
    [_repeat_form(ub("dst"), ub("src0"), ub("bits", VOID), strided=("dst", "src0"))],
    notes=[_BITS_FOLLOW],
)
SELECT_BY_MEMORY = vector_instruction(
    "vsel_tensor",
    "Mode 2 of `vsel`: as `asc_select`, but the comparison register's first 32 bits are the address of the bits in UB.",
    [_repeat_form(ub("dst"), ub("src0"), ub("src1"), strided=("dst", "src0", "src1"))],
    rules=[BITS_ARE_ALIGNED],
    notes=[_BITS_FOLLOW],
)
