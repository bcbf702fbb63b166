"""One element for each row, or for each column, spread over a tile or combined with one."""

from __future__ import annotations

from asc_isa.families.tile.checks import CLASSIC_TYPES, UP_TO_32_BITS, has_layout
from asc_isa.families.tile.lanes import (
    A2_NUMBERS,
    DIVISIBLE,
    DST,
    FLOATS,
    MULTIPLIABLE,
    NUMBERS,
    SRC,
    SRC0,
    SRC1,
    TMP,
    has_elements,
    on_each,
    on_vector_unit,
    precision,
    row_major,
    same_extent,
)
from asc_isa.faults import WARNING, Code
from asc_isa.instruction import Call, Instruction, Types
from asc_isa.params import Param
from asc_isa.products import BLOCK, KIB, Product
from asc_isa.rules import Breach, rule
from asc_isa.tile_enums import DIV_ALGORITHM

PTO_SCRATCH = 184 * KIB  # A2 and A3 keep the last 8 KiB of UB for PTO's calls that have no `tmp`


def spreads_by_blocks(call: Call) -> bool:
    """On A2 and A3, whole tiles of a constant size can have one block filled with each element of a row or a column."""
    target, source = call["dst"], call["src"]
    line = (1, target.rows) if source.layout == "ND" else (target.rows, 1)
    return (
        call.product is not Product.A950
        and call.dtype.size > 1
        and target.is_constant
        and source.is_constant
        and source.valid == (source.rows, source.cols) == line
        and target.valid == (target.rows, target.cols) == (target.rows, BLOCK // call.dtype.size)
    )


def spreads_one_row(call: Call) -> bool:
    return call["src"].layout == "ND" and spreads_by_blocks(call)


@rule(Code.CONSTRAINT, "`src` must have the valid rows of `dst`")
def one_for_each_row(call: Call) -> Breach | None:
    given, wanted = call["src"].valid[0], call["dst"].valid[0]
    return None if given == wanted or spreads_one_row(call) else Breach("src", f"found {given} for {wanted}")


TROWEXPAND = on_vector_unit(
    "TROWEXPAND",
    "Fill each row with the first element of that row of `src`.",
    on_each((DST, SRC), UP_TO_32_BITS, CLASSIC_TYPES, a2=[has_elements("dst")]),
    has_layout("dst", "ND"),
    has_layout("src", "ND", "DN"),
    has_elements("src"),
    one_for_each_row,
    notes=[
        "On A2 and A3, a `src` of [1, N] serves as a column for a `dst` of N rows of 32 bytes, unless one is `dynamic`."
    ],
)
TCOLEXPAND = on_vector_unit(
    "TCOLEXPAND",
    "Fill each row with the first row of `src`.",
    on_each((DST, SRC), UP_TO_32_BITS, CLASSIC_TYPES, a950=(same_extent(1), has_elements("src"))),
    row_major,
    notes=["A2 and A3 copy whole blocks of 32 bytes."],
)


def whole_and_spread(call: Call, by_rows: bool) -> tuple[str, str]:
    """The source that has the valid region of `dst`, and the one that is repeated."""
    target, first, second = call["dst"], call["src0"], call["src1"]
    is_first = first.valid == target.valid
    if is_first and second.valid == target.valid and by_rows and call.product is not Product.A950 and "tmp" not in call:
        is_first = first.fractals.inside[0] >= second.fractals.inside[0]
    return ("src0", "src1") if is_first else ("src1", "src0")


def _whole_breach(call: Call, name: str) -> Breach | None:
    whole, wanted = call[name], call["dst"].valid
    found = f"found valid={list(whole.valid)} in {whole.layout}, and `dst` has {list(wanted)}"
    return None if whole.valid == wanted and whole.layout == "ND" else Breach(name, found)


@rule(
    Code.CONSTRAINT,
    "one source must have layout ND and the valid region of `dst`; the other at least its valid rows, and either "
    "one valid column in DN, or (without `tmp` on A2 and A3) 32 valid bytes in ND",
)
def spreads_over_rows(call: Call) -> Breach | None:
    whole, name = whole_and_spread(call, True)
    spread, rows = call[name], call["dst"].valid[0]
    allowed = [("DN", 1)]
    if "tmp" not in call or call.product is Product.A950:
        allowed.append(("ND", BLOCK // call.dtype.size))
    if (spread.layout, spread.valid[1]) in allowed and spread.valid[0] >= rows:
        return _whole_breach(call, whole)
    found = f"found valid={list(spread.valid)} in {spread.layout}"
    return _whole_breach(call, whole) or Breach(name, found, f"declare it with valid=[{rows}, 1] layout=DN")


@rule(Code.CONSTRAINT, "the source that is spread over the rows must have no more valid rows than `dst`", WARNING)
def has_no_spare_rows(call: Call) -> Breach | None:
    """Only PTO's debug builds assert it. Its own kernels break it, and the spare rows are not used."""
    name = whole_and_spread(call, True)[1]
    given, wanted = call[name].valid[0], call["dst"].valid[0]
    return Breach(name, f"found {given} for {wanted}") if given > wanted else None


@rule(
    Code.CONSTRAINT, "one source must have layout ND and the valid region of `dst`; the other must hold a row as long"
)
def spreads_over_columns(call: Call) -> Breach | None:
    whole, name = whole_and_spread(call, False)
    spread = call[name]
    column_length = spread.rows if spread.cols == 1 else 0
    length = spread.cols if spread.layout == "ND" else column_length
    too_short = Breach(name, f"found [{spread.rows}, {spread.cols}] in {spread.layout}")
    return _whole_breach(call, whole) or (too_short if length < call["dst"].valid[1] else None)


def _expansions(operation: str, what: str, a2: Types, a950: Types, *options: Param) -> tuple[Instruction, Instruction]:
    plain = on_each((DST, SRC0, SRC1, *options), a2, a950)
    rows = on_vector_unit(
        f"TROWEXPAND{operation}",
        f"Take {what}, where one source has a single element, or one block, for each row.",
        [*plain, *on_each((DST, SRC0, SRC1, TMP, *options), a2, a950)],
        has_layout("dst", "ND"),
        spreads_over_rows,
        has_no_spare_rows,
        notes=["A2 and A3 spread a column into 32 bytes for each row: in `tmp`, or without it from 184 KiB on in UB."],
    )
    summary = f"Take {what}, where one source has a single element for each column."
    return rows, on_vector_unit(f"TCOLEXPAND{operation}", summary, plain, has_layout("dst", "ND"), spreads_over_columns)


TROWEXPANDADD, TCOLEXPANDADD = _expansions("ADD", "src0 + src1", A2_NUMBERS, NUMBERS)
TROWEXPANDSUB, TCOLEXPANDSUB = _expansions("SUB", "src0 - src1", A2_NUMBERS, NUMBERS)
TROWEXPANDMUL, TCOLEXPANDMUL = _expansions("MUL", "src0 * src1", A2_NUMBERS, MULTIPLIABLE)
TROWEXPANDDIV, TCOLEXPANDDIV = _expansions("DIV", "src0 / src1", FLOATS, DIVISIBLE, precision(DIV_ALGORITHM))
TROWEXPANDMAX, TCOLEXPANDMAX = _expansions("MAX", "max(src0, src1)", A2_NUMBERS, NUMBERS)
TROWEXPANDMIN, TCOLEXPANDMIN = _expansions("MIN", "min(src0, src1)", A2_NUMBERS, NUMBERS)
TROWEXPANDEXPDIF, TCOLEXPANDEXPDIF = _expansions("EXPDIF", "exp(src0 - src1)", FLOATS, FLOATS)
