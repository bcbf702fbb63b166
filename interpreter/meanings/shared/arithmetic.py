"""The chip's arithmetic, which the vector unit, the 950's registers and PTO's tiles share.

Functions take decoded values (integers, or float32 for every float type up to float), keep their NumPy type, and
reduce along the last axis. `on_values` makes one work on stored arrays. NumPy's add, subtract, multiply and
comparisons are the chip's already. The caller silences floating-point warnings.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from asc_isa.dtypes import F16, DType, Rounding
from asc_isa.faults import Fault, disputed
from asc_isa.numerics import Array, as_signed, convert, decode, encode, fused_multiply_add, largest

Function = Callable[..., Array]


def on_values(function: Function, dtype: DType, saturate: bool = False) -> Function:
    """Makes a function of values work on stored arrays. Narrow floats are computed as float and rounded to even.

    `saturate` is the saturation mode: integers of up to 32 bits clamp, narrow floats clamp and turn NaN into 0, and
    float has no such mode.
    """
    if dtype.is_float and dtype.bits < 32:
        return lambda *arrays: encode(function(*(decode(a, dtype) for a in arrays)), dtype, saturate=saturate)
    if saturate and not dtype.is_float and dtype.bits <= 32:
        return lambda *arrays: encode(function(*(a.astype(np.int64) for a in arrays)), dtype, saturate=True)
    return function


def _settle_ties(result: Array, a: Array, b: Array, combine: np.ufunc) -> Array:
    """Of two equal values NumPy returns either, which matters only for zeros: their sign bits are combined."""
    if result.dtype.kind != "f" or result.all():
        return result
    a, b = np.asarray(a, result.dtype), np.asarray(b, result.dtype)
    return np.where(a == b, combine(as_signed(a), as_signed(b)).view(result.dtype), result)


def maximum(a: Array, b: Array) -> Array:
    """NaN if either is, and +0 is greater than -0."""
    return _settle_ties(np.maximum(a, b), a, b, np.bitwise_and)


def minimum(a: Array, b: Array) -> Array:
    """NaN if either is, and -0 is less than +0."""
    return _settle_ties(np.minimum(a, b), a, b, np.bitwise_or)


def relu(values: Array) -> Array:
    """NaN stays NaN, and -0 gives +0."""
    zero = values.dtype.type(0)
    return np.maximum(values, zero) + zero


def leaky_relu(values: Array, slope: Array) -> Array:
    """The sign bit chooses, so -0 is multiplied and +0 is not."""
    return np.where(np.signbit(values), values * slope, values)


def absolute(values: Array) -> Array:
    """The least value of an integer type wraps to itself."""
    return np.abs(values)


def divide(a: Array, b: Array) -> Array:
    """Integers truncate, as in C, and give all ones for a divisor of 0."""
    if a.dtype.kind == "f":
        return a / b
    return np.where(b == 0, ~a.dtype.type(0), (a - np.fmod(a, b)) // b)


def unsigned_product(a: Array, b: Array) -> Array:
    """Returns the product of two uint32_t values, which may be past the greatest int64_t."""
    return (a * b).view(np.uint64)


def fused(source: DType, target: DType, saturate: bool) -> Function:
    """Returns the 950's a * b + c, rounded once, on stored arrays; `c` has the target's type."""

    def compute(a: Array, b: Array, c: Array) -> Array:
        result = fused_multiply_add(decode(a, source), decode(b, source), decode(c, target), target)
        return encode(result, target, saturate=True) if saturate else result

    return compute


def multiply_add(source: DType, target: DType, saturate: bool, is_axpy: bool = False) -> Function:
    """a * b + c of A2 and A3, on stored arrays. Half and `axpy` round the product; others settle one out of range."""
    add = on_values(np.add, target, saturate)

    def compute(a: Array, b: Array, c: Array) -> Array:
        a, b = decode(a, source), decode(b, source)
        product = a * b
        if target is F16 or is_axpy:
            return add(encode(product, target, saturate=saturate), c)
        fused = encode(fused_multiply_add(a, b, decode(c, target), target), target, saturate=saturate)
        in_range = np.abs(product) <= largest(target)
        if in_range.all():
            return fused
        stays_finite = np.isfinite(encode(product, target))
        return np.where(stays_finite, fused, add(encode(product, target, saturate=saturate), c))

    return compute


def multiply_add_950(dtype: DType, saturate: bool) -> Function:
    """Returns a * b + c as the 950's `vmula` and `vmadd` compute it, for registers and for tiles."""
    return multiply_add(dtype, dtype, saturate, False) if dtype is F16 else fused(dtype, dtype, saturate)


def roundings_differ(saturate: bool) -> Function:
    """Returns a function that tells the lanes in which a * b + c of halves would be different if it were fused."""
    twice, once = multiply_add_950(F16, saturate), fused(F16, F16, saturate)

    def differs(a: Array, b: Array, c: Array) -> Array:
        ours, theirs = twice(a, b, c), once(a, b, c)
        return np.asarray((ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs)))

    return differs


def rounded_twice() -> Fault:
    return disputed(
        "the product of halves is rounded before the sum, as PTO's device tests need; the pages promise one rounding",
        found="the two differ here",
    )


def conversion(source: DType, target: DType, rounding: Rounding, saturate: bool, keeps_nan: bool = False) -> Function:
    """Returns a function that converts stored arrays. Saturation turns NaN into 0, unless it `keeps_nan`."""

    def converted(stored: Array) -> Array:
        return convert(stored.view(source.storage), source, target, rounding, saturate)

    def keeping_nan(stored: Array) -> Array:
        return np.where(np.isnan(stored), convert(stored, source, target, rounding), converted(stored))

    return keeping_nan if keeps_nan and saturate else converted


def sqrt(values: Array) -> Array:
    return np.sqrt(values)


def reciprocal(values: Array) -> Array:
    return np.reciprocal(values)


def through_double(function: Function) -> Function:
    """For what the chip only approximates. NumPy's float32 routines differ between processors; this rounds well."""

    def rounded(values: Array) -> Array:
        if isinstance(function, np.ufunc):
            return function(values, np.empty_like(values), dtype=np.float64)
        return function(np.array(values, np.float64)).astype(values.dtype)

    return rounded


rsqrt = through_double(lambda values: 1 / np.sqrt(values))
exp = through_double(np.exp)
log = through_double(np.log)


def without_subnormals(function: Function, dtype: DType) -> Function:
    """The 950's division, roots, powers and logarithms take and give zeros for the type's subnormal values."""
    least_normal = np.float32(np.finfo(dtype.storage).tiny)

    def flushed(values: Array) -> Array:
        return values * (np.abs(values) >= least_normal)

    return lambda *operands: flushed(function(*map(flushed, operands)))


def _distance(values: Array, distance: Any) -> Array:
    """Returns a shift distance in the type of `values`. A negative one counts as too large."""
    width = 8 * values.itemsize
    if isinstance(distance, int):
        return np.array(distance if 0 <= distance < width else width, values.dtype)
    return np.where((distance < 0) | (distance > width), width, distance).astype(values.dtype)


def shift_left(values: Array, distance: Any) -> Array:
    """By one distance or one per lane. High bits fall off, the sign among them; the width or more gives 0."""
    return values << _distance(values, distance)


def shift_right(values: Array, distance: Any) -> Array:
    """Arithmetic for signed types and logical for unsigned ones; the width or more leaves only the sign."""
    return values >> _distance(values, distance)


def shift_right_rounding(values: Array, distance: int) -> Array:
    """Adds the last bit that was shifted out, so ties go up."""
    return shift_right(values, distance) + (shift_right(values, distance - 1) & 1) if distance else values


def pairwise(combine: Function, lanes: Array) -> Array:
    """Reduces as the hardware's tree does: neighbours first, then neighbouring results. An odd one out moves up.

    For a sum, pass stored lanes and `on_values(np.add, dtype)`, which rounds at every level.
    """
    if lanes.shape[-1].bit_count() == 1:  # no pair straddles two rows, and NumPy is faster on one axis
        flat = lanes.ravel()
        for _ in range(lanes.shape[-1].bit_length() - 1):
            flat = combine(flat[::2], flat[1::2])
        return flat.reshape(lanes.shape[:-1])
    while lanes.shape[-1] > 1:
        paired = combine(lanes[..., :-1:2], lanes[..., 1::2])
        lanes = np.concatenate([paired, lanes[..., -1:]], -1) if lanes.shape[-1] % 2 else paired
    return lanes[..., 0]


def in_turn(combine: Function, parts: Array) -> Array:
    """Returns the parts combined one after another, along the first axis."""
    if isinstance(combine, np.ufunc):
        return combine.accumulate(parts, dtype=parts.dtype)[-1]
    return reduce(combine, parts)


def _first_extreme(values: Array, enabled: Array | None, greatest: bool) -> Array:
    keys = values
    if enabled is None:
        lane = values.argmax(-1) if greatest else values.argmin(-1)
        if at_lane(values, lane).all():  # NumPy differs from the chip only among zeros
            return lane
    if values.dtype.kind == "f":
        bits = as_signed(values)
        most = np.iinfo(bits.dtype).max
        keys = np.where(np.isnan(values), most if greatest else -most, np.where(bits < 0, bits ^ most, bits))
    keys = keys if greatest else ~keys
    if enabled is None:
        return keys.argmax(-1)
    best = keys.max(-1, keepdims=True, where=enabled, initial=np.iinfo(keys.dtype).min)
    return ((keys == best) & enabled).argmax(-1)


def arg_max(values: Array, enabled: Array | None = None) -> Array:
    """The first enabled lane that holds NaN, or else the greatest value, with +0 above -0. 0 if none is enabled."""
    return _first_extreme(values, enabled, True)


def arg_min(values: Array, enabled: Array | None = None) -> Array:
    """The first enabled lane that holds NaN, or else the least value, with -0 below +0. 0 if none is enabled."""
    return _first_extreme(values, enabled, False)


def at_lane(lanes: Array, index: Array) -> Array:
    """Returns the element of each row that `arg_max` or `arg_min` chose."""
    return np.take_along_axis(lanes, index[..., None], -1)[..., 0]


def greatest(values: Array) -> Array:
    """Returns the `maximum` over the last axis."""
    result = np.maximum.reduce(values, -1)
    return result if np.count_nonzero(result) == result.size else at_lane(values, arg_max(values))


def least(values: Array) -> Array:
    """Returns the `minimum` over the last axis."""
    result = np.minimum.reduce(values, -1)
    return result if np.count_nonzero(result) == result.size else at_lane(values, arg_min(values))
