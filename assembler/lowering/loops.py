"""Assembles a `.for` with all that it holds. Each line is resolved once, and checked again in every pass."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from asc_isa.dtypes import I32
from asc_isa.faults import Code, Fault, NotYetKnown
from asc_isa.products import ONLY_950
from assembler.lowering.builder import Builder, DryRuns, TooManyLines
from assembler.lowering.checked_loop import CheckedLoop, passes_like_the_first
from assembler.lowering.declarations import declared_names
from assembler.lowering.statements import assemble_statement, is_declaration, parser_for, silence_names
from assembler.program import (
    FIRST_FREE_SLOT,
    Branch,
    Loop,
    StatementList,
    VectorFunctionStart,
)
from assembler.support.progress import report_progress
from assembler.syntax.lexer import NAME, Lexer, Line
from assembler.values.c_operators import integer, truth
from assembler.values.expr import Expr, apply, constant
from assembler.values.scope import Scope, Silenced, Symbol

FAULTY = constant(I32, 1)  # a condition that was reported; it counts as true, so that its branch is checked

_LINES_TO_JUDGE_BY = 100_000  # after so many, the passes so far are taken as typical of a loop
_LINES_BETWEEN_REPORTS = 1000
_FEW_PASSES = 8
_VECTOR_FUNCTION_START = VectorFunctionStart()  # one for all, so that a core binds it once


class Compound:
    """The collected lines of a `.for`, or of an `.if` or `.vf` inside one."""

    def __init__(self, header: Line) -> None:
        self.header = header
        self.lines: list[Line | Compound] = []
        self.otherwise: list[Line | Compound] | None = None


Item = Line | Compound | Callable[[], None]  # a function is called when its turn comes, as at the end of a `.vf`


def assemble_text(builder: Builder, text: str) -> bool:
    """Assembles one statement or one loop, from the builder's line on. Returns whether a loop `is_reusable`."""
    lexer, enclosing = Lexer(builder.limits), [Compound(Line(0, []))]
    for number, each in enumerate(text.split("\n"), builder.line):
        for line in lexer.feed(number, each):
            if line.directive == "end":
                closed = enclosing.pop()
                enclosing[-1].lines.append(closed)
            elif line.directive == "for":
                enclosing.append(Compound(line))
            elif line.directive != "loc":
                enclosing[-1].lines.append(line)
    (item,) = enclosing[0].lines
    _assemble_all(builder, [item])
    if isinstance(item, Line):
        return True
    made = builder.output.statements
    return len(made) == 1 and isinstance(made[0], Loop) and is_reusable(builder, item, made[0])


def assemble_loop(builder: Builder, compound: Compound) -> None:
    builder.attempt(partial(_loop, builder, compound), compound.header.number)


def _assemble_all(builder: Builder, items: Sequence[Item]) -> None:
    """Assembles the lines of one pass. An `.if` or `.vf` has no scope, so its lines join those that follow it."""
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
    """The body of a loop or a branch, which is assembled when a pass first reaches it, and dry-run after that.

    So lines that no pass reaches are never resolved. The others see the names as they were at their place in the text.
    """

    def __init__(
        self, builder: Builder, lines: Sequence[Item], output: StatementList, scope: Scope, **state: Any
    ) -> None:
        super().__init__()
        self._builder, self._output = builder, output
        self._lines: Sequence[Item] | None = lines
        self._state = {
            "scope": scope.snapshot(),
            "loop_slots": builder.loop_slots,
            "in_vector_function": builder.in_vector_function,
            "section": object(),
            **state,
        }

    def dry_run(self) -> None:
        builder = self._builder
        if self._lines is not None:
            lines, self._lines = self._lines, None
            with builder.inside(output=self._output, dry_runs=self, **self._state):
                _assemble_all(builder, lines)
            return
        builder.program.line_count += len(self._output.statements)
        for dry_run, line in self.by_line:
            builder.attempt(dry_run, line)


def _value_now(builder: Builder, expr: Expr) -> Any:
    """Returns the value of a range or a condition in the current pass. It must not depend on a variable."""
    try:
        return expr.evaluate(builder.slots)
    except NotYetKnown:
        if builder.program.report.errors:  # one of those may be why
            raise Silenced from None
        found, way_out = "it uses a tile or a view that a variable has set", "use `.const` names and loop counters here"
        raise Fault(Code.SYNTAX, "this must be known when assembling", found=found, help=way_out) from None


def _passes(builder: Builder, header: Line) -> Expr:
    """Parses a `.for` line. Returns an expression that gives the `range` of its counter."""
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

    memo = CheckedLoop(loop)

    def dry_run() -> None:
        """Checks every pass, unless this is an inner loop that was checked before with the same values from outside."""
        lines, passes_before = program.line_count, program.pass_count
        counters = _value_now(builder, passes)
        if known := memo.counts(counters, slots):
            if memo.has_unchecked_calls and counters:
                slots[slot], slots[slot + 1] = counters[0], 0
                body.dry_run()
            program.line_count, program.pass_count = lines + known[0], passes_before + known[1]
            return
        dry_run_passes(counters)
        if enclosing is not None and body.checks_passes:
            memo.look_again(builder.emitted, slots)
            memo.keep(counters, slots, program.line_count - lines, program.pass_count - passes_before)

    def dry_run_passes(counters: range) -> None:
        at_start, judge_at, report_at = program.line_count, -1, _LINES_TO_JUDGE_BY
        for number, counter in enumerate(counters):
            before, passes_before = program.line_count, program.pass_count
            slots[slot] = counter
            slots[slot + 1] = number
            body.dry_run()
            program.line_count += 1
            program.pass_count += 1
            if program.line_count <= judge_at and body.checks_passes:
                continue
            to_come = (len(counters) - number - 1) * (program.line_count - before)
            so_far = program.line_count - at_start
            can_judge = not number or so_far > _LINES_TO_JUDGE_BY  # a few uneven passes would mislead
            estimate = at_start + (so_far * len(counters) // (number + 1) if can_judge else so_far)
            if estimate > builder.limits.lines:
                found = f"this loop brings them to about {estimate:,}"
                program.line_count = at_start
                body.checks_passes = False
                raise TooManyLines(builder.limits.exceeded("lines", found), compound.header.number)
            if so_far > report_at:
                report_at = so_far + _LINES_BETWEEN_REPORTS
                report_progress("checking a loop", number, len(counters))
            may_skip = not number and len(counters) > _FEW_PASSES
            if not body.checks_passes or (may_skip and passes_like_the_first(loop, counters, slots)):
                program.line_count += to_come
                program.pass_count += (len(counters) - number - 1) * (program.pass_count - passes_before)
                break
            judge_at = min(at_start + report_at, builder.limits.lines)
        if enclosing is not None and body.checks_passes:
            enclosing.checks_passes = True

    builder.line = compound.header.number
    builder.emit(loop, dry_run, checks=not passes.constant)


def is_reusable(builder: Builder, compound: Compound, loop: Loop) -> bool:
    """Whether the same lines further down would assemble to the same statements, and pass the same checks."""
    for line in _lines_in(compound.lines):
        if line.directive in ("if", "vf") or (is_declaration(builder, line) and line.directive not in ("const", "var")):
            return False
    return all(slot < FIRST_FREE_SLOT or builder.slots[slot] is None for slot in loop.captured_slots())


def condition_of(builder: Builder, header: Line) -> Expr:
    """Returns the condition of an `.if` line, or `FAULTY` once its error is reported."""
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
    """Returns whether the compound declares a name that the later lines use."""
    names = {name for line in _lines_in([compound]) if is_declaration(builder, line) for name in declared_names(line)}
    return bool(names) and any(token.text in names for line in _lines_in(later) for token in line.tokens)


def _branch(builder: Builder, compound: Compound, condition: Expr, pending: list[Item]) -> None:
    """Emits an `.if` that differs from pass to pass. `pending` has the rest of the pass, last line first.

    If that rest uses a name that a branch declares, each branch takes its own copy of it.
    """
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
    """Assembles a `.vf` line. Returns the function to call at its `.end`."""
    before = builder.in_vector_function, builder.section

    def work() -> None:
        if header.fault or header.divisor or len(header.tokens) > 3:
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
