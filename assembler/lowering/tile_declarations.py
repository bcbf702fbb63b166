"""Assembles `.tile`, `.view` and `.fifo`."""

from __future__ import annotations

from functools import partial
from math import prod
from typing import Any

from asc_isa.faults import WARNING, Code, Fault, Span, did_you_mean
from asc_isa.fifos import FIFO_OPTIONS, make_fifo
from asc_isa.params import FIFO, Location, PointerType, TileType, ViewType
from asc_isa.products import MEMORIES, Space
from asc_isa.tiles import TILE_FIELDS, TILE_OPTIONS, Tile, make_tile
from asc_isa.values import Buffer
from asc_isa.views import VIEW_OPTIONS, make_view
from assembler.lowering import assignments
from assembler.lowering.builder import Builder
from assembler.lowering.declarations import data_contents, dimensions, element_type, option_values, place, tracked_slot
from assembler.program import InitialData
from assembler.syntax.lexer import Token
from assembler.syntax.parser import Node, Parser
from assembler.values.expr import Expr, apply, constant


def _marking(function: Any, spans: dict[str | None, Span], otherwise: Span) -> Any:
    """Returns `function`, wrapped so that its faults mark the part of the declaration that they name."""

    def marked(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Fault as fault:
            fault.span = fault.span or spans.get(fault.operand, otherwise)
            raise

    return marked


def _location(parser: Parser) -> Location:
    word = parser.name("a location")
    location = next((location for location in Location if location.value.lower() == word.text.lower()), None)
    if location is None:
        choices = [location.value for location in Location]
        way_out = did_you_mean(word.text, choices) or f"use {', '.join(choices)}"
        raise Fault(Code.UNKNOWN_NAME, f"`{word.text}` is no location of a tile", span=word[2:], help=way_out)
    return location


def _with_fields(made: Tile, options: dict[str, Any]) -> Tile:
    for field in TILE_FIELDS:
        if options[field.name] is not None:
            made = made.with_field(field.name, options[field.name])
    return made


def _bytes_kept(builder: Builder, name: Token, made: Tile, address: int) -> int:
    """Returns the bytes that a tile takes. It is cut at the end of its memory, if it needs nothing beyond."""
    space = made.pointer.space
    memory = MEMORIES[builder.product].get(space)
    if memory is None or not made.needed <= memory.size - address < made.size:
        return made.size
    message = f"only the valid region of `{name.text}` fits in {space}"
    found = f"it would take bytes {address} to {address + made.size} of {memory.size}"
    builder.report(
        Fault(Code.OUT_OF_BOUNDS, message, span=name[2:], found=found, help="make it smaller", severity=WARNING)
    )
    return memory.size - address


def _overhangs_in_recording(builder: Builder, name: Token, made: Tile, address: int) -> bool:
    """Whether a recorded kernel put the tile past the end of its memory. It gets a warning.

    `TASSIGN` checks nothing in C++, and working kernels do this with a `tmp` that they use little or none of.
    """
    memory = MEMORIES[builder.product].get(made.pointer.space)
    is_recorded = builder.shared.options.is_live or builder.program.source.origin(builder.line)
    if memory is None or address + made.size <= memory.size or not is_recorded:
        return False
    fault = Fault(
        Code.OUT_OF_BOUNDS,
        f"`{name.text}` does not fit in {made.pointer.space}",
        span=name[2:],
        found=f"it would take bytes {address} to {address + made.size} of {memory.size}",
        help="make it smaller, or move it: a call that reaches past the end is an error",
        severity=WARNING,
    )
    builder.report(fault)
    return True


def tile(builder: Builder, parser: Parser) -> None:
    location, dtype, name = _location(parser), element_type(parser), parser.name()
    shape, shape_span = dimensions(builder, parser)
    given = parser.options()
    address_node = parser.expression() if parser.accept("@") else None
    given += parser.options()
    data = parser.expression() if parser.accept("=") else None
    parser.end()
    spans = {**{option.name: option.span for option in given}, "shape": shape_span}
    options = option_values(builder, given, [param.bound((dtype,)) for param in TILE_OPTIONS + TILE_FIELDS])
    fields = {field.name for field in TILE_FIELDS}
    fixed = option_values(builder, [o for o in given if (o.name or "").lower() not in fields], TILE_OPTIONS)
    if not fixed.constant:
        raise Fault(Code.SYNTAX, "what belongs to a tile's type, such as its layout, cannot vary", span=name[2:])
    made = _marking(make_tile, spans, name[2:])(builder.product, location, dtype, shape, fixed.value)
    address = builder.expressions.integer(address_node) if address_node else None
    filled_in, size = _marking(_with_fields, spans, name[2:]), made.size
    if address and address.constant and options.constant:
        size = _bytes_kept(builder, name, filled_in(made, options.value), address.value)
    storage_shape = shape if size == prod(shape) * dtype.size else (size // dtype.size,)
    is_placed = address is None or address.constant
    if address and address.constant and size == made.size:
        is_placed = not _overhangs_in_recording(builder, name, made, address.value)
    if is_placed:
        declared = place(builder, name, made.pointer.space, dtype, storage_shape, address.value if address else None)
    else:
        declared = Buffer(name.text, made.pointer.space, dtype, storage_shape, 0, builder.line)
    type_ = TileType(location, dtype)
    value = apply(type_, partial(filled_in, made._replace(pointer=declared.pointer)), options)
    if address and not is_placed:
        value = apply(type_, Tile.at, value, address)
    if data and not value.constant:
        raise Fault(Code.SYNTAX, "a tile with data needs a constant address and valid region", span=data.span)
    assignments.set_slot(builder, tracked_slot(builder, name, type_, declared), value, True)
    if data and (contents := data_contents(builder, data, dtype, prod(value.value.stored_valid))):
        builder.core_program.initial_data.append(InitialData(value.value, contents, builder.line))


def _global_pointer(builder: Builder, node: Node, what: str) -> Expr:
    pointer = builder.expressions(node)
    if not (isinstance(pointer.type, PointerType) and pointer.type.space is Space.GM):
        raise Fault(Code.CONSTRAINT, f"{what} global memory", span=node.span, found=f"found {pointer.type}")
    return pointer


def view(builder: Builder, parser: Parser) -> None:
    name = parser.name()
    parser.expect("=", "write `.view NAME = POINTER shape=[...]`")
    node, given = parser.expression(), parser.options()
    parser.end()
    pointer = _global_pointer(builder, node, "a view looks at")
    make = _marking(make_view, {option.name: option.span for option in given}, name[2:])
    value = apply(ViewType(pointer.type.dtype), make, pointer, option_values(builder, given, VIEW_OPTIONS))
    assignments.set_slot(builder, tracked_slot(builder, name, value.type), value, True)


def fifo(builder: Builder, parser: Parser) -> None:
    name = parser.name()
    node, given = parser.expression() if parser.accept("=") else None, parser.options()
    parser.end()
    pointer = _global_pointer(builder, node, "a fifo's pointer is into") if node else constant(None, None)
    make = _marking(partial(make_fifo, builder.product, builder.line), {o.name: o.span for o in given}, name[2:])
    value = apply(FIFO, make, pointer, option_values(builder, given, FIFO_OPTIONS))
    assignments.set_slot(builder, tracked_slot(builder, name, FIFO), value, True)
