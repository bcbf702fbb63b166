"""`TopK` and the 950's `Sort`, against NumPy. Many elements are equal, so that their order counts."""

import numpy as np
import pytest
from libraries.array_cases import PRODUCTS, Case, check, codes, numbers, padded

pytestmark = pytest.mark.usefixtures("compiler")


def order_of(x, descending):
    return np.argsort(-x.astype(np.float64) if descending else x, -1, kind="stable")


def top_k(rng, name, dtype, rows, n, k, is_largest):
    has_indices, is_small = ("true" in part for part in [*name.split(",")[1:], "", ""][:2])
    x = numbers(rng, (rows, n), np.int8, -20, 20).astype(dtype)
    order = order_of(x, is_largest)[:, :k]
    values, indices = np.take_along_axis(x, order, -1), order.astype(np.int32)
    # A merge also sorts the padding, so that must lose. Radix selection must pass it over.
    inputs = [padded(x, 32, 99 if is_largest == (name == "radix_select") else -99)]
    if has_indices:
        inputs.append(numbers(rng, inputs[0].shape if is_small else (1, inputs[0].shape[1]), np.int32, 0, 2000))
        indices = np.take_along_axis(inputs[1], order, -1)
    if has_indices and not is_small:
        inputs.append(np.arange(rows) == 1)
        indices[1] = n
    outputs = (values, indices) if is_small else (padded(values, 32 // values.itemsize), padded(indices, 8))
    return Case(name, (*inputs[0].shape, n, k, is_largest), inputs, outputs)


def top_ks(rng, product):
    for is_largest in (True, False):
        yield top_k(rng, "top_k<float, false, false>", np.float32, 3, 150, 11, is_largest)
        yield top_k(rng, "top_k<half, true, false>", np.float16, 3, 70, 20, is_largest)
        yield top_k(rng, "top_k<half, false, true>", np.float16, 5, 27, 3, is_largest)
        yield top_k(rng, "top_k<float, true, true>", np.float32, 5, 32, 7, is_largest)
        if product == "950":
            yield top_k(rng, "radix_select", np.int16, 2, 75, 9, is_largest)


def sorts(rng):
    x = np.float32([0.0, np.nan, -np.inf, -0.0, 3, -np.nan, 3, -2, np.inf])
    order = np.uint32([5, 2, 7, 3, 0, 4, 6, 8, 1])
    yield Case("sort_with_positions", x.shape, (x,), (x[order], order))
    x, indices = numbers(rng, 77, np.int8, -9, 9), numbers(rng, 77, np.int64, 0, 1 << 50)
    order = order_of(x, True)
    yield Case("sort_with_indices", x.shape, (x, indices), (x[order], indices[order]))
    x = numbers(rng, 64, np.float16)
    yield Case("merge_sort", x.shape, (x,), (padded(np.sort(x), 256),))


@pytest.mark.parametrize("product", PRODUCTS)
def test_values(product):
    rng = np.random.default_rng(1)
    check(product, [*top_ks(rng, product), *(sorts(rng) if product == "950" else ())])


def test_a_tiling_for_fewer_results():
    case = top_k(np.random.default_rng(2), "top_k<float, false, false>", np.float32, 2, 64, 9, True)
    assert codes("a2", [case._replace(numbers=(*case.numbers, 4))]) == ["constraint"]


def test_a_merge_sort_needs_room_for_its_records():
    x = np.ones(64, np.float16)
    assert codes("950", [Case("merge_sort", x.shape, (x,), (x,))]) == ["out-of-bounds"]
