"""The passes in which a rolled line runs, and how a number that it has in each of them follows from the counters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from math import prod

import numpy as np

from asc_isa.dtypes import I32, I64, U64, DType
from asc_isa.numerics import Array
from ascsim.recording.lines.numbers import FLOAT_TYPES, PLAIN, WORD, Sum, Terms, spelt_number, terms_of
from ascsim.recording.lines.tables import Tables

_LARGEST_SUM = 1 << 29  # so that no part of one overflows an int32_t
_MOST_COMPARED = 8  # earlier columns, of which a new one may be a multiple

Counters = Sequence[tuple[str, Array]]  # each name, outermost first, with its values


class NeedsTable(Exception):
    """A number follows no rule, and there are no tables."""


class Columns:
    """Puts numbers into tables. A column has a number for each value of its index."""

    def __init__(self, tables: Tables | None) -> None:
        self._tables = tables
        self._latest: dict[tuple[Sum, int, DType | None], list[tuple[Array, str]]] = {}

    def lookup(self, values: Array, index: Sum, hole: str, name: str) -> Sum:
        """An address mostly is a multiple of a value that was loaded, and then needs no column of its own."""
        if self._tables is None:
            raise NeedsTable
        float_type = FLOAT_TYPES.get(hole)
        latest = self._latest.setdefault((index, len(values), float_type or (U64 if hole == WORD else None)), [])
        for earlier, element in latest[-_MOST_COMPARED:]:
            if np.array_equal(earlier, values):
                return 0, ((1, element),)
            if not float_type and (found := _as_multiple(values, earlier)):
                return found[0], ((found[1], element),)
        fits_int32 = I32.low <= values.min() and values.max() <= I32.high and not (hole == WORD and values.min() < 0)
        dtype = float_type or (I32 if fits_int32 else U64 if hole == WORD else I64)
        table, data = self._tables[name, dtype], values.astype(f"<i{dtype.size}").tobytes()
        start = table.add(data, hash(data))
        element = f"{table.name}[{spelt_number(PLAIN, (index[0] + start, index[1]))}]"
        latest.append((values, element))
        return 0, ((1, element),)


def is_small(values: Array) -> bool:
    return bool(values.min(initial=0) > -_LARGEST_SUM and values.max(initial=0) < _LARGEST_SUM)


def _as_multiple(values: Array, of: Array) -> tuple[int, int] | None:
    """Returns the constant and the factor, if there are any."""
    other = int((of != of[0]).argmax())
    factor, rest = divmod(int(values[other]) - int(values[0]), int(of[other]) - int(of[0]))
    constant = int(values[0]) - factor * int(of[0])
    if rest or not factor or abs(constant) >= _LARGEST_SUM or not (is_small(values) and is_small(of)):
        return None
    return (constant, factor) if np.array_equal(values, of * factor + constant) else None


class Passes:
    """They form an array, in the order in which they run on each core.

    Its first axis goes over the cores, and over all enclosing loops up to the last branch or loop of uneven length.
    Each further axis is a loop within those.
    """

    def __init__(
        self, columns: Columns, shape: tuple[int, ...], counters: Counters, names: Sequence[str], row: Callable[[], Sum]
    ) -> None:
        self.shape = shape
        self._columns = columns
        self._counters = counters  # along the first axis
        self._names = names  # of the other axes' counters
        self._row = cache(row)  # the index along the first axis

    @staticmethod
    def of_cores(columns: Columns, count: int = 1, counters: Counters = ()) -> Passes:
        """`counters` must tell the cores apart."""
        passes: Passes = Passes(columns, (count,), counters, (), lambda: passes.sum_of(np.arange(count)))
        return passes

    def in_loop(self, name: str, count: int) -> Passes:
        return Passes(self._columns, (*self.shape, count), self._counters, (*self._names, name), self._row)

    def in_uneven_loop(self, name: str, counts: Array, first: Callable[[], Sum]) -> Passes:
        """`first` says how many passes the loop has had before."""
        firsts = np.cumsum(counts) - counts
        counters = [(each, values.repeat(counts)) for each, values in self._flat_counters]
        counters.append((name, np.arange(counts.sum()) - firsts.repeat(counts)))

        def row() -> Sum:
            constant, terms = first()
            return constant, (*terms, (1, name))

        return Passes(self._columns, (int(counts.sum()),), counters, (), row)

    def in_branch(self, is_taken: Array, ranks: Callable[[], Sum]) -> Passes:
        """`ranks` says, of each pass that takes the branch, how many have done so before."""
        counters = [(name, values[is_taken]) for name, values in self._flat_counters]
        return Passes(self._columns, (int(is_taken.sum()),), counters, (), ranks)

    @cached_property
    def _flat_counters(self) -> Counters:
        rows, *inner = np.indices(self.shape).reshape(len(self.shape), -1)
        return [*((name, values[rows]) for name, values in self._counters), *zip(self._names, inner)]

    def sum_of(self, values: Array, hole: str = PLAIN, name: str = "values") -> Sum:
        """Returns what has these values, one in each pass. What the counters do not explain goes into a table."""
        values = values.reshape(self.shape)
        may_grow = hole not in FLOAT_TYPES and is_small(values)
        terms: Terms = ()
        for axis in reversed(range(1, len(self.shape))):
            first, size = values.take([0], axis), self.shape[axis]
            step = (
                int(values.flat[prod(values.shape[axis + 1 :])]) - int(values.flat[0]) if size > 1 and may_grow else 0
            )
            if (values == first + step * np.arange(size).reshape(-1, *[1] * (values.ndim - axis - 1))).all():
                values, terms = first, terms_of((step, self._names[axis - 1])) + terms
        constant, rows = 0, values.reshape(len(values), -1)
        if (rows == rows[0]).all():
            values = values[:1]
        elif may_grow:
            growth = rows[:, 0] - rows[0, 0]
            if (found := self._from_counters(growth)) and (rows == rows[0] + growth[:, None]).all():
                values, constant, terms = values[:1], found[0], found[1] + terms
        if values.size == 1:
            return constant + int(values.flat[0]), terms
        further, element = self._columns.lookup(values.ravel(), self._index(values.shape), hole, name)
        return constant + further, terms + element

    def _index(self, shape: tuple[int, ...]) -> Sum:
        """Returns the index into an array that has all of each axis, or else one element."""
        strides = [prod(shape[axis + 1 :]) if size > 1 else 0 for axis, size in enumerate(shape)]
        constant, terms = self._row() if strides[0] else (0, ())
        outer = tuple((strides[0] * factor, name) for factor, name in terms)
        return strides[0] * constant, outer + terms_of(*zip(strides[1:], self._names))

    @cached_property
    def _probes(self) -> list[int | None]:
        """For each counter, a row after which it is the outermost one to change."""
        probes, outer_stay = [], np.ones(self.shape[0] - 1, bool)
        for _, values in self._counters:
            changes = outer_stay & (values[1:] != values[:-1])
            probes.append(int(changes.argmax()) if changes.any() else None)
            outer_stay &= ~changes
        return probes

    def _from_counters(self, values: Array) -> Sum | None:
        """Returns the sum of the first axis's counters that has these values, if there is one."""
        rest, terms, largest = values, list[tuple[int, str]](), 0
        for (name, counter), at in zip(reversed(self._counters), reversed(self._probes)):
            if at is not None and (factor := int(rest[at + 1] - rest[at]) // int(counter[at + 1] - counter[at])):
                largest += abs(factor) * int(counter.max())
                if largest >= _LARGEST_SUM:
                    return None
                rest = rest - factor * counter
                terms.insert(0, (factor, name))
        return (int(rest[0]), tuple(terms)) if (rest == rest[0]).all() else None
