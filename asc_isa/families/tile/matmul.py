"""Matrix products of tiles."""

from __future__ import annotations

from itertools import product as combinations

from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, E5M2, E8M0, F16, F32, HIF8, I8, I32
from asc_isa.families.tile.checks import has_layout, multiple_of, within
from asc_isa.families.tile.paths import block_width
from asc_isa.faults import NOTE, Code
from asc_isa.fractals import FRACTAL_ROWS, boxes
from asc_isa.instruction import Call, Form, Instruction, Types
from asc_isa.params import Location, Param, U, V, option, tile
from asc_isa.products import A2_A3, ONLY_950, Pipe, Product
from asc_isa.rules import Breach, Rule, rule
from asc_isa.tile_enums import ACC_PHASE

GEMV = "gemv"  # the variant of the products with one row

_CLASSIC = ((I32, I8, I8), *((F32, dtype, dtype) for dtype in (F16, BF16, F32)))
_FP8 = tuple((F32, *pair) for pair in combinations((E4M3, E5M2), repeat=2))
_FP4 = tuple((F32, *pair) for pair in combinations((E2M1, E1M2), repeat=2))

_C, _C_OUT, _C_IN = (tile(name, Location.ACC) for name in ("cMatrix", "cOutMatrix", "cInMatrix"))
_A, _B, _BIAS = tile("aMatrix", Location.LEFT, U), tile("bMatrix", Location.RIGHT, V), tile("biasData", Location.BIAS)
_SCALED = (_A, tile("aScaleMatrix", Location.SCALE_LEFT, E8M0), _B, tile("bScaleMatrix", Location.SCALE_RIGHT, E8M0))
_PHASE = option("Phase", ACC_PHASE, "Unspecified")


def result_name(call: Call) -> str:
    return "cMatrix" if "cMatrix" in call else "cOutMatrix"


def extents(call: Call) -> tuple[int, int, int]:
    """m, k and n."""
    (m, k), (depth, n) = call["aMatrix"].valid, call["bMatrix"].valid
    if call.variant != GEMV:
        return m, k, n
    return 1, k if "aScaleMatrix" in call else depth, n


@rule(
    Code.CONSTRAINT,
    "the cube unit takes fractals as packed by the valid sizes, so a tile with more of them should be compact",
    NOTE,
)
def packed_alike(call: Call) -> Breach | None:
    (m, k, n), left, right = extents(call), call["aMatrix"], call["bMatrix"]
    depth = block_width(left)
    checked = [
        (result_name(call), m, call[result_name(call)].rows, n > FRACTAL_ROWS),
        ("bMatrix", n, right.cols, k > depth),
    ]
    if call.product is Product.A950:
        checked.append(("aMatrix", m, left.rows, k > depth))
    elif not (left.k_aligned or right.k_aligned):
        checked.append(("aMatrix", boxes(k, depth) * FRACTAL_ROWS, left.cols // depth * FRACTAL_ROWS, m > FRACTAL_ROWS))
    for name, used, room, matters in checked:
        if matters and boxes(used) != boxes(room) and call[name].compact != "Normal":
            found = f"it has room for {boxes(room)} fractals in a line, and the product packs {boxes(used)}"
            return Breach(name, found, "declare it with compact=Normal, or no larger than its valid fractals")
    return None


def _extent(axis: int, name: str, what: str) -> Rule:
    return within(name, what, lambda call: extents(call)[axis], 4095)


_EXTENTS = (_extent(0, "aMatrix", "m"), _extent(1, "aMatrix", "k"), _extent(2, "bMatrix", "n"), packed_alike)


def _form(params: tuple[Param, ...], products: tuple[Product, ...], types: Types, *rules: Rule) -> Form:
    if products is ONLY_950:
        rules += (has_layout(params[0].name, "NZ"), has_layout("aMatrix", "NZ"), has_layout("bMatrix", "ZN"))
    if _BIAS in params:
        rules += (within("biasData", "the bias's rows", lambda call: call["biasData"].rows, 1),)
    return Form((*params, _PHASE), products=products, types=types, rules=rules)


def _plain(*params: Param) -> list[Form]:
    return [_form(params, A2_A3, _CLASSIC), _form(params, ONLY_950, (*_CLASSIC, *_FP8, (F32, HIF8, HIF8)))]


def _product(suffix: str, summary: str, forms: list[Form], notes: tuple[str, ...] = ()) -> Instruction:
    return Instruction(
        "T",
        summary,
        forms,
        pipe=Pipe.M,
        variants={f"MATMUL{suffix}": None, f"GEMV{suffix}": GEMV},
        rules=_EXTENTS,
        notes=(
            "m and k are the valid size of `aMatrix`, and n the valid columns of `bMatrix`; in a GEMV, m is 1.",
            *notes,
        ),
    )


_IN_PLACE = "The device adds to what `cOutMatrix` holds, and ignores `cInMatrix`: make them one tile."
_WHOLE_GROUPS = multiple_of("aMatrix", "the columns of `aMatrix`", lambda call: call["aMatrix"].cols, 64)

PRODUCTS = (
    _product("", "Multiply two matrices into an accumulator.", _plain(_C, _A, _B)),
    _product(
        "_ACC", "Add a product to an accumulator.", [*_plain(_C_OUT, _C_IN, _A, _B), *_plain(_C, _A, _B)], (_IN_PLACE,)
    ),
    _product("_BIAS", "Multiply two matrices, and add a row of the bias table to each row.", _plain(_C, _A, _B, _BIAS)),
    _product(
        "_MX",
        "Multiply two matrices that have a scale for each 32 elements along k.",
        [
            _form(params, ONLY_950, _FP8 + _FP4, _WHOLE_GROUPS)
            for params in ((_C, *_SCALED), (_C_OUT, _C_IN, *_SCALED), (_C, *_SCALED, _BIAS))
        ],
        (_IN_PLACE,),
    ),
)
