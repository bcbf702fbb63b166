"""Shifts and bitwise logic."""

from asc_isa.dtypes import I16, I32, U16, U32
from asc_isa.families.vector.forms import binary, lane_forms, unary, vector_instruction
from asc_isa.faults import Code
from asc_isa.instruction import Call
from asc_isa.params import Param, ub
from asc_isa.rules import Breach, Rule


def at_most_bit_width(name: str) -> Rule:
    def check(call: Call) -> Breach | None:
        distance, bits = call[name], call.dtype.bits
        if distance > bits:
            return Breach(name, f"found {distance}, but {call.dtype} has {bits} bits", f"use 0 to {bits}")
        return None

    return Rule(Code.RANGE, f"`{name}` must not exceed the bit width of the element type", check)


SHIFTLEFT = vector_instruction(
    "asc_shiftleft",
    "Shift every element left by `distance` bits.",
    lane_forms(ub("dst"), ub("src"), Param("distance", U32)),
    types=(I16, U16, I32, U32),
    rules=[at_most_bit_width("distance")],
    notes=["A signed value wraps; where keeping its sign bit would give another result, the run says so in a note."],
)

_SIGNED_SHIFTS = lane_forms(ub("dst"), ub("src"), Param("value", I32, low=0), types=(I16, I32))
SHIFTRIGHT = vector_instruction(
    "asc_shiftright",
    "Shift every element right by `value` bits; a signed one keeps its sign.",
    (*_SIGNED_SHIFTS, *lane_forms(ub("dst"), ub("src"), Param("value", U32), types=(U16, U32))),
    rules=[at_most_bit_width("value")],
)
SHIFTRIGHT_ROUND = vector_instruction(
    "asc_shiftright_round",
    "Shift every element right by `value` bits, and add the last bit that was shifted out.",
    _SIGNED_SHIFTS,
    rules=[at_most_bit_width("value")],
)
AND = binary("asc_and", "Bitwise and.", (I16, U16))
OR = binary("asc_or", "Bitwise or.", (I16, U16))
NOT = unary("asc_not", "Invert every bit.", (I16, U16))
