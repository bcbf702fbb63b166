"""Lines, and whole loops, that differ from earlier ones only in their numbers share those ones' statements.

Once a few such texts have been assembled as usual, the numbers that have differed are replaced by names for slots, and
that template is assembled. Each further text then only adds its numbers to `Program.literals`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from asc_isa.dtypes import DType
from asc_isa.faults import Fault
from assembler.lowering.builder import Builder
from assembler.lowering.trial import assemble_on_trial, constants_check, finds_nothing, slot_symbol
from assembler.program import FIRST_FREE_SLOT, FIRST_LITERAL_SLOT, Assign, Assume, CallStatement, Loop, Statement
from assembler.support.findings import Report
from assembler.syntax.literals import PLACEHOLDER, literal_value, split_at_literals

if TYPE_CHECKING:
    from assembler.support.source import Origin

FEWEST_TEXTS = 4  # a kernel's own few lines of one shape are quicker with their numbers fixed
_MOST_TYPINGS = 16
_LONGEST_TEXT = 8192
_IN_EXACT_DATA = re.compile(rf"iota|random|{PLACEHOLDER}", re.IGNORECASE)  # where a float must stay a fraction

# Assembles a text of one statement or one loop, as if it began on the builder's line. Returns whether it is reusable.
TextAssembler = Callable[[Builder, str], bool]


class Template(NamedTuple):
    statements: list[Statement]
    line: int  # that a loop's statements are numbered from
    checks: list[Callable[[], Any]]
    uses_tiles: bool  # or other slots that the assembler keeps track of


class Shape:
    """The texts that are the same apart from their numbers, on one core."""

    def __init__(self, numbers: list[str], assemble: TextAssembler, origins: list[tuple[int, Origin]]) -> None:
        self.origins = origins  # the `.loc` lines of a loop, by their distance from its first
        self._first = numbers
        self._assemble = assemble
        self._texts = 1
        self._varying: list[int] = []
        self._fixed: Callable[[list[str]], Any] = len
        self._fixed_numbers: Any = None
        self._templates: dict[tuple[DType, ...], Template | None] = {}  # by the types of the varying numbers
        self._scratch: Report | None = None

    @property
    def is_frequent(self) -> bool:
        return self._texts >= FEWEST_TEXTS and bool(self._varying)

    def add(self, numbers: list[str]) -> None:
        """Takes the numbers of a further text that was assembled as usual."""
        self._texts += 1
        varying = sorted({*self._varying, *(at for at, each in enumerate(numbers) if each != self._first[at])})
        if varying != self._varying:
            self._varying, self._templates = varying, {}
            fixed = [at for at in range(len(numbers)) if at not in varying]
            self._fixed = itemgetter(*fixed) if fixed else len
            self._fixed_numbers = self._fixed(numbers)

    def check(self, builder: Builder, parts: list[str], number: int) -> tuple[Template, int] | None:
        """Takes a text as `split_at_literals` gives it. If it has nothing to report, returns its index of literals."""
        numbers, slots, program = parts[1::2], builder.slots, builder.program
        if self._fixed(numbers) != self._fixed_numbers:
            return None
        try:
            types, values = zip(*[literal_value(numbers[at]) for at in self._varying])
        except Fault:
            return None
        if FIRST_LITERAL_SLOT + len(values) > FIRST_FREE_SLOT:
            return None
        slots[FIRST_LITERAL_SLOT : FIRST_LITERAL_SLOT + len(values)] = values
        builder.line = number
        template = self._templates.get(types) or self._new_template(builder, parts, types)
        if template is None:
            return None
        if template.checks:
            before = program.line_count, program.pass_count, list(slots) if template.uses_tiles else ()
            scratch = self._scratch if self._scratch is not None else Report(program.source)
            is_silent = finds_nothing(builder, template.checks, scratch)
            self._scratch = None if scratch.faults else scratch
            if not is_silent:
                program.line_count, program.pass_count, slots[: len(before[2])] = before
                return None
        program.literals.append(values)
        return template, len(program.literals) - 1

    def _new_template(self, builder: Builder, parts: list[str], types: tuple[DType, ...]) -> Template | None:
        if types in self._templates or len(self._templates) == _MOST_TYPINGS:
            return None
        self._templates[types] = None
        parts, symbols = list(parts), {}
        for index, (at, type_) in enumerate(zip(self._varying, types)):
            name = parts[2 * at + 1] = f"{PLACEHOLDER}{index}"
            symbols[name] = slot_symbol(name, type_, FIRST_LITERAL_SLOT + index)
        text, first, verdicts = "".join(parts), builder.line, []
        lines = text.split("\n")
        if any(PLACEHOLDER in line and '"' in line for line in lines):
            return None
        trial = assemble_on_trial(builder, symbols, lambda: verdicts.append(self._assemble(builder, text)))
        if trial is None or verdicts != [True] or not all(map(_can_be_shared, trial.output.statements)):
            return None
        statements = trial.output.statements
        for statement in statements:
            statement.takes_literals, statement.written_as = True, lines[0]
            for body in (body for each in statement.walk() for body in each.bodies()):
                for inner, line in zip(body.statements, body.lines):
                    inner.written_as = lines[line - first]
        checks = [*constants_check(statements, builder.slots), *trial.dry_runs]
        template = self._templates[types] = Template(statements, first, checks, uses_tiles(builder, statements))
        return template


def uses_tiles(builder: Builder, statements: list[Statement]) -> bool:
    """Whether the statements read or set a slot from before them whose value the assembler keeps track of."""
    slots = {slot for each in statements for inner in each.walk() for slot in _slots_of(inner)}
    for loop in (each for each in statements if isinstance(each, Loop)):
        slots -= {slot for each in loop.walk() for slot in _slots_of(each) if slot >= loop.slot}
    return any(slot >= FIRST_FREE_SLOT and builder.slots[slot] is not None for slot in slots)


def _slots_of(statement: Statement) -> set[int]:
    slots = {slot for expr in statement.exprs() for slot in expr.uses}
    if isinstance(statement, CallStatement):
        return slots | {target.slot for target in statement.targets.values()}
    return slots | {statement.slot} if isinstance(statement, Assign) else slots


def _can_be_shared(statement: Statement) -> bool:
    if isinstance(statement, Assume):
        return statement.condition.runtime  # a constant one means something else
    return isinstance(statement, (CallStatement, Assign, Loop))


@lru_cache(maxsize=4)  # each core of a section asks for the same text in turn
def _split(text: str) -> tuple[tuple[str, ...], list[str]]:
    """Returns what stands between a text's numbers, and the whole of it as `split_at_literals` gives it."""
    parts = split_at_literals(text)
    return tuple(parts[::2]), parts


def note_text(builder: Builder, text: str, assemble: TextAssembler, origins: list[tuple[int, Origin]]) -> None:
    """Takes a line or a loop that has been assembled as usual, without a finding."""
    if len(text) > _LONGEST_TEXT:
        return
    (key, parts), cache = _split(text), builder.line_cache
    if shape := cache.shapes.get(key):
        shape.add(parts[1::2])
        if shape.is_frequent and not _IN_EXACT_DATA.search(text):
            cache.frequent_shapes[key] = shape
    elif len(parts) > 1:
        cache.shapes.keep(key, Shape(parts[1::2], assemble, origins))


def find_template(builder: Builder, text: str, number: int) -> tuple[Shape, Template, int] | None:
    """Returns the template that stands for this text, which it has checked, and the index of the text's literals."""
    shapes = builder.line_cache.frequent_shapes
    if not shapes or len(text) > _LONGEST_TEXT:
        return None
    key, parts = _split(text)
    shape = shapes.get(key)
    found = shape.check(builder, parts, number) if shape else None
    return (shape, *found) if shape and found else None
