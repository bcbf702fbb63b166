"""Writes what a session has recorded as the text of a trace, and the data that goes beside it."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.numerics import Array
from ascsim.recording.lines.numbers import decimal
from ascsim.recording.lines.rolling import Row
from ascsim.recording.lines.templates import VF, Local, Text, printable, quoted
from ascsim.recording.live.host.actions import DeviceCopy, Upload
from ascsim.recording.live.host.byte_arrays import are_equal
from ascsim.recording.live.launch import RecordedLaunch
from ascsim.recording.live.session import RecordingSession
from ascsim.recording.saving.host_lines import HostWriter, stream_option
from ascsim.recording.saving.recorded_trace import RecordedTrace
from ascsim.recording.spelling.scalar_runs import LONGEST_LIST
from assembler.support.source import Origin
from assembler.syntax.headers import FORMAT_VERSION

_SAMPLES, _MOST_COMPARED = 4096, 8


class Writer:
    def __init__(
        self,
        session: RecordingSession,
        origins: Sequence[Origin | None],
        auto_sync: bool = False,
        is_in_waiting_loop: Callable[[Origin], bool] = lambda origin: False,
    ) -> None:
        self._is_in_waiting_loop = cache(is_in_waiting_loop)
        self.has_marked_loads = False  # as `polled` or `uncached`, which only their origins tell
        self._has_other_cores = False
        self._session = session
        self._origins = origins
        self._auto_sync = auto_sync
        self._marks_raw_lines = False
        self._lines: list[str] = []
        self._location = ""  # what the latest `.loc` says
        self._locations: dict[int, str] = {}  # by site
        self._files: dict[str, tuple[Array, DType]] = {}
        self._file_counts = Counter[str]()  # by buffer
        self._alike: dict[tuple[str, DType, int], list[str]] = {}  # the files with one buffer, type and sample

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
        if site is None or origin is None:
            return
        if site not in self._locations:
            frames = (origin, *origin.callers)
            self._locations[site] = " from ".join(f"{quoted(file)} {line}" for file, line in frames)
        location = self._locations[site] + (" raw" if origin.is_raw and self._marks_raw_lines else "")
        if location != self._location:
            self._lines.append(f"{indent}.loc {location}")
            self._location = location

    def _data(self, name: str, data: Array, dtype: DType) -> str:
        bits = data.view(f"<u{dtype.size}")
        if are_equal(data[dtype.size :], data[: -dtype.size]):
            return decimal(int(bits[0]), dtype)
        if len(bits) <= LONGEST_LIST:
            return f"[{', '.join(decimal(each, dtype) for each in bits.tolist())}]"
        # Data that comes again shares its file. A sample tells most other data apart.
        sample = zlib.crc32(bits[:: len(bits) // _SAMPLES + 1].tobytes())
        alike = self._alike.setdefault((name, dtype, sample), [])
        file = next(
            (each for each in alike[-_MOST_COMPARED:] if are_equal(self._files[each][0].view(np.uint8), data)), ""
        )
        if not file:
            self._file_counts[name] += 1
            file = f"{name}.{self._file_counts[name]}.npy" if self._file_counts[name] > 1 else f"{name}.npy"
            self._files[file] = data.view(dtype.storage), dtype
            alike.append(file)
        return f'file("{file}")'

    def _launch(self, launch: RecordedLaunch) -> None:
        self._lines.append("")
        self._locate(launch.site, "")
        origins = (self._origins[site] for site in launch.texts.sites())
        self._marks_raw_lines = self._auto_sync and any(origin and not origin.is_raw for origin in origins)
        self._has_other_cores = len(launch.cores) > 1
        options = " auto_sync=true" if self._marks_raw_lines else ""
        self._lines.append(f"{launch.heading}{stream_option(launch.stream)}{options}")
        for heading, declarations, rows in launch.sections:
            self._lines += ["", heading]
            self._declare_locals(declarations, "")
            self._body(rows)
        self._marks_raw_lines = False

    def _declare_locals(self, declarations: Sequence[Local], indent: str) -> None:
        for _, group in groupby(declarations, lambda local: local if local.rest else local.directive):
            first, *others = group
            self._locate(first.site, indent)
            self._lines.append(indent + ", ".join([str(first), *(other.name for other in others)]))

    def _words_after_load(self, text: Text) -> str:
        """Only a load from global memory or SSBuffer needs any: it uses none of the core's own buffers."""
        if not text.template.startswith(".load ") or text.uses or "#" in text.template:
            return ""
        origin = None if text.site is None else self._origins[text.site]
        if origin is None:
            return ""
        is_poll = self._has_other_cores and self._is_in_waiting_loop(origin)
        return (" uncached" if origin.is_uncached else "") + (" polled" if is_poll else "")

    def _body(self, rows: Sequence[Row]) -> None:
        for at, (depth, line, text) in enumerate(rows):
            indent = "  " * depth
            if text:
                self._locate(text.site, indent)
            if text and (words := self._words_after_load(text)):
                self.has_marked_loads, line = True, line + words
            self._lines.append(indent + line)
            if line == VF:
                end = next(later for later in range(at + 1, len(rows)) if rows[later].depth == depth)
                used = (local for row in rows[at:end] if row.text for local in row.text.uses)
                registers = dict.fromkeys(local for local in used if local.in_vector_function)
                self._declare_locals(sorted(registers, key=lambda local: local.directive), indent + "  ")
