"""A cache for hot paths, where `functools.lru_cache` does not fit: its keys hold state that is not an argument."""

from __future__ import annotations

from typing import TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")


class BoundedCache(dict[_K, _V]):
    """A dictionary that forgets everything when it is full, so that a look-up costs no bookkeeping."""

    __slots__ = ("_capacity",)

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self._capacity = capacity

    def keep(self, key: _K, value: _V) -> _V:
        """Stores the value, and returns it."""
        if len(self) >= self._capacity:
            self.clear()
        self[key] = value
        return value
