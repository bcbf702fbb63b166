"""Conversion of single Python numbers, such as the literals of a trace."""

from __future__ import annotations

import math
import sys
from struct import Struct
from typing import TYPE_CHECKING

import numpy as np

from asc_isa.dtypes import BF16, F16, F32, F64, DType
from asc_isa.numerics.conversion import encode
from asc_isa.numerics.formats import FORMATS, Array, largest, value_table
from asc_isa.values import Scalar

if TYPE_CHECKING:
    from fractions import Fraction

_STRUCTS = {F16: Struct("<e"), F32: Struct("<f"), F64: Struct("<d")}


def nearest_double(value: int | float | Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def round_to_odd(value: int | float | Fraction) -> float:
    """The double that rounds to any narrower float type, in any mode, exactly as `value` would."""
    nearest = nearest_double(value)
    if isinstance(value, float) or nearest == value:
        return nearest
    if math.isinf(nearest):
        return math.copysign(sys.float_info.max, nearest)
    if _STRUCTS[F64].pack(nearest)[0] & 1:
        return nearest
    return math.nextafter(nearest, math.inf if value > nearest else -math.inf)


def encode_scalar(value: int | float | Fraction, dtype: DType) -> int:
    """The bits of a float type's nearest value, ties to even, by the rules of `encode`. A 4-bit type gives one code."""
    double = nearest_double(value) if dtype is F64 else round_to_odd(value)
    if dtype is BF16 and abs(double) <= largest(BF16):
        step = max(math.frexp(double)[1] - 1, FORMATS[BF16].least_exponent) - FORMATS[BF16].fraction_bits
        nearest = math.copysign(math.ldexp(round(math.ldexp(double, -step)), step), double)
        return encode_scalar(nearest, F32) >> 16
    layout = _STRUCTS.get(dtype)
    if layout is None:
        return int(encode(np.array([double]), dtype)[0])
    try:
        packed = layout.pack(double)
    except OverflowError:
        packed = layout.pack(math.copysign(math.inf, double))
    return int.from_bytes(packed, "little")


def decode_scalar(bits: int, dtype: DType) -> float:
    """The value of one code of a float type."""
    if dtype is BF16:
        bits, dtype = bits << 16, F32
    layout = _STRUCTS.get(dtype)
    return float(value_table(dtype)[bits]) if layout is None else layout.unpack(bits.to_bytes(dtype.size, "little"))[0]


def number_text(value: float, dtype: DType) -> str:
    """The shortest text that gives the same element again."""
    if not dtype.is_float or dtype.packed:
        return str(value)
    if value != value or abs(value) == float("inf") or (value == int(value) and abs(value) < 1e9):
        return f"{value:.0f}"
    bits = encode_scalar(value, dtype)
    return next(text for digits in range(4, 18) if encode_scalar(float(text := f"{value:.{digits}g}"), dtype) == bits)


def stored_scalar(value: int | Scalar, dtype: DType) -> Array:
    """A scalar operand or variable as one stored element."""
    bits = value.bits if isinstance(value, Scalar) else value % (1 << 8 * dtype.size)
    return np.array(bits, f"<u{dtype.size}").view(dtype.storage)
