"""PLACE: the elements that `.expect`, `.print` and `.set` look at."""

from __future__ import annotations

import sys
from math import prod
from typing import Any, NamedTuple

from asc_isa.dtypes import I64, U8, U64, VOID, DType
from asc_isa.enums import ConfigType
from asc_isa.faults import Code, Fault
from asc_isa.params import ADDRESS_REGISTER, PointerType, RegisterType, TileType
from asc_isa.products import Space
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from assembler.support.limits import Limits
from assembler.syntax.lexer import Lexer
from assembler.syntax.parser import Node, Parser
from assembler.values import c_operators
from assembler.values.expr import Expr, apply, constant
from assembler.values.scope import Scope
from assembler.values.typecheck import Expressions


class Selection(NamedTuple):
    holder: Any  # a Pointer, a Tile (its valid region, row by row) or the value of a variable
    dtype: DType
    indices: range  # of its flat elements


class Place(NamedTuple):
    name: str
    dtype: DType
    selection: Expr
    is_global: bool
    is_variable: bool


def compile_place(node: Node, expressions: Expressions) -> Place:
    span, retyped, subscript, inner = node.span, None, None, node
    while (inner.kind == "cast" and retyped is None) or (inner.kind == "index" and subscript is None):
        if inner.kind == "index":
            subscript = inner
        else:
            retyped = inner.value
        inner = inner.children[0]
    is_pointer = isinstance(retyped, PointerType)
    holder = expressions(inner)
    if is_pointer and c_operators.is_integer(holder.type):  # a raw address
        holder = expressions(Node("cast", retyped, (inner,), span))
    name = inner.value if inner.kind == "name" else "the place"
    type_ = holder.type
    if not isinstance(type_, (PointerType, RegisterType, TileType)):
        if subscript:
            raise Fault(Code.SYNTAX, f"`{name}` has no elements to choose from", span=span)
        return _variable(name, expressions(node) if retyped else holder, node)
    dtype = getattr(retyped, "dtype", retyped) or type_.dtype
    if not isinstance(dtype, DType):
        raise Fault(Code.SYNTAX, f"{type_} cannot be cast to {retyped}", span=span)
    dtype = U8 if dtype is VOID else dtype
    if isinstance(type_, TileType) and dtype.size != type_.dtype.size:
        raise Fault(Code.CONSTRAINT, "a tile can be cast only to a type of the same size", span=span)
    whole = constant(None, None)
    bounds, indices = [whole] * 3, []
    if subscript and len(subscript.children) == 2 and subscript.children[1].kind == "slice":
        bounds = [expressions.integer(part) if part else whole for part in subscript.children[1].children]
    elif subscript:
        indices = [expressions.integer(part) for part in subscript.children[1:]]

    def select(holder: Any, start: int | None, stop: int | None, step: int | None, *index: int) -> Selection:
        shape = _shape(holder, dtype, stop if not index else index[0] + 1, node)
        count = prod(shape)
        if index:
            start = _flat_index(index, shape if len(index) > 1 else (count,), node)
            stop = start + 1
        start, stop, step = start or 0, count if stop is None else stop, 1 if step is None else step
        if step < 1:
            raise Fault(Code.RANGE, "the step of a slice must be positive", span=span, found=f"found {step}")
        if not 0 <= start <= stop <= count:
            found = f"found {start}:{stop}, and `{name}` has {count} elements"
            raise Fault(Code.OUT_OF_BOUNDS, "the slice must lie inside its place", span=span, found=found)
        return Selection(holder, dtype, range(start, stop, step))

    is_global = isinstance(type_, PointerType) and type_.space is Space.GM
    return Place(name, dtype, apply(None, select, holder, *bounds, *indices), is_global, False)


def _shape(holder: Pointer | Tile, dtype: DType, stop: int | None, node: Node) -> tuple[int, ...]:
    if isinstance(holder, Tile):
        return holder.stored_valid
    buffer = holder.buffer
    if buffer is None:
        if stop is None:
            raise Fault(Code.SYNTAX, "a raw address has no end", span=node.span, help="give a slice, such as [0:16]")
        if stop > sys.maxsize:
            raise Fault(Code.OUT_OF_BOUNDS, "no memory has so many elements", span=node.span, found=f"found {stop:,}")
        return (stop,)
    if not buffer.address <= holder.address <= buffer.end:
        raise Fault(Code.OUT_OF_BOUNDS, f"this pointer lies outside `{buffer.name}`", span=node.span)
    if holder.address == buffer.address and dtype.size == buffer.dtype.size:
        return buffer.shape
    return ((buffer.end - holder.address) // dtype.size,)


def _flat_index(index: tuple[int, ...], shape: tuple[int, ...], node: Node) -> int:
    if len(index) != len(shape) or not all(0 <= i < extent for i, extent in zip(index, shape)):
        raise Fault(Code.OUT_OF_BOUNDS, f"{list(index)} is no element of {list(shape)}", span=node.span)
    flat = 0
    for i, extent in zip(index, shape):
        flat = flat * extent + i
    return flat


def _variable(name: str, value: Expr, node: Node) -> Place:
    if isinstance(value.type, ConfigType) or value.type is ADDRESS_REGISTER:
        dtype = U64
    elif c_operators.is_float(c_operators.number(value, node.span).type):
        dtype, value = value.type, c_operators.cast(value, value.type, node.span)
    else:
        is_typed = isinstance(value.type, DType) and (value.slot or node.kind in ("cast", "field"))
        dtype = value.type if is_typed else I64
        if value.constant and not is_typed and not I64.low <= value.value <= I64.high:
            if not 0 <= value.value <= U64.high:
                raise Fault(Code.RANGE, "a place has at most 64 bits", span=node.span, found=f"found {value.value}")
            dtype = U64
    return Place(name, dtype, apply(None, lambda held: Selection(held, dtype, range(1)), value), False, True)


def place_in(scope: Scope, text: str) -> Place:
    """Returns a place that is written outside the trace, as in a flag, with the names of this scope."""

    def refuse(*_: object) -> Expr:
        raise Fault(Code.SYNTAX, "a place cannot hold a call or a load")

    lexer = Lexer(Limits())
    lines = lexer.feed(1, text) + lexer.finish()
    if len(lines) != 1 or lines[0].fault:
        raise (lines and lines[0].fault) or Fault(Code.SYNTAX, "expected one place", help="write it as in z[0:8]")
    parser = Parser(lines[0], lambda name: scope.find(name) is not None)
    try:
        node = parser.expression()
        parser.end()
        return compile_place(node, Expressions(scope, Limits(), refuse, refuse))
    except RecursionError:
        raise Fault(Code.LIMIT, "this expression is too long or too deep") from None
