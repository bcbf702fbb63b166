"""The functions that all units share. Special values follow the vendor's tables of boundary values."""

import numpy as np
import pytest

from asc_isa.dtypes import F16, I16
from interpreter.meanings.shared import arithmetic

INF, NAN = np.inf, np.nan


@pytest.fixture(autouse=True)
def no_warnings():
    with np.errstate(all="ignore"):
        yield


def floats(*values):
    return np.array(values, np.float32)


def spelled(values):
    """Tells the zeros apart, and takes all NaNs for one."""
    return [str(float(value)) for value in values]


def test_maximum_and_minimum_order_the_zeros_and_keep_nan():
    a, b = floats(0, -0.0, -0.0, NAN, 1, 2), floats(-0.0, 0, -0.0, 1, NAN, 2)
    assert spelled(arithmetic.maximum(a, b)) == spelled([0, 0, -0.0, NAN, NAN, 2])
    assert spelled(arithmetic.minimum(a, b)) == spelled([-0.0, -0.0, -0.0, NAN, NAN, 2])
    assert spelled(arithmetic.minimum(a[:2], np.float32(0))) == spelled([0, -0.0])


def test_relu_and_leaky_relu():
    values = floats(-0.0, 0, NAN, -INF, 3)
    assert spelled(arithmetic.relu(values)) == spelled([0, 0, NAN, 0, 3])
    assert spelled(arithmetic.leaky_relu(values, np.float32(INF))) == spelled([NAN, 0, NAN, -INF, 3])


def test_integer_division_truncates():
    a, b = np.array([7, -7, 7, -32768, 5], np.int16), np.array([2, 2, -2, -1, 0], np.int16)
    assert arithmetic.divide(a, b).tolist() == [3, -3, -3, -32768, -1]


def test_shifts_by_the_width_or_more():
    values = np.array([-3, 5, 5, -3], np.int16)
    assert arithmetic.shift_left(values, np.array([1, 16, 300, 15])).tolist() == [-6, 0, 0, -32768]
    assert arithmetic.shift_right(values, 70000).tolist() == [-1, 0, 0, -1]
    assert arithmetic.shift_right_rounding(np.array([17, 15, -16, -17], np.int16), 5).tolist() == [1, 0, 0, -1]


def test_the_tree_rounds_and_saturates_at_every_level():
    add = arithmetic.on_values(np.add, F16)
    assert arithmetic.pairwise(add, np.array([2048, 1, 1, 1, 2], np.float16)) == 2052
    lanes = np.array([60000, 60000, -30000, 100], np.float16)
    assert arithmetic.pairwise(add, lanes) == INF
    # The vendor's figure, 35604, is before rounding: -29900 becomes -29904, and 35600 is a tie.
    assert arithmetic.pairwise(arithmetic.on_values(np.add, F16, saturate=True), lanes) == 35584


def test_integers_saturate_only_in_that_mode():
    most = np.array([32767], np.int16)
    assert arithmetic.on_values(np.multiply, I16)(most, most) == 1
    assert arithmetic.on_values(np.multiply, I16, saturate=True)(most, most) == 32767


def test_the_first_extreme_wins():
    rows = np.array([[1, 5, 5, 1], [-0.0, 0, -0.0, 0], [INF, NAN, -INF, NAN], [-INF] * 4], np.float32)
    assert arithmetic.arg_max(rows).tolist() == [1, 1, 1, 0]
    assert arithmetic.arg_min(rows).tolist() == [0, 0, 1, 0]
    assert arithmetic.arg_max(rows, np.array([0, 0, 1, 1], bool)).tolist() == [2, 3, 3, 2]
    assert arithmetic.arg_min(np.array([1, 255, 255], np.uint8), np.array([0, 1, 1], bool)) == 1
    assert spelled(arithmetic.greatest(rows)) == spelled([5, 0, NAN, -INF])
    assert spelled(arithmetic.least(rows)) == spelled([1, -0.0, NAN, -INF])
