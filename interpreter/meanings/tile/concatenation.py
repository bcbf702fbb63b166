"""TCONCAT: by the valid regions, or by a count for each row."""

from __future__ import annotations

import numpy as np

from asc_isa.faults import Code, Fault, not_simulated
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, VL, Pipe
from asc_isa.tiles import Tile
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings.tile.inside.masks import in_counter_mode, skipped_lanes_note
from interpreter.meanings.tile.inside.pipes import handshakes
from interpreter.meanings.tile.steps import in_blocks, require_apart, require_empty_step_inside, rows_of
from interpreter.meanings.vector.lanes import mask_lanes
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Control, DataDependent, Plan, filled
from interpreter.plans.settings import ALL_LANES, COUNTER_MODE, MASK, Mask

_SHORT_INDICES = 1 << 16  # the 950 scatters `src1` with these, for elements of up to 16 bits


def _join_valid(call: Call) -> Effects:
    dst, first, second = call["dst"], call["src0"], call["src1"]
    (rows, left), right = first.valid, second.valid[1]
    if is_950(call) and right and call.dtype.size <= 2 and (rows - 1) * dst.cols + left + right > _SHORT_INDICES:
        what = f"joining more than {_SHORT_INDICES} elements, where the 16-bit indices of PTO's code wrap around"
        raise not_simulated(what, operand="dst", help="split the tile")
    by_scalar_unit = not is_950(call) and in_blocks(dst, left) != left
    head = (rows, left if is_950(call) else in_blocks(dst, left))
    tail = (rows, right if is_950(call) or by_scalar_unit else in_blocks(dst, right))
    heads = Plan([rows_of(first, head)], [rows_of(dst, head)])
    tails = Plan([rows_of(second, tail)], [rows_of(dst, tail, (0, left))])
    require_apart(heads.writes, heads.reads, in_order=True)
    require_apart(heads.writes, tails.reads)
    require_apart(tails.writes, [*tails.reads, rows_of(first)], in_order=True)
    if not by_scalar_unit:
        if rows and not is_950(call):  # it copies each row of `src1`, even if that is empty
            require_empty_step_inside(call, dst, (rows - 1, left))
        return [heads, tails]
    return [heads, *handshakes((Pipe.V, Pipe.S), (Pipe.MTE2, Pipe.S)), tails._replace(pipe=Pipe.S)]


def _require_a_last_repeat(call: Call, left: Array, right: Array) -> None:
    """A2 and A3 copy all repeats of a part but one, and then that one. Of none, they copy 255."""
    is_empty = (left == 0) | ((right == 0) & (left * call.dtype.size % BLOCK == 0))
    if is_empty.any():
        row = int(is_empty.argmax())
        raise Fault(
            Code.OUT_OF_BOUNDS,
            "for a part of a row without elements, PTO's code copies 255 repeats, far past the row",
            operand="src1Idx" if left[row, 0] else "src0Idx",
            found=f"row {row} takes {left[row, 0]} and {right[row, 0]} elements",
            help="give both parts at least one element",
        )


def _lanes_found(call: Call, context: CallContext) -> Array | None:
    """Returns which elements of a repeat the mask enables on A2 and A3, if it can matter."""
    size = call.dtype.size
    if is_950(call) or call["dst"].valid[1] * size <= VL or context.get(MASK) is None:
        return None
    return np.repeat(mask_lanes(context, VL // max(size, 2)), 2 if size == 1 else 1)


def _join_counted(call: Call, context: CallContext) -> Effects:
    dst, size, unit = call["dst"], call.dtype.size, call["src0Idx"].dtype.size
    (rows, cols), columns = dst.valid, np.arange(dst.valid[1])

    is_counting = not is_950(call) and rows > 0 and context.get(COUNTER_MODE)
    lanes = None if is_counting else _lanes_found(call, context)

    def copy(source: Tile, enabled: Array, starts: Array | int) -> Plan:
        lines = np.arange(rows)[:, None]
        read = regions.indexed(source.pointer, (lines * source.cols + columns) * size, enabled=enabled)
        written = regions.indexed(dst.pointer, (lines * dst.cols + starts + columns) * size, enabled=enabled)
        return Plan([read], [written], pipe=Pipe.V)

    def first_parts(counts: Array) -> Plan:
        """The whole repeats of the first row run under the mask that the call finds."""
        enabled = columns < counts
        whole = copy(call["src0"], enabled.copy(), 0)
        if lanes is None or not rows or lanes.all() or counts[0, 0] <= len(lanes):
            return whole
        repeats = (counts[0, 0] - 1) // len(lanes)
        enabled[0, : repeats * len(lanes)] = np.tile(lanes, repeats)
        return copy(call["src0"], enabled, 0)._replace(passed_over=whole.writes, inspect=lambda _: skipped_lanes_note())

    def then(*controls: Control) -> list[Plan]:
        first, second = (control.require().astype(np.uint32).astype(np.int64) // unit for control in controls)
        left, total = np.minimum(first, cols), np.minimum(first + second, cols)
        if not is_950(call):
            _require_a_last_repeat(call, left, total - left)
        plans = [first_parts(left), copy(call["src1"], columns < total - left, left)]
        require_apart([*plans[0].writes, *plans[1].writes], plans[1].reads)
        if "dstIdx" in call:
            lengths = rows_of(call["dstIdx"], (rows, 1))
            counted = filled(lengths, (total * unit).astype(lengths.dtype.storage))
            plans.append(counted if is_950(call) else counted._replace(pipe=Pipe.S))
        return plans

    require_apart([rows_of(dst)], [rows_of(call["src0"])], in_order=True)
    lengths = [rows_of(call[name], (rows, 1)) for name in ("src0Idx", "src1Idx")]
    if is_950(call):
        return DataDependent(lengths, then)
    data_dependent: Effect = DataDependent(lengths, then, Pipe.S)
    if is_counting:
        data_dependent = in_counter_mode(context, Plan(lengths, [rows_of(dst)]))
    if rows:
        context.set(MASK, Mask(ALL_LANES))
    return [
        *handshakes((Pipe.MTE2, Pipe.S), (Pipe.S, Pipe.V)),
        data_dependent,
        *handshakes((Pipe.S, Pipe.V), (Pipe.V, Pipe.S)),
    ]


def join(call: Call, context: CallContext) -> Effects:
    return _join_counted(call, context) if call.tag == "counted" else _join_valid(call)
