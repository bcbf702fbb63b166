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


def test_transposing_bytes_into_fewer_fractals_is_refused(program):
    result = program.turned_bytes[1](*operands(np.int8, np.int32)[:3])
    assert [finding.code for finding in result.findings] == ["not-simulated"]


def as_e2m1(values):
    """Codes of whole numbers from -4 to 4, two in a byte."""
    codes = np.array([0, 2, 4, 5, 6])[abs(values)] | (values < 0) << 3
    return (codes[:, ::2] | codes[:, 1::2] << 4).astype(np.uint8)


def as_e5m2(values):
    return (values.astype(np.float16).view(np.uint16) >> 8).astype(np.uint8)


def in_pairs(scales):
    return scales.reshape(len(scales), -1, 2).swapaxes(0, 1)


def in_fractals(scales):
    padded = np.pad(scales, [(0, -len(scales) % 16), (0, 0)])
    return padded.reshape(len(padded) // 16, 16, -1, 2).swapaxes(1, 2)


@pytest.mark.parametrize(
    ("kernel", "encode", "arrange"),
    [
        ("scales_in_lines", as_e2m1, np.asarray),
        ("scales_in_pairs", as_e2m1, in_pairs),
        ("scales_in_fractals", as_e5m2, in_fractals),
    ],
)
def test_an_mx_product(program, kernel, encode, arrange):
    rng = np.random.default_rng(21)
    a, b = rng.integers(-4, 5, (M, 256)), rng.integers(-4, 5, (256, 64))
    powers = [rng.integers(-2, 3, (lines, 8)) for lines in (M, 64)]
    left, right = (np.repeat(2.0**power, 32, axis=1) for power in powers)
    scales = [arrange(power + 127).astype(np.uint8, order="C") for power in powers]
    c = np.zeros((M, 64), np.float32)
    assert_clean(getattr(program, kernel)[1](encode(a), encode(b), *scales, c))
    np.testing.assert_array_equal(c, (a * left) @ (b * right.T))
