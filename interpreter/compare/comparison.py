"""Which elements of two sides differ, and what a report says about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import U8, DType
from asc_isa.numerics import Array, as_unsigned, number_text
from assembler.support.progress import report_progress
from interpreter.compare.criteria import EXACT, AcceptanceRule, Criterion
from interpreter.compare.elements import CHUNK, Chosen, ComparedArray, Errors, Places
from interpreter.compare.statistics import Statistics, Worst

_FIRST_KEPT = 8


class Element(NamedTuple):
    value: int | float
    text: str
    bits: int | None  # None if it comes from rounded text


class Difference(NamedTuple):
    position: int
    actual: Element
    expected: Element


class Pattern(NamedTuple):
    """Something that is true of every wrong element."""

    name: str
    text: str


class Comparison:
    """Finds the wrong elements. Positions count from 0; `indices` are what the user calls them.

    The sides may be live memory, so one that is kept for a report must be `settled` first. Callers switch off NumPy's
    floating-point warnings.
    """

    def __init__(
        self,
        actual: ComparedArray,
        expected: ComparedArray,
        dtype: DType,
        criterion: Criterion,
        indices: range | None = None,
        shape: tuple[int, ...] | None = None,
    ) -> None:
        self.actual, self.expected = actual, expected
        self.dtype = U8 if dtype.packed else dtype
        self.rule = criterion.rule(dtype)
        self.size = len(actual.stored)
        self.indices = range(self.size) if indices is None else indices
        self.shape = shape if shape and prod(shape) == self.size else (self.size,)
        self.patterns: list[Pattern] = []
        self.skipped = Chosen()  # those for which a side has no value
        if actual.missing is not None or expected.missing is not None:
            for chunk, _, skipped in self._chunks():
                assert skipped is not None
                self.skipped.add(chunk.start, skipped)
        self.compared = self.size - self.skipped.count
        self._any_differ = False
        self.wrong = self._find_wrong(self.rule)
        self.objection = (self._any_differ and self.rule.objection(self)) or None
        self.passed = self.wrong.count <= self.rule.ratio * self.compared and not self.objection
        if self.objection and not self.wrong.count:  # no one element is at fault, so all that differ are
            self.wrong = self._find_wrong(EXACT)

    def errors(self, here: Places, there: Places | None = None) -> Errors:
        return Errors(self.actual, self.expected, self.dtype, here, there)

    def _chunks(self) -> Iterator[tuple[slice, Array, Array | None]]:
        """Yields each chunk, which of its compared elements differ in their bits, and which are not compared."""
        actual, expected = as_unsigned(self.actual.stored), as_unsigned(self.expected.stored)
        gaps = [side.missing for side in (self.actual, self.expected) if side.missing is not None]
        for start in range(0, self.size, CHUNK):
            chunk = slice(start, start + CHUNK)
            if start:
                report_progress("comparing", start, self.size)
            differs = actual[chunk] != expected[chunk]
            skipped = gaps[0][chunk] | gaps[-1][chunk] if gaps else None
            yield chunk, differs if skipped is None else differs & ~skipped, skipped

    def _find_wrong(self, rule: AcceptanceRule) -> Chosen:
        wrong = Chosen()
        for chunk, differs, _ in self._chunks():
            if count := np.count_nonzero(differs):
                self._any_differ = True
                if count > CHUNK // 4:
                    differs &= ~rule.accepts(self.errors(chunk))
                else:
                    suspects = np.flatnonzero(differs)
                    differs[suspects] = ~rule.accepts(self.errors(chunk.start + suspects))
                wrong.add(chunk.start, differs)
        return wrong

    def total(self, measure: Callable[[Errors], Array]) -> float:
        """Returns the sum, over all elements, of a measure that is 0 for equal ones."""
        suspects = (chunk.start + np.flatnonzero(differs) for chunk, differs, _ in self._chunks())
        return sum(float(measure(self.errors(places)).sum()) for places in suspects if len(places))

    @cached_property
    def statistics(self) -> Statistics:
        statistics = Statistics()
        for chunk, differs, skipped in self._chunks():
            any_differ = bool(differs.any())
            if any_differ or skipped is not None or not statistics.add_equal(self.actual.values(chunk, self.dtype)):
                statistics.add(self.errors(chunk), chunk.start, skipped, any_differ)
        return statistics

    @cached_property
    def first(self) -> list[Difference]:
        return [
            Difference(at, self._element(self.actual, at), self._element(self.expected, at))
            for at in self.wrong.head(_FIRST_KEPT).tolist()
        ]

    def _element(self, side: ComparedArray, at: int) -> Element:
        stored = side.stored[at : at + 1]
        value = side.values(slice(at, at + 1), self.dtype).item() if self.dtype.is_float else stored.item()
        if side.precision:
            return Element(value, side.precision.format(value), None)
        return Element(value, number_text(value, self.dtype), as_unsigned(stored).item())

    def settled(self, patterns: list[Pattern]) -> Comparison:
        """Works out all that a report needs, so that the sides may change."""
        self.patterns = patterns
        _ = self.first, self.statistics
        return self

    @property
    def mismatched(self) -> int:
        return self.wrong.count

    @property
    def first_index(self) -> int | None:
        return self.indices[self.wrong.first] if self.wrong.count else None

    def to_json(self) -> dict[str, Any]:
        """What a `mismatch` adds to the keys of a finding."""
        patterns = [{"name": pattern.name, "message": pattern.text} for pattern in self.patterns]
        counts = {"mismatched": self.mismatched, "first_index": self.first_index}
        return {**counts, "patterns": patterns, "statistics": self.figures()}

    def figures(self) -> dict[str, Any]:
        statistics = self.statistics

        def worst(of: Worst) -> dict[str, Any]:
            return {"error": of.error, "index": None if of.position is None else self.indices[of.position]}

        return {
            "dtype": str(self.dtype),
            "shape": list(self.shape),
            "compared": self.compared,
            "not_compared": self.skipped.count,
            "mismatched": self.mismatched,
            "worst_absolute": worst(statistics.absolute),
            "worst_relative": worst(statistics.relative),
            "worst_ulp": worst(statistics.ulps),
            "cosine": statistics.cosine,
            "nan": dict(zip(("actual", "expected"), statistics.nans)),
            "inf": dict(zip(("actual", "expected"), statistics.infinities)),
            "first": [
                {"index": self.indices[at], "actual": actual.value, "expected": expected.value}
                for at, actual, expected in self.first
            ],
        }
