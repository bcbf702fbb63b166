"""What the bits of each float type mean, and how 4-bit codes and single bits share a byte."""

from __future__ import annotations

import math
import sys
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, E5M2, E8M0, F16, F32, F64, HIF8, DType

Array = NDArray[Any]
CODE_TABLE_SHIFT = 20  # leaves a float32 three fraction bits, and no type of at most 8 bits has more


class Format(NamedTuple):
    fraction_bits: int  # hifloat8 has this many near 1 and fewer elsewhere
    least_exponent: int  # below 2 to this power the values are evenly spaced
    largest: float
    infinity: int | None  # the code of +inf
    nan: int | None  # the code that a conversion gives a NaN


FORMATS = {
    F64: Format(52, -1022, sys.float_info.max, 0x7FF << 52, 0xFFF << 51),
    F32: Format(23, -126, 2.0**128 - 2.0**104, 0x7F800000, 0x7FC00000),
    BF16: Format(7, -126, 2.0**128 - 2.0**120, 0x7F80, 0x7FC0),
    F16: Format(10, -14, 65504.0, 0x7C00, 0x7E00),
    E5M2: Format(2, -14, 57344.0, 0x7C, 0x7E),
    E4M3: Format(3, -6, 448.0, None, 0x7F),
    E8M0: Format(0, -127, 2.0**127, None, 0xFF),
    HIF8: Format(3, -22, 32768.0, 0x6F, 0x80),
    E2M1: Format(1, 0, 6.0, None, None),
    E1M2: Format(2, 0, 1.75, None, None),
}


def largest(dtype: DType) -> float:
    """The greatest finite value of a float type."""
    return FORMATS[dtype].largest


def hifloat8_fraction_bits(exponent: Array) -> Array:
    """Returns hifloat8's fraction bits at these exponents: it gives up one at each of ±4, ±8 and ±16."""
    size = np.abs(exponent)
    return np.int32(3) - (size >= 4) - (size >= 8) - (size >= 16)


def _hifloat8_magnitude(code: int) -> float:
    if code < 8:
        return 2.0 ** (code - 23) if code else 0.0
    # A prefix code gives the width of the exponent field, which is a sign and then a size without its leading 1.
    width = (code >> 5) + 1 if code >= 32 else code >> 4
    fraction_bits = min(3, 5 - width)
    exponent = 0
    if width:
        leading = 1 << (width - 1)
        field = code >> fraction_bits
        exponent = (leading + field % leading) * (-1 if field & leading else 1)
    return math.ldexp(1 + code % (1 << fraction_bits) / (1 << fraction_bits), exponent)


def _magnitude(code: int, dtype: DType) -> float:
    """The value of a code whose sign bit is clear."""
    form = FORMATS[dtype]
    if code == form.infinity:
        return math.inf
    if dtype is HIF8:
        return _hifloat8_magnitude(code)
    if dtype is E8M0:
        value = 2.0 ** (code + form.least_exponent)
    else:
        binade = max((code >> form.fraction_bits) - 1, 0)
        value = math.ldexp(code - (binade << form.fraction_bits), binade + form.least_exponent - form.fraction_bits)
    return value if value <= form.largest else math.nan


@cache
def value_table(dtype: DType) -> Array:
    """The float32 value of each code of half, or of a float type of at most 8 bits."""
    if dtype is F16:
        with np.errstate(invalid="ignore"):
            return np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
    if dtype is E8M0:
        return np.array([_magnitude(code, dtype) for code in range(256)], np.float32)
    positive = np.array([_magnitude(code, dtype) for code in range(1 << (dtype.bits - 1))], np.float32)
    table = np.concatenate([positive, -positive])
    if dtype is HIF8:
        table[FORMATS[HIF8].nan] = np.nan  # in the place of -0
    return table


@cache
def code_table(dtype: DType) -> Array:
    """The codes of a float type of at most 8 bits, by the leading bits of a float32 that it holds or is not finite."""
    values = value_table(dtype)
    table = np.zeros(1 << (32 - CODE_TABLE_SHIFT), np.uint8)  # 0 is also the code for a -0 that the type lacks
    positive, negative = table.reshape(2, -1)
    infinity = 0x7F800000 >> CODE_TABLE_SHIFT
    nan = FORMATS[dtype].nan or 0
    positive[infinity:], negative[infinity:] = nan, nan | 0x80
    codes = np.flatnonzero(~np.isnan(values))
    table[values[codes].view(np.uint32) >> CODE_TABLE_SHIFT] = codes
    return table


@cache
def rank_table(dtype: DType) -> Array:
    """For each code of a float type of at most 8 bits, how many distinct values lie below its own."""
    values = value_table(dtype)
    return np.unique(values, return_inverse=True)[1]


def unpack_nibbles(packed: Array) -> Array:
    """The 4-bit codes in an array of bytes, low nibble first, as uint8. The last axis doubles."""
    packed = np.atleast_1d(packed)
    codes = np.empty((*packed.shape[:-1], 2 * packed.shape[-1]), np.uint8)
    codes[..., 0::2] = packed & 15
    codes[..., 1::2] = (packed >> 4) & 15
    return codes


def pack_nibbles(codes: Array) -> Array:
    """Bytes from the low 4 bits of each code. The last axis halves; an odd one gets a last high nibble of 0."""
    codes = np.atleast_1d(codes).astype(np.uint8, copy=False)
    packed = codes[..., 0::2] & 15
    packed[..., : codes.shape[-1] // 2] |= codes[..., 1::2] << 4
    return packed


def unpack_bits(stored: Array) -> Array:
    """The bytes along the last axis as bools, lowest bit first."""
    return np.unpackbits(stored, axis=-1, bitorder="little").view(bool)


def pack_bits(bits: Array) -> Array:
    return np.packbits(bits, axis=-1, bitorder="little")


def as_unsigned(stored: Array) -> Array:
    """Returns the same bits as unsigned integers."""
    return stored.view(f"<u{stored.itemsize}")


def as_signed(stored: Array) -> Array:
    return stored.view(f"<i{stored.itemsize}")
