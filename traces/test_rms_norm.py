"""A kernel's tests, without a device: `pytest traces/test_rms_norm.py`."""

from pathlib import Path

import numpy as np
import pytest

import ascsim
from ascsim.testing import assert_clean, assert_matches


@pytest.fixture(scope="module")
def program():
    return ascsim.compile(Path(__file__).with_name("rms_norm.cpp"), product="a2")


@pytest.mark.parametrize(("rows", "columns"), [(1, 8), (13, 200), (32, 1024)])
def test_rms_norm(program, rows, columns):
    x = np.random.default_rng(0).standard_normal((rows, columns), np.float32)
    y = np.empty_like(x)
    result = program.rms_norm[4](x, y, {"rows": rows, "columns": columns, "epsilon": 1e-6})
    assert_clean(result)
    assert_matches(y, x / np.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-6), rtol=1e-5)


def test_a_ragged_row_is_caught(program):
    x = np.ones((2, 12), np.float32)
    result = program.rms_norm[1](x, np.empty_like(x), {"rows": 2, "columns": 12, "epsilon": 0})
    with pytest.raises(AssertionError, match="DataCopy"):
        assert_clean(result)
