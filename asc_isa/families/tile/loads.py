"""From global memory to tiles."""

from __future__ import annotations

from math import prod

from asc_isa.dtypes import E4M3, E5M2, E8M0, DType
from asc_isa.families.tile import checks
from asc_isa.families.tile.checks import layouts_pair, only_if, within
from asc_isa.faults import WARNING, Code
from asc_isa.fractals import FRACTAL
from asc_isa.instruction import Call, Form, Instruction, Types
from asc_isa.params import Location, tile, view
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe, Product
from asc_isa.rules import Breach, Rule, rule
from asc_isa.tiles import MX_FRACTAL, PLAIN, Tile

_ALIKE = ("ND to ND", "DN to DN", "NZ to NZ")
_CUT_UP = ("ND to NZ", "DN to ZN")
_SCALES = (
    *(f"{layout} to ZZ" for layout in ("MX_A_ND", "MX_A_DN", "MX_A_ZZ", "ND")),
    *(f"{layout} to NN" for layout in ("MX_B_ND", "MX_B_DN", "MX_B_NN")),
)
_SCALES_BY_STRIDE = ("MX_A_ND", "MX_A_DN", "MX_B_ND", "MX_B_DN")
_IMAGES_A2 = tuple(f"{layout} to {layout}" for layout in ("NC1HWC0", "NDC1HWC0", "FRACTAL_Z", "FRACTAL_Z_3D"))
_IMAGES_950 = (
    *(f"{layout} to NC1HWC0" for layout in ("NC1HWC0", "NHWC", "NCHW")),
    *(f"{layout} to FRACTAL_Z" for layout in ("FRACTAL_Z", "NCHW")),
    *("NCDHW to NDC1HWC0", "NCDHW to FRACTAL_Z_3D"),
)


def _cuts_up(call: Call) -> bool:
    return call["src"].layout in PLAIN and call["dst"].layout in ("NZ", "ZN")


def is_line_in_l1(target: Tile) -> bool:
    """A2 and A3 load such a tile by the view's shape alone, and at any length."""
    return target.location is Location.MAT and (target.layout, 1) in (("ND", target.rows), ("DN", target.cols))


def _in_bursts(call: Call) -> bool:
    target = call["dst"]
    return target.layout == call["src"].layout and not target.conv and not is_line_in_l1(target)


@rule(Code.CONSTRAINT, "the view must have two dimensions, and the tile 512-byte fractals of at most 32-bit elements")
def one_matrix(call: Call) -> Breach | None:
    target, source = call["dst"], call["src"]
    if prod(source.shape[:3]) != 1:
        return Breach("src", f"found {list(source.shape)}")
    if target.fractal != FRACTAL or target.dtype.size == 8:
        return Breach("dst", f"found {target.dtype} with fractal={target.fractal}")
    if target.dtype.packed and (source.layout, target.layout) == ("DN", "NZ"):
        return Breach("dst", "a 4-bit type cannot be transposed from DN to NZ")
    return None


@rule(Code.CONSTRAINT, "64-bit elements go only from ND to ND, or from DN to DN")
def wide_is_plain(call: Call) -> Breach | None:
    layout = call["dst"].layout
    return Breach("dst", f"found {layout}") if call.dtype.size == 8 and layout not in PLAIN else None


@rule(Code.CONSTRAINT, "a tile of 64-bit elements can be padded only with zeros")
def wide_pads_zero(call: Call) -> Breach | None:
    pad = call["dst"].pad
    return Breach("dst", f"found pad {pad}") if call.dtype.size == 8 and pad not in ("Null", "Zero") else None


@rule(Code.CONSTRAINT, "scales are fp8_e8m0_t, in a tile with fractal=32; a view of their fractals ends in [16, 2]")
def holds_scales(call: Call) -> Breach | None:
    target, source = call["dst"], call["src"]
    if target.layout not in ("ZZ", "NN"):
        return None
    if not (target.dtype is source.dtype is E8M0 and target.fractal == MX_FRACTAL):
        return Breach("dst", f"found {source.dtype} to {target.dtype}, with fractal={target.fractal}")
    if target.rows == 1 or source.layout == "ND":
        fits = target.rows == prod(source.shape[:4]) == 1
    else:
        fits = source.layout in _SCALES_BY_STRIDE or source.shape[3:] == (16, 2)
    return None if fits else Breach("src", f"found {source.layout} of {list(source.shape)}")


@rule(Code.CONSTRAINT, "a view of scales must have three dimensions and end in their pairs, or step by pairs", WARNING)
def steps_by_pairs(call: Call) -> Breach | None:
    """PTO asserts the shape only where it is static, and loads the valid region by the view's strides alone."""
    source = call["src"]
    if source.layout not in _SCALES_BY_STRIDE or call["dst"].rows == 1:
        return None
    if source.shape[:2] == (1, 1) and 2 in (source.shape[4], source.strides[3]):
        return None
    return Breach("src", f"found {source.layout} of {list(source.shape)}, with strides {list(source.strides)}")


def _holds_image(types: tuple[DType, ...]) -> Rule:
    def check(call: Call) -> Breach | None:
        target = call["dst"]
        fits = not target.conv or (target.dtype in types and target.cols * target.dtype.size == BLOCK)
        return None if fits else Breach("dst", f"found {target.cols} of {target.dtype}")

    return Rule(Code.CONSTRAINT, f"a convolution tile ends in 32 bytes of {', '.join(map(str, types))}", check)


def _image_shapes(call: Call) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The dimensions of the view and of the tile that must agree."""
    target, source = call["dst"], call["src"]
    given, held = source.shape, target.conv.shape
    if source.layout == "NHWC":
        return given[1:4], (held[0], *held[2:4])
    if target.layout == "NC1HWC0":
        return (given[:4], held[:4]) if source.layout == "NC1HWC0" else ((given[1], *given[3:]), (held[0], *held[2:4]))
    if source.layout == "NCDHW" and target.layout == "NDC1HWC0":
        return (given[0], *given[3:]), (held[0], *held[3:5])
    if source.layout == "FRACTAL_Z":
        return (given[1:], held) if len(held) == 4 else (given[:4], held[:4])
    return (), ()


@rule(Code.CONSTRAINT, "a convolution tile and its view must agree in N, H and W")
def same_image(call: Call) -> Breach | None:
    given, held = _image_shapes(call) if call["dst"].conv else ((), ())
    return None if given == held else Breach("src", f"found {list(given)}, and the tile has {list(held)}")


def _line_axis(call: Call) -> int:
    return 3 if call["src"].layout == "ND" else 4


_FRACTALS = only_if(lambda call: call["src"].layout == "NZ", "from NZ", checks.ends_in_fractals("src"))
_A2_RULES = (
    wide_is_plain,
    *_FRACTALS,
    *only_if(_in_bursts, "within one layout", checks.few_bursts("src", "dst"), checks.fills_view("src", "dst")),
)
_A2_MAT_RULES = (
    layouts_pair("dst", "src", _ALIKE + _CUT_UP + _IMAGES_A2),
    _holds_image(checks.UP_TO_32_BITS),
    checks.not_empty("src", "dst"),
    *_A2_RULES,
    *only_if(
        _in_bursts,
        "within one layout, unless the tile is one line",
        checks.whole_blocks("src", "dst"),
    ),
    *only_if(
        _cuts_up,
        "into fractals",
        one_matrix,
        within("src", "the number of lines", lambda call: call["src"].shape[_line_axis(call)], 16384),
        within("src", "the stride of a line", lambda call: call["src"].strides[_line_axis(call)], 65535),
    ),
)
_950_MAT_RULES = (
    layouts_pair("dst", "src", (*_ALIKE, *_CUT_UP, "DN to NZ", *_SCALES, *_IMAGES_950)),
    _holds_image((*checks.UP_TO_32_BITS, E4M3, E5M2)),
    same_image,
    holds_scales,
    steps_by_pairs,
    wide_pads_zero,
    *_FRACTALS,
    *only_if(_cuts_up, "into fractals", one_matrix),
)
_VEC_LAYOUTS = layouts_pair("dst", "src", _ALIKE)
_FEW_ROWS = only_if(
    lambda call: call["dst"].layout == "ND", "in ND", within("dst", "the tile's rows", lambda c: c["dst"].rows, 4095)
)
_A2_VEC_RULES = (_VEC_LAYOUTS, *_A2_RULES, *_FEW_ROWS, checks.not_empty("src", "dst", WARNING))


def _load(location: Location, products: tuple[Product, ...], types: Types, *rules: Rule) -> Form:
    params = (tile("dst", location), view("src", window_of="dst"))
    return Form(params, products=products, types=types, rules=(checks.same_element_size, *rules))


TLOAD = Instruction(
    "TLOAD",
    "Fill a tile's valid region from global memory; into L1, it can cut a matrix or an image into fractals.",
    [
        _load(Location.VEC, A2_A3, checks.CLASSIC_TYPES, *_A2_VEC_RULES),
        _load(Location.VEC, ONLY_950, checks.EVERY_TYPE, _VEC_LAYOUTS, wide_pads_zero, *_FRACTALS),
        _load(Location.MAT, A2_A3, checks.CLASSIC_TYPES, *_A2_MAT_RULES),
        _load(Location.MAT, ONLY_950, checks.EVERY_TYPE, *_950_MAT_RULES),
    ],
    pipe=Pipe.MTE2,
    notes=[
        "The rest of each line's last 32 bytes gets the tile's pad value; without one it is undefined in UB, and zero "
        "in L1. Nothing else outside the valid region is written."
    ],
)
TPREFETCH = Instruction(
    "TPREFETCH",
    "Read a view into the cache, through a tile that is left undefined.",
    [Form((tile("dst", dtype=None), view("src", window_of="dst")))],
    pipe=Pipe.MTE2,
)
TPREFETCH_ASYNC = Instruction(
    "TPREFETCH_ASYNC",
    "Ask the system's copy engine to read a view into the cache. It changes no value, and takes no context here.",
    [Form((view("srcGlobalData"),))],
)
