"""Assembles calls."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from asc_isa import registry
from asc_isa.dtypes import I64
from asc_isa.faults import NOTE, Code, Fault, NotYetKnown, Span
from asc_isa.params import ArrayType, Default, Param, PointerType, RegisterType, TileType, ViewType
from asc_isa.products import Space
from asc_isa.values import Buffer, Pointer, View
from assembler.lowering.aliases import meant_operands
from assembler.lowering.builder import Builder, DryRun, slot_reader
from assembler.lowering.line_cache import CachedCall
from assembler.program import CallStatement, Target
from assembler.syntax.parser import Node, Operand, Parser
from assembler.values import operands, overloads
from assembler.values.c_operators import Untyped
from assembler.values.expr import ZERO, Expr, apply, constant, parts, remembered
from assembler.values.overloads import Argument, Match
from assembler.values.scope import Silenced, Undeclared
from assembler.values.typecheck import array_of


def parse_call(parser: Parser) -> Node:
    """Parses `name operand, ...` or `name(operand, ...)`, up to the end of the statement."""
    name = parser.qualified_name()
    if parser.token.text == "<":
        way_out = "leave out types, and name options behind the operands, as in `TSTORE out, t, atomicType=AtomicAdd`"
        raise Fault(Code.SYNTAX, "a trace has no template arguments", span=parser.token[2:], help=way_out)
    is_c_style = parser.token.text == "(" and parser.tokens[parser.closing(parser.at) :][1:2] == parser.tokens[-1:]
    if is_c_style:
        parser.take()
    given = parser.separated(parser.operand, ")" if is_c_style else "")
    return Node("call", name.text, tuple(given), name[2:])


def call_statement(builder: Builder, node: Node, target: Expr | None = None) -> tuple[CachedCall, Span | None]:
    """Emits a call. Returns its entry for the line cache, and the literal in which later lines may differ."""
    match = _resolve(builder, node)
    if target is None and match.overload.form.same_as and match.overload.returns:
        message = f"this form of `{match.overload.name}` returns its result, and nothing takes it"
        raise Fault(Code.NO_OVERLOAD, message, span=node.span, help="assign it to a register: `dst = ...`")
    statement, recheck, _ = emit_call(builder, match, node.span, target)
    if target is None:
        statement.targets.pop("result", None)  # nothing takes it, so it may be undefined
    relocatable = match.arguments.get(match.overload.relocatable or "")
    operand = next(
        (operand.node for operand in node.children if relocatable and operand.span == relocatable.span), None
    )
    if (
        relocatable
        and operand
        and (operand.kind, operand.value) == ("binary", "+")
        and _is_literal(operand.children[1])
    ):
        literal, type_ = operand.children[1], relocatable.expr.type
        if not (isinstance(type_, ViewType) and type_.dtype.packed):
            return CachedCall(statement, recheck, type_.dtype.size, literal.value[1]), literal.span
    if relocatable and operand and relocatable.expr.type is Untyped.WINDOW and not statement.gm_offset.runtime:
        _, row, col = operand.children
        if _is_literal(row) and _is_literal(col):
            window = _converted(builder, match, node.span)[match.overload.relocatable or ""]
            mover = operands.window_mover(window, builder.slots)
            return CachedCall(statement, recheck, window=mover), (row.span[0], col.span[1])
    return CachedCall(statement, recheck), None


def _is_literal(node: Node) -> bool:
    return node.kind == "number" and isinstance(node.value[1], int)


def nested_call(builder: Builder, node: Node) -> Expr:
    """Emits a call that stands inside an expression, and returns its result."""
    result = emit_call(builder, _resolve(builder, node), node.span, None)[2]
    if result is None:
        raise Fault(Code.SYNTAX, f"`{node.value}` has no result", span=node.span, help="put it on a line of its own")
    return result


@lru_cache(maxsize=1024)
def _takes_view(call: str, operand: str | int) -> bool:
    """Whether any form of the call has a view as the operand of this name or position."""
    return any(
        isinstance(param.type, ViewType) and str(operand).lower() in (param.name.lower(), str(position))
        for overload in registry.overloads_named(call)
        for position, param in enumerate(overload.form.params)
    )


def _resolve(builder: Builder, node: Node) -> Match:
    overloads.check_name(node.value, builder.product, node.span)
    given: Sequence[Operand] = node.children
    for before, operand in zip(given, given[1:]):
        if before.name and not operand.name:
            way_out = "name this one too, or move it before the named ones"
            raise Fault(Code.SYNTAX, "a positional operand follows a named one", span=operand.span, help=way_out)
    arguments: list[Argument] = []
    for position, operand in enumerate(given):
        is_view = operand.node.kind == "index" and _takes_view(node.value, operand.name or position)
        try:
            expr = builder.expressions.view_operand(operand.node) if is_view else builder.expressions(operand.node)
            arguments.append(Argument(operand.name, expr, operand.span))
        except Undeclared as fault:
            if fault.span and fault.span[0] == operand.node.span[0]:
                overloads.suggest_declaration(fault, node, arguments, builder.product)
            raise
    return overloads.choose(node.value, arguments, builder.product, node.span)


def emit_call(
    builder: Builder, match: Match, span: Span, target: Expr | None
) -> tuple[CallStatement, DryRun | None, Expr | None]:
    """Returns the statement, its dry run if its operands vary, and its result."""
    overload = match.overload
    if builder.is_host:
        raise Fault(Code.SYNTAX, "the host makes no calls", span=span, help="start a kernel with `.launch` first")
    builder.first_call = builder.first_call or builder.line
    values = _converted(builder, match, span)
    gm_offset = ZERO
    if overload.relocatable:
        values[overload.relocatable], gm_offset = _split_offset(values[overload.relocatable])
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
        into = overload.meant.params[0] if overload.form.same_as else Param("result", overload.returns)
        values[into.name] = operands.convert(result, into, builder.product, span)
    elif result is not None:
        targets["result"] = _target(builder, result, overload.returns, span)
    if overload.form.same_as:
        values = meant_operands(overload, values)
    statement = CallStatement(overload.meant, builder.product, values, gm_offset, targets, builder.in_vector_function)
    statement.span, statement.spans = span, {name: argument.span for name, argument in match.arguments.items()}
    if overload.deprecated:
        message = f"this form of `{overload.name}` is deprecated"
        builder.report(Fault(Code.DEPRECATED, message, span=span, help=f"use {overload.deprecated}", severity=NOTE))
    return statement, emit_checked(builder, statement), result


def emit_checked(builder: Builder, statement: CallStatement) -> DryRun | None:
    """Checks a call's rules and appends it. Returns its dry run, if its operands vary."""
    builder.first_call = builder.first_call or builder.line
    dry_run = _dry_run_of(builder, statement)
    varies = any(not expr.runtime for expr in statement.varying.values())
    if not varies:
        dry_run()
    builder.emit(statement, dry_run if varies else None)
    return dry_run if varies else None


def _converted(builder: Builder, match: Match, span: Span) -> dict[str, Expr]:
    """Returns every operand in its parameter's type. Reports all that are wrong, not just the first."""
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
        loops = "loops" if count > 1 else "loop"
        message = f"this call needs the pass numbers of {count} enclosing `.for` {loops}"
        way_out = f"put it inside the loops, or give the numbers: index=[{', '.join('0' * count)}]"
        raise Fault(Code.CONSTRAINT, message, span=span, found=f"found {len(builder.loop_slots)}", help=way_out)
    return array_of([slot_reader("index", I64, slot + 1, False, span) for slot in builder.loop_slots[-count:]])


def _split_offset(operand: Expr) -> tuple[Expr, Expr]:
    """Returns a pointer or view moved to the start of its buffer, and the bytes by which it was moved."""

    def distance(value: Pointer | View) -> int:
        pointer = value.pointer if isinstance(value, View) else value
        return pointer.address - pointer.buffer.address if pointer.buffer else 0

    base, offset = parts(operand)
    start = apply(base.type, lambda value: value.plus_bytes(-distance(value)), base)
    if base.constant and not distance(base.value):
        return start, offset
    return start, remembered(apply(I64, operator.add, remembered(apply(I64, distance, base)), offset))


def _result(builder: Builder, returns: Any, target: Expr | None, span: Span) -> Expr | None:
    """Returns where the result of a call goes: to `target`, or else to a new slot or register."""
    if returns is None:
        if target:
            raise Fault(Code.NO_OVERLOAD, "this call has no result", span=span, help="remove the assignment")
        return None
    if isinstance(returns, RegisterType):
        if target and target.type != returns:
            raise Fault(Code.NO_OVERLOAD, f"the result is a {returns}", span=span, found=f"the target is {target.type}")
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
        raise Fault(Code.SYNTAX, "only a variable can be set", span=span, help="declare it with `.var`")
    slot, declared = variable.slot
    if isinstance(declared, (TileType, ViewType)):
        return Target(slot, lambda value: value, tracked=True)
    if isinstance(declared, PointerType) and isinstance(given, PointerType):
        given = declared
    converted = operands.assigned(Expr(given, lambda held: held[0]), "the variable", declared, builder.product, span)
    return Target(slot, lambda value: converted.evaluate([value]))


def _dry_run_of(builder: Builder, statement: CallStatement) -> DryRun:
    slots, rebinds = builder.slots, statement.overload.instruction.rebinds
    tracked = {name: target.slot for name, target in statement.targets.items() if target.tracked}
    tiles_in = None if tracked else statement.tiles_in
    passed = statement.passed if statement.varying and not (tracked or tiles_in) else None
    passed_on = None  # the tiles with which the call last broke no rule

    def dry_run() -> None:
        nonlocal passed_on
        if passed and passed.has(slots):
            return
        tiles = tiles_in(slots) if tiles_in else None
        if tiles is not None and tiles == passed_on:
            return
        try:
            call, warnings = statement.call(statement.known_values(slots))
        except Fault as fault:
            raise _located(builder, statement, fault) from None
        for warning in warnings:
            builder.report(_located(builder, statement, warning))
        passed_on = None if warnings else tiles
        if passed and not warnings:
            passed.add(slots)
        for name, slot in tracked.items():
            try:
                builder.track(slot, rebinds(call)[name] if rebinds else NotYetKnown)
            except NotYetKnown:
                builder.track(slot, NotYetKnown)

    return dry_run


def _located(builder: Builder, statement: CallStatement, fault: Fault) -> Fault:
    """Returns a copy of a cached fault that marks its operand in the current line."""
    span = statement.span_of(fault, builder.program.source.line(builder.line) if statement.written_as else "")
    return Fault(fault.code, fault.message, span=span, found=fault.found, help=fault.help, severity=fault.severity)
