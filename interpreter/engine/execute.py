"""The full path: runs a plan, and checks its bounds, its races and the definedness of its data."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from asc_isa.faults import ERROR, WARNING, Code, Fault, diverged
from asc_isa.numerics import Array, as_unsigned
from asc_isa.products import Pipe, Product, Space
from asc_isa.values import Scalar
from assembler.program import CallStatement
from interpreter.checks import polled_flags
from interpreter.checks.auto_sync import add_sync
from interpreter.checks.data_cache import cache
from interpreter.checks.race_fixes import report_races
from interpreter.checks.races import Race, RacingAccess, unreported_races
from interpreter.checks.undefined import (
    CLEAN,
    Taint,
    TaintSpreader,
    defined_part,
    is_clean,
    listed,
    propagate,
    taint_of,
)
from interpreter.chip.core import Core
from interpreter.chip.state import Stop
from interpreter.engine import fast_path
from interpreter.engine.kernels import Kernel, kernel_for
from interpreter.memory.access import Access, same_or_both_none
from interpreter.memory.causes import Note
from interpreter.memory.cells import (
    ATOMIC,
    ISSUED,
    LINE,
    READ,
    STALE,
    WRITE,
    AccessPattern,
    Author,
    Cell,
    Stamp,
    enter,
)
from interpreter.plans.effects import Action, Assumed, Flow, Hazard, Plan
from interpreter.plans.regions import Region


class Invocation(NamedTuple):
    """A call at the moment that it is issued: what it needs in order to run later, from a pipe's queue."""

    line: int
    shift: int  # see `Action`
    issued: int  # a tick; the parts of one call share it
    stale: tuple[Note, ...] = ()  # the lines that left the stale state that it runs under


class Executed(NamedTuple):
    """What `MachineState.watchers` are told after each plan."""

    bound: BoundPlan
    stamp: Stamp
    starts: list[int]  # of `bound.accesses`
    inputs: list[Array]  # copies, as they were read
    taints: list[Taint]  # of the inputs


def _usual_pipe(statement: CallStatement, plan: Plan) -> Pipe:
    """A vector function has a scalar unit of its own, whose loads and stores of UB belong to PIPE_V."""
    pipe = statement.overload.pipe
    if pipe is not Pipe.S or not statement.in_vector_function or plan.result:
        return pipe
    spaces = {region.pointer.space for region in (*plan.reads, *plan.writes)}
    return Pipe.V if spaces == {Space.UB} else pipe


def _usual_hazard(pipe: Pipe, product: Product, in_vector_function: bool) -> Hazard:
    if pipe is Pipe.V and product is Product.A950:
        return Hazard.STORE_LOAD if in_vector_function else Hazard.NONE
    return {Pipe.S: Hazard.NONE, Pipe.M: Hazard.NONE, Pipe.V: Hazard.ANY}.get(pipe, Hazard.TARGETS)


class BoundPlan:
    """A plan, bound to the memories and a pipe of one core. `issue` takes the full path; `action` may take the fast."""

    def __init__(self, core: Core, statement: CallStatement, plan: Plan, pipe: Pipe | None = None) -> None:
        self.core = core
        self.machine = core.machine
        self.report = core.machine.report
        self.statement = statement
        self.plan = plan
        self.pipe = core.pipes[plan.pipe or pipe or _usual_pipe(statement, plan)]
        self.reads = [self._access(region, False) for region in plan.reads]
        self.writes = [self._access(region, True) for region in (*plan.writes, *plan.scratch)]
        self.accesses = self.reads + self.writes
        hazard = plan.hazard or _usual_hazard(self.pipe.pipe, statement.product, statement.in_vector_function)
        self.patterns = [self._pattern(access, hazard) for access in self.accesses]
        self.on_chip = [access for access in self.accesses if access.memory.space is not Space.GM]
        # The last access to global memory. The fast path takes one, and with it the read of an atomic update.
        self.outside = next((access for access in reversed(self.accesses) if access.memory.space is Space.GM), None)
        self.in_place = self.on_chip  # those of them that are at the same address in every call
        self.cells: list[Cell] = []  # of those on chip, in its last execution
        # The fast path may run it while this is the machine's epoch: it would report nothing, and change no taint.
        self.valid_in_epoch = -1
        self.valid_for_line = 0  # if it reads tainted data, that holds only on the line that the marks name
        self.fast_action: Action | None = None
        # Set before `action` is called, for a call of several parts or under stale state. See `Invocation`.
        self.issued = 0
        self.stale: tuple[Note, ...] = ()

    def _access(self, region: Region, writes: bool) -> Access:
        pointer = region.pointer
        moves = (
            pointer.space is Space.GM
            and pointer.operand is not None
            and pointer.operand == self.statement.overload.relocatable
        )
        memory = self.core.memory_of(pointer, region.peer)
        if writes and not self.plan.cached:
            memory.has_uncached_writer = True
        return Access(region, memory, writes, moves)

    def _pattern(self, access: Access, hazard: Hazard) -> AccessPattern | None:
        """Returns None for an access that enters no shadow: an empty one, or the read of an atomic update."""
        region, plan = access.region, self.plan
        is_updated = plan.atomic and any(region is written for written in plan.writes)
        if region.footprint is None or (is_updated and not access.writes):
            return None
        kind = ATOMIC if is_updated else WRITE if access.writes else READ
        return AccessPattern(
            region.footprint, kind, self.pipe.id, Hazard.NONE if region.pointer.space is Space.REGISTER else hazard
        )

    @cached_property
    def author(self) -> Author:
        return Author.of(self.plan, self.core.position)

    @cached_property
    def kernel(self) -> Kernel:
        return kernel_for(self)

    def action(self) -> Action:
        return fast_path.action_for(self)

    def issue(self, line: int, shift: int) -> None:
        self.submit(Invocation(line, shift, self.issued or self.machine.next_tick(), self.stale))

    def submit(self, invocation: Invocation) -> None:
        self.pipe.submit(partial(self.execute, invocation), invocation.line, invocation.issued)

    def report_fault(self, fault: Fault, stamp: Stamp, related: Iterable[Note] = ()) -> None:
        self.machine.report_fault(fault, stamp[LINE], self.statement, [*related, *stamp[STALE]])

    def _check(self, fault: Fault | None, stamp: Stamp) -> None:
        if fault:
            self.report_fault(fault, stamp)
            if fault.severity == ERROR:
                raise Stop

    def begin(self, invocation: Invocation) -> tuple[Stamp, list[int], bool]:
        """Checks the bounds. Returns the stamp, where each access starts, and whether all are inside their buffers."""
        stamp = (self.machine.next_tick(), invocation.line, self, invocation.issued, invocation.stale)
        starts = [access.base + invocation.shift if access.moves else access.base for access in self.accesses]
        faults = [access.bounds_fault(start) for access, start in zip(self.accesses, starts)]
        for fault in faults:
            self._check(fault, stamp)
        return stamp, starts, not any(faults)

    def taints(self, starts: list[int], line: int) -> list[Taint]:
        if not self.machine.checks:
            return [CLEAN] * len(self.reads)
        return [taint_of(access, start, self.machine.causes, line) for access, start in zip(self.reads, starts)]

    def execute(self, invocation: Invocation) -> None:
        machine, plan = self.machine, self.plan
        stamp, starts, in_bounds = self.begin(invocation)
        inputs = [access.read(start) for access, start in zip(self.reads, starts)]
        taints = self.taints(starts, invocation.line)
        if plan.inspect:
            self._check(plan.inspect(*map(defined_part, inputs, taints)), stamp)
        if plan.assumed:
            self._check_assumed(plan.assumed, inputs[0], taints[0], stamp, starts)
            if plan.assumed.is_polled:
                polled_flags.follow_poll(self.core, self.reads[0], starts[0], invocation.line)
        outputs = self._compute(inputs)
        outcomes = [CLEAN] * len(outputs)
        clean = all(map(is_clean, taints))
        if outputs and not clean:
            outcomes = propagate(TaintSpreader(plan, inputs, outputs), taints, machine.causes)
        seen = [values.copy() for values in inputs] if machine.watchers else inputs
        if plan.result:
            self._deliver(outputs.pop(), outcomes.pop(), stamp, taints, starts)
        races = self._record(stamp, starts)
        same_values = self._write(outputs, starts, races)
        if races:
            report_races(races, same_values)
        changed = False
        if machine.checks:
            changed = self._store_taints(outcomes, stamp, starts, taints)
            self.follow_data_cache(stamp, starts)
        # Would running it again leave every taint as it is now?
        is_steady = not (changed and plan.scratch) if clean else not changed and self._spreads_alike(taints)
        if in_bounds and is_steady and not (invocation.stale and machine.causes.marks_stale):
            self.allow_fast_path(0 if clean else invocation.line)
        else:
            self.valid_in_epoch = -1
        if machine.on_execute:
            machine.on_execute(self, invocation.line, tuple(starts))
        for watcher in tuple(machine.watchers):
            watcher(Executed(self, stamp, starts, seen, taints))

    def allow_fast_path(self, only_on_line: int) -> None:
        if self.machine.checks and self.valid_in_epoch != self.machine.epoch:
            for access in self.in_place:
                access.add_dependent(self)
        self.valid_in_epoch, self.valid_for_line = self.machine.epoch, only_on_line

    def _spreads_alike(self, taints: list[Taint]) -> bool:
        """Whether the same undefined inputs would leave the same undefined outputs, whatever the values."""
        plan = self.plan
        if plan.inspect or not plan.writes or any(access.memory.space is Space.GM for access in self.accesses):
            return False
        for access, taint in zip(self.reads, taints):
            # A mark made by this read names the call that last used the bytes as scratch, and that can change unseen.
            if access.memory.has_scratch and not same_or_both_none(access.marks(access.base), taint.marks):
                return False
        return plan.compute is None or plan.flow is Flow.LANES or callable(plan.flow)

    def _compute(self, inputs: list[Array]) -> list[Array]:
        plan = self.plan
        kinds = [(access.storage, access.region.shape) for access in self.writes[: len(plan.writes)]]
        if plan.result:
            kinds.append((np.dtype(plan.result.storage), (1,)))
        results = listed(plan.compute(*inputs)) if plan.compute else inputs[: len(kinds)]
        outputs = []
        for (storage, shape), result in zip(kinds, results, strict=bool(kinds)):
            assert result.dtype == storage, f"{self.statement.overload.name} gave {result.dtype} for {storage}"
            result = result if result.shape == shape else np.broadcast_to(result, shape)
            outputs.append(result.copy() if len(kinds) > 1 else result)  # it may be a view of what is written first
        return outputs

    def _record(self, stamp: Stamp, starts: list[int]) -> list[Race]:
        """Enters the accesses in their memories' shadows. Returns the races."""
        races: list[Race] = []
        for access in self.accesses:
            access.memory.shadow.make_room()
        entered = [
            (access.memory, access.memory.shadow.cell(pattern, start))
            for access, pattern, start in zip(self.accesses, self.patterns, starts)
            if pattern
        ]
        cells = [cell for _, cell in entered]
        add_sync(self.pipe, cells, stamp[LINE], stamp[ISSUED])
        for cell in cells:
            if unordered := cell.unordered(self.pipe.clock):
                races += unreported_races(RacingAccess(cell, stamp), unordered)
        enter(cells, stamp, out_of_order=self.core.blocked > 0)
        self.cells = [cell for memory, cell in entered if memory.space is not Space.GM]
        return [race for race in races if race.is_real()]

    def _write(self, outputs: list[Array], starts: list[int], races: list[Race]) -> list[bool]:
        """Writes the outputs. Returns, for each race, whether it is between two writes of the same values."""
        contested = [
            (race.later.access.memory, race.shared_bytes())
            if race.both_write and not race.is_reported(race.severity())
            else None
            for race in races
        ]
        before: list[Any] = [None if place is None else place[0].data[place[1]] for place in contested]
        for access, start, values in zip(self.writes, starts[len(self.reads) :], outputs):
            access.memory.make_writable()
            access.write(start, values)
        return [
            place is not None and np.array_equal(old, place[0].data[place[1]]) for place, old in zip(contested, before)
        ]

    def _store_taints(self, outcomes: list[Taint], stamp: Stamp, starts: list[int], read: list[Taint]) -> bool:
        """Gives the written bytes their taints. Returns whether that of any on-chip byte has changed."""
        machine, stale, changed = self.machine, stamp[STALE], False
        if stale and not machine.causes.marks_stale:
            machine.causes.has_left_out_marks, stale = True, ()
        for access in self.writes[len(outcomes) :]:
            if not access.memory.has_scratch:
                access.memory.has_scratch = True
                machine.epoch += 1  # see `_spreads_alike`
            outcomes.append(Taint(np.broadcast_to(~access.bits.type(0), access.region.shape)))
        if stale:
            for region in self.plan.passed_over:
                self._mark_passed_over(region, stale)
        for access, start, (missing, marks) in zip(self.writes, starts[len(self.reads) :], outcomes):
            if access.region.footprint is None:
                continue
            if missing is not None and access.region.enabled is not None:
                missing = missing * access.region.enabled
            if missing is not None and access.memory.space is Space.GM and missing.any():
                self._warn_of_undefined(access, start, Taint(missing, marks), stamp, read, starts)
            if stale:
                marks = machine.causes.with_stale(marks, stale, access.region.shape)
            changed |= access.update_taint(start, missing, marks)
        return changed

    def _mark_passed_over(self, region: Region, stale: tuple[Note, ...]) -> None:
        if region.footprint is None:
            return
        memory, buffer = self.core.memory_of(region.pointer), region.pointer.buffer
        offsets = region.footprint.bytes() + region.pointer.address
        offsets = offsets[(offsets >= 0) & (offsets < min(memory.size, buffer.end if buffer else memory.size))]
        marks = memory.track_taint()
        marks[offsets] = self.machine.causes.with_stale(marks[offsets], stale, offsets.shape)
        memory.shadow.dependents.invalidate(region.pointer.address, region.pointer.address + region.footprint.high)

    def _unwritten(self, taints: list[Taint], starts: list[int], line: int) -> str:
        """Returns words for where a call's undefined input comes from, naming elements that it is first to read."""
        causes = self.machine.causes
        for access, start, (missing, marks) in zip(self.reads, starts, taints):
            if missing is not None and marks is not None:
                fresh = [mark for mark in np.unique(marks) if (causes[mark].first_read or (0,))[0] == line]
                if fresh:
                    return f"nothing has written {access.describe_lanes(start, np.isin(marks, fresh))}"
        return "it comes from bytes that nothing wrote"

    def _warn_of_undefined(
        self, access: Access, start: int, written: Taint, stamp: Stamp, read: list[Taint], starts: list[int]
    ) -> None:
        if self.plan.expects_undefined or self.report.has(stamp[LINE], Code.UNDEFINED, WARNING):
            return
        assert written.missing is not None
        undefined = written.missing != 0
        way_out = "copy only what was computed, or fill the rest first"
        fault = Fault(
            Code.UNDEFINED,
            f"this call puts undefined data into {access.describe_lanes(start, undefined)}",
            operand=next((a.region.pointer.operand for a, c in zip(self.reads, read) if c.missing is not None), None),
            found=self._unwritten(read, starts, stamp[LINE]),
            help=f"{way_out}; an atomic update needs a defined target too" if self.plan.atomic else way_out,
            severity=WARNING,
        )
        self.report_fault(fault, stamp, self.machine.causes.notes(written.marks, undefined, stamp[LINE]))

    def _deliver(self, result: Array, outcome: Taint, stamp: Stamp, read: list[Taint], starts: list[int]) -> None:
        """Assigns the call's result to its variable."""
        assert self.pipe.pipe is Pipe.S, "only the scalar unit has results"
        if outcome.missing is not None and self.plan.result_to in self.statement.targets:
            self._report_undefined_scalar(outcome, stamp, read, starts)
        self.assign_result(result)

    def assign_result(self, result: Array) -> None:
        dtype, target = self.plan.result, self.statement.targets.get(self.plan.result_to)
        if dtype and target:
            value = Scalar(dtype, as_unsigned(result).item()) if dtype.is_float else int(result.item())
            self.core.assign(target, value)

    def _report_undefined_scalar(self, loaded: Taint, stamp: Stamp, read: list[Taint], starts: list[int]) -> None:
        assert loaded.missing is not None
        found = self._unwritten(read, starts, stamp[LINE])
        fault = Fault(Code.UNDEFINED, "undefined data reaches a scalar", found=found, help="write it before reading it")
        self.report_fault(fault, stamp, self.machine.causes.notes(loaded.marks, loaded.missing != 0, stamp[LINE]))

    def _check_assumed(self, assumed: Assumed, loaded: Array, taint: Taint, stamp: Stamp, starts: list[int]) -> None:
        changed = as_unsigned(loaded) ^ as_unsigned(assumed.values)
        if taint.missing is not None:
            changed &= ~taint.missing
            if not assumed.if_defined:
                self._report_undefined_scalar(taint, stamp, [taint], starts)
        if self.machine.compares_loads and np.count_nonzero(changed):
            elements = self.reads[0].describe_lanes(starts[0], changed != 0)
            self._check(diverged(f"the kernel went on after loading other values from {elements}"), stamp)

    def follow_data_cache(self, stamp: Stamp, starts: list[int]) -> None:
        for access, start in zip(self.accesses, starts):
            space = access.memory.space
            if (space is Space.GM or space is Space.SSBUF) and access.region.footprint:
                if access.writes and self.pipe.pipe is Pipe.S and len(self.machine.cores) > 1:
                    polled_flags.note_write(self.core, access, start, stamp, self.plan.atomic)
                if space is Space.GM:
                    cache.follow(self.core, access, start, stamp)
