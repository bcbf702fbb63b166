"""What a dump point tells whoever listens: `asc_dump` and `TPRINT`."""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.tiles import Tile
from asc_isa.values import Pointer, View


class Dumped(NamedTuple):
    shown: Pointer | Tile | View  # a pointer is of `asc_dump`
    desc: int | None = None
    decimals: int = 6  # that a device prints
    shape: tuple[int, ...] | None = None  # in which a device lays out the elements of `asc_dump`

    @property
    def pointer(self) -> Pointer:
        return self.shown if isinstance(self.shown, Pointer) else self.shown.pointer
