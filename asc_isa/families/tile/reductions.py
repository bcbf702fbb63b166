"""Each row, or each column, of a tile's valid region to one element."""

from __future__ import annotations

from asc_isa.dtypes import I8, U8
from asc_isa.families.tile.checks import has_layout
from asc_isa.families.tile.lanes import (
    A2_NUMBERS,
    DST,
    FLOATS,
    LONGS,
    MULTIPLIABLE,
    NUMBERS,
    SRC,
    SRC0,
    TMP,
    has_elements,
    lanewise,
    on_each,
    on_vector_unit,
    row_major,
    same_extent,
)
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, Types
from asc_isa.params import flag
from asc_isa.rules import Breach, Rule

ROOM_IN_TMP = Rule(Code.CONSTRAINT, "the rows of `tmp` must be wide enough for the partial results")


def is_column(name: str) -> Rule:
    def check(call: Call) -> Breach | None:
        held = call[name]
        fits = held.layout == "ND" or (held.layout, held.cols) == ("DN", 1)
        return None if fits else Breach(name, f"found {held.cols} columns in {held.layout}", "declare it as [ROWS, 1]")

    return Rule(Code.CONSTRAINT, f"`{name}` must have layout ND, or be one column in DN", check)


def _of_rows(name: str, summary: str, types_950: Types, note: str) -> Instruction:
    return on_vector_unit(
        name,
        summary,
        on_each((DST, SRC, TMP), A2_NUMBERS, types_950, a2=[ROOM_IN_TMP]),
        has_layout("src", "ND"),
        is_column("dst"),
        has_elements("src"),
        same_extent(0, "src", "dst"),
        notes=[f"The 950 leaves `tmp` alone. A2 and A3 use {note}."],
    )


_ORDERED_950 = (I8, U8, *A2_NUMBERS, *LONGS)
_ONE_REPEAT = "256 bytes of each of its rows for float rows that are longer, and 32 bytes in all for integers"
TROWMAX = _of_rows("TROWMAX", "Put the greatest element of each row in the first column.", _ORDERED_950, _ONE_REPEAT)
TROWMIN = _of_rows("TROWMIN", "Put the least element of each row in the first column.", _ORDERED_950, _ONE_REPEAT)
TROWSUM = _of_rows(
    "TROWSUM",
    "Put the sum of each row in the first column.",
    (*A2_NUMBERS, *LONGS),
    "up to half a row of it for each float row of over 256 bytes, and 32 bytes in all for integers",
)
TROWPROD = _of_rows("TROWPROD", "Put the product of each row in the first column.", A2_NUMBERS, "32 bytes of it")


TPAIRREDUCESUM = lanewise(
    "TPAIRREDUCESUM",
    "Put the sums of neighbouring pairs in the first half of each row, and leave the rest alone.",
    on_each((DST, SRC0), FLOATS, FLOATS),
)


def _of_columns(name: str, summary: str, types_950: Types, *more: Form) -> Instruction:
    forms = [*on_each((DST, SRC), A2_NUMBERS, types_950), *more]
    notes = ["A2 and A3 also copy the rest of the first row's last 32 bytes."]
    return on_vector_unit(name, summary, forms, row_major, same_extent(1, "src", "dst"), notes=notes)


TCOLMAX = _of_columns("TCOLMAX", "Put the greatest element of each column in the first row.", (*NUMBERS, *LONGS))
TCOLMIN = _of_columns("TCOLMIN", "Put the least element of each column in the first row.", (*NUMBERS, *LONGS))
TCOLPROD = _of_columns("TCOLPROD", "Put the product of each column in the first row.", MULTIPLIABLE)
TCOLSUM = _of_columns(
    "TCOLSUM",
    "Put the sum of each column in the first row; with `isBinary`, add the rows as a tree, in `tmp`.",
    (*NUMBERS, *LONGS),
    *on_each(
        (DST, SRC, TMP, flag("isBinary")),
        A2_NUMBERS,
        NUMBERS,
        a2=(has_layout("tmp", "ND"), ROOM_IN_TMP),
        a950=[ROOM_IN_TMP],
    ),
)
