"""Compares stored elements with the expected ones."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import U8, DType
from asc_isa.numerics import Array, decode, ulp_distance
from assembler.program import Tolerance

_SHOWN = 8


class Difference(NamedTuple):
    position: int  # flat, in the buffer
    actual: int | float
    expected: int | float
    actual_bits: int
    expected_bits: int


class Comparison(NamedTuple):
    dtype: DType
    compared: int
    wrong: Array  # positions among the compared elements
    first: list[Difference]
    worst: Difference

    @property
    def mismatched(self) -> int:
        return len(self.wrong)

    @property
    def first_index(self) -> int:
        return self.first[0].position

    def to_json(self) -> dict[str, Any]:
        return {"mismatched": self.mismatched, "first_index": self.first_index}


def compare(
    actual: Array, expected: Array, dtype: DType, tolerance: Tolerance, indices: range, ignored: Array | None = None
) -> Comparison | None:
    """None if they agree. `indices` are the elements' positions in their buffer."""
    dtype = U8 if dtype.packed else dtype
    bits = f"<u{dtype.size}"
    differs = actual.view(bits) != expected.view(bits)
    suspects = np.flatnonzero(differs if ignored is None else differs & ~ignored)
    got, wanted = actual[suspects], expected[suspects]
    got_values, wanted_values = decode(got, dtype), decode(wanted, dtype)
    if dtype.is_float:
        error = np.abs(got_values.astype(np.float64) - wanted_values)
    else:
        error = ulp_distance(got, wanted, dtype).astype(np.float64)
    agrees = np.isnan(got_values) & np.isnan(wanted_values)
    if tolerance != Tolerance():
        allowed = (tolerance.atol or 0) + (tolerance.rtol or 0) * np.abs(wanted_values.astype(np.float64))
        is_close = error <= allowed
        if tolerance.ulp is not None:
            is_close |= ulp_distance(got, wanted, dtype) <= tolerance.ulp
        agrees |= is_close & np.isfinite(error)
    wrong = np.flatnonzero(~agrees)
    if not len(wrong):
        return None

    def difference(at: int) -> Difference:
        values = got_values[at].item(), wanted_values[at].item()
        return Difference(indices[suspects[at]], *values, int(got.view(bits)[at]), int(wanted.view(bits)[at]))

    worst = wrong[np.nan_to_num(error[wrong], nan=np.inf).argmax()]
    return Comparison(dtype, len(actual), suspects[wrong], [difference(at) for at in wrong[:_SHOWN]], difference(worst))
