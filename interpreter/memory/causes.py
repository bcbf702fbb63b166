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


class Causes:
    """Numbers the causes of a run. A mark is such a number, and 0 is no cause."""

    def __init__(self) -> None:
        self._causes = [Cause()]
        self._marks = {Cause(): 0}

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
        distinct, inverse = np.unique(marks, return_inverse=True)
        changed = [
            self.mark(Cause(self[m].first_read, tuple(dict.fromkeys(stale + self[m].stale))[:4])) for m in distinct
        ]
        return np.array(changed, np.int32)[inverse].reshape(marks.shape)

    def notes(self, marks: Array | None, chosen: Array, line: int = 0) -> list[Note]:
        """Returns the notes that explain the chosen elements, for a finding at `line`."""
        causes = [self[mark] for mark in np.unique(marks[chosen])[:8]] if marks is not None else []
        first_reads = [cause.first_read for cause in causes if cause.first_read and cause.first_read[0] != line]
        return first_reads + [note for cause in causes for note in cause.stale]
