"""Reads the values that the program waits for from the live run, and spells what the trace must assume of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from asc_isa.dtypes import I64, DType
from asc_isa.enums import ConfigType
from asc_isa.params import ArrayType
from asc_isa.values import Pointer, Scalar
from ascsim.recording.lines.numbers import FLOAT_HOLES, HEX, WORD
from ascsim.recording.lines.templates import Piece, joined
from ascsim.recording.live.launch import Calls
from ascsim.recording.spelling.calls import CallLines
from ascsim.recording.spelling.holes import Hole, Numbers, element
from ascsim.recording.spelling.variants import Variant, Variants
from assembler.values.expr import Expr, Slots, constant
from assembler.values.scope import Scope


class Question:
    """What the calls of one variant wait for. `scope` has the live run's variables."""

    def __init__(self, variant: Variant, variants: Variants, scope: Scope) -> None:
        self.is_assumed = variant.lines.is_assumed
        self._variant = variant
        self._variants = variants
        self._wanted = [wanted for _, wanted in sorted(variant.lines.wanted.items())]
        self._readers: list[Expr] = []
        for variable, _, value in self._wanted:
            symbol = scope.find(variable.template) if variable else None
            self._readers.append(symbol.read((0, 0)) if symbol and symbol.read else constant(None, value))
        self._assuming: dict[tuple[Any, ...], Variant] = {}  # by the kinds of the values

    def answer(self, slots: Slots, batch: Calls) -> list[int]:
        """Returns whether the program may keep the answer for the same call, and then the values.

        If the trace must assume them, the batch's last call gets the assumption, and the values as further numbers.
        """
        values: list[Any] = []
        for reader, wanted in zip(self._readers, self._wanted):
            value = reader.evaluate(slots)
            values += value if isinstance(wanted.type, ArrayType) else [value]
        words = [I64.wrap(_bits(value)) for value in values]
        if self.is_assumed:
            kinds = tuple(map(_kind, values))
            if kinds not in self._assuming:
                self._assuming[kinds] = self._with_assumption(values, words)
            batch.variants[-1] = self._assuming[kinds].number
            batch.numbers.extend(words)
        return [self._variant.lines.is_pure, *words]

    def _with_assumption(self, values: list[Any], words: list[int]) -> Variant:
        variant, conditions, replaces_call = self._variant, [], False
        numbers = Numbers([*[0] * len(variant.fixed), *words])
        taken = [numbers.take() for _ in numbers.values][len(variant.fixed) :]
        for (left, type_, is_whole), value, number in zip(self._elements(), values, taken):
            if left is None:
                continue
            if is_whole and isinstance(value, int) and variant.lines.expression:
                left, replaces_call = variant.lines.expression, True
            if isinstance(value, Pointer):
                conditions.append(joined("addr(", left, Piece(f") == {HEX}", (Hole(number.at),))))
            elif isinstance(type_, ConfigType):
                conditions.append(joined(left, Piece(f".config == {WORD}", (Hole(number.at),))))
            elif isinstance(value, Scalar):
                conditions.append(_floats_equal(left, joined(f"({type_})", element(number, type_)), float(value)))
            else:
                is_number = isinstance(type_, DType) and type_.size == 8
                conditions.append(joined(left, " == ", element(number, type_ if is_number else I64)))
        saved = [
            *variant.lines.saved[: -1 if replaces_call else None],
            joined(".assume ", joined(*conditions, between=" && ")),
        ]
        return self._variants.add(variant.site, CallLines(saved), [None] * len(numbers.values))

    def _elements(self) -> Iterator[tuple[Piece | None, Any, bool]]:
        """Yields, for each word of the answer, what holds it, its type, and whether that is a whole variable."""
        for variable, type_, _ in self._wanted:
            if variable and isinstance(type_, ArrayType):
                yield from ((joined(variable, f"[{at}]"), type_.element, False) for at in range(type_.length or 0))
            else:
                yield variable, type_, True


def _bits(value: int | Scalar | Pointer) -> int:
    return value.bits if isinstance(value, Scalar) else value.address if isinstance(value, Pointer) else value


def _kind(value: Any) -> Any:
    """Returns what decides how an assumption about the value is spelt."""
    if not isinstance(value, Scalar):
        return None
    number = float(value)
    return (number != number, number == 0) if value.dtype in FLOAT_HOLES else value.bits


def _floats_equal(left: Piece, right: Piece, number: float) -> Piece:
    if number != number:
        return joined(left, " != ", left)
    return joined(left, " == ", right) if number else joined("1 / ", left, " == 1 / ", right)  # 0 has a sign
