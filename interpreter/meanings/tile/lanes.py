"""The driver of the tile instructions that run on the vector unit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from asc_isa.dtypes import BF16, F16, F32, U8, DType
from asc_isa.families.tile.lanes import IN_ORDER, OWN_TILE
from asc_isa.faults import disputed
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array
from asc_isa.params import TileType
from asc_isa.products import VL
from asc_isa.tiles import Tile
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function
from interpreter.meanings.shared.operations import operation
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import OWN_MASK, MaskUse, under_mask
from interpreter.meanings.tile.inside.pipes import VECTOR_BARRIER, by_scalar_unit
from interpreter.meanings.tile.inside.register_loops import warn_of_loads_past_ub
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan
from interpreter.plans.footprint import is_written_first
from interpreter.plans.operands import scalar_operand
from interpreter.plans.regions import Region, share_bytes

WHOLE_ROW = 1 << 20


def is_precise(call: Call) -> bool:
    return call.get("PrecisionType") == "HIGH_PRECISION"


def approximation(call: Call, context: CallContext, function: Function) -> Function:
    """As `operation`, for what the 950 does without subnormal values unless high precision is asked for."""
    if is_950(call) and not is_precise(call):
        function = arithmetic.without_subnormals(function, call.dtype)
    return operation(call, context, function)


def division(call: Call, context: CallContext) -> Function:
    if call.dtype is F16:  # the 950's device test of TRECIP divides by a subnormal half
        return operation(call, context, np.divide)
    if call.dtype.is_float:
        return approximation(call, context, np.divide)
    return arithmetic.divide if call.dtype.size < 8 else lambda a, b: arithmetic.divide(a, b) * (b != 0)


def row_starts(tile: Tile, shape: tuple[int, int], dtype: DType | None = None) -> Region:
    """Returns the start of each row, whatever the tile's layout or type says."""
    return regions.strided(tile.pointer, shape, (tile.cols * tile.dtype.size, (dtype or tile.dtype).size), dtype)


def _addresses(region: Region) -> Array:
    return region.element_offsets().reshape(region.shape) + region.pointer.address


def _bytes_and_steps(addresses: Array, size: int, lanes: int) -> tuple[Array, Array]:
    rows = addresses.reshape(len(addresses), -1)
    steps = np.arange(len(rows))[:, None] * WHOLE_ROW + np.arange(rows.shape[1]) // lanes
    return (rows[..., None] + np.arange(size)).ravel(), np.repeat(steps, size)


def _coincide(one: Region, other: Region) -> bool:
    same_start = (one.pointer.address, one.dtype.size) == (other.pointer.address, other.dtype.size)
    return same_start and one.strides is not None and (one.shape, one.strides) == (other.shape, other.strides)


def require_in_order(written: Region, read: Region, lanes: tuple[int, int] | None = None) -> None:
    """The unit goes row by row, and in each step reads so many `lanes`, and then writes so many.

    By default it takes 256 bytes at a time, and `read` is broadcast to the shape of `written`.
    """
    if not share_bytes(written, read) or _coincide(written, read):
        return
    targets, sources = _addresses(written), _addresses(read)
    if lanes is None:
        sources = np.broadcast_to(sources, targets.shape)
        lanes = (VL // max(written.dtype.size, read.dtype.size),) * 2
    target_bytes, write_steps = _bytes_and_steps(targets, written.dtype.size, lanes[1])
    source_bytes, read_steps = _bytes_and_steps(sources, read.dtype.size, lanes[0])
    if is_written_first(target_bytes, write_steps, source_bytes, read_steps):
        found = f"`{written.pointer.operand}` overwrites a part of it first"
        raise IN_ORDER.broken(read.pointer.operand, found, OWN_TILE)


def require_apart(written: Region, *reads: Region) -> None:
    for read in reads:
        if share_bytes(written, read):
            raise IN_ORDER.broken(read.pointer.operand, f"it shares bytes with `{written.pointer.operand}`", OWN_TILE)


def outside(scratch: Region, results: Sequence[Region]) -> Region:
    """Returns the scratch bytes that the results do not cover afterwards."""
    if not any(share_bytes(scratch, result) for result in results):
        return scratch
    used, *covered = (r.footprint.bytes() + r.pointer.address for r in (scratch, *results) if r.footprint)
    return regions.indexed(scratch.pointer, np.setdiff1d(used, np.concatenate(covered)) - scratch.pointer.address, U8)


def issued(
    call: Call, context: CallContext, use: MaskUse, *steps: Effect, waits: bool = False, drains: bool = False
) -> list[Effect]:
    """Returns a routine's steps, with what PTO's code for A2 and A3 adds to them.

    That code makes some `use` of the mask. With barriers, it `waits` for earlier calls or `drains` before later ones.
    """
    effects: list[Effect] = [
        each._replace(scratch=[r for r in each.scratch if r.footprint]) if isinstance(each, Plan) else each
        for each in steps
    ]
    if is_950(call):
        return effects
    before = [VECTOR_BARRIER] if waits else []
    after = [VECTOR_BARRIER] if drains else []
    return [*before, *under_mask(call, context, use, effects), *after]


def lanewise_plan(
    call: Call,
    compute: Function,
    *,
    inspect: Callable[..., Any] | None = None,
    scratch: Sequence[Region] = (),
    reads_dst: bool = False,
    shape: tuple[int, int] | None = None,
) -> Plan:
    """`dst = compute(operands)`: the stored sources and any scalar, in the call's order, and then the old `dst`."""
    shape = shape or call["dst"].valid
    target, *reads = (regions.of_tile(call[name], shape) for name in call.overload.data_tiles)
    for read in reads:
        require_in_order(target, read)
    for region in scratch:
        require_apart(region, target, *reads)
    if reads_dst:
        reads.append(target)
    operands = [p for p in call.overload.params if not p.option and p.name not in ("dst", "tmp")]
    for position, param in enumerate(operands):
        if not isinstance(param.type, TileType):
            value = scalar_operand(call, param.name, param.type)
            compute, inspect = _given(compute, position, value), inspect and _given(inspect, position, value)
    return Plan(reads, [target], compute, Flow.LANES, inspect, scratch=scratch)


def _given(function: Callable[..., Any], position: int, value: Array) -> Callable[..., Any]:
    return lambda *arrays: function(*arrays[:position], value, *arrays[position:])


def _usual_use(call: Call) -> MaskUse:
    """Returns how PTO's driver for such operands uses the mask."""
    dst, *sources = (call[name] for name in call.overload.data_tiles)
    if len(sources) == 2:
        return paths.of_two_tiles(dst, *sources)
    return paths.of_tile_and_scalar(dst, *sources) if "scalar" in call else paths.of_one_tile(dst, *sources)


def lanewise(
    call: Call, context: CallContext, compute: Function, use: MaskUse | None = None, **details: Any
) -> Effects:
    warn_of_loads_past_ub(call, context, call.overload.data_tiles[1:], call["dst"].valid)
    return issued(call, context, use or _usual_use(call), lanewise_plan(call, compute, **details))


def in_scalar_loop(call: Call, compute: Function, **details: Any) -> Effects:
    """For what A2 and A3 leave to the scalar unit, between two events."""
    return by_scalar_unit(lanewise_plan(call, compute, **details))


def note_joined_fill(call: Call, context: CallContext, tile: Tile, operand: str) -> None:
    """Notes where TEXPANDS on A2 and A3, which other routines call too, would take the valid lines for one run."""
    lines, length = tile.valid if tile.is_row_major else tile.valid[::-1]
    is_constant = not (tile.dynamic_cols if tile.is_row_major else tile.dynamic)
    if not is_950(call) and is_constant and lines > 1 and length < (tile.cols if tile.is_row_major else tile.rows):
        message = "ascsim fills the valid region, as the page says; if its size is a constant, PTO's code fills one run"
        context.report(disputed(message, operand=operand))


def in_pairs(call: Call, shape: tuple[int, int] | None = None) -> tuple[int, int]:
    """A2 and A3 treat 8-bit elements as 16-bit pairs. The shape is that of the valid region of `dst` by default."""
    rows, cols = shape or call["dst"].valid
    return rows, cols + (cols % 2 if call.dtype.size == 1 and not is_950(call) else 0)


def bitwise(call: Call, context: CallContext, function: np.ufunc) -> Effects:
    shape, bits = in_pairs(call), f"<u{call.dtype.size}"

    def on_bits(*operands: Array) -> Array:
        return function(*(operand.view(bits) for operand in operands)).view(call.dtype.storage)

    scratch = [row_starts(call["tmp"], shape, call.dtype)] if "tmp" in call and not is_950(call) else []
    plan = lanewise_plan(call, on_bits if call.dtype in (F16, BF16, F32) else function, scratch=scratch, shape=shape)
    warn_of_loads_past_ub(call, context, call.overload.data_tiles[1:], shape)
    if "scalar" in call:  # TEXPANDS spreads it first
        note_joined_fill(call, context, call["dst"], "dst")
    use = OWN_MASK if "scalar" in call else _usual_use(call)
    return issued(call, context, use, plan._replace(flow=Flow.BITS))


def by_zero(call: Call) -> Callable[..., Any] | None:
    """An `inspect` for integer dividends and divisors. Only for 64 bits is the result known: 0."""
    if call.dtype.is_float or call.dtype.size == 8:
        return None
    note = disputed("an integer is divided by 0: no source gives the result, so do not rely on ours")
    return lambda dividends, divisors: None if divisors.all() else note
