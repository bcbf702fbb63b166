"""From tile to tile: whole, or as a window of the larger one."""

from __future__ import annotations

from asc_isa.dtypes import BF16, E8M0, F16, F32, HIF8, I8, I32, I64, U8, U16, U64
from asc_isa.families.tile import checks, paths
from asc_isa.families.tile.checks import QUANT_WORDS, has_layout, layouts_pair, multiple_of, only_if, within
from asc_isa.families.tile.paths import IN_UB, QUANTS, TO_L1, corner_aligned, lies_inside, path, same_shape
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Location, Param, option, tile
from asc_isa.products import A2_A3, ONLY_950, Pipe
from asc_isa.rules import Rule
from asc_isa.tile_enums import INSERT_MODE, STORE_PHASE

BIAS, WORDS, TO_ZZ, TWO_WINDOWS = "bias", "words", "to ZZ", "two windows"

_CORNER = (Param("indexRow", U16, default=0), Param("indexCol", U16, default=0))
_GIVEN_CORNER = (Param("indexRow", U16), Param("indexCol", U16))
_ANY_LAYOUT = ("ND", "DN", "NZ")


def _one_row(name: str, unit: int) -> tuple[Rule, ...]:
    return (
        same_shape,
        within("src", "the rows", lambda call: call["src"].rows, 1),
        multiple_of(name, f"the bytes of `{name}`", lambda call: call[name].size, unit),
    )


def _moves_from_acc(quant: Param | None) -> list[Form]:
    phase = option("Phase", STORE_PHASE, "Unspecified")
    return paths.from_acc(quant, phase, mat=_ANY_LAYOUT, vec=_ANY_LAYOUT, rules=())


_to_bias = path(Location.BIAS, Location.MAT, (), BIAS, Pipe.MTE1, True)
_BIAS_TYPES = ((I32, I32), (F32, F32), (F16, F32))
_to_words = path(Location.SCALING, Location.MAT, (), WORDS, Pipe.FIX)
_IN_UB = (tile("dst", dtype=None), tile("src"))
_TO_ZZ = (tile("tmp"), option("grp_axis", I32, 1, low=0, high=1))

TMOV = Instruction(
    "TMOV",
    "Copy a tile to another, changing its memory, its layout, or as it leaves an accumulator its type.",
    [
        *paths.into_cube(shape=same_shape),
        _to_bias(A2_A3, _BIAS_TYPES, *_one_row("src", 64)),
        _to_bias(ONLY_950, (*_BIAS_TYPES, (BF16, F32)), *_one_row("dst", 64)),
        _to_words(A2_A3 + ONLY_950, (U64, I64), *_one_row("dst", 128)),
        *(form for quant in QUANTS for form in _moves_from_acc(quant)),
        Form(_IN_UB, IN_UB, products=A2_A3, types=checks.CLASSIC_TYPES, rules=(checks.same_element_size, same_shape)),
        Form(_IN_UB, IN_UB, products=ONLY_950, types=checks.EVERY_TYPE, rules=(checks.same_element_size,)),
        path(Location.VEC, Location.VEC, _TO_ZZ, TO_ZZ, Pipe.V)(
            ONLY_950, (U8, HIF8, E8M0), layouts_pair("dst", "src", ["ND to ZZ"])
        ),
        path(Location.MAT, Location.VEC, (), TO_L1, Pipe.MTE3)(
            ONLY_950, paths.CUBE_TYPES_950, has_layout("src", "ND", "NZ")
        ),
    ],
    pipe=Pipe.V,
    notes=[
        "Left and Right get the whole tile, or if they are compact the fractals that are valid.",
        "In UB, the 950 also turns ND into NZ or ZN, and with `tmp` scales into ZZ.",
    ],
)
TMOV_FP = Instruction("TMOV_FP", "TMOV from an accumulator, with a word for each column.", _moves_from_acc(QUANT_WORDS))


def _extracts_from_acc(quant: Param | None) -> list[Form]:
    rules = (
        *only_if(lambda call: not paths.is_dual(call), "in a single mode", lies_inside("dst", "src")),
        corner_aligned("a column of fractals", lambda call: (1, 16)),
    )
    return paths.from_acc(quant, *(_GIVEN_CORNER if quant else _CORNER), mat=("NZ",), vec=("ND",), rules=rules)


def _two_windows() -> list[Form]:
    corners = (Param(f"index{side}{which}", U16, default=0) for which in "01" for side in ("Row", "Col"))
    params = (tile("dst0"), tile("dst1"), tile("src"), *corners)
    rules = (
        has_layout("src", "ND"),
        *(rule for n in "01" for rule in (has_layout(f"dst{n}", "NZ"), lies_inside(f"dst{n}", "src", n))),
    )
    return [
        Form(params, TWO_WINDOWS, products=products, types=types, rules=rules)
        for products, types in ((A2_A3, (I8, I32, F16, BF16, F32)), (ONLY_950, paths.WINDOW_TYPES_950))
    ]


TEXTRACT = Instruction(
    "TEXTRACT",
    "Copy the window of `src` at [indexRow, indexCol] to `dst`; or two windows of an ND tile to two in NZ.",
    [
        *paths.into_cube(*_CORNER, shape=lies_inside("dst", "src")),
        *(form for quant in QUANTS for form in _extracts_from_acc(quant)),
        *paths.window_in_ub("dst", "src", *_CORNER),
        path(Location.MAT, Location.VEC, _CORNER, TO_L1, Pipe.MTE3)(
            ONLY_950, paths.CUBE_TYPES_950, has_layout("src", "ND", "NZ")
        ),
        *_two_windows(),
    ],
    pipe=Pipe.V,
)
TEXTRACT_FP = Instruction(
    "TEXTRACT_FP", "TEXTRACT from an accumulator, with a word for each of its columns.", _extracts_from_acc(QUANT_WORDS)
)


def _inserts_from_acc(quant: Param | None) -> list[Form]:
    rules = (
        *only_if(lambda call: not paths.is_dual(call), "in a single mode", lies_inside("src", "dst")),
        corner_aligned(
            "a column of fractals, in NZ", lambda call: (1, call["dst"].box[1] if call["dst"].layout == "NZ" else 1)
        ),
    )
    return paths.from_acc(quant, *(_GIVEN_CORNER if quant else _CORNER), mat=("NZ",), vec=_ANY_LAYOUT, rules=rules)


def _block_of_source(call: Call) -> tuple[int, int]:
    width = paths.block_width(call["src"])
    return (width, 1) if call["src"].layout == "ZN" else (1, width)


_INSERT_IN_L1 = (
    has_layout("src", "ND", "NZ", "ZN", "ZZ"),
    *only_if(lambda call: call["mode"], "with a `mode`", has_layout("src", "NZ")),
    *only_if(lambda call: call["src"].layout == "ZN", "from ZN", has_layout("dst", "ZN")),
    lies_inside("src", "dst"),
    corner_aligned("a block", _block_of_source),
)

TINSERT = Instruction(
    "TINSERT",
    "Copy the valid region of `src` to the window of `dst` at [indexRow, indexCol].",
    [
        *(form for quant in QUANTS for form in _inserts_from_acc(quant)),
        *paths.window_in_ub("src", "dst", *_CORNER),
        path(Location.MAT, Location.VEC, (*_CORNER, option("mode", INSERT_MODE, None)), TO_L1, Pipe.MTE3)(
            ONLY_950, paths.WINDOW_TYPES_950, *_INSERT_IN_L1
        ),
    ],
    notes=["From an accumulator into NZ, it writes all the rows of `src`, valid or not."],
)
TINSERT_FP = Instruction(
    "TINSERT_FP", "TINSERT from an accumulator, with a word for each column.", _inserts_from_acc(QUANT_WORDS)
)
