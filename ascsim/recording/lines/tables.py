"""The `.table`s of a recording: the numbers that follow no rule, and the values of long runs of scalars."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.numerics import Array


class Table:
    """Many stretches of values, one after another."""

    def __init__(self, name: str, dtype: DType) -> None:
        self.name = name
        self.dtype = dtype
        self.data = bytearray()
        self._starts: dict[Hashable, int] = {}  # in bytes

    def add(self, data: bytes, key: Hashable) -> int:
        """Returns the index of its first element. It shares the latest stretch with this key, if that is the same."""
        start = self._starts.get(key, len(self.data))
        if not self.data.startswith(data, start):
            start = len(self.data)
            self.data += data
        self._starts[key] = start
        return start // self.dtype.size

    def __getitem__(self, chosen: slice) -> Array:
        """Returns a copy of these elements: a view would keep the table from growing."""
        size = self.dtype.size
        return np.frombuffer(self.data[chosen.start * size : chosen.stop * size], self.dtype.storage)


class Tables(dict[tuple[str, DType], Table]):
    """By the name that each would like to have, and its type."""

    def __init__(self, new_name: Callable[[str], str]) -> None:
        super().__init__()
        self.new_name = new_name

    def __missing__(self, key: tuple[str, DType]) -> Table:
        table = self[key] = Table(self.new_name(key[0]), key[1])
        return table
