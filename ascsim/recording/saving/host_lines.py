"""Writes the declarations of global buffers, and the lines for what the host has done."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from asc_isa.dtypes import U8, DType
from asc_isa.faults import Fault
from asc_isa.numerics import Array
from ascsim.recording.lines.templates import report_line
from ascsim.recording.live.host.actions import DeviceCopy, Download, Free, HostAction, PinnedRace, Rows, Upload
from ascsim.recording.live.host.byte_arrays import count_true, runs
from ascsim.recording.spelling.memory import Allocation
from assembler.support.source import Origin

_MOST_RUNS = 64  # of defined elements in one read


class HostWriter:
    def __init__(
        self, spell_data: Callable[[str, Array, DType], str], origins: Sequence[Origin | None], counter: str
    ) -> None:
        self._spell_data = spell_data  # is given a name for the file, if the bytes need one
        self._origins = origins
        self._counter = counter  # a name for loops

    def declaration(self, allocation: Allocation) -> Iterator[str]:
        given = list(runs(allocation.written)) if allocation.first_runs is None else allocation.first_runs
        if given == [(0, allocation.size)]:
            yield f"{allocation.declaration()} = {self._spell_data(allocation.name, allocation.data, allocation.dtype)}"
            return
        yield allocation.declaration()
        for start, end in given:
            yield f".set {self._assignment(allocation, start, allocation.data[start:end])} recorded"

    def lines(self, action: HostAction, is_acted_on: bool) -> Iterator[str]:
        """`is_acted_on` says whether the host launched or wrote anything afterwards."""
        if isinstance(action, Upload):
            assignment = self._assignment(action.allocation, action.start, action.data)
            yield f".set {assignment}{stream_option(action.stream)}{' recorded' if action.is_first_data else ''}"
        elif isinstance(action, Download):
            yield from self._download(action, is_acted_on)
        elif isinstance(action, DeviceCopy):
            yield from self._device_copy(action)
        elif isinstance(action, Free):
            yield f".free {action.allocation.name}"
        elif isinstance(action, PinnedRace):
            fault, origin = action.fault, self._origins[action.copy_site]
            where = f": the copy is at {origin.file}:{origin.line}" if origin else ""
            yield report_line(Fault(fault.code, fault.message + where, help=fault.help))
        else:
            yield action.text

    def _assignment(self, allocation: Allocation, start: int, data: Array, role: str = "") -> str:
        """Returns `PLACE = DATA`."""
        place, dtype = _place(allocation, start, len(data))
        return f"{place} = {self._spell_data(allocation.name + role, data, dtype)}"

    def _download(self, read: Download, is_acted_on: bool) -> Iterator[str]:
        defined, size = read.defined, read.allocation.dtype.size
        if read.may_race:
            yield f".read {_place(read.allocation, read.start, len(defined))[0]}{stream_option(read.stream)}"
        if not (read.start % size or len(defined) % size or count_true(defined) == len(defined)):
            defined = defined.reshape(-1, size).all(axis=1).repeat(size)
        spans = list(runs(defined))
        for start, end in spans[:_MOST_RUNS]:
            assignment = self._assignment(read.allocation, read.start + start, read.data[start:end], ".out")
            yield f".expect {assignment} recorded"
        if len(spans) > _MOST_RUNS:
            yield f"# {len(spans) - _MOST_RUNS} more runs of defined elements are not compared."
        if is_acted_on:
            yield f".assume {self._assignment(read.allocation, read.start, read.data, '.out')}"

    def _device_copy(self, copy: DeviceCopy) -> Iterator[str]:
        sides = copy.target, copy.source
        if copy.height == 1:
            target, source = (_place(side.allocation, side.start, copy.width)[0] for side in sides)
            yield f".copy {target} = {source}{stream_option(copy.stream)}"
        else:
            target, source = (self._row(side, copy.width) for side in sides)
            yield f".for {self._counter} in 0..{copy.height}"
            yield f"  .copy {target} = {source}{stream_option(copy.stream)}"
            yield ".end"

    def _row(self, rows: Rows, width: int) -> str:
        name, dtype = _in_whole_elements(rows.allocation, rows.start, rows.pitch, width)
        start, pitch, end = (size // dtype.size for size in (rows.start, rows.pitch, rows.start + width))
        return f"{name}[{pitch} * {self._counter} + {start}:{pitch} * {self._counter} + {end}]"


def stream_option(stream: int | None) -> str:
    return "" if stream is None else f" stream={stream}"


def _in_whole_elements(allocation: Allocation, *sizes: int) -> tuple[str, DType]:
    """Returns the buffer and its type, or the buffer as bytes if one of these sizes would split an element."""
    if any(size % allocation.dtype.size for size in sizes):
        return f"((uint8_t*){allocation.name})", U8
    return allocation.name, allocation.dtype


def _place(allocation: Allocation, start: int, size: int) -> tuple[str, DType]:
    name, dtype = _in_whole_elements(allocation, start, size)
    if size < allocation.size:
        name += f"[{start // dtype.size}:{(start + size) // dtype.size}]"
    return name, dtype
