"""How many digits a text dump kept, so that the other side of a comparison can lose the same ones."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

# A float32 times a power of ten up to this one is exact in a float64.
_EXACT_DECIMALS = 12


class Precision(NamedTuple):
    digits: int
    significant: bool = False  # printf's %g, rather than %f

    def round(self, values: Any) -> np.ndarray:
        """The float64 numbers that printing `values` and reading them back would give."""
        with np.errstate(all="ignore"):
            result = np.array(values, np.float64, order="C")
            flat = result.reshape(-1)
            pending = np.isfinite(flat) & (flat != 0)
            if not self.significant and self.digits <= _EXACT_DECIMALS:
                scaled = flat * 10.0**self.digits
                exact = pending & (flat.astype(np.float32) == flat) & (np.abs(scaled) < 2.0**53)
                flat[exact] = np.rint(scaled[exact]) / 10.0**self.digits
                pending &= ~exact
        distinct, places = np.unique(flat[pending], return_inverse=True)
        flat[pending] = np.array([float(self.format(value)) for value in distinct.tolist()])[places]
        return result

    def format(self, value: float) -> str:
        return f"{value:.{self.digits}{'g' if self.significant else 'f'}}"

    def __str__(self) -> str:
        return f"{self.digits} {'significant digits' if self.significant else 'decimals'}"
