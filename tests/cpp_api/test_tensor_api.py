"""The Tensor API's matrix products, against NumPy."""

from pathlib import Path

import numpy as np
import pytest

import ascsim
from ascsim.testing import assert_clean

M, N, K, SKIP, BATCH = 40, 48, 64, 3, 2


@pytest.fixture(scope="module")
def program(compiler):
    return ascsim.compile(Path(__file__).parent / "kernels" / "tensor_api.cpp")


def operands(element=np.float16, sum_type=np.float32):
    rng = np.random.default_rng(19)
    a, b = (rng.integers(-4, 5, (BATCH, rows + SKIP, columns + SKIP)) for rows, columns in ((M, K), (K, N)))
    bias = rng.integers(-9, 9, (BATCH, 1, N))
    wanted = a[:, SKIP:, SKIP:] @ b[:, SKIP:, SKIP:] + bias
    return a.astype(element), b.astype(element), bias.astype(sum_type), np.pad(wanted, [(0, 0), (SKIP, 0), (SKIP, 0)])


def test_a_batch_by_rows_with_biases_and_relu(program):
    *given, wanted = operands()
    c = np.zeros(wanted.shape, np.float16)
    assert_clean(program.by_rows[1](*given, c))
    np.testing.assert_array_equal(c, np.maximum(wanted, 0))


def test_a_batch_by_columns(program):
    a, b, bias, wanted = operands()
    c = np.zeros((BATCH, N + SKIP, M + SKIP), np.float32)
    assert_clean(program.by_columns[1](a.swapaxes(1, 2).copy(), b.swapaxes(1, 2).copy(), bias, c))
    np.testing.assert_array_equal(c.swapaxes(1, 2), wanted)


def test_a_left_matrix_that_l1_holds_by_columns_and_a_scaled_result(program):
    *given, wanted = operands()
    c = np.zeros(wanted.shape, np.float32)
    assert_clean(program.scaled[1](*given, c))
    np.testing.assert_array_equal(c, wanted / 2)


def test_transposing_bytes_is_refused(program):
    result = program.turned_bytes[1](*operands(np.int8, np.int32)[:3])
    assert [finding.code for finding in result.findings] == ["not-simulated"]
