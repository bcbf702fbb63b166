from __future__ import annotations

from functools import partial
from math import prod

import numpy as np

from asc_isa.families.move.loops import INTO_L1
from asc_isa.families.tile.gather import DISTINCT_TARGETS
from asc_isa.families.tile.tables import MGATHER, MSCATTER
from asc_isa.faults import not_simulated
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, as_unsigned
from asc_isa.products import BLOCK, Pipe, Unit
from asc_isa.tiles import Tile
from asc_isa.values import View
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import Function, on_values
from interpreter.meanings.shared.atomics import OPERATIONS
from interpreter.meanings.shared.shuffles import padded
from interpreter.meanings.sync.cores import arrival, flag_wait, within_block
from interpreter.meanings.tile.inside.pipes import handshakes
from interpreter.meanings.tile.inside.registers import set_nz_strides, under_loop_mode
from interpreter.meanings.tile.steps import in_blocks, require_apart
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Control, DataDependent, Plan, all_bits, filled, moving
from interpreter.plans.regions import Region
from interpreter.plans.settings import ATOMIC_MODE

S, V, MTE2, MTE3 = Pipe.S, Pipe.V, Pipe.MTE2, Pipe.MTE3
_FROM_SCALAR_UNIT = ((S, V), (S, MTE2), (S, MTE3))
_TO_SCALAR_UNIT = ((V, S), (MTE2, S), (MTE3, S))
_SIMT_SYNC_ID = 2


class _Table:
    """Where the indices of one call point."""

    def __init__(self, call: Call, view: View, held: Tile, by_row: bool, past_end: str) -> None:
        self.view, self.by_row, self.past_end = view, by_row, past_end
        self.by_threads = is_950(call) and call.tag in ("ub", "")  # which know no strides and no fractals
        self.is_constant = held.is_constant
        self.is_nz = view.layout == "NZ" and not self.by_threads
        shape = view.shape
        self.width = shape[0] * shape[1] * shape[4] if self.is_nz else shape[4]
        self.height = shape[3] if self.by_threads else prod(shape) // self.width
        self.shape = (held.valid[0], self.width) if self.is_nz and by_row else held.valid

    def _offsets(self, rows: Array, cols: Array) -> Array:
        shape, strides = self.view.shape, self.view.strides
        if not self.is_nz:
            return rows * (strides[3] if self.by_row and not self.by_threads else self.width) + cols
        block, within = np.divmod(cols, shape[4])
        along = block // shape[1] * strides[0] + block % shape[1] * strides[1] + within * strides[4]
        return along + rows // shape[3] * strides[2] + rows % shape[3] * strides[3]

    def look_up(self, index: Control) -> tuple[Array, Array]:
        """Returns the byte offset of each element of the tile, and whether it takes part."""
        entries, count = (
            as_unsigned(index.require()).astype(np.int64),
            self.height if self.by_row else prod(self.view.shape),
        )
        if self.past_end in ("Clamp", "Wrap"):
            entries = np.minimum(entries, count - 1) if self.past_end == "Clamp" else entries % count
        enabled = (entries < count) | (self.past_end == "Undefined")
        places = (entries, np.arange(self.shape[1])) if self.by_row else np.divmod(entries, self.width)
        return self._offsets(*places) * self.view.dtype.size, np.broadcast_to(enabled, self.shape)

    def gathered(self, index: Control) -> Region:
        """Returns the table's elements at these indices. Those that take no part read as 0."""
        offsets, enabled = self.look_up(index)
        return regions.indexed(self.view.pointer, offsets, enabled=enabled)

    def of_tile(self, tile: Tile) -> Region:
        if self.by_threads and tile.layout not in ("ND", "DN"):
            tile = tile._replace(layout="ND" if tile.is_row_major else "DN")
        return regions.of_tile(tile, self.shape)

    def indices(self, indexes: Tile | View) -> Region:
        if self.by_row:
            return regions.dense(indexes.pointer, (self.shape[0], 1))
        if isinstance(indexes, View):
            return regions.strided(indexes.pointer, self.shape, (4 * indexes.strides[3], 4))
        return self.of_tile(indexes)


def _one_by_one(table: _Table) -> bool:
    """Whether the 950 leaves it to the scalar unit."""
    return not table.by_row and table.shape == (1, 1) and table.is_constant


def _gather_to_ub(call: Call) -> Effects:
    dst = call["dst"]
    table = _Table(call, call["src"], dst, call["CMode"] == "Row", call["Mode"])
    target, indices = table.of_tile(dst), table.indices(call["indexes"])
    require_apart([target], [indices], in_order=not table.by_row)
    copies = MTE2 if table.by_row and not is_950(call) else None
    by_scalars = _one_by_one(table) if is_950(call) else not table.by_row

    def then(index: Control) -> Plan:
        return Plan([table.gathered(index)], [target], pipe=copies, cached=by_scalars)

    if is_950(call) and not _one_by_one(table):
        return DataDependent([indices], then)
    data_dependent = DataDependent([indices], then, S)
    if is_950(call):
        return [*handshakes((V, S)), data_dependent, *handshakes((S, V))]
    if not table.by_row:
        return [*handshakes(*_TO_SCALAR_UNIT), data_dependent, *handshakes(*_FROM_SCALAR_UNIT)]
    effects = handshakes((V, S), (MTE3, S))
    if table.is_nz and call["Mode"] == "Zero":
        effects.append(filled(regions.dense(dst.pointer, dst.rows * dst.cols))._replace(pipe=S))
    return [*effects, data_dependent, *handshakes(*_FROM_SCALAR_UNIT, (MTE2, V), (MTE2, MTE3))]


def _gather_rows_to_l1(call: Call, context: CallContext) -> Effects:
    dst = call["dst"]
    table, (rows, cols) = _Table(call, call["src"], dst, True, call["Mode"]), dst.valid
    width = in_blocks(dst, cols)

    pad = partial(padded, count=width)

    def then(index: Control) -> Plan:
        return Plan([table.gathered(index)], [regions.of_tile(dst, (rows, width))], pad, pad, pipe=MTE2)

    if is_950(call):
        set_nz_strides(context, dst.rows)
    cleared = [filled(regions.dense(dst.pointer, dst.rows * dst.cols))] if call["Mode"] == "Zero" else []
    return [*cleared, DataDependent([table.indices(call["indexes"])], then, S), *handshakes((S, MTE2))]


def _gather_elements_to_l1(call: Call, context: CallContext) -> Effects:
    dst, unit, by_threads = call["dst"], context.position.unit, call.get("Exec") == "Simt"
    table, (rows, cols) = _Table(call, call["src"], dst, False, call["Mode"]), dst.valid
    across = BLOCK // call.dtype.size
    staging, target = (regions.dense(held.pointer, dst.rows * dst.cols) for held in (call["scratch"], dst))

    def as_fractals(values: Array) -> Array:
        everything = np.pad(values, ((0, dst.rows - rows), (0, dst.cols - cols)))
        return everything.reshape(dst.rows, -1, across).swapaxes(0, 1).ravel()

    def then(index: Control) -> Plan:
        return moving([table.gathered(index)], [staging], as_fractals)

    data_dependent = DataDependent([table.indices(call["indexes"])], then, V if by_threads else S)
    copy = Plan([staging], [target])
    if is_950(call) and unit is not Unit.VECTOR:
        copy = under_loop_mode(context, INTO_L1, copy)
    if unit is Unit.VECTOR:
        takes_part = by_threads and context.position.sub_block_idx == 0
        return [data_dependent, *handshakes((V, S)), arrival(S, within_block(_SIMT_SYNC_ID))] if takes_part else None
    if by_threads and unit is Unit.CUBE:
        return [flag_wait(MTE2, f"sync id {_SIMT_SYNC_ID}"), copy]
    return [data_dependent, *handshakes((V if by_threads else S, MTE2)), copy]


@meaning(MGATHER)
def gather(call: Call, context: CallContext) -> Effects:
    if call.tag == "elements":
        return _gather_elements_to_l1(call, context)
    return _gather_to_ub(call) if call.tag == "ub" else _gather_rows_to_l1(call, context)


def _accumulated(source: Region, table: View, offsets: Array, enabled: Array, operation: Function) -> Plan:
    """Combines the elements with the table in their order, where several have one target."""
    taking_part = np.flatnonzero(enabled)
    distinct, slots, counts = np.unique(offsets.ravel()[taking_part], return_inverse=True, return_counts=True)
    by_slot = np.argsort(slots, kind="stable")
    turns = np.arange(len(slots)) - np.repeat(counts.cumsum() - counts, counts)
    rounds = np.split(by_slot[np.argsort(turns, kind="stable")], np.bincount(turns).cumsum()[:-1])
    target = regions.indexed(table.pointer, distinct)

    def compute(values: Array, held: Array) -> Array:
        values, held = values.ravel()[taking_part], held.copy()
        for members in rounds:
            held[slots[members]] = operation(held[slots[members]], values[members])
        return held

    def flow(values: Array, held: Array) -> Array:
        return all_bits((np.bincount(slots, values.ravel()[taking_part] != 0, len(held)) > 0) | (held != 0))

    return Plan([source, target], [target], compute, flow)


def _operation(call: Call, context: CallContext) -> str:
    """Returns the atomic operation. On A2 and A3 rows go by the copy engine, whose own atomic mode applies."""
    if call["Mode"] == "Row" and not is_950(call):
        if call["Atomic"] == "Add":
            context.set(ATOMIC_MODE, None)
        elif mode := context.get(ATOMIC_MODE):
            if mode.dtype is not call.dtype:
                raise not_simulated(f"rows of {call.dtype} scattered under {mode}", help="call `asc_set_atomic_none`")
            return mode.operation
    return call["Atomic"].lower()


@meaning(MSCATTER)
def scatter(call: Call, context: CallContext) -> Effects:
    table, name = _Table(call, call["dst"], call["src"], call["Mode"] == "Row", call["Oob"]), _operation(call, context)
    in_parallel = is_950(call) and not _one_by_one(table)
    if in_parallel and (name, call["Conflict"], call["Oob"]) == ("none", "Last", "Undefined"):
        table.past_end = "Skip"  # each entry of the table looks for its last writer
    source, indices = table.of_tile(call["src"]), table.indices(call["indexes"])
    copies = MTE3 if table.by_row and not is_950(call) else None
    by_scalars = not (in_parallel or copies)
    is_atomic = is_950(call) or not by_scalars  # the scalar unit of A2 and A3 loads, combines and stores

    def then(index: Control) -> Plan:
        offsets, enabled = table.look_up(index)
        if name != "none":
            plan = _accumulated(source, table.view, offsets, enabled, on_values(OPERATIONS[name], call.dtype))
            return plan._replace(atomic=is_atomic, pipe=copies, cached=not is_atomic)
        plan = Plan(
            [source], [regions.indexed(table.view.pointer, offsets, enabled=enabled)], pipe=copies, cached=by_scalars
        )
        if call.get("Conflict") == "Default" and len(np.unique(offsets[enabled])) < enabled.sum():
            fault = DISTINCT_TARGETS.broken("indexes", "found one twice", "the chip keeps either: use Conflict=Last")
            return plan._replace(inspect=lambda _: fault)
        return plan

    if in_parallel:
        return DataDependent([indices], then)
    data_dependent: Effect = DataDependent([indices], then, S)
    if is_950(call):
        return [*handshakes((V, S)), data_dependent, *handshakes((S, V))]
    if not table.by_row:
        return [*handshakes(*_TO_SCALAR_UNIT), data_dependent, *handshakes(*_FROM_SCALAR_UNIT)]
    return [*handshakes((V, S), (MTE2, S), (S, MTE3)), data_dependent, *handshakes((MTE3, S), (MTE3, V), (MTE3, MTE2))]
