"""Comparisons into packed bits, and selections by them. Bit j of a mask's row, lowest first, belongs to column j."""

from __future__ import annotations

from asc_isa.dtypes import BF16, F16, F32, I16, I32, U8, U16
from asc_isa.families.tile.checks import CLASSIC_TYPES, has_layout
from asc_isa.families.tile.lanes import (
    DST,
    FLOATS,
    INTEGERS,
    LONGS,
    MULTIPLIABLE,
    NUMBERS,
    SCALAR,
    SRC,
    SRC0,
    SRC1,
    TMP,
    WORDS,
    on_each,
    on_vector_unit,
    row_major,
    same_extent,
)
from asc_isa.faults import Code
from asc_isa.instruction import Call
from asc_isa.params import Param, T, tile
from asc_isa.products import VL
from asc_isa.rules import Breach, Rule, rule
from asc_isa.tile_enums import CMP_MODE

_BITS = tile("dst", dtype=None)


def _holds_bits(mask: str, lanes: str) -> Rule:
    def check(call: Call) -> Breach | None:
        given, needed = call[mask].cols * call[mask].dtype.size, -(-call[lanes].valid[1] // 8)
        return Breach(mask, f"found {given} bytes, and the call needs {needed}") if given < needed else None

    return Rule(Code.CONSTRAINT, f"a row of `{mask}` must have a bit for each valid column of `{lanes}`", check)


@rule(Code.NO_OVERLOAD, "`dst` must hold uint8_t")
def into_bytes(call: Call) -> Breach | None:
    return None if call["dst"].dtype is U8 else Breach("dst", f"found {call['dst'].dtype}")


@rule(
    Code.NOT_SIMULATED,
    "ascsim compares 32-bit tiles only if their rows are equally long: PTO's code mixes their strides",
)
def one_stride(call: Call) -> Breach | None:
    first, second = call["src0"], call["src1"]
    differ = call.dtype.size == 4 and first.valid[0] > 1 and first.cols != second.cols
    return Breach("src1", f"found {second.cols} columns, and `src0` has {first.cols}") if differ else None


_SAME_ROWS = same_extent(0, "src0", "dst")
_NOTES = (
    "Past the last bit of a row, A2 and A3 write the rest of a repeat's bits (for NE, of the row), which are undefined "
    "here; the 950 writes zeros up to a multiple of 16 bytes, or 32 for 8-bit and 64-bit types.",
    "On A2 and A3, every mode but NE tests int32_t for equality, and 16-bit integers are compared as the bits of half.",
)
TCMP = on_vector_unit(
    "TCMP",
    "Compare the valid region of `src0` with `src1`, into one bit for each element.",
    on_each(
        (_BITS, SRC0, SRC1, Param("cmpMode", CMP_MODE)),
        (I32, F16, F32),
        (*NUMBERS, *LONGS),
        a2=(into_bytes, same_extent(slice(None), "src0", "src1"), _SAME_ROWS),
        a950=[one_stride],
    ),
    row_major,
    _holds_bits("dst", "src0"),
    notes=_NOTES,
)
TCMPS = on_vector_unit(
    "TCMPS",
    "Compare the valid region of `src0` with a scalar, or a tile's first element, into one bit for each element.",
    [
        form
        for other, types_950 in ((Param("src1", T), (*NUMBERS, *LONGS)), (SRC1, NUMBERS))
        for form in on_each(
            (_BITS, SRC0, other, Param("mode", CMP_MODE)), (I16, U16, I32, *FLOATS), types_950, a2=[into_bytes]
        )
    ],
    has_layout("dst", "ND"),
    has_layout("src0", "ND"),
    _SAME_ROWS,
    _holds_bits("dst", "src0"),
    notes=_NOTES,
)


@rule(
    Code.NOT_SIMULATED,
    "ascsim needs a `selMask` of bytes, and at most 256 columns of 8-bit elements: PTO's code misplaces other bits",
)
def plain_mask(call: Call) -> Breach | None:
    (rows, cols), mask, size = call["dst"].valid, call["selMask"], call.dtype.size
    if size < 8 and rows > 1 and mask.dtype.size > 1:
        return Breach("selMask", f"found {mask.dtype}")
    return Breach("dst", f"found {cols} valid columns") if size == 1 and cols > VL else None


TSEL = on_vector_unit(
    "TSEL",
    "Take the element of `src0` where its bit of the mask is set, and that of `src1` elsewhere.",
    on_each((DST, tile("selMask", dtype=None), SRC0, SRC1, TMP), MULTIPLIABLE, CLASSIC_TYPES, a950=[plain_mask]),
    row_major,
    _holds_bits("selMask", "dst"),
)
TSELS = on_vector_unit(
    "TSELS",
    "Take the element of `src` where its bit of the mask is set, and a scalar elsewhere.",
    on_each((DST, tile("mask", dtype=None), SRC, TMP, SCALAR), (*WORDS, *FLOATS, BF16), (*INTEGERS, *FLOATS, *LONGS)),
    row_major,
    same_extent(slice(None), "dst", "src"),
    _holds_bits("mask", "dst"),
)
