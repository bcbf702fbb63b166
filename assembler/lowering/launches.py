"""Assembles `.launch`, `.host` and `.core`: which cores a launch has, and which of them each line is for."""

from __future__ import annotations

from asc_isa.dtypes import BOOL, I64
from asc_isa.faults import Code, Fault
from asc_isa.params import option
from asc_isa.products import Unit
from assembler.lowering import assignments, calls
from assembler.lowering.builder import Builder, Options, SharedState
from assembler.lowering.declarations import option_values
from assembler.lowering.host import STREAM
from assembler.lowering.statements import assemble_statement, parser_for
from assembler.program import CoreProgram, InitialData, Launch, Position, Program
from assembler.syntax.lexer import NAME, STRING, Line
from assembler.syntax.parser import Parser
from assembler.values.scope import Scope

_LAUNCH_OPTIONS = (
    option("blocks", I64, None, low=1, high=65535),
    STREAM,
    option("auto_sync", BOOL, False),
    option("partial", BOOL, False),
)


class Launches:
    """Keeps the builders of the current launch: `outer` for the lines above every `.core`, and one for each core."""

    def __init__(self, program: Program, options: Options, mixed: frozenset[int]) -> None:
        self._program = program
        self._shared = SharedState(program, options)
        self._mixed = mixed  # the launches that are known to have both kinds of core
        self.found_mixed_late: set[int] = set()  # those whose first cube core came after a vector core
        self.per_core_lines: list[Line] = []  # declarations above `.core` that use `block_idx`: each core repeats them
        self.cores: dict[tuple[Unit, int], Builder] = {}
        self._blocks: int | None = None
        self._stray = Scope()  # the names below the last faulty `.core`
        self._common: int | None = None  # how many on-chip buffers were declared before the first `.core`
        core_program = CoreProgram(Position(None), [], [])
        program.launches.append(Launch("", 0, core_program))
        self.outer = self._builder(core_program, None)

    def _builder(self, core_program: CoreProgram, outer: Builder | None) -> Builder:
        return Builder(self._shared, core_program, outer, calls.nested_call, assignments.scalar_load)

    def switch(self, line: Line, directive: str) -> list[Builder]:
        """Assembles one of these directives. Returns the builders that the following lines go to."""
        outer, chosen = self.outer, []
        for name, symbol in self._stray.symbols.items():  # any core may have been meant to have them
            outer.scope.symbols.setdefault(name, symbol._replace(read=None, buffer=None))
        if directive == "core":
            outer.attempt(lambda: chosen.extend(self._core(parser_for(outer, line), line)), line.number)
            # After a faulty line, a stand-in core lets the lines below be checked, or skipped if they use its number.
            return chosen or [self._stand_in()]
        self._begin(line, is_host=directive == "host")
        outer.attempt(lambda: self._launch_options(parser_for(outer, line), directive), line.number)
        return [outer]

    def _stand_in(self) -> Builder:
        """Returns a builder for a core that is in no launch, and has no `block_idx`."""
        builder = self._builder(CoreProgram(Position(Unit.VECTOR), [], []), self.outer)
        builder.forget_position()
        self._stray = builder.scope
        return builder

    def _begin(self, line: Line, is_host: bool) -> None:
        """Ends the current launch and starts the next. On-chip buffers from above the first `.core` carry over."""
        outer = self.outer
        has_run = bool(outer.first_call or self.cores)
        initial_data: list[InitialData] = [] if has_run else list(outer.core_program.initial_data)
        if has_run or outer.is_host:
            outer.position_line = 0
        previous = outer.core_program
        previous.buffers, previous.scope = list(previous.buffers), Scope(outer.scope.parent)
        previous.scope.symbols = dict(outer.scope.symbols)
        if self._common is not None:
            for buffer in outer.allocator.buffers[self._common :]:
                outer.allocator.drop(buffer)
                outer.scope.symbols.pop(buffer.name, None)
        core_program = CoreProgram(Position(None), initial_data, [])
        self._program.launches.append(Launch("", line.number, core_program, is_host))
        self.cores, self._blocks = {}, None
        del self._shared.caches[2:]
        outer.is_host = is_host
        outer.begin(core_program)
        if is_host:
            self._program.source.set_origin(line.number, None)

    def _launch_options(self, parser: Parser, directive: str) -> None:
        if directive == "launch":
            launch = self._program.launches[-1]
            if parser.token.kind in (NAME, STRING) and parser.peek().text != "=":
                launch.name = parser.take().text.strip('"')
            options = option_values(self.outer, parser.options(), _LAUNCH_OPTIONS)
            if not options.constant:
                raise Fault(Code.SYNTAX, "the options of a launch must be constant")
            self._blocks, launch.stream = options.value["blocks"], options.value["stream"]
            if options.value["partial"]:
                if not self._blocks:
                    raise Fault(Code.SYNTAX, "a partial launch must say how many blocks it has", help="add `blocks=N`")
                launch.partial_of = self._blocks
            launch.outer.has_auto_sync = bool(options.value["auto_sync"])
            launch.outer.position = Position(None, block_num=self._blocks or 1)
            self.outer.begin(launch.outer, knows_blocks=self._blocks is not None)
        parser.end("write `.launch [NAME] [blocks=N] [stream=N] [auto_sync=true]`" if directive == "launch" else None)

    def _core(self, parser: Parser, line: Line) -> list[Builder]:
        """Returns the builders of the cores that a `.core` line names, and makes those that are new."""
        outer, usage = self.outer, "write `.core vector 0`, `.core cube 0` or `.core vector 0..8`"
        unit = next((unit for unit in Unit if parser.accept_word(unit.value)), None)
        if unit is None:
            raise parser.unexpected("`vector` or `cube`", usage)
        start = parser.token.start
        first = outer.expressions.fixed_integer(parser.expression(), "a core's number")
        stop = (
            outer.expressions.fixed_integer(parser.expression(), "a core's number")
            if parser.accept("..")
            else first + 1
        )
        span = parser.span_from(start)
        parser.end(usage)
        if not 0 <= first < stop:
            raise Fault(Code.RANGE, "this names no core", span=span, help="cores count from 0, and A..B leaves B out")
        if (
            stop - first > outer.limits.cores
            or len({*self.cores, *((unit, n) for n in range(first, stop))}) > outer.limits.cores
        ):
            raise outer.limits.exceeded("cores").at(span)
        if outer.is_host:
            raise Fault(
                Code.SYNTAX, "every core has finished at `.host`", help="start another kernel with `.launch` first"
            )
        if outer.first_call:
            fault = Fault(
                Code.SYNTAX, "this call belongs to no core", help=f"move it below the `.core` of line {line.number}"
            )
            self._program.report.add(fault, outer.first_call)
        elif outer.position_line:
            message = "this line depends on the core, but belongs to none"
            way_out = f"move it below the `.core` of line {line.number}; above it, only a declaration can differ"
            self._program.report.add(Fault(Code.SYNTAX, message, help=way_out), outer.position_line)
        if self._common is None:
            self._common = len(outer.allocator.buffers)
        self._blocks = self._blocks or stop - first
        if unit is Unit.CUBE and not self._is_mixed() and any(kind is Unit.VECTOR for kind, _ in self.cores):
            self.found_mixed_late.add(len(self._program.launches))
        return [self.cores.get((unit, number)) or self._new_core(unit, number) for number in range(first, stop)]

    def _is_mixed(self) -> bool:
        return len(self._program.launches) in self._mixed or any(unit is Unit.CUBE for unit, _ in self.cores)

    def _new_core(self, unit: Unit, number: int) -> Builder:
        share = 2 if unit is Unit.VECTOR and self._is_mixed() else 1
        position = Position(unit, number, number // share, self._blocks or 1, number % share, share)
        in_force = {symbol.line for symbol in self.outer.scope.symbols.values()}  # a later launch may replace a name
        lines = [line for line in self.per_core_lines if line.number in in_force or line.directive == "gm"]
        repeated = {line.number for line in lines}
        core_program = CoreProgram(
            position, [fill for fill in self.outer.core_program.initial_data if fill.line not in repeated], []
        )
        core_program.has_auto_sync = self.outer.core_program.has_auto_sync
        self._program.launches[-1].cores[unit, number] = core_program
        builder = self.cores[unit, number] = self._builder(core_program, self.outer)
        for line in lines:
            assemble_statement(builder, line)
        builder.section = object()  # its own names may shadow those, as they may all others from above
        return builder
