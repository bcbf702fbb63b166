"""Reads a pickle as plain data. Nothing that it names is imported or called: calls are only written down."""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ascsim.dumps.model import shown

_MAX_STEPS = 1_000_000


class PickleError(Exception):
    pass


@dataclass(eq=False)
class Name:
    """A function or class, such as `torch.FloatStorage`."""

    text: str


@dataclass(eq=False)
class Call:
    """The result of a call, or a dict. Keys are never hashed, since a pickle can make that take for ever."""

    function: str
    arguments: tuple[Any, ...] = ()
    items: list[tuple[Any, Any]] = field(default_factory=list)


@dataclass(eq=False)
class Reference:
    """A persistent id: something that is stored outside the pickle."""

    key: Any


_CONSTANTS = {b"N": None, b"\x88": True, b"\x89": False, b")": ()}
_NUMBERS = {b"K": "<B", b"M": "<H", b"J": "<i", b"G": ">d"}
_SHORT_TUPLES = {b"\x85": 1, b"\x86": 2, b"\x87": 3}
# The opcodes below map to the format of the length or the memo key that follows them.
_STRINGS = {b"X": "<I", b"\x8c": "<B", b"T": "<I", b"U": "<B", b"B": "<I", b"C": "<B"}
_PUTS = {b"q": "<B", b"r": "<I"}
_GETS = {b"h": "<B", b"j": "<I"}
_IGNORED = {b"\x80": "<B", b"\x95": "<Q"}  # the protocol and frames


def load(data: Any, start: int, allowed: Callable[[str], bool]) -> tuple[Any, int]:
    """The object in the pickle at `start`, and where the pickle ends. It may use only names that are `allowed`."""
    machine = _Machine(data, start, allowed)
    for _ in range(_MAX_STEPS):
        offset = machine.offset
        try:
            opcode = machine.take(1)
            if opcode == b".":
                return machine.stack.pop(), machine.offset
            machine.step(opcode)
        except (LookupError, AttributeError, TypeError, ValueError):
            raise PickleError(f"is cut off or damaged at byte {offset}") from None
    raise PickleError(f"has more than {_MAX_STEPS} steps")


class _Machine:
    def __init__(self, data: Any, offset: int, allowed: Callable[[str], bool]) -> None:
        self.data = data
        self.offset = offset
        self.allowed = allowed
        self.stack: list[Any] = []
        self.marks: list[int] = []
        self.memo: dict[int, Any] = {}

    def take(self, count: int) -> bytes:
        if self.offset + count > len(self.data):
            raise IndexError
        self.offset += count
        return self.data[self.offset - count : self.offset]

    def number(self, layout: str) -> Any:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))[0]

    def line(self) -> str:
        return self.take(self.data[self.offset : self.offset + 256].index(b"\n") + 1)[:-1].decode()

    def pop(self, count: int) -> list[Any]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def pop_to_mark(self) -> list[Any]:
        return self.pop(len(self.stack) - self.marks.pop())

    def name(self, module: object, name: object) -> Name:
        if not (isinstance(module, str) and isinstance(name, str)):
            raise TypeError
        text = f"{module[:256]}.{name[:256]}"
        if not self.allowed(text):
            raise PickleError(f"would run {shown(text)} (byte {self.offset}), and pickled code is never run")
        return Name(text)

    def step(self, opcode: bytes) -> None:
        stack = self.stack
        if opcode in _PUTS:
            self.memo[self.number(_PUTS[opcode])] = stack[-1]
        elif opcode == b"\x94":  # MEMOIZE
            self.memo[len(self.memo)] = stack[-1]
        elif opcode in _IGNORED:
            self.number(_IGNORED[opcode])
        elif opcode == b"(":  # MARK
            self.marks.append(len(stack))
        elif opcode in b"ae":  # APPEND, APPENDS
            items = self.pop(1) if opcode == b"a" else self.pop_to_mark()
            stack[-1].extend(items)
        elif opcode in b"su":  # SETITEM, SETITEMS
            items = self.pop(2) if opcode == b"s" else self.pop_to_mark()
            stack[-1].items.extend(zip(items[::2], items[1::2]))
        elif opcode == b"b":  # BUILD sets attributes, such as the version table of a state dict
            stack.pop()
        else:
            stack.append(self.value(opcode))

    def value(self, opcode: bytes) -> Any:
        if opcode in _GETS:
            return self.memo[self.number(_GETS[opcode])]
        if opcode in _NUMBERS:
            return self.number(_NUMBERS[opcode])
        if opcode in _STRINGS:
            return self.take(self.number(_STRINGS[opcode])).decode(errors="replace")
        if opcode in _CONSTANTS:
            return _CONSTANTS[opcode]
        if opcode in _SHORT_TUPLES:
            return tuple(self.pop(_SHORT_TUPLES[opcode]))
        match opcode:
            case b"\x8a":  # LONG1
                return int.from_bytes(self.take(self.number("<B")), "little", signed=True)
            case b"t":  # TUPLE
                return tuple(self.pop_to_mark())
            case b"]":  # EMPTY_LIST
                return []
            case b"}":  # EMPTY_DICT
                return Call("dict")
            case b"c":  # GLOBAL
                return self.name(self.line(), self.line())
            case b"\x93":  # STACK_GLOBAL
                return self.name(*self.pop(2))
            case b"Q":  # BINPERSID
                return Reference(self.stack.pop())
            case b"R":  # REDUCE
                function, arguments = self.pop(2)
                if not isinstance(arguments, tuple):
                    raise TypeError
                return Call(function.text, arguments)
        raise PickleError(f"has opcode {opcode[0]:#04x} at byte {self.offset - 1}, which tensors do not need")
