"""Finds declarations by name. Families are imported only when a trace needs them, to keep start-up short."""

from __future__ import annotations

import importlib
import os
from collections.abc import Iterator
from functools import cache

from asc_isa import enums, library_enums, tile_enums
from asc_isa.instruction import Instruction, Overload

# Each is a package below `asc_isa.families`. Those that nearly every trace uses come first.
FAMILIES = ("sync", "system", "move", "vector", "reg", "cube", "scalar", "tile")

ENUMS = {
    value.name.lower(): value
    for module in (enums, tile_enums, library_enums)
    for value in vars(module).values()
    if isinstance(value, enums.EnumType)
} | enums.OTHER_NAMES


@cache
def _members() -> dict[str, list[tuple[enums.EnumType, str]]]:
    members: dict[str, list[tuple[enums.EnumType, str]]] = {}
    for enum in dict.fromkeys(ENUMS.values()):
        for member in enum.values:
            members.setdefault(member.lower(), []).append((enum, member))
    return members


def members_named(name: str) -> list[tuple[enums.EnumType, str]]:
    """Returns each enumeration that has this member, in any letter case, with its own spelling of it.

    Those that spell it in the same way come first.
    """
    return sorted(_members().get(name.lower(), []), key=lambda found: found[1] != name)


@cache
def family(name: str) -> tuple[Instruction, ...]:
    """Returns every instruction that a module of this family holds at its top level, alone or in a tuple."""
    package = importlib.import_module(f"asc_isa.families.{name}")
    found: dict[Instruction, None] = {}
    for stem in sorted(file[:-3] for file in os.listdir(package.__path__[0]) if file.endswith(".py")):
        if stem == "__init__":
            continue
        for value in vars(importlib.import_module(f"{package.__name__}.{stem}")).values():
            for item in value if type(value) is tuple else (value,):
                if isinstance(item, Instruction) and item not in found:
                    item.module = f"{name}.{stem}"
                    found[item] = None
    return tuple(found)


def instructions() -> Iterator[Instruction]:
    """Yields every instruction that can be called by name."""
    for name in FAMILIES:
        yield from (instruction for instruction in family(name) if instruction.callable_by_name)


def names() -> list[str]:
    return sorted({name for instruction in instructions() for name in instruction.names})


@cache
def _index(family_name: str) -> dict[str, list[tuple[Instruction, str]]]:
    index: dict[str, list[tuple[Instruction, str]]] = {}
    for instruction in family(family_name):
        for name in instruction.names:
            index.setdefault(name.lower(), []).append((instruction, name))
    return index


@cache
def _overloads_in(family_name: str, name: str) -> tuple[Overload, ...]:
    return tuple(o for instruction, spelt in _index(family_name)[name] for o in instruction.overloads(spelt))


def overload_sets(name: str) -> Iterator[tuple[Overload, ...]]:
    """Yields the overloads of this name, in any letter case, one family at a time. No call fits two families."""
    name = name.lower()
    is_tile_name = name.startswith("t")
    for family_name in reversed(FAMILIES) if is_tile_name else FAMILIES:
        if name in _index(family_name):
            yield _overloads_in(family_name, name)


def overloads_named(name: str) -> tuple[Overload, ...]:
    return tuple(overload for overloads in overload_sets(name) for overload in overloads)


def is_instruction(name: str) -> bool:
    return next(overload_sets(name), None) is not None
