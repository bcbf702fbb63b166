import math

import exact
import numpy as np
import pytest
from exact import MODES

from asc_isa.dtypes import BOOL, DTYPES, I4, I64, Rounding
from asc_isa.numerics import decode, encode, pack_nibbles, round_to_integral, unpack_nibbles

INTEGERS = [dtype for dtype in DTYPES if not dtype.is_float and dtype is not BOOL]
EDGES = [
    sign * 2**power + step for power in (0, 3, 7, 8, 15, 16, 31, 32, 63, 64) for sign in (1, -1) for step in (-1, 0, 1)
]


def hard_floats(source):
    points = [edge + part for edge in EDGES for part in (0, 0.5)] + [2**23 + 1, 2**52 + 1, 3 * 2.0**63, 1e30, -1e300]
    with np.errstate(over="ignore"):
        points = np.array([*points, -0.0, math.inf, -math.inf, math.nan], source)
        return np.concatenate([points, np.nextafter(points, source(np.inf)), np.nextafter(points, source(-np.inf))])


def assert_encodes(values, dtype, mode=Rounding.NEAREST_EVEN):
    for saturate in (False, True):
        stored = encode(values, dtype, mode, saturate)
        assert stored.dtype == dtype.storage
        expected = [exact.integer_of(value, dtype, mode, saturate) for value in values.tolist()]
        assert decode(stored, dtype)[: len(values)].tolist() == expected


@pytest.mark.parametrize("source", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_floats_round_then_wrap_or_clamp(dtype, source):
    values = hard_floats(source)
    for mode in MODES:
        assert_encodes(values, dtype, mode)
        assert_encodes(values[np.abs(values.astype(np.float64)) < 2.0**63], dtype, mode)


@pytest.mark.parametrize("source", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4"])
@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_integers_wrap_or_clamp(dtype, source):
    info = np.iinfo(source)
    assert_encodes(np.array([edge for edge in EDGES if info.min <= edge <= info.max], source), dtype)


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.name)
def test_every_half_rounds_to_an_integer(mode):
    values = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    assert (encode(values, I64, mode) == exact.integers_of(values, I64, mode)).all()


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_the_oracle_for_arrays_agrees_with_rational_arithmetic(dtype):
    values = hard_floats(np.float64)[::2]
    for mode, saturate in zip(MODES, [False, True] * 3):
        expected = [exact.integer_of(value, dtype, mode, saturate) for value in values.tolist()]
        assert exact.integers_of(values, dtype, mode, saturate).tolist() == expected


@pytest.mark.parametrize("source", [np.float16, np.float32, np.float64])
def test_round_to_integral_keeps_the_type_and_the_sign(source):
    values = hard_floats(source)
    for mode in MODES:
        rounded = round_to_integral(values, mode)
        expected = [exact.integral_of(value, mode) if math.isfinite(value) else value for value in values.tolist()]
        assert rounded.dtype == source
        np.testing.assert_array_equal(rounded, np.array(expected, np.float64))
        assert (np.signbit(rounded) == np.signbit(values)).all()


def test_bool_is_one_for_all_but_zero():
    assert encode(np.array([0, -0.0, 0.25, np.nan]), BOOL).tolist() == [0, 0, 1, 1]
    assert encode(np.array([0, 2, 256]), BOOL).tolist() == [0, 1, 1]
    assert encode(np.array([True, False]), I64, saturate=True).tolist() == [1, 0]


def test_the_low_nibble_comes_first():
    packed = np.array([[0x21, 0xF8], [0x07, 0x90]], np.uint8)
    assert unpack_nibbles(packed).tolist() == [[1, 2, 8, 15], [7, 0, 0, 9]]
    assert decode(packed, I4).tolist() == [[1, 2, -8, -1], [7, 0, 0, -7]]
    assert decode(packed, I4).dtype == np.int8
    assert pack_nibbles(unpack_nibbles(packed)).tolist() == packed.tolist()
    assert pack_nibbles(np.array([1, 2, -1])).tolist() == [0x21, 0x0F]
