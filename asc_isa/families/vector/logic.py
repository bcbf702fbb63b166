"""Shifts and bitwise logic."""

from asc_isa.dtypes import I16, I32, U16, U32
from asc_isa.families.vector.forms import lane_forms, vector_instruction
from asc_isa.instruction import Call
from asc_isa.params import Param, ub
from asc_isa.rules import Breach, rule


@rule("range", "`distance` must not exceed the bit width of the element type")
def at_most_bit_width(call: Call) -> Breach | None:
    distance, bits = call["distance"], call.dtype.bits
    if distance > bits:
        return Breach("distance", f"found {distance}, but {call.dtype} has {bits} bits", f"use 0 to {bits}")
    return None


SHIFTLEFT = vector_instruction(
    "asc_shiftleft",
    "Shift every element left by `distance` bits.",
    lane_forms(ub("dst"), ub("src"), Param("distance", U32)),
    types=(I16, U16, I32, U32),
    rules=[at_most_bit_width],
    notes=["A signed value wraps; where keeping its sign bit would give another result, the run says so in a note."],
)
