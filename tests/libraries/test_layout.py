"""Broadcasts, padding, selection and transposes, against NumPy."""

import numpy as np
import pytest
from libraries.array_cases import PRODUCTS, Case, check, codes, numbers, padded
from ml_dtypes import bfloat16

pytestmark = pytest.mark.usefixtures("compiler")


def broadcast(rng, name, dtype, shape, source_shape, *more):
    source = numbers(rng, source_shape, dtype)
    return Case(name, (*shape, *source_shape, *more), (source,), (np.broadcast_to(source, shape),))


def broadcasts(rng, product):
    for name, dtype in [("float", np.float32), ("int8_t", np.int8)]:
        for shape, source_shape in [((5, 32), (1, 32)), ((3, 7), (1, 1)), ((3, 7), (3, 7))]:
            yield broadcast(rng, f"broadcast<{name}, 0>", dtype, shape, source_shape)
        for shape in [(19, 16), (9, 13)]:
            yield broadcast(rng, f"broadcast<{name}, 1>", dtype, shape, (shape[0], 1))
    yield broadcast(rng, "broadcast_in_place", np.float32, (4, 24), (1, 24))
    if product == "950":
        yield broadcast(rng, "broadcast<float, 0>", np.float32, (4, 13), (1, 13))
        for source_shape in [(3, 1, 5, 1), (1, 2, 1, 7)]:
            yield broadcast(rng, "broadcast_four_axes<int64_t>", np.int64, (3, 2, 5, 7), source_shape)


def paddings(rng):
    x = numbers(rng, (8, 13), np.float32)
    yield Case("pad<float>", (8, 13, 8, 13, 1, 2), (x,), (np.pad(x, [(0, 0), (1, 2)], constant_values=-7),))
    yield Case("pad<float>", (8, 16, 8, 13, 0, 3), (padded(x, 8, 99),), (padded(x, 8, -7),))
    x = numbers(rng, (5, 32), np.float16)
    yield Case("unpad", (5, 32, 11), (x,), (x[:, :21],))


def nz(matrices):
    """Returns each matrix as columns of 16 elements, one after the other."""
    return matrices.reshape(*matrices.shape[:-1], -1, 16).swapaxes(-2, -3)


def transposes(rng, product):
    for shape in [(2, 3, 32, 32), (1, 3, 16, 21)]:
        heads = numbers(rng, shape, np.float16)
        tokens = heads.swapaxes(1, 2)
        joined = tokens.reshape(shape[0], shape[2], -1)
        heads_in, joined_in = nz(padded(heads, 16, 0)), nz(padded(joined, 16, 0))
        heads, tokens, joined = (padded(each, 16) for each in (heads, tokens, joined))
        results = [tokens, nz(tokens), nz(heads), heads, joined, nz(joined)]
        for kind, result in enumerate(results, 1):
            yield Case("transpose<half>", (kind, 4, *shape), (joined_in if kind in (3, 4) else heads_in,), (result,))
    x = numbers(rng, (32, 48), np.float16)
    yield Case("transpose<half>", (7, 2, *x.shape), (x,), (x.T,))
    if product == "950":
        x = numbers(rng, (3, 5, 7), np.int8)
        for kind, order in [(13, (0, 2, 1)), (14, (1, 0, 2)), (15, (2, 1, 0))]:
            yield Case("transpose<int8_t>", (kind, 3, *x.shape), (x,), (x.transpose(order),))
        x = numbers(rng, (6, 64), np.int8)
        interleaved = np.stack([x[::2], x[1::2]], -1).reshape(3, 4, 32)
        yield Case("transpose<int8_t>", (16, 2, *x.shape), (x,), (interleaved.swapaxes(0, 1),))


def format_changes(rng):
    n, c, d, h, w = shape = (3, 20, 2, 3, 3)
    x = numbers(rng, (n, c, d, h * w), np.float16)
    whole = np.pad(x, [(0, 13), (0, 12), (0, 0), (0, 0)]).reshape(16, 2, 16, d, h * w)
    for is_fractal, packed in [("false", whole[:n].transpose(0, 3, 1, 4, 2)), ("true", whole.transpose(3, 1, 4, 0, 2))]:
        yield Case(f"trans_data<true, {is_fractal}>", shape, (padded(x, 16, 99),), (packed,))
        yield Case(f"trans_data<false, {is_fractal}>", shape, (packed,), (padded(x, 16),))


def selections(rng):
    kinds = [("float, uint8_t, true", np.float32, np.uint8), ("half, int32_t, false", np.float16, np.int32)]
    for name, dtype, mask_type in kinds:
        for rows, length, mask_length, scalar_first in [(3, 80, 96, 0), (2, 2400, 2400, 1)]:
            x, mask = numbers(rng, (rows, length), dtype), numbers(rng, (rows, mask_length), mask_type, 0, 3)
            result = np.where((mask[:, :length] != 0) != scalar_first, dtype(-3), x)
            yield Case(f"select<{name}>", (rows, length, rows, mask_length, scalar_first), (x, mask), (result,))


def drop_outs(rng, product):
    types = {"float": np.float32, "half": np.float16} | ({"bfloat16_t": bfloat16} if product == "950" else {})
    for name, dtype in types.items():
        x, kept = numbers(rng, (3, 208), dtype), numbers(rng, (3, 208), np.uint8, 0, 2)
        factor = dtype(np.float32(1) / np.float32(0.7))
        by_bytes, by_bits = kept.astype(dtype) * x * factor, np.where(kept, x * factor, dtype(0))
        bits = np.packbits(kept, -1, bitorder="little")
        for mask, result in [(kept, by_bytes), (bits, by_bits)]:
            for rows in (mask, padded(mask, 32, 255)):
                yield Case(f"drop_out<{name}, 0>", (*x.shape, rows.shape[1]), (x, rows), (result,))


@pytest.mark.parametrize("product", PRODUCTS)
def test_values(product):
    rng = np.random.default_rng(1)
    moves = [*broadcasts(rng, product), *paddings(rng), *transposes(rng, product), *format_changes(rng)]
    check(product, [*moves, *selections(rng), *drop_outs(rng, product)])


def test_a_missing_barrier_and_too_little_scratch_space():
    rng = np.random.default_rng(2)
    unordered = broadcast(rng, "broadcast_without_barrier", np.float32, (8, 16), (8, 1))
    assert codes("a2", [unordered]) == ["race"]
    assert codes("a2", [broadcast(rng, "broadcast<float, 1>", np.float32, (8, 16), (8, 1), 32)]) == ["out-of-bounds"]


def test_a2_repeats_only_rows_of_whole_blocks():
    rng = np.random.default_rng(3)
    assert codes("a2", [broadcast(rng, "broadcast<float, 0>", np.float32, (4, 13), (1, 13))]) == ["alignment"]


def test_scratch_sizes_are_the_vendors():
    sizes = np.uint32([(1824, 1536), (8704, 8704), (768, 768), (1440, 544), (1280, 1280)])
    check("a2", [Case("scratch_sizes", (), (sizes * 0,), (sizes,))])
