"""The program's allocations, and which of their bytes are defined in the live run."""

from __future__ import annotations

import numpy as np

from asc_isa.dtypes import U8, VOID, DType
from asc_isa.numerics import Array
from asc_isa.values import Pointer
from ascsim.recording.live.host.byte_arrays import all_true, count_true, runs
from ascsim.recording.live.shared_memory import SharedMemory, mark_defined
from ascsim.recording.spelling.memory import Allocation, element_type
from ascsim.recording.spelling.names import Names
from assembler.values.places import Selection
from interpreter.memory.access import Access
from interpreter.observe.place_view import view_place
from interpreter.plans import regions
from interpreter.run.scheduler import Machine

# A chip has more memory behind an allocation. So has the live run, and only the replay stops at an overrun.
_SLACK = 512 << 10  # bytes; allocations lie further apart than this in the shared file


class GlobalBuffers:
    """The allocations, and those of them that have become buffers of the trace."""

    def __init__(self, names: Names, memory: SharedMemory) -> None:
        self.allocations: dict[str, Allocation] = {}  # by the tag that messages call them
        self.declared: list[Allocation] = []
        self.to_feed: list[str] = []  # declarations that the live assembler has not seen yet
        self.memory = memory
        self._names = names
        self._to_attach: list[Allocation] = []
        self._copied_between: dict[tuple[Allocation, Allocation], None] = {}

    def name_after(self, allocation: Allocation, parameter: str, dtype: DType) -> None:
        if not (allocation.is_parameter or allocation.name or allocation.shape):
            allocation.is_parameter, allocation.wanted_name, allocation.dtype = True, parameter, dtype

    def declare(self, allocation: Allocation, used_as: DType) -> None:
        """A parameter that points at bytes tells less about the type than the first call that uses it."""
        if allocation.name:
            return
        dtype = used_as if allocation.dtype in (VOID, U8) and allocation.shape is None else allocation.dtype
        allocation.dtype = element_type(dtype, allocation.size)
        allocation.name = self._names.new(allocation.wanted_name, is_global=True)
        self.declared.append(allocation)
        self.to_feed.append(allocation.declaration())
        self._to_attach.append(allocation)

    def add_to_trace(self, allocation: Allocation) -> None:
        """For one that a line of the host's needs. Its name and type wait for a kernel, which knows better ones."""
        if not allocation.is_in_trace:
            allocation.first_runs = list(runs(allocation.written))

    def declare_the_rest(self) -> None:
        """At the end, declares those that only the host has used. One side of a copy takes the other's type."""
        for pair in self._copied_between:
            for one, other in (pair, pair[::-1]):
                if other.name:
                    self.declare(one, other.dtype)
        for allocation in self.allocations.values():
            if allocation.is_in_trace:
                self.declare(allocation, VOID)

    def attach(self, machine: Machine) -> None:
        """Puts the shared bytes behind the buffers that have just been assembled."""
        if self._to_attach:
            machine.declare_globals()
        for allocation in self._to_attach:
            memory = machine.gm.of(_start_of(machine, allocation))
            memory.data = self.memory.bytes_at(allocation.start, memory.size + _SLACK)
            memory.slack = _SLACK
            for start, end in runs(allocation.written):
                self.define(machine, allocation, start, end - start)
        self._to_attach.clear()

    def define(self, machine: Machine, allocation: Allocation, start: int, size: int) -> None:
        if allocation.name:
            first = _start_of(machine, allocation).plus(start)
            memory = machine.gm.of(first)
            if memory.marks is None:
                memory.define(start, start + size)
            else:
                mark_defined(memory, regions.dense(first, size))
        elif size == allocation.size:
            allocation.written = all_true(size)
        elif allocation.written.flags.writeable:
            allocation.written[start : start + size] = True

    def defined(self, machine: Machine, allocation: Allocation, start: int, size: int) -> Array:
        """Returns which of these bytes are defined."""
        if not allocation.name:
            written = allocation.written[start : start + size]
            return written.copy() if written.flags.writeable else written
        if machine.gm.of(_start_of(machine, allocation)).all_clean:
            return all_true(size)
        view = view_place(machine, None, "", Selection(_start_of(machine, allocation), U8, range(start, start + size)))
        return all_true(size) if view.undefined is None else ~view.undefined

    def copy(self, machine: Machine, target: Allocation, to: int, source: Allocation, start: int, size: int) -> None:
        """Copies bytes from `start` in the source to `to` in the target, and whether they are defined."""
        self._copied_between[target, source] = None
        defined = self.defined(machine, source, start, size)
        self.memory.bytes_at(target.start + to, size)[:] = self.memory.bytes_at(source.start + start, size)
        if target.name:
            first = _start_of(machine, target).plus(to)
            access = Access(regions.dense(first, size), machine.gm.of(first), writes=True)
            access.update_taint(access.base, None if count_true(defined) == size else ~defined * np.uint8(0xFF), None)
        else:
            target.written = np.require(target.written, requirements="W")
            target.written[to : to + size] = defined


def _start_of(machine: Machine, allocation: Allocation) -> Pointer:
    return machine.program.globals[allocation.name].buffer.pointer.cast(U8)
