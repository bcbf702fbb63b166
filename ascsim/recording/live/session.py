"""Runs a built program with the interpreter in the chip's place.

The program sends lines of tab-separated fields, and gets counted 64-bit words back. Only one side works at a time.

| message | fields | answer |
| --- | --- | --- |
| window, site, slot, register | things that later messages refer to by number | |
| allocate, free, write, read | site, pointer, size | a pointer, or the go-ahead for the bytes |
| parameter, launch | a kernel's pointers; its name and blocks | which core goes on, again and again |
| call, tile, copy, store, place, vf, end | what a core does | |
| load, ask, address, pause, done | ends the core's run | the values, when it next goes on |
| fail, signal | why the program ends | |
"""

from __future__ import annotations

import signal
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import SPELLINGS, VOID
from asc_isa.faults import Code
from asc_isa.products import Space, Unit
from ascsim.recording.building.build import Built
from ascsim.recording.live.channel import Channel, Closed
from ascsim.recording.live.host import GlobalBuffers, HostLine, Transfer
from ascsim.recording.live.launch import Launch, Stream
from ascsim.recording.live.live import Cut, LiveRun, mark_ends
from ascsim.recording.live.memory import Allocation, Names, Slot, Window
from ascsim.recording.live.operands import Register, Speller
from assembler.support.limits import Limits


class Remark(NamedTuple):
    site: int
    text: str


class Session:
    def __init__(self, built: Built, channel: Channel, limits: Limits) -> None:
        self.product = built.product
        self.sites: list[list[int]] = []  # chains of return addresses
        self.events: list[Launch | Transfer | HostLine] = []
        self.remarks: list[Remark] = []
        self.cut: Cut | None = None
        self.names = Names()
        self.globals = GlobalBuffers(self.names)
        self._signatures = built.signatures
        self._channel = channel
        self._limits = limits
        self._live = LiveRun(built.product, limits, channel, self.globals, self._note)
        self._window = Window(0, 0, 1, 0)
        self._registers: list[Register] = []
        self._strays: list[str] = []  # the next launch's pointers that point at no device memory

    def run(self) -> None:
        handlers: dict[str, Callable[..., None]] = {
            "allocate": self._allocate,
            "free": self._free,
            "write": self._write,
            "read": self._read,
            "parameter": self._parameter,
            "launch": self._launch,
        }
        try:
            while True:
                kind, *fields = self._channel.message().split("\t")
                if kind in handlers:
                    handlers[kind](*fields)
                else:
                    self._note(kind, fields)
        except Closed:
            self._channel.wait_for_exit()
            self.cut = self._outside_cause()
        except Cut as cut:
            self.cut = cut

    def _outside_cause(self, site: int | None = None) -> Cut | None:
        if self._channel.timed_out:
            return Cut("the time was up", site)
        return Cut("it was interrupted", site) if self._channel.interrupted else None

    def _note(self, kind: str, fields: list[str]) -> None:
        """The messages that may come at any time."""
        if kind == "site":
            self.sites.append(list(map(int, fields)))
        elif kind == "window":
            self._window = Window(*map(int, fields))
        elif kind == "slot":
            site, space, name, dtype, size = fields
            self._window.slots.append(Slot(int(site), Space[space], name, SPELLINGS[dtype], int(size)))
        elif kind == "register":
            self._registers.append(Register(fields[0], fields[1], fields[2] == "1"))
        elif kind == "fail":
            raise Cut(fields[2], int(fields[0]), Code(fields[1]))
        elif kind == "signal":
            number, is_device, *frames = map(int, fields)
            self.sites.append(frames)
            reason = f"the program got {signal.Signals(number).name}"
            if is_device:
                reason += ": code that ascsim did not compile, such as a library's, used a device pointer"
            raise self._outside_cause(len(self.sites) - 1) or Cut(reason, len(self.sites) - 1)
        else:
            raise Cut("the program has overwritten the recorder's memory")

    def _allocate(self, site: str, _: str, size: str, call: str) -> None:
        is_allowed = 0 < int(size) <= self._limits.gm_bytes
        allocation = self._window.allocate(int(size), call) if is_allowed else None
        if allocation is None:
            text = f"`aclrtMalloc` of {int(size) % 2**64:,} bytes failed: see --max-gm-bytes"
            self.remarks.append(Remark(int(site), text))
        self._channel.answer(*([allocation.start] if allocation else []))

    def _allocation(self, site: int, offset: int, verb: str) -> Allocation:
        allocation = self._window.allocation_at(offset)
        if allocation is None or allocation.is_freed:
            what = "freed" if allocation else "not allocated"
            raise Cut(f"the host {verb} device memory that is {what}", site, Code.OUT_OF_BOUNDS)
        return allocation

    def _free(self, site: str, offset: str, _: str) -> None:
        self._allocation(int(site), int(offset), "frees").is_freed = True

    def _transfer(self, site: int, offset: int, size: int, verb: str) -> tuple[Allocation, int]:
        allocation = self._allocation(site, offset, verb)
        start = offset - allocation.start
        if not 0 <= start <= start + size <= allocation.size:
            self.globals.declare(allocation, VOID)
            place = f"((uint8_t*){allocation.name})[{start}:{start + size % 2**64}]"
            self.events.append(HostLine(site, f".set {place} = 0" if verb == "writes" else f".print {place}"))
            raise Cut(f"the host {verb} past the end of `{allocation.name}`", site)
        self._channel.answer()
        return allocation, start

    def _write(self, site: str, offset: str, size: str) -> None:
        allocation, start = self._transfer(int(site), int(offset), int(size), "writes")
        data = np.frombuffer(self._channel.receive(int(size)), np.uint8)
        self.globals.write(self._live.machine, allocation, start, data)
        if allocation.name:
            self.events.append(Transfer(int(site), allocation, start, data))

    def _read(self, site: str, offset: str, size: str) -> None:
        allocation, start = self._transfer(int(site), int(offset), int(size), "reads")
        data, defined = self.globals.read(self._live.machine, allocation, start, int(size))
        self._channel.send(data.data)
        if allocation.name:
            self.events.append(Transfer(int(site), allocation, start, data, defined))
        if missing := len(defined) - int(np.count_nonzero(defined)):
            name = allocation.name or allocation.wanted_name
            text = f"{missing:,} of the {len(defined):,} bytes that the host reads from `{name}` are undefined"
            self.remarks.append(Remark(int(site), text))

    def _parameter(self, name: str, dtype: str, offset: str) -> None:
        if allocation := self._window.allocation_at(int(offset)):
            self.globals.name_after(allocation, name, SPELLINGS[dtype])
        elif int(offset) + self._window.base:
            self._strays.append(name)

    def _launch(self, site: str, name: str, blocks: str, cube_cores: str, vector_cores: str) -> None:
        self.remarks += [Remark(int(site), f"`{each}` of `{name}` is no device pointer") for each in self._strays]
        self._strays.clear()
        self.names.begin_launch()
        speller = Speller(self.product, self._window, self.names, self._registers, self.globals.declare)
        launch = Launch(int(site), name, int(blocks), speller, self._signatures, self._registers)
        self.events.append(launch)
        cubes, vectors = int(cube_cores), int(vector_cores)
        if (cubes, vectors) not in ((0, 1), (1, 0), (1, 1), (1, 2)):
            raise Cut(f"a block cannot have {cubes} cube and {vectors} vector cores", launch.site, Code.RANGE)
        numbers = range(min(launch.blocks, self._limits.cores + 1))
        launch.streams += [Stream(Unit.CUBE, block, block, 0) for block in numbers if cubes]
        launch.streams += [
            Stream(Unit.VECTOR, (1 + cubes) * block + sub, block, sub) for block in numbers for sub in range(vectors)
        ]
        try:
            self._live.run(launch, vectors)
        except (Cut, Closed) as error:
            cut = error if isinstance(error, Cut) else self._outside_cause() or Cut("the program ended in a kernel")
            mark_ends(launch, cut)
            raise cut from None
        self._channel.answer()
