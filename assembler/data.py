"""DATA: what a declaration, `.set` or `.expect` says that elements hold."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import BOOL, F64, I32, U8, DType, Rounding
from asc_isa.faults import Fault, Span
from asc_isa.numerics import Array, decode, encode, encode_scalar, round_to_odd
from asc_isa.values import Scalar
from assembler.arithmetic import Untyped, exact, from_bits, is_float, number, rounded, whole
from assembler.expr import Expr, Slots, apply, constant
from assembler.expressions import Expressions, named_arguments
from assembler.parser import Node

_CHUNK = 1 << 16
_GAMMA = 0x9E3779B97F4A7C15  # what each draw adds to SplitMix64's state


class Contents(NamedTuple):
    """Stored elements, flat. They may be a read-only view of a file, or of one repeated value."""

    stored: Array
    origin: Any = None  # what the loader knows about a file, such as the precision of a text dump
    gaps: Fault | None = None  # set if the file lacks some elements, which only a comparison can do without

    def whole(self) -> Contents:
        if self.gaps:
            raise self.gaps
        return self


# Reads FILE or FILE:SELECTOR as `count` elements of a type, or raises a `file` fault.
Loader = Callable[[str, DType, int], Contents]


class Data:
    """Makes the elements once their number is known, and keeps the last answer for the next pass or core."""

    def __init__(self, arguments: Expr, make: Callable[[Any, int], Contents], span: Span) -> None:
        self.arguments = arguments
        self._make = make
        self._span = span
        self._last: tuple[int, Contents] | None = None

    def contents(self, slots: Slots, count: int) -> Contents:
        if self._last is None or self._last[0] != count or not self.arguments.constant:
            try:
                self._last = count, self._make(self.arguments.evaluate(slots), count)
            except Fault as fault:
                raise fault.at(self._span) from None
        return self._last[1]


def compile_data(node: Node, dtype: DType, expressions: Expressions, load: Loader, allow_gaps: bool = False) -> Data:
    function = node.value.lower() if node.kind == "call" else None
    storage = U8 if dtype.packed else dtype  # a packed buffer counts bytes

    def numbers(*nodes: Node) -> Expr:
        return apply(None, lambda *values: tuple(map(exact, values)), *(number(expressions(n), n.span) for n in nodes))

    def generated(arguments: Expr, make: Callable[[Any, int], Array]) -> Data:
        def contents(values: Any, count: int) -> Contents:
            if count * dtype.size > expressions.limits.memory:
                raise expressions.limits.exceeded("memory", f"this data takes {count * dtype.size:,}")
            return Contents(make(values, count))

        return Data(arguments, contents, node.span)

    if function == "iota":
        given = named_arguments(node, ("start", "step"), required=1)
        arguments = numbers(given["start"], given.get("step", Node("number", (I32, 1), (), node.span)))
        return generated(arguments, lambda values, count: _in_chunks(_iota, values, count, storage))
    if function == "random":
        given = named_arguments(node, ("seed", "low", "high"), required=3)
        arguments = numbers(given["seed"], given["low"], given["high"])
        return generated(arguments, lambda values, count: _in_chunks(_random, values, count, storage))
    if function in ("hex", "file"):
        text = expressions(named_arguments(node, ("text",), required=1)["text"])
        if text.type is not Untyped.STRING:
            raise Fault("syntax", f"`{function}` takes a string", span=node.span, help=f'write {function}("...")')
        if function == "file" and allow_gaps:
            return Data(text, lambda path, count: load(path, dtype, count), node.span)
        if function == "file":
            return Data(text, lambda path, count: load(path, dtype, count).whole(), node.span)
        return Data(text, lambda digits, count: Contents(_hex(digits, count, dtype)), node.span)
    is_list = node.kind == "list"
    elements = [_bits(expressions(n), dtype, n.span) for n in (_leaves(node) if is_list else [node])]
    goes_on = node.value if is_list else True
    arguments = apply(None, lambda *bits: bits, *elements)
    return generated(arguments, lambda bits, count: _listed(bits, goes_on, count, dtype))


def zeros(dtype: DType, span: Span) -> Data:
    return Data(constant(None, (0,)), lambda bits, count: Contents(_listed(bits, True, count, dtype)), span)


def _leaves(node: Node) -> list[Node]:
    """The elements of a list, which may be written as rows."""
    for child in node.children:
        if child.kind == "list" and child.value:
            raise Fault("syntax", "only the outermost list can end in `...`", span=child.span)
    return [leaf for child in node.children for leaf in (_leaves(child) if child.kind == "list" else [child])]


def _bits(expr: Expr, dtype: DType, span: Span) -> Expr:
    given = expr.type

    def bits(value: Any) -> int:
        if given is Untyped.BITS:
            from_bits(value, dtype, span)
            return value
        if dtype.is_float and (is_float(given) or not dtype.packed):
            scalar = rounded(value, dtype)
            return scalar.bits * 0x11 if dtype.packed else scalar.bits
        value = whole(value, span) if is_float(given) else value
        low, high = (-128, 255) if dtype.packed else (dtype.low, dtype.high)
        if not low <= value <= high and (value != -1 or dtype is BOOL):
            way_out = f"use {low} to {high}, or give the bits with bits(...)"
            raise Fault("range", f"this does not fit {dtype}", span=span, found=f"found {value}", help=way_out)
        return value % (1 << 8 * dtype.size)

    return apply(None, bits, expr if given is Untyped.BITS else number(expr, span))


def _wrong_count(found: int, count: int, way_out: str) -> Fault:
    return Fault("range", f"the data must have {count} elements", found=f"found {found}", help=way_out)


def _listed(bits: tuple[int, ...], goes_on: bool, count: int, dtype: DType) -> Array:
    stored = np.array(bits, f"<u{dtype.size}").view(dtype.storage)
    if goes_on and len(bits) == 1:
        return np.broadcast_to(stored, count)
    if len(bits) > count or (len(bits) < count and not goes_on):
        raise _wrong_count(len(bits), count, "list them all, or repeat the last one to the end: [1, 2, 0...]")
    return np.concatenate((stored, np.repeat(stored[-1:], count - len(bits))))


def _hex(digits: str, count: int, dtype: DType) -> Array:
    try:
        data = bytes.fromhex(digits)
    except ValueError:
        raise Fault("syntax", "`hex` takes pairs of hexadecimal digits", help='write hex("0a0b")') from None
    if len(data) != count * dtype.size:
        raise Fault("range", f"the data must have {count * dtype.size} bytes", found=f"found {len(data)}")
    return np.frombuffer(data, dtype.storage)


def _finite(*values: Any) -> list[Fraction]:
    if any(isinstance(value, float) and not math.isfinite(value) for value in values):
        raise Fault("range", "these arguments must be finite")
    return [Fraction(value) for value in values]


def _in_chunks(make: Callable[..., Array], arguments: tuple[Any, ...], count: int, dtype: DType) -> Array:
    """Making an element takes many times its own size."""
    stored = np.empty(count, dtype.storage)
    for at in range(0, count or 1, _CHUNK):
        stored[at : at + _CHUNK] = make(arguments, at, min(_CHUNK, count - at), dtype)
    return stored


def _iota(arguments: tuple[Any, ...], skipped: int, count: int, dtype: DType) -> Array:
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
    """The elements as doubles give them, and the indices of those that the doubles' error could change."""
    indices, reach = np.arange(count), abs(first) + abs(step) * (count + 1)
    if reach >= (1e300 if dtype.is_float else 2**52):
        return np.empty(count, dtype.storage), indices
    values = float(first) + indices * float(step)
    error = (float(abs(first)) + indices * float(abs(step))) * 2.0**-50 + 1e-300
    if dtype.is_float:
        low, high = (encode(bound, dtype) for bound in (values - error, values + error))
        return low, np.flatnonzero(low.view(f"u{dtype.size}") != high.view(f"u{dtype.size}"))
    low, high = (np.rint(bound).astype(np.int64) for bound in (values - error, values + error))
    return (low != 0 if dtype is BOOL else low).astype(dtype.storage), np.flatnonzero(low != high)


def splitmix64(seed: int, count: int) -> Array:
    state = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(_GAMMA) + np.uint64(seed % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state ^ (state >> np.uint64(31))


def _random(arguments: tuple[Any, ...], skipped: int, count: int, dtype: DType) -> Array:
    """These values are promised never to change."""
    seed, low, high = _finite(*arguments)
    if low >= high:
        raise Fault("range", "`random` needs `low` below `high`", help="write random(seed, low, high)")
    draws = splitmix64(whole(seed, None) + skipped * _GAMMA, count)
    if not dtype.is_float:
        least, span = whole(low, None), whole(high - low, None)
        if least < dtype.low or least + span > dtype.high + 1:
            raise Fault("range", f"this range does not fit {dtype}", help=f"stay within {dtype.low}, {dtype.high + 1}")
        draws = draws % np.uint64(span) if span < 2**64 else draws
        return (draws + np.uint64(least % 2**64)).astype(dtype.storage)
    if max(-low, high) > 1e300:
        raise Fault("range", f"this range does not fit {dtype}")
    values = float(low) + float(high - low) * ((draws >> np.uint64(11)) * 2.0**-53)
    stored = encode(np.minimum(values, math.nextafter(float(high), -math.inf)), dtype, Rounding.DOWN)
    return np.where(decode(stored, dtype) < np.float64(low), encode(np.array([float(low)]), dtype, Rounding.UP), stored)


def stored_scalar(value: int | Scalar, dtype: DType) -> Array:
    """A scalar operand or variable as one stored element."""
    bits = value.bits if isinstance(value, Scalar) else value % (1 << 8 * dtype.size)
    return np.array(bits, f"<u{dtype.size}").view(dtype.storage)
