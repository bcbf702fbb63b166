"""`.expect` and `.print`, which look without taking part, and the writes of the host and of declarations."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import ERROR, Fault
from asc_isa.numerics import Array
from asc_isa.products import Space
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from assembler.data import stored_scalar
from assembler.places import Selection
from assembler.program import AssumeData, Expect, Position, Print, Set, Statement
from interpreter import regions
from interpreter.access import Access
from interpreter.clocks import FOREIGN, SCALAR, foreign_tick
from interpreter.compare.criteria import Criterion
from interpreter.effects import Action
from interpreter.execution import Executed
from interpreter.expectations import check_expectation
from interpreter.shadow import ISSUED, LINE, NEVER, PLAN, Stamp
from interpreter.taint import Note

if TYPE_CHECKING:
    from interpreter.core import Core
    from interpreter.machine import Machine

_MOST_AUTHORS = 8


class Sight:
    """The elements of a place, as an observer sees them."""

    def __init__(self, name: str, selection: Selection, access: Access | None, checks: bool) -> None:
        self.name = name
        self.dtype = selection.dtype
        self.indices = selection.indices
        self.shape = _shape_of(selection.holder)  # of the holder, of which it may see only a part
        self.access = access
        self._checks = checks
        self._authors: tuple[Array, list[Stamp]] | None = None
        self.stored = (
            stored_scalar(selection.holder, self.dtype).reshape(1) if access is None else access.read(access.base)
        )
        self.undefined, self.marks = self._condition()

    def _condition(self) -> tuple[Array | None, Array | None]:
        if self.access is None or not self._checks:
            return None, None
        missing = self.access.missing(self.access.base)
        return None if missing is None else missing != 0, self.access.marks(self.access.base)

    def authors(self, chosen: Array) -> tuple[Array, list[Stamp]]:
        """What last wrote the first byte of each chosen element: an index into the list."""
        if self._authors:
            return self._authors[0][chosen], self._authors[1]
        if self.access is None:
            return np.zeros(len(chosen), np.intp), [NEVER]
        region = self.access.region
        offsets = region.element_offsets()[chosen] if region.strides is None else chosen * region.strides[0]
        return self.access.memory.shadow.authors(offsets + self.access.base)

    def freeze(self) -> None:
        """From now on only `update` changes it."""
        self.stored = self.stored.copy()
        self._authors = self.authors(np.arange(len(self.indices)))

    def update(self, executed: Executed) -> None:
        mine = self.access
        if mine is None or self._authors is None:
            return
        for access, start in zip(executed.bound.accesses, executed.starts):
            if access.writes and access.memory is mine.memory and access.region.footprint:
                hit: Any = access.region.footprint.covers(mine.byte_offsets(mine.base) - start)
                self.stored.view(np.uint8).reshape(hit.shape)[hit] = mine.memory.data[mine.byte_offsets(mine.base)[hit]]
                hit = hit.any(axis=1)
                undefined, marks = self._condition()
                self.undefined = _mixed(hit, undefined, self.undefined, bool)
                self.marks = _mixed(hit, marks, self.marks, np.int32)
                self._authors[0][hit] = len(self._authors[1])
                self._authors[1].append(executed.stamp)

    def describe(self, chosen: Array) -> str:
        if self.access is None:
            return f"`{self.name}`"
        first, last = self.indices[chosen[0]], self.indices[chosen[-1]]
        if first == last:
            return f"`{self.name}[{first}]`"
        part = "" if len(chosen) == last - first + 1 else f"{len(chosen)} elements of "
        return f"{part}`{self.name}[{first}:{last + 1}]`"

    def blame(self, chosen: Array) -> list[Note]:
        """The lines that wrote these elements, in the order of the elements."""
        which, stamps = self.authors(chosen)
        lines = np.array([stamp[LINE] for stamp in stamps])[which]
        distinct, first = np.unique(lines, return_index=True)
        notes = []
        for at in np.sort(first[distinct != 0])[:_MOST_AUTHORS]:
            stamp, elements = stamps[which[at]], self.describe(chosen[lines == lines[at]])
            verbs = (
                ("was last written", "got its data") if elements[0] == "`" else ("were last written", "got their data")
            )
            notes.append((stamp[LINE], f"{elements} {verbs[not stamp[PLAN]]} here"))
        return notes


# Told the core, line, desc and memory of an `asc_dump` as it is issued. What it returns is shown the elements.
DumpListener = Callable[["Core", int, int, Space], Callable[[Sight], None]]


def _shape_of(holder: Any) -> tuple[int, ...] | None:
    if isinstance(holder, Tile):
        return holder.stored_valid
    return holder.buffer.shape if isinstance(holder, Pointer) and holder.buffer else None


def _mixed(chosen: Array, new: Array | None, old: Array | None, dtype: type) -> Array | None:
    mixed: Array = np.where(chosen, 0 if new is None else new, 0 if old is None else old).astype(dtype)
    return mixed if mixed.any() else None


class Printed(NamedTuple):
    line: int
    position: Position
    name: str
    dtype: DType
    indices: range
    stored: Array
    undefined: Array | None


def access_to(machine: Machine, core: Core | None, selection: Selection, writes: bool = False) -> Access | None:
    """None for a variable. Without a core, the place must be in global memory."""
    holder, dtype, indices = selection
    if isinstance(holder, Tile):
        offsets = regions.of_tile(holder).element_offsets()[indices.start : indices.stop : indices.step]
        region = regions.indexed(holder.pointer, offsets, dtype)
    elif isinstance(holder, Pointer):
        start = holder.plus_bytes(indices.start * dtype.size)
        region = regions.strided(start, (len(indices),), (indices.step * dtype.size,), dtype)
    else:
        return None
    pointer = region.pointer
    memory = machine.gm.of(pointer) if core is None or pointer.space is Space.GM else core.own_memory(pointer)
    access = Access(region, memory, writes)
    if region.footprint and (fault := access.bounds_fault(access.base)) and fault.severity == ERROR:
        raise fault
    return access


def give(machine: Machine, core: Core | None, selection: Selection, stored: Array, line: int) -> None:
    """A write by the host or by a declaration, which nothing can race with."""
    access = access_to(machine, core, selection, writes=True)
    assert access is not None
    memory, touched = access.memory, access.region.footprint
    if touched is None:
        return
    covers_all = touched.dense and touched.length == memory.size
    if memory.space is Space.GM and covers_all and stored.flags.c_contiguous and not machine.cores:
        memory.adopt(stored.view(np.uint8))
        memory.marks = None
    else:
        memory.make_writable()
        access.write(access.base, stored)
        memory.spotless |= covers_all and memory.marks is None and memory.space is Space.GM
        access.change_condition(access.base, None, None)
    memory.shadow.record_settled(touched, access.base, (machine.next_tick(), line, None, 0, ()))
    for watcher in machine.gift_watchers:
        watcher(access, line)


class Pending:
    """An observer that was reached while earlier calls were still queued. It sees their writes, and no later ones.

    It also sees what other cores write meanwhile, as that is what a queued wait is for.
    """

    def __init__(self, core: Core, sight: Sight, look: Callable[[Sight], None]) -> None:
        self._core, self._sight, self._look = core, sight, look
        self._issued = core.machine.next_tick()
        sight.freeze()
        core.machine.watchers.append(self._watch)

    def _watch(self, executed: Executed) -> None:
        bound, issued = executed.bound, executed.stamp[ISSUED]
        if bound.core is not self._core:
            issued = foreign_tick(bound.pipe.clock[FOREIGN], self._core.index, SCALAR)  # the last call it waited for
        if issued < self._issued:
            self._sight.update(executed)

    def finish(self) -> bool:
        if any(pipe.queue and pipe.queue[0].issued < self._issued for pipe in self._core.pipes.values()):
            return False
        self._core.machine.watchers.remove(self._watch)
        self._look(self._sight)
        return True


def observe(core: Core, name: str, selection: Selection, look: Callable[[Sight], None]) -> None:
    """Shows `look` what all earlier calls of the core's stream did, as soon as they have run."""
    sight = Sight(name, selection, access_to(core.machine, core, selection), core.machine.checks)
    if core.blocked:
        core.observers.append(Pending(core, sight, look))
    else:
        look(sight)


def printed(sight: Sight, line: int, position: Position) -> Printed:
    return Printed(line, position, sight.name, sight.dtype, sight.indices, sight.stored.copy(), sight.undefined)


def diverged(found: str) -> Fault:
    message = "with these inputs the kernel would have taken another path than the one that was recorded"
    return Fault("diverged", message, found=found, help="record the kernel again with these inputs")


def _check_assumed(sight: Sight, assumed: Array) -> None:
    bits = f"<u{sight.dtype.size}"
    changed = np.flatnonzero(sight.stored.view(bits) != assumed.view(bits))
    if len(changed):
        raise diverged(f"the host went on after reading other values from {sight.describe(changed)}")


def bind(core: Core, statement: Statement) -> Action:
    assert isinstance(statement, (AssumeData, Expect, Print, Set))
    machine, place = core.machine, statement.place

    def act(line: int, shift: int) -> None:
        selection = place.selection.evaluate(core.slots)
        if isinstance(statement, Print):
            return observe(
                core, place.name, selection, lambda s: machine.printed.append(printed(s, line, core.position))
            )
        data = statement.data.contents(core.slots, len(selection.indices))
        if isinstance(statement, Set):
            return give(machine, core, selection, data.stored, line)
        if isinstance(statement, AssumeData):
            sight = Sight(place.name, selection, access_to(machine, core, selection), False)
            return _check_assumed(sight, data.stored)
        criterion = Criterion(*statement.tolerance)
        observe(core, place.name, selection, lambda s: check_expectation(machine, s, data, criterion, line, statement))

    return act
