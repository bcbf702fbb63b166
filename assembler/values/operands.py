"""How well an operand fits a parameter, and its conversion to the value that rules and meanings see."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from asc_isa.dtypes import BOOL, F32, F64, I32, I64, U64, VOID, DType
from asc_isa.enums import ConfigType, EnumType
from asc_isa.faults import Code, Fault, NotYetKnown, Span
from asc_isa.params import ArrayType, Param, PointerType, RegisterType, TileType, ViewType
from asc_isa.products import MEMORIES, Product, Space
from asc_isa.tiles import Tile, byte_count
from asc_isa.values import Pointer, View
from assembler.values import c_operators
from assembler.values.c_operators import Untyped, integer, is_float, is_integer
from assembler.values.expr import Expr, Placement, Slots, apply, constant, moved, parts, remembered
from assembler.values.linear import weighted_sum
from assembler.values.typecheck import array_of, check_field

EXACT, PROMOTION, CONVERSION = range(3)


def rank(expr: Expr, wanted: Any) -> int | None:
    """Returns C++'s rank of the conversion to `wanted`, where lower is better, or None if there is none."""
    given = expr.type
    if isinstance(wanted, DType):
        return _scalar_rank(given, wanted)
    if isinstance(wanted, PointerType):
        if not isinstance(given, PointerType) or given.space is not wanted.space:
            return None
        return EXACT if given.dtype is wanted.dtype else CONVERSION if wanted.dtype is VOID else None
    if isinstance(wanted, EnumType):
        if given is wanted or (expr.member and wanted.member_named(expr.member)):
            return EXACT
        return CONVERSION if wanted.takes_numbers and isinstance(given, DType) and is_integer(given) else None
    if isinstance(wanted, ArrayType):
        if not isinstance(given, ArrayType) or wanted.length not in (None, given.length):
            return None
        ranks = [rank(item, wanted.element) for item in expr.items]
        return None if None in ranks else max(filter(None, ranks), default=EXACT)
    if isinstance(wanted, TileType):
        fits = isinstance(given, TileType) and wanted.location in (None, given.location)
        return _generic_rank(given.dtype, wanted.dtype) if fits else None
    if isinstance(wanted, ViewType):
        matrix = expr.items[0] if given is Untyped.WINDOW else expr
        fits = isinstance(matrix.type, ViewType) or _is_matrix(matrix)
        return _generic_rank(matrix.type.dtype, wanted.dtype) if fits else None
    if isinstance(wanted, ConfigType) and given is Untyped.FIELDS:
        return EXACT
    return EXACT if type(given) is type(wanted) and given == wanted else None


def _generic_rank(given: DType, wanted: DType | None) -> int | None:
    return EXACT if given is wanted else CONVERSION if wanted is None else None


def _scalar_rank(given: Any, wanted: DType) -> int | None:
    if given is wanted or (given is Untyped.BITS and wanted.is_float):
        return EXACT
    if (given, wanted) == (F32, F64) or (is_integer(given) and wanted is I32 is c_operators.promoted(given)):
        return PROMOTION
    return CONVERSION if is_integer(given) or is_float(given) or given is Untyped.BITS else None


def _is_matrix(expr: Expr) -> bool:
    base = parts(expr)[0]
    if not (isinstance(expr.type, PointerType) and expr.type.space is Space.GM and base.constant):
        return False
    buffer = base.value.buffer
    return buffer is not None and len(buffer.shape) == 2 and buffer.dtype.size == expr.type.dtype.size


def convert(expr: Expr, param: Param, product: Product, span: Span, window: Expr | None = None) -> Expr:
    """Returns the operand in its parameter's type. A wrong constant raises at once; any other when evaluated."""
    wanted = param.type
    if isinstance(wanted, DType):
        if wanted.is_float or expr.type is Untyped.BITS:
            return c_operators.cast(expr, wanted, span)
        return _checked_integer(integer(expr, span), param, span)
    if isinstance(wanted, EnumType):
        if expr.member and (member := wanted.member_named(expr.member)):
            return constant(wanted, member)
        return apply(wanted, lambda value: _member(value, param, span), expr)
    if isinstance(wanted, ArrayType):
        element = param._replace(type=wanted.element)
        return array_of([convert(item, element, product, span) for item in expr.items])
    if isinstance(wanted, ViewType):
        base, offset = _view(expr, window, span)
        return moved(apply(base.type, lambda view: view._replace(pointer=_named(view.pointer, param)), base), offset)
    if isinstance(wanted, TileType):
        return apply(expr.type, lambda tile: tile._replace(pointer=_aligned(tile.pointer, param, product, span)), expr)
    if isinstance(wanted, PointerType) and wanted.space is Space.GM and not param.multiple:
        base, offset = parts(expr)
        return moved(apply(base.type, lambda pointer: _named(pointer, param), base), offset)
    if isinstance(wanted, PointerType):
        aligned = apply(expr.type, lambda pointer: _aligned(pointer, param, product, span), expr)
        base, offset = parts(expr)
        if base.constant and not offset.constant and wanted.space is not Space.GM:
            address = weighted_sum(I64, (1, constant(I64, base.value.address)), (1, offset))
            aligned.placement = Placement(_named(base.value, param), address, _multiple(param, product, wanted.space))
        return aligned
    if isinstance(wanted, RegisterType):
        return apply(wanted, lambda register: _named(register, param), expr)
    return _config(expr, wanted) if expr.type is Untyped.FIELDS else expr


def _checked_integer(expr: Expr, param: Param, span: Span) -> Expr:
    dtype, multiple, name = param.type, param.multiple or 1, param.name
    low = dtype.low if param.low is None else param.low
    high = dtype.high if param.high is None else param.high

    if multiple == 1 and (same := c_operators.unchanged_as(expr, dtype, low, high)):
        return same

    def checked(value: int) -> int:
        if value == -1 and param.bit_mask and not dtype.signed:
            return high
        if not low <= value <= high:
            is_documented = (param.low, param.high) != (None, None)
            message = f"`{name}` must be {low} to {high}" if is_documented else f"`{name}` must fit {dtype}"
            way_out = "use true or false" if dtype is BOOL else f"use {low} to {high}"
            raise Fault(Code.RANGE, message, span=span, found=f"found {value}", help=way_out)
        if value % multiple:
            below = value - value % multiple
            way_out = f"use {below} or {below + multiple}"
            message = f"`{name}` must be a multiple of {multiple}"
            raise Fault(Code.ALIGNMENT, message, span=span, found=f"found {value}", help=way_out)
        return value

    return apply(dtype, checked, expr)


def _member(value: int, param: Param, span: Span) -> str:
    enum = param.type
    member = enum.member_of_value(value)
    if member is None:
        choices = ", ".join(f"{name} ({number})" for name, number in enum.values.items())
        raise Fault(
            Code.RANGE, f"`{param.name}` must be a {enum}", span=span, found=f"found {value}", help=f"use {choices}"
        )
    return member


def _named(pointer: Pointer, param: Param) -> Pointer:
    return Pointer(pointer.space, pointer.dtype, pointer.address, pointer.buffer, param.name)


def _multiple(param: Param, product: Product, space: Space) -> int:
    return param.multiple or MEMORIES[product][space].alignment


def _aligned(pointer: Pointer, param: Param, product: Product, span: Span) -> Pointer:
    multiple = _multiple(param, product, pointer.space)
    if past := pointer.address % multiple:
        message = f"`{param.name}` must start at a multiple of {multiple} bytes"
        found = f"found address {pointer.address:#x}, {past} bytes past one"
        way_out = f"keep addresses and offsets to multiples of {max(1, multiple // pointer.dtype.size)} {pointer.dtype}"
        raise Fault(Code.ALIGNMENT, message, span=span, found=found, help=way_out)
    return _named(pointer, param)


def _config(fields: Expr, config: ConfigType) -> Expr:
    word = constant(config, config.default)
    for position, (field, value) in enumerate(fields.items):
        if any(earlier.name == field.name for earlier, _ in fields.items[:position]):
            raise Fault(Code.SYNTAX, f"`{field.name}` is given twice", span=field.span)
        word = with_field(word, field.name, value, field.span)
    return word


def with_field(word: Expr, name: str, value: Expr, span: Span) -> Expr:
    config = word.type
    check_field(config, name, span)
    field = Param(name, U64, high=(1 << config.fields[name][1]) - 1, bit_mask=name == "config")
    checked = _checked_integer(integer(value, span), field, span)
    return apply(config, lambda old, new: config.put(old, name, new), word, checked)


def window_mover(converted: Expr, slots: Slots) -> Callable[[int, int], int | None]:
    """Returns a function that gives the bytes from this window's corner to another corner.

    The function gives None unless both windows are known to be in bounds.
    """
    corner = parts(converted)[1]
    setting = remembered(apply(None, lambda *values: values, *corner.items, corner)).evaluate

    def distance(row: int, col: int) -> int | None:
        try:
            view, tile, start, first = setting(slots)
            return corner_offset(None, view, tile, row, col, start) - first
        except (Fault, NotYetKnown):
            return None

    return distance


def _view(expr: Expr, window: Expr | None, span: Span) -> tuple[Expr, Expr]:
    """Returns the operand as a view at its base, and its offset from there in bytes."""
    matrix = expr.items[0] if expr.type is Untyped.WINDOW else expr
    base, offset = parts(matrix)
    type_ = ViewType(matrix.type.dtype)
    if isinstance(matrix.type, PointerType):
        rows, cols = base.value.buffer.shape
        cols *= 2 if type_.dtype.packed else 1  # a view counts values, and a buffer bytes
        base = constant(type_, View(base.value, (1, 1, 1, rows, cols), (rows * cols,) * 3 + (cols, 1)))
    if expr.type is not Untyped.WINDOW:
        return base, offset
    if window is None:
        raise Fault(Code.CONSTRAINT, "this operand cannot be a window", span=span, help="declare a `.view` for it")

    def shaped(view: View, tile: Tile) -> View:
        if view.shape[:3] != (1, 1, 1) or view.layout not in ("ND", "DN"):
            raise Fault(Code.CONSTRAINT, "only a two-dimensional ND or DN view has windows", span=span)
        return view._replace(shape=(1, 1, 1, *tile.valid))

    corner = apply(I64, partial(corner_offset, span), base, window, *expr.items[1:], offset)
    corner.items = base, window, offset
    return apply(type_, shaped, base, window), corner


def corner_offset(span: Span | None, view: View, tile: Tile, row: int, col: int, start: int) -> int:
    (rows, cols), (height, width) = view.shape[3:], tile.valid
    if not (0 <= row <= rows - height and 0 <= col <= cols - width):
        found = f"{height} x {width} at [{row}, {col}] of {rows} x {cols}"
        way_out = "move the corner, or shrink the tile's valid region with `t.valid = [r, c]`"
        raise Fault(Code.OUT_OF_BOUNDS, "the window leaves its matrix", span=span, found=found, help=way_out)
    values, dtype = row * view.strides[3] + col * view.strides[4], view.dtype
    if values % 2 and dtype.packed:
        raise Fault(Code.ALIGNMENT, "a window of a 4-bit type must start at a whole byte", span=span)
    return start + byte_count(dtype, values)


def assigned(expr: Expr, name: str, type_: Any, product: Product, span: Span) -> Expr:
    """Returns the value that a variable of this type gets."""
    if rank(expr, type_) is None:
        message = f"`{name}` is {type_}, and cannot take this"
        raise Fault(
            Code.CONSTRAINT, message, span=span, found=f"found {expr.type}", help="use a cast, or another variable"
        )
    if isinstance(type_, PointerType):
        return apply(type_, lambda pointer: pointer.cast(type_.dtype), expr)
    value = convert(expr, Param(name, type_, bit_mask=True), product, span)
    return apply(type_, type_.values.get, value) if isinstance(type_, EnumType) else value
