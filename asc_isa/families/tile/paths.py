"""The paths between on-chip tiles that TMOV, TEXTRACT and TINSERT share, each with its pipe, types and rules."""

from __future__ import annotations

from collections.abc import Callable

from asc_isa.dtypes import BF16, E8M0, F16, F32, I8, I16, I32, U8
from asc_isa.families.tile import checks
from asc_isa.families.tile.checks import QUANT_WORD, QUANT_WORDS, has_layout, only_if, pairs
from asc_isa.faults import Code
from asc_isa.fractals import FRACTAL, left_layout
from asc_isa.instruction import Call, Form, Types
from asc_isa.params import Location, Param, T, U, option, tile
from asc_isa.products import A2_A3, ONLY_950, Pipe, Product
from asc_isa.rules import Breach, Rule, rule
from asc_isa.tile_enums import ACC_TO_VEC_MODE, RELU_MODE
from asc_isa.tiles import Tile, byte_count

# The tags of the forms.
OPERAND, SCALES, FROM_ACC, IN_UB, TO_L1 = "operand", "scales", "from Acc", "in UB", "to L1"

CUBE_TYPES_A2 = (I8, F16, BF16, F32)
CUBE_TYPES_950 = (*CUBE_TYPES_A2, *checks.SMALL_FLOATS)
WINDOW_TYPES_950 = (I32, *CUBE_TYPES_950)
_FILTER_TYPES_950 = tuple(dtype for dtype in checks.UP_TO_32_BITS if dtype not in CUBE_TYPES_950)


def corner_of(call: Call, suffix: str = "") -> tuple[int, int]:
    return call.get(f"indexRow{suffix}", 0), call.get(f"indexCol{suffix}", 0)


def path(
    target: Location, source: Location, more: tuple[Param, ...], tag: str, pipe: Pipe, converts: bool = False
) -> Callable[..., Form]:
    """What makes a form from its products, its types and its rules."""
    params = (tile("dst", target, U if converts else T), tile("src", source), *more)

    def form(products: tuple[Product, ...], types: Types, *rules: Rule) -> Form:
        return Form(params, tag, products=products, types=types, pipe=pipe, rules=rules)

    return form


def matrix_extent(held: Tile) -> tuple[int, int]:
    """Filters in FRACTAL_Z lie as a ZN matrix does, with a column for each filter."""
    if not held.conv:
        return held.rows, held.cols
    shape = held.conv.shape
    filters = shape[1] * shape[2] if len(shape) == 4 else shape[3]
    return held.rows * held.cols // filters, filters


def lies_inside(window: str, whole: str, suffix: str = "") -> Rule:
    def check(call: Call) -> Breach | None:
        (row, col), (rows, cols), extent = corner_of(call, suffix), call[window].valid, matrix_extent(call[whole])
        if row + rows <= extent[0] and col + cols <= extent[1]:
            return None
        return Breach(window, f"found {rows} x {cols} at [{row}, {col}] of {extent[0]} x {extent[1]}")

    return Rule(Code.RANGE, f"the valid region of `{window}`, at its corner, must lie inside `{whole}`", check)


def corner_aligned(what: str, units: Callable[[Call], tuple[int, int]]) -> Rule:
    def check(call: Call) -> Breach | None:
        for name, index, unit in zip(("indexRow", "indexCol"), corner_of(call), units(call)):
            if index % unit:
                return Breach(name, f"found {index}", f"use a multiple of {unit}")
        return None

    return Rule(Code.ALIGNMENT, f"the corner must start {what}", check)


def block_width(held: Tile) -> int:
    """C0: the values in 32 bytes."""
    return 256 // held.dtype.bits


@rule(Code.CONSTRAINT, "`dst` and `src` must have the same shape")
def same_shape(call: Call) -> Breach | None:
    target, source = call["dst"], call["src"]
    if source.conv or (target.rows, target.cols) == (source.rows, source.cols):
        return None
    found = f"found [{target.rows}, {target.cols}] for [{source.rows}, {source.cols}]"
    return Breach("dst", found, "TEXTRACT takes a part of a tile")


def is_vector(held: Tile) -> bool:
    return held.rows == 1 and held.is_row_major


def transposes(call: Call) -> bool:
    return not call["src"].conv and call["dst"].runs_along_rows != call["src"].runs_along_rows


def _operand_units(call: Call) -> tuple[int, int]:
    source = call["src"]
    width = block_width(source)
    if is_vector(source):
        return 1, 16 * width
    if transposes(call) and call.product is not Product.A950:
        return max(16, width), max(16, width)
    return (16, width) if source.layout == "NZ" else (width, 16)


@rule(Code.CONSTRAINT, "`src` must be NZ or ZN; one row also goes to Left, and filters in FRACTAL_Z to Right")
def feeds_cube(call: Call) -> Breach | None:
    source, is_left = call["src"], call["dst"].location is Location.LEFT
    if source.layout in ("NZ", "ZN") or (is_vector(source) if is_left else source.layout.startswith("FRACTAL_Z")):
        return None
    return Breach("src", f"found {source.layout}", "declare it with layout=NZ: TLOAD cuts a matrix into fractals")


@rule(
    Code.ALIGNMENT, "one row must be a multiple of 512 bytes, and a tile that is transposed consist of square fractals"
)
def whole_loads(call: Call) -> Breach | None:
    source, target = call["src"], call["dst"]
    side = max(16, block_width(source))
    is_compact = target.compact == "Normal" or source.dtype.size == 1
    must_be_square = {"src": not is_compact or call.product in A2_A3, "dst": not is_compact}
    for name in ("src", "dst"):
        held = call[name]
        if is_vector(source):
            if byte_count(held.dtype, held.cols) % FRACTAL:
                return Breach(name, f"found {byte_count(held.dtype, held.cols)} bytes")
        elif transposes(call) and must_be_square[name] and (held.rows % side or held.cols % side):
            return Breach(name, f"found [{held.rows}, {held.cols}]", f"use multiples of {side}")
    return None


def into_cube(*corner: Param, shape: Rule) -> list[Form]:
    """From L1 to the operands of a product and to their scales."""
    forms, aligned = [], corner_aligned("a fractal", _operand_units)
    for products, types in ((A2_A3, CUBE_TYPES_A2), (ONLY_950, CUBE_TYPES_950)):
        for target, layout in ((Location.LEFT, left_layout(products[0])), (Location.RIGHT, "ZN")):
            more = _FILTER_TYPES_950 if (products, target) == (ONLY_950, Location.RIGHT) else ()
            rules = (has_layout("dst", layout), feeds_cube, whole_loads, aligned, shape)
            forms.append(path(target, Location.MAT, corner, OPERAND, Pipe.MTE1)(products, (*types, *more), *rules))
    aligned = corner_aligned("a fractal of scales", lambda call: (16, 2) if call["dst"].layout == "ZZ" else (2, 16))
    for target, layout in ((Location.SCALE_LEFT, "ZZ"), (Location.SCALE_RIGHT, "NN")):
        form = path(target, Location.MAT, corner, SCALES, Pipe.MTE1)
        forms.append(form(ONLY_950, (E8M0,), has_layout("dst", layout), has_layout("src", layout), aligned, shape))
    return forms


def is_dual(call: Call) -> bool:
    return (call.get("mode") or "").startswith("Dual")


@rule(Code.CONSTRAINT, "a dual mode neither converts nor quantises, and does not write DN")
def dual_copies(call: Call) -> Breach | None:
    converts = call["dst"].dtype is not call.dtype or "fp" in call or "preQuantScalar" in call
    return (
        Breach("mode", f"found {call['mode']}") if is_dual(call) and (converts or call["dst"].layout == "DN") else None
    )


@rule(Code.CONSTRAINT, "`dst` must have 512-byte fractals")
def usual_fractals(call: Call) -> Breach | None:
    return None if call["dst"].fractal == FRACTAL else Breach("dst", f"found fractal={call['dst'].fractal}")


def from_acc(
    quant: Param | None, *more: Param, mat: tuple[str, ...], vec: tuple[str, ...], rules: tuple[Rule, ...]
) -> list[Form]:
    """`mat` and `vec` are the layouts that the 950 can write there."""
    params = (*([quant] if quant else []), *more, option("reluMode", RELU_MODE, "NoRelu"))
    to_mat = path(Location.MAT, Location.ACC, params, FROM_ACC, Pipe.FIX, True)
    mode = option("mode", ACC_TO_VEC_MODE, None)
    to_vec = path(Location.VEC, Location.ACC, (*params, mode), FROM_ACC, Pipe.FIX, True)
    on_a2 = ((F32, I8), *pairs(I32, I8, U8, F16, I16)) if quant else pairs(F32, F16, BF16)
    on_950 = checks.ACC_QUANTISED_950 if quant else checks.ACC_CASTS
    source = has_layout("src", "NZ")
    return [
        to_mat(A2_A3, on_a2, source, has_layout("dst", "NZ"), usual_fractals, *rules),
        to_mat(ONLY_950, on_950, source, has_layout("dst", *mat), *rules),
        to_vec(ONLY_950, on_950, source, has_layout("dst", *vec), dual_copies, *rules),
    ]


QUANTS = (None, QUANT_WORD, QUANT_WORDS)


def is_one_element(held: Tile) -> bool:
    """The scalar unit moves such a window."""
    return held.valid == (1, 1) and held.is_constant


def window_in_ub(window: str, whole: str, *corner: Param) -> list[Form]:
    form = path(Location.VEC, Location.VEC, corner, IN_UB, Pipe.V)
    layouts = checks.layouts_pair("dst", "src", ("ND to ND", "NZ to NZ"))

    def units(call: Call) -> tuple[int, int]:
        held, is_950 = call[window], call.product is Product.A950
        if is_one_element(held) or (is_950 and held.layout == "ND"):
            return 1, 1
        return 1 if is_950 or held.layout == "ND" else 16, block_width(held)

    rules = (layouts, lies_inside(window, whole), corner_aligned("a block (on the 950, only in NZ)", units))
    even = checks.multiple_of(window, "a valid row's bytes", lambda call: call[window].valid[1] * call.dtype.size, 2)
    return [
        form(
            A2_A3, checks.UP_TO_32_BITS, *rules, *only_if(lambda c: not is_one_element(c[window]), "beyond 1 x 1", even)
        ),
        form(ONLY_950, WINDOW_TYPES_950, *rules),
    ]
