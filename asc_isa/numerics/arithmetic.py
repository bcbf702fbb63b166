"""Exact operations that NumPy lacks."""

from __future__ import annotations

import numpy as np

from asc_isa.dtypes import DType, Rounding
from asc_isa.numerics.conversion import decode, encode
from asc_isa.numerics.formats import Array, as_signed, rank_table, unpack_nibbles
from asc_isa.numerics.rounding import rounded_sum


def fused_multiply_add(a: Array | float, b: Array | float, c: Array | float, dtype: DType) -> Array:
    """The stored half, bfloat16 or float array of `a * b + c`, rounded once, to nearest even.

    The operands are decoded values and broadcast. `a` and `b` must be values that a float can hold, which makes their
    product exact as a double.
    """
    with np.errstate(all="ignore"):
        total = rounded_sum(np.multiply(a, b, dtype=np.float64), np.asarray(c, np.float64), Rounding.ODD)
    return encode(total, dtype)


def ulp_distance(a_stored: Array, b_stored: Array, dtype: DType) -> Array:
    """How many steps through the type's values lead from each `a` to its `b`, as uint64.

    The two zeros are one value, and infinity is one step past the greatest. The result means nothing for a NaN.
    """
    a, b = _rank(a_stored, dtype), _rank(b_stored, dtype)
    return np.asarray(np.subtract(np.maximum(a, b), np.minimum(a, b), dtype=np.uint64, casting="unsafe"))


def _rank(stored: Array, dtype: DType) -> Array:
    """Integers that are consecutive where the values are neighbours."""
    if not dtype.is_float:
        return decode(stored, dtype)
    if dtype.size == 1:
        return rank_table(dtype).take(unpack_nibbles(stored) if dtype.packed else stored)
    bits = as_signed(stored)
    magnitude = bits & ((1 << (dtype.bits - 1)) - 1)
    return np.where(bits < 0, -magnitude, magnitude)
