"""Makes each instruction a method of the recorder, with a signature and help from its declaration."""

from __future__ import annotations

import keyword
from collections.abc import Callable
from functools import cache
from inspect import Parameter, Signature
from typing import Any

from asc_isa import reference, registry
from asc_isa.instruction import Overload
from asc_isa.params import Default
from asc_isa.products import Product


class InstructionMethod:
    """Stands in the class for one name; the method is made when it is first used."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, recorder: Any, owner: type) -> Any:
        return _method(self._name, recorder._product if recorder else None).__get__(recorder, owner)


@cache
def _method(name: str, product: Product | None) -> Callable[..., Any]:
    def method(self: Any, *operands: Any, **named: Any) -> Any:
        return self._call(name, operands, named)

    every = registry.overloads_named(name)
    here = [overload for overload in every if product in overload.products]
    method.__name__, method.__qualname__ = name, f"Recorder.{name}"
    method.__doc__ = _help(reference.entries_named(name, product if here else None))
    method.__signature__ = _signature(here or list(every))  # type: ignore[attr-defined]
    return method


def _signature(overloads: list[Overload]) -> Signature:
    """The parameters that all forms start with; then, where they differ, more operands or their names."""
    forms = [[p for p in overload.form.params if not p.option] for overload in overloads]
    common = []
    for params in zip(*forms):
        if len({param.name for param in params}) > 1 or any(p.default is not Default.REQUIRED for p in params):
            break
        common.append(params[0].name)
    others = {p.name: None for overload in overloads for p in overload.form.params if p.name not in common}
    parameters = [Parameter(_pythonic(name), Parameter.POSITIONAL_OR_KEYWORD) for name in ("self", *common)]
    if any(len(form) > len(common) for form in forms):
        parameters.append(Parameter("operands", Parameter.VAR_POSITIONAL))
    return Signature(parameters + [Parameter(_pythonic(name), Parameter.KEYWORD_ONLY, default=None) for name in others])


def _pythonic(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def _help(entries: list[reference.ReferenceEntry]) -> str:
    lines = []
    for entry in entries:
        lines += [f"{entry.summary} On {', '.join(entry.products)}.", ""]
        lines += [f"{signature.prototype}\n    {'; '.join(remarks)}" for signature, remarks in entry.forms]
        lines += [*(f"[{code}] {text}" for code, text in entry.rules), *entry.notes, ""]
    return "\n".join(lines).strip()
