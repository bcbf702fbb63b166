"""Gives the machine a core's calls without their text: a variant is assembled once, with variables for numbers."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from operator import mul
from typing import Any, NamedTuple

from asc_isa.dtypes import U64, DType
from asc_isa.params import TableType
from asc_isa.values import Elements, Scalar, Table
from ascsim.recording.lines.numbers import HOLE_TYPES, Sum
from ascsim.recording.lines.tables import Tables
from ascsim.recording.lines.templates import END, VF, Local, Piece, Text
from ascsim.recording.spelling.holes import ALL_BITS, Hole
from ascsim.recording.spelling.variants import Variant, Variants
from assembler.program import Statement, StatementList
from assembler.reader import Assembler
from assembler.support.caches import BoundedCache
from assembler.syntax.lexer import NAME, Token
from assembler.values.expr import constant
from interpreter.chip.core import Core, Frame
from interpreter.plans.effects import Action
from interpreter.run.binding import ENTERED
from interpreter.run.scheduler import Machine

_MOST_KEPT, _LONGEST_KEPT = 256, 256  # batches of a core, and calls in each


class BrokenRule(Exception):
    """The lines of this variant, or the declarations that they need, do not assemble."""

    def __init__(self, variant: int | None) -> None:
        self.variant = variant


class _Input(NamedTuple):
    """A variable, and the number that it gets before each call."""

    slot: int
    hole: Hole
    float_type: DType | None


class _Lines(Statement):
    """A variant that is anything but one statement with constant operands. Its shift is where its numbers are."""

    def __init__(self, body: StatementList, inputs: Sequence[_Input]) -> None:
        self.body = body
        self.inputs = inputs


class UnitStatements:
    """The statements of a launch's cores of one kind. All are assembled as the first core's, and shared."""

    def __init__(self, assembler: Assembler, heading: str, variants: Variants) -> None:
        self.variants = variants
        self.declarations = StatementList()  # every core runs them before the calls that need them
        self.lines: dict[int, int] = {}  # by variant
        self.takes_numbers: dict[int, bool] = {}
        self.sites: dict[int, int | None] = {}  # by line
        # The variants of each vector function that has run, or None if some are not known.
        self.functions_run: set[bytes] | None = set()
        self._assembler = assembler
        self._heading = heading
        self._declared: set[Local] = set()
        self._tables_declared = 0
        self._variables: dict[str, int] = {}  # their slots
        self._statements: dict[int, Statement] = {}
        assembler.feed(heading)
        (self.builder,) = assembler.builders

    def _assemble(self, text: str, output: StatementList, variant: int | None) -> None:
        if self._assembler.builders != [self.builder]:
            self._assembler.feed(self._heading)
        self.builder.output = output
        self.builder.clear_line_caches()  # so that no line gets a shift
        self._assembler.feed(text)
        if self._assembler.program.report.errors:
            raise BrokenRule(variant)

    def declare(self, local: Local, variant: int | None = None) -> None:
        if local not in self._declared:
            self._declared.add(local)
            self._assemble(str(local), self.declarations, variant)

    def declare_tables(self, tables: Tables) -> None:
        """Those that it does not have yet. They go on growing, so no line can declare them."""
        for table in islice(tables.values(), self._tables_declared, None):
            whole = Elements(Table(table), 0, sys.maxsize)
            self.builder.declare_value(Token(NAME, table.name, 0, 0), constant(TableType(table.dtype), whole))
        self._tables_declared = len(tables)

    def statement_of(self, number: int) -> Statement:
        if number not in self._statements:
            variant, body, inputs = self.variants[number], StatementList(), list[_Input]()
            for piece in variant.lines.live:
                for local in piece.uses:
                    self.declare(local, number)
            if text := "\n".join([self._text(piece, variant, inputs) for piece in variant.lines.live]):
                is_inside = variant.in_vector_function and not variant.opens_function
                text = f"{VF}\n{text}\n{END}" if is_inside else f"{VF}\n{END}" if variant.opens_function else text
                self._assemble(text, body, number)
                if is_inside:
                    del body.statements[0], body.lines[0], body.extra_offsets[0]
            is_plain = len(body.statements) == 1 and not inputs
            self._statements[number] = body.statements[0] if is_plain else _Lines(body, inputs)
            self.lines[number] = body.lines[0] if body.lines else 0
            self.sites.update(dict.fromkeys(body.lines, variant.site))
            sites = (self.variants.texts[each].site for each in variant.lines.texts)
            self.sites.update(enumerate(sites, self.lines[number]))
            self.takes_numbers[number] = bool(inputs)
        return self._statements[number]

    def walk(self, number: int) -> Iterator[Statement]:
        """Yields the statements of a variant, with those inside its loops."""
        statement = self.statement_of(number)
        for each in statement.body.statements if isinstance(statement, _Lines) else [statement]:
            yield from each.walk()

    def slots_of_address_registers(self) -> set[int]:
        """Returns those that live no longer than a vector function."""
        symbols = [self.builder.scope.find(local.name) for local in self._declared if local.in_vector_function]
        values = [symbol.read((0, 0)) for symbol in symbols if symbol and symbol.read]
        return {value.slot[0] for value in values if value.slot}

    def names_of_local_registers(self) -> set[str]:
        return {local.name for local in self._declared if local.in_vector_function}

    def _text(self, piece: Piece, variant: Variant, inputs: list[_Input]) -> str:
        """Adds the variables that it has to `inputs`."""
        text, sums = Text(piece.template), list[Sum]()
        fixed: Any = variant.fixed
        for kind, hole in zip(text.holes, piece.numbers):
            if not isinstance(hole, Hole):
                sums.append((hole, ()))
            elif fixed[hole.at] is not None:
                sums.append((hole.filled(fixed), ()))
            else:
                dtype = HOLE_TYPES[kind]
                name = f"__{dtype}_{len(inputs)}"
                if hole.mask == ALL_BITS and (dtype is U64 or dtype.is_float):
                    hole = hole._replace(mask=U64.high)
                inputs.append(_Input(self._variable(name, dtype), hole, dtype if dtype.is_float else None))
                sums.append((0, ((1, name),)))
        return text.filled(sums)

    def _variable(self, name: str, dtype: DType) -> int:
        if name not in self._variables:
            self._variables[name] = self.builder.new_slot()
            self.builder.declare_slot(Token(NAME, name, 0, 0), dtype, self._variables[name], True)
        return self._variables[name]


class CoreStatements(dict[int, Statement]):
    """By variant, those that one core has come to."""

    def __init__(self, machine: Machine, core: Core, unit: UnitStatements) -> None:
        super().__init__()
        self.numbers = array("q")  # of the calls that it is issuing
        self._machine = machine
        self._core = core
        self._unit = unit
        self._bodies = BoundedCache[bytes, StatementList](_MOST_KEPT)
        self._declarations_run = 0

    def issue(self, calls: array[int]) -> Frame:
        """Lets the core go on with these calls, whose numbers are in `numbers`. Returns their frame."""
        core, unit = self._core, self._unit
        frame = Frame(self._bodies.get(calls.tobytes()) or self._body(calls))
        core.frames.append(frame)
        if self._declarations_run < len(unit.declarations.statements):
            core.slots += [None] * (len(unit.builder.slots) - len(core.slots))
            core.frames.append(Frame(unit.declarations))
            core.frames[-1].at, self._declarations_run = self._declarations_run, len(unit.declarations.statements)
        return frame

    def _body(self, calls: array[int]) -> StatementList:
        unit, body = self._unit, StatementList()
        body.statements = list(map(self.__getitem__, calls))
        body.lines.extend(map(unit.lines.__getitem__, calls))
        firsts = accumulate(map(unit.variants.widths.__getitem__, calls), initial=0)
        body.extra_offsets.extend(map(mul, firsts, map(unit.takes_numbers.__getitem__, calls)))
        self._core.slots += [None] * (len(unit.builder.slots) - len(self._core.slots))
        if len(calls) <= _LONGEST_KEPT:  # a core that waits for values mostly repeats a few short batches
            self._bodies.keep(calls.tobytes(), body)
        return body

    def __missing__(self, variant: int) -> Statement:
        statement = self[variant] = self._unit.statement_of(variant)
        if isinstance(statement, _Lines):
            actions = self._core.actions

            def first_run(line: int, first: int) -> Any:
                """A call is bound under the settings that the earlier calls leave."""
                action = actions[statement] = self._action(statement)
                return action(line, first)

            actions[statement] = first_run
        return statement

    def _action(self, lines: _Lines) -> Action:
        core, slots, numbers = self._core, self._core.slots, self.numbers
        inputs = [(slot, *hole, float_type) for slot, hole, float_type in lines.inputs]
        if not lines.body.statements:
            return lambda line, first: None

        def enter(line: int, shift: int) -> Any:
            core.frames.append(Frame(lines.body))
            return ENTERED

        run = self._machine.bind(core, lines.body.statements[0]) if len(lines.body.statements) == 1 else enter

        def action(line: int, first: int) -> Any:
            for slot, at, further, unit, low, mask, float_type in inputs:  # as `Hole.filled`, without a call for each
                value = ((numbers[first + at] + further) // unit - low & mask) + low
                slots[slot] = tuple.__new__(Scalar, (float_type, value)) if float_type else value
            return run(line, 0)

        return action
