import math
import random
from fractions import Fraction

import exact
import numpy as np
import pytest

from asc_isa.dtypes import BF16, DTYPES, F16, F32, F64, Rounding
from asc_isa.numerics import decode_scalar, encode, encode_scalar, round_to_odd

FLOATS = [dtype for dtype in DTYPES if dtype.is_float]
EXTREMES = [
    0,
    0.0,
    -0.0,
    math.inf,
    -math.inf,
    math.nan,
    1e300,
    10**400,
    -(10**400),
    Fraction(-1, 10**400),
    Fraction(1, 3),
]


def sample_codes(dtype, count):
    rng, last = random.Random(5), exact.LAST_FINITE[dtype]
    return [0, 1, last - 1, *(rng.randrange(last) for _ in range(count))]


def near_ties(dtype):
    """Midpoints, the one that overflows among them, and numbers too close to them for a double to tell apart."""
    pairs = [(exact.value_of(code, dtype), exact.value_of(code + 1, dtype)) for code in sample_codes(dtype, 10)]
    ties = [(Fraction(low) + Fraction(high)) / 2 for low, high in pairs]
    below, top = (Fraction(exact.value_of(exact.LAST_FINITE[dtype] - back, dtype)) for back in (1, 0))
    ties.append(top + (top - below) / 2)
    numbers = [sign * tie * (1 + Fraction(nudge, 2**90)) for tie in ties for sign in (1, -1) for nudge in (-1, 0, 1)]
    return numbers + [int(tie) + nudge for tie in ties for nudge in (-1, 0, 1)] + [float(tie) for tie in ties[:-1]]


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_a_literal_is_rounded_once(dtype):
    numbers = near_ties(dtype) + EXTREMES
    codes = np.array([encode_scalar(number, dtype) for number in numbers], f"u{dtype.size}")
    assert exact.same_codes(codes, [exact.code_of(number, dtype) for number in numbers], dtype).all()


@pytest.mark.parametrize("dtype", [F16, BF16, F32], ids=str)
def test_round_to_odd_preserves_every_later_rounding(dtype):
    numbers = near_ties(dtype) + EXTREMES
    doubles = np.array([round_to_odd(number) for number in numbers])
    for mode in exact.MODES:
        codes = exact.codes_in(encode(doubles, dtype, mode), dtype)
        assert exact.same_codes(codes, [exact.code_of(number, dtype, mode) for number in numbers], dtype).all()


def test_round_to_odd_gives_the_odd_double():
    for number in near_ties(F64) + EXTREMES:
        assert repr(round_to_odd(number)) == repr(exact.value_of(exact.code_of(number, F64, Rounding.ODD), F64))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_decode_scalar_is_the_inverse(dtype):
    codes = range(1 << dtype.bits) if dtype.size == 1 else sample_codes(dtype, 50)
    for code in [*codes, 1 << dtype.bits - 1, exact.LAST_FINITE[dtype] + 1]:
        value = decode_scalar(code, dtype)
        assert repr(value) == repr(exact.value_of(code, dtype))
        assert math.isnan(value) or encode_scalar(value, dtype) == code
