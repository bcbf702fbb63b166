"""The rounding modes. Results stay in NumPy's float types; `conversion` turns them into codes."""

from __future__ import annotations

import numpy as np

from asc_isa.dtypes import HIF8, DType, Rounding
from asc_isa.numerics.formats import FORMATS, Array, hifloat8_fraction_bits

_UFUNCS = {Rounding.NEAREST_EVEN: np.rint, Rounding.DOWN: np.floor, Rounding.UP: np.ceil, Rounding.ZERO: np.trunc}


def round_to_integral(values: Array, rounding: Rounding) -> Array:
    """Floats rounded to integral floats of the same type. A zero result keeps the sign of its source."""
    if rounding is Rounding.HYBRID:
        raise ValueError("hybrid rounding is defined only for conversion to hifloat8_t")
    with np.errstate(invalid="ignore"):
        if rounding in _UFUNCS:
            return np.asarray(_UFUNCS[rounding](values))
        whole = np.trunc(values)
        rest = np.abs(values - whole)
        outward = rest >= 0.5 if rounding is Rounding.NEAREST_AWAY else (rest > 0) & (np.trunc(whole / 2) * 2 == whole)
        return np.asarray(np.copysign(np.abs(whole) + outward, values))


def rounded_sum(left: Array, right: Array, rounding: Rounding) -> Array:
    """The exact sum of two float64 arrays, rounded to float64 in any mode. The caller silences warnings."""
    nearest = left + right
    from_right = nearest - left
    error = (left - (nearest - from_right)) + (right - from_right)  # Knuth's two-sum: exact, or NaN if not finite
    inexact = np.abs(error) > 0
    if rounding is Rounding.NEAREST_EVEN or not inexact.any():
        return np.asarray(nearest)
    too_large = inexact & (np.signbit(error) != np.signbit(nearest))
    if rounding in (Rounding.ZERO, Rounding.ODD):
        truncated = nearest.view(np.int64) - too_large
        return np.asarray(truncated | inexact if rounding is Rounding.ODD else truncated).view(np.float64)
    other = np.nextafter(nearest, np.copysign(np.inf, error))
    if rounding is Rounding.NEAREST_AWAY:
        take_other = (other - nearest == 2 * error) & ~too_large
    else:
        take_other = error > 0 if rounding is Rounding.UP else error < 0
    return np.where(inexact & take_other, other, nearest)


def integers_to_double(values: Array, rounding: Rounding) -> Array:
    if values.itemsize < 8:
        return values.astype(np.float64)
    low = values & 0xFFFFFFFF
    return rounded_sum((values - low).astype(np.float64), low.astype(np.float64), rounding)


def _in_steps(values: Array, dtype: DType) -> tuple[Array, Array, Array]:
    """Returns each value in units of the type's spacing there, the spacing's exponent, and the value's exponent."""
    form = FORMATS[dtype]
    exponent = np.frexp(values)[1] - 1
    fraction_bits = hifloat8_fraction_bits(exponent) if dtype is HIF8 else form.fraction_bits
    step = np.maximum(exponent, form.least_exponent) - fraction_bits
    return np.ldexp(values, -step), step, exponent


def round_to_format(values: Array, dtype: DType, rounding: Rounding) -> Array:
    """Floats rounded to the values of a narrower type, with IEEE 754's overflow. The caller silences warnings."""
    steps, step, _ = _in_steps(values, dtype)
    rounded = np.ldexp(round_to_integral(steps, rounding), step)
    limit = FORMATS[dtype].largest
    overflowed = np.abs(rounded) > limit
    if overflowed.any():
        nearest = rounding in (Rounding.NEAREST_EVEN, Rounding.NEAREST_AWAY)
        above = np.inf if nearest or rounding is Rounding.UP else limit
        below = -np.inf if nearest or rounding is Rounding.DOWN else -limit
        rounded = np.where(overflowed & np.isfinite(values), np.where(values > 0, above, below), rounded)
    return rounded


def round_hybrid(source: Array) -> Array:
    """float16 or float32 values rounded to hifloat8's precision, as float64. The caller silences warnings.

    Exponents from -3 to 3 round ties away. Elsewhere the magnitude goes up when the first bits to be dropped reach a
    threshold made of the source's last bits, so a float whose last 14 bits are 0 goes up even if it was exact.
    """
    if source.dtype.char == "f":
        width, threshold = 14, source.astype(np.float32, copy=False).view(np.uint32) & 0x3FFF
    elif source.dtype.char == "e":
        bits = source.astype(np.float16, copy=False).view(np.uint16)
        # A subnormal is normalised first, which shifts a 0 into its last bit.
        width, threshold = 2, np.where(bits & 0x7C00, bits & 1, 0) * 2 + 1
    else:
        raise NotImplementedError(f"hybrid rounding is defined for half and float sources, not {source.dtype}")
    steps, step, exponent = _in_steps(np.abs(source.astype(np.float64)), HIF8)
    rest, whole = np.modf(steps)
    outward = np.where(np.abs(exponent) < 4, rest >= 0.5, (rest * (1 << width) >= threshold) & (steps >= 0.5))
    return np.copysign(np.ldexp(whole + outward, step), source)
