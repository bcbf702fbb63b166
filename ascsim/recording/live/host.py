"""The host's side of global memory: what it writes, and what it reads back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import U8, VOID, DType
from asc_isa.numerics import Array
from ascsim.recording.live.memory import Allocation, Names, element_type
from assembler.values.places import Selection
from interpreter.observe import directives
from interpreter.observe.place_view import view_place
from interpreter.run.scheduler import Machine


class Transfer(NamedTuple):
    """One copy between the host and a global buffer."""

    site: int
    allocation: Allocation
    start: int
    data: Array  # bytes
    defined: Array | None = None  # of a read: which bytes


class HostLine(NamedTuple):
    site: int
    text: str


def runs(chosen: Array) -> Iterator[tuple[int, int]]:
    """Where each run of true values starts and ends."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2])


class GlobalBuffers:
    def __init__(self, names: Names) -> None:
        self.declared: list[Allocation] = []
        self.to_feed: list[str] = []  # declarations that the live assembler has not seen yet
        self._names = names
        self._to_fill: list[Allocation] = []

    def name_after(self, allocation: Allocation, parameter: str, dtype: DType) -> None:
        if not (allocation.is_parameter or allocation.name):
            allocation.is_parameter, allocation.wanted_name, allocation.dtype = True, parameter, dtype

    def declare(self, allocation: Allocation, used_as: DType) -> None:
        """A parameter that points at bytes tells less about the type than the first call that uses it."""
        if allocation.name:
            return
        dtype = used_as if allocation.dtype in (VOID, U8) else allocation.dtype
        allocation.dtype = element_type(dtype, allocation.size)
        allocation.name = self._names.new(allocation.wanted_name, is_global=True)
        self.declared.append(allocation)
        self.to_feed.append(allocation.declaration(is_live=True))
        self._to_fill.append(allocation)

    def fill(self, machine: Machine) -> None:
        """Gives newly assembled buffers what the host has written."""
        if self._to_fill:
            machine.declare_globals()
        for allocation in self._to_fill:
            for start, end in runs(allocation.written):
                self.write(machine, allocation, start, allocation.data[start:end])
        self._to_fill.clear()

    def write(self, machine: Machine, allocation: Allocation, start: int, data: Array) -> None:
        if allocation.name:
            directives.write_from_host(machine, None, _bytes_of(machine, allocation, start, len(data)), data, 0)
        else:
            allocation.data[start : start + len(data)] = data
            allocation.written[start : start + len(data)] = True

    def read(self, machine: Machine, allocation: Allocation, start: int, size: int) -> tuple[Array, Array]:
        """The bytes, and which of them are defined."""
        if not allocation.name:
            return allocation.data[start : start + size], allocation.written[start : start + size]
        selection = _bytes_of(machine, allocation, start, size)
        view = view_place(machine, None, "", selection)
        return view.stored.copy(), np.ones(size, bool) if view.undefined is None else ~view.undefined


def _bytes_of(machine: Machine, allocation: Allocation, start: int, size: int) -> Selection:
    return Selection(machine.program.globals[allocation.name].buffer.pointer.cast(U8), U8, range(start, start + size))
