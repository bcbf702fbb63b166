from __future__ import annotations

from asc_isa.dtypes import I32
from asc_isa.families.move.bursts import TARGETS_OVERLAP
from asc_isa.families.system.atomic_modes import AtomicMode
from asc_isa.families.tile.stores import TSTORE, TSTORE_FP, channel_block
from asc_isa.faults import disputed, not_simulated
from asc_isa.instruction import Call
from asc_isa.params import Location
from asc_isa.products import Pipe, Product
from asc_isa.tiles import Tile
from asc_isa.values import View
from interpreter.chip.signals import Effect
from interpreter.meanings import meaning
from interpreter.meanings.move.bursts import check_target
from interpreter.meanings.shared.atomics import atomically
from interpreter.meanings.tile.accumulators import AccumulatorConversion, accumulator, conversion_of, in_phase
from interpreter.meanings.tile.bursts import bursts, by_gaps, check_contiguous
from interpreter.meanings.tile.inside.registers import after_fixpipe, around_store_from_ub
from interpreter.meanings.tile.matrices import Matrix, column_blocks, plain
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan
from interpreter.plans.settings import ATOMIC_MODE, saturates_floats


def _copied(product: Product, view: View, tile: Tile, context: CallContext) -> Plan:
    runs = bursts(tile, view, context)
    counts, in_view, in_tile, length = runs if product is Product.A950 else by_gaps(runs, tile, view, storing=True)
    shape, size = (*counts, length), tile.dtype.size
    target = regions.strided(view.pointer, shape, (*in_view, size), tile.dtype)
    return Plan([regions.strided(tile.pointer, shape, (*in_tile, size))], [target], pipe=Pipe.MTE3)


def _target(view: View, context: CallContext) -> Matrix:
    """Where the fixpipe puts rows and columns. It has one stride, so all the pixels of a channel follow each other."""
    layout, shape, strides = view.layout, view.shape, view.strides
    if layout in ("ND", "NHWC"):
        check_contiguous(view, (4,), context)
        check_contiguous(view, (1, 2, 3) if layout == "NHWC" else (0, 1, 2, 3), context, strides[3])
        return plain(view.pointer, strides[3], 1)
    if layout in ("NCHW", "NCDHW"):
        batch = 1 if layout == "NCHW" else 0
        check_contiguous(view, (batch, 3, 4), context)
        return plain(view.pointer, 1, strides[batch + 1])
    width = channel_block(view)
    if view.dtype is I32 and width != 16:
        raise not_simulated("int32_t in blocks of 8 channels, which the fixpipe splits only for float", operand="dst")
    if layout == "NZ":
        check_contiguous(view, (0, 1, 2, 3, 4), context)
        return column_blocks(view.pointer, width, shape[2] * shape[3])
    if shape[0] > 1:
        message = "the device stores N images as one, with C1 outermost, though the layout has N there; so do we"
        context.report(disputed(message, operand="dst", found=f"found N = {shape[0]}"))
    block, pixel = (1, 3) if layout == "NC1HWC0" else (2, 4)
    return column_blocks(view.pointer, width, shape[0] * strides[block] // max(strides[pixel], 1))


def stored(
    product: Product, view: View, tile: Tile, conversion: AccumulatorConversion, adds: bool, context: CallContext
) -> list[Plan]:
    mode = AtomicMode("add", view.dtype) if adds else context.get(ATOMIC_MODE)
    saturate = bool(mode) and saturates_floats(context)
    if adds:
        context.set(ATOMIC_MODE, None)
    if tile.location is not Location.ACC:
        plan = atomically(_copied(product, view, tile, context), mode, saturate=saturate)
        return [around_store_from_ub(view, context, plan) if product is Product.A950 else plan]
    after_fixpipe(view.layout, context)
    if mode and mode.dtype.size != view.dtype.size:
        raise not_simulated(f"an accumulator stored as {view.dtype} under {mode}", help="call `asc_set_atomic_none`")
    source, target = accumulator(tile), _target(view, context)
    plans = []
    for _ in range(view.shape[0] if view.layout == "NHWC" else 1):  # a fifth dimension takes the columns that follow
        plans.append(atomically(conversion.plan(tile.valid, source, target, context), mode, saturate=saturate))
        source = source._replace(pointer=source.pointer.plus_bytes(source.fractals.between[1] * view.shape[4] // 16))
        target = target._replace(pointer=target.pointer.plus(view.strides[0]))
    return plans


@meaning(TSTORE, TSTORE_FP)
def store(call: Call, context: CallContext) -> list[Effect]:
    adds = call["atomicType"] == "AtomicAdd"
    plans = stored(call.product, call["dst"], call["src"], conversion_of(call, context), adds, context)
    for plan in plans:
        if any(part.footprint and check_target(context, part, TARGETS_OVERLAP) for part in plan.writes) and plan.atomic:
            raise not_simulated("an atomic store whose rows overlap", operand="dst", help="store each row by itself")
    return in_phase(call["Phase"], plans) if "Phase" in call and call["src"].location is Location.ACC else [*plans]
