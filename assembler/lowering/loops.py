"""Assembles a `.for` with all that it holds. Each line is resolved once, and checked again in every pass."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from asc_isa.dtypes import I32
from asc_isa.faults import Code, Fault, NotYetKnown
from asc_isa.products import ONLY_950
from assembler.lowering.builder import Builder, DryRuns
from assembler.lowering.declarations import declared_names
from assembler.lowering.statements import assemble_statement, is_declaration, parser_for, silence_names
from assembler.program import Assign, Branch, CallStatement, Loop, StatementList, VectorFunctionStart
from assembler.support.progress import report_progress
from assembler.syntax.lexer import NAME, Line
from assembler.values.c_operators import integer, truth
from assembler.values.expr import Expr, Slots, apply, constant
from assembler.values.scope import Scope, Silenced, Symbol

FAULTY = constant(I32, 1)  # a condition that was reported; it counts as true, so that its branch is checked

_TELLING_LINES = 100_000
_VECTOR_FUNCTION_START = VectorFunctionStart()  # one for all, so that a core binds it once


class Compound:
    """The lines of a `.for`, or of an `.if` or `.vf` inside one."""

    def __init__(self, header: Line) -> None:
        self.header = header
        self.lines: list[Line | Compound] = []
        self.otherwise: list[Line | Compound] | None = None


Item = Line | Compound | Callable[[], None]  # the last is what to do where a block ends


def assemble_loop(builder: Builder, compound: Compound) -> None:
    builder.attempt(partial(_loop, builder, compound), compound.header.number)


def _assemble_all(builder: Builder, items: Sequence[Item]) -> None:
    """The lines of one pass. An `.if` or `.vf` has no names of its own, so its lines join those that follow it."""
    pending = list(reversed(items))
    while pending:
        item = pending.pop()
        if isinstance(item, Line):
            assemble_statement(builder, item)
        elif not isinstance(item, Compound):
            item()
        elif item.header.directive == "for":
            assemble_loop(builder, item)
        elif item.header.directive == "vf":
            pending += [start_vector_function(builder, item.header), *reversed(item.lines)]
        elif (condition := condition_of(builder, item.header)).constant:
            if condition is FAULTY:
                pending += [partial(silence_names, builder, line) for line in _lines_in(item.otherwise or ())]
            pending += reversed(item.lines if condition.value else item.otherwise or [])
        else:
            builder.attempt(partial(_branch, builder, item, condition, pending), item.header.number)


class _LazyBody(DryRuns):
    """Lines that no pass reaches are never resolved, just as the branch that an `.if` does not choose.

    Those that a later pass reaches first see the names as they were at their own place in the text.
    """

    def __init__(
        self, builder: Builder, lines: Sequence[Item], block: StatementList, scope: Scope, **state: Any
    ) -> None:
        super().__init__()
        self._builder, self._block = builder, block
        self._lines: Sequence[Item] | None = lines
        self._state = {
            "scope": scope.as_it_is(),
            "loop_slots": builder.loop_slots,
            "in_vector_function": builder.in_vector_function,
            "section": object(),
            **state,
        }

    def dry_run(self) -> None:
        builder = self._builder
        if self._lines is not None:
            lines, self._lines = self._lines, None
            with builder.inside(output=self._block, dry_runs=self, **self._state):
                _assemble_all(builder, lines)
            return
        builder.program.line_count += len(self._block.statements)
        for dry_run, line in self.by_line:
            builder.attempt(dry_run, line)


def _value_now(builder: Builder, expr: Expr) -> Any:
    """Of a range or a condition, which decides what there is to assemble."""
    try:
        return expr.evaluate(builder.slots)
    except NotYetKnown:
        if builder.program.report.errors:  # one of those may be why
            raise Silenced from None
        found, way_out = "it uses a tile or a view that a variable has set", "use `.const` names and loop counters here"
        raise Fault(Code.SYNTAX, "this must be known when assembling", found=found, help=way_out) from None


def _passes(builder: Builder, header: Line) -> Expr:
    parser = parser_for(builder, header)
    usage = "write `.for i in 0..N`, or `.for i in 0..N step S`"
    parser.name("the name of the counter")
    if not parser.accept_word("in"):
        raise parser.unexpected("`in`", usage)
    nodes = [parser.expression()]
    parser.expect("..", usage)
    nodes.append(parser.expression())
    if parser.accept_word("step"):
        nodes.append(parser.expression())
    parser.end(usage)
    bounds = [integer(builder.expressions.known(node, "the range of a loop"), node.span) for node in nodes]
    builder.note_position()

    def passes(start: int, stop: int, step: int = 1) -> range:
        if not step:
            raise Fault(Code.RANGE, "the step of a loop cannot be 0", span=nodes[2].span)
        if (stop - start) // step > min(builder.limits.lines, sys.maxsize - 1):
            raise builder.limits.exceeded("lines", f"the loop has {(stop - start) // step:,} passes")
        return range(start, stop, step)

    return apply(None, passes, *bounds)


def _loop(builder: Builder, compound: Compound) -> None:
    slots, program, name = (
        builder.slots,
        builder.program,
        compound.header.tokens[min(2, len(compound.header.tokens) - 1)],
    )
    scope = Scope(builder.scope, is_of_loop=True)
    try:
        passes = _passes(builder, compound.header)
    except (Fault, Silenced):
        scope.symbols[name.text] = Symbol(builder.line, None)  # the lines that do not use it can still be checked
        _LazyBody(builder, compound.lines, StatementList(), scope).dry_run()
        raise
    slot = builder.new_slot()
    builder.new_slot()
    with builder.inside(scope=scope, dry_runs=DryRuns()):
        builder.declare_slot(name._replace(kind=NAME), I32, slot, False)
    loop = Loop(slot, passes)
    body = _LazyBody(builder, compound.lines, loop.body, scope, loop_slots=(*builder.loop_slots, slot))
    enclosing = builder.dry_runs

    captured_slots: list[int] = []
    counted: dict[tuple[Any, ...], tuple[int, int]] = {}  # its lines and passes, by the values of those slots

    def dry_run() -> None:
        """An inner loop that sees the same values as in an earlier pass needs no second look."""
        key, lines, passes_before = (
            tuple([slots[each] for each in captured_slots]),
            program.line_count,
            program.pass_count,
        )
        if key in counted:
            program.line_count += counted[key][0]
            program.pass_count += counted[key][1]
            return
        dry_run_passes()
        if enclosing is not None and body.checks_passes and not _sets_outer_tile(loop, slots):
            if captured_slots != (now := loop.captured_slots()):  # a branch was resolved
                captured_slots[:] = now
                counted.clear()
            key = tuple([slots[each] for each in captured_slots])
            counted[key] = program.line_count - lines, program.pass_count - passes_before

    def dry_run_passes() -> None:
        counters = _value_now(builder, passes)
        at_start = program.line_count
        for number, counter in enumerate(counters):
            before, passes_before = program.line_count, program.pass_count
            slots[slot], slots[slot + 1] = counter, number
            body.dry_run()
            program.line_count += 1
            program.pass_count += 1
            to_come = (len(counters) - number - 1) * (program.line_count - before)
            so_far = program.line_count - at_start
            is_telling = not number or so_far > _TELLING_LINES  # passes may differ, so a few say little
            estimate = at_start + (so_far * len(counters) // (number + 1) if is_telling else so_far)
            if estimate > builder.limits.lines:
                found = f"this loop brings them to about {estimate:,}"
                program.line_count = at_start
                body.checks_passes = False
                raise TooManyLines(builder.limits.exceeded("lines", found), compound.header.number)
            if so_far > _TELLING_LINES:
                report_progress("checking a loop", number, len(counters))
            if not body.checks_passes:
                program.line_count += to_come
                program.pass_count += (len(counters) - number - 1) * (program.pass_count - passes_before)
                break
        if enclosing is not None:
            enclosing.checks_passes |= body.checks_passes

    builder.line = compound.header.number
    builder.emit(loop, dry_run, checks=not passes.constant)


def _sets_outer_tile(loop: Loop, slots: Slots) -> bool:
    """Or any other outer slot that the assembler follows."""
    changed = [statement.slot for statement in loop.walk() if isinstance(statement, Assign)]
    changed += [t.slot for each in loop.walk() if isinstance(each, CallStatement) for t in each.targets.values()]
    return any(slot < loop.slot and slots[slot] is not None for slot in changed)


def is_reusable(builder: Builder, compound: Compound, loop: Loop) -> bool:
    """Whether the same lines further down would assemble to the same statements, and pass the same checks."""
    for line in _lines_in(compound.lines):
        if line.directive in ("if", "vf") or (is_declaration(builder, line) and line.directive not in ("const", "var")):
            return False
    return all(builder.slots[slot] is None for slot in loop.captured_slots())


class TooManyLines(Exception):
    """Ends the checking of every enclosing loop too."""

    def __init__(self, fault: Fault, line: int) -> None:
        self.fault = fault
        self.line = line


def condition_of(builder: Builder, header: Line) -> Expr:
    condition = FAULTY

    def work() -> None:
        nonlocal condition
        parser = parser_for(builder, header)
        node = parser.expression()
        parser.end()
        known = truth(builder.expressions.known(node, "the condition of an `.if`"), node.span)
        _value_now(builder, known)
        builder.note_position()
        condition = known

    builder.attempt(work, header.number)
    return condition


def _lines_in(items: Iterable[Item]) -> Iterator[Line]:
    for item in items:
        if isinstance(item, Compound):
            yield from _lines_in([item.header, *item.lines, *(item.otherwise or ())])
        elif isinstance(item, Line):
            yield item


def _declares_for(builder: Builder, compound: Compound, later: Iterable[Item]) -> bool:
    names = {name for line in _lines_in([compound]) if is_declaration(builder, line) for name in declared_names(line)}
    return bool(names) and any(token.text in names for line in _lines_in(later) for token in line.tokens)


def _branch(builder: Builder, compound: Compound, condition: Expr, pending: list[Item]) -> None:
    """If the rest of the pass uses a name that a branch declares, each branch takes its own copy of that rest."""
    rest: list[Item] = []
    if _declares_for(builder, compound, pending):
        rest = [partial(setattr, builder, "section", builder.section), *reversed(pending)]
        pending.clear()
    branch = Branch(condition)
    then = _LazyBody(builder, [*compound.lines, *rest], branch.then, builder.scope)
    otherwise = _LazyBody(builder, [*(compound.otherwise or ()), *rest], branch.otherwise, builder.scope)

    def dry_run() -> None:
        (then if _value_now(builder, condition) else otherwise).dry_run()

    builder.emit(branch, dry_run)


def start_vector_function(builder: Builder, header: Line) -> Callable[[], None]:
    """Returns what ends it."""
    before = builder.in_vector_function, builder.section

    def work() -> None:
        parser_for(builder, header).end()
        if builder.product not in ONLY_950:
            raise Fault(Code.UNSUPPORTED_PRODUCT, f"only the 950 has vector functions, not {builder.product}")
        if builder.in_vector_function:
            raise Fault(Code.SYNTAX, "one `.vf` cannot hold another", help="close the first with `.end`")
        builder.emit(_VECTOR_FUNCTION_START)

    def end() -> None:
        builder.in_vector_function, builder.section = before

    builder.attempt(work, header.number)
    builder.in_vector_function, builder.section = True, object()
    return end
