"""Saves everything mutable that an object reaches, and later puts it back in place.

Nothing is cloned, so closures and queued calls still refer to the right objects, and no class needs to take part.
State must be held in attributes, closures, containers or arrays: an iterator cannot be put back.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from types import BuiltinMethodType, CellType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

import numpy as np

from asc_isa.numerics import Array

_PAGE = 1 << 18
_ZEROS = bytes(_PAGE)
_ATOMS = frozenset({int, float, bool, str, bytes, range, type(None)})
_UNSET = object()


class Snapshot:
    """Pages of arrays that are as in an `earlier` snapshot are shared with it."""

    def __init__(
        self,
        root: object,
        is_constant: Callable[[type], bool],
        left_out: Iterable[object] = (),
        earlier: Snapshot | None = None,
    ) -> None:
        self._saved: list[tuple[Callable[[Any, Any], None], Any, Any]] = []
        self._arrays: dict[int, tuple[Array, list[bytes]]] = {}
        seen, waiting = {id(thing) for thing in left_out}, [root]
        while waiting:
            thing = waiting.pop()
            if type(thing) in _ATOMS or id(thing) in seen or is_constant(type(thing)):
                continue
            seen.add(id(thing))
            if isinstance(thing, np.ndarray):
                self._save_array(thing, earlier)
            else:
                waiting += self._save(thing)

    def _save(self, thing: Any) -> Iterable[Any]:
        """Saves the contents of one object, and returns the objects that it refers to."""
        if isinstance(thing, (tuple, frozenset)):
            return thing
        if isinstance(thing, (list, deque, bytearray)):
            self._saved.append((_refill, thing, list(thing)))
            return thing
        if isinstance(thing, (dict, set)):
            self._saved.append((_update, thing, thing.copy()))
            return (*thing, *thing.values()) if isinstance(thing, dict) else thing
        if isinstance(thing, FunctionType):
            return thing.__defaults__, thing.__closure__
        if isinstance(thing, MethodType):
            return thing.__self__, thing.__func__
        if isinstance(thing, BuiltinMethodType):
            return (thing.__self__,)
        if isinstance(thing, partial):
            return thing.func, thing.args, thing.keywords
        if isinstance(thing, (type, ModuleType, np.ufunc)):
            return ()
        kind: Any = type(thing)
        fields = {name: _field(thing, name) for name in _field_names(kind)}
        self._saved.append((_set_fields, thing, fields))
        return *fields.values(), getattr(thing, "__dict__", None)

    def _save_array(self, array: Array, earlier: Snapshot | None) -> None:
        if not array.flags.writeable:
            return
        if array.nbytes < _PAGE or not array.flags.c_contiguous:
            self._saved.append((np.copyto, array, array.copy()))
            return
        parts = _pages_of(array)
        before = earlier._arrays[id(array)][1] if earlier and id(array) in earlier._arrays else [_ZEROS] * len(parts)
        pages = [old if (page := part.tobytes()) == old else page for part, old in zip(parts, before)]
        self._arrays[id(array)] = array, pages

    def restore(self) -> None:
        for put_back, thing, contents in self._saved:
            put_back(thing, contents)
        for array, pages in self._arrays.values():
            for part, page in zip(_pages_of(array), pages):
                if part.tobytes() != page:  # pages that were never written take no memory, and must stay so
                    part[:] = np.frombuffer(page, np.uint8)

    def blocks(self) -> dict[int, int]:
        """Returns the sizes of the memory that it holds, by identity, so that what is shared can be counted once."""
        small = sum(kept.nbytes if put_back is np.copyto else 200 + 8 * len(kept) for put_back, _, kept in self._saved)
        return {id(self): small, **{id(page): len(page) for _, pages in self._arrays.values() for page in pages}}


def _pages_of(array: Array) -> list[Array]:
    flat = array.reshape(-1).view(np.uint8)
    return [flat[start : start + _PAGE] for start in range(0, len(flat), _PAGE)]


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    """Returns the names of a class's fields that are not kept in `__dict__`."""
    if kind is CellType:
        return ("cell_contents",)
    with_slots = [vars(base) for base in kind.__mro__ if "__slots__" in vars(base)]
    return tuple(name for names in with_slots for name in names if isinstance(names[name], MemberDescriptorType))


def _field(thing: Any, name: str) -> Any:
    try:
        return getattr(thing, name)
    except (AttributeError, ValueError):  # an empty slot or cell
        return _UNSET


def _set_fields(thing: Any, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        if _field(thing, name) is value:
            continue
        if value is _UNSET:
            delattr(thing, name)
        else:
            setattr(thing, name, value)


def _refill(sequence: Any, items: list[Any]) -> None:
    sequence.clear()
    sequence.extend(items)


def _update(collection: Any, items: Any) -> None:
    collection.clear()
    collection.update(items)
