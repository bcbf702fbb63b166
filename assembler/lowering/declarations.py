"""Assembles declarations, as directives and as C spells them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Any

from asc_isa.dtypes import VOID, DType
from asc_isa.enums import ConfigType
from asc_isa.faults import Code, Fault, Span, did_you_mean
from asc_isa.params import ADDRESS_REGISTER, Param, PointerType, RegisterType
from asc_isa.products import Space
from asc_isa.values import Buffer
from assembler.lowering import assignments, calls
from assembler.lowering.builder import Builder, slot_reader
from assembler.program import Global, InitialData
from assembler.syntax.lexer import DEPTH_CHANGE, NAME, Line, Token
from assembler.syntax.parser import IGNORED_QUALIFIERS, SPACE_OF_QUALIFIER, Node, Operand, Parser
from assembler.values import operands
from assembler.values.c_operators import Untyped, integer
from assembler.values.data import Contents, compile_data, zeros
from assembler.values.expr import Expr, apply, constant, moved, parts
from assembler.values.scope import Symbol
from assembler.values.typecheck import array_of

SPACE_OF_DIRECTIVE = {space.name.lower(): space for space in SPACE_OF_QUALIFIER.values()}
_LONGEST_VALUE_ARRAY = 1024
_MOST_PADDING = 4096


def declared_names(line: Line) -> list[str]:
    """Returns the names that a faulty line seems to have meant to declare."""
    names, depth, wanted = [], 0, True
    for token, after in zip(line.tokens, line.tokens[1:]):
        depth += DEPTH_CHANGE.get(token.text, 0)
        if not depth and token.text == ",":
            wanted = True
        if wanted and not depth and token.kind == NAME and after.kind != NAME and after.text != "*":
            names.append(token.text)
            wanted = False
    return names


def const(builder: Builder, parser: Parser) -> None:
    name = parser.name()
    parser.expect("=", "write `.const NAME = VALUE`")
    node = parser.expression()
    parser.end()
    _declare_constant(builder, name, builder.expressions.known(node, "a `.const`"), node.span)


def _declare_constant(builder: Builder, name: Token, value: Expr, span: Span) -> None:
    if value.type is Untyped.FIELDS:
        raise Fault(
            Code.SYNTAX, "`{...}` has no type of its own", span=span, help="declare a `.var` of the config's type"
        )
    if value.constant:
        return builder.declare_value(name, value)
    if isinstance(value.type, PointerType) and parts(value)[0].constant:
        base, offset = parts(value)
        slot = builder.new_slot()
        builder.declare_value(name, moved(base, slot_reader(name.text, offset.type, slot, False, span)))
        return assignments.set_slot(builder, slot, offset, True)
    if value.items is not None:
        return builder.declare_value(name, value)
    slot = tracked_slot(builder, name, value.type)
    assignments.set_slot(builder, slot, value, True)


def tracked_slot(builder: Builder, name: Token, type_: Any, buffer: Buffer | None = None) -> int:
    """Declares a name whose value the assembler keeps track of, and returns its slot."""
    slot = builder.new_slot()
    builder.declare_slot(name, type_, slot, False, buffer)
    return slot


def element_type(parser: Parser) -> DType:
    start = parser.token.start
    dtype = parser.type()
    if not isinstance(dtype, DType) or dtype is VOID:
        raise Fault(Code.SYNTAX, "expected an element type", span=parser.span_from(start), found=f"found {dtype}")
    return dtype


def dimensions(builder: Builder, parser: Parser) -> tuple[tuple[int, ...], Span]:
    start, nodes = parser.token.start, []
    parser.expect("[", "give the number of elements, as in `x[128]`")
    nodes += parser.separated(parser.expression, "]")
    while parser.accept("["):
        nodes += parser.separated(parser.expression, "]")
    shape = tuple(builder.expressions.fixed_integer(node, "a size") for node in nodes)
    span = parser.span_from(start)
    if not shape or min(shape) < 1:
        raise Fault(Code.RANGE, "a size must be at least 1", span=span, found=f"found {list(shape)}")
    if len(shape) > 32:
        raise Fault(Code.RANGE, "there can be at most 32 dimensions", span=span, found=f"found {len(shape)}")
    return shape, span


def data_contents(builder: Builder, node: Node | None, dtype: DType, count: int) -> Contents | None:
    if node is None:
        return None
    is_empty = node.kind == "fields" and not node.children
    data = (
        zeros(dtype, node.span)
        if is_empty
        else compile_data(node, dtype, builder.expressions, builder.shared.options.load)
    )
    if not data.arguments.constant:
        message = "the data of a declaration is there before any pipe starts, so it must be constant"
        raise Fault(Code.SYNTAX, message, span=node.span, help="write it with a call instead")
    return data.contents([], count)


def buffer(builder: Builder, parser: Parser, space: Space) -> None:
    _buffers(builder, parser, space, element_type(parser))


def _buffers(builder: Builder, parser: Parser, space: Space, dtype: DType, as_in_c: bool = False) -> None:
    def one() -> None:
        name = parser.name()
        shape, _ = dimensions(builder, parser)
        address = builder.expressions.fixed_integer(parser.expression(), "an address") if parser.accept("@") else None
        padding_bytes = _padding(builder, parser) if space is Space.GM else 0
        data = parser.expression() if parser.accept("=") else None
        if as_in_c and data and data.kind == "list" and not data.value and len(data.children) < prod(shape):
            padding = Node("number", (dtype, 0), (), data.span)  # C fills the rest with zeros
            data = data._replace(value=True, children=(*data.children, padding))
        if space is Space.GM:
            return _global(builder, name, dtype, shape, address, data, padding_bytes)
        declared = place(builder, name, space, dtype, shape, address)
        builder.declare_value(name, constant(PointerType(space, dtype), declared.pointer), declared)
        if contents := data_contents(builder, data, dtype, declared.count):
            builder.core_program.initial_data.append(InitialData(declared.pointer, contents, builder.line))

    if not parser.separated(one, ""):
        raise parser.unexpected("a name")


def _padding(builder: Builder, parser: Parser) -> int:
    if not parser.accept_word("padding"):
        return 0
    parser.expect("=", "write padding=BYTES")
    node = parser.expression()
    size = builder.expressions.fixed_integer(node, "the padding")
    if not 0 <= size <= _MOST_PADDING:
        raise Fault(Code.RANGE, f"padding is 0 to {_MOST_PADDING} bytes", span=node.span, found=f"found {size}")
    return size


def place(
    builder: Builder, name: Token, space: Space, dtype: DType, shape: tuple[int, ...], address: int | None
) -> Buffer:
    """Returns the on-chip buffer of a declaration, with its address."""
    if builder.is_host:
        raise Fault(Code.SYNTAX, "the host has only global memory", span=name[2:], help="start a `.launch` first")
    builder.check_undeclared(name)
    earlier = builder.scope.find(name.text)
    if earlier and earlier.buffer and builder.dry_runs is None:
        is_of_earlier_launch = name.text in builder.scope.symbols and earlier.line < builder.program.launches[-1].line
        if is_of_earlier_launch or earlier.line == builder.line:
            builder.allocator.drop(earlier.buffer)  # it is replaced
    make = partial(builder.allocator.place, name.text, space, dtype, shape, address, builder.line, name[2:])
    return builder.once(name, (space, dtype, shape, address), make)


def _global(
    builder: Builder,
    name: Token,
    dtype: DType,
    shape: tuple[int, ...],
    address: int | None,
    data: Node | None,
    padding: int,
) -> None:
    shared, program = builder.shared, builder.program
    earlier = shared.scope.symbols.get(name.text)
    builder.yield_position_name(name.text)
    if builder.expressions.used_position and builder.core_program.position.unit:
        raise Fault(Code.SYNTAX, "global memory is declared once, so it cannot depend on the core", span=name[2:])
    if earlier and earlier.line == builder.line and (builder.core_program.position.unit or builder.dry_runs):
        return  # another core of the range has been here, or another branch
    if (known := builder.scope.find(name.text)) and known.read and known.line:
        raise Fault(Code.SYNTAX, f"`{name.text}` is already declared, on line {known.line}", span=name[2:])
    total = prod(shape) * dtype.size + shared.allocator.size
    if total > builder.limits.gm_bytes:
        raise builder.limits.exceeded("gm_bytes", f"found {total:,}").at(name[2:])
    declared = shared.allocator.place(name.text, Space.GM, dtype, shape, address, builder.line, name[2:])
    declared.padding = padding
    value = constant(PointerType(Space.GM, dtype), declared.pointer)
    shared.scope.symbols[name.text] = Symbol(builder.line, lambda span: value, declared)
    for cache in shared.caches:
        cache.clear()  # the name may shadow an enum
    contents = None if name.text in shared.options.given else data_contents(builder, data, dtype, declared.count)
    program.globals[name.text] = Global(declared, contents, address is not None)


def register(builder: Builder, parser: Parser) -> None:
    start = parser.token.start
    type_ = parser.type()
    if not (isinstance(type_, RegisterType) or type_ is ADDRESS_REGISTER):
        way_out = f"write vector_{type_} for a register, or `.var` for a scalar"
        raise Fault(Code.SYNTAX, "expected a register type", span=parser.span_from(start), help=way_out)
    _variables(builder, parser, type_)


def variable(builder: Builder, parser: Parser) -> None:
    _variables(builder, parser, parser.type())


def c_declaration(builder: Builder, parser: Parser) -> None:
    qualifiers = set()
    while parser.token.text in IGNORED_QUALIFIERS and parser.peek().kind == NAME:
        qualifiers.add(parser.take().text)
    start = parser.at
    type_ = None if parser.accept("auto") else parser.type()
    space = next(
        (SPACE_OF_QUALIFIER[t.text] for t in parser.tokens[start : parser.at] if t.text in SPACE_OF_QUALIFIER), None
    )
    if space and isinstance(type_, DType):
        return _buffers(builder, parser, space, type_, as_in_c=True)
    is_constant = bool(qualifiers & {"const", "constexpr"}) and not isinstance(type_, PointerType)
    _variables(builder, parser, type_, is_constant)


def _variables(builder: Builder, parser: Parser, type_: Any, is_constant: bool = False) -> None:
    def one() -> None:
        if isinstance(type_, PointerType):
            parser.accept("*")
        name = parser.name()
        if parser.token.text == "[":
            _value_array(builder, parser, name, type_)
        elif isinstance(type_, RegisterType):
            _register(builder, parser, name, type_)
        else:
            _variable(builder, parser, name, type_, is_constant)

    if type_ is VOID or not parser.separated(one, ""):
        raise parser.unexpected("a type and a name")


def _register(builder: Builder, parser: Parser, name: Token, type_: RegisterType) -> None:
    storage = builder.once(
        name, type_, lambda: builder.allocator.interned(calls.register_storage(name.text, type_, builder.line))
    )
    value = constant(type_, storage.pointer)
    builder.declare_value(name, value, storage)
    if not parser.accept("="):
        return
    if assignments.starts_call(builder, parser):
        return assignments.assign_rest(builder, parser, name)
    node = inner = parser.expression()
    while inner.kind == "cast":
        inner = inner.children[0]
    if inner.kind == "name" and isinstance(builder.expressions(inner).type, RegisterType):
        assignments.assign_value(
            builder, value, Node("name", name.text, (), name[2:]), builder.expressions(node), node.span
        )
    elif contents := data_contents(builder, node, type_.dtype, value.value.buffer.count):
        builder.core_program.initial_data.append(InitialData(value.value, contents, builder.line))


def _variable(builder: Builder, parser: Parser, name: Token, type_: Any, is_constant: bool) -> None:
    value, span = None, name[2:]
    if parser.accept("=") or parser.token.text == "{":
        node = calls.parse_call(parser) if assignments.starts_call(builder, parser) else parser.expression()
        if node.kind == "list" and len(node.children) == 1:
            node = node.children[0]
            node = Node("cast", type_, (node,), node.span) if isinstance(type_, ConfigType) else node
        is_zero = node.kind == "fields" and not node.children and isinstance(type_, DType)
        value, span = constant(type_, 0) if is_zero else builder.expressions(node), node.span
    elif isinstance(type_, ConfigType):
        value = constant(type_, type_.default)
    if type_ is None and value is None:
        raise parser.unexpected("`=`", "`auto` takes its type from a value")
    if value and (type_ is None or (isinstance(type_, PointerType) and type_.space is None)):
        type_ = value.type if type_ is None else type_._replace(space=getattr(value.type, "space", Space.GM))
    elif isinstance(type_, PointerType) and type_.space is None:
        type_ = type_._replace(space=Space.GM)
    if value and isinstance(type_, RegisterType):
        return builder.declare_value(name, value)
    if value and type_ is ADDRESS_REGISTER and isinstance(value.type, DType):
        value = apply(type_, int, integer(value, span))
    value = operands.assigned(value, name.text, type_, builder.product, span) if value else None
    if value and is_constant and not value.runtime:
        return _declare_constant(builder, name, value, span)
    slot = builder.new_slot()
    builder.declare_slot(name, type_, slot, True)
    assignments.set_slot(builder, slot, value or constant(type_, None), False)


def _value_array(builder: Builder, parser: Parser, name: Token, type_: Any) -> None:
    """Declares `uint64_t mask[2] = {a, b};`: variables that can be passed as one array operand."""
    shape: tuple[int, ...] | None = None
    if parser.peek().text == "]":
        parser.skip(2)
    else:
        shape, _ = dimensions(builder, parser)
    node = parser.expression() if parser.accept("=") else None
    values = builder.expressions(node).items if node and node.kind in ("list", "fields") else []
    length = prod(shape) if shape else len(values)
    if type_ is None or isinstance(type_, RegisterType) or length > _LONGEST_VALUE_ARRAY or len(values) > length:
        way_out = f"an array in memory needs its qualifier, as in `__ubuf__ half {name.text}[128];`"
        raise Fault(Code.SYNTAX, "this is no small array of scalars or pointers", span=name[2:], help=way_out)
    items = []
    for position in range(length):
        slot = builder.new_slot()
        items.append(slot_reader(f"{name.text}[{position}]", type_, slot, True, name[2:]))
        items[-1].slot = slot, type_
        if node and (position < len(values) or isinstance(type_, DType)):
            value = values[position] if position < len(values) else constant(type_, 0)
            assignments.set_slot(
                builder, slot, operands.assigned(value, name.text, type_, builder.product, node.span), False
            )
        elif builder.dry_runs:
            assignments.set_slot(builder, slot, constant(type_, None), False)  # an earlier pass may have set it
    builder.declare_value(name, array_of(items))


def option_values(builder: Builder, given: Sequence[Operand], params: Sequence[Param]) -> Expr:
    """Returns an expression that gives the `name=value` options of a directive, as a dictionary."""
    values = {param.name: constant(None, param.default) for param in params}
    seen = set()
    for option in given:
        param = next((param for param in params if param.name == (option.name or "").lower()), None)
        if param is None:
            way_out = did_you_mean(option.name or "", values) or f"the options are {', '.join(values)}"
            raise Fault(Code.UNKNOWN_NAME, f"there is no option `{option.name}` here", span=option.span, help=way_out)
        if param.name in seen:
            raise Fault(Code.SYNTAX, f"`{param.name}` is given twice", span=option.span)
        seen.add(param.name)
        value = builder.expressions(option.node)
        if operands.rank(value, param.type) is None:
            choices = ", ".join(getattr(param.type, "values", ()))
            way_out = f"use {choices}" if choices else ""
            raise Fault(Code.SYNTAX, f"`{param.name}` must be {param.type}", span=option.span, help=way_out)
        values[param.name] = operands.convert(value, param, builder.product, option.span)
    return apply(None, lambda *chosen: dict(zip(values, chosen)), *values.values())
