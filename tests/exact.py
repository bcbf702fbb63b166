"""An oracle for conversions, in exact arithmetic and independent of `asc_isa.numerics`.

Floats are rounded by finding the two neighbouring values of the target type and choosing between them. `code_of` and
`integer_of` take one number of any size. `codes_of` and `integers_of` take arrays and suit all-input checks.
Codes are one per value, also for the 4-bit types. Compare results with `same_codes`, for which all NaNs are alike.
"""

import math
from bisect import bisect_right
from fractions import Fraction
from functools import cache

import numpy as np

from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, E5M2, E8M0, F16, F32, F64, HIF8, Rounding

MODES = [mode for mode in Rounding if mode is not Rounding.HYBRID]
SMALL_FLOATS = [F16, BF16, E4M3, E5M2, E8M0, HIF8, E2M1, E1M2]
EXPONENT_BITS = {F64: 11, F32: 8, BF16: 8, F16: 5, E5M2: 5, E4M3: 4, E2M1: 2, E1M2: 1}
HIFLOAT8_PREFIXES = {"11": 4, "10": 3, "01": 2, "001": 1, "0001": 0}  # and the exponent bits that follow
LAST_FINITE = {F64: (0x7FF << 52) - 1, F32: 0x7F7FFFFF, BF16: 0x7F7F, F16: 0x7BFF, E5M2: 0x7B, E4M3: 0x7E}
LAST_FINITE |= {E8M0: 0xFE, HIF8: 0x6E, E2M1: 7, E1M2: 7}
NAN = {E4M3: 0x7F, E8M0: 0xFF, HIF8: 0x80} | {dtype: (1 << dtype.bits - 1) - 1 for dtype in (F64, F32, BF16, F16, E5M2)}


def _scaled(significand, exponent):
    return Fraction(significand << exponent) if exponent >= 0 else Fraction(significand, 1 << -exponent)


def _fields(code, dtype):
    """The significand and exponent of a code without a sign, as if no code were infinite or NaN."""
    if dtype is E8M0:
        return 1, code - 127
    if dtype is HIF8:
        text = f"{code:07b}"
        for prefix, width in HIFLOAT8_PREFIXES.items():
            if text.startswith(prefix):
                field, fraction = text[len(prefix) :][:width], text[len(prefix) + width :]
                exponent = int(f"{'+-'[int(field[0])]}1{field[1:]}", 2) if field else 0
                return int("1" + fraction, 2), exponent - len(fraction)
        return min(code, 1), code - 23
    width = dtype.bits - 1 - EXPONENT_BITS[dtype]
    bias = 1 if dtype is E1M2 else 2 ** (EXPONENT_BITS[dtype] - 1) - 1
    field, fraction = divmod(code, 2**width)
    return fraction + (2**width if field else 0), max(field, 1) - bias - width


def _sign_bit(dtype):
    return 0 if dtype is E8M0 else 1 << dtype.bits - 1


def value_of(code, dtype):
    """The value of a code as a double, which holds every one exactly."""
    unsigned = code & ~_sign_bit(dtype)
    if code == NAN.get(dtype):
        return math.nan
    if unsigned == LAST_FINITE[dtype] + 1 and dtype is not E4M3:
        size = math.inf
    elif unsigned > LAST_FINITE[dtype] and dtype is not HIF8:
        size = math.nan
    else:
        size = math.ldexp(*_fields(unsigned, dtype))
    return size if code == unsigned else -size


@cache
def values_of(dtype):
    """The value of every code of a type of at most 16 bits, as float64."""
    return np.array([value_of(code, dtype) for code in range(1 << dtype.bits)])


def _goes_outward(mode, negative, past_middle, at_middle, inner_is_odd):
    """Whether a value strictly between two neighbours goes to the one further from zero. Takes arrays too."""
    return {
        Rounding.NEAREST_EVEN: past_middle | (at_middle & inner_is_odd),
        Rounding.NEAREST_AWAY: past_middle | at_middle,
        Rounding.DOWN: negative,
        Rounding.UP: negative ^ True,
        Rounding.ZERO: negative & False,
        Rounding.ODD: inner_is_odd ^ True,
    }[mode]


@cache
def _ladder(dtype):
    """The codes without a sign in rising order, ending with the one that would follow the greatest finite value."""
    if dtype is HIF8:
        return sorted(range(128), key=lambda code: _scaled(*_fields(code, dtype)))
    return range(LAST_FINITE[dtype] + 2)


@cache
def _ladder_arrays(dtype):
    significands, exponents = np.array([_fields(code, dtype) for code in _ladder(dtype)]).T
    return np.array(_ladder(dtype)), np.ldexp(significands.astype(float), exponents), significands % 2 == 1


def _settle(codes, negative, nan, infinite, dtype, mode, saturate):
    """Applies the rules for overflow, NaN and sign to arrays of codes from the ladder."""
    last = LAST_FINITE[dtype]
    codes = np.where(infinite, np.uint64(last + 1), codes)
    stays_finite = ~infinite & ((mode is Rounding.ODD) | ~_goes_outward(mode, negative, np.True_, np.False_, np.True_))
    always = saturate or dtype in (E8M0, E2M1, E1M2)
    codes[(codes == last + 1) & (always | stays_finite)] = last
    codes[negative & ((codes != 0) | (dtype is not HIF8))] |= np.uint64(_sign_bit(dtype))
    codes[nan] = 0 if always and dtype is not E8M0 else NAN[dtype]
    return codes.astype(f"u{dtype.size}")


def codes_of(values, dtype, mode=Rounding.NEAREST_EVEN, saturate=False):
    """The codes of a type of at most 16 bits for an array of values that doubles hold exactly."""
    with np.errstate(invalid="ignore"):
        values = np.asarray(values, np.float64)
        negative, size = np.signbit(values) & (dtype is not E8M0), np.abs(values)
        ladder, sizes, odd = _ladder_arrays(dtype)
        inner = np.clip(np.searchsorted(sizes, size, "right") - 1, 0, len(sizes) - 2)
        middle = (sizes[inner] + sizes[inner + 1]) / 2  # exact: it needs one more bit than the type has
        outward = (size > sizes[inner]) & _goes_outward(mode, negative, size > middle, size == middle, odd[inner])
    codes = ladder[inner + outward].astype(np.uint64)
    return _settle(codes, negative, np.isnan(values), np.isinf(values), dtype, mode, saturate)


@cache
def _neighbours(size, dtype):
    ladder = _ladder(dtype)
    above = bisect_right(ladder, size, 1, len(ladder) - 1, key=lambda code: _scaled(*_fields(code, dtype)))
    return ladder[above - 1], ladder[above]


def code_of(value, dtype, mode=Rounding.NEAREST_EVEN, saturate=False):
    """The code of any float type for one int, float or Fraction."""
    is_float = isinstance(value, float)
    nan, infinite = is_float and math.isnan(value), is_float and math.isinf(value)
    negative = (math.copysign(1, value) if is_float else value) < 0 and dtype is not E8M0
    size = Fraction(0 if nan or infinite else abs(value))
    inner, outer = _neighbours(size, dtype)
    low, high = _scaled(*_fields(inner, dtype)), _scaled(*_fields(outer, dtype))
    middle, odd = (low + high) / 2, _fields(inner, dtype)[0] % 2 == 1
    code = outer if size > low and _goes_outward(mode, negative, size > middle, size == middle, odd) else inner
    flags = (np.array([flag]) for flag in (negative, nan, infinite))
    return int(_settle(np.array([code], np.uint64), *flags, dtype, mode, saturate)[0])


def integral_of(value, mode):
    """A finite int, float or Fraction rounded to an int."""
    numerator, denominator = abs(value).as_integer_ratio()
    whole, rest = divmod(numerator, denominator)
    if rest and _goes_outward(mode, value < 0, 2 * rest > denominator, 2 * rest == denominator, whole % 2 == 1):
        whole += 1
    return -whole if value < 0 else whole


def integer_of(value, dtype, mode=Rounding.NEAREST_EVEN, saturate=False):
    """The value of an integer type for one int, float or Fraction."""
    if isinstance(value, float) and not math.isfinite(value):
        return 0 if math.isnan(value) else dtype.high if value > 0 else dtype.low
    whole = integral_of(value, mode)
    return min(max(whole, dtype.low), dtype.high) if saturate else dtype.wrap(whole)


def integers_of(values, dtype, mode=Rounding.NEAREST_EVEN, saturate=False):
    """The values of an integer type for an array of values that doubles hold exactly."""
    with np.errstate(invalid="ignore"):
        values = np.asarray(values, np.float64)
    ordinary = np.abs(values) < 2.0**62
    rest, whole = np.modf(np.where(ordinary, np.abs(values), 0))
    whole = whole.astype(np.int64)
    whole += (rest > 0) & _goes_outward(mode, values < 0, rest > 0.5, rest == 0.5, whole % 2 == 1)
    whole[values < 0] *= -1
    if saturate:
        whole = whole.clip(dtype.low, min(dtype.high, 2**62))
    result = ((whole + 8) % 16 - 8).astype(np.int8) if dtype.packed else whole.astype(dtype.storage)
    result[~ordinary] = [integer_of(value, dtype, mode, saturate) for value in values[~ordinary].tolist()]
    return result


def codes_in(stored, dtype):
    """One unsigned code per value of a stored array."""
    codes = np.asarray(stored).view(f"u{dtype.size}")
    return np.stack([codes % 16, codes // 16], -1).reshape(*codes.shape[:-1], -1) if dtype.packed else codes


def is_nan(codes, dtype):
    if dtype in (F32, F64):
        return np.isnan(codes.view(dtype.storage))
    return np.isnan(values_of(dtype))[codes]


def same_codes(actual, expected, dtype):
    """Where two arrays of a float type's codes agree, with any NaN equal to any other."""
    expected = np.asarray(expected, actual.dtype)
    return (actual == expected) | (is_nan(actual, dtype) & is_nan(expected, dtype))
