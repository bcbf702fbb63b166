"""Assembles lines with some of their numbers taken from slots, so that other lines or cores can share the statements.

Such a trial reports nothing. Where it would, the line is assembled as it is written, and that words the finding.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from asc_isa.faults import NOTE, Fault, NotYetKnown
from assembler.lowering.builder import Builder, DryRun, DryRuns, TooManyLines, slot_reader
from assembler.program import FIRST_FREE_SLOT, CallStatement, Statement, StatementList
from assembler.support.findings import Report
from assembler.values.expr import Expr, Slots, is_sum_of_slots
from assembler.values.scope import Scope, Silenced, Symbol


class Trial(NamedTuple):
    output: StatementList
    dry_runs: list[DryRun]


def slot_symbol(name: str, type_: Any, slot: int) -> Symbol:
    return Symbol(0, lambda span: slot_reader(name, type_, slot, False, span), meaning=(slot, type_))


def assemble_on_trial(builder: Builder, symbols: dict[str, Symbol], work: Callable[[], Any]) -> Trial | None:
    """Does the work with these further names, and leaves the builder as it was. Returns None if it finds anything."""
    program, scope = builder.program, Scope(builder.scope, is_of_loop=True)
    scope.symbols.update(symbols)
    output, dry_runs, held = StatementList(), DryRuns(), list(builder.slots)
    counts = program.line_count, program.pass_count
    with builder.inside(scope=scope, output=output, dry_runs=dry_runs):
        is_silent = finds_nothing(builder, [work], Report(program.source))
    program.line_count, program.pass_count = counts
    builder.slots[: len(held)] = held
    return Trial(output, [dry_run for dry_run, _ in dry_runs.by_line]) if is_silent and output.statements else None


def finds_nothing(builder: Builder, checks: list[Callable[[], Any]], scratch: Report) -> bool:
    """Runs the checks, with their findings going to an empty report. Notes that were made before do not count."""
    program, line = builder.program, builder.line
    report, program.report = program.report, scratch
    try:
        for check in checks:
            check()
    except (Fault, Silenced, TooManyLines, RecursionError):
        return False
    finally:
        program.report, builder.line = report, line
    if not scratch.faults:
        return True
    return all(each.severity == NOTE and report.has_note(each.message, each.code) for each in scratch.findings)


def constants_check(statements: list[Statement], slots: Slots) -> list[Callable[[], None]]:
    """Returns a check of what would be constant as written and has no dry run, such as an offset into global memory."""
    exprs: list[Expr] = []
    for statement in (inner for each in statements for inner in each.walk()):
        exprs += [statement.gm_offset] if isinstance(statement, CallStatement) else statement.exprs()
    chosen = [expr for expr in exprs if expr.uses and max(expr.uses) < FIRST_FREE_SLOT and not is_sum_of_slots(expr)]

    def check() -> None:
        for expr in chosen:
            try:
                expr.evaluate(slots)
            except NotYetKnown:
                continue

    return [check] if chosen else []
