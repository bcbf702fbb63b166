import math
from fractions import Fraction

import en_dtypes
import exact
import ml_dtypes
import numpy as np
import pytest
from exact import MODES, SMALL_FLOATS

from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, E5M2, E8M0, F16, F32, F64, HIF8, Rounding
from asc_isa.numerics import convert, decode, encode, largest, pack_nibbles

LIBRARY_TYPES = {
    F16: np.float16,
    BF16: ml_dtypes.bfloat16,
    E4M3: ml_dtypes.float8_e4m3fn,
    E5M2: ml_dtypes.float8_e5m2,
    E8M0: ml_dtypes.float8_e8m0fnu,
    HIF8: en_dtypes.hifloat8,
    E2M1: ml_dtypes.float4_e2m1fn,
    E1M2: en_dtypes.float4_e1m2,
}


def every_code(dtype):
    codes = np.arange(1 << dtype.bits, dtype=f"u{dtype.size}")
    return pack_nibbles(codes) if dtype.packed else codes.view(dtype.storage)


def ties_and_neighbours(dtype, source):
    """Values of the type, the midpoints between them, the nearest `source` values around both, and the extremes."""
    sizes = np.unique(np.abs(exact.values_of(dtype)))
    sizes = sizes[np.isfinite(sizes)]
    sizes = np.append(sizes, 2 * sizes[-1] - sizes[-2])
    points = np.sort(np.concatenate([sizes, (sizes[1:] + sizes[:-1]) / 2]))
    if len(points) > 1000:
        points = np.concatenate([points[:300], np.random.default_rng(1).choice(points, 2000), points[-300:]])
    info = np.finfo(source)
    with np.errstate(all="ignore"):
        points = np.append(points, [info.smallest_subnormal, info.max, 4 * sizes[-1], np.inf, np.nan]).astype(source)
        points = np.concatenate([points, np.nextafter(points, source(0)), np.nextafter(points, source(np.inf))])
    return np.concatenate([points, -points])


def assert_codes(stored, expected, dtype, inputs):
    assert stored.dtype == dtype.storage
    wrong = ~exact.same_codes(exact.codes_in(stored, dtype), expected, dtype)
    assert not wrong.any(), inputs[wrong][:5]


@pytest.mark.parametrize("dtype", SMALL_FLOATS, ids=str)
def test_every_code_decodes_as_defined_and_as_the_libraries_do(dtype):
    values = decode(every_code(dtype), dtype)
    assert values.dtype == np.float32
    with np.errstate(invalid="ignore"):
        library = exact.codes_in(every_code(dtype), dtype).view(LIBRARY_TYPES[dtype]).astype(np.float32)
    for expected in (exact.values_of(dtype).astype(np.float32), library):
        assert_codes(values, expected.view(np.uint32), F32, values)
    assert largest(dtype) == values[np.isfinite(values)].max()


@pytest.mark.parametrize("target", SMALL_FLOATS, ids=str)
@pytest.mark.parametrize("source", SMALL_FLOATS, ids=str)
def test_every_code_converts_in_every_mode(source, target):
    values = exact.values_of(source)
    for mode in MODES:
        stored = convert(every_code(source), source, target, mode)
        assert_codes(stored, exact.codes_of(values, target, mode), target, values)


@pytest.mark.parametrize("source", [np.float32, np.float64])
@pytest.mark.parametrize("dtype", SMALL_FLOATS, ids=str)
def test_ties_and_near_ties(dtype, source):
    values = ties_and_neighbours(dtype, source)
    for mode in MODES:
        for saturate in (False, True):
            expected = exact.codes_of(values, dtype, mode, saturate)
            assert_codes(encode(values, dtype, mode, saturate), expected, dtype, values)


@pytest.mark.parametrize("dtype", [dtype for dtype in SMALL_FLOATS if dtype is not E8M0], ids=str)
def test_rounding_agrees_with_the_libraries(dtype):
    values = ties_and_neighbours(dtype, np.float32)
    if dtype.packed:
        values = values[~np.isnan(values)]  # the libraries give a NaN's zero a sign
    with np.errstate(all="ignore"):
        expected = values.astype(LIBRARY_TYPES[dtype]).view(f"u{dtype.size}")
    mode = Rounding.NEAREST_AWAY if dtype is HIF8 else Rounding.NEAREST_EVEN
    assert_codes(encode(values, dtype, mode), expected, dtype, values)


def test_e8m0_rounds_as_ml_dtypes_does_within_its_range():
    values = ties_and_neighbours(E8M0, np.float32)
    values = values[(values >= 2.0**-126) & (values <= 2.0**127)]
    values = values[np.frexp(values)[0] != 0.75]  # its releases differ on ties
    assert_codes(encode(values, E8M0), values.astype(ml_dtypes.float8_e8m0fnu).view(np.uint8), E8M0, values)


@pytest.mark.parametrize("dtype", SMALL_FLOATS, ids=str)
def test_the_oracle_for_arrays_agrees_with_rational_arithmetic(dtype):
    values = np.random.default_rng(2).choice(ties_and_neighbours(dtype, np.float64), 60)
    for mode in MODES:
        expected = [exact.code_of(value, dtype, mode) for value in values.tolist()]
        assert exact.codes_of(values, dtype, mode).tolist() == expected


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.name)
def test_double_to_float(mode):
    codes = [0, 1, 0x7FFFFF, 0x3F7FFFFF, 0x7F7FFFFE, *np.random.default_rng(3).integers(0, 0x7F7FFFFE, 30).tolist()]
    ties = np.array([(exact.value_of(code, F32) + exact.value_of(code + 1, F32)) / 2 for code in codes])
    ties = np.append(ties, [2.0**128 - 2.0**103, 2.0**128, 1e300, 1, 0, math.inf, math.nan])
    values = np.concatenate([ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])
    values = np.concatenate([values, -values])
    for saturate in (False, True):
        expected = [exact.code_of(value, F32, mode, saturate) for value in values.tolist()]
        assert_codes(encode(values, F32, mode, saturate), expected, F32, values)


@pytest.mark.parametrize("source", [np.int32, np.int64, np.uint64])
@pytest.mark.parametrize(("dtype", "precision"), [(F16, 11), (BF16, 8), (F32, 24), (F64, 53)], ids=str)
def test_wide_integers_are_rounded_once(dtype, precision, source):
    rng, info = np.random.default_rng(4), np.iinfo(source)
    numbers = [0, 1, info.min, info.max, info.max - 1]
    for length in (12, 16, 26, 31, 54, 55, 60, 63, 63, 64):
        if length > precision:
            tie = (2 * int(rng.integers(1 << precision - 1, 1 << precision)) + 1) << (length - precision - 1)
            numbers += [sign * (tie + offset) for sign in (1, -1) for offset in (-1, 0, 1)]
    values = np.array([number for number in numbers if info.min <= number <= info.max], source)
    for mode in MODES:
        expected = [exact.code_of(value, dtype, mode) for value in values.tolist()]
        assert_codes(encode(values, dtype, mode), expected, dtype, values)


@pytest.mark.parametrize("dtype", [F32, F64], ids=str)
@pytest.mark.parametrize("source", [np.float16, np.float32, np.float64])
def test_saturation_in_the_wide_types(source, dtype):
    values = np.array([np.inf, -np.inf, np.nan, 1.5], source)
    limit = Fraction(2**128 - 2**104 if dtype is F32 else 2**1024 - 2**971)
    assert encode(values, dtype, saturate=True).tolist() == [limit, -limit, 0, 1.5]
    assert np.isinf(values[0])


@pytest.mark.parametrize("dtype", [F16, BF16, F64, E4M3, E5M2, E8M0, HIF8], ids=str)
def test_a_nan_of_any_payload_stays_nan(dtype):
    values = np.array([0x7F800001, 0xFF800001, 0x7FFFFFFF, 0xFFFFFFFF], np.uint32).view(np.float32)
    for mode in MODES:
        assert exact.is_nan(exact.codes_in(encode(values, dtype, mode), dtype), dtype).all()
