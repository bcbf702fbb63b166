"""The functions of a built program, as it describes them: see include/ascsim/exposed.h."""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.dtypes import SPELLINGS, VOID, DType


class Parameter(NamedTuple):
    name: str
    kind: str  # "number", "pointer", "struct" or "other"
    element: DType  # of the number, or what the pointer points at; void if that is no element type
    cpp_name: str  # of the whole type
    size: int

    @property
    def type_name(self) -> str:
        return self.cpp_name if self.element is VOID else f"{self.element}{'*' if self.kind == 'pointer' else ''}"


class Signature(NamedTuple):
    number: int  # in the program
    name: str
    is_kernel: bool
    result: Parameter
    parameters: tuple[Parameter, ...]

    @staticmethod
    def of_message(number: int, name: str, parameter_names: str, is_kernel: str, *types: str) -> Signature:
        """`types` has four fields for the result, and for each parameter."""
        rows = [types[at : at + 4] for at in range(0, len(types), 4)]
        names = parameter_names.split(",")
        if len(names) != len(rows) - 1:  # as for a pack
            names = [""] * (len(rows) - 1)
        result, *parameters = (
            Parameter(given or f"argument_{at}", kind, SPELLINGS[element], cpp_name, int(size))
            for at, (given, (kind, element, cpp_name, size)) in enumerate(zip(["result", *names], rows))
        )
        return Signature(number, name, is_kernel == "1", result, tuple(parameters))

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{each.type_name} {each.name}' for each in self.parameters)})"
