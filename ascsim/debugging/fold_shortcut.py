"""Follows the bytes of folds back through the execution log, with no replay.

Copies and lane-wise calls give their sources by position alone, and a fold shows no values on its way. The passes of an
accumulation ask the same question again and again, so each answer is worked out once.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import dropwhile
from typing import Any, NamedTuple

import numpy as np

from asc_isa.numerics import Array
from asc_isa.products import Space
from asc_isa.values import Pointer
from ascsim.debugging.chains import Fold, Link
from interpreter.engine.execute import BoundPlan
from interpreter.history.execution_log import ExecutionLog
from interpreter.memory.access import Access

_MOST_BYTES = 1 << 14  # that a fold may want of a memory that is written on the way
_MOST_ANSWERS = 2000

Offsets = frozenset[int]
# Takes a plan, the index and start of one of its writes, and bytes that this wrote. Returns their sources in each read,
# from its start, and the pointer to show them by; or None if that depends on data.
SourceFinder = Callable[[BoundPlan, int, int, Array], list[tuple[int, Pointer, Array]] | None]


class Wanted:
    """The bytes that one fold wants of one memory, through one pointer. A link's need a replay to be followed."""

    def __init__(self, fold: Fold | Link, pointer: Pointer) -> None:
        self.fold = fold
        self.pointer = pointer
        self.offsets: Offsets = frozenset()
        self.further = defaultdict[Offsets, list[int]](list)  # more of them, from each of these starts

    def size(self) -> int:
        return len(self.offsets) + sum(len(offsets) * len(starts) for offsets, starts in self.further.items())

    def all_offsets(self) -> Array:
        parts = [np.add.outer(starts, _array(offsets)).ravel() for offsets, starts in self.further.items()]
        joined = np.sort(np.concatenate([_array(self.offsets), *parts]))
        return joined[np.diff(joined, prepend=-1) != 0]


def _array(offsets: Offsets) -> Array:
    return np.fromiter(offsets, np.int64, len(offsets))


class _Answer(NamedTuple):
    left: Offsets  # of those that were wanted
    sources: list[tuple[int, Hashable, Pointer, Offsets, bool]]  # the read, its memory, and whether that is global


class _NeedsReplay(Exception):
    pass


class FoldShortcut:
    def __init__(self, log: ExecutionLog, find_sources: SourceFinder) -> None:
        self._log = log
        self._find_sources = find_sources
        self._answers: dict[tuple[BoundPlan | Access, int, int, Offsets], _Answer | None] = {}
        self._answers_left = _MOST_ANSWERS
        self._joined = cache(lambda offsets, more, start: offsets | {start + each for each in more})
        self._writes = cache(self._writes_of)
        self._wanted: dict[Hashable, dict[tuple[Fold | Link, Pointer], Wanted]] = {}

    @property
    def is_spent(self) -> bool:
        return self._answers_left < 0

    def follow(
        self, wanted: list[tuple[Hashable, Fold | Link, Pointer, Array]], last: int
    ) -> tuple[int, Iterator[tuple[Hashable, Wanted]]]:
        """Goes back from step `last`. Returns the step from which a replay must go on, and what is wanted there."""
        first = self._log.first_step
        while True:
            self._wanted = {}
            for key, fold, pointer, offsets in wanted:
                self._group(key, fold, pointer.at(0)).further[frozenset(offsets.tolist())].append(0)
            executions = Counter[tuple[Any, int]]()  # by line
            stop, is_whole = self._sweep(first, last, executions)
            if is_whole:
                break
            first = stop  # a part of that step has been followed, so start again and leave all of it out
        for (fold, line), count in executions.items():
            fold.executions += count
            fold.lines.add(line)
        groups = ((key, each) for key, known in self._wanted.items() for each in known.values())
        return min(stop, last), ((key, each) for key, each in groups if each.size() and isinstance(each.fold, Fold))

    def _group(self, key: Hashable, fold: Fold | Link, pointer: Pointer) -> Wanted:
        known = self._wanted.setdefault(key, {})
        return known.get((fold, pointer)) or known.setdefault((fold, pointer), Wanted(fold, pointer))

    def _sweep(self, first: int, last: int, executions: Counter[tuple[Any, int]]) -> tuple[int, bool]:
        """Returns the step that it has stopped at, and whether nothing of that step has been followed."""
        wanted, writes_of, take, followed_in = self._wanted, self._writes, self._take, -1
        for step, line, writer, starts in dropwhile(lambda entry: entry[0] > last, reversed(self._log.entries)):
            if step <= first:
                break
            found = []
            try:
                for key, index in writes_of(writer):
                    for each in wanted[key].values() if key in wanted else ():
                        if answer := take(each, writer, index, starts[index]):
                            found.append((each.fold, answer))
                            followed_in = step
            except _NeedsReplay:
                return step, followed_in != step
            for fold, answer in found:
                for read, key, pointer, offsets, is_global in answer.sources:
                    source = self._group(key, fold, pointer)
                    if is_global:
                        source.further[offsets].append(starts[read])
                    else:
                        source.offsets = self._joined(source.offsets, offsets, starts[read])
            for fold in dict(found):
                executions[fold, line] += 1
        return first, True

    def _writes_of(self, writer: BoundPlan | Access) -> list[tuple[Hashable, int]]:
        """Returns the memory of each write, and its index among the accesses. The last comes first."""
        if isinstance(writer, Access):
            return [(self._log.keys[writer.memory], 0)]
        indices = reversed(range(len(writer.reads), len(writer.accesses)))
        return [(self._log.keys[writer.accesses[index].memory], index) for index in indices]

    def _take(self, wanted: Wanted, writer: BoundPlan | Access, index: int, start: int) -> _Answer | None:
        """Removes the bytes that a write has written from the wanted ones, and returns their sources."""
        if wanted.further:
            if wanted.size() > _MOST_BYTES:
                raise _NeedsReplay
            wanted.offsets = frozenset(wanted.all_offsets().tolist())
            wanted.further.clear()
        if not wanted.offsets:
            return None
        question = writer, index, start, wanted.offsets
        try:
            answer = self._answers[question]
        except KeyError:
            answer = self._answers[question] = self._work_out(*question)
        if answer:
            if type(wanted.fold) is Link:
                raise _NeedsReplay
            wanted.offsets = answer.left
        return answer

    def _work_out(self, writer: BoundPlan | Access, index: int, start: int, wanted: Offsets) -> _Answer | None:
        touched = (writer if isinstance(writer, Access) else writer.accesses[index]).region.footprint
        if touched is None or max(wanted) < start + touched.low or start + touched.high <= min(wanted):
            return None
        offsets = np.sort(_array(wanted))
        hit = touched.covers(offsets - start)
        if not hit.any():
            return None
        self._answers_left -= 1
        if isinstance(writer, Access) or len(wanted) > _MOST_BYTES or self._answers_left < 0:
            raise _NeedsReplay
        found = self._find_sources(writer, index, start, offsets[hit])
        if found is None:
            raise _NeedsReplay
        sources = []
        for read, pointer, read_offsets in found:
            key, is_global = self._log.keys[writer.reads[read].memory], pointer.space is Space.GM
            sources.append((read, key, pointer.at(0), frozenset(read_offsets.tolist()), is_global))
        return _Answer(frozenset(offsets[~hit].tolist()), sources)
