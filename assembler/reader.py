"""Reads a trace a line at a time, and sends each statement to the builders of the cores that it is for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice

from asc_isa.faults import Code, Fault
from asc_isa.products import Product, product_named
from assembler.lowering import loops
from assembler.lowering.builder import Builder, Options, TooManyLines
from assembler.lowering.launches import Launches
from assembler.lowering.line_reuse import BlockStart, reuse_block, reuse_line, reuse_lines, reuse_loop_template
from assembler.lowering.loops import Compound
from assembler.lowering.statements import assemble_statement, is_declaration, silence_names
from assembler.lowering.templates import note_text, uses_tiles
from assembler.program import Assign, CallStatement, Loop, Program, VectorFunctionStart
from assembler.support.progress import report_progress
from assembler.support.source import Origin, Source, TraceText
from assembler.syntax.headers import LaterFormat, check_version, directive_parser, origin_of, product_name
from assembler.syntax.lexer import Lexer, Line

COMPOUNDS = ("for", "if", "vf")  # the directives that an `.end` closes
SECTIONS = ("core", "launch", "host", "product", "ascsim")  # those that cannot stand inside a loop
_WITH_TEMPLATES = (None, "assume", "load", "store")  # None is a call or an assignment
_IN_PLAIN_BLOCK = (CallStatement, Assign, Loop, VectorFunctionStart)
_IF = re.compile(r"\bif\b", re.IGNORECASE)
_LINES_BETWEEN_REPORTS = 1000


class _OpenCompound:
    """An `.if` or `.vf` outside every loop. Its lines are assembled as they come."""

    def __init__(self, header: Line, before: list[Builder], endings: list[Callable[[], None]]) -> None:
        self.header = header
        self.before = before  # the builders that were active
        self.endings = endings  # called at its `.end`
        self.start: BlockStart | None = None  # of a `.vf` on one core
        self.has_else = False
        self.misled: list[Builder] = []  # the builders for which the condition is faulty


class Assembler:
    """`program` grows with each `feed`; its findings are in `program.report`."""

    launches_class = Launches

    def __init__(self, name: str, product: Product, options: Options, mixed: frozenset[int] = frozenset()) -> None:
        self.program = Program(Source(name), product)
        self.launches = self.launches_class(self.program, options, mixed)
        self.named_product: Product | None = None  # by a `.product` line
        self.product_line = 0
        self.product_fault: Fault | None = None
        self.may_switch = False  # whether the caller starts again if `.product` names another one
        self.lines_at_least: Callable[[int], int] | None = None  # see `LineCount.at_least`
        self.gave_up = False  # later lines are ignored: a limit was passed, or they cannot be understood
        self._limits = options.limits
        self._lexer = Lexer(options.limits)
        self._active = [self.launches.outer]
        self._text_size = 0  # 0 while the trace is still being written, as by a recorder
        self._piece_start = 0  # the lines before the latest piece
        self._open: list[_OpenCompound] = []
        self._collecting: list[Compound] = []  # an open `.for`, and what is open inside it
        self._origins: dict[str, Origin] = {}  # by the text of the `.loc` line
        self._directives: dict[str, Origin | None] = {}  # those, and the lines below
        self._lexed_lines: dict[str, Line] = {}  # `.for`, `.vf` and `.end` lines, which recur, by their text

    @property
    def builders(self) -> list[Builder]:
        """The builders that the next line goes to."""
        return self._active

    def feed_text(self, text: TraceText) -> None:
        """Takes a whole trace, piece by piece, and reports the progress."""
        self._text_size, done = text.size, 0
        for piece in text.pieces():
            self.feed(piece, done)
            done += len(piece)
            report_progress("assembling", done, text.size)
            if self.gave_up:
                break

    def feed(self, text: str, done: int = 0) -> None:
        """Takes one or more whole lines, which follow `done` characters of the trace."""
        source, report_at = self.program.source, self.program.line_count + _LINES_BETWEEN_REPORTS
        number = self._piece_start = source.line_count
        piece = source.add(text)
        lines = iter(piece)
        while not self.gave_up:
            number, line = self._take_known_lines(piece, lines, number)
            if line is not None:
                self._feed_line(number, line)
            self._stop_at_limits(number)
            if line is None:
                break
            if self._text_size and self.program.line_count >= report_at:  # a short text for many cores is much work too
                report_at = self.program.line_count + _LINES_BETWEEN_REPORTS
                fed = len(text) * (number - self._piece_start) // len(piece)
                report_progress("assembling", done + fed, self._text_size)

    def _take_known_lines(self, piece: list[str], lines: Iterator[str], number: int) -> tuple[int, str | None]:
        """Appends the lines after line `number` for as long as the line cache has them.

        Returns the number and the text of the first line that it lacks. The text is None at the end of the piece.
        """
        if len(self._active) != 1 or not self._lexer.idle or self._collecting:
            return number + 1, next(lines, None)
        while True:
            number, line = reuse_lines(self._active[0], lines, number, self._directives)
            length = reuse_block(self._active[0], piece, number - self._piece_start - 1, number) if line else 0
            if not length:
                return number, line
            number += len(list(islice(lines, length - 1)))

    def _stop_at_limits(self, number: int) -> None:
        program, limits = self.program, self._limits
        if self.gave_up:
            return
        if program.report.errors > limits.errors:
            program.report.add(limits.exceeded("errors", f"lines after {number} are not checked"), 0)
        elif self._text_size and program.line_count > limits.lines:
            program.report.add(limits.exceeded("lines", f"found at least {program.line_count:,}"), 0)
        elif not program.ran_out_of_memory:
            return
        self.gave_up = True

    def _assemble_loop(self, builder: Builder, compound: Compound, texts: tuple[str, ...]) -> None:
        """Assembles a loop with these lines, and caches it if the same text would assemble the same again."""
        start = BlockStart(builder, compound.header.number)
        if texts and reuse_loop_template(builder, "\n".join(texts), start.line):
            return builder.line_cache.add_block_length(texts[0], len(texts))
        loops.assemble_loop(builder, compound)
        made = start.statements()
        is_loop = len(made) == 1 and isinstance(loop := made[0], Loop) and loops.is_reusable(builder, compound, loop)
        if texts and is_loop and (block := start.cache(texts, self._origins)):
            note_text(builder, "\n".join(texts), loops.assemble_text, block.origins)

    def _cache_vector_function(self, start: BlockStart, last: int) -> None:
        if start.has_declared:
            return
        texts, made = self._texts_of_block(start.line, last), start.statements()
        has_only_calls = all(isinstance(inner, _IN_PLAIN_BLOCK) for each in made for inner in each.walk())
        if texts and has_only_calls and not any(map(_IF.search, texts)) and not uses_tiles(start.builder, made):
            start.cache(texts, self._origins)

    def _texts_of_block(self, first: int, last: int) -> tuple[str, ...]:
        """Returns its lines, or none unless its first and its `.end` each have a line to themselves."""
        texts = tuple(map(self.program.source.line, range(first, last + 1)))
        return texts if all(text in self._lexed_lines for text in texts[:1] + texts[-1:]) else ()

    def _feed_line(self, number: int, text: str) -> None:
        is_whole = self._lexer.idle
        if is_whole and text in self._origins:
            return self.program.source.set_origin(number, self._origins[text])
        if is_whole and text in self._lexed_lines:
            return self._statement(Line(number, *self._lexed_lines[text][1:]), self._active, text)
        active = self._active
        if is_whole and not self._collecting and len(active) > 1:
            active = [builder for builder in active if not reuse_line(builder, number, text)]
            if not active:
                return
        lines = self._lexer.feed(number, text)
        is_whole = is_whole and self._lexer.idle and len(lines) == 1
        if is_whole and lines[0].directive in ("for", "vf", "end") and not lines[0].fault:
            self._lexed_lines[text], self._directives[text] = lines[0], None
        for line in lines:
            self._statement(line, active if is_whole else self._active, text if is_whole else None)

    def _statement(self, line: Line, builders: list[Builder], text: str | None) -> None:
        """`text` is the statement's line if it has that line to itself, and so can be cached by it."""
        directive = line.directive
        try:
            if directive in COMPOUNDS or directive in ("else", "end"):
                self._compound_directive(line, directive)
            elif directive in SECTIONS:
                self._section_directive(line, directive)
            elif directive == "loc":
                self._loc(line, text)
            elif self._collecting:
                self._collect(line)
            else:
                for builder in builders:
                    self._assemble(builder, line, text)
                for opened in self._open:
                    if opened.has_else:
                        for builder in opened.misled:
                            silence_names(builder, line)
        except Fault as fault:
            self.program.report.add(fault, line.number)

    def _assemble(self, builder: Builder, line: Line, text: str | None) -> None:
        before, report = len(builder.output.statements), self.program.report
        cached = assemble_statement(builder, line)
        made = len(builder.output.statements) - before
        if text and made and not report.mentions(line.number):
            if cached and made == 1:
                builder.line_cache.add(text, *cached)
            if line.directive in _WITH_TEMPLATES and not is_declaration(builder, line):
                note_text(builder, text, loops.assemble_text, [])
        if builder is self.launches.outer and builder.expressions.used_position and is_declaration(builder, line):
            self.launches.per_core_lines.append(line)

    def _collect(self, item: Line | Compound) -> None:
        """Keeps a line or a compound of a loop, which is assembled at its `.end`."""
        compound = self._collecting[-1]
        (compound.lines if compound.otherwise is None else compound.otherwise).append(item)

    def _compound_directive(self, line: Line, directive: str) -> None:
        if directive in ("else", "end"):
            if directive == "else":
                self._else()
            else:
                self._end(line.number)
            return directive_parser(line).end() if line.fault or len(line.tokens) > 3 else None
        if len(self._collecting) + len(self._open) >= self._limits.nesting:
            self.gave_up = True
            raise self._limits.exceeded("nesting")
        if self._collecting or directive == "for":
            compound = Compound(line)
            if self._collecting:
                self._collect(compound)
            self._collecting.append(compound)
        elif directive == "vf":
            start = BlockStart(self._active[0], line.number) if len(self._active) == 1 else None
            self._open.append(
                _OpenCompound(line, self._active, [loops.start_vector_function(b, line) for b in self._active])
            )
            self._open[-1].start = start
        else:
            self._open.append(_OpenCompound(line, self._active, []))
            conditions = [(builder, loops.condition_of(builder, line)) for builder in self._active]
            self._open[-1].misled = [builder for builder, condition in conditions if condition is loops.FAULTY]
            self._active = [builder for builder, condition in conditions if condition.evaluate(builder.slots)]

    def _else(self) -> None:
        if self._collecting:
            collected = self._collecting[-1]
            if collected.header.directive == "if" and collected.otherwise is None:
                collected.otherwise = []
                return
        elif self._open and (opened := self._open[-1]).header.directive == "if" and not opened.has_else:
            opened.has_else = True
            self._active = [builder for builder in opened.before if builder not in self._active]
            return
        raise Fault(Code.SYNTAX, "this `.else` belongs to no `.if`", help="close inner blocks with `.end` first")

    def _end(self, number: int = 0) -> None:
        if self._collecting:
            compound = self._collecting.pop()
            if self._collecting:
                return  # it is assembled with the outermost loop
            texts = self._texts_of_block(compound.header.number, number)
            try:
                for builder in self._active:
                    self._assemble_loop(builder, compound, texts)
            except TooManyLines as too_many:
                self.program.report.add(too_many.fault, too_many.line)
        elif self._open:
            closed = self._open.pop()
            self._active = closed.before
            for end in closed.endings:
                end()
            if closed.start:
                self._cache_vector_function(closed.start, number)
        else:
            raise Fault(Code.SYNTAX, "this `.end` closes nothing", help="only `.for`, `.if` and `.vf` need one")

    def _section_directive(self, line: Line, directive: str) -> None:
        if self._collecting or any(opened.header.directive == "vf" for opened in self._open):
            inside = (self._collecting or self._open)[-1].header
            way_out = f"close the `.{inside.directive}` of line {inside.number} with `.end` first"
            raise Fault(Code.SYNTAX, f"`.{directive}` cannot stand inside a `.for` or `.vf`", help=way_out)
        if not self._active:
            return
        if directive == "ascsim":
            return self._version(line)
        if directive == "product":
            return self._product(line)
        if any(opened.before != self._active and not opened.has_else for opened in self._open):
            raise Fault(Code.SYNTAX, f"`.{directive}` cannot stand in an `.if` that only some cores take")
        self._active = self.launches.switch(line, directive)
        for opened in self._open:
            opened.before = self._active
        cores = len(self._active)
        if self.lines_at_least and cores > 1 and (count := self.lines_at_least(cores)) > self._limits.lines:
            self.gave_up = True
            raise self._limits.exceeded("lines", f"the lines of all cores come to at least {count:,}")

    def _version(self, line: Line) -> None:
        try:
            check_version(line)
        except LaterFormat:
            self.gave_up = True
            raise

    def _product(self, line: Line) -> None:
        name, span = product_name(line)
        try:
            product = product_named(name)
        except Fault as fault:
            self.product_line, self.product_fault = line.number, fault.at(span)
            return
        if self.named_product not in (None, product):
            raise Fault(Code.SYNTAX, f"line {self.product_line} has already chosen {self.named_product}", span=span)
        self.named_product, self.product_line = product, line.number
        self.gave_up = self.may_switch and product is not self.program.product

    def _loc(self, line: Line, text: str | None) -> None:
        origin = origin_of(line)
        self.program.source.set_origin(line.number, origin)
        if text:
            self._origins[text] = self._directives[text] = origin

    def finish(self) -> Program:
        """Reports what the last line leaves open, and returns the program."""
        if self.gave_up:
            return self.program
        for line in self._lexer.finish():
            self._statement(line, self._active, None)
        while self._collecting or self._open:
            header = (self._collecting or self._open)[-1].header
            fault = Fault(Code.SYNTAX, f"this `.{header.directive}` is never closed", help="add `.end` after its lines")
            self.program.report.add(fault, header.number)
            self._end()
        if self.program.line_count > self._limits.lines:
            self.program.report.add(self._limits.exceeded("lines", f"found {self.program.line_count:,}"), 0)
        return self.program
