"""Follows undefined bits, and values that stale state had a hand in, from a plan's reads to its writes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from asc_isa.numerics import Array, as_unsigned
from interpreter.memory.access import Access
from interpreter.memory.causes import Cause, Causes, Note, distinct
from interpreter.memory.cells import LINE, PLAN, author_of
from interpreter.plans.effects import Flow, Plan, ValueDependentFlow, all_bits

# Zero, NaN or -1, a large and a very negative float, and one near 1; then each read gets random bits of its own.
_FILLERS = (0x00, 0xFF, 0x7B, 0xF7, 0x3C)
_MOST_CAUSES_TOLD_APART = 6


class Taint(NamedTuple):
    """Which bits of a region's elements are undefined, and their marks. A field is None if it would be all zeros."""

    missing: Array | None = None  # the undefined bits
    marks: Array | None = None  # see `interpreter.memory.causes`


CLEAN = Taint()


def is_clean(taint: Taint) -> bool:
    return taint.missing is None and taint.marks is None


def scratched_by(access: Access, start: int, chosen: Array) -> Note | None:
    """Returns a note on the call whose `Plan.scratch` left the first chosen element undefined, if one did."""
    if not access.memory.has_scratch:
        return None
    which, stamps = access.memory.shadow.authors(access.offsets_of(start, chosen)[:1])
    stamp = stamps[which[0]]
    author = author_of(stamp[PLAN])
    is_scratch = author is not None and author.has_scratch
    return (stamp[LINE], "this call left it undefined, as scratch space or as padding") if is_scratch else None


def taint_of(access: Access, start: int, causes: Causes, line: int) -> Taint:
    """Returns the taint of a read. Undefined elements that nothing has read yet get a mark that names this line."""
    missing, marks = access.missing(start), access.marks(start)
    if missing is None:
        return Taint(None, marks)
    undefined = missing != 0
    marks = np.zeros(missing.shape, np.int32) if marks is None else marks
    for mark in distinct(marks[undefined]):
        if causes[mark].first_read is None:
            fresh = undefined & (marks == mark)
            note = scratched_by(access, start, fresh)
            note = note or (line, f"first read here: nothing had written {access.describe_lanes(start, fresh)}")
            marks[fresh] = causes.mark(Cause(note, causes[mark].stale))
    return Taint(missing, marks)


def defined_part(values: Array, taint: Taint) -> Array:
    """Returns the values with their undefined bits as zeros."""
    missing = taint.missing
    return values if missing is None else (values.view(missing.dtype) & ~missing).view(values.dtype)


class TaintSpreader:
    """Finds the output bits of one execution that depend on given input bits. `outputs` have their regions' shapes."""

    def __init__(self, plan: Plan, inputs: Sequence[Array], outputs: Sequence[Array]) -> None:
        self._plan = plan
        self.inputs = inputs
        self._outputs = [as_unsigned(output) for output in outputs]

    def __call__(self, bits: Sequence[Array | None]) -> list[Array]:
        plan = self._plan
        if plan.compute is None or not isinstance(plan.flow, Flow):
            given = [np.zeros_like(as_unsigned(values)) if b is None else b for values, b in zip(self.inputs, bits)]
            if isinstance(plan.flow, ValueDependentFlow):
                spread = listed(plan.flow.spread(self.inputs, given))
            else:
                spread = listed(plan.flow(*given)) if plan.compute and callable(plan.flow) else given
            return [np.broadcast_to(s, out.shape).astype(out.dtype) for s, out in zip(spread, self._outputs)]
        if plan.flow is Flow.LANES:
            lanes: Any = False
            for chosen in bits:
                lanes = lanes if chosen is None else lanes | (chosen != 0)
            return [all_bits(np.broadcast_to(lanes, output.shape), output.dtype) for output in self._outputs]
        changed = self._changed_by_fillers(bits)
        return changed if plan.flow is Flow.BITS else [all_bits(bits != 0, bits.dtype) for bits in changed]

    def reaches(self, bits: Sequence[Array | None], output: int, wanted: Array) -> bool:
        """Whether any of the `wanted` bits of one output depends on these."""
        if self._plan.compute is None or self._plan.flow not in (Flow.ELEMENTS, Flow.BITS):
            return bool((self(bits)[output] & wanted).any())
        return any((differences[output] & wanted).any() for differences in self._differences(bits))

    def _changed_by_fillers(self, bits: Sequence[Array | None]) -> list[Array]:
        changed = [np.zeros_like(output) for output in self._outputs]
        for differences in self._differences(bits):
            for so_far, difference in zip(changed, differences):
                so_far |= difference
        return changed

    def _differences(self, bits: Sequence[Array | None]) -> Iterator[list[Array]]:
        """Yields, for each filler, the bits of each output that it changes."""
        assert self._plan.compute is not None
        for attempt in range(len(_FILLERS) + 2):
            filled = [
                values if chosen is None else _filled(values, chosen, attempt, position)
                for position, (values, chosen) in enumerate(zip(self.inputs, bits))
            ]
            others = listed(self._plan.compute(*filled))
            yield [output ^ as_unsigned(np.asarray(other)) for output, other in zip(self._outputs, others)]


def listed(results: Any) -> Sequence[Any]:
    """Returns what a plan's function gave as a sequence, also if that was one bare array."""
    return results if isinstance(results, (tuple, list)) else (results,)


def _filled(values: Array, chosen: Array, attempt: int, position: int) -> Array:
    if attempt < len(_FILLERS):
        filler = np.frombuffer(bytes([_FILLERS[attempt]]) * values.itemsize, chosen.dtype)[0]
    else:
        count = np.arange(1, values.size + 1, dtype=np.uint64) + np.uint64(attempt * 7919 + position * 104729)
        mixed = count * np.uint64(0x9E3779B97F4A7C15)
        filler = (mixed ^ (mixed >> np.uint64(29))).astype(chosen.dtype).reshape(values.shape)
    return (as_unsigned(values) & ~chosen | filler & chosen).view(values.dtype)


def propagate(spread: TaintSpreader, taints: Sequence[Taint], causes: Causes) -> list[Taint]:
    """Returns the taints of a plan's outputs, given that some of its inputs are not clean."""
    present = sorted({mark for c in taints if c.marks is not None for mark in distinct(c.marks)} - {0})
    undefined = [mark for mark in present if causes[mark].first_read]
    missing: list[Any] = spread([c.missing for c in taints]) if undefined else []
    marks: list[Any] = [(bits != 0) * np.int32(undefined[0]) for bits in missing]
    stale_only = [mark for mark in present if not causes[mark].first_read]
    for mark in (undefined[1:] + stale_only)[:_MOST_CAUSES_TOLD_APART]:
        is_undefined = mark in undefined
        reached = spread([_marked_bits(c, mark, is_undefined, like) for c, like in zip(taints, spread.inputs)])
        marks = marks or [np.zeros(bits.shape, np.int32) for bits in reached]
        for position, bits in enumerate(reached):
            was_undefined = missing[position] != 0 if missing else False
            marks[position] = np.where((bits != 0) & (was_undefined == is_undefined), np.int32(mark), marks[position])
    return [
        Taint(_unless_zero(missing[position]) if missing else None, _unless_zero(marked))
        for position, marked in enumerate(marks)
    ]


def _marked_bits(taint: Taint, mark: int, is_undefined: bool, like: Array) -> Array | None:
    if taint.marks is None or (is_undefined and taint.missing is None):
        return None
    chosen = all_bits(taint.marks == mark, as_unsigned(like).dtype)
    return chosen & taint.missing if is_undefined else chosen


def _unless_zero(array: Array) -> Array | None:
    return array if np.count_nonzero(array) else None
