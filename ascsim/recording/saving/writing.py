"""Writes what a session has recorded as the text of a trace, and the data that goes beside it."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.numerics import Array
from asc_isa.products import Space
from ascsim.recording.lines.find_loops import Rolled, RolledCore, core_ranges, spelt_lines
from ascsim.recording.lines.templates import Local, Sum, Text, printable, quoted, terms_of
from ascsim.recording.live.host.actions import DeviceCopy, Upload
from ascsim.recording.live.launch import RecordedCore, RecordedLaunch
from ascsim.recording.live.session import RecordingSession
from ascsim.recording.saving.host_lines import HostWriter, stream_option
from ascsim.recording.saving.recorded_trace import RecordedTrace
from ascsim.recording.spelling.scalar_runs import LONGEST_LIST
from ascsim.recording.spelling.speller import decimal
from assembler.support.source import Origin
from assembler.syntax.headers import FORMAT_VERSION


def _uses(shapes: Iterable[Any]) -> Iterator[Local]:
    for shape in dict.fromkeys(shapes):
        yield from _uses(shape.body) if isinstance(shape, Rolled) else shape.uses


class Writer:
    def __init__(
        self,
        session: RecordingSession,
        origins: Sequence[Origin | None],
        auto_sync: bool = False,
        is_in_waiting_loop: Callable[[Origin], bool] = lambda origin: False,
    ) -> None:
        self._is_in_waiting_loop = cache(is_in_waiting_loop)
        self._has_other_cores = False
        self._session = session
        self._origins = origins
        self._auto_sync = auto_sync
        self._marks_raw_lines = False
        self._lines: list[str] = []
        self._location = ""  # what the latest `.loc` says
        self._files: dict[str, tuple[Array, DType]] = {}
        self._names: dict[str, dict[tuple[DType, bytes], str]] = {}  # of those files, by their buffer and contents

    def write(self, heading: str) -> RecordedTrace:
        session = self._session
        self._lines += [f"# {printable(heading)}", f".ascsim {FORMAT_VERSION}", f".product {session.product}", ""]
        host = HostWriter(self._data, self._origins, session.names.counters()[0])
        for allocation in session.globals.declared:
            self._lines += host.declaration(allocation)
        for table in session.tables.values():
            data = self._data(table.name, np.frombuffer(table.data, np.uint8), table.dtype)
            self._lines.append(f".table {table.dtype} {table.name}[{len(table.data) // table.dtype.size}] = {data}")
        # What the host read before its last launch or write may have decided those.
        acts = RecordedLaunch, Upload, DeviceCopy
        last_act = max((at for at, event in enumerate(session.events) if isinstance(event, acts)), default=0)
        for at, event in enumerate(session.events):
            if isinstance(event, RecordedLaunch):
                self._launch(event)
                continue
            if not at or isinstance(session.events[at - 1], RecordedLaunch):
                self._lines += ["", ".host"]
                self._location = ""
            self._locate(event.site, "")
            self._lines += host.lines(event, is_acted_on=at < last_act)
        if session.cut:
            self._lines.append(f"# The recording stops here: {session.cut.reason}.")
        return RecordedTrace("\n".join([*self._lines, ""]), self._files)

    def _locate(self, site: int | None, indent: str) -> None:
        origin = None if site is None else self._origins[site]
        if origin is None:
            return
        location = " from ".join(f"{quoted(file)} {line}" for file, line in (origin, *origin.callers))
        if origin.is_raw and self._marks_raw_lines:
            location += " raw"
        if location != self._location:
            self._lines.append(f"{indent}.loc {location}")
            self._location = location

    def _data(self, name: str, data: Array, dtype: DType) -> str:
        bits = data.view(f"<u{dtype.size}")
        if (bits == bits[0]).all():
            return decimal(int(bits[0]), dtype)
        if len(bits) <= LONGEST_LIST:
            return f"[{', '.join(decimal(each, dtype) for each in bits.tolist())}]"
        names = self._names.setdefault(name, {})
        next_name = f"{name}.{len(names) + 1}.npy" if names else f"{name}.npy"
        file = names.setdefault((dtype, hashlib.sha256(data.data).digest()), next_name)
        self._files.setdefault(file, (data.view(dtype.storage), dtype))
        return f'file("{file}")'

    def _launch(self, launch: RecordedLaunch) -> None:
        self._lines.append("")
        self._locate(launch.site, "")
        origins = (self._origins[site] for site in launch.texts.sites())
        self._marks_raw_lines = self._auto_sync and any(origin and not origin.is_raw for origin in origins)
        self._has_other_cores = len(launch.cores) > 1
        options = " auto_sync=true" if self._marks_raw_lines else ""
        self._lines.append(f".launch {launch.name} blocks={launch.blocks}{stream_option(launch.stream)}{options}")
        for first, size, *columns in core_ranges([self._rolled(launch, core) for core in launch.cores]):
            unit, declarations = first.heading
            self._lines += ["", f".core {unit} {first.number}" + (f"..{first.number + size}" if size > 1 else "")]
            self._declare_locals(declarations, "")
            sums = [(a, terms_of((b, "block_idx"), (c, "sub_block_idx"))) for a, b, c in zip(*columns)]
            self._body(Rolled(tuple(shape for shape, _ in first.nodes), 1, (), None), sums)
        self._marks_raw_lines = False

    def _rolled(self, launch: RecordedLaunch, core: RecordedCore) -> RolledCore:
        nodes = launch.roller.roll(core.nodes)
        used = dict.fromkeys(_uses(shape for shape, _ in nodes))
        spaces = {space for space in Space if space.unit is core.unit}
        arrays = launch.speller.layout.buffers(set(used), core.reached, spaces)
        others = [local for local in used if local not in arrays and not local.in_vector_function]
        heading = core.unit, arrays + others
        return RolledCore(heading, core.number, core.block_idx, core.sub_block_idx, nodes)

    def _declare_locals(self, declarations: Sequence[Local], indent: str) -> None:
        for _, group in groupby(declarations, lambda local: local if local.rest else local.directive):
            first, *others = group
            self._locate(first.site, indent)
            self._lines.append(indent + ", ".join([str(first), *(other.name for other in others)]))

    def _is_poll(self, shape: Any, text: str) -> bool:
        """Only a load from global memory can be one: it uses none of the core's own buffers."""
        if not (self._has_other_cores and text.startswith(".load ")) or shape.uses or "#" in text:
            return False
        origin = self._origins[shape.site]
        return origin is not None and self._is_in_waiting_loop(origin)

    def _body(self, block: Rolled, sums: Sequence[Sum]) -> None:
        for depth, shape, text in spelt_lines(block, sums, self._session.names.counters()):
            indent, opening = "  " * depth, shape.opening if isinstance(shape, Rolled) else None
            if isinstance(located := opening or shape, Text):
                self._locate(located.site, indent)
            self._lines.append(indent + text + (" polled" if self._is_poll(shape, text) else ""))
            if opening:
                registers = dict.fromkeys(local for local in _uses(shape.body) if local.in_vector_function)
                self._declare_locals(sorted(registers, key=lambda local: local.directive), indent + "  ")
