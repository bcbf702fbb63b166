"""The quantising libraries, bit for bit against the same steps in NumPy."""

import numpy as np
import pytest
from libraries.array_cases import PRODUCTS, Case, check, codes, launch, numbers, padded
from ml_dtypes import bfloat16, float8_e4m3fn, float8_e5m2

pytestmark = pytest.mark.usefixtures("compiler")

HALF, FLOAT = np.float16, np.float32
E2M1 = FLOAT([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])


def to_int8(values, rounding=np.rint):
    return rounding(values).clip(-128, 127).astype(np.int8)


def nibbles(codes):
    codes = codes.astype(np.uint8) & 15
    return codes[..., ::2] | codes[..., 1::2] << 4


def factors(rng, shape, dtype):
    return numbers(rng, shape, dtype, 0.1, 2), numbers(rng, shape, dtype, -9, 9)


def spread(table, group, axis, shape):
    return table.repeat(group, axis)[: shape[0], : shape[1]]


def quants(rng):
    x = numbers(rng, (3, 37), FLOAT)
    yield Case("quant_tensor<float>", x.shape, (x,), (to_int8(x.astype(HALF) * HALF(1.7) + HALF(-3.1)),))
    x, (scale, offset) = numbers(rng, (3, 96), HALF), factors(rng, 96, HALF)
    yield Case("quant_channels<half>", x.shape, (x, scale, offset), (to_int8(x * scale + offset),))


def dequants(rng, product):
    x, scale = numbers(rng, (3, 24), np.int32, -9999, 9999), factors(rng, 24, FLOAT)[0]
    result = x.astype(FLOAT) * scale
    yield Case("dequant<bfloat16_t, float>", (3, 24, 21), (x, scale), (padded(result[:, :21].astype(bfloat16), 32),))
    words = scale.view(np.uint32) | np.uint64(0x1234 << 32)
    yield Case("dequant<half, uint64_t>", (3, 24, 24), (x, words), (padded(result.astype(HALF), 32),))
    row = (x.ravel()[:64].reshape(4, 16).astype(FLOAT) * scale[:16]).astype(bfloat16)
    yield Case("dequant<bfloat16_t, float>", (1, 64, 16), (x, scale), (row,))
    yield Case("dequant_count", (3, 24, 61), (x, scale), (padded(result.ravel()[:61], 72),))
    tie = np.full((1, 8), (1 << 24) + 1, np.int32)
    as_float = FLOAT((1 << 24) + (2 if product == "950" else 0))
    yield Case("dequant_scalar", tie.shape, (tie,), (np.full(8, as_float * FLOAT(0.3)),))


def antiquants(rng, product):
    x = numbers(rng, (16, 64), np.int8, -8, 8)
    yield Case("antiquant_tensor", x.shape, (x,), ((x.astype(HALF) + HALF(2)) * HALF(0.3),))
    scale, offset = factors(rng, (16, 1), HALF)
    yield Case("antiquant<int8_t, half, true>", x.shape, (x, scale, offset), ((x.astype(HALF) + offset) * scale,))
    scale, offset = factors(rng, (16, 1), bfloat16)
    result = ((x + offset.astype(FLOAT)) * scale.astype(FLOAT)).astype(bfloat16)
    yield Case("antiquant<int4b_t, bfloat16_t, true>", x.shape, (nibbles(x), scale, offset), (result,))
    scale, offset = factors(rng, 64, bfloat16)
    work = bfloat16 if product == "950" else FLOAT
    result = ((x.astype(work) + offset.astype(work)) * scale.astype(work)).astype(bfloat16)
    yield Case("antiquant<int8_t, bfloat16_t, false>", x.shape, (x, scale, offset), (result,))
    scale = factors(rng, (2, 64), HALF)[0]
    yield Case("antiquant_groups", (*x.shape, 8), (x, scale), (x.astype(HALF) * scale.repeat(8, 0),))


def quants_of_the_950(rng):
    x = numbers(rng, (40, 96), HALF)
    wide, shape = x.astype(FLOAT), (*x.shape, 32)
    scale, offset = factors(rng, (2, 96), FLOAT)
    result = wide * spread(scale, 32, 0, shape) + spread(offset, 32, 0, shape)
    yield Case("quantize<int8_t, GROUP, 0>", shape, (x, scale, offset), (to_int8(result, np.floor),))
    result = (wide * (4 * scale[0]) + offset[0]).clip(-448, 448).astype(float8_e4m3fn)
    yield Case("quantize<fp8_e4m3fn_t, CHANNEL, 1>", shape, (x, 4 * scale[0], offset[0]), (result,))
    scale = factors(rng, (40, 2), FLOAT)[0] / 30
    result = (np.abs(wide) * spread(scale, 64, 1, shape)).astype(bfloat16).astype(FLOAT)
    rounded_down = E2M1[:8].searchsorted(result, "right") - 1
    yield Case("quantize<fp4x2_e2m1_t, GROUP, 1>", (*x.shape, 64), (np.abs(x), scale, scale), (nibbles(rounded_down),))
    scale = factors(rng, (40, 1), HALF)[0]
    yield Case("quant_tokens", shape, (x, scale), (to_int8(x * scale + HALF(2), np.ceil),))
    yield Case("quant_to_fp8", shape, (x,), ((wide * FLOAT(1.7) + FLOAT(-3.1)).astype(float8_e5m2),))


def inverses_of_the_950(rng):
    x, scale = numbers(rng, (3, 80), np.int32, -99999, 99999), factors(rng, (3, 3), FLOAT)[0]
    result = (x.astype(FLOAT) * spread(scale, 32, 1, x.shape)).clip(-65504, 65504).astype(HALF)
    yield Case("dequantize_groups", (*x.shape, 32), (x, scale), (result,))
    yield Case("dequant_tokens", x.shape, (x.astype(FLOAT), scale[0]), (x.astype(FLOAT) * scale[0][:, None],))
    x, (scale, offset) = numbers(rng, (3, 64), float8_e4m3fn), factors(rng, (3, 1), HALF)
    result = ((x.astype(FLOAT) + offset) * scale).astype(HALF)
    yield Case("antiquantize_tokens", x.shape, (x, scale, offset), (result,))
    x, (scale, offset) = numbers(rng, (40, 32), np.int8), factors(rng, (2, 32), HALF)
    result = (x.astype(HALF) + spread(offset, 32, 0, x.shape)) * spread(scale, 32, 0, x.shape)
    yield Case("antiquant_transposed_groups", (*x.shape, 32), (x, scale, offset), (result,))
    x, exponents = numbers(rng, (3, 64), np.uint8, 0, 16), numbers(rng, (3, 2), np.uint8, 100, 150)
    result = (E2M1[x] * 2.0 ** (exponents.repeat(32, 1) - 127.0)).astype(bfloat16)
    yield Case("antiquant_fp4", x.shape, (nibbles(x), exponents), (result,))


@pytest.mark.parametrize("product", PRODUCTS)
def test_values(product):
    rng = np.random.default_rng(1)
    cases = [*quants(rng), *dequants(rng, product), *antiquants(rng, product)]
    check(product, [*cases, *quants_of_the_950(rng), *inverses_of_the_950(rng)] if product == "950" else cases)


def test_a2_overwrites_scales_of_float():
    x = np.ones((2, 32), FLOAT)
    undefined = launch("a2", [Case("quant_twice", x.shape, (x, x[0]), (to_int8(x),))]).undefined("out").reshape(x.shape)
    assert undefined[:, :16].all() and not undefined[:, 16:].any()


def test_too_little_scratch_space():
    x = np.ones((2, 128), np.int32)
    case = Case("dequant<bfloat16_t, float>", (2, 128, 128, 512), (x, FLOAT(x[0])), (x.astype(bfloat16),))
    assert codes("a2", [case]) == ["out-of-bounds"]
