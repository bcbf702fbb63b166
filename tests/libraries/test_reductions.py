"""The reductions of the high-level libraries, against NumPy."""

import numpy as np
import pytest
from libraries.array_cases import PRODUCTS, Case, check, codes, launch, numbers, padded

pytestmark = pytest.mark.usefixtures("compiler")

# The case, its element type, the range of its elements, and what it computes.
KINDS = [
    ("Sum<float, false>", np.float32, (1, 9), np.sum),
    ("Sum<float, true>", np.float32, (1, 9), np.sum),
    ("Mean<float, false>", np.float32, (1, 9), np.mean),
    ("Prod<float, false>", np.float32, (0.9, 1.1), np.prod),
    ("Max<half, false>", np.float16, (-99, 99), np.max),
    ("Min<float, true>", np.float32, (-99, 99), np.min),
]


def by_pattern(product, name, x, axis, result, rtol=0, lacking=0):
    rows = padded(x, 32 // x.itemsize, 77) if product == "a2" else x
    return Case(f"by_pattern::{name}", (*x.shape, axis == 0, lacking), (rows,), (result.astype(x.dtype),), rtol)


def patterns(rng, product):
    for name, dtype, limits, function in KINDS:
        for shape in [(5, 24 if "Prod" in name else 21), (3, 208)]:
            x = numbers(rng, shape, dtype, *limits)
            for axis in (0, 1):
                yield by_pattern(product, name, x, axis, function(x.astype(np.float64), axis), rtol=1e-5)
    for name, dtype, function, share in [
        ("Any<uint8_t, false>", np.uint8, np.any, 0.02),
        ("All<uint8_t, true>", np.uint8, np.all, 0.98),
        ("All<float, false>", np.float32, np.all, 0.98),
    ]:
        x = (rng.random((20, 35 if product == "a2" else 32)) < share).astype(dtype)
        for axis in (0, 1):
            yield by_pattern(product, name, x, axis, function(x, axis))
    if product == "950":
        x = numbers(rng, (7, 5), np.int64, -(1 << 60), 1 << 60)
        yield by_pattern(product, "Sum<int64_t, true>", x, 0, x.sum(0))


def orders_of_addition(product):
    """Ones that are lost beside 2 ** 24 unless they meet each other first."""
    x = np.zeros((3, 128), np.float32)
    x[:, 0] = 1 << 24
    x[0, [1, 65]] = x[1, [2, 3]] = x[2, [2, 34]] = 1
    yield by_pattern(product, "Sum<float, true>", x, 1, np.float32([2, 2, 0]) + (1 << 24))
    x = np.float32([[1 << 24] * 8, [1] * 8, [0] * 8, [1] * 8])  # rows 1 and 3 are added first
    yield by_pattern(product, "Sum<float, true>", x, 0, np.full(8, (1 << 24) + 2))


def tree_sum(rows):
    while rows.shape[1] > 1:
        rows = padded(rows, 2, 0)
        rows = rows[:, ::2] + rows[:, 1::2]
    return rows[:, 0]


def sums(rng):
    for length in (37, 300):
        halves, floats = numbers(rng, (3, length), np.float16), numbers(rng, (3, length), np.float32)
        reciprocal = np.float32(1) / np.float32(length)
        for name, x, result in [
            ("sum<half>", halves, tree_sum(halves)),
            ("mean<half, float>", halves, (tree_sum(halves.astype(np.float32)) * reciprocal).astype(np.float16)),
            ("mean<float, float>", floats, tree_sum(floats) * reciprocal),
        ]:
            rows = padded(x, 32 // x.itemsize, np.nan)
            yield Case(name, (*rows.shape, length), (rows,), (result,))
    for name, length in [("xor_sum<false>", 45), ("xor_sum<true>", 200)]:
        a, b = numbers(rng, (2, length), np.int16)
        yield Case(name, (length,), (a, b), (np.int16([(a ^ b).sum()]),))


@pytest.mark.parametrize("product", PRODUCTS)
def test_values(product):
    rng = np.random.default_rng(1)
    check(product, [*patterns(rng, product), *orders_of_addition(product), *sums(rng)])


def test_a_reused_source_is_undefined_afterwards():
    x = np.ones((2, 96), np.float32)
    undefined = launch("950", [Case("source_after_reuse", x.shape, (x,), (x.sum(1), x))]).undefined("out")[::4]
    assert not undefined[:2].any() and undefined[2:].reshape(x.shape)[:, :64].all()


def test_too_little_scratch_space():
    x = np.ones((6, 16), np.float32)
    assert codes("950", [by_pattern("950", "Sum<float, false>", x, 0, x.sum(0), lacking=32)]) == ["out-of-bounds"]


def test_on_a2_a_product_ends_without_a_barrier():
    x = np.ones((2, 8), np.float32)
    assert codes("a2", [Case("product_without_barrier", x.shape, (x,), (x[:, 0],))]) == ["race"]


def test_on_a2_a_long_sum_leaves_its_last_count_as_the_mask():
    x = np.ones(320, np.float32)  # five repeats
    undefined = launch("a2", [Case("fill_after_sum", x.shape, (x,), (x[:64], x[:1]))]).undefined("out")[::4]
    assert np.flatnonzero(~undefined[:64]).tolist() == [0, 2]
