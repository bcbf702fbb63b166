"""Assembles calls and assignments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from asc_isa import registry
from asc_isa.dtypes import I64
from asc_isa.families.system.assignments import REGISTER_COPY, SCALAR_LOAD, SCALAR_STORE
from asc_isa.faults import NOTE, Fault, NotYetKnown, Span
from asc_isa.instruction import Instruction
from asc_isa.params import ArrayType, Default, Param, PointerType, RegisterType, TileType, ViewType
from asc_isa.products import Space
from asc_isa.tiles import TILE_FIELDS, Tile
from asc_isa.values import Buffer, Pointer, View
from assembler import operands, overloads
from assembler.arithmetic import Untyped
from assembler.builder import Builder, Rehearsal, slot_reader
from assembler.expr import ZERO, Expr, apply, constant, parts
from assembler.expressions import FUNCTIONS, array_of
from assembler.lexer import END, NAME, NUMBER, Token
from assembler.overloads import Argument, Match
from assembler.parser import Node, Operand, Parser, type_named
from assembler.program import Assign, CallStatement, Target
from assembler.scope import Silenced, Undeclared
from assembler.shapes import Shape

ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}


def parse_call(parser: Parser) -> Node:
    """`name operand, ...` or `name(operand, ...)`, up to the end of the statement."""
    name = parser.qualified_name()
    if parser.token.text == "<":
        way_out = "leave out types, and name options behind the operands, as in `TSTORE out, t, atomicType=AtomicAdd`"
        raise Fault("syntax", "a trace has no template arguments", span=parser.token[2:], help=way_out)
    is_c_style = parser.token.text == "(" and parser.tokens[parser.closing(parser.at) :][1:2] == parser.tokens[-1:]
    parser.at += is_c_style
    given = parser.separated(parser.operand, ")" if is_c_style else "")
    return Node("call", name.text, tuple(given), name[2:])


def starts_call(builder: Builder, parser: Parser) -> bool:
    """Whether the rest of an assignment is one call, and not an expression."""
    name, after = parser.token, parser.peek()
    if name.kind != NAME or builder.is_declared(name.text) or name.text.lower() in FUNCTIONS or type_named(name.text):
        return False
    if after.kind in (NAME, NUMBER):
        return True
    if not (name.text.lower().startswith("asc_") or after.text == "(") or not registry.is_instruction(name.text):
        return False
    if after.text != "(":
        return after.kind == END or any(o.form.params for o in registry.overloads_named(name.text))
    follower = parser.tokens[min(parser.closing(parser.at + 1) + 1, len(parser.tokens) - 1)]
    return follower.kind in (END, NAME, NUMBER) or follower.text == "(" or parser.starts_type(2)


def call_statement(builder: Builder, node: Node, target: Expr | None = None) -> tuple[Shape, Span | None]:
    """Emits a call. Returns its shape, and the literal that lines of that shape may differ in."""
    match = _resolve(builder, node)
    statement, recheck, _ = _emit(builder, match, node.span, target)
    if target is None:
        statement.targets.pop("result", None)  # nothing takes it, so it may be undefined
    moving = match.arguments.get(match.overload.moving or "")
    operand = next((operand.node for operand in node.children if moving and operand.span == moving.span), None)
    if moving and operand and (operand.kind, operand.value) == ("binary", "+") and _is_literal(operand.children[1]):
        literal, type_ = operand.children[1], moving.expr.type
        if not (isinstance(type_, ViewType) and type_.dtype.packed):
            return Shape(statement, recheck, type_.dtype.size, literal.value[1]), literal.span
    if moving and operand and moving.expr.type is Untyped.WINDOW and not statement.shift.runtime:
        _, row, col = operand.children
        if _is_literal(row) and _is_literal(col):
            window = _converted(builder, match, node.span)[match.overload.moving or ""]
            mover = operands.window_mover(window, builder.slots)
            return Shape(statement, recheck, window=mover), (row.span[0], col.span[1])
    return Shape(statement, recheck), None


def _is_literal(node: Node) -> bool:
    return node.kind == "number" and isinstance(node.value[1], int)


def nested_call(builder: Builder, node: Node) -> Expr:
    result = _emit(builder, _resolve(builder, node), node.span, None)[2]
    if result is None:
        raise Fault("syntax", f"`{node.value}` has no result", span=node.span, help="put it on a line of its own")
    return result


def scalar_load(builder: Builder, pointer: Expr, span: Span) -> Expr:
    result = _emit(builder, _built_in(builder, SCALAR_LOAD, [Argument(None, pointer, span)]), span, None)[2]
    assert result is not None
    return result


def _resolve(builder: Builder, node: Node) -> Match:
    overloads.check_name(node.value, builder.product, node.span)
    given: Sequence[Operand] = node.children
    for before, operand in zip(given, given[1:]):
        if before.name and not operand.name:
            way_out = "name this one too, or move it before the named ones"
            raise Fault("syntax", "a positional operand follows a named one", span=operand.span, help=way_out)
    arguments: list[Argument] = []
    for operand in given:
        try:
            arguments.append(Argument(operand.name, builder.expressions(operand.node), operand.span))
        except Undeclared as fault:
            if fault.span and fault.span[0] == operand.node.span[0]:
                overloads.suggest_declaration(fault, node, arguments, builder.product)
            raise
    return overloads.choose(node.value, arguments, builder.product, node.span)


def _built_in(builder: Builder, instruction: Instruction, arguments: list[Argument]) -> Match:
    """The overload of what the language writes as an assignment."""
    registry.family("system")  # tells each instruction its module
    first, span = arguments[0].expr.type, arguments[0].span
    for overload in instruction.overloads():
        if overload.params[0].type == first and all(
            operands.rank(a.expr, p.type) is not None for a, p in zip(arguments, overload.params)
        ):
            if builder.product not in overload.products:
                raise Fault("unsupported-product", f"only the 950 has registers, not {builder.product}", span=span)
            return Match(overload, {param.name: a for param, a in zip(overload.params, arguments)}, [])
    found = "found " + " and ".join(str(argument.expr.type) for argument in arguments)
    way_out = "the scalar unit reaches whole elements of GM and UB" if isinstance(first, PointerType) else "use a cast"
    raise Fault("no-overload", f"{instruction.name} does not take this", span=span, found=found, help=way_out)


def _emit(
    builder: Builder, match: Match, span: Span, target: Expr | None
) -> tuple[CallStatement, Rehearsal | None, Expr | None]:
    """Returns the statement, what checks it again if its operands vary, and its result."""
    overload = match.overload
    if builder.is_host:
        raise Fault("syntax", "the host makes no calls", span=span, help="start a kernel with `.launch` first")
    builder.first_call = builder.first_call or builder.line
    values = _converted(builder, match, span)
    shift = ZERO
    if overload.moving:
        values[overload.moving], shift = _lifted(values[overload.moving])
    targets = {}
    for param in overload.params:
        argument = match.arguments.get(param.name)
        if param.updated and argument and argument.expr.slot:
            targets[param.name] = _target(builder, argument.expr, argument.expr.slot[1], argument.span)
        elif param.updated and argument and isinstance(param.type, ArrayType):
            for position, item in enumerate(argument.expr.items):
                if item.slot:
                    targets[f"{param.name}[{position}]"] = _target(builder, item, param.type.element, argument.span)
    result = _result(builder, overload.returns, target, span)
    if result is not None and isinstance(overload.returns, RegisterType):
        values["result"] = operands.convert(result, Param("result", overload.returns), builder.product, span)
    elif result is not None:
        targets["result"] = _target(builder, result, overload.returns, span)
    statement = CallStatement(overload, builder.product, values, shift, targets, builder.in_vector_function)
    statement.span, statement.spans = span, {name: argument.span for name, argument in match.arguments.items()}
    if overload.deprecated:
        message = f"this form of `{overload.name}` is deprecated"
        builder.report(Fault("deprecated", message, span=span, help=f"use {overload.deprecated}", severity=NOTE))
    rehearse = _rehearsal(builder, statement)
    varies = any(not expr.runtime for expr in statement.varying.values())
    if not varies:
        rehearse()
    builder.emit(statement, rehearse if varies else None)
    return statement, rehearse if varies else None, result


def _converted(builder: Builder, match: Match, span: Span) -> dict[str, Expr]:
    """Every operand's value. All that are wrong are reported."""
    values, failed = {}, False
    for param in match.overload.params:
        argument = match.arguments.get(param.name)
        try:
            if param.updated and param.written:
                values[param.name] = constant(param.type, None)
            elif argument:
                window = match.arguments[param.window_of].expr if param.window_of else None
                values[param.name] = operands.convert(argument.expr, param, builder.product, argument.span, window)
            elif param.default is Default.LOOP_PASSES:
                values[param.name] = _pass_numbers(builder, param.type.length, span)
            else:
                values[param.name] = constant(param.type, param.default)
        except Fault as fault:
            builder.report(fault)
            failed = True
    if failed:
        raise Silenced
    return values


def _pass_numbers(builder: Builder, count: int, span: Span) -> Expr:
    if len(builder.loop_slots) < count:
        message = f"this call needs the pass numbers of {count} enclosing `.for` loop{'s' * (count > 1)}"
        way_out = f"put it inside the loops, or give the numbers: index=[{', '.join('0' * count)}]"
        raise Fault("constraint", message, span=span, found=f"found {len(builder.loop_slots)}", help=way_out)
    return array_of([slot_reader("index", I64, slot + 1, False, span) for slot in builder.loop_slots[-count:]])


def _lifted(operand: Expr) -> tuple[Expr, Expr]:
    """A pointer or view at the start of its buffer, and its offset from there."""

    def distance(value: Pointer | View) -> int:
        pointer = value.pointer if isinstance(value, View) else value
        return pointer.address - pointer.buffer.address if pointer.buffer else 0

    base, offset = parts(operand)
    start = apply(base.type, lambda value: value.plus_bytes(-distance(value)), base)
    if base.constant and not distance(base.value):
        return start, offset
    return start, apply(I64, lambda value, more: distance(value) + more, base, offset)


def _result(builder: Builder, returns: Any, target: Expr | None, span: Span) -> Expr | None:
    if returns is None:
        if target:
            raise Fault("no-overload", "this call has no result", span=span, help="remove the assignment")
        return None
    if isinstance(returns, RegisterType):
        if target and target.type != returns:
            raise Fault("no-overload", f"the result is a {returns}", span=span, found=f"the target is {target.type}")
        return target or constant(returns, register_storage("the result", returns, builder.line).pointer)
    if target:
        return target
    slot = builder.new_slot()
    result = slot_reader("the result", returns, slot, True, span)
    result.slot = slot, returns
    return result


def register_storage(name: str, type_: RegisterType, line: int) -> Buffer:
    return Buffer(name, Space.REGISTER, type_.dtype, (type_.size // type_.dtype.size,), 0, line)


def _target(builder: Builder, variable: Expr, given: Any, span: Span) -> Target:
    if variable.slot is None or not (variable.runtime or isinstance(variable.type, (TileType, ViewType))):
        raise Fault("syntax", "only a variable can be set", span=span, help="declare it with `.var`")
    slot, declared = variable.slot
    if isinstance(declared, (TileType, ViewType)):
        return Target(slot, lambda value: value, followed=True)
    if isinstance(declared, PointerType) and isinstance(given, PointerType):
        given = declared
    converted = operands.assigned(Expr(given, lambda held: held[0]), "the variable", declared, builder.product, span)
    return Target(slot, lambda value: converted.evaluate([value]))


def _rehearsal(builder: Builder, statement: CallStatement) -> Rehearsal:
    slots, rebinds = builder.slots, statement.overload.instruction.rebinds
    followed = {name: target.slot for name, target in statement.targets.items() if target.followed}

    passed_on = None  # the tiles that it last passed with

    def rehearse() -> None:
        nonlocal passed_on
        tiles = statement.tiles_in(slots) if statement.tiles_in and not followed else None
        if tiles is not None and tiles == passed_on:
            return
        try:
            call, warnings = statement.call(statement.known_values(slots))
        except Fault as fault:
            raise _located(builder, statement, fault) from None
        for warning in warnings:
            builder.report(_located(builder, statement, warning))
        passed_on = None if warnings else tiles
        for name, slot in followed.items():
            try:
                slots[slot] = rebinds(call)[name] if rebinds else NotYetKnown
            except NotYetKnown:
                slots[slot] = NotYetKnown

    return rehearse


def _located(builder: Builder, statement: CallStatement, fault: Fault) -> Fault:
    span = statement.span_of(fault, builder.program.source.line(builder.line) if statement.lifted else "")
    return Fault(fault.code, fault.message, span=span, found=fault.found, help=fault.help, severity=fault.severity)


def set_slot(builder: Builder, slot: int, value: Expr, followed: bool) -> None:
    slots = builder.slots

    def follow() -> None:
        try:
            slots[slot] = NotYetKnown if value.runtime else value.evaluate(slots)
        except (NotYetKnown, Fault) as problem:
            slots[slot] = NotYetKnown  # so that no error follows on
            if isinstance(problem, Fault):
                raise

    is_tile = isinstance(value.type, (TileType, ViewType))
    builder.emit(Assign(slot, value), follow if followed else None, checks=is_tile)


def assignment(builder: Builder, parser: Parser) -> None:
    left = parser.unary()
    symbol = parser.token.text
    if symbol in ("+", "-") and parser.peek().text == symbol:  # `i++`
        parser.at += 2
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
        raise Fault("unknown-name", f"`{name.text}` is not declared", span=left.span, help=way_out)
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
        _emit(builder, _built_in(builder, SCALAR_STORE, arguments), left.span, None)
    else:
        assign_value(builder, expressions(left), left, value, span)


def assign_value(builder: Builder, target: Expr, left: Node, value: Expr, span: Span) -> None:
    if isinstance(target.type, RegisterType):
        arguments = [Argument(None, target, left.span), Argument(None, value, span)]
        _emit(builder, _built_in(builder, REGISTER_COPY, arguments), left.span, None)
    elif target.slot and target.runtime:
        name = left.value if left.kind == "name" else "the variable"
        set_slot(builder, target.slot[0], operands.assigned(value, name, target.slot[1], builder.product, span), False)
    else:
        raise Fault("syntax", "only a variable can be set", span=left.span, help="declare it with `.var`")


def _store_field(builder: Builder, left: Node, value: Expr, span: Span) -> None:
    owner = builder.expressions(left.children[0])
    field = next((field for field in TILE_FIELDS if field.name == left.value), None)
    if not (isinstance(owner.type, TileType) and field and owner.slot):
        changed = operands.with_field(owner, left.value, value, (left.span[0], span[1]))
        return assign_value(builder, owner, left.children[0], changed, span)
    field = field.bound((owner.type.dtype,))
    if operands.rank(value, field.type) is None:
        way_out = "write t.valid = [ROWS, COLS]" if field.name == "valid" else None
        raise Fault("syntax", f"`{field.name}` must be {field.type}", span=span, help=way_out)

    def with_field(tile: Tile, new: Any) -> Tile:
        try:
            return tile.with_field(left.value, new)
        except Fault as fault:
            fault.span = span
            raise

    converted = operands.convert(value, field, builder.product, span)
    set_slot(builder, owner.slot[0], apply(owner.type, with_field, owner, converted), True)
