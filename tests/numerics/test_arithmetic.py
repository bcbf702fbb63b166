import math
from fractions import Fraction

import exact
import numpy as np
import pytest

from asc_isa.dtypes import BF16, DTYPES, F16, F32, F64, I4
from asc_isa.numerics import decode, encode, fused_multiply_add, ulp_distance


def exact_fma(a, b, c):
    if not all(map(math.isfinite, (a, b, c))):
        return a * b + c
    return Fraction(a) * Fraction(b) + Fraction(c) or a * b + c  # a zero takes its sign from IEEE 754's sum


@pytest.mark.parametrize("dtype", [F16, BF16, F32], ids=str)
def test_fused_multiply_add_on_random_bits_and_cancellations(dtype):
    rng = np.random.default_rng(6)
    a, b, c = decode(rng.integers(0, 256, (3, 300 * dtype.size), np.uint8).view(dtype.storage), dtype)
    with np.errstate(all="ignore"):
        c[:100] = decode(encode(-a[:100] * b[:100], dtype), dtype)
    expected = [exact.code_of(exact_fma(*operands), dtype) for operands in zip(a.tolist(), b.tolist(), c.tolist())]
    stored = fused_multiply_add(a, b, c, dtype)
    assert stored.dtype == dtype.storage
    assert exact.same_codes(exact.codes_in(stored, dtype), expected, dtype).all()


@pytest.mark.parametrize(("dtype", "step"), [(BF16, 2.0**-7), (F32, 2.0**-23)], ids=str)
def test_an_addend_that_a_double_would_lose_breaks_the_tie(dtype, step):
    addends = np.array([-(2.0**-100), 0, 2.0**-100], np.float32)
    result = decode(fused_multiply_add(1.5, np.float32(1 + step), addends, dtype), dtype)
    assert result.tolist() == [1.5 + step, 1.5 + 2 * step, 1.5 + 2 * step]


def test_fused_multiply_add_on_special_values():
    cases = [(-0.0, 1, -0.0), (-0.0, 1, 0), (math.inf, 0, 1), (math.inf, 1, -math.inf), (2, 3, -math.inf), (1, 1, 1)]
    results = [repr(fused_multiply_add(*case, F32).item()) for case in cases]
    assert results == ["-0.0", "0.0", "nan", "nan", "-inf", "2.0"]


@pytest.mark.parametrize("dtype", exact.SMALL_FLOATS, ids=str)
def test_ulp_distance_counts_the_values_between(dtype):
    values = exact.values_of(dtype)
    values = values[~np.isnan(values)]
    shuffled = np.random.default_rng(7).permutation(values)
    ladder = np.unique(values)
    distance = ulp_distance(encode(values, dtype), encode(shuffled, dtype), dtype)
    assert distance.dtype == np.uint64
    assert (distance == np.abs(ladder.searchsorted(values) - ladder.searchsorted(shuffled))).all()


@pytest.mark.parametrize("dtype", [F32, F64], ids=str)
def test_ulp_distance_in_the_wide_floats(dtype):
    info = np.finfo(dtype.storage)
    a = np.array([0.0, 1, info.smallest_subnormal, info.max, -info.max], dtype.storage)
    b = np.array([-0.0, 2, -info.smallest_subnormal, np.inf, info.max], dtype.storage)
    assert ulp_distance(a, b, dtype).tolist() == [0, 2**info.nmant, 2, 1, 2 * exact.LAST_FINITE[dtype]]


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if not dtype.is_float], ids=str)
def test_ulp_distance_of_integers_does_not_wrap(dtype):
    a = np.array([dtype.low, dtype.high, 1, 1], "i1" if dtype is I4 else dtype.storage)
    b = a[[1, 0, 2, 0]]
    span = dtype.high - dtype.low
    assert ulp_distance(encode(a, dtype), encode(b, dtype), dtype).tolist() == [span, span, 0, 1 - dtype.low]
