"""Handing tiles from a cube core to its vector cores, and back."""

from __future__ import annotations

from asc_isa.dtypes import BOOL, F32, I32, U32
from asc_isa.enums import QUANT_MODE
from asc_isa.families.tile.checks import EVERY_TYPE, has_layout
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import FIFO, Default, Location, Param, option, tile, view
from asc_isa.products import A2_A3, Pipe
from asc_isa.rules import Rule
from asc_isa.tile_enums import (
    ATOMIC_TYPE,
    FIXPIPE_LAYOUT,
    GRID_DIRECTION,
    GRID_SPAN,
    RELU_MODE,
    SPLIT_AXIS,
    STORE_PHASE,
)

RIGHT_END = Rule(
    Code.CONSTRAINT, "a fifo joins a cube core and its vector cores, in the direction that it was declared with"
)

_FIFO = Param("pipe", FIFO)
_SPLIT = option("Split", SPLIT_AXIS, "TILE_NO_SPLIT")
_HALF = Param("subBlockId", I32, low=0, high=1, default=None)
_INDEX = option("index", U32, None)
_WAITS = option("waits", BOOL, True)
_SIGNALS = option("signals", BOOL, True)
_BY_HAND = (_INDEX, option("offset", I32, 0), _WAITS, _SIGNALS)
_BY_HAND_NOTE = (
    "`index`, `offset`, `waits` and `signals` are what C++ sets in a TPipe's `prod` or `cons`: the count of earlier "
    "tiles, the bytes to skip in the slot, and whether the call waits for the other end and signals to it."
)
_SLOT = view("gmTensor", updated=True)
_ANY_TILE = tile("tile", None, None)
_FIXPIPE = (
    option("LayoutMode", FIXPIPE_LAYOUT, "NZ2ND"),
    option("QuantPre", QUANT_MODE, "NoQuant"),
    option("ReluMode", RELU_MODE, "NoRelu"),
    option("Phase", STORE_PHASE, "Unspecified"),
    option("SubBlockId", I32, 0, low=0, high=1),
    option("AtomicT", ATOMIC_TYPE, "AtomicNone"),
)
_OLDER = Form(
    (_ANY_TILE, _FIFO), refused="the operands in this order are for TMPipe, which is no `.fifo`; put the fifo first"
)


def _on_grid(*options: Param) -> Form:
    return Form((_FIFO, _ANY_TILE, *options), products=A2_A3, refused="the queues between the cores of a grid")


def _from_acc(*more: Param) -> Form:
    params = (_FIFO, tile("tile", Location.ACC), *more, *_BY_HAND)
    return Form(params, types=(F32, I32), pipe=Pipe.FIX, rules=(has_layout("tile", "NZ"),))


def _with_tile(location: Location, pipe: Pipe, updated: bool, *layouts: str) -> Form:
    params = (_FIFO, tile("tile", location, updated=updated), _HALF, _SPLIT, *_BY_HAND)
    return Form(params, types=EVERY_TYPE, pipe=pipe, rules=(has_layout("tile", *layouts),) if layouts else ())


_NEIGHBOUR = _on_grid(option("Direction", GRID_DIRECTION, Default.REQUIRED), option("Dist", I32, 1))

TPUSH = Instruction(
    "TPUSH",
    "Wait for a free slot, put a tile in it, and tell the consumer. With a view from TALLOC, only tell it.",
    [
        _from_acc(_HALF, _SPLIT._replace(default=Default.REQUIRED)),
        _from_acc(*_FIXPIPE),
        _with_tile(Location.VEC, Pipe.MTE3, False, "ND", "NZ"),
        Form((_FIFO, view("gmTensor"), _SPLIT)),
        _OLDER,
        _NEIGHBOUR,
        _on_grid(option("Span", GRID_SPAN, Default.REQUIRED)),
    ],
    rules=[RIGHT_END],
    notes=["`QuantPre` takes its words from SET_QUANT_SCALAR or SET_QUANT_VECTOR.", _BY_HAND_NOTE],
)
TPOP = Instruction(
    "TPOP",
    "Wait for a full slot, and move the tile or the view there; a tile is loaded if the slot is in global memory.",
    [
        _with_tile(Location.VEC, Pipe.MTE2, True),
        _with_tile(Location.MAT, Pipe.MTE2, True),
        Form((_FIFO, _SLOT, _SPLIT, _INDEX)),
        _OLDER,
        _NEIGHBOUR,
    ],
    rules=[RIGHT_END],
    notes=["Loading a tile frees its slot. Any other slot is freed by TFREE.", _BY_HAND_NOTE],
)
TALLOC = Instruction(
    "TALLOC",
    "Wait for a free slot, and move the view there.",
    [Form((_FIFO, _SLOT, _SPLIT, _INDEX, _WAITS))],
    rules=[RIGHT_END],
)
TFREE = Instruction(
    "TFREE",
    "Give the slot of the last TPOP back to the producer. On A2 and A3 it does nothing without a view.",
    [Form((_FIFO, *slot, _SPLIT, _INDEX, _SIGNALS)) for slot in ((), (view("gmTensor"),))],
    rules=[RIGHT_END],
)
