"""The registers that PTO's routines overwrite, or take as they find them, apart from the mask."""

from __future__ import annotations

from asc_isa.families.move.loops import INTO_L1, INWARD, OUTWARD
from asc_isa.fractals import boxes
from asc_isa.params import Location
from asc_isa.products import BLOCK, Product
from asc_isa.tiles import Tile
from asc_isa.values import View
from interpreter.meanings.cube.into_l1 import NZ_WORD
from interpreter.meanings.cube.store_registers import BATCH, ROW_STRIDE, MatrixBatch
from interpreter.meanings.move import loops
from interpreter.meanings.move.loops import LoopAxis
from interpreter.meanings.move.padded import L1_PAD_VALUE, PAD_VALUE
from interpreter.meanings.tile.inside.masks import spoilt
from interpreter.meanings.vector.compare import COMPARISON
from interpreter.meanings.vector.gather import KEPT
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
    if is_plain and way == INTO_L1 and tile.pad not in ("Null", "Zero"):
        context.set(L1_PAD_VALUE, 0)
    if is_plain and view.shape[1:3] == (1, 1):
        return under_loop_mode(context, way, plan)
    if tile.layout == "ZZ" and tile.rows == 1:
        context.set(L1_PAD_VALUE, tile.pad_bits)
        loops.set_loops(context, way)
    elif tile.layout == view.layout and tile.conv and len(tile.conv.shape) == 5:
        loops.set_loops(context, way, *_image_loops(tile, view))
    elif tile.layout == view.layout or view.layout in ("MX_A_ZZ", "MX_B_NN"):
        loops.set_loops(context, way)
    elif tile.conv:
        _set_image_strides(context, tile, tile.conv.shape, view)
    elif tile.layout in ("ZZ", "NN"):  # pairs of scales are its lines
        set_nz_strides(context, (tile.cols if tile.layout == "ZZ" else tile.rows) // 2)
    else:
        set_nz_strides(context, tile.rows if tile.layout == "NZ" else tile.cols)
    return plan


def under_loop_mode(context: CallContext, way: str, plan: Plan) -> Plan:
    """For a copy of the 950 that does not switch a loop mode off."""
    if loops.is_on(context, way):
        return spoilt(context, plan, "a loop mode", f"call `asc_set_{way}_loop_size 1, 1` first")
    return plan


def set_nz_strides(context: CallContext, columns: int, lines: int = 1, matrices: int = 0, count: int = 1) -> None:
    """Sets the 950's NZ parameters: the blocks between columns, lines and matrices, and the number of matrices."""
    context.set(NZ_WORD, matrices << 48 | columns << 32 | lines << 16 | count)


def _set_image_strides(context: CallContext, tile: Tile, held: tuple[int, ...], view: View) -> None:
    if tile.layout.startswith("FRACTAL_Z"):  # each filter is a matrix
        filters, channels = view.shape[1:3] if view.layout == "NCHW" else view.shape[:2]
        taps, lines = held[0] // max(boxes(channels * tile.dtype.size, BLOCK), 1), held[1] * held[2]
        set_nz_strides(context, lines * taps, lines, 1, filters)
        return
    height, width = held[-3:-1]  # each row of pixels is a matrix, unless the rows are dense
    count = view.shape[2] if view.layout == "NHWC" else 1 if view.strides[3] == width else view.shape[3]
    set_nz_strides(context, height * width, 1, width, count)


def pad_in_l1(tile: Tile, context: CallContext) -> int:
    """Returns what the 950 pads plain rows with. For a pad of zeros, PTO's code takes the register as it finds it."""
    if tile.pad in ("Null", "Zero") and isinstance(found := context.get(L1_PAD_VALUE), int):
        return found % (1 << 8 * tile.dtype.size)
    return tile.pad_bits


def _image_loops(tile: Tile, view: View) -> tuple[LoopAxis, LoopAxis]:
    """Returns the loops over the two outer dimensions of a convolution tile, which its load leaves switched on."""
    (outer, inner, *_), size = view.shape, view.dtype.size
    plane = tile.size // max(outer * inner, 1)
    return LoopAxis(inner, view.strides[1] * size, plane), LoopAxis(outer, view.strides[0] * size, inner * plane)


def after_fixpipe(layout: str, context: CallContext) -> None:
    """Leaves what a copy of one accumulator into this layout leaves."""
    if layout in ("ND", "DN", "NCHW"):
        context.set(BATCH, MatrixBatch())
    if layout in ("DN", "NCHW"):
        context.set(ROW_STRIDE, 1)


def around_store_from_ub(view: View, context: CallContext, plan: Plan) -> Plan:
    """As `around_load`, on the 950."""
    if view.layout == "NZ":
        return under_loop_mode(context, OUTWARD, plan)
    loops.set_loops(context, OUTWARD)
    return plan


def clobbering_kept_count(plan: Plan) -> Plan:
    """For a routine of A2 and A3 that gathers by a mask, and so leaves a count of its own for `get_rsvd_cnt`."""
    return plan._replace(scratch=[*plan.scratch, regions.register(KEPT)])


def clobbering_comparison(plan: Plan) -> Plan:
    """For a routine of A2 and A3 that selects, and so leaves something of its own in the comparison register."""
    return plan._replace(scratch=[*plan.scratch, regions.register(COMPARISON)])
