"""Reads the values that the program waits for from the live run, and spells what the trace must assume of them."""

from __future__ import annotations

from typing import Any, NamedTuple

from asc_isa.dtypes import DType
from asc_isa.enums import ConfigType
from asc_isa.params import ArrayType
from asc_isa.values import Pointer, Scalar
from ascsim.recording.lines.templates import HEX, PLAIN, Piece, joined
from ascsim.recording.spelling.speller import decimal
from ascsim.recording.spelling.steps import Step
from interpreter.chip.core import Core


class Answer(NamedTuple):
    words: list[int]  # whether the program may keep it for the same call, then the values
    assumption: Piece | None
    replaces_call: bool  # the assumption holds the call itself


def answer_to(step: Step, core: Core) -> Answer:
    lines, words, conditions, replaces_call = step.lines, [int(step.lines.is_pure)], [], False
    for _, (variable, type_, constant) in sorted(lines.wanted.items()):
        if variable is None:
            words.append(constant)
            continue
        symbol = core.program.scope.find(variable.template)
        assert symbol is not None and symbol.read is not None
        value = symbol.read((0, 0)).evaluate(core.slots)
        if isinstance(type_, ArrayType):
            words += map(_bits, value)
            conditions += [_equal(joined(variable, f"[{at}]"), type_.element, v) for at, v in enumerate(value)]
            continue
        words.append(_bits(value))
        if lines.is_assumed and isinstance(value, int) and (expression := step.expression):
            variable, replaces_call = expression, True
        conditions.append(_equal(variable, type_, value))
    assumption = joined(".assume ", joined(*conditions, between=" && ")) if lines.is_assumed else None
    return Answer(words, assumption, replaces_call)


def _bits(value: int | Scalar | Pointer) -> int:
    return value.bits if isinstance(value, Scalar) else value.address if isinstance(value, Pointer) else value


def _equal(left: Piece, type_: Any, value: Any) -> Piece:
    if isinstance(value, Pointer):
        return joined("addr(", left, Piece(f") == {HEX}", (value.address,)))
    if isinstance(type_, ConfigType):
        return joined(left, Piece(f".config == {HEX}", (value,)))
    if not (isinstance(type_, DType) and type_.is_float):
        return joined(left, Piece(f" == {HEX if value >> 24 > 0 else PLAIN}", (value,)))
    number, literal = float(value), f"({type_}){decimal(value.bits, type_)}"
    if number != number:
        return joined(left, " != ", left)
    return joined(left, f" == {literal}") if number else joined("1 / ", left, f" == 1 / {literal}")  # 0 has a sign
