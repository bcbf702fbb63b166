"""The elements that `iota` and `random` stand for."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from asc_isa.dtypes import BOOL, F64, DType, Rounding
from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array, as_unsigned, decode, encode, encode_scalar, round_to_odd
from assembler.support.progress import report_progress
from assembler.values.c_operators import whole

_CHUNK = 1 << 16
_GAMMA = 0x9E3779B97F4A7C15  # what each draw adds to SplitMix64's state


def _finite(*values: Any) -> list[Fraction]:
    if any(isinstance(value, float) and not math.isfinite(value) for value in values):
        raise Fault(Code.RANGE, "these arguments must be finite")
    return [Fraction(value) for value in values]


def in_chunks(make: Callable[..., Array], arguments: tuple[Any, ...], count: int, dtype: DType) -> Array:
    """Returns `count` elements, made a chunk at a time, since making one takes many times its own size."""
    stored = np.empty(count, dtype.storage)
    for at in range(0, count or 1, _CHUNK):
        stored[at : at + _CHUNK] = make(arguments, at, min(_CHUNK, count - at), dtype)
        report_progress("making data", at, count)
    return stored


def iota(arguments: tuple[Any, ...], skipped: int, count: int, dtype: DType) -> Array:
    first, step = _finite(*arguments)
    first += skipped * step
    scale = math.lcm(first.denominator, step.denominator)
    start, stride = int(first * scale), int(step * scale)
    if scale == 1 and not dtype.is_float:
        values = np.arange(count, dtype=np.uint64) * np.uint64(stride % 2**64) + np.uint64(start % 2**64)
        return (values != 0 if dtype is BOOL else values).astype(dtype.storage)
    if abs(start) + abs(stride) * count < 2**52 and scale < 2**27 and (dtype.is_float or scale < 4):
        numerators = np.arange(count, dtype=np.float64) * stride + start
        quotients = numerators / scale
        if scale & (scale - 1) and dtype.bits < 64:
            # A quotient that was rounded onto a tie of the narrow type is short, so its product below is exact.
            error = np.where(quotients.view(np.uint64) % 2**27 == 0, numerators - quotients * scale, 0)
            quotients = np.where(error == 0, quotients, np.nextafter(quotients, np.copysign(np.inf, error)))
        return encode(quotients, dtype)
    if dtype is F64 and abs(first) + abs(step) * count < 1e300:
        return np.array([(start + i * stride) / scale for i in range(count)], dtype.storage)
    stored, unsure = _estimated_iota(first, step, count, dtype)
    terms = (Fraction(start + i * stride, scale) for i in unsure.tolist())
    if dtype is F64:
        stored.view(np.uint64)[unsure] = [encode_scalar(term, dtype) for term in terms]
    elif dtype.is_float:
        stored[unsure] = encode(np.array([round_to_odd(term) for term in terms]), dtype)
    else:
        stored[unsure] = np.array([dtype.wrap(round(term)) for term in terms], dtype.storage)
    return stored


def _estimated_iota(first: Fraction, step: Fraction, count: int, dtype: DType) -> tuple[Array, Array]:
    """Returns the elements as doubles give them, and the indices of those that the doubles' error could change."""
    indices, reach = np.arange(count), abs(first) + abs(step) * (count + 1)
    if reach >= (1e300 if dtype.is_float else 2**52):
        return np.empty(count, dtype.storage), indices
    values = float(first) + indices * float(step)
    error = (float(abs(first)) + indices * float(abs(step))) * 2.0**-50 + 1e-300
    if dtype.is_float:
        low, high = (encode(bound, dtype) for bound in (values - error, values + error))
        return low, np.flatnonzero(as_unsigned(low) != as_unsigned(high))
    low, high = (np.rint(bound).astype(np.int64) for bound in (values - error, values + error))
    return (low != 0 if dtype is BOOL else low).astype(dtype.storage), np.flatnonzero(low != high)


def splitmix64(seed: int, count: int) -> Array:
    state = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(_GAMMA) + np.uint64(seed % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state ^ (state >> np.uint64(31))


def random(arguments: tuple[Any, ...], skipped: int, count: int, dtype: DType) -> Array:
    """Returns `count` elements of `random(seed, low, high)`, after `skipped`. They are promised never to change."""
    seed, low, high = _finite(*arguments)
    if low >= high:
        raise Fault(Code.RANGE, "`random` needs `low` below `high`", help="write random(seed, low, high)")
    draws = splitmix64(whole(seed, None) + skipped * _GAMMA, count)
    if not dtype.is_float:
        least, span = whole(low, None), whole(high - low, None)
        if least < dtype.low or least + span > dtype.high + 1:
            raise Fault(
                Code.RANGE, f"this range does not fit {dtype}", help=f"stay within {dtype.low}, {dtype.high + 1}"
            )
        draws = draws % np.uint64(span) if span < 2**64 else draws
        return (draws + np.uint64(least % 2**64)).astype(dtype.storage)
    if max(-low, high) > 1e300:
        raise Fault(Code.RANGE, f"this range does not fit {dtype}")
    values = float(low) + float(high - low) * ((draws >> np.uint64(11)) * 2.0**-53)
    stored = encode(np.minimum(values, math.nextafter(float(high), -math.inf)), dtype, Rounding.DOWN)
    return np.where(decode(stored, dtype) < np.float64(low), encode(np.array([float(low)]), dtype, Rounding.UP), stored)
