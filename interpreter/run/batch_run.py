"""Runs the independent passes of a register loop as one NumPy call per line.

The meanings are asked for each pass's plan as usual, and the plans of a line are stacked. Passes that differ from
the first, as a tail does, follow one by one, as do those of a call that accumulates in a register. A loop that is not
provably independent otherwise, or that could have anything to report, runs pass by pass.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from asc_isa.faults import Fault
from asc_isa.numerics import Array
from asc_isa.products import Pipe, Product, Unit
from asc_isa.values import Buffer
from assembler.program import Assign, Branch, CallStatement, Loop, Statement
from assembler.support.caches import BoundedCache
from interpreter.checks.races import follow_only_scalar_loads
from interpreter.chip.core import Core
from interpreter.memory.access import Access
from interpreter.memory.cells import Cell, are_ordered, enter
from interpreter.run.batch_calls import LoopOperands, OperandsClosed, Unbatchable
from interpreter.run.batch_line import BatchLine, Registers, storer
from interpreter.run.batch_plan import Passes, plan_passes

FEWEST_PASSES = 4
_MOST_BATCHES = 256  # of one loop
_MOST_FAILURES = 3  # in a row


class Batch:
    """Stacked passes, bound to one core. They leave the registers as the last of them would."""

    def __init__(self, core: Core, passes: Passes) -> None:
        self.core = core
        self.passes = passes
        self.lines: list[BatchLine] = []
        written: set[Buffer] = set()
        for stack in passes.stacks:
            self.lines.append(BatchLine(core, stack, passes.number, written))
            written |= {register for _, register in self.lines[-1].writes if register}
        if passes.in_place is None:
            passes.in_place = self._check_independent()
        self.inputs = [access for line in self.lines for access in line.inputs]
        controls = [(Access(region, core.memory_of(region.pointer)), held) for region, held in passes.controls]
        self.inputs += [access for access, _ in controls]
        self._controls = [(access.read(access.base), held) for access, held in controls]
        self._stored = [access for line in self.lines for access, _ in line.writes]
        last_writes = {register: access for line in self.lines for access, register in line.writes if register}
        self._results = [(register, storer(access)) for register, access in last_writes.items()]
        self._cells: list[tuple[BatchLine, list[Cell]]] = []
        self._fillers = [filler for stack in passes.stacks for filler in stack.fillers]
        self.valid_in_epoch = -1

    def _check_independent(self) -> bool:
        """Returns whether any pass writes over what it reads.

        Raises `Unbatchable` if a pass touches what another writes, or reads back its own store.
        """
        accesses = [(line, access) for line in self.lines for access in line.in_ub]
        if not any(access.writes for _, access in accesses):
            return False
        writer = np.full(accesses[0][1].memory.size, -1, np.int32)  # of each byte: the pass, then the line
        in_place, lines = False, len(self.lines)
        for line, access in sorted(accesses, key=lambda each: not each[1].writes):
            offsets = access.byte_offsets(access.base).reshape(line.count, -1)
            turn = np.arange(line.count, dtype=np.int32)[:, None] * lines + self.lines.index(line)
            earlier = writer[offsets]
            if access.writes:
                writer[offsets] = turn
                if (earlier >= 0).any() or (writer[offsets] != turn).any():
                    raise Unbatchable
            elif (earlier >= 0).any():
                in_place = True
                if ((earlier >= 0) & ((earlier // lines != turn // lines) | (earlier < turn))).any():
                    raise Unbatchable
        return in_place

    def applies(self) -> bool:
        """Whether the settings and the masks of its stores are still those that it was planned for."""
        if not self.passes.asked.items() <= self.core.settings.items():
            return False
        return all(view.tobytes() == held for view, held in self._controls)

    def run(self, line_numbers: Sequence[int]) -> bool:
        """Returns whether it ran the passes. It changes nothing if one of them could have something to report."""
        machine = self.core.machine
        is_current = self.valid_in_epoch == machine.epoch
        if not is_current:
            if machine.checks and not all(access.is_clean(access.base) for access in self.inputs):
                return False
            self._cells = [(line, line.cells()) for line in self.lines]
        for line, cells in self._cells:
            if not (are_ordered(cells, line.bound.pipe.clock) or follow_only_scalar_loads(cells, line.bound.pipe)):
                return False
        try:
            for buffer, value_in in self._fillers:
                buffer[0] = value_in(self.core.slots)
        except Fault:
            return False
        registers: Registers = {}
        stores: list[tuple[Any, Array]] = []
        for line in self.lines:
            if not line.run(registers, stores):
                return False
        for register, store in self._results:
            store(registers[register][-1])
        if self.passes.in_place:  # the values may be views of what an earlier store overwrites
            stores = [(store, values.copy()) for store, values in stores]
        for store, values in stores:
            store(values)
        for line, cells in self._cells:
            machine.tick = tick = machine.tick + 1
            enter(cells, (tick, line.in_branch or line_numbers[line.position], line.bound, tick, ()))
        if not is_current:
            if machine.checks:
                for access in self._stored:
                    access.update_taint(access.base, None, None)
            for access in self.inputs + self._stored:
                access.add_dependent(self)
        self.valid_in_epoch = machine.epoch
        return True


class _SharedLoop:
    """What the cores that share a loop's statements have planned of it."""

    def __init__(self, loop: Loop) -> None:
        self.operands = LoopOperands(loop)
        self.planned = BoundedCache[tuple[Any, ...], list[Passes]](_MOST_BATCHES)


class _Batches:
    """The batches of one loop on one core, by its counters and the values that it reads from outside."""

    def __init__(self, core: Core, loop: Loop) -> None:
        self._core = core
        self._loop = loop
        self._known = BoundedCache[tuple[Any, ...], list[Batch]](_MOST_BATCHES)
        shared, key = core.machine.planned_passes, (*loop.body.statements, loop.slot)
        is_possible = core.machine.product is Product.A950 and core.position.unit is not Unit.CUBE
        is_possible &= all(_may_be_stacked(statement) for statement in list(loop.walk())[1:])
        self._shared: Any = is_possible and (shared.get(key) or shared.keep(key, _SharedLoop(loop)))
        self.tries_left = _MOST_FAILURES if is_possible else 0

    def find(self, counters: range) -> Batch | None:
        core, operands = self._core, self._shared.operands
        try:
            key = counters, operands.closings, operands.invariants(core.slots)
        except Fault:
            return None
        for batch in self._known.get(key, ()):
            if batch.applies():
                return batch
        try:
            batch = Batch(core, self._passes(counters, key))
        except OperandsClosed:
            return self.find(counters)
        except Unbatchable:
            self.tries_left -= 1
            return None
        self.tries_left = _MOST_FAILURES
        return self._known.keep(key, [batch, *self._known.get(key, [])[:3]])[0]

    def _passes(self, counters: range, key: tuple[Any, ...]) -> Passes:
        planned = self._shared.planned
        passes = next((passes for passes in planned.get(key, ()) if passes.are_valid_for(self._core)), None)
        if passes is None:
            passes = plan_passes(self._core, self._loop, self._shared.operands, counters)
            planned.keep(key, [passes, *planned.get(key, [])[:3]])
        return passes


def _may_be_stacked(statement: Statement) -> bool:
    if not isinstance(statement, CallStatement):
        return isinstance(statement, (Assign, Branch))
    overload = statement.overload
    return overload.pipe is Pipe.V and not (overload.form.sync or overload.instruction.rebinds)


def run_first_passes(core: Core, loop: Loop, counters: range) -> int:
    """Runs as many passes at once as it can, and returns how many that was."""
    batches = core.batches.get(loop.original) or core.batches.setdefault(loop.original, _Batches(core, loop))
    if not batches.tries_left or core.blocked or core.machine.watchers:
        return 0
    batch = batches.find(counters)
    if batch is None or not batch.run(loop.body.lines):
        return 0
    for slot, value in batch.passes.slots.items():
        core.slots[slot] = value
    core.machine.has_batched = True
    core.machine.steps += batch.passes.steps
    return batch.passes.number
