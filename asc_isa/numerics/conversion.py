"""From stored arrays to values and back."""

from __future__ import annotations

import numpy as np

from asc_isa.dtypes import BF16, BOOL, E8M0, F16, F32, F64, HIF8, I4, DType, Rounding
from asc_isa.numerics.formats import (
    CODE_TABLE_SHIFT,
    FORMATS,
    Array,
    code_table,
    pack_nibbles,
    unpack_nibbles,
    value_table,
)
from asc_isa.numerics.rounding import integers_to_double, round_hybrid, round_to_format, round_to_integral

_NUMPY_FLOATS = (F32, F16, F64)


def decode(stored: Array, dtype: DType) -> Array:
    """The values of a stored array.

    Integers, float and double give the array itself, and the narrower float types give float32. A 4-bit type doubles
    the last axis; int4b_t gives int8.
    """
    if dtype is I4:
        return (unpack_nibbles(stored) << 4).view(np.int8) >> 4
    if dtype is F32 or not dtype.is_float or dtype is F64:
        return stored
    if dtype is BF16:
        bits = np.array(stored, np.uint32)
        bits <<= np.uint32(16)
        return bits.view(np.float32)
    codes = stored.view("<u2") if dtype is F16 else unpack_nibbles(stored) if dtype.packed else stored
    return np.asarray(value_table(dtype).take(codes, mode="clip"))  # every code has an entry: skip the check


def encode(values: Array, dtype: DType, rounding: Rounding = Rounding.NEAREST_EVEN, saturate: bool = False) -> Array:
    """The stored array for integer or float values, rounded once. It may be `values` itself.

    To a float type: overflow follows IEEE 754 for the mode, with NaN for e4m3's missing infinities, and a NaN stays
    some NaN. With `saturate`, overflow and infinities give the greatest finite value of their sign, and NaN gives 0.
    The fp4 types always saturate. e8m0 always drops the sign, clamps to its range and keeps NaN.

    To an integer type: floats are rounded in the mode, then values wrap to the low bits, or clamp with `saturate`.
    Either way NaN gives 0, and the infinities give the least and the greatest value. bool is 1 for all but zero.

    A 4-bit type halves the last axis. `Rounding.HYBRID` reads the bits of its source, which must be float32 or, for
    the rule of half, float16.
    """
    values = np.asarray(values)
    if values.ndim == 0:  # NumPy turns 0-d results into scalars
        return encode(values.reshape(1), dtype, rounding, saturate).reshape((1,) if dtype.packed else ())
    if rounding is Rounding.HYBRID and dtype is not HIF8:
        raise ValueError(f"hybrid rounding is defined only for conversion to hifloat8_t, not to {dtype}")
    if dtype.is_float:
        if not saturate and dtype in _NUMPY_FLOATS and values.dtype == dtype.storage:
            return values
        with np.errstate(all="ignore"):
            return _encode_float(values, dtype, rounding, saturate)
    if dtype is BOOL:
        with np.errstate(invalid="ignore"):
            return (values != 0).view(np.uint8)
    if values.dtype.kind not in "iub":
        with np.errstate(all="ignore"):
            values = _floats_to_integers(values, dtype, rounding, saturate)
    elif saturate and not (values.dtype.kind == "b" or (values.dtype == dtype.storage and dtype is not I4)):
        held = np.iinfo(values.dtype)
        values = _clamp(values, max(dtype.low, held.min), min(dtype.high, held.max))
    return pack_nibbles(values) if dtype is I4 else values.astype(dtype.storage, copy=False)


def convert(
    stored: Array, source: DType, target: DType, rounding: Rounding = Rounding.NEAREST_EVEN, saturate: bool = False
) -> Array:
    """A stored array of one type as a stored array of another, by the rules of `encode`."""
    keep_half = source is F16 and (rounding is Rounding.HYBRID or target is F16)
    return encode(stored if keep_half else decode(stored, source), target, rounding, saturate)


def _clamp(values: Array, low: float, high: float) -> Array:
    return np.minimum(np.maximum(values, low), high)  # np.clip costs several times more on a short array


def _floats_to_integers(values: Array, dtype: DType, rounding: Rounding, saturate: bool) -> Array:
    """64-bit integers whose low bits are the result."""
    whole = round_to_integral(values.astype(np.float64, copy=False), rounding)
    if (np.abs(whole) < 2.0**63).all():
        integers = whole.astype(np.int64)
        return _clamp(integers, dtype.low, min(dtype.high, 2**63 - 1)) if saturate else integers
    low_bits = np.where(np.isfinite(whole), np.fmod(np.abs(whole), 2.0**64), 0).astype(np.uint64)
    integers = np.where(whole < 0, -low_bits, low_bits)
    integers[whole >= (float(dtype.high + 1) if saturate else np.inf)] = dtype.high
    integers[whole <= (float(dtype.low) if saturate else -np.inf)] = dtype.low % 2**64
    return integers


def _encode_float(values: Array, dtype: DType, rounding: Rounding, saturate: bool) -> Array:
    form = FORMATS[dtype]
    if rounding is Rounding.HYBRID:
        values, rounding = round_hybrid(values), Rounding.NEAREST_AWAY  # only overflow is left to settle
    elif values.dtype.kind in "iub":
        # Rounding to odd keeps all that a second rounding, to a narrower type, needs to know.
        values = integers_to_double(values, rounding if dtype is F64 else Rounding.ODD)
    elif values.itemsize < 4 or dtype is F64:
        values = values.astype(np.float64 if dtype is F64 else np.float32, copy=False)

    if dtype is E8M0:
        values = _clamp(np.abs(values), 2.0**form.least_exponent, form.largest)
    elif saturate or form.nan is None:
        values = _clamp(values, -form.largest, form.largest)
        values[np.isnan(values)] = 0

    single = values.itemsize == 4
    if dtype is F64 or (dtype is F32 and single):
        return values.astype(dtype.storage, copy=False)
    by_cast = dtype in _NUMPY_FLOATS or (dtype is BF16 and single)
    if not (by_cast and rounding is Rounding.NEAREST_EVEN):
        values = round_to_format(values, dtype, rounding)
    if dtype in _NUMPY_FLOATS:
        return values.astype(dtype.storage)
    values = values.astype(np.float32, copy=False)
    if dtype is BF16:
        return _nearest_bfloat16(values)
    codes = code_table(dtype).take(values.view(np.uint32) >> CODE_TABLE_SHIFT)
    return pack_nibbles(codes) if dtype.packed else codes


def _nearest_bfloat16(values: Array) -> Array:
    bits = values.view(np.uint32)
    rounded = bits >> 16
    rounded &= 1
    rounded += 0x7FFF
    rounded += bits
    rounded >>= 16
    nan = np.isnan(values)
    if nan.any():
        rounded[nan] = (bits[nan] >> 16) | 0x40  # quiet, or a payload in the low half would leave an infinity
    return rounded.astype(BF16.storage)
