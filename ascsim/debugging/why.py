"""Follows elements back through the lines that made them, to the inputs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import U8, UNSIGNED_OF_SIZE
from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array
from asc_isa.values import Pointer
from ascsim.debugging.chains import GIVEN, NOT_FOLLOWED, UNWRITTEN, ChainEnd, Fold, Link, Producer
from ascsim.debugging.elements import Elements, HeldBytes, held_by, tile_of
from ascsim.debugging.event_window import Event, EventWindow, ExecuteEvent, HostCopyEvent, HostWriteEvent, IssueEvent
from ascsim.debugging.influence import Influence
from ascsim.debugging.variables import Variable, name_of, numbers_read, slots_read, slots_set
from assembler.program import CallStatement, CoreProgram, Statement
from assembler.values.places import Place
from interpreter.chip.core import Core
from interpreter.engine.execute import Executed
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
_FIRST_WINDOW, _LONGEST_WINDOW = 256, 8192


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
        self._influence = Influence()
        self._producers = self._executions = 0
        self._fold_ends: dict[tuple[Any, ...], list[HeldBytes]] = defaultdict(list)
        self._made: dict[Hashable, Producer] = {}  # of the event at hand, by what is asked of it
        self._counted: set[Fold] = set()  # likewise

    def trace(self) -> None:
        history = self._history
        last, span, left = history.step, _FIRST_WINDOW, _MOST_STEPS
        while (last := self._next_of_interest(last)) >= 0 and left > 0 and self._executions < _MOST_EXECUTIONS:
            window = EventWindow(history, max(last - span, -1), last)
            while window.events:
                self._undo(window, window.events.pop())
            left -= last - window.first
            last, span = window.first, min(2 * span, _LONGEST_WINDOW)
        kind = UNWRITTEN if last < 0 else NOT_FOLLOWED
        for wanted in [wanted for wants in self.bytes.values() for wanted in wants]:
            self._end(wanted.path, kind, 0, wanted.held)
        for variable in self.variables:
            variable.path.target.ends.append(ChainEnd(kind, 0, Variable("a variable", variable.value)))
        for (fold, kind, line, *_), parts in self._fold_ends.items():
            fold.ends.append(ChainEnd(kind, line, _joined(parts).elements()))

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
                    read = _copied_from(event, held)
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
        if bound.plan.reads is bound.plan.writes and bound.plan.compute is None:
            return  # it only says which pipe ends the call
        issue = event.issue or IssueEvent(event.step, bound.core, bound.statement, stamp[LINE], 0, {})
        asked: list[tuple[_SourceSink, int, Array]] = []
        for output in reversed(range(len(bound.writes))):
            access, start = bound.writes[output], starts[len(bound.reads) + output]
            for path, held in self._take_bytes(window, access, start):
                sink = self._descend(path, held, issue, event.step, (output, held.offsets.tobytes()))
                if sink and output < len(bound.plan.writes):
                    asked.append((sink, output, _bits_at(access, start, held.offsets)))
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
                if bits is not None and (read := _read_bytes(event.executed, position, bits)):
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
        return [(path, _joined(parts)) for path, parts in taken.values()]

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


def _joined(parts: list[HeldBytes]) -> HeldBytes:
    offsets, data, missing = (np.concatenate(each) for each in zip(*((p.offsets, p.data, p.missing) for p in parts)))
    joined = parts[0]._replace(offsets=offsets, data=data, missing=missing)
    return joined.part(np.unique(offsets, return_index=True)[1])


def _copied_from(copy: HostCopyEvent, held: HeldBytes) -> HeldBytes:
    """Returns the source of some of the bytes that a copy wrote. Both of its sides have a row for each element."""
    target, source = copy.target.region, copy.source.region
    assert target.strides is not None and source.strides is not None
    element, byte = np.divmod(held.offsets - copy.target.base, target.strides[0])
    element, byte = np.divmod(element * target.shape[1] + byte, source.shape[1])
    offsets = copy.source.base + element * source.strides[0] + byte
    return held._replace(memory=copy.source.memory, pointer=source.pointer, offsets=offsets)


def _lanes(access: Access) -> Any:
    """Picks the enabled elements out of the flattened region."""
    return slice(None) if access.region.enabled is None else np.flatnonzero(access.region.enabled)


def _bits_at(access: Access, start: int, offsets: Array) -> Array:
    """Returns the bits of a written region that ended up in these bytes. Of two writes to a byte, the last counts."""
    placed = access.byte_offsets(start)
    hits = np.flatnonzero(np.isin(placed, offsets))[::-1]
    enabled = np.zeros(placed.shape, np.uint8)
    enabled.flat[hits[np.unique(placed.flat[hits], return_index=True)[1]]] = 0xFF
    bits = np.zeros(access.region.shape, access.bits)
    bits.reshape(-1)[_lanes(access)] = enabled.view(access.bits)[:, 0]
    return bits


def _as_passed(pointer: Pointer, statement: CallStatement) -> Pointer:
    """Returns the pointer with its operand's type, where a move has taken the elements for plain bits."""
    if pointer.dtype is not UNSIGNED_OF_SIZE.get(pointer.dtype.size):
        return pointer
    types = (param.type for param in statement.overload.params if param.name == pointer.operand)
    passed = getattr(next(types, None), "dtype", pointer.dtype)
    is_untyped = passed is None or not passed.size
    return pointer.cast(U8 if is_untyped else passed)  # bytes are shown in the type of their buffer


def _read_bytes(executed: Executed, position: int, bits: Array) -> HeldBytes | None:
    access = executed.bound.reads[position]
    if access.region.footprint is None:
        return None

    def by_byte(array: Array) -> Array:
        return np.ascontiguousarray(array.reshape(-1)[_lanes(access)]).view(np.uint8)

    chosen, missing = np.flatnonzero(by_byte(bits)), executed.taints[position].missing
    offsets = access.byte_offsets(executed.starts[position]).reshape(-1)[chosen]
    data = by_byte(executed.inputs[position])[chosen]
    undefined = np.zeros(len(chosen), bool) if missing is None else by_byte(missing)[chosen] != 0
    pointer = _as_passed(access.region.pointer, executed.bound.statement)
    read = HeldBytes(access.memory, pointer, tile_of(executed.bound.core, pointer), offsets, data, undefined)
    return _joined([read]) if len(chosen) else None
