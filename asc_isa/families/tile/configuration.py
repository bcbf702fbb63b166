"""Convolutions, and the configuration registers that tiles can set."""

from __future__ import annotations

from asc_isa.dtypes import BOOL, F32, U16
from asc_isa.families.tile.checks import UP_TO_32_BITS, has_layout, within
from asc_isa.families.tile.paths import CUBE_TYPES_A2
from asc_isa.faults import Code
from asc_isa.fractals import left_layout
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Location, Param, option, tile
from asc_isa.products import A2_A3, ONLY_950, Pipe, Unit
from asc_isa.rules import Breach, Rule
from asc_isa.tile_enums import FMATRIX_MODE
from asc_isa.tiles import CONV_RANKS

_MODE = option("FmatrixMode", FMATRIX_MODE, "FMATRIX_A_MANUAL")


def _field(name: str, high: int) -> Rule:
    return within("src", f"`{name}` of `src`", lambda call: getattr(call["src"].conv, name), high)


def _whole_words(call: Call) -> Breach | None:
    channels = call["src"].conv.channel_size
    return Breach("src", f"found channel_size={channels}") if channels * call.dtype.size % 4 else None


TIMG2COL = Instruction(
    "TIMG2COL",
    "Unroll a feature map into the matrix of its convolution, and load the part that starts at [posM, posK].",
    [
        Form(
            (
                tile("dst", Location.LEFT),
                tile("src", Location.MAT),
                *(Param(name, U16, default=0) for name in ("posM", "posK")),
                _MODE,
            ),
            products=products,
            types=types,
            rules=(has_layout("dst", left_layout(products[0])),),
        )
        for products, types in ((A2_A3, CUBE_TYPES_A2), (ONLY_950, UP_TO_32_BITS))
    ],
    pipe=Pipe.MTE1,
    rules=(
        has_layout("src", "NC1HWC0", "NDC1HWC0"),
        _field("channel_size", 65535),
        Rule(Code.ALIGNMENT, "the channels of a pixel must be a multiple of 4 bytes", _whole_words),
        *(
            _field(f"{name}_{side}", high)
            for name, high in (("filter", 511), ("stride", 63), ("dilation", 255))
            for side in "hw"
        ),
    ),
    notes=["An AUTO mode first sets the map's size, the repeat and the padding from `src`; a MANUAL one does not."],
)
SET_3D_REGISTER = Instruction(
    "SET",
    "Set a register of TIMG2COL from the fields of a convolution tile. In an AUTO mode it does nothing.",
    [Form((tile("src", Location.MAT, None), _MODE))],
    variants={"FMATRIX": "size", "_IMG2COL_RPT": "repeat", "_IMG2COL_PADDING": "padding"},
    rules=[has_layout("src", *CONV_RANKS)],
)
SET_QUANT_SCALAR = Instruction(
    "SET_QUANT_SCALAR",
    "Set the fixpipe's quantisation word to a scale; `signed` is for a C++ output type of int8_t.",
    [Form((Param("preQuantScalar", F32), option("signed", BOOL, 0)))],
    unit=Unit.CUBE,
)
SET_QUANT_VECTOR = Instruction(
    "SET_QUANT_VECTOR",
    "Make the fixpipe take a quantisation word for each column from this tile.",
    [Form((tile("fpTile", Location.SCALING, None, multiple=128),))],
)
