"""Assembles assignments: to variables, fields, registers and elements of memory."""

from __future__ import annotations

from typing import Any

from asc_isa import registry
from asc_isa.dtypes import I64
from asc_isa.families.system.assignments import REGISTER_COPY, SCALAR_LOAD, SCALAR_STORE
from asc_isa.faults import Code, Fault, NotYetKnown, Span
from asc_isa.instruction import Instruction
from asc_isa.params import PointerType, RegisterType, TileType, ViewType
from asc_isa.tiles import TILE_FIELDS, Tile
from assembler.lowering.builder import Builder
from assembler.lowering.calls import call_statement, emit_call, parse_call
from assembler.program import Assign
from assembler.syntax.lexer import ASSIGNMENTS, END, NAME, NUMBER, Token
from assembler.syntax.parser import Node, Parser, type_named
from assembler.values import operands
from assembler.values.expr import Expr, apply
from assembler.values.overloads import Argument, Match
from assembler.values.typecheck import FUNCTIONS


def starts_call(builder: Builder, parser: Parser) -> bool:
    """Whether the rest of an assignment is one call, and not an expression."""
    name, after = parser.token, parser.peek()
    if name.kind != NAME or builder.is_declared(name.text) or name.text.lower() in FUNCTIONS or type_named(name.text):
        return False
    if after.kind in (NAME, NUMBER):
        return True
    if not ("_" in name.text or after.text == "(") or not registry.is_instruction(name.text):
        return False
    if after.text != "(":
        return after.kind == END or any(o.form.params for o in registry.overloads_named(name.text))
    follower = parser.tokens[min(parser.closing(parser.at + 1) + 1, len(parser.tokens) - 1)]
    return follower.kind in (END, NAME, NUMBER) or follower.text == "(" or parser.starts_type(2)


def scalar_load(builder: Builder, pointer: Expr, span: Span) -> Expr:
    result = emit_call(builder, match_unnamed(builder, SCALAR_LOAD, [Argument(None, pointer, span)]), span, None)[2]
    assert result is not None
    return result


def match_unnamed(builder: Builder, instruction: Instruction, arguments: list[Argument]) -> Match:
    """Returns the overload of an instruction that the language writes as an assignment or a directive."""
    registry.family("system")  # tells each instruction its module
    first, span = arguments[0].expr.type, arguments[0].span
    for overload in instruction.overloads():
        if (overload.params[0].type, len(overload.params)) == (first, len(arguments)) and all(
            operands.rank(a.expr, p.type) is not None for a, p in zip(arguments, overload.params)
        ):
            if builder.product not in overload.products:
                lacking = first.space if isinstance(first, PointerType) else "registers"
                raise Fault(Code.UNSUPPORTED_PRODUCT, f"only the 950 has {lacking}, not {builder.product}", span=span)
            return Match(overload, {param.name: a for param, a in zip(overload.params, arguments)}, [])
    found = "found " + " and ".join(str(argument.expr.type) for argument in arguments)
    is_pointer = isinstance(first, PointerType)
    way_out = "the scalar unit reaches whole elements of GM, UB and SSBuffer" if is_pointer else "use a cast"
    raise Fault(Code.NO_OVERLOAD, f"{instruction.name} does not take this", span=span, found=found, help=way_out)


def set_slot(builder: Builder, slot: int, value: Expr, tracked: bool) -> None:
    """Emits an assignment. If `tracked`, the assembler computes the value too, to check the calls that use it."""

    def track() -> None:
        try:
            builder.track(slot, NotYetKnown if value.runtime else value.evaluate(builder.slots))
        except (NotYetKnown, Fault) as problem:
            builder.track(slot, NotYetKnown)  # so that no error follows on
            if isinstance(problem, Fault):
                raise

    is_tile = isinstance(value.type, (TileType, ViewType))
    builder.emit(Assign(slot, value), track if tracked else None, checks=is_tile)


def assignment(builder: Builder, parser: Parser) -> None:
    left = parser.unary()
    symbol = parser.token.text
    if symbol in ("+", "-") and parser.peek().text == symbol:  # `i++`
        parser.skip(2)
        right = Node("binary", symbol, (left, Node("number", (I64, 1), (), left.span)), left.span)
    elif symbol not in ASSIGNMENTS:
        raise parser.unexpected("`=`", "a line is a directive, an assignment or a call")
    elif parser.take().text == "=" and left.kind == "name":
        return assign_rest(builder, parser, Token(NAME, left.value, *left.span))
    else:
        right = parse_call(parser) if starts_call(builder, parser) else parser.expression()
        right = right if symbol == "=" else Node("binary", symbol[:-1], (left, right), parser.span_from(left.span[0]))
    parser.end()
    _store(builder, left, builder.expressions(right), right.span)


def assign_rest(builder: Builder, parser: Parser, name: Token) -> None:
    """Gives a declared name the value of the rest of the statement."""
    left = Node("name", name.text, (), name[2:])
    if not builder.is_declared(name.text):
        way_out = f"declare it first, as in `.var int64_t {name.text}` or `.reg vector_bool {name.text}`"
        raise Fault(Code.UNKNOWN_NAME, f"`{name.text}` is not declared", span=left.span, help=way_out)
    if starts_call(builder, parser):
        call_statement(builder, parse_call(parser), builder.expressions(left))
        return
    right = parser.expression()
    parser.end()
    _store(builder, left, builder.expressions(right), right.span)


def _store(builder: Builder, left: Node, value: Expr, span: Span) -> None:
    expressions = builder.expressions
    if left.kind == "field":
        return _store_field(builder, left, value, span)
    is_element = left.kind == "index" and isinstance(expressions(left.children[0]).type, PointerType)
    if is_element or (left.kind, left.value) == ("unary", "*"):
        pointer = expressions.element(left) if is_element else expressions(left.children[0])
        arguments = [Argument(None, pointer, left.span), Argument(None, value, span)]
        emit_call(builder, match_unnamed(builder, SCALAR_STORE, arguments), left.span, None)
    else:
        assign_value(builder, expressions(left), left, value, span)


def assign_value(builder: Builder, target: Expr, left: Node, value: Expr, span: Span) -> None:
    if isinstance(target.type, RegisterType):
        arguments = [Argument(None, target, left.span), Argument(None, value, span)]
        emit_call(builder, match_unnamed(builder, REGISTER_COPY, arguments), left.span, None)
    elif target.slot and target.runtime:
        name = left.value if left.kind == "name" else "the variable"
        set_slot(builder, target.slot[0], operands.assigned(value, name, target.slot[1], builder.product, span), False)
    else:
        raise Fault(Code.SYNTAX, "only a variable can be set", span=left.span, help="declare it with `.var`")


def _store_field(builder: Builder, left: Node, value: Expr, span: Span) -> None:
    owner = builder.expressions(left.children[0])
    field = next((field for field in TILE_FIELDS if field.name == left.value), None)
    if not (isinstance(owner.type, TileType) and field and owner.slot):
        changed = operands.with_field(owner, left.value, value, (left.span[0], span[1]))
        return assign_value(builder, owner, left.children[0], changed, span)
    field = field.bound((owner.type.dtype,))
    if operands.rank(value, field.type) is None:
        way_out = "write t.valid = [ROWS, COLS]" if field.name == "valid" else None
        raise Fault(Code.SYNTAX, f"`{field.name}` must be {field.type}", span=span, help=way_out)

    def with_field(tile: Tile, new: Any) -> Tile:
        try:
            return tile.with_field(left.value, new)
        except Fault as fault:
            fault.span = span
            raise

    converted = operands.convert(value, field, builder.product, span)
    set_slot(builder, owner.slot[0], apply(owner.type, with_field, owner, converted), True)
