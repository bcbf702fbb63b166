"""Random products and convolutions against plain NumPy. Small whole numbers make every order of summing exact."""

import numpy as np
import pytest
from cube.kernels import after, buffers, finish, to_l0, to_nz
from cube.layouts import c0, call, load_3d, nc1hwc0, set_fmatrix, set_repeat, up
from harness import run_silently

CASES = [(product, dtype) for product in ("a2", "950") for dtype in (np.float16, np.float32, np.int8)]


def numbers(rng, dtype, *shape):
    return rng.integers(-8, 8, shape).astype(dtype)


def transposing_load(product, k, n, dtype, pitch):
    """From a K by N matrix in L1, whose columns of fractals are `pitch` rows apart."""
    width = c0(dtype)
    if dtype is np.float32:
        setup = set_fmatrix(1, pitch) + set_repeat(up(n) // 16)
        return setup + load_3d("l0b", "b0", "b1", m_extension=k, k_extension=up(n, 8), channel_size=up(n, 8))
    across = up(n, width) // width
    if product == "950":
        return call("asc_copy_l12l0b_transpose", "b0", "b1", 0, 0, pitch // 16, across, pitch // 16, up(n, width) // 16)
    return "".join(
        call(
            "asc_copy_l12l0b_trans",
            f"b0 + {i * across * width**2}",
            "b1",
            i,
            across,
            pitch // width,
            width // 16 - 1,
            0,
            0,
        )
        for i in range(pitch // width)
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("product", "dtype"), CASES)
def test_products_with_tails(product, dtype, seed):
    rng = np.random.default_rng(seed)
    m, k, n = (int(size) for size in rng.integers(2, 70, 3))
    is_transposed = seed % 2
    if dtype is np.int8 and not is_transposed:
        n = up(n, 32) - seed  # a transposed square is two fractals wide
    a, b = numbers(rng, dtype, m, k), numbers(rng, dtype, k, n)
    given = b.T.copy() if is_transposed else b
    pitch = None if is_transposed else up(k, max(16, c0(dtype)))
    text = buffers(dtype, a.shape, given.shape, m, n, room=96 * 96)
    text += to_nz(product, "a1", "a", m, k, dtype) + to_nz(product, "b1", "b", *given.shape, dtype, pitch)
    text += after("MTE2", "MTE1") + to_l0(product, "l0a", "a0", "a1", m, k, dtype)
    text += (
        to_l0(product, "l0b", "b0", "b1", n, k, dtype)
        if is_transposed
        else transposing_load(product, k, n, dtype, pitch)
    )
    result = run_silently(text + finish(product, m, k, n), product, a=a, b=given)
    np.testing.assert_array_equal(result["c"], a.astype(np.int64) @ b.astype(np.int64))


def convolved(image, filters, strides, dilations, pads):
    image = np.pad(image.astype(np.int64), (*pads, (0, 0)), constant_values=1)
    sides = [
        (size - (taps - 1) * d - 1) // s + 1
        for size, taps, s, d in zip(image.shape, filters.shape[1:3], strides, dilations)
    ]
    total = np.zeros((*sides, len(filters)), np.int64)
    for y, x in np.ndindex(filters.shape[1:3]):
        seen = image[y * dilations[0] :: strides[0], x * dilations[1] :: strides[1]][: sides[0], : sides[1]]
        total += seen @ filters[:, y, x].astype(np.int64).T
    return total.reshape(-1, len(filters))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("product", "dtype"), CASES)
def test_convolutions(product, dtype, seed):
    rng = np.random.default_rng(seed)

    def pair(low, high):
        return tuple(int(value) for value in rng.integers(low, high, 2))

    (height, width), taps, strides, dilations = pair(5, 9), pair(1, 4), pair(1, 4), pair(1, 3)
    pads, channels, n = (pair(0, 3), pair(0, 2)), c0(dtype) * (1 + seed % 2), int(rng.integers(1, 33))
    image, filters = numbers(rng, dtype, height, width, channels), numbers(rng, dtype, n, *taps, channels)
    want = convolved(image, filters, strides, dilations, pads)
    weights = np.array([nc1hwc0(each) for each in filters])
    m, k = len(want), weights.shape[1]
    one = {np.float16: "(half)1", np.int8: "(uint64_t)1"}.get(dtype, "(uint64_t)0x3F8000")  # shifted left by 8 bits
    text = buffers(dtype, image.shape, weights.shape, m, n, room=2048 * c0(dtype))
    text += to_nz(product, "a1", "a", height * width, channels, dtype, height * width)
    text += to_nz(product, "b1", "b", n, k, dtype) + after("MTE2", "MTE1")
    text += set_fmatrix(height, width, pads) + set_repeat(up(m) // 16) + f"asc_set_l13d_padding {one}\n"
    text += load_3d("l0a", "a0", "a1", taps, strides, dilations, m_extension=m, k_extension=k, channel_size=channels)
    text += to_l0(product, "l0b", "b0", "b1", n, k, dtype)
    result = run_silently(text + finish(product, m, k, n), product, a=image, b=weights)
    np.testing.assert_array_equal(result["c"], want)
