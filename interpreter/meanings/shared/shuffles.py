"""Rearrangements of lanes along the last axis, which the 950's registers and PTO's tiles share."""

import numpy as np

from asc_isa.numerics import Array, as_unsigned


def padded(values: Array, count: int) -> Array:
    """Returns the elements with zeros behind them, up to `count` lanes."""
    lanes = np.zeros((*values.shape[:-1], count), values.dtype)
    lanes[..., : values.shape[-1]] = values
    return lanes


def joined(*parts: Array) -> Array:
    return np.concatenate(parts, axis=-1)


def interleaved(even: Array, odd: Array) -> Array:
    both = np.stack(np.broadcast_arrays(even, odd), axis=-1)
    return both.reshape(*both.shape[:-2], -1)


def widened(values: Array, size: int) -> Array:
    """Returns each element followed by zeros, up to `size` bytes."""
    return as_unsigned(values).astype(f"<u{size}", order="C").view(values.dtype)


def interleave(a: Array, b: Array) -> list[Array]:
    """Returns the two halves of `interleaved`."""
    both, half = interleaved(a, b), a.shape[-1]
    return [both[..., :half], both[..., half:]]


def deinterleave(*sources: Array) -> list[Array]:
    """Returns the even and the odd lanes of all the sources in a row."""
    both = joined(*np.broadcast_arrays(*sources))
    return [both[..., ::2], both[..., 1::2]]
