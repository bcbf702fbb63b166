"""How a recorded line spells its numbers: as constants, or as sums of loop counters and elements of tables."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from asc_isa.dtypes import BF16, F16, F32, F64, I32, I64, U64, DType
from asc_isa.numerics import decode_scalar, encode_scalar

# A hole is the character that stands for a number in a line's template. Every number is kept as an int64.
PLAIN = "\x00"
OFFSET = "\x01"  # as ` + n`, behind a pointer
ATOM = "\x02"  # behind a cast
HEX = "\x03"
INT32 = "\x04"  # its type chooses the overload
WORD = "\x05"  # the bits of a uint64_t
FLOAT_HOLES = {F16: "\x10", BF16: "\x11", F32: "\x12", F64: "\x13"}  # the bits of these types
FLOAT_TYPES = {hole: dtype for dtype, hole in FLOAT_HOLES.items()}
HOLE_TYPES = {PLAIN: I64, OFFSET: I64, ATOM: I64, HEX: I64, INT32: I32, WORD: U64, **FLOAT_TYPES}

Terms = tuple[tuple[int, str], ...]  # multiples of names
Sum = tuple[int, Terms]  # a constant, and those


def terms_of(*multiples: tuple[int, str]) -> Terms:
    return tuple(multiple for multiple in multiples if multiple[0])


@lru_cache(maxsize=4096)
def decimal(bits: int, dtype: DType) -> str:
    """Returns the shortest text that gives these bits back, as an element of this type."""
    if not dtype.is_float:
        return str(bits if dtype.packed else dtype.wrap(bits))
    value = math.nan if dtype.packed else decode_scalar(bits, dtype)
    if not math.isfinite(value):
        return f"bits({bits:#x})"
    if dtype in (F16, F32):
        return repr(float(np.format_float_scientific(np.dtype(dtype.storage).type(value))))
    for digits in range(1, 18):
        text = repr(float(f"{value:.{digits}g}"))
        if math.isfinite(float(text)) and encode_scalar(Fraction(text), dtype) == bits:
            return text
    return f"bits({bits:#x})"


def spelt_number(hole: str, value: Sum) -> str:
    constant, terms = value
    if hole == PLAIN and not terms:
        return str(constant)
    if hole in FLOAT_TYPES:
        return terms[0][1] if terms else _spelt_float(constant, FLOAT_TYPES[hole])
    if hole == WORD and not terms:
        constant = U64.wrap(constant)
        return f"{constant:#x}" if constant >> 32 else str(constant)
    base = "#x" if hole == HEX else "d"
    text = "".join(
        f" {'+-'[factor < 0]} {name if abs(factor) == 1 else f'{abs(factor):{base}} * {name}'}"
        for factor, name in terms
    )
    if hole == OFFSET:
        return text + (f" {'+-'[constant < 0]} {abs(constant)}" if constant else "")
    text = f"{constant:{base}}{text}" if constant or not text.startswith(" +") else text[3:]
    if hole == INT32 and any(name.endswith("block_idx") for _, name in terms):  # which is an int64_t
        return f"(int32_t)({text})"
    return f"({text})" if hole != PLAIN and " " in text else text


def _spelt_float(bits: int, dtype: DType) -> str:
    text = decimal(bits % (1 << dtype.bits), dtype)
    return f"(double){text}" if dtype is F64 and "bits" in text else text
