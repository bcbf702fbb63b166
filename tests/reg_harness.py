"""Runs register instructions on arrays, and compares what they leave with `.expect`."""

from typing import NamedTuple

import numpy as np
from harness import run_silently

from asc_isa.dtypes import BF16, F16, F32, I8, I16, I32, I64, U8, U16, U32, U64, DType
from asc_isa.params import RegisterType

_OF_NUMPY = {np.dtype(dtype.storage): dtype for dtype in (I8, U8, I16, U16, I32, U32, I64, U64, F16, F32)}


class Coded(NamedTuple):
    """A register of a type that NumPy lacks."""

    dtype: DType
    stored: np.ndarray


class Mask(NamedTuple):
    bits: np.ndarray  # 256 of them

    @property
    def stored(self):
        return np.packbits(self.bits, bitorder="little")


class Memory(NamedTuple):
    """A buffer in UB."""

    dtype: DType
    stored: np.ndarray


def lanes(enabled, noise=None):
    """The mask that enables these lanes. With a generator, the bits that must not count are random."""
    bits = np.zeros(256, bool) if noise is None else noise.random(256) < 0.5
    bits[:: 256 // len(enabled)] = enabled
    return Mask(bits)


ALL = Mask(np.ones(256, bool))


def some_lanes(rng, count):
    enabled = rng.random(count) < 0.7
    return enabled, lanes(enabled, rng)


def any_bits(rng, dtype, size=256):
    return rng.integers(0, 256, size, np.uint8).view(dtype.storage)


def numbers(rng, dtype):
    """Any integers, or floats of moderate size, as float64 for bfloat16."""
    if not dtype.is_float:
        return any_bits(rng, dtype)
    values = rng.uniform(-8, 8, 256 // dtype.size).astype(np.float32)
    return (values.view(np.uint32) >> 16).astype(np.uint16) if dtype is BF16 else values.astype(dtype.storage)


def _data(value):
    return f'hex("{np.ascontiguousarray(getattr(value, "stored", value)).tobytes().hex()}")'


def _declaration(name, value):
    if isinstance(value, Memory):
        return f".ub {value.dtype} {name}[{value.stored.size}]"
    if isinstance(value, Mask):
        return f".reg vector_bool {name}"
    return f".reg {RegisterType(value.dtype if isinstance(value, Coded) else _OF_NUMPY[value.dtype])} {name}"


def trace_of(calls, expect=None, **given):
    """What is expected but not given starts undefined."""
    expect = expect or {}
    return "\n".join(
        [
            ".product 950",
            *(f"{_declaration(name, value)} = {_data(value)}" for name, value in given.items()),
            *(_declaration(name, value) for name, value in expect.items() if name not in given),
            *(line.strip() for line in calls.splitlines()),
            *(f".expect {name} = {_data(value)}" for name, value in expect.items()),
        ]
    )


def check(calls, expect, **given):
    """Returns the codes of the notes."""
    return [finding.code for finding in run_silently(trace_of(calls, expect, **given)).findings]


def control(set_bits=(), clear_bits=()):
    """The line that changes bits of the control register."""
    ones, zeros = (sum(1 << bit for bit in bits) for bits in (set_bits, clear_bits))
    return f"asc_set_ctrl (asc_get_ctrl() | {ones}) & ~{zeros}\n"
