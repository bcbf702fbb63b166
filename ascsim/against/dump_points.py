"""Pairs the dump points of a replay with the records of a device, and finds the earliest that differs."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np

from asc_isa.faults import NOTE, WARNING, Code, Fault
from asc_isa.numerics import Array
from asc_isa.tiles import Tile
from ascsim.against.printing import memory_name
from ascsim.against.records import DeviceRecords, kind_of
from ascsim.dumps import Dump, DumpError, Tensor, read_selection
from ascsim.tensors import dump_fault, holds_codes
from interpreter.chip.core import Core
from interpreter.chip.dumps import Dumped
from interpreter.compare.comparison import Comparison
from interpreter.compare.criteria import Criterion
from interpreter.compare.elements import ComparedArray
from interpreter.compare.patterns import Clues, patterns_of
from interpreter.memory.causes import Note
from interpreter.memory.clocks import FOREIGN
from interpreter.observe.expectations import blame, clues_of, file_faults, mismatch, report_undefined, without_value
from interpreter.observe.place_view import PlaceView
from interpreter.run.scheduler import Machine

AGREE, DIFFER, UNCOMPARED, NO_RECORD, NO_CALL = "agree", "differ", "not compared", "not in the dump", "not in the trace"
_NEIGHBOURS = 2  # with two buffers, stale data is two passes old
_MOST_PROBLEMS = 20


@dataclass(eq=False)
class DumpPoint:
    """One execution of an `asc_dump`, one record of the device, or both."""

    core: str | None
    desc: int | None
    occurrence: int
    line: int = 0  # of the trace
    status: str = UNCOMPARED
    remark: str = ""
    mismatched: int = 0

    @property
    def selector(self) -> str:
        core = f"core={self.core}," if self.core else ""
        tag = "TPRINT " if self.desc is None else f"desc={self.desc},"
        return f"{tag}{core}occurrence={self.occurrence}"

    def __str__(self) -> str:
        return f"line {self.line}, {self.selector}" if self.line else self.selector


class _Call(NamedTuple):
    point: DumpPoint
    core: Core
    launch: int
    issued: int  # a tick
    ordinal: int  # among the dumps of its core
    record: Tensor | None


@dataclass
class _FirstMismatch:
    """The first point at which a core differs, with what only that moment of the replay can tell."""

    call: _Call
    name: str
    comparison: Comparison
    clues: Clues
    related: list[Note]
    has_synchronised: bool  # the core had synchronised with another
    passes: list[tuple[int, ComparedArray]] = field(default_factory=list)

    @property
    def order(self) -> tuple[int, ...]:
        """Sorts the earliest first: cores that ran alone by their number of dumps, then the others by issue time."""
        call = self.call
        return (
            call.launch,
            self.has_synchronised,
            call.issued if self.has_synchronised else call.ordinal,
            call.core.index,
        )


def read_records(spec: str | Path) -> Dump:
    try:
        dump = read_selection(spec)
    except DumpError as error:
        raise dump_fault(error) from None
    if not any(tensor.desc is not None or tensor.is_from_tprint for tensor in dump.tensors):
        way_out = "compare a whole buffer with --expect NAME=FILE"
        raise Fault(Code.FILE, f"{spec} has no record of `asc_dump`, `DumpTensor` or `TPRINT`", help=way_out)
    return dump


class DumpPointMatcher:
    """Compares each `asc_dump` with the record of the same core, desc and occurrence, while the machine runs."""

    def __init__(self, machine: Machine, spec: str | Path, criterion: Criterion) -> None:
        self._dump = read_records(spec)
        self._machine, self._criterion = machine, criterion
        self._is_one_core = all(len(launch.cores) <= 1 for launch in machine.program.launches)
        self._start()

    def _start(self) -> None:
        self._records = DeviceRecords(self._dump.tensors, self._is_one_core)
        self._occurrences: Counter[tuple[str, int | None]] = Counter()
        self._ordinals: Counter[Core] = Counter()
        self._calls: list[_Call] = []
        self._recent: dict[tuple[Core, int | None], deque[tuple[int, ComparedArray]]] = {}
        self._first_mismatches: dict[Core, _FirstMismatch] = {}
        self._machine.on_dump, self._machine.on_restart = self._issue, self._start

    def _issue(self, core: Core, line: int, dumped: Dumped) -> Callable[[PlaceView], None]:
        machine, name = self._machine, f"{kind_of(core, dumped)}{core.position.number}"
        occurrence = self._occurrences[name, dumped.desc]
        point = DumpPoint(name, dumped.desc, occurrence, line, remark="the run stopped before it")
        self._occurrences[name, dumped.desc] += 1
        self._ordinals[core] += 1
        record = self._records.take(core, dumped, occurrence, machine.launch_index)
        self._calls.append(_Call(point, core, machine.launch_index, machine.tick, self._ordinals[core], record))
        return partial(self._look, self._calls[-1], dumped)

    def _look(self, call: _Call, dumped: Dumped, view: PlaceView) -> None:
        point, record, first = call.point, call.record, self._first_mismatches.get(call.core)
        missing = without_value(self._machine, view)
        if isinstance(dumped.shown, Tile):
            missing = _leave_out_padding(dumped.shown, view, missing)
        replay = ComparedArray("replay", view.stored.copy(), missing)
        recent = self._recent.setdefault((call.core, point.desc), deque(maxlen=_NEIGHBOURS))
        earlier = [(occurrence - point.occurrence, side) for occurrence, side in reversed(recent)]
        recent.append((point.occurrence, replay))
        if first and first.call.point.desc == point.desc:
            distance = point.occurrence - first.call.point.occurrence
            if abs(distance) <= _NEIGHBOURS:
                first.passes.append((distance, replay))
        if record is None:
            point.status, point.remark = NO_RECORD, "the dump has no such record"
            return
        try:
            comparison = self._compare(point, record, dumped, view, replay)
        except DumpError as error:
            point.remark = str(error)
            return
        report_undefined(self._machine, view, point.line)
        if point.status == DIFFER and (first is None or call.ordinal < first.call.ordinal):
            synchronised = any(pipe.clock[FOREIGN] for pipe in call.core.pipes.values())
            clues, related = clues_of(view, comparison), blame(self._machine, view, comparison)
            self._first_mismatches[call.core] = _FirstMismatch(
                call, view.name, comparison, clues, related, synchronised, earlier
            )

    def _compare(
        self, point: DumpPoint, record: Tensor, dumped: Dumped, view: PlaceView, replay: ComparedArray
    ) -> Comparison:
        record, size = record.typed(view.dtype), len(replay.stored)
        if record.dtype is not view.dtype and not holds_codes(record.dtype, view.dtype):
            raise DumpError(f"the device dumped {record.dtype}, and the trace {view.dtype}")
        memory = memory_name(dumped)
        if dumped.desc is None and record.shape and prod(record.shape) != size:
            raise DumpError(f"the device printed a shape of {list(record.shape)}, and the trace {size} elements")
        if record.position not in (None, memory):
            raise DumpError(f"the device dumped {record.position}, and the trace {memory}")
        count = min(size, len(record.stored))
        replay = ComparedArray(
            replay.label, replay.stored[:count], None if replay.missing is None else replay.missing[:count]
        )
        device, shape = ComparedArray.of_tensor("device", record, count), record.shape or view.shape
        comparison = Comparison(device, replay, view.dtype, self._criterion, view.indices[:count], shape)
        point.mismatched = comparison.mismatched
        point.status = UNCOMPARED if not comparison.compared else AGREE if comparison.passed else DIFFER
        remarks = []
        if comparison.mismatched:
            remarks.append(f"{comparison.mismatched:,} of {comparison.compared:,} elements")
            if comparison.passed:
                remarks.append("the ratio allows them")
        if comparison.skipped.count:
            remarks.append(f"{comparison.skipped.count:,} with no value on one side are left out")
        if record.size not in (size, prod(dumped.shape or [size])):
            remarks.append(f"the device dumped {record.size} elements, and the trace {size}")
        point.remark = "; ".join(remarks)
        return comparison

    def finish(self) -> list[DumpPoint]:
        """Reports, after the run. Returns every point: the calls in their order, and then the records without one."""
        machine, path = self._machine, self._dump.path
        for call in self._calls:
            if call.record in self._records.uncertain:
                call.point.status, call.point.mismatched = UNCOMPARED, 0
                call.point.remark = "several cores print in turns, and the log does not say which this is"
        mismatches = [first for first in self._first_mismatches.values() if first.call.point.status == DIFFER]
        points = [call.point for call in sorted(self._calls, key=lambda call: (call.launch, call.ordinal))]
        ran = {point.core for point in points}
        for record in self._records.unpaired:
            if machine.has_left_out and record.core not in ran:
                continue
            place = f"{path.name}, line {record.line}" if record.line else f"{path.name}:{record.index}"
            points.append(DumpPoint(record.core, record.desc, record.occurrence, 0, NO_CALL, f"it is at {place}"))
        counts = Counter(point.status for point in points)
        machine.comparisons_held += counts[AGREE]
        if mismatches:
            self._report(min(mismatches, key=lambda first: first.order))
        problems = self._dump.problems
        if (more := len(problems) - _MOST_PROBLEMS) > 0:
            problems = (*problems[:_MOST_PROBLEMS], f"{more:,} more problems, which `ascsim show` lists")
        faults = file_faults(path, problems)
        way_out = "record the trace from the kernel, the inputs and the number of blocks that the device ran"
        if not (counts[AGREE] or counts[DIFFER] or machine.stopped):
            found = (
                "no record could be paired and compared" if self._calls else "the trace has no `asc_dump` or `TPRINT`"
            )
            faults.append(Fault(Code.FILE, f"nothing in {path} was compared", found=found, help=way_out))
        elif (left := counts[NO_CALL] + counts[UNCOMPARED]) and not machine.stopped:
            message = f"{left:,} of the {len(self._dump.tensors):,} records in {path} could not be compared"
            faults.append(Fault(Code.FILE, message, help=way_out, severity=WARNING))
        if counts[NO_RECORD]:
            message = f"{path} has no record for {counts[NO_RECORD]:,} of the {len(self._calls):,} dumps of the trace"
            faults.append(
                Fault(Code.FILE, message, found="a core stops printing when its space is full", severity=NOTE)
            )
        for fault in faults:
            machine.report.add(fault, 0)
        return points

    def _report(self, first: _FirstMismatch) -> None:
        call, comparison, clues = first.call, first.comparison, first.clues
        point = call.point
        peers = [c.point for c in self._calls if c.launch == call.launch and c.core is not call.core]
        is_alone = all(peer.status != DIFFER for peer in peers)
        is_alone &= any((p.status, p.desc, p.occurrence) == (AGREE, point.desc, point.occurrence) for p in peers)
        if is_alone and 2 * comparison.mismatched > comparison.compared and not clues.core:
            clues = clues._replace(core=str(call.core.position))
        passes = sorted(first.passes, key=lambda each: abs(each[0]))
        comparison.settled(patterns_of(comparison, clues._replace(passes=passes)))
        before = self._calls[: self._calls.index(call)]
        agreed = [c for c in before if c.point.status == AGREE and (c.core is call.core or c.launch < call.launch)]
        last = [(c.point.line, f"the last point that agreed: {c.point.selector}") for c in agreed[-1:]]
        fault = mismatch(comparison, f"`{first.name}`", f" on the device at {point.selector}")
        fault.help = None if last else "no earlier point of this core agreed: dump its inputs too"
        self._machine.report.add(fault, point.line, None, first.related + last, comparison)


def _leave_out_padding(tile: Tile, view: PlaceView, missing: Array | None) -> Array | None:
    """Returns the elements without a value. Outside the valid region none counts, and none need be defined."""
    outside = np.ones(view.shape or (), bool)
    outside[: tile.stored_valid[0], : tile.stored_valid[1]] = False
    outside = outside.ravel()
    if view.undefined is not None:
        view.undefined = undefined if (undefined := view.undefined & ~outside).any() else None
    if not outside.any():
        return missing
    return outside if missing is None else outside | missing
