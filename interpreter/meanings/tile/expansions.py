from __future__ import annotations

from collections.abc import Callable

import numpy as np

from asc_isa.dtypes import U8
from asc_isa.families.tile import expansions as declared
from asc_isa.families.tile.expansions import PTO_SCRATCH, spreads_by_blocks, spreads_one_row, whole_and_spread
from asc_isa.faults import disputed
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, Instruction, is_950
from asc_isa.products import BLOCK, VL, Space
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function
from interpreter.meanings.shared.operations import operation
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import OWN_MASK
from interpreter.meanings.tile.inside.pipes import started_by_scalar_unit
from interpreter.meanings.tile.inside.register_loops import warn_of_loads_past_ub
from interpreter.meanings.tile.lanes import (
    WHOLE_ROW,
    approximation,
    by_zero,
    division,
    in_pairs,
    issued,
    require_apart,
    require_in_order,
)
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan, moving
from interpreter.plans.regions import Region

_MOST_SPREAD_ROWS = 240  # at a time, of 256 rows or more


def _note_stride(call: Call, context: CallContext, name: str, taken: int) -> int:
    given = call[name].fractals.inside[0]
    if taken != given and call["dst"].valid[0] > 1:
        message = "PTO's pages go by this tile's layout, but its device code has another stride, and so do we"
        context.report(disputed(message, operand=name, found=f"its rows are {given} bytes apart, and taken at {taken}"))
    return taken


def _column(call: Call, context: CallContext, name: str) -> Region:
    held, size = call[name], call.dtype.size
    stride = _note_stride(call, context, name, held.cols * size) if is_950(call) else held.fractals.inside[0]
    return regions.strided(held.pointer, (call["dst"].valid[0], 1), (stride, size))


@meaning(declared.TROWEXPAND)
def fill_rows(call: Call, context: CallContext) -> Effects:
    target, held = regions.of_tile(call["dst"], in_pairs(call)), call["src"]
    source = regions.dense(held.pointer, (held.cols, 1)) if spreads_one_row(call) else _column(call, context, "src")
    require_in_order(target, source, (1, WHOLE_ROW))
    plan = moving([source], [target], np.asarray)
    if is_950(call) or spreads_by_blocks(call):
        return plan
    return issued(call, context, OWN_MASK, *started_by_scalar_unit(plan))


@meaning(declared.TCOLEXPAND)
def fill_columns(call: Call, context: CallContext) -> Effects:
    rows, cols = call["dst"].valid
    if 0 in call["src"].valid:
        return None
    cols = cols if is_950(call) else rounded_up(cols, BLOCK // call.dtype.size)
    source, target = regions.dense(call["src"].pointer, (1, cols)), regions.of_tile(call["dst"], (rows, cols))
    if source.pointer.address != target.pointer.address:
        require_in_order(target, source)
    return moving([source], [target], np.asarray)


def _as_stepped(call: Call, context: CallContext, name: str) -> Tile:
    """Returns the whole source of a row expansion. The 950 steps through it as through `dst`, if that is narrow."""
    dst, held = call["dst"], call[name]
    if is_950(call) and dst.cols * call.dtype.size < VL and dst.has_constant_whole_rows:
        _note_stride(call, context, name, dst.cols * call.dtype.size)
        return held._replace(cols=dst.cols)
    return held


def _blocks(call: Call, context: CallContext, whole: Tile, name: str) -> list[Region]:
    """Returns the regions of `dst`, of the whole source, and of the block that repeats along each row."""
    (rows, cols), size, pointer = call["dst"].valid, call.dtype.size, call[name].pointer
    width, stride = BLOCK // size, _note_stride(call, context, name, BLOCK)
    if cols % width:
        offsets = np.arange(rows)[:, None] * stride + np.arange(cols) % width * size
        return [regions.of_tile(call["dst"]), regions.of_tile(whole), regions.indexed(pointer, offsets)]
    shape = (rows, cols // width, width)
    cut = [regions.strided(tile.pointer, shape, (tile.cols * size, BLOCK, size)) for tile in (call["dst"], whole)]
    return [*cut, regions.strided(pointer, (rows, 1, width), (stride, BLOCK, size))]


def _spread_column(call: Call) -> Region:
    """Returns where A2 and A3 make a block of each element."""
    rows = call["dst"].valid[0]
    size = (rounded_up(rows, 8) if rows < 256 else _MOST_SPREAD_ROWS) * BLOCK
    return regions.dense(call["tmp"].pointer if "tmp" in call else Pointer(Space.UB, U8, PTO_SCRATCH), size, U8)


def _combined(call: Call, context: CallContext, compute: Function, by_rows: bool) -> Effects:
    whole, name = whole_and_spread(call, by_rows)
    held = _as_stepped(call, context, whole) if by_rows else call[whole]
    target, source, scratch = regions.of_tile(call["dst"]), regions.of_tile(held), []
    warn_of_loads_past_ub(call, context, [whole], call["dst"].valid)
    if not by_rows:
        spread = regions.dense(call[name].pointer, (1, target.shape[1]))
    elif call[name].layout == "ND":
        target, source, spread = _blocks(call, context, held, name)
    else:
        spread = _column(call, context, name)
        scratch = [] if is_950(call) else [_spread_column(call)]
    require_in_order(target, source)
    if scratch:
        require_apart(scratch[0], target, source, spread)
    else:
        require_in_order(target, spread)
    reads = [source, spread] if whole == "src0" else [spread, source]
    divides = call.overload.instruction in (declared.TROWEXPANDDIV, declared.TCOLEXPANDDIV)
    plan = Plan(reads, [target], compute, Flow.LANES, by_zero(call) if divides else None, scratch=scratch)
    if by_rows:
        use = paths.rows_as_repeats(call["dst"], call[whole])
    else:
        is_dense = call["dst"].has_constant_whole_rows or call["dst"].rows == 1
        use = paths.row_by_row(call["dst"]) if is_dense else OWN_MASK
    return issued(call, context, use, plan)


def _expansions(rows: Instruction, columns: Instruction, function_of: Callable[[Call, CallContext], Function]) -> None:
    meaning(rows)(lambda call, context: _combined(call, context, function_of(call, context), True))
    meaning(columns)(lambda call, context: _combined(call, context, function_of(call, context), False))


def _plain(function: Function) -> Callable[[Call, CallContext], Function]:
    return lambda call, context: operation(call, context, function)


def _exp_of_difference(call: Call, context: CallContext) -> Function:
    subtract, exp = operation(call, context, np.subtract), approximation(call, context, arithmetic.exp)
    return lambda a, b: exp(subtract(a, b))


_expansions(declared.TROWEXPANDADD, declared.TCOLEXPANDADD, _plain(np.add))
_expansions(declared.TROWEXPANDSUB, declared.TCOLEXPANDSUB, _plain(np.subtract))
_expansions(declared.TROWEXPANDMUL, declared.TCOLEXPANDMUL, _plain(np.multiply))
_expansions(declared.TROWEXPANDMAX, declared.TCOLEXPANDMAX, _plain(arithmetic.maximum))
_expansions(declared.TROWEXPANDMIN, declared.TCOLEXPANDMIN, _plain(arithmetic.minimum))
_expansions(declared.TROWEXPANDDIV, declared.TCOLEXPANDDIV, division)
_expansions(declared.TROWEXPANDEXPDIF, declared.TCOLEXPANDEXPDIF, _exp_of_difference)
