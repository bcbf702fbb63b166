"""What the host has done between launches. A buffer may get its name later, so `saving` makes the lines."""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.faults import Fault
from asc_isa.numerics import Array
from ascsim.recording.spelling.memory import Allocation


class Upload(NamedTuple):
    site: int
    allocation: Allocation
    start: int
    data: Array  # bytes
    stream: int | None
    is_first_data: bool  # nothing has used the buffer yet, so data that a replay is given takes its place


class Download(NamedTuple):
    site: int
    allocation: Allocation
    start: int
    data: Array  # bytes
    defined: Array  # which of them
    stream: int | None
    may_race: bool  # it is on a stream, or other work was in flight


class Rows(NamedTuple):
    """One side of a copy within global memory, in bytes."""

    allocation: Allocation
    start: int
    pitch: int


class DeviceCopy(NamedTuple):
    site: int
    target: Rows
    source: Rows
    width: int
    height: int
    stream: int | None


class Free(NamedTuple):
    site: int
    allocation: Allocation


class PinnedRace(NamedTuple):
    """The host has used pinned memory that a copy in flight uses too."""

    site: int
    fault: Fault
    copy_site: int


class HostLine(NamedTuple):
    site: int
    text: str


HostAction = Upload | Download | DeviceCopy | Free | PinnedRace | HostLine


class Remark(NamedTuple):
    """A note of `record` alone."""

    site: int
    text: str
