"""DATA: what a declaration, `.set` or `.expect` says that elements hold."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import BOOL, I32, U8, U64, DType
from asc_isa.faults import Code, Fault, Span
from asc_isa.numerics import Array
from asc_isa.params import TableType
from asc_isa.values import Elements, Table
from assembler.syntax.parser import Node
from assembler.values.c_operators import Untyped, exact, from_bits, integer, is_float, number, rounded, unchanged_as
from assembler.values.expr import Expr, Slots, apply, constant
from assembler.values.sequences import in_chunks, iota, random
from assembler.values.typecheck import Expressions, named_arguments


class Contents(NamedTuple):
    """Stored elements, flat. They may be a read-only view of a file, or of one repeated value."""

    stored: Array
    origin: Any = None  # what the loader knows about a file, such as the precision of a text dump
    gaps: Fault | None = None  # set if the file lacks some elements, which only a comparison can do without

    def whole(self) -> Contents:
        """Returns these contents, or raises if they have gaps."""
        if self.gaps:
            raise self.gaps
        return self


# Reads FILE or FILE:SELECTOR as `count` elements of a type, or raises a `file` fault.
Loader = Callable[[str, DType, int], Contents]


class Data:
    """Makes the elements once their number is known, and keeps the last answer for the next pass or core."""

    def __init__(self, arguments: Expr, make: Callable[[Any, int], Contents], span: Span) -> None:
        self.arguments = arguments
        self.value: Expr | None = None  # of each element, if it is one for all
        self._make = make
        self._span = span
        self._last: tuple[int, Contents] | None = None

    def elements(self, count: Expr) -> Expr:
        """Returns it as an operand, whose value is `Elements`."""

        def made(arguments: Any, count: int) -> Elements:
            try:
                stored = self._make(arguments, count).stored
            except Fault as fault:
                raise fault.at(self._span) from None
            return arguments if type(arguments) is Elements else Elements(Table(stored), 0, count)

        return apply(TableType(None), made, self.arguments, count)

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
        return generated(arguments, lambda values, count: in_chunks(iota, values, count, storage))
    if function == "random":
        given = named_arguments(node, ("seed", "low", "high"), required=3)
        arguments = numbers(given["seed"], given["low"], given["high"])
        return generated(arguments, lambda values, count: in_chunks(random, values, count, storage))
    if function in ("hex", "file"):
        text = expressions(named_arguments(node, ("text",), required=1)["text"])
        if text.type is not Untyped.STRING:
            raise Fault(Code.SYNTAX, f"`{function}` takes a string", span=node.span, help=f'write {function}("...")')
        if function == "file" and allow_gaps:
            return Data(text, lambda path, count: load(path, dtype, count), node.span)
        if function == "file":
            return Data(text, lambda path, count: load(path, dtype, count).whole(), node.span)
        return Data(text, lambda digits, count: Contents(_hex(digits, count, dtype)), node.span)
    is_list = node.kind == "list"
    leaves = [(expressions(leaf), leaf.span) for leaf in (_leaves(node) if is_list else [node])]
    if not is_list and isinstance(leaves[0][0].type, TableType):
        return _from_table(leaves[0][0], dtype, node.span)
    elements = [_bits(value, dtype, span) for value, span in leaves]
    goes_on = node.value if is_list else True
    arguments = apply(None, lambda *bits: bits, *elements)
    data = generated(arguments, lambda bits, count: _listed(bits, goes_on, count, dtype))
    if not is_list and dtype is not BOOL:
        value = unchanged_as(leaves[0][0], dtype)
        data.value = value or apply(dtype, lambda bits: from_bits(bits, dtype, None), elements[0])
        data.value.fits = True
    return data


def _from_table(elements: Expr, dtype: DType, span: Span) -> Data:
    if elements.type.dtype is not dtype:
        raise Fault(Code.CONSTRAINT, f"the data must be {dtype}", span=span, found=f"found {elements.type}")

    def contents(chosen: Elements, count: int) -> Contents:
        if chosen.stop - chosen.start != count:
            raise _wrong_count(chosen.stop - chosen.start, count, "take a slice of the table, as in `values[0:8]`")
        return Contents(chosen.stored)

    return Data(elements, contents, span)


def zeros(dtype: DType, span: Span) -> Data:
    return Data(constant(None, (0,)), lambda bits, count: Contents(_listed(bits, True, count, dtype)), span)


def _leaves(node: Node) -> list[Node]:
    """The elements of a list, which may be written as rows."""
    for child in node.children:
        if child.kind == "list" and child.value:
            raise Fault(Code.SYNTAX, "only the outermost list can end in `...`", span=child.span)
    return [leaf for child in node.children for leaf in (_leaves(child) if child.kind == "list" else [child])]


def _bits(expr: Expr, dtype: DType, span: Span) -> Expr:
    given, size = expr.type, dtype.size

    def as_they_are(value: int) -> int:
        from_bits(value, dtype, span)
        return value

    if given is Untyped.BITS:
        return apply(U64, as_they_are, expr)
    if dtype.is_float and (is_float(given) or not dtype.packed):
        halves = 0x11 if dtype.packed else 1
        return apply(U64, lambda value: rounded(value, dtype).bits * halves, number(expr, span))
    low, high = (-128, 255) if dtype.packed else (dtype.low, dtype.high)

    def bits(value: int) -> int:
        if not low <= value <= high and (value != -1 or dtype is BOOL):
            way_out = f"use {low} to {high}, or give the bits with bits(...)"
            raise Fault(Code.RANGE, f"this does not fit {dtype}", span=span, found=f"found {value}", help=way_out)
        return value % (1 << 8 * size)

    return apply(U64, bits, integer(expr, span))


def _wrong_count(found: int, count: int, way_out: str) -> Fault:
    return Fault(Code.RANGE, f"the data must have {count} elements", found=f"found {found}", help=way_out)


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
        raise Fault(Code.SYNTAX, "`hex` takes pairs of hexadecimal digits", help='write hex("0a0b")') from None
    if len(data) != count * dtype.size:
        raise Fault(Code.RANGE, f"the data must have {count * dtype.size} bytes", found=f"found {len(data)}")
    return np.frombuffer(data, dtype.storage)
