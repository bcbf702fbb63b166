"""Names what the wrong elements have in common: where they lie, and what they hold.

A pattern is named only if it is true of every wrong element, and unlikely to be so by chance.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from math import isqrt, log2
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import BOOL
from asc_isa.numerics import Array, as_unsigned
from asc_isa.products import BLOCK
from interpreter.compare.comparison import Comparison, Pattern
from interpreter.compare.elements import ComparedArray, Errors

_SAMPLE = 1 << 16
_PROBES = 64
_FARTHEST_SHIFT = 1 << 20
_ODDS = 16  # a match must be this many bits less likely than chance, after all the candidates that were tried
_FRACTAL = 16


class Clues(NamedTuple):
    """What a replay knows about the elements, and two files do not."""

    core: str | None = None  # the one core to whose share the wrong elements belong
    never_written: bool = False
    write_size: int = 0  # how many elements one call wrote, if one line wrote the wrong ones
    passes: Sequence[tuple[int, ComparedArray]] = ()  # the expected side, so many passes later


def patterns_of(comparison: Comparison, clues: Clues | None = None) -> list[Pattern]:
    """Returns at most one pattern about where the wrong elements lie, and one about what they hold."""
    c, clues = comparison, clues or Clues()
    if not c.mismatched:
        return []
    where = Pattern("core", f"only the share of {clues.core} is wrong") if clues.core else _tail(c) or _blocks(c)
    if clues.never_written:
        what: Pattern | None = Pattern("never-written", "no call of the trace wrote the wrong elements")
    else:
        what = _zeros(c) or _other_pass(c, clues) or _one_ulp(c) or _layout(c)
        what = what or _shift(c, clues) or _shift(_mirrored(c), clues) or _constant(c)
    return [pattern for pattern in (where, what) if pattern]


def _mirrored(c: Comparison) -> Comparison:
    """Returns the comparison with its sides swapped, in case it is the expected side that came from a faulty run."""
    mirror = copy(c)
    mirror.actual, mirror.expected = c.expected, c.actual
    return mirror


def _elements(count: int) -> str:
    return "1 element" if count == 1 else f"{count:,} elements"


def _all_wrong(c: Comparison, holds: Callable[[Array], Array]) -> bool:
    return bool(holds(c.wrong.head(_PROBES)).all()) and all(holds(places).all() for places in c.wrong)


def _fills(c: Comparison, count: int) -> bool:
    """Whether the wrong elements are about all of `count`. Some of those may be right by chance."""
    return c.mismatched >= count * (0.75 if c.mismatched < 32 else 0.5)


def _tail(c: Comparison) -> Pattern | None:
    length = c.size - c.wrong.first
    if 2 * length > c.size or c.size < 8 or c.size - 1 - c.wrong.last > length // 8 or not _fills(c, length):
        return None
    return Pattern("tail", f"only the tail is wrong: the last {_elements(length)} ({length * c.dtype.size:,} bytes)")


def _blocks(c: Comparison) -> Pattern | None:
    """Returns a pattern if the wrong elements are the same stretch of every period."""
    places = c.wrong.head(_SAMPLE)
    gaps = np.diff(places)
    breaks = np.flatnonzero(gaps > max(1, gaps.max(initial=0) // 2))
    if not len(breaks):
        return None
    starts, ends = places[np.r_[0, breaks + 1]], places[np.r_[breaks, -1]]
    for period in dict.fromkeys(int(np.median(np.diff(edges))) for edges in (starts, ends)):
        passed = np.arange(len(starts)) * period
        offset = int((starts - passed).min())
        width = int((ends - passed).max()) + 1 - offset
        if not (0 <= offset < period and width < period and c.size - c.wrong.last <= period):
            continue
        at_edges = np.mean(starts - passed == offset), np.mean(ends - passed == offset + width - 1)
        if min(at_edges) < 0.4:  # a stray element has widened the stretch
            continue
        is_block = period % width == 0 and offset % width == 0 and width > 1
        periods, rest = divmod(c.size - offset, period)
        if (len(starts) < 3 and not (is_block and width >= 8)) or not _fills(c, periods * width + min(rest, width)):
            continue
        if not all(((places - offset) % period < width).all() for places in c.wrong):
            continue
        if period == c.shape[-1] and offset + width == period:
            return Pattern("tail", f"only the tail of each row is wrong: its last {_elements(width)}")
        stretch = f"{_elements(width)} in every {period:,}, from [{c.indices[offset]}]"
        blocks = f"one block in {period // width:,} is wrong" if is_block else "the wrong elements are periodic"
        return Pattern("blocks", f"{blocks}: {stretch}")
    return None


def _holds_only(c: Comparison, side: ComparedArray, value: float) -> bool:
    def holds(places: Array) -> Array:
        values = side.values(places, c.dtype) if c.dtype.is_float else side.stored[places]
        return np.isnan(values) if value != value else values == value

    return _all_wrong(c, holds)


def _zeros(c: Comparison) -> Pattern | None:
    sides = [side for side in (c.actual, c.expected) if c.dtype is not BOOL and _holds_only(c, side, 0)]
    if len(sides) == 2:
        return Pattern("signed-zero", "only the signs of zeros differ")
    return Pattern("zeros", f"`{sides[0].label}` is 0 in every wrong element") if sides and c.mismatched > 1 else None


def _constant(c: Comparison) -> Pattern | None:
    firsts = zip((c.actual, c.expected), c.first[0][1:]) if c.mismatched >= 4 else ()
    held = [(side, first) for side, first in firsts if _holds_only(c, side, first.value)]
    if len(held) != 1:
        return None
    return Pattern("constant", f"`{held[0][0].label}` is {held[0][1].text} in every wrong element")


def _one_ulp(c: Comparison) -> Pattern | None:
    def is_near(places: Array) -> Array:
        errors = c.errors(places)
        return errors.finite & (errors.ulps <= 1)

    if not c.dtype.is_float or not _all_wrong(c, is_near):
        return None
    shown = ", as far as the text shows" if c.actual.precision or c.expected.precision else ""
    return Pattern("ulp", f"every wrong element is within 1 ULP{shown}")


def _matches(c: Comparison, here: Array, there: Array, expected: ComparedArray | None = None) -> Array:
    expected = expected or c.expected
    matches = c.rule.accepts(Errors(c.actual, expected, c.dtype, here, there))
    return matches if expected.missing is None else matches & ~expected.missing[there]


def _other_pass(c: Comparison, clues: Clues) -> Pattern | None:
    if c.mismatched < 4:
        return None
    for distance, side in clues.passes:
        if len(side.stored) > c.wrong.last and all(_matches(c, places, places, side).all() for places in c.wrong):
            return _pass(c, distance)
    return None


def _pass(c: Comparison, distance: int, detail: str = "") -> Pattern:
    which = {-1: "the previous pass", 1: "the next pass"}.get(distance)
    which = which or f"{abs(distance)} passes {'earlier' if distance < 0 else 'later'}"
    return Pattern("pass", f"`{c.actual.label}` holds the data of {which}{detail}")


def _spread(places: Array, count: int = _PROBES) -> Array:
    return places[np.unique(np.linspace(0, len(places) - 1, count).astype(np.intp))] if len(places) else places


def _is_telling(c: Comparison, places: Array, candidates: int) -> bool:
    """Whether it would be a rare accident for the actual elements at these places to match others of the expected."""
    _, distinct = np.unique(as_unsigned(c.actual.stored[places]), return_index=True)
    others = np.arange(min(c.size, 512), dtype=np.int64) * 2654435761 % c.size
    shares = [_matches(c, np.full(len(others), at), others).mean() for at in _spread(places[distinct], 24)]
    return sum(-log2(max(share, 1 / len(others))) for share in shares) >= _ODDS + log2(candidates)


def _shift(c: Comparison, clues: Clues) -> Pattern | None:
    probes = _spread(c.wrong.head(_SAMPLE))
    shifts = np.zeros(0, np.intp)
    for probe in np.unique(probes[[len(probes) // 4, len(probes) * 3 // 4]]):
        near = np.arange(max(0, probe - _FARTHEST_SHIFT), min(c.size, probe + _FARTHEST_SHIFT))
        found = probe - near[_matches(c, np.full(len(near), probe), near)]
        shifts = np.union1d(shifts, found[np.argsort(np.abs(found))[:4096]])

    def inside(sources: Array) -> Array:
        return (sources >= 0) & (sources < c.size)

    def fits(places: Array, sources: Array) -> Array:
        """Returns which elements equal their sources. What is shifted in at an edge may be anything."""
        return _matches(c, places, sources.clip(0, c.size - 1)) | ~inside(sources)

    for probe in probes:
        shifts = shifts[fits(np.full(len(shifts), probe), probe - shifts)] if len(shifts) else shifts
    for shift in sorted(shifts[shifts != 0].tolist(), key=abs)[:4]:
        if not _is_telling(c, probes[inside(probes - shift)], min(c.size, 2 * _FARTHEST_SHIFT)):
            continue
        if not all(fits(places, places - shift).all() for places in c.wrong):
            continue
        edge = sum(int(np.count_nonzero(~inside(places - shift))) for places in c.wrong)
        # A shift brings in a whole edge. A ramp that is off by a constant only looks shifted.
        if edge and (2 * edge > c.mismatched or 2 * edge < abs(shift) or _is_offset(c, probes)):
            continue
        distance = f"{_elements(abs(shift))} ({abs(shift) * c.dtype.size:,} bytes)"
        if clues.write_size > 1 and abs(shift) in (clues.write_size, 2 * clues.write_size):
            return _pass(c, -shift // clues.write_size, f", from {distance} away")
        source = f"{c.actual.label}[i] is {c.expected.label}[i {'-' if shift > 0 else '+'} {abs(shift)}]"
        exception = f", but for {edge:,} at the edge" if edge else ""
        return Pattern("shifted", f"shifted by {distance}: {source}{exception}")
    return None


def _is_offset(c: Comparison, probes: Array) -> bool:
    errors = c.errors(np.r_[probes, c.wrong.last])
    offsets = errors.actual - errors.expected
    return bool(np.allclose(offsets, offsets[0], rtol=1e-3, atol=0))


class _Swap(NamedTuple):
    """Matrices of `rows` by `cols` units, of `unit` elements each, that are stored column by column."""

    rows: int
    cols: int
    unit: int
    pattern: Pattern

    def sources(self, places: Array) -> Array:
        matrix = self.rows * self.cols * self.unit
        col, row = np.divmod(places % matrix // self.unit, self.rows)
        return places // matrix * matrix + (row * self.cols + col) * self.unit + places % self.unit


def _swaps(c: Comparison) -> Iterator[_Swap]:
    low = np.flatnonzero(c.size % np.arange(1, isqrt(c.size) + 1) == 0) + 1
    matrices = [(rows, c.size // rows) for rows in np.union1d(low, c.size // low).tolist()]
    stated = [(c.shape[-2], c.shape[-1]), (c.shape[-1], c.shape[-2])] if len(c.shape) > 1 else []
    fractals = [(_FRACTAL, _FRACTAL)] if c.size % _FRACTAL**2 == 0 else []
    actual, expected = c.actual.label, c.expected.label
    for rows, cols in dict.fromkeys(stated + matrices + fractals):
        form = f"{'a' if rows * cols == c.size else 'each'} {rows} x {cols} matrix"
        if min(rows, cols) > 1:
            yield _Swap(rows, cols, 1, Pattern("transposed", f"`{actual}` is `{expected}` transposed, as {form}"))
        for unit in dict.fromkeys([BLOCK // c.dtype.size, _FRACTAL]):
            if rows % _FRACTAL == 0 and cols % unit == 0 and cols > unit:
                order = f"in NZ order, as {form} in fractals of {_FRACTAL} x {unit}"
                yield _Swap(rows, cols // unit, unit, Pattern("nz", f"`{actual}` is `{expected}` {order}"))
                yield _Swap(cols // unit, rows, unit, Pattern("nz", f"`{expected}` is `{actual}` {order}"))


def _layout(c: Comparison) -> Pattern | None:
    probes, swaps = _spread(c.wrong.head(_SAMPLE)), list(_swaps(c))
    for swap in swaps:
        if not (_matches(c, probes, swap.sources(probes)).all() and _is_telling(c, probes, len(swaps))):
            continue
        everywhere = (np.arange(start, min(c.size, start + _SAMPLE)) for start in range(0, c.size, _SAMPLE))
        known = (p if c.actual.missing is None else p[~c.actual.missing[p]] for p in everywhere)
        if all(_matches(c, places, swap.sources(places)).all() for places in known):
            return swap.pattern
    return None
