"""Element by element, from a tile and a scalar."""

from __future__ import annotations

from asc_isa import tile_enums
from asc_isa.families.tile.checks import CLASSIC_TYPES, UP_TO_32_BITS, only_if
from asc_isa.families.tile.elementwise import BITWISE_950, TMP_LIKE_DST
from asc_isa.families.tile.lanes import (
    A2_NUMBERS,
    DIVISIBLE,
    DST,
    FLOATS,
    INTEGERS,
    LONGS,
    MULTIPLIABLE,
    NUMBERS,
    SAME_VALID,
    SCALAR,
    SRC,
    SRC0,
    TMP,
    WORDS,
    has_elements,
    lanewise,
    on_each,
    on_vector_unit,
    own_address,
    precision,
    row_major_or_dense,
    same_extent,
)
from asc_isa.instruction import Form, Instruction, Types
from asc_isa.params import Location, Param, tile
from asc_isa.products import Pipe
from asc_isa.rules import Rule

A2_SCALAR_RULES = (SAME_VALID, has_elements("dst"))
_SAME_COLUMNS = same_extent(1)


def _forms(
    params: tuple[Param, ...], a2_types: Types, types_950: Types, valid_950: Rule = SAME_VALID, *a2: Rule
) -> list[Form]:
    return on_each(params, a2_types, types_950, a2=(*A2_SCALAR_RULES, *a2), a950=[valid_950])


def _with_scalar(name: str, summary: str, forms: list[Form], *notes: str) -> Instruction:
    return on_vector_unit(name, summary, forms, row_major_or_dense, notes=notes)


_FIRST, _ONLY, _ALL_950 = (DST, SRC0, SCALAR), (DST, SRC, SCALAR), (*NUMBERS, *LONGS)
_PRODUCTS = (A2_NUMBERS, (*MULTIPLIABLE, *LONGS), _SAME_COLUMNS)
_SHIFTS = _forms(_ONLY, WORDS, (*INTEGERS, *LONGS))
_EXTREMES = _forms(_ONLY, A2_NUMBERS, _ALL_950, _SAME_COLUMNS)

TADDS = _with_scalar("TADDS", "Add a scalar to each element.", _forms(_FIRST, A2_NUMBERS, _ALL_950))
TSUBS = _with_scalar("TSUBS", "Subtract a scalar from each element.", _forms(_FIRST, A2_NUMBERS, _ALL_950))
TMULS = _with_scalar("TMULS", "Multiply each element by a scalar.", _forms(_FIRST, *_PRODUCTS))
TNEG = _with_scalar("TNEG", "Multiply each element by -1.", _forms((DST, SRC), *_PRODUCTS))
TMAXS = _with_scalar("TMAXS", "Take the greater of each element and a scalar.", _EXTREMES)
TMINS = _with_scalar("TMINS", "Take the lesser of each element and a scalar.", _EXTREMES)
TLRELU = _with_scalar("TLRELU", "Multiply the negative elements by a scalar.", _forms(_ONLY, FLOATS, FLOATS))
TSHLS = _with_scalar("TSHLS", "Shift each element left by a scalar.", _SHIFTS)
TSHRS = _with_scalar("TSHRS", "Shift each element right by a scalar.", _SHIFTS)

_QUOTIENTS = (A2_NUMBERS, (*DIVISIBLE, *LONGS), SAME_VALID)
_DIVISION = precision(tile_enums.DIV_ALGORITHM)


def _scalar_over(source: Param, *params: Param) -> list[Form]:
    """A2 and A3 fill `dst` with a float dividend before they read the divisors."""
    apart = only_if(lambda call: call.dtype.is_float, "for floats", own_address("dst", source.name))
    return _forms(params, *_QUOTIENTS, *apart)


TDIVS = _with_scalar(
    "TDIVS",
    "Divide each element by a scalar, or the scalar by each element; integers truncate.",
    [*_forms((*_FIRST, _DIVISION), *_QUOTIENTS), *_scalar_over(SRC0, DST, SCALAR, SRC0, _DIVISION)],
    "In place, A2 and A3 multiply floats by the scalar's reciprocal.",
)
TRECIP = _with_scalar(
    "TRECIP", "Divide 1 by each element.", _scalar_over(SRC, DST, SRC, precision(tile_enums.RECIP_ALGORITHM))
)

TEXPANDS = on_vector_unit(
    "TEXPANDS",
    "Fill a tile with a scalar: its valid region in UB, and all of it in L1.",
    [
        *on_each((DST, SCALAR), UP_TO_32_BITS, CLASSIC_TYPES),
        Form((tile("dst", Location.MAT), SCALAR), types=UP_TO_32_BITS, pipe=Pipe.MTE2),
    ],
)

_BITWISE = on_each(_ONLY, INTEGERS, BITWISE_950, a2=[own_address("dst", "src")])
TANDS = lanewise("TANDS", "Take the bitwise AND of each element and a scalar.", _BITWISE)
TORS = lanewise("TORS", "Take the bitwise OR of each element and a scalar.", _BITWISE)
_XOR_RULES = (*TMP_LIKE_DST, own_address("dst", "src0", "tmp"), own_address("tmp", "src0"))
TXORS = lanewise(
    "TXORS",
    "Take the bitwise XOR of each element and a scalar.",
    on_each((*_FIRST, TMP), INTEGERS, BITWISE_950, a2=_XOR_RULES),
)
