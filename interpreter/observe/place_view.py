"""Looks at the elements of a place: their values, whether they are defined, and who wrote them."""

from __future__ import annotations

from typing import Any

import numpy as np

from asc_isa.faults import ERROR
from asc_isa.numerics import Array
from asc_isa.numerics.scalars import stored_scalar
from asc_isa.products import Space
from asc_isa.tiles import Tile
from asc_isa.values import Pointer, View
from assembler.values.places import Selection
from interpreter.chip.core import Core
from interpreter.chip.state import MachineState
from interpreter.engine.execute import Executed
from interpreter.memory.access import Access
from interpreter.memory.causes import Note
from interpreter.memory.cells import LINE, NEVER, PLAN, Stamp, for_blame
from interpreter.plans import regions

_MOST_AUTHORS = 8


class PlaceView:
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
        self.undefined, self.marks = self._taint()

    def _taint(self) -> tuple[Array | None, Array | None]:
        if self.access is None or not self._checks:
            return None, None
        missing = self.access.missing(self.access.base)
        return None if missing is None else missing != 0, self.access.marks(self.access.base)

    def authors(self, chosen: Array) -> tuple[Array, list[Stamp]]:
        """Returns what last wrote the first byte of each chosen element, in the form of `Shadow.authors`."""
        if self._authors:
            return self._authors[0][chosen], self._authors[1]
        if self.access is None:
            return np.zeros(len(chosen), np.intp), [NEVER]
        region = self.access.region
        offsets = region.element_offsets()[chosen] if region.strides is None else chosen * region.strides[0]
        return self.access.memory.shadow.authors(offsets + self.access.base)

    def freeze(self) -> None:
        """Detaches the view from the memory, so that only `update` changes it."""
        self.stored = self.stored.copy()
        self._authors = self.authors(np.arange(len(self.indices)))

    def update(self, executed: Executed) -> None:
        """Takes what this execution wrote into a frozen view."""
        mine = self.access
        if mine is None or self._authors is None:
            return
        for access, start in zip(executed.bound.accesses, executed.starts):
            if access.writes and access.memory is mine.memory and access.region.footprint:
                hit: Any = access.region.footprint.covers(mine.byte_offsets(mine.base) - start)
                self.stored.view(np.uint8).reshape(hit.shape)[hit] = mine.memory.data[mine.byte_offsets(mine.base)[hit]]
                hit = hit.any(axis=1)
                undefined, marks = self._taint()
                self.undefined = _mixed(hit, undefined, self.undefined, bool)
                self.marks = _mixed(hit, marks, self.marks, np.int32)
                self._authors[0][hit] = len(self._authors[1])
                self._authors[1].append(for_blame(executed.stamp))

    def describe(self, chosen: Array) -> str:
        if self.access is None:
            return f"`{self.name}`"
        first, last = self.indices[chosen[0]], self.indices[chosen[-1]]
        if first == last:
            return f"`{self.name}[{first}]`"
        part = "" if len(chosen) == last - first + 1 else f"{len(chosen)} elements of "
        return f"{part}`{self.name}[{first}:{last + 1}]`"

    def blame(self, chosen: Array) -> list[Note]:
        """Returns notes on the lines that wrote these elements, in the order of the elements."""
        which, stamps = self.authors(chosen)
        lines = np.array([stamp[LINE] for stamp in stamps])[which]
        distinct, first = np.unique(lines, return_index=True)
        notes = []
        for at in np.sort(first[distinct != 0])[:_MOST_AUTHORS]:
            stamp, elements = stamps[which[at]], self.describe(chosen[lines == lines[at]])
            is_singular = elements.startswith("`")
            if stamp[PLAN] is None:
                verb = "got its data" if is_singular else "got their data"
            else:
                verb = "was last written" if is_singular else "were last written"
            notes.append((stamp[LINE], f"{elements} {verb} here"))
        return notes


def _shape_of(holder: Any) -> tuple[int, ...] | None:
    if isinstance(holder, Tile):
        return holder.stored_valid
    if isinstance(holder, View):
        return holder.shape
    return holder.buffer.shape if isinstance(holder, Pointer) and holder.buffer else None


def _mixed(chosen: Array, new: Array | None, old: Array | None, dtype: type) -> Array | None:
    mixed: Array = np.where(chosen, 0 if new is None else new, 0 if old is None else old).astype(dtype)
    return mixed if mixed.any() else None


def access_to(machine: MachineState, core: Core | None, selection: Selection, writes: bool = False) -> Access | None:
    """Returns the access to a place, or None for a variable. Without a core, the place must be in global memory."""
    holder, dtype, indices = selection
    if isinstance(holder, Tile):
        offsets = regions.of_tile(holder).element_offsets()[indices.start : indices.stop : indices.step]
        region = regions.indexed(holder.pointer, offsets, dtype)
    elif isinstance(holder, View):
        offsets = regions.strided(holder.pointer, holder.shape, holder.strides).element_offsets() * dtype.size
        region = regions.indexed(holder.pointer, offsets[indices.start : indices.stop : indices.step], dtype)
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


def view_place(machine: MachineState, core: Core | None, name: str, selection: Selection) -> PlaceView:
    return PlaceView(name, selection, access_to(machine, core, selection), machine.checks)
