"""Overloads as a person reads them: one signature with T for all that differ only in their element types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from asc_isa.dtypes import DType
from asc_isa.instruction import Overload
from asc_isa.params import Generic


class GenericSignature(NamedTuple):
    """The overloads of one form: the first of them, and the element types of each."""

    first: Overload
    types: list[tuple[DType, ...]]

    @property
    def prototype(self) -> str:
        overload = self.first
        if len(self.types) == 1:
            return str(overload)
        returns = f"{overload.form.returns} " if overload.form.returns else ""
        return f"{returns}{overload.name}({', '.join(map(str, overload.form.params))})"

    @property
    def where(self) -> str:
        """`T is half, float`, or nothing where there is one type."""
        if len(self.types) == 1:
            return ""
        letters = [generic.name for generic in Generic][: len(self.types[0])]
        if len(letters) == 1:
            return f"T is {', '.join(str(dtype) for (dtype,) in self.types)}"
        return f"({', '.join(letters)}) is {', '.join(map(str, self.types))}"

    def __str__(self) -> str:
        return f"{self.prototype}, where {self.where}" if self.where else self.prototype


def signatures(overloads: Iterable[Overload]) -> list[GenericSignature]:
    folded: dict[tuple[str, int], GenericSignature] = {}
    for overload in overloads:
        folded.setdefault((overload.name, id(overload.form)), GenericSignature(overload, [])).types.append(
            overload.types
        )
    return list(folded.values())
