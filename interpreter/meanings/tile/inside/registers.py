"""The registers that PTO's routines overwrite, or take as they find them, apart from the mask."""

from __future__ import annotations

from asc_isa.families.move.loops import INTO_L1, INWARD, OUTWARD
from asc_isa.params import Location
from asc_isa.products import Product
from asc_isa.tiles import Tile
from asc_isa.values import View
from interpreter.meanings.cube.into_l1 import NZ_WORD
from interpreter.meanings.cube.store_registers import BATCH, MatrixBatch
from interpreter.meanings.move import loops
from interpreter.meanings.move.loops import LoopAxis
from interpreter.meanings.move.padded import PAD_VALUE
from interpreter.meanings.tile.inside.masks import spoilt
from interpreter.meanings.vector.compare import COMPARISON
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan


def around_load(product: Product, tile: Tile, view: View, context: CallContext, plan: Plan) -> Plan:
    """Leaves what a load leaves. Returns its plan, as a loop mode that it does not switch off would spoil it."""
    is_plain = tile.layout == view.layout and tile.layout in ("ND", "DN")
    if is_plain and tile.location is Location.VEC and tile.pad != "Null":
        context.set(PAD_VALUE, tile.pad_bits)
    if product is not Product.A950:
        return plan
    way = INWARD if tile.location is Location.VEC else INTO_L1
    if (view.layout, tile.layout) in (("ND", "NZ"), ("DN", "ZN")):
        lines = tile.rows if tile.layout == "NZ" else tile.cols
        context.set(NZ_WORD, lines << 32 | 1 << 16 | 1)  # one matrix, with its rows a block apart
    elif is_plain and view.shape[1:3] == (1, 1):
        if loops.is_on(context, way):
            return spoilt(context, plan, "a loop mode", f"call `asc_set_{way}_loop_size 1, 1` first")
    elif tile.layout == view.layout and tile.conv and len(tile.conv.shape) == 5:
        loops.set_loops(context, way, *_image_loops(tile, view))
    elif tile.layout == view.layout and (is_plain or way == INTO_L1):
        loops.set_loops(context, way)
    return plan


def _image_loops(tile: Tile, view: View) -> tuple[LoopAxis, LoopAxis]:
    """Returns the loops over the two outer dimensions of a convolution tile, which its load leaves switched on."""
    (outer, inner, *_), size = view.shape, view.dtype.size
    plane = tile.size // max(outer * inner, 1)
    return LoopAxis(inner, view.strides[1] * size, plane), LoopAxis(outer, view.strides[0] * size, inner * plane)


def after_store(product: Product, tile: Tile, view: View, context: CallContext) -> None:
    if tile.location is Location.ACC and view.layout == "ND":
        context.set(BATCH, MatrixBatch())
    elif product is Product.A950 and tile.location is Location.VEC and view.layout in ("ND", "DN"):
        loops.set_loops(context, OUTWARD)


def clobbering_comparison(plan: Plan) -> Plan:
    """For a routine of A2 and A3 that selects, and so leaves something of its own in the comparison register."""
    return plan._replace(scratch=[*plan.scratch, regions.register(COMPARISON)])
