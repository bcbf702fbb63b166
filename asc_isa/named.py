"""A base for enumerations that serve as dictionary keys on hot paths."""

from enum import Enum


class Named(Enum):
    """Prints as its value, and hashes by identity: `Enum.__hash__` is Python code and ten times slower."""

    __hash__ = object.__hash__

    def __str__(self) -> str:
        return str(self.value)
