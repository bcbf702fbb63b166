"""The normalisations against NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from libraries.formula_bench import (
    LEAST,
    MOST,
    PRODUCTS,
    TOO_LITTLE,
    UNTOUCHED,
    Case,
    blank,
    check,
    findings_of,
    in_turn,
    launch,
    noise,
    padded,
    whole_blocks,
)

pytestmark = pytest.mark.usefixtures("compiler")

DST, SRC, GAMMA, BETA, MEAN, VARIANCE, EXTRA = range(7)  # the places of the operands in the kernel
EPSILON = 0.125


def standardised(x, axis):
    x = np.float64(x)
    mean, variance = x.mean(axis, keepdims=True), x.var(axis, keepdims=True)
    return (x - mean) / np.sqrt(variance + EPSILON), mean, variance


def along_rows(call, dtype, rows, columns, room):
    if call in ("LayerNorm", "DeepNorm"):
        columns = whole_blocks(columns, dtype)  # padding has a test of its own
    shape = (rows, whole_blocks(columns, dtype))
    x, sublayer = noise((rows, columns), dtype) + dtype(1), noise(shape, dtype, 1)
    gamma, beta = noise(columns, np.float32 if call == "LayerNormRstd" else dtype, 2), noise(columns, dtype, 3)
    y, mean, variance = standardised(1.5 * np.float64(x) + sublayer if call == "DeepNorm" else x, 1)
    rstd = 1 / np.sqrt(variance + EPSILON)
    moment_type = np.float32 if call in ("LayerNormRstd", "Normalize") else dtype
    operands = {DST: blank(shape, dtype), SRC: padded(x, shape, UNTOUCHED), GAMMA: gamma, BETA: beta, EXTRA: sublayer}
    operands |= {place: blank((rows + 1, 1), moment_type) for place in (MEAN, VARIANCE)}
    results = {DST: y * gamma + beta, MEAN: mean, VARIANCE: variance}
    if call == "RmsNorm":
        results = {DST: x / np.sqrt((np.float64(x) ** 2).mean(1, keepdims=True) + EPSILON) * gamma}
    if call == "LayerNormRstd":
        results = {DST: y * gamma, MEAN: mean, VARIANCE: rstd}
    if call == "Normalize":
        operands |= {MEAN: np.float32(mean), VARIANCE: np.float32(variance), EXTRA: blank((rows, 1), np.float32)}
        results = {DST: results[DST], EXTRA: rstd}
    wanted = {
        place: padded(values, operands[place].shape, np.nan if place == DST else UNTOUCHED)
        for place, values in results.items()
    }
    return Case(call, dtype, (*shape, rows, columns), operands, wanted, room)


def group_norm(dtype, columns, room):
    """Two images of four channels, in two groups."""
    shape = (8, whole_blocks(columns, dtype))
    x, gamma, beta = noise((8, columns), dtype) + dtype(1), noise((4, 1), dtype, 1), noise((4, 1), dtype, 2)
    y, mean, variance = standardised(x.reshape(4, -1), 1)
    operands = {DST: blank(shape, dtype), SRC: padded(x, shape, 0), GAMMA: gamma, BETA: beta}
    operands |= {MEAN: blank((4, 1), dtype), VARIANCE: blank((4, 1), dtype)}
    y = (y.reshape(2, 4, -1) * gamma + beta).reshape(x.shape)
    return Case(
        "GroupNorm",
        dtype,
        (*shape, 8, columns),
        operands,
        {DST: padded(y, shape), MEAN: mean, VARIANCE: variance},
        room,
        2,
    )


def batch_norm(dtype, rows, columns, room):
    x, gamma, beta = noise((rows, columns), dtype), noise((rows, 1), dtype, 1), noise((rows, 1), dtype, 2)
    y, mean, variance = standardised(x, 0)
    operands = {
        DST: x,
        SRC: x,
        GAMMA: gamma,
        BETA: beta,
        MEAN: blank(mean.shape, dtype),
        VARIANCE: blank(mean.shape, dtype),
    }
    return Case(
        "BatchNorm", dtype, x.shape * 2, operands, {DST: y * gamma + beta, MEAN: mean, VARIANCE: variance}, room
    )


def gradients(dtype, rows, columns, room):
    """Yields both gradient calls. The gradient by x is found by central differences."""
    x, dy, gamma = noise((rows, columns), dtype), noise((rows, columns), dtype, 1, 1), noise(columns, dtype, 2, 1)
    y, mean, variance = standardised(x, 1)
    steps = 1e-5 * np.eye(columns)[:, None]
    above, below = ((standardised(x + sign * steps, 2)[0] * gamma * dy).sum(2).T for sign in (1, -1))
    operands = {DST: blank(x.shape, dtype), SRC: x, GAMMA: gamma, 3: dy, EXTRA: blank(x.shape, dtype)}
    operands |= {MEAN: dtype(mean), VARIANCE: dtype(variance)}
    yield Case("LayerNormGrad", dtype, x.shape * 2, operands, {DST: (above - below) / 2e-5, EXTRA: y}, room)
    operands = {0: dy, 1: x, GAMMA: blank(columns, dtype), BETA: blank(columns, dtype)}
    wanted = {GAMMA: (np.float64(dy) * x).sum(0), BETA: np.float64(dy).sum(0)}
    yield Case("LayerNormGradBeta", dtype, x.shape * 2, operands, wanted, room)


def welford_update(dtype, lanes, updated):
    """The fourth element of each lane, of which only the first `updated` have one."""
    x = np.float64(noise((4, lanes), dtype))
    before, after = ([seen.mean(0), seen.var(0) * len(seen)] for seen in (x[:3], x))
    operands = {
        SRC: dtype(x[3]),
        2: blank(lanes, np.float32),
        3: blank(lanes, np.float32),
        4: np.float32(before[0]),
        5: np.float32(before[1]),
    }
    wanted = np.where(np.arange(lanes) < updated, after, before)
    return Case("WelfordUpdate", dtype, (1, lanes, 1, updated), operands, {2: wanted[0], 3: wanted[1]}, tolerance=2e-5)


def welford_finalize(product, lanes, longer, has_counts):
    """The first `longer` lanes have seen four elements, and the others three."""
    x = np.float64(noise((4, lanes), np.float32)) + 1
    x[3, longer:] = np.nan
    counts = np.isfinite(x).sum(0)
    operands = {
        0: blank(8, np.float32),
        1: blank(8, np.float32),
        2: np.float32(np.nanmean(x, 0)),
        3: np.float32(np.nanvar(x, 0) * counts),
        4: np.int32(counts),
    }
    rest = 0 if product == "a2" else UNTOUCHED
    wanted = {0: padded([np.nanmean(x)], [8], rest), 1: padded([np.nanvar(x)], [8], rest)}
    return Case("WelfordFinalize", np.float32, (4, lanes, 4, longer), operands, wanted, option=has_counts)


@pytest.mark.parametrize("product", PRODUCTS)
def test_along_rows(product):
    calls = ("LayerNorm", "DeepNorm", "RmsNorm", "LayerNormRstd", "Normalize")
    # The type, the rows, the columns without padding, and the scratch space.
    variants = [
        (np.float32, 10, 70, MOST),
        (np.float16, 1, 5, LEAST),
        (np.float32, 2, 5, LEAST),
        (np.float16, 3, 40, MOST),
    ]
    check(product, [along_rows(*given) for given in in_turn(product, calls, variants)])


@pytest.mark.parametrize("product", PRODUCTS)
def test_other_calls(product):
    cases = [welford_finalize(product, *shape) for shape in [(8, 8, False), (72, 67, False), (72, 67, True)]]
    first, second = (np.float32, np.float16) if product == "a2" else (np.float16, np.float32)
    cases += [group_norm(first, 5, LEAST), batch_norm(second, 3, 16, LEAST), welford_update(second, 96, 77)]
    cases += gradients(first, 2, 16, LEAST)
    check(product, cases)


@pytest.mark.parametrize(("product", "divisor"), [("a2", 5), ("950", 8)])
def test_layer_norm_counts_the_padding_as_the_vendors_code_does(product, divisor):
    case = along_rows("LayerNorm", np.float32, 2, 8, LEAST)
    x = case.operands[SRC]
    x[:, 5:] = 0
    mean = x.sum(1, keepdims=True) / divisor
    variance = ((x - mean) ** 2).sum(1, keepdims=True) / divisor
    wanted = {DST: np.nan, MEAN: padded(mean, (3, 1)), VARIANCE: padded(variance, (3, 1))}
    check(product, [replace(case, shape=(2, 8, 2, 5), wanted=wanted)])


def test_a_reused_source_is_undefined_afterwards():
    case = replace(along_rows("LayerNorm", np.float32, 2, 8, LEAST), option=True)
    result, (starts,) = launch("a2", [case])
    undefined = result.undefined("memory")
    assert undefined[starts[SRC] :][:64].all() and not undefined[starts[DST] :][:64].any()


@pytest.mark.parametrize(
    ("call", "finding"),
    [
        ("RmsNorm", "error out-of-bounds: `RmsNorm` needs at least 288 bytes of scratch space, and has 32"),
        ("LayerNorm", "error constraint: the tiling of `LayerNorm` is empty"),
    ],
)
def test_too_little_scratch_space(call, finding):
    assert findings_of("a2", along_rows(call, np.float32, 2, 64, TOO_LITTLE)) == [finding]
