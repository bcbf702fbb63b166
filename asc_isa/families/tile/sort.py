"""Sorting, merging and counting. A record is 8 bytes: a score, and in the last four its uint32_t index."""

from asc_isa.dtypes import BOOL, F16, F32, U8, U16, U32
from asc_isa.families.tile.checks import multiple_of, only_if, within
from asc_isa.families.tile.in_ub import one_row, requires, row_major, tiles
from asc_isa.families.tile.lanes import IN_ORDER, TMP
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, is_950
from asc_isa.params import ArrayType, Default, Param, option, tile
from asc_isa.products import ONLY_950, Pipe
from asc_isa.rules import Breach, rule
from asc_isa.tile_enums import HIST_BYTE

_SORT = (*tiles("dst src"), tile("idx", dtype=U32))

TSORT32 = Instruction(
    "TSORT32",
    "Sort each run of 32 scores of a row downwards, into records of a score and its index.",
    [Form(_SORT), Form((*_SORT, TMP))],
    pipe=Pipe.V,
    types=(F16, F32),
    rules=[*row_major("dst src idx"), IN_ORDER],
    notes=[
        "An `idx` with one valid row serves every row.",
        "A last, shorter run is left out; with `tmp` it is filled up with minus infinity.",
    ],
)


def merge_count(call: Call) -> int:
    """How many groups of four lists the form with `blockLen` merges."""
    return call["src"].valid[1] // (4 * call["blockLen"])


def _of_lists(count: int) -> Form:
    names = " ".join(f"src{i}" for i in range(count))
    counts = Param("executedNumList", ArrayType(U16, 4), updated=True, written=True)
    params = (tile("dst"), counts, *tiles(f"tmp {names}"), option("exhausted", BOOL, False))
    return Form(params, "lists", rules=(*row_major(f"dst tmp {names}"), *one_row(f"dst tmp {names}")))


TMRGSORT = Instruction(
    "TMRGSORT",
    "Merge two to four sorted lists of records, or each four neighbouring lists of `blockLen` elements.",
    [
        *map(_of_lists, (4, 3, 2)),
        Form(
            (*tiles("dst src"), Param("blockLen", U32, low=1)),
            rules=(
                *row_major("dst src"),
                *one_row("dst src"),
                multiple_of("blockLen", "a list's bytes", lambda call: call["blockLen"] * call.dtype.size, 8),
                within("blockLen", "the number of groups of four lists", merge_count, 255),
                *only_if(
                    lambda call: not is_950(call),
                    "on A2 and A3",
                    multiple_of("blockLen", "`blockLen`", lambda call: call["blockLen"], 64),
                    requires(
                        "src",
                        "the valid columns must be a multiple of `4 * blockLen`",
                        lambda call: call["src"].valid[1] % (4 * call["blockLen"]) == 0,
                    ),
                ),
            ),
        ),
    ],
    pipe=Pipe.V,
    types=(F16, F32),
    rules=[IN_ORDER],
    notes=[
        "The whole merge goes through `tmp`, and `dst` gets as many blocks as its valid columns need.",
        "With `exhausted=true` it stops when a list runs out, and `executedNumList` gets how many it took of each.",
    ],
)


def filter_count(call: Call) -> int:
    """How many bytes lie above the one that is counted."""
    return call.dtype.size - 1 - int(call["byte"][-1])


@rule(Code.RANGE, "`byte` must be one of the bytes of an element")
def is_a_byte(call: Call) -> Breach | None:
    return Breach("byte", f"found {call['byte']} of {call.dtype}") if filter_count(call) < 0 else None


def _holds_filters(call: Call) -> bool:
    idx = call["idx"]
    if call.dtype is U16:
        return (idx.layout, idx.cols) == ("DN", 1)
    return not filter_count(call) or (idx.layout, idx.rows, idx.cols) == ("ND", filter_count(call), call["src"].cols)


THISTOGRAM = Instruction(
    "THISTOGRAM",
    "For each row and each value v up to 255, count the elements whose byte `byte` is at most v.",
    [Form((tile("dst", dtype=U32), tile("src"), tile("idx", dtype=U8), option("byte", HIST_BYTE, Default.REQUIRED)))],
    pipe=Pipe.V,
    products=ONLY_950,
    types=(U16, U32),
    rules=[
        *row_major("dst src"),
        is_a_byte,
        requires(
            "idx",
            "`idx` must be one DN column for uint16_t, and for uint32_t a row as wide as `src` for each higher byte",
            _holds_filters,
        ),
        IN_ORDER,
    ],
    notes=[
        "Only elements whose higher bytes equal `idx` count: for uint16_t its element of that row, and for uint32_t "
        "the first element of each of its rows, highest byte first."
    ],
)
