"""Arithmetic on two tiles of which one may have a smaller valid region."""

from asc_isa.dtypes import F16, F32, I16, I32
from asc_isa.families.tile.checks import CLASSIC_TYPES, UP_TO_32_BITS, pairs
from asc_isa.families.tile.in_ub import INDEX_16, INDEX_32, by_product, row_major, same_valid, tiles
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, Types
from asc_isa.params import U
from asc_isa.products import Pipe
from asc_isa.rules import Breach, rule


@rule(Code.CONSTRAINT, "one source must have the valid region of `dst`, and the other no more rows or columns")
def one_fills_dst(call: Call) -> Breach | None:
    whole, first, second = (call[name].valid for name in ("dst", "src0", "src1"))
    if 0 in whole or (whole in (first, second) and tuple(map(max, first, second)) == whole):
        return None
    return Breach("dst", f"found {list(whole)} from {list(first)} and {list(second)}")


_RULES = (*row_major("dst src0 src1"), one_fills_dst)
_ELSEWHERE = "where both are valid, and copy the larger source elsewhere"
_NOTES = ["A2 and A3 copy whole blocks, or whole rows where that source is as wide as `dst`."]


def _combining(name: str, what: str, on_950: Types = CLASSIC_TYPES) -> Instruction:
    forms = by_product(tiles("dst src0 src1"), (I16, I32, F16, F32), on_950)
    return Instruction(name, f"{what} {_ELSEWHERE}.", forms, pipe=Pipe.V, rules=_RULES, notes=_NOTES)


def _choosing(name: str, which: str) -> Instruction:
    return Instruction(
        name,
        f"Take the {which} value and its index {_ELSEWHERE}. A tie goes to `src0`.",
        [Form((*tiles("dst src0 src1"), *tiles("dstIdx src0Idx src1Idx", dtype=U)))],
        pipe=Pipe.V,
        types=(*pairs(F32, *INDEX_32), *pairs(F16, *INDEX_16, *INDEX_32)),
        rules=[*_RULES, *(rule for name in ("dst", "src0", "src1") for rule in same_valid(name, name + "Idx"))],
        notes=[*_NOTES, "Where either value is NaN, A2 and A3 take `src1` and the 950 takes `src0`."],
    )


TPARTADD = _combining("TPARTADD", "Add")
TPARTMUL = _combining("TPARTMUL", "Multiply", UP_TO_32_BITS)
TPARTMAX = _combining("TPARTMAX", "Take the greater value")
TPARTMIN = _combining("TPARTMIN", "Take the lesser value")
TPARTARGMAX = _choosing("TPARTARGMAX", "greater")
TPARTARGMIN = _choosing("TPARTARGMIN", "lesser")
