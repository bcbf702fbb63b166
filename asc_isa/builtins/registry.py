"""Finds builtins, and the enumerations that only they use, by name."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from typing import Any

from asc_isa import builtins
from asc_isa.builtins.mapping import Builtin
from asc_isa.enums import EnumType
from asc_isa.instruction import Overload


def _declared() -> Iterator[Any]:
    """Yields all that the package's modules hold at their top level, alone or in a tuple."""
    for module in pkgutil.walk_packages(builtins.__path__, f"{builtins.__name__}."):
        for value in vars(importlib.import_module(module.name)).values():
            yield from value if type(value) is tuple else (value,)


@cache
def every_builtin() -> tuple[Builtin, ...]:
    return tuple(dict.fromkeys(item for item in _declared() if isinstance(item, Builtin)))


@cache
def enums() -> tuple[EnumType, ...]:
    return tuple(dict.fromkeys(item for item in _declared() if isinstance(item, EnumType)))


@cache
def names() -> dict[str, list[Builtin]]:
    """Returns the builtins of each name. A name may mean another thing on each architecture."""
    index: dict[str, list[Builtin]] = {}
    for builtin in every_builtin():
        for name in builtin.names:
            index.setdefault(name, []).append(builtin)
    return index


@cache
def overloads_named(name: str) -> tuple[Overload, ...]:
    return tuple(overload for builtin in names().get(name, ()) for overload in builtin.overloads(name))
