"""The host's side of global memory: what it allocates, writes and reads back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import U8, VOID, DType
from asc_isa.faults import Code
from asc_isa.numerics import Array
from asc_isa.values import Pointer
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.cut import Cut
from ascsim.recording.live.shared_memory import SharedMemory, mark_defined
from ascsim.recording.spelling.memory import Allocation, element_type
from ascsim.recording.spelling.names import Names
from assembler.support.limits import Limits
from assembler.values.places import Selection
from interpreter.observe.place_view import view_place
from interpreter.plans import regions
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


class Remark(NamedTuple):
    """A note of `record` alone."""

    site: int
    text: str


def runs(chosen: Array) -> Iterator[tuple[int, int]]:
    """Yields where each run of true values starts and ends."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2])


class GlobalBuffers:
    """The allocations, and those of them that have become buffers of the trace."""

    def __init__(self, names: Names, memory: SharedMemory) -> None:
        self.allocations: dict[str, Allocation] = {}  # by the tag that messages call them
        self.declared: list[Allocation] = []
        self.to_feed: list[str] = []  # declarations that the live assembler has not seen yet
        self.memory = memory
        self._names = names
        self._to_attach: list[Allocation] = []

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
        self._to_attach.append(allocation)

    def attach(self, machine: Machine) -> None:
        """Puts the shared bytes behind the buffers that have just been assembled."""
        if self._to_attach:
            machine.declare_globals()
        for allocation in self._to_attach:
            memory = machine.gm.of(_start_of(machine, allocation))
            memory.data = self.memory.bytes_at(allocation.start, memory.size)
            for start, end in runs(allocation.written):
                self.define(machine, allocation, start, end - start)
        self._to_attach.clear()

    def define(self, machine: Machine, allocation: Allocation, start: int, size: int) -> None:
        first = _start_of(machine, allocation).plus(start)
        mark_defined(machine.gm.of(first), regions.dense(first, size))

    def defined(self, machine: Machine, allocation: Allocation, start: int, size: int) -> Array:
        """Returns which of these bytes are defined."""
        if not allocation.name:
            return allocation.written[start : start + size]
        view = view_place(machine, None, "", Selection(_start_of(machine, allocation), U8, range(start, start + size)))
        return np.ones(size, bool) if view.undefined is None else ~view.undefined


def _start_of(machine: Machine, allocation: Allocation) -> Pointer:
    return machine.program.globals[allocation.name].buffer.pointer.cast(U8)


class Host:
    """Handles the messages of runtime/host.cpp. The program copies the bytes itself, once it is allowed to."""

    def __init__(
        self,
        channel: Channel,
        buffers: GlobalBuffers,
        machine: Machine,
        limits: Limits,
        events: list[Any],
        remarks: list[Remark],
    ) -> None:
        self._channel = channel
        self._buffers = buffers
        self._machine = machine
        self._limits = limits
        self._events = events
        self._remarks = remarks
        self._writing: tuple[int, Allocation, int, int] | None = None
        self.handlers: dict[str, Callable[..., None]] = {
            "allocate": self._allocate,
            "free": self._free,
            "write": self._write,
            "written": self._written,
            "read": self._read,
        }

    def _allocate(self, site: str, tag: str, start: str, size: str, call: str) -> None:
        is_allowed = tag != "none" and int(size) <= self._limits.gm_bytes
        if is_allowed:
            self._buffers.allocations[tag] = Allocation(int(start), int(size), call)
        else:
            text = f"`aclrtMalloc` of {int(size) % 2**64:,} bytes failed: see --max-gm-bytes"
            self._remarks.append(Remark(int(site), text))
        self._channel.answer(is_allowed)

    def _allocation(self, site: int, tag: str, verb: str) -> Allocation:
        allocation = self._buffers.allocations.get(tag)
        if allocation is None or allocation.is_freed:
            what = "freed" if allocation else "not allocated"
            raise Cut(f"the host {verb} device memory that is {what}", site, Code.OUT_OF_BOUNDS)
        return allocation

    def _free(self, site: str, tag: str, start: str, size: str) -> None:
        allocation = self._allocation(int(site), tag, "frees")
        allocation.is_freed = True
        self._buffers.memory.clear(allocation.start, allocation.size)
        self._channel.answer()

    def _checked(self, site: int, tag: str, start: int, size: int, verb: str) -> Allocation:
        allocation = self._allocation(site, tag, verb)
        if not 0 <= start <= start + size <= allocation.size:
            self._buffers.declare(allocation, VOID)
            place = f"((uint8_t*){allocation.name})[{start}:{start + size % 2**64}]"
            self._events.append(HostLine(site, f".set {place} = 0" if verb == "writes" else f".print {place}"))
            raise Cut(f"the host {verb} past the end of `{allocation.name}`", site)
        return allocation

    def _write(self, site: str, tag: str, start: str, size: str) -> None:
        self._writing = int(site), self._checked(int(site), tag, int(start), int(size), "writes"), int(start), int(size)
        self._channel.answer()

    def _written(self) -> None:
        assert self._writing is not None
        site, allocation, start, size = self._writing
        data = self._buffers.memory.bytes_at(allocation.start + start, size)
        if allocation.name:
            self._buffers.define(self._machine, allocation, start, size)
            self._events.append(Transfer(site, allocation, start, data.copy()))
        else:
            allocation.data[start : start + size] = data
            allocation.written[start : start + size] = True
        self._channel.answer()

    def _read(self, site: str, tag: str, start: str, size: str) -> None:
        allocation = self._checked(int(site), tag, int(start), int(size), "reads")
        defined = self._buffers.defined(self._machine, allocation, int(start), int(size))
        if allocation.name:
            data = self._buffers.memory.bytes_at(allocation.start + int(start), int(size)).copy()
            self._events.append(Transfer(int(site), allocation, int(start), data, defined))
        if missing := len(defined) - int(np.count_nonzero(defined)):
            name = allocation.name or allocation.wanted_name
            text = f"{missing:,} of the {len(defined):,} bytes that the host reads from `{name}` are undefined"
            self._remarks.append(Remark(int(site), text))
        self._channel.answer()
