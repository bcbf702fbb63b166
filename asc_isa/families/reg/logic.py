"""Bitwise operations, shifts, comparisons and selection."""

import operator

from asc_isa.dtypes import BF16, E4M3, E5M2, HIF8, I8, I16, I32, U8, U16, U32
from asc_isa.families.reg.forms import (
    INTEGERS,
    MERGING,
    NUMBERS,
    ONE_SOURCE,
    TWO_SOURCES,
    dst,
    dst_mask,
    register_instruction,
    with_merging,
    without,
    zeroing,
)
from asc_isa.instruction import Form, Instruction, Types
from asc_isa.params import Param, T, U, mask, vector

ON_MASKS = "on masks"  # the tag of a form that works bit by bit on mask registers
_ONE_MASK = Form((dst_mask(), mask("src"), mask()), ON_MASKS)
_TWO_MASKS = Form((dst_mask(), mask("src0"), mask("src1"), mask()), ON_MASKS)


def _bitwise(name: str, summary: str, types: Types, form: Form = TWO_SOURCES) -> Instruction:
    forms = [with_merging(form)._replace(types=types), _TWO_MASKS if form is TWO_SOURCES else _ONE_MASK]
    return register_instruction(
        name, summary, forms, also_returns=True, notes=[f"{MERGING} Of mask registers, every bit is a lane."]
    )


AND = _bitwise("asc_and", "Keep the bits that both have.", (*NUMBERS, E5M2, E4M3))
OR = _bitwise("asc_or", "Keep the bits that either has.", without(NUMBERS, BF16))
XOR = _bitwise("asc_xor", "Keep the bits that just one has.", INTEGERS)
NOT = _bitwise("asc_not", "Invert every bit.", without(NUMBERS, BF16), ONE_SOURCE)

SELECT = register_instruction(
    "asc_select",
    "Take `src0` in the enabled lanes, and `src1` in the others.",
    [TWO_SOURCES._replace(types=(*NUMBERS, E5M2, E4M3, HIF8)), _TWO_MASKS],
    also_returns=True,
)
COPY = register_instruction(
    "asc_copy", "Copy the enabled lanes; the others keep what `dst` held.", [ONE_SOURCE], types=NUMBERS
)
COPY_ALL = register_instruction("vmov", "Copy every lane.", [Form((dst(), vector("src")))], types=NUMBERS)
COPY_MASK = register_instruction(
    "asc_copy",
    "Copy a mask; bits that a `mask` disables become 0.",
    [_ONE_MASK, Form((dst_mask(), mask("src")), ON_MASKS)],
)

_NEGATIVE = "A negative distance in `src1` shifts the other way."
_BY_LANES = Form(
    (dst(), vector("src0"), vector("src1", U), mask()),
    types=[(I8, I8), (U8, I8), (I16, I16), (U16, I16), (I32, I32), (U32, I32)],
)
_BY_SCALAR = Form((dst(), vector("src"), Param("value", I16, low=0), mask()), suffix="_scalar", types=INTEGERS)
_SHIFTS = (with_merging(_BY_LANES), with_merging(_BY_SCALAR))
SHIFT_LEFT = register_instruction(
    "asc_shiftleft",
    "Shift left by a distance for each lane, or by `value`. High bits fall off, a sign bit too.",
    _SHIFTS,
    also_returns=True,
    notes=[MERGING, _NEGATIVE],
)
SHIFT_RIGHT = register_instruction(
    "asc_shiftright",
    "Shift right by a distance for each lane, or by `value`. A signed type shifts in its sign bit.",
    _SHIFTS,
    also_returns=True,
    notes=[MERGING, _NEGATIVE],
)

RELATIONS = (
    (operator.eq, "=="),
    (operator.ne, "!="),
    (operator.lt, "<"),
    (operator.le, "<="),
    (operator.gt, ">"),
    (operator.ge, ">="),
)
_UNORDERED = "NaN is unequal to everything, and the two zeros are equal."
# Saved traces have it under the builtin's name, since the older C API lacks this type.
_UNEQUAL_BFLOAT16 = Form((dst_mask(), vector("src0"), vector("src1"), mask()), types=(BF16,), stem="vcmp_ne")
COMPARE = tuple(
    zeroing(
        f"asc_{relation.__name__}{suffix}",
        f"Set the mask bit of each lane where `{first.name} {symbol} {second.name}`.",
        Form((dst_mask(), first, second, mask())),
        NUMBERS,
        _UNORDERED,
        variants={"": relation},
        also_returns=True,
        aliases=[_UNEQUAL_BFLOAT16] if relation is operator.ne and not suffix else [],
    )
    for relation, symbol in RELATIONS
    for suffix, first, second in (("", vector("src0"), vector("src1")), ("_scalar", vector("src"), Param("value", T)))
)
