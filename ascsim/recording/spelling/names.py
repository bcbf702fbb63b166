"""The names that a program's buffers, registers and variables have in its trace."""

from __future__ import annotations

import re
from itertools import chain, count, islice

from asc_isa.dtypes import DTYPES
from asc_isa.registry import ENUMS

# What recorded lines use, and so what a name of the trace's own must not shadow.
_RESERVED = {
    *("block_idx", "sub_block_idx", "true", "false", "addr", "bits", "file"),
    *(dtype.name for dtype in DTYPES),
    *(member for enum in ENUMS.values() for member in enum.values),
}


class Names:
    """Source names, with a number behind those that are taken. Each launch has local names of its own."""

    def __init__(self) -> None:
        self._every: set[str] = set()
        self._global: set[str] = set()
        self._local: set[str] = set()

    def begin_launch(self) -> None:
        self._local = set()

    def counters(self) -> list[str]:
        """Returns unused names for nested loops, outermost first."""
        names = chain("ijklmn", (f"i{number}" for number in count(2)))
        return list(islice((name for name in names if name not in self._every), 64))

    def new(self, wanted: str, is_global: bool = False) -> str:
        name = wanted = re.sub(r"\W|^(?=\d)", "_", wanted)
        number = 1
        while name in (self._every if is_global else self._local) or name in self._global or name in _RESERVED:
            number += 1
            name = f"{wanted}_{number}"
        (self._global if is_global else self._local).add(name)
        self._every.add(name)
        return name
