"""The softmax family against NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from libraries.formula_bench import (
    LEAST,
    MOST,
    PRODUCTS,
    STACK,
    TOO_LITTLE,
    UNTOUCHED,
    Case,
    blank,
    check,
    findings_of,
    in_turn,
    noise,
    padded,
    whole_blocks,
)

pytestmark = pytest.mark.usefixtures("compiler")

# The places of the operands in the kernel.
DST, SRC, SUM, MAX, RESCALING, IN_SUM, IN_MAX, EXTRA, IN_MEAN = range(9)


def block_shape(rows, dtype):
    return rows, whole_blocks(1, dtype)


def in_blocks(numbers, dtype):
    return np.broadcast_to(numbers, block_shape(len(numbers), dtype)).astype(dtype)


def in_nz(matrix):
    return np.ascontiguousarray(matrix.reshape(len(matrix), -1, 16).swapaxes(0, 1))


def forward(call, dtype, statistic_type, rows, columns, room):
    shape = (rows, whole_blocks(columns, np.float16 if "NZ" in call else dtype))
    x = noise((rows, columns), dtype) + dtype(3)
    in_max, in_sum = noise((rows, 1), statistic_type, 1) + 7, abs(noise((rows, 1), statistic_type, 2)) + 1
    is_update = call in ("SoftmaxFlash", "SoftmaxFlashV2", "PackedFlashV2", "FlashV2NZ")
    own_max = np.float64(x).max(1, keepdims=True)
    greatest = np.maximum(own_max, in_max) if is_update else own_max
    powers, rescaling = np.exp(x - greatest), np.exp(in_max - greatest)
    total = powers.sum(1, keepdims=True) + (rescaling * in_sum if is_update else 0)
    y = powers if "V2" in call else np.log10(powers / total) if call == "LogSoftMax" else powers / total

    spread = (lambda numbers, dtype: numbers.astype(dtype)) if call == "PackedFlashV2" else in_blocks
    operands = {DST: blank(shape, dtype), SRC: padded(x, shape, UNTOUCHED)}
    operands |= {place: spread(blank((rows, 1), dtype), statistic_type) for place in (SUM, MAX, EXTRA)}
    operands |= {RESCALING: spread(blank((rows, 1), dtype), dtype)}
    operands |= {IN_SUM: spread(in_sum, statistic_type), IN_MAX: spread(in_max, statistic_type)}
    wanted = {DST: padded(y, shape), SUM: total, MAX: greatest}
    if is_update:
        wanted[RESCALING] = rescaling * in_sum / total if call == "SoftmaxFlash" else rescaling
    if call == "PackedFlashV2":
        wanted[EXTRA] = own_max
    if call == "SimpleSoftMax":
        operands |= {SUM: operands[IN_SUM], MAX: operands[IN_MAX]}
        wanted = {DST: padded(np.exp(np.float64(x) - in_max) / in_sum, shape)}
    if "NZ" in call:
        operands |= {place: in_nz(operands[place]) for place in (DST, SRC)}
        wanted[DST] = in_nz(wanted[DST])
    return Case(call, dtype, (*shape, rows, columns), operands, wanted, room, np.dtype(statistic_type).itemsize)


def sharing(case, pairs):
    """Returns the case with each result in the buffer of its source."""
    return replace(case, operands=case.operands | {result: case.operands[source] for result, source in pairs.items()})


@pytest.mark.parametrize("product", PRODUCTS)
def test_forward_calls(product):
    # The types of the matrix and of the statistics, the rows, the columns without padding, and the scratch space.
    variants = [
        (np.float32, np.float32, 11, 75, MOST),
        (np.float16, np.float16, 2, 5, LEAST),
        (np.float32, np.float32, 2, 37, LEAST),
        (np.float16, np.float16, 9, 20, MOST),
    ]
    calls = ["SoftMax", "SoftmaxFlash", "PackedFlashV2", "SimpleSoftMax", "LogSoftMax", "FlashV2NZ", "SoftMaxNZ"]
    cases = [forward(*given) for given in in_turn(product, calls, variants)]
    cases.append(forward("SoftMax", np.float16, np.float32, 2, 2117, STACK))  # too wide for a repeat stride
    in_place = {DST: SRC, SUM: IN_SUM, MAX: IN_MAX}
    cases += [
        sharing(forward("SoftmaxFlashV2", dtype, np.float32, 2, 70, LEAST), in_place)
        for dtype in (np.float32, np.float16)
    ]
    check(product, cases)


def gradient(call, dtype, rows, columns, room):
    shape = (rows, whole_blocks(columns, np.float16 if "NZ" in call else dtype))
    shares, grad = abs(noise((rows, columns), dtype, scale=0.1)), noise((rows, columns), dtype, 1)
    total = (np.float64(shares) * grad).sum(1, keepdims=True)
    arrange = in_nz if "NZ" in call else np.asarray
    operands = {
        0: arrange(blank(shape, dtype)),
        1: arrange(padded(shares, shape, UNTOUCHED)),
        2: arrange(padded(grad, shape, UNTOUCHED)),
    }
    wanted = arrange(padded((grad - total) * shares, shape))
    if call == "SoftmaxGradFront":
        operands[0], wanted = blank(block_shape(rows, dtype), dtype), total
    return Case(call, dtype, (*shape, rows, columns), operands, {0: wanted}, room)


def flash_v3(product, columns, count, alpha=0.9375):
    """The page's pseudocode, for call number `count`."""
    x = noise((2, columns), np.float16, scale=1)
    in_mean, in_max, in_sum = (noise((2, 1), np.float32, seed, 0.05) + level for seed, level in enumerate((0, 4, 9)))
    weight, wide = alpha / (1 - alpha), np.float64(x)
    part_sums = wide[:, :512].reshape(2, 8, 64).sum(2) + wide[:, 512:].reshape(2, -1, 8, 8).sum((1, 3))
    part_means = part_sums / (columns // 8)
    own_mean = part_means.mean(1, keepdims=True)
    shifted = wide - np.repeat((own_mean - part_means) * weight, columns // 8, 1)
    mean = (in_mean * (count - 1) + own_mean) / count
    shift, earlier = (own_mean - mean) * weight, in_max + (in_mean - mean) * weight
    greatest = shifted.max(1, keepdims=True) + shift
    if count > 1:
        greatest = np.maximum(greatest, earlier)
    powers = np.exp(shifted - greatest + shift)
    wanted = {DST: powers, MAX: greatest, EXTRA: mean, SUM: powers.sum(1, keepdims=True)}
    if count > 1:
        wanted[RESCALING] = np.exp(earlier - greatest + (shift if product == "950" else 0))
        wanted[SUM] += wanted[RESCALING] * in_sum
    operands = {DST: blank(x.shape, np.float16), SRC: x, RESCALING: blank((2, 16), np.float16)}
    operands |= {place: blank((2, 8), np.float32) for place in (SUM, MAX, EXTRA)}
    operands |= {
        place: in_blocks(given, np.float32)
        for place, given in {IN_SUM: in_sum, IN_MAX: in_max, IN_MEAN: in_mean}.items()
    }
    return Case("SoftmaxFlashV3", np.float16, x.shape * 2, operands, wanted, option=count)


def adjusting(bits, filled_rows):
    results, maxima = noise((3, 16), np.float16), in_blocks(np.float32([[2], [1], [1]]), np.float32)
    wanted = results.copy()
    wanted[filled_rows] = 7
    operands = {0: results, 1: maxima, 2: blank(1, np.int32)}
    return Case(
        "AdjustSoftMaxRes", np.float16, (3, 16, 3, 16), operands, {0: wanted, 2: bool(filled_rows)}, option=bits
    )


def bare(has_shape):
    whole = forward("SoftMax", np.float32, np.float32, 3, 24, STACK)
    operands = dict.fromkeys((DST, SRC), whole.operands[SRC])
    return Case("BareSoftMax", np.float32, whole.shape, operands, {DST: whole.wanted[DST]}, option=has_shape)


@pytest.mark.parametrize("product", PRODUCTS)
def test_other_calls(product):
    variants = [(np.float32, 2, 70, LEAST), (np.float16, 8, 21, MOST)]
    cases = [
        gradient(*given) for given in in_turn(product, ["SoftmaxGrad", "SoftmaxGradNZ", "SoftmaxGradFront"], variants)
    ]
    cases.append(flash_v3(product, 576, 3))
    cases += [adjusting(0x3F800000, [1, 2]), adjusting(0, []), bare(has_shape=True)]
    check(product, cases)


def test_only_a2_overwrites_the_padding():
    case = forward("FirstFlashV2", np.float32, np.float32, 2, 5, LEAST)
    case.operands[SRC][:, 5:] = -np.inf
    for product, padding in (("a2", 0), ("950", UNTOUCHED)):
        case.wanted[DST][:, 5:] = padding
        check(product, [case])


PLAIN = forward("SoftMax", np.float32, np.float32, 8, 24, LEAST)


@pytest.mark.parametrize(
    ("product", "case", "finding"),
    [
        ("a2", replace(PLAIN, room=TOO_LITTLE), "error out-of-bounds: `SoftMax` needs at least 256 bytes"),
        ("950", replace(PLAIN, room=TOO_LITTLE), "error out-of-bounds: `SoftMax` needs at least 768 bytes"),
        ("a2", replace(PLAIN, shape=(8, 20, 8, 20)), "error alignment: `srcK` of `SoftMax` is 20"),
        ("950", replace(PLAIN, shape=(8, 16, 8, 24)), "error range: `SoftMax` has an original shape of 8 x 24"),
        ("a2", replace(PLAIN, call="BasicSoftMax"), "error constraint: `SoftMax` has `isBasicBlock`"),
        ("a2", sharing(PLAIN, {SUM: MAX}), "warning overlap: `sum` and `max` of `SoftMax`"),
        ("950", bare(has_shape=False), "error constraint: `SoftMax` has no shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_findings(product, case, finding):
    (found,) = findings_of(product, case)
    assert found.startswith(finding)
