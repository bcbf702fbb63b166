"""Reads a call's shape, as runtime/calls.cpp describes it, into operands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from asc_isa import registry
from asc_isa.dtypes import SPELLINGS, U32, DType
from asc_isa.enums import CONFIGS, EnumType
from ascsim.recording.spelling import operands, tile_operands
from ascsim.recording.spelling.holes import Number, Numbers
from ascsim.recording.spelling.operands import Operand
from ascsim.recording.spelling.speller import Speller


class SentCall(NamedTuple):
    site: int
    name: str
    wants_result: bool  # a scalar
    operands: list[Operand]
    answers: int  # how many new values of its operands the program waits for


@cache
def _enum_named(name: str) -> EnumType:
    if name.lower() in registry.ENUMS:
        return registry.ENUMS[name.lower()]
    from asc_isa.builtins.registry import enums

    return next(enum for enum in enums() if enum.name == name)


class ShapeReader:
    def __init__(self, speller: Speller, fields: Sequence[str], numbers: Numbers) -> None:
        self.speller = speller
        self.fields: Iterator[str] = iter(fields)
        self._numbers = numbers
        self._answers = 0

    def call(self) -> SentCall:
        site, name, wants_result = int(next(self.fields)), next(self.fields), next(self.fields) == "1"
        given = [self._operand(kind) for kind in self.fields]
        return SentCall(site, name, wants_result, given, self._answers)

    def address(self, dtype: DType, is_offset_fixed: bool = False) -> operands.Address:
        target = self.speller.target(next(self.fields), dtype)
        offset = Number(int(next(self.fields))) if is_offset_fixed else self._numbers.take()
        return operands.Address(dtype, target, offset)

    def _operand(self, kind: str) -> Operand:
        if kind not in ("option", "result", "updated"):
            return self._plain(kind)
        option = next(self.fields) if kind == "option" else None
        operand = self._operand(next(self.fields))
        if kind == "updated":
            operand.answer, self._answers = self._answers, self._answers + 1
        elif kind == "result":
            operand.is_result = True
        else:
            operand.option = option
        return operand

    def _plain(self, kind: str) -> Operand:
        word, numbers = next(self.fields), self._numbers
        match kind:
            case "number":
                return operands.Scalar(SPELLINGS[word], numbers.take())
            case "enum":
                return operands.Enumerator(_enum_named(word), numbers.take())
            case "member":
                return operands.Member(word)
            case "config":
                return operands.Config(CONFIGS[word], numbers.take())
            case "pointer":
                return self.address(SPELLINGS[word])
            case "register":
                return operands.InRegister(self.speller, int(next(self.fields)), word)
            case "type":
                return operands.TypeName(SPELLINGS[word])
            case "passes":
                return operands.Items([operands.Scalar(U32, numbers.take()) for _ in range(int(word))])
            case "list":
                items = [self._operand(next(self.fields)) for _ in range(int(word))]
                return operands.Items(items, answer=items[0].answer if items else None)
        return tile_operands.READERS[kind](self, word)
