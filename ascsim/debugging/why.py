"""Follows elements back through the lines that made them, to the inputs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array
from ascsim.debugging.chains import GIVEN, NOT_FOLLOWED, UNWRITTEN, ChainEnd, Fold, Link, Producer
from ascsim.debugging.elements import Elements, HeldBytes, held_by, missing_bytes, tile_of
from ascsim.debugging.event_window import Event, EventWindow, ExecuteEvent, HostCopyEvent, HostWriteEvent, IssueEvent
from ascsim.debugging.fold_shortcut import FoldShortcut
from ascsim.debugging.influence import Influence
from ascsim.debugging.sources import bits_at, copied_from, joined, only_names_a_pipe, read_bytes, sources_by_position
from ascsim.debugging.variables import Variable, name_of, numbers_read, slots_read, slots_set
from assembler.program import CoreProgram, Statement
from assembler.values.places import Place
from interpreter.chip.core import Core
from interpreter.history.history import History, memories
from interpreter.memory.access import Access
from interpreter.memory.cells import LINE
from interpreter.observe.place_view import access_to

_MOST_PRODUCERS = 40
_MOST_PRODUCERS_PER_LINK = 2
_DEEPEST = 16
_MOST_BYTES_ASKED = 1 << 20
_MOST_STEPS = 200_000  # that are looked at; those in which nothing of interest is written are mostly skipped
_MOST_EXECUTIONS = 20_000  # that are followed
_EXECUTIONS_TO_JUDGE_BY = 400  # whether that many could reach the start of the run
_FIRST_WINDOW, _LONGEST_WINDOW = 32, 8192


class _Path(NamedTuple):
    """Where an answer goes, and the statements between it and the question."""

    target: Link | Fold
    above: tuple[Statement, ...] = ()


@dataclass(eq=False)
class _WantedBytes:
    path: _Path
    held: HeldBytes  # those whose writer is still to be found


class _WantedVariable(NamedTuple):
    path: _Path
    core_program: CoreProgram
    slot: int
    value: Any
    before: int  # a step


def why(history: History, core: Core | None, place: Place) -> Link:
    """Explains a place as it is now. The history is left at some earlier step."""
    machine, tracer = history.machine, _Tracer(history)
    slots = core.slots if core else []
    selection = place.selection.evaluate(slots)
    access = access_to(machine, core, selection)
    if access is None:
        link = Link(Variable(place.name, selection.holder))
        read = slots_read([place.selection], slots)
        if core is None or len(read) != 1:
            raise Fault(Code.SYNTAX, "this is no single variable", help="ask for a variable, or an element as in z[5]")
        ((slot, value),) = read.items()
        tracer.variables.append(_WantedVariable(_Path(link), core.program, slot, value, history.step + 1))
    elif not 0 < len(selection.indices) * selection.dtype.size <= _MOST_BYTES_ASKED:
        found = f"found {len(selection.indices):,} elements"
        raise Fault(Code.LIMIT, "`why` takes from one element up to 1 MiB", found=found, help="ask for one, as in z[5]")
    else:
        held = held_by(access, access.base, core, machine.checks)
        held = held._replace(pointer=held.pointer.cast(selection.dtype))
        link = Link(held.elements())
        key = next(key for key, memory in memories(machine).items() if memory is access.memory)
        tracer.bytes[key].append(_WantedBytes(_Path(link), held))
    tracer.trace()
    _drop_temporaries(link)
    return link


def _drop_temporaries(link: Link) -> None:
    """A load inside an expression goes through a variable that the user never wrote."""
    for _, producer in link.producers:
        sources = []
        for source in producer.sources:
            _drop_temporaries(source)
            is_temporary = isinstance(source.what, Variable) and [m.line for _, m in source.producers] == [
                producer.line
            ]
            sources += source.producers[0][1].sources if is_temporary else [source]
        producer.sources = sources


class _Tracer:
    def __init__(self, history: History) -> None:
        self.bytes: dict[Hashable, list[_WantedBytes]] = defaultdict(list)
        self.variables: list[_WantedVariable] = []
        self._history = history
        self._asked_at = history.step
        self._influence = Influence()
        self._shortcut = FoldShortcut(history.log, sources_by_position)
        self._producers = self._executions = 0
        self._fold_ends: dict[tuple[Any, ...], list[HeldBytes]] = defaultdict(list)
        self._made: dict[Hashable, Producer] = {}  # of the event at hand, by what is asked of it
        self._counted: set[Fold] = set()  # likewise

    def trace(self) -> None:
        history = self._history
        last, span, left = history.step, _FIRST_WINDOW, _MOST_STEPS
        while (last := self._next_of_interest(last)) >= 0 and left > 0 and self._is_worth_going_on(last):
            window = EventWindow(history, max(last - span, -1), last)
            while window.events:
                self._undo(window, window.events.pop())
            left -= last - window.first
            last = self._skip_through_folds(window.first)
            span = _FIRST_WINDOW if window.first - last > span else min(2 * span, _LONGEST_WINDOW)
        kind = UNWRITTEN if last < 0 else NOT_FOLLOWED
        for wanted in [wanted for wants in self.bytes.values() for wanted in wants]:
            self._end(wanted.path, kind, 0, wanted.held)
        for variable in self.variables:
            variable.path.target.ends.append(ChainEnd(kind, 0, Variable("a variable", variable.value)))
        for (fold, kind, line, *_), parts in self._fold_ends.items():
            fold.ends.append(ChainEnd(kind, line, joined(parts).elements()))

    def _is_worth_going_on(self, last: int) -> bool:
        if self._executions < _EXECUTIONS_TO_JUDGE_BY:
            return True
        return self._executions * self._asked_at < _MOST_EXECUTIONS * (self._asked_at - last)

    def _skip_through_folds(self, last: int) -> int:
        """Follows the folds for as long as that needs no replay. Returns the step at which that has ended."""
        history, wants = self._history, [(key, each) for key, known in self.bytes.items() for each in known]
        has_folds = any(isinstance(each.path.target, Fold) for _, each in wants)
        if self.variables or not has_folds or last < 0 or self._shortcut.is_spent:
            return last
        asked = [(key, each.path.target, each.held.pointer, each.held.offsets) for key, each in wants]
        stop, wanted = self._shortcut.follow(asked, last)
        if stop == last:
            return last
        history.go_to(max(stop, 0))  # nothing has written the wanted bytes since, so they hold what was read
        machine, known = history.machine, memories(history.machine)
        for key, held_of in self.bytes.items():
            self.bytes[key] = [each for each in held_of if isinstance(each.path.target, Link)]
        for key, each in wanted:
            offsets, memory = each.all_offsets(), known.get(key)
            if memory is None:  # its core has not used it yet
                memory = next(memory for memory, other in history.log.keys.items() if other == key)
                data, missing = np.zeros(len(offsets), np.uint8), np.full(len(offsets), machine.checks)
            else:
                data, missing = memory.data[offsets], missing_bytes(memory, offsets, machine.checks)
            core = next((core for core in machine.cores if memory in core.memories.values()), None)
            held = HeldBytes(memory, each.pointer, tile_of(core, each.pointer), offsets, data, missing)
            self.bytes[key].append(_WantedBytes(_Path(each.fold), held))
        return stop

    def _next_of_interest(self, last: int) -> int:
        """The latest step, up to `last`, that may have written something wanted."""
        latest = last if self.variables else -1
        for key, wants in self.bytes.items():
            if wants and latest < last:
                offsets = np.concatenate([wanted.held.offsets for wanted in wants])
                latest = max(latest, self._history.last_write(key, offsets))
        return min(latest, last)

    def _undo(self, window: EventWindow, event: Event) -> None:
        self._made, self._counted = {}, set()
        if isinstance(event, HostWriteEvent):
            for path, held in self._take_bytes(window, event.access, event.access.base):
                self._end(path, GIVEN, event.line, held)
        elif isinstance(event, HostCopyEvent):
            for path, held in self._take_bytes(window, event.target, event.target.base):
                if below := self._descend(path, held, event.issue, event.step, held.offsets.tobytes()):
                    read = copied_from(event, held)
                    self.bytes[window.key_of(read.memory)].append(_WantedBytes(below.path_for(read), read))
        elif isinstance(event, ExecuteEvent):
            self._undo_plan(window, event)
        else:
            for slot in slots_set(event.statement):
                for path, variable in self._take_variable(event, slot):
                    if sink := self._descend(path, variable, event, event.step, slot):
                        self._want_numbers(sink, event)

    def _undo_plan(self, window: EventWindow, event: ExecuteEvent) -> None:
        bound, stamp, starts = event.executed[:3]
        if only_names_a_pipe(bound):
            return
        issue = event.issue or IssueEvent(event.step, bound.core, bound.statement, stamp[LINE], 0, {})
        asked: list[tuple[_SourceSink, int, Array]] = []
        for output in reversed(range(len(bound.writes))):
            access, start = bound.writes[output], starts[len(bound.reads) + output]
            for path, held in self._take_bytes(window, access, start):
                sink = self._descend(path, held, issue, event.step, (output, held.offsets.tobytes()))
                if sink and output < len(bound.plan.writes):
                    asked.append((sink, output, bits_at(access, start, held.offsets)))
        if bound.plan.result and "result" in bound.statement.targets:
            slot, all_bits = (
                bound.statement.targets["result"].slot,
                np.full(1, -1).astype(f"<u{bound.plan.result.size}"),
            )
            for path, variable in self._take_variable(issue, slot):
                if sink := self._descend(path, variable, issue, event.step, slot):
                    asked.append((sink, len(bound.plan.writes), all_bits))
        for sink, output, wanted in asked:
            self._history.between()
            sources, is_exact = self._influence.sources(bound.plan, event.executed.inputs, output, wanted)
            sink.into.is_exact &= is_exact
            for position, bits in enumerate(sources):
                if bits is not None and (read := read_bytes(event.executed, position, bits)):
                    key = window.key_of(read.memory)
                    self.bytes[key].append(_WantedBytes(sink.path_for(read), read))
            self._want_numbers(sink, issue)
            if event.issue is None and numbers_read(bound.statement, bound.core):
                what = Variable("its variables", None)
                sink.path_for(what).target.ends.append(ChainEnd(NOT_FOLLOWED, 0, what))

    def _take_bytes(self, window: EventWindow, access: Access, start: int) -> list[tuple[_Path, HeldBytes]]:
        """Removes the bytes that this access wrote from the wanted ones, and returns them, joined by link or fold."""
        touched, key = access.region.footprint, window.key_of(access.memory)
        if touched is None or not self.bytes.get(key):
            return []
        taken: dict[Link | Fold, tuple[_Path, list[HeldBytes]]] = {}
        for wanted in self.bytes[key]:
            offsets = wanted.held.offsets
            if offsets[0] < start + touched.high and start + touched.low <= offsets[-1]:
                hit = touched.covers(offsets - start)
                if hit.any():
                    taken.setdefault(wanted.path.target, (wanted.path, []))[1].append(wanted.held.part(hit))
                    wanted.held = wanted.held.part(~hit)
        if taken:
            self.bytes[key] = [wanted for wanted in self.bytes[key] if len(wanted.held.offsets)]
        return [(path, joined(parts)) for path, parts in taken.values()]

    def _take_variable(self, issue: IssueEvent, slot: int) -> Iterator[tuple[_Path, Variable]]:
        core_program = issue.core.program
        is_outer = any(core_program is launch.outer for launch in self._history.machine.program.launches)
        taken = [
            each
            for each in self.variables
            if each.slot == slot and issue.step < each.before and (is_outer or each.core_program is core_program)
        ]
        self.variables = [each for each in self.variables if not any(each is other for other in taken)]
        for each in {each.path.target: each for each in taken}.values():
            variable = Variable(name_of(issue.core, issue.statement, issue.line, slot), each.value)
            if isinstance(each.path.target, Link) and each.path.above:
                each.path.target.what = variable
            yield each.path, variable

    def _want_numbers(self, sink: _SourceSink, issue: IssueEvent) -> None:
        for slot, value in issue.numbers.items():
            path = sink.path_for(Variable("a variable", value))
            self.variables.append(_WantedVariable(path, issue.core.program, slot, value, issue.step))

    def _descend(
        self, path: _Path, what: HeldBytes | Variable, issue: IssueEvent, step: int, asked: Hashable
    ) -> _SourceSink | None:
        """Enters an execution in the chain. Returns where its sources go, unless they have been followed already."""
        target = path.target
        self._executions += 1
        if isinstance(target, Link):
            has_room = len(target.producers) < _MOST_PRODUCERS_PER_LINK and target.fold is None
            if has_room and asked in self._made:
                target.producers.append((_shown(what), self._made[asked]))
                return None
            is_new = issue.statement not in path.above
            if has_room and is_new and len(path.above) < _DEEPEST and self._producers < _MOST_PRODUCERS:
                producer = self._made[asked] = Producer(issue.line, step, issue.core.position)
                target.producers.append((_shown(what), producer))
                self._producers += 1
                return _SourceSink(producer, (*path.above, issue.statement))
            target.fold = target.fold or Fold()
            target = target.fold
        target.executions += target not in self._counted
        self._counted.add(target)
        target.lines.add(issue.line)
        return _SourceSink(target, ())

    def _end(self, path: _Path, kind: str, line: int, held: HeldBytes) -> None:
        if isinstance(path.target, Link):
            path.target.ends.append(ChainEnd(kind, line, held.elements()))
        else:
            self._fold_ends[path.target, kind, line, held.pointer.space, held.pointer.buffer].append(held)


class _SourceSink(NamedTuple):
    """The node to which the sources of an execution are added, and the statements between it and the question."""

    into: Producer | Fold
    above: tuple[Statement, ...]

    def path_for(self, source: HeldBytes | Variable) -> _Path:
        if isinstance(self.into, Fold):
            return _Path(self.into)
        self.into.sources.append(link := Link(_shown(source)))
        return _Path(link, self.above)


def _shown(what: HeldBytes | Variable) -> Elements | Variable:
    return what.elements() if isinstance(what, HeldBytes) else what
