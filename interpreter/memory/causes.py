"""What the marks on a memory's bytes stand for: where undefined data was first read, and which stale state applied."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array

Note = tuple[int, str]  # a line, and what it has to do with a finding

APPROXIMATION = "this library call had a hand in them, and its last bits may differ from a chip's"


class Cause(NamedTuple):
    """What a mark on some bytes stands for."""

    first_read: Note | None = None  # where bytes that nothing wrote were first read
    stale: tuple[Note, ...] = ()  # the state left behind that wrote them, or kept them from being written


def distinct(marks: Array) -> list[int]:
    """Returns the marks that occur, in order. They are mostly all the same."""
    if not marks.size:
        return []
    least, most = int(marks.min()), int(marks.max())
    return [least] if least == most else np.flatnonzero(np.bincount(marks.ravel())).tolist()


class Causes:
    """Numbers the causes of a run. A mark is such a number, and 0 is no cause."""

    def __init__(self) -> None:
        self._causes = [Cause()]
        self._marks = {Cause(): 0}
        # Correct kernels run under partial masks all the time, and marked data is slow. So a first run makes no marks.
        self.marks_stale = True
        self.has_left_out_marks = False
        self.lacking_answers = 0  # of `notes`, since then

    def __getitem__(self, mark: int) -> Cause:
        return self._causes[mark]

    def mark(self, cause: Cause) -> int:
        if cause not in self._marks:
            self._marks[cause] = len(self._causes)
            self._causes.append(cause)
        return self._marks[cause]

    def with_stale(self, marks: Array | None, stale: tuple[Note, ...], shape: tuple[int, ...]) -> Array:
        """Returns marks that name the `stale` notes besides what `marks` name."""
        if marks is None:
            return np.broadcast_to(np.int32(self.mark(Cause(None, stale))), shape)
        changed = np.zeros(len(self._causes), np.int32)
        for mark in distinct(marks):
            changed[mark] = self.mark(Cause(self[mark].first_read, tuple(dict.fromkeys(stale + self[mark].stale))[:4]))
        return changed.take(marks)

    def notes(self, marks: Array | None, chosen: Array, line: int = 0) -> list[Note]:
        """Returns the notes that explain the chosen elements, for a finding at `line`."""
        self.lacking_answers += self.has_left_out_marks
        causes = [self[mark] for mark in np.unique(marks[chosen])[:8]] if marks is not None else []
        first_reads = [cause.first_read for cause in causes if cause.first_read and cause.first_read[0] != line]
        return first_reads + [note for cause in causes for note in cause.stale]
