"""Runs a built program with the interpreter in the chip's place.

The program sends lines of tab-separated fields, and gets counted 64-bit words back. Only one side works at a time.

| message | says | answer |
| --- | --- | --- |
| site, register | what later messages mean by a number | |
| slot, end_of_arrays, size_of_memory | an on-chip buffer is declared | an address or a size |
| allocate, copy, sync_stream, … | what the host does: see `host/` | the go-ahead, or the call's result |
| parameter, launch | a kernel's pointers; its name and blocks | which core goes on, again and again |
| shape, variant | a call is unlike all earlier ones: see `spelling/variants.py` | a number for such calls |
| calls, scalars, function, reached | what a core does: see `live_run.py`. The calls follow in binary | |
| pause, wait, wait_for_ub, ask, done | the core gives way | what it asked for, when it next goes on |
| report, fail, signal | a finding; why the program ends | |
"""

from __future__ import annotations

import signal
from collections.abc import Callable
from functools import partial
from itertools import islice

from asc_isa.dtypes import SPELLINGS
from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array
from asc_isa.products import MEMORIES, Product, Space, Unit
from ascsim.against.printing import DumpPrinter
from ascsim.blocks import BlockChoice
from ascsim.recording.lines.tables import Tables
from ascsim.recording.lines.templates import report_line
from ascsim.recording.live.channel import Channel, Closed
from ascsim.recording.live.cut import Cut
from ascsim.recording.live.host.actions import Download, HostAction, HostLine, Remark, Upload
from ascsim.recording.live.host.buffers import GlobalBuffers
from ascsim.recording.live.host.copies import HostCopies
from ascsim.recording.live.host.device import device_handlers
from ascsim.recording.live.host.in_place import InPlaceMemory
from ascsim.recording.live.host.streams import HostStreams
from ascsim.recording.live.launch import RecordedCore, RecordedLaunch
from ascsim.recording.live.live_run import LiveRun
from ascsim.recording.live.shared_memory import SharedMemory
from ascsim.recording.spelling.memory import Allocation, ChipLayout, Slot
from ascsim.recording.spelling.names import Names
from ascsim.recording.spelling.speller import Register, Speller
from assembler.support.limits import Limits
from interpreter.chip.conditions import Conditions


class RecordingSession:
    def __init__(
        self,
        product: Product,
        channel: Channel,
        memory: SharedMemory,
        limits: Limits,
        conditions: Conditions,
        only_blocks: BlockChoice | None,
        moves_data: bool,
    ) -> None:
        self.product = product
        self.sites: list[list[int]] = []  # chains of return addresses
        self.events: list[RecordedLaunch | HostAction] = []
        self.remarks: list[Remark] = []
        self.cut: Cut | None = None
        self.names = Names()
        self.globals = GlobalBuffers(self.names, memory)
        self.tables = Tables(partial(self.names.new, is_global=True))
        self._channel = channel
        self._limits = limits
        self._only_blocks = only_blocks
        self._live = LiveRun(product, limits, conditions, channel, memory, self.globals, self._handle, moves_data)
        self._lasting_slots: dict[str, Slot] = {}
        self._layout = ChipLayout(product, self.names, self._lasting_slots)
        self._registers: list[Register] = []
        self._strays: list[str] = []  # the next launch's pointers that point at no device memory
        add, remark = self.events.append, self.remarks.append
        self._streams = HostStreams(channel, add, remark)
        self._copies = HostCopies(channel, self.globals, self._streams, self._live.machine, limits, add, remark)
        self._in_place = InPlaceMemory(channel, self.globals, self._live.machine, add)
        self.handlers: dict[str, Callable[..., None]] = {
            **self._copies.handlers,
            **self._in_place.handlers,
            **self._streams.handlers,
            **device_handlers(channel, product, conditions.cores),
            "site": lambda *frames: self.sites.append(list(map(int, frames))),
            "register": lambda type_, name, is_local: self._registers.append(Register(type_, name, is_local == "1")),
            "slot": self._slot,
            "end_of_arrays": lambda space: channel.answer(self._layout.end_of_arrays(Space[space])),
            "size_of_memory": lambda space: channel.answer(MEMORIES[product][Space[space]].size),
            "parameter": self._parameter,
            "launch": self._launch,
            "report": self._report,
            "fail": self._fail,
            "signal": self._signal,
        }

    def assume_auto_sync(self, has_it: bool) -> None:
        """For every line of the live run. Which lines really get it is known only once their sources are looked up."""
        self._live.has_auto_sync = has_it

    def print_dumps(self, write: Callable[[str], None]) -> None:
        self._live.machine.on_dump = DumpPrinter(write)

    def run(self) -> None:
        try:
            while True:
                kind, *fields = self._channel.message().split("\t")
                self._handle(kind, fields)
        except Closed:
            self._channel.wait_for_exit()
            self.cut = self._outside_cause()
        except Cut as cut:
            self.cut = cut
        self.globals.declare_the_rest()

    def assemblers_findings(self, has_auto_sync: Callable[[int | None], bool]) -> set[tuple[str, str]] | None:
        """Returns the codes and messages of the live run's findings, if running the saved trace would add none.

        That takes a live run which has made every check of such a run, and found only what its assembler has too.
        """
        live = self._live
        is_plain = all(
            isinstance(event, (RecordedLaunch, Upload, Download))
            or (isinstance(event, HostLine) and event.text.startswith((".sync", ".record", ".wait")))
            for event in self.events
        )
        found, assembled = live.machine.report.findings, live.machine.program.report
        is_enough = (
            is_plain
            and live.has_seen_all
            and live.most_saved_lines < self._limits.lines
            and not (self.cut or self._streams.have_overlapped)
            and all(map(has_auto_sync, live.auto_synced_sites))
            and all(
                assembled.has(f.line, Code(f.code), f.severity) or assembled.has_note(f.message, f.code) for f in found
            )
        )
        return {(each.code, each.message) for each in [*found, *assembled.findings]} if is_enough else None

    def read_back(self, allocation: Allocation, site: int) -> Array:
        """Returns the bytes of a buffer that the host reads whole, after all its work has ended."""
        return self._copies.download(site, allocation, 0, allocation.size, None)

    def _handle(self, kind: str, fields: list[str]) -> None:
        if kind not in self.handlers:
            raise Cut("the program has overwritten the recorder's memory")
        self.handlers[kind](*fields)

    def _outside_cause(self, site: int | None = None) -> Cut | None:
        if self._channel.timed_out:
            return Cut("the time was up", site)
        return Cut("it was interrupted", site) if self._channel.interrupted else None

    def _slot(
        self, tag: str, site: str, space: str, name: str, dtype: str, size: str, address: str, is_lasting: str
    ) -> None:
        slot = Slot(int(site), Space[space], name, SPELLINGS[dtype], int(size), int(address))
        self._channel.answer(self._layout.add(tag, slot, is_lasting == "1"))

    def _report(self, site: str, severity: str, code: str, message: str, way_out: str) -> None:
        self.events.append(
            HostLine(int(site), report_line(Fault(Code(code), message, help=way_out, severity=severity)))
        )

    def _fail(self, site: str, severity: str, code: str, message: str, way_out: str) -> None:
        raise Cut(f"{message}; {way_out}" if way_out else message, int(site), Code(code))

    def _signal(self, number: str, is_device: str, *frames: str) -> None:
        self.sites.append(list(map(int, frames)))
        reason = f"the program got {signal.Signals(int(number)).name}"
        if is_device == "1":
            reason += ": code that ascsim did not compile, such as a library's, used a device pointer"
        raise self._outside_cause(len(self.sites) - 1) or Cut(reason, len(self.sites) - 1)

    def _parameter(self, name: str, dtype: str, tag: str) -> None:
        if allocation := self.globals.allocations.get(tag):
            self.globals.name_after(allocation, name, SPELLINGS[dtype])
        else:
            self._strays.append(name)

    def _launch(self, site: str, name: str, blocks: str, stream: str, *cores: str) -> None:
        self.remarks += [Remark(int(site), f"`{each}` of `{name}` is no device pointer") for each in self._strays]
        self._strays.clear()
        cubes, vectors, is_guessed = map(int, cores)
        units = {unit for unit, count in ((Unit.CUBE, cubes), (Unit.VECTOR, vectors)) if count}
        self.names.begin_launch()
        layout = self._layout = ChipLayout(self.product, self.names, self._lasting_slots)
        speller = Speller(
            self.product, self.names, layout, self._registers, self.globals.allocations, self.globals.declare
        )
        launch = RecordedLaunch(int(site), name, int(blocks), speller, self.tables, units if is_guessed else None)
        launch.stream = self._streams.enqueue(launch.site, stream)
        self._in_place.before_launch(launch.site, launch.stream)
        self.events.append(launch)
        if (cubes, vectors) not in ((0, 1), (1, 0), (1, 1), (1, 2)):
            raise Cut(f"a block cannot have {cubes} cube and {vectors} vector cores", launch.site, Code.RANGE)
        chosen = self._only_blocks.among(range(launch.blocks)) if self._only_blocks else range(launch.blocks)
        launch.is_partial, numbers = len(chosen) < launch.blocks, sorted(islice(chosen, self._limits.cores + 1))
        launch.cores += [RecordedCore(Unit.CUBE, block, block, 0) for block in numbers if cubes]
        launch.cores += [
            RecordedCore(Unit.VECTOR, (1 + cubes) * block + sub, block, sub)
            for block in numbers
            for sub in range(vectors)
        ]
        try:
            self._live.run(launch, vectors)
        except (Cut, Closed) as error:
            cut = error if isinstance(error, Cut) else self._outside_cause() or Cut("the program ended in a kernel")
            launch.mark_ends(cut.reason, cut.site)
            raise cut from None
        finally:
            launch.finish()
        self._in_place.after_launch(launch.site)
        self._layout = ChipLayout(self.product, self.names, self._lasting_slots)
        self._channel.answer()
