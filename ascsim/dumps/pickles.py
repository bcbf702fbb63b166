"""Reads a pickle as plain data. Nothing that it names is imported or called: calls are only written down."""

from __future__ import annotations

import io
import mmap
import pickletools
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

_MAX_STEPS = 1_000_000
_LONGEST_NAME = 256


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


class Loaded(NamedTuple):
    value: Any
    end: int  # of the pickle
    references: list[Reference]  # also those in objects that were passed over


_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}


def load(data: bytes | mmap.mmap, start: int) -> Loaded:
    stream: Any = io.BytesIO(data) if isinstance(data, bytes) else data
    machine, offset = _Machine(), start
    try:
        stream.seek(start)
        for opcode, argument, _ in islice(pickletools.genops(stream), _MAX_STEPS):
            if opcode.name == "STOP":
                return Loaded(machine.stack.pop(), stream.tell(), machine.references)
            machine.step(opcode, argument)
            offset = stream.tell()
    except (LookupError, AttributeError, TypeError, ValueError, OverflowError):
        raise PickleError(f"is cut off or damaged at byte {offset}") from None
    raise PickleError(f"has more than {_MAX_STEPS} steps")


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self.references: list[Reference] = []
        self._marks: list[int] = []
        self._memo: dict[int, Any] = {}

    def step(self, opcode: pickletools.OpcodeInfo, argument: Any) -> None:
        name = opcode.name
        if name == "MARK":
            self._marks.append(len(self.stack))
        elif name.endswith("PUT") or name == "MEMOIZE":
            self._memo[len(self._memo) if argument is None else argument] = self.stack[-1]
        else:
            operands = self._operands(opcode)
            if opcode.stack_after:
                self.stack += [self._result(name, argument, operands)] * len(opcode.stack_after)

    def _operands(self, opcode: pickletools.OpcodeInfo) -> list[Any]:
        count, marked = len(opcode.stack_before), 0
        if pickletools.markobject in opcode.stack_before:
            count, marked = opcode.stack_before.index(pickletools.markobject), len(self.stack) - self._marks.pop()
        return [self.stack.pop() for _ in range(count + marked)][::-1]

    def _result(self, name: str, argument: Any, operands: list[Any]) -> Any:
        match name:
            case "GET" | "BINGET" | "LONG_BINGET":
                return self._memo[argument]
            case "EMPTY_TUPLE" | "TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
                return tuple(operands)
            case "EMPTY_LIST" | "LIST":
                return operands
            case "EMPTY_DICT" | "DICT":
                return Call("dict", (), list(zip(operands[::2], operands[1::2])))
            case "APPEND" | "APPENDS" if isinstance(operands[0], list):
                operands[0].extend(operands[1:])
            case "SETITEM" | "SETITEMS":
                operands[0].items.extend(zip(operands[1::2], operands[2::2]))
            case "GLOBAL" | "STACK_GLOBAL":
                return Name(".".join(part[:_LONGEST_NAME] for part in operands or argument.split(" ")))
            case "BINPERSID":
                self.references.append(Reference(operands[0]))
                return self.references[-1]
            case "REDUCE" | "NEWOBJ" | "NEWOBJ_EX" if isinstance(operands[0], Name) and type(operands[1]) is tuple:
                return Call(operands[0].text, operands[1])
            case "APPEND" | "APPENDS" | "ADDITEMS" | "BUILD" | "DUP" | "READONLY_BUFFER":
                pass  # what they add to an object, such as its attributes, is left out
            case _ if name in _CONSTANTS:
                return _CONSTANTS[name]
            case _:
                return Call("object") if operands or argument is None else argument
        return operands[0]
