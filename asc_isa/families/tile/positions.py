"""Where the greatest or the least element of each row or column lies."""

from __future__ import annotations

from collections.abc import Iterable

from asc_isa.dtypes import F16, F32, I16, I32, U16, U32, DType
from asc_isa.families.tile.checks import has_layout
from asc_isa.families.tile.lanes import (
    BYTES,
    DIVISIBLE,
    FLOATS,
    SRC,
    TMP,
    has_elements,
    on_each,
    on_vector_unit,
    row_major,
    same_extent,
)
from asc_isa.families.tile.reductions import ROOM_IN_TMP, is_column
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import U, tile
from asc_isa.rules import Breach, Rule, rule

_INDEX, _BOTH = (tile("dst", dtype=U), SRC, TMP), (tile("dstVal"), tile("dstIdx", dtype=U), SRC, TMP)
_INDICES = {2: (I16, U16), 4: (I32, U32)}


def _indexed(types: Iterable[DType], *, wide: bool = True, alike: bool = False) -> list[tuple[DType, DType]]:
    """With indices of 32 bits, or of the elements' own size."""
    return [
        (t, i)
        for t in types
        for size in sorted({4 if wide else t.size, t.size if alike else 4})
        for i in _INDICES[size]
    ]


def _checked(forms: list[Form], *rules: Rule) -> list[Form]:
    return [form._replace(rules=(*rules, *form.rules)) for form in forms]


def _in_rows(name: str, which: str) -> Instruction:
    index = on_each(_INDEX, _indexed(FLOATS), _indexed(DIVISIBLE), a2=[ROOM_IN_TMP])
    both = on_each(_BOTH, _indexed(FLOATS, alike=True), _indexed(DIVISIBLE, alike=True), a2=[ROOM_IN_TMP])
    return on_vector_unit(
        name,
        f"Find the column of the first {which} element of each row; `dstVal` gets the element.",
        [*_checked(index, is_column("dst")), *_checked(both, is_column("dstVal"), is_column("dstIdx"))],
        has_layout("src", "ND"),
        has_elements("src"),
        same_extent(0, "src"),
        notes=["A2 and A3 find the first NaN. The 950 passes over every 256 bytes that hold one."],
    )


@rule(Code.CONSTRAINT, "the results must have one valid row")
def one_row(call: Call) -> Breach | None:
    name = next((name for name in ("dst", "dstVal", "dstIdx") if name in call and call[name].valid[0] != 1), None)
    return Breach(name, f"found {call[name].valid[0]}") if name else None


@rule(Code.NO_OVERLOAD, "`tmp` must have the type of `src`")
def tmp_like_src(call: Call) -> Breach | None:
    return None if call["tmp"].dtype is call.dtype else Breach("tmp", f"found {call['tmp'].dtype}")


def _in_columns(name: str, which: str) -> Instruction:
    on_a2 = (U16, U32, F16, F32)
    alike = (_indexed(types, wide=False, alike=True) for types in (on_a2, DIVISIBLE))
    return on_vector_unit(
        name,
        f"Find the row of the first {which} element of each column; `dstVal` gets the element.",
        [
            *on_each(_INDEX, _indexed(on_a2), _indexed((*BYTES, *DIVISIBLE)), a2=[tmp_like_src]),
            *on_each(_BOTH, *alike, a2=[tmp_like_src]),
        ],
        row_major,
        has_elements("src"),
        one_row,
        same_extent(1, "src"),
        notes=[
            "A2 and A3 compare integers as the bits of floats, and give the last row for a column with a NaN.",
            "The 950 passes over a NaN, unless it is in the first row.",
        ],
    )


TROWARGMAX, TROWARGMIN = _in_rows("TROWARGMAX", "greatest"), _in_rows("TROWARGMIN", "least")
TCOLARGMAX, TCOLARGMIN = _in_columns("TCOLARGMAX", "greatest"), _in_columns("TCOLARGMIN", "least")
