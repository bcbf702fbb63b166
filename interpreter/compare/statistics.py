"""Figures over all the elements of a comparison."""

from __future__ import annotations

from math import isfinite, sqrt
from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array
from interpreter.compare.elements import Errors


class Worst(NamedTuple):
    error: float = 0
    position: int | None = None

    def beside(self, errors: Array, start: int) -> Worst:
        at = int(errors.argmax())
        return Worst(errors[at].item(), start + at) if errors[at] > self.error else self


class Statistics:
    """The worst errors and the cosine are those of the pairs of finite elements."""

    def __init__(self) -> None:
        self.absolute = self.relative = self.ulps = Worst()
        self.nans, self.infinities = [0, 0], [0, 0]  # actual, expected
        self._product = self._actual_square = self._expected_square = 0.0

    def add(self, errors: Errors, start: int, skipped: Array | None, any_differ: bool) -> None:
        actual, expected, usable = errors.actual, errors.expected, errors.finite
        if skipped is not None or not usable.all():
            compared = True if skipped is None else ~skipped
            for side, values in enumerate((actual, expected)):
                self.nans[side] += int(np.count_nonzero(np.isnan(values) & compared))
                self.infinities[side] += int(np.count_nonzero(np.isinf(values) & compared))
            usable = usable & compared
            actual, expected = np.where(usable, actual, 0), np.where(usable, expected, 0)
        # Not `dot`, which starts threads.
        self._product += float(np.einsum("i,i", actual, expected))
        self._actual_square += float(np.einsum("i,i", actual, actual))
        self._expected_square += float(np.einsum("i,i", expected, expected))
        if any_differ:
            absolute = np.where(usable, errors.absolute, 0)
            self.absolute = self.absolute.beside(absolute, start)
            self.relative = self.relative.beside(np.where(absolute > 0, absolute / np.abs(expected), 0), start)
            self.ulps = self.ulps.beside(errors.ulps * usable, start)

    def add_equal(self, values: Array) -> bool:
        """A quicker way for elements that are the same on both sides. Declines if any is not finite."""
        square = float(np.einsum("i,i", values, values))
        if isfinite(square):
            self._product += square
            self._actual_square += square
            self._expected_square += square
        return isfinite(square)

    @property
    def cosine(self) -> float | None:
        """Returns the cosine similarity, or None if a side is all zeros."""
        norms = sqrt(self._actual_square) * sqrt(self._expected_square)
        return max(-1.0, min(1.0, self._product / norms)) if norms and isfinite(norms) else None
