"""Element by element, over the valid region of `dst`, from one tile or two."""

from __future__ import annotations

from asc_isa import tile_enums
from asc_isa.dtypes import BF16, F16, F32, I8, I32, U8
from asc_isa.enums import EnumType
from asc_isa.families.tile.checks import has_layout
from asc_isa.families.tile.lanes import (
    A2_NUMBERS,
    DIVISIBLE,
    DST,
    FLOATS,
    INTEGERS,
    LONGS,
    MULTIPLIABLE,
    NUMBERS,
    SRC,
    SRC0,
    SRC1,
    TMP,
    lanewise,
    on_each,
    own_address,
    precision,
    same_extent,
)
from asc_isa.faults import Code
from asc_isa.instruction import Call, Instruction, Types
from asc_isa.params import Param
from asc_isa.rules import Breach, rule

_TWO = (DST, SRC0, SRC1)


def _binary(name: str, summary: str, a2_types: Types, types_950: Types) -> Instruction:
    return lanewise(name, summary, on_each(_TWO, a2_types, types_950), any_width=True)


TADD = _binary("TADD", "Add two tiles.", A2_NUMBERS, (*NUMBERS, *LONGS))
TSUB = _binary("TSUB", "Subtract `src1` from `src0`.", A2_NUMBERS, (*NUMBERS, *LONGS))
TMUL = _binary("TMUL", "Multiply two tiles, element by element.", A2_NUMBERS, (*MULTIPLIABLE, *LONGS))
TMAX = _binary("TMAX", "Take the greater element of two tiles.", A2_NUMBERS, (*NUMBERS, *LONGS))
TMIN = _binary("TMIN", "Take the lesser element of two tiles.", A2_NUMBERS, (*NUMBERS, *LONGS))
TSUBRELU = _binary("TSUBRELU", "Subtract `src1` from `src0`, and turn what is negative into 0.", FLOATS, FLOATS)
TDIV = lanewise(
    "TDIV",
    "Divide `src0` by `src1`; integers truncate.",
    on_each((*_TWO, precision(tile_enums.DIV_ALGORITHM)), FLOATS, (*DIVISIBLE, *LONGS)),
)

BITWISE_950 = (*INTEGERS, *FLOATS, BF16)
TAND = _binary("TAND", "Take the bitwise AND of two tiles.", (*INTEGERS, F16, BF16), BITWISE_950)
TOR = _binary("TOR", "Take the bitwise OR of two tiles.", INTEGERS, BITWISE_950)
TSHL = _binary("TSHL", "Shift each element of `src0` left by that of `src1`.", INTEGERS, (*INTEGERS, *LONGS))
TSHR = _binary("TSHR", "Shift each element of `src0` right by that of `src1`.", INTEGERS, (*INTEGERS, *LONGS))
TMP_LIKE_DST = (has_layout("tmp", "ND"), same_extent(slice(None), "dst", "tmp"))
_XOR_APART = (own_address("dst", "src0", "src1", "tmp"), own_address("tmp", "src0", "src1"))
TXOR = lanewise(
    "TXOR",
    "Take the bitwise XOR of two tiles.",
    on_each((*_TWO, TMP), INTEGERS, INTEGERS, a2=(*TMP_LIKE_DST, *_XOR_APART)),
)


@rule(Code.CONSTRAINT, "`tmp` must hold uint8_t in ND, with a row more than the valid rows of `dst`")
def holds_signs(call: Call) -> Breach | None:
    tmp = call["tmp"]
    fits = tmp.dtype is U8 and tmp.layout == "ND" and tmp.rows > call["dst"].valid[0]
    return None if fits else Breach("tmp", f"found {tmp.dtype} in {tmp.layout}, with {tmp.rows} rows")


TPRELU = lanewise(
    "TPRELU",
    "Keep the positive elements of `src0`, and multiply the others by those of `src1`.",
    on_each((*_TWO, TMP), FLOATS, FLOATS, a2=(holds_signs, own_address("dst", "src0"))),
)

TABS = lanewise("TABS", "Take the absolute value of each element.", on_each((DST, SRC), FLOATS, (I8, *A2_NUMBERS)))
TRELU = lanewise("TRELU", "Turn negative elements into 0.", on_each((DST, SRC), (I32, F16, F32), (I32, F16, F32)))
TNOT = lanewise("TNOT", "Invert every bit.", on_each((DST, SRC), INTEGERS, INTEGERS))


def _approximate(name: str, summary: str, algorithms: EnumType, *more: tuple[Param, ...]) -> Instruction:
    lists = [(DST, SRC, *extra, precision(algorithms)) for extra in ((), *more)]
    return lanewise(name, summary, [form for params in lists for form in on_each(params, FLOATS, FLOATS)])


TEXP = _approximate("TEXP", "Raise e to each element.", tile_enums.EXP_ALGORITHM)
TLOG = _approximate("TLOG", "Take the natural logarithm of each element.", tile_enums.LOG_ALGORITHM)
TSQRT = _approximate("TSQRT", "Take the square root of each element.", tile_enums.SQRT_ALGORITHM)
TRSQRT = _approximate("TRSQRT", "Divide 1 by the square root of each element.", tile_enums.RSQRT_ALGORITHM, (TMP,))

ONLY_ON_CPU = tuple(
    Instruction(name, summary, refused=f"`{name}`, which only PTO's CPU simulator has: no device runs it")
    for name, summary in {
        "TADDC": "Add three tiles.",
        "TSUBC": "Subtract one tile from another, and add a third.",
        "TADDSC": "Add two tiles and a scalar.",
        "TSUBSC": "Subtract a scalar from a tile, and add another tile.",
    }.items()
)
