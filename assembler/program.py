"""A checked program: launches of cores, each with its list of statements. Loops are not unrolled."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from asc_isa.faults import ERROR, Fault, NotYetKnown, Span
from asc_isa.instruction import Call, Overload
from asc_isa.params import TileType, ViewType
from asc_isa.products import Product, Unit
from asc_isa.tiles import Tile
from asc_isa.values import Buffer, Pointer
from assembler.support.caches import BoundedCache
from assembler.support.findings import Report
from assembler.support.source import Source
from assembler.syntax.literals import moved_span
from assembler.values.data import Contents, Data
from assembler.values.expr import Expr, Slots
from assembler.values.open_operands import MOST_CACHED_CALLS, OpenOperands, PassedCalls, key_getter, values_getter
from assembler.values.places import Place
from assembler.values.scope import Scope

# Each core's first slots let cores and lines share statements: see `assembler.lowering.trial`.
POSITION_SLOTS = {"block_idx": 0, "sub_block_idx": 1}
FIRST_LITERAL_SLOT, FIRST_FREE_SLOT = 2, 34


class Statement:
    """Lines that differ only in their numbers share one statement, so it does not know its line."""

    span: Span | None = None
    written_as = ""  # if lines share it, the text that its spans are for
    takes_literals = False  # its line's entry of `Program.literals` goes into the slots before it runs

    def span_of(self, fault: Fault, text: str) -> Span | None:
        """Returns the characters to mark in `text`, one of the lines that share this statement."""
        span = self._span_as_written(fault)
        return moved_span(span, self.written_as, text) if span and self.written_as else span

    def _span_as_written(self, fault: Fault) -> Span | None:
        return fault.span or self.span

    def exprs(self) -> Iterable[Expr]:
        """Returns the expressions that it evaluates, without those of the statements inside it."""
        return ()

    def bodies(self) -> Iterable[StatementList]:
        return ()

    def walk(self) -> Iterator[Statement]:
        """Yields this statement, and every statement inside it."""
        yield self
        for body in self.bodies():
            for statement in body.statements:
                yield from statement.walk()


class StatementList:
    """Statements in order. Each has its line, and the bytes that this line adds to its call's relocatable operand.

    For a statement that takes literals, their index stands in the place of those bytes.
    """

    __slots__ = ("extra_offsets", "lines", "statements")

    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.lines = array("I")
        self.extra_offsets = array("q")

    def append(self, statement: Statement, line: int, extra_offset: int = 0) -> None:
        self.statements.append(statement)
        self.lines.append(line)
        self.extra_offsets.append(extra_offset)


class Target(NamedTuple):
    """A slot that a call's result, or an operand that it updates, goes to."""

    slot: int
    convert: Callable[[Any], Any]
    tracked: bool = False  # a tile or a view, whose value the assembler keeps track of


class CallStatement(Statement):
    """A call whose overload is chosen. Its operands are constant (`fixed`), or are computed from slots (`varying`)."""

    def __init__(
        self,
        overload: Overload,
        product: Product,
        operands: dict[str, Expr],
        gm_offset: Expr,
        targets: dict[str, Target],
        in_vector_function: bool,
    ) -> None:
        self.overload = overload
        self.product = product
        self.fixed = {name: expr.value for name, expr in operands.items() if expr.constant}
        self.varying = {name: expr for name, expr in operands.items() if not expr.constant}
        self.gm_offset = gm_offset  # the offset of `overload.relocatable`, in bytes
        self.targets = targets
        self.in_vector_function = in_vector_function
        # If only tiles and views vary, gets them from the slots: while they stay the same, so does the call.
        self.tiles_in: Callable[[Slots], Any] | None = None
        used = {slot for expr in self.varying.values() for slot in expr.uses}
        if used and all(isinstance(expr.type, (TileType, ViewType)) for expr in self.varying.values()):
            self.tiles_in = itemgetter(*used)
        self._needs_no_variable = not any(expr.runtime for expr in self.varying.values())
        self.values = values_getter(list(self.varying.values()))  # gives those of the varying operands
        self.takes_many_values = False  # some core has found so, and the others need not
        self.spans: dict[str, Span] = {}  # of the operands
        self._calls: BoundedCache[tuple[Any, ...], tuple[Call, list[Fault]]] = BoundedCache(MOST_CACHED_CALLS)

    def exprs(self) -> Iterable[Expr]:
        return (*self.varying.values(), self.gm_offset)

    def call(self, values: tuple[Any, ...]) -> tuple[Call, list[Fault]]:
        """Returns the call for these values of the varying operands, and its warnings. Raises its first error."""
        known = self._calls.get(values)
        if known is None:
            call = Call(self.overload, self.product, {**self.fixed, **dict(zip(self.varying, values))})
            faults = list(call.faults())
            if faults and faults[-1].severity == ERROR:
                raise faults[-1]
            known = self._calls.keep(values, (call, faults))
        return known

    @cached_property
    def key(self) -> Callable[[Slots], Hashable]:
        """Gives something that tells the values of the varying operands apart, and is quicker to get."""
        return key_getter(list(self.varying.values()))

    @cached_property
    def open_operands(self) -> OpenOperands:
        """A run closes more of them as it learns which ones the meaning needs."""
        return OpenOperands(Call(self.overload, self.product, self.fixed), self.varying)

    @cached_property
    def passed(self) -> PassedCalls:
        """What the dry runs of all cores have checked."""
        known = {name: expr for name, expr in self.varying.items() if not expr.runtime}
        others = {**dict.fromkeys(self.varying, NotYetKnown), **self.fixed}
        return PassedCalls(OpenOperands(Call(self.overload, self.product, others), known))

    def known_values(self, slots: Slots) -> tuple[Any, ...]:
        """Returns the values of the varying operands, with `NotYetKnown` for each that only a run can tell."""
        if self._needs_no_variable:
            try:
                return self.values(slots)
            except NotYetKnown:
                pass
        values = []
        for expr in self.varying.values():
            try:
                values.append(NotYetKnown if expr.runtime else expr.evaluate(slots))
            except NotYetKnown:
                values.append(NotYetKnown)
        return tuple(values)

    def _span_as_written(self, fault: Fault) -> Span | None:
        return fault.span or self.spans.get(fault.operand or "") or self.span


class Assign(Statement):
    def __init__(self, slot: int, value: Expr) -> None:
        self.slot = slot
        self.value = value

    def exprs(self) -> Iterable[Expr]:
        return (self.value,)


class Loop(Statement):
    def __init__(self, slot: int, passes: Expr) -> None:
        self.slot = slot  # holds the counter; the next slot holds the number of the pass
        self.passes = passes  # gives a range
        self.body = StatementList()
        self.original = self  # the first of the loops with the same text, which share their statements

    def exprs(self) -> Iterable[Expr]:
        return (self.passes,)

    def bodies(self) -> Iterable[StatementList]:
        return (self.body,)

    def captured_slots(self) -> list[int]:
        """Returns the slots declared outside this loop that it reads."""
        return sorted({slot for each in self.walk() for expr in each.exprs() for slot in expr.uses if slot < self.slot})

    def changed_slots(self) -> set[int]:
        """Returns the slots that its statements set."""
        calls = [each for each in self.walk() if isinstance(each, CallStatement)]
        assigned = {each.slot for each in self.walk() if isinstance(each, Assign)}
        return assigned | {target.slot for call in calls for target in call.targets.values()}

    def repeated(self, lines_down: int) -> Loop:
        """Returns this loop as if it were written again further down. It may hold loops, but no branches."""
        loop, body = Loop(self.slot, self.passes), self.body
        loop.original, loop.body.extra_offsets = self.original, body.extra_offsets
        loop.takes_literals, loop.written_as = self.takes_literals, self.written_as
        loop.body.statements = [each.repeated(lines_down) if type(each) is Loop else each for each in body.statements]
        loop.body.lines = array("I", [line + lines_down for line in body.lines])
        return loop


class Branch(Statement):
    """An `.if` whose condition differs from pass to pass."""

    def __init__(self, condition: Expr) -> None:
        self.condition = condition
        self.then = StatementList()
        self.otherwise = StatementList()

    def exprs(self) -> Iterable[Expr]:
        return (self.condition,)

    def bodies(self) -> Iterable[StatementList]:
        return self.then, self.otherwise


class VectorFunctionStart(Statement):
    pass


class Tolerance(NamedTuple):
    """With all three None, the comparison is bit for bit."""

    rtol: float | None = None
    atol: float | None = None
    ulp: int | None = None


class _WithData(Statement):
    def __init__(self, place: Place, data: Data) -> None:
        self.place = place
        self.data = data

    def exprs(self) -> Iterable[Expr]:
        return self.place.selection, self.data.arguments


class Expect(_WithData):
    def __init__(self, place: Place, data: Data, tolerance: Tolerance) -> None:
        super().__init__(place, data)
        self.tolerance = tolerance


class Print(Statement):
    def __init__(self, place: Place) -> None:
        self.place = place

    def exprs(self) -> Iterable[Expr]:
        return (self.place.selection,)


class HostStatement(Statement):
    """See `assembler.host_statements`."""

    is_in_loop = False

    def __init__(self, stream: Expr) -> None:
        self.stream = stream  # gives a number, or None


class Assume(Statement):
    def __init__(self, condition: Expr) -> None:
        self.condition = condition

    def exprs(self) -> Iterable[Expr]:
        return (self.condition,)


class Reported(Statement):
    """A fault that the recorder saw in the program, and that no call of the trace shows."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class AssumeData(_WithData):
    """What the host read from global memory before it went on."""


class InitialData(NamedTuple):
    """The data of a declaration."""

    target: Pointer | Tile
    contents: Contents
    line: int


class Position(NamedTuple):
    """A core's place in its launch."""

    unit: Unit | None  # None for the core of a trace without `.core`, which is both kinds
    number: int = 0
    block_idx: int = 0
    block_num: int = 1
    sub_block_idx: int = 0
    sub_block_num: int = 1

    def put_into(self, slots: Slots) -> None:
        slots += [None] * (FIRST_FREE_SLOT - len(slots))
        for name, slot in POSITION_SLOTS.items():
            slots[slot] = getattr(self, name)

    def __str__(self) -> str:
        return f"{self.unit} core {self.number}" if self.unit else "the core"


class CoreProgram:
    """What one core does in one launch. It grows while lines are fed, and may be run as it grows."""

    def __init__(self, position: Position, initial_data: list[InitialData], buffers: list[Buffer]) -> None:
        self.position = position
        self.body = StatementList()
        self.initial_data = initial_data
        self.buffers = buffers  # on chip
        self.slot_count = 0
        self.has_auto_sync = False  # its launch was compiled with the vendor's automatic synchronisation
        self.scope = Scope()  # its names, for places that are written outside the trace


class Launch:
    """A kernel launch, or the lines under `.host`.

    `outer` has the lines outside every `.core`. It runs first, on a core of both kinds, and the other cores start
    from copies of its slots.
    """

    def __init__(self, name: str, line: int, outer: CoreProgram, is_host: bool = False) -> None:
        self.name = name
        self.line = line
        self.outer = outer
        self.is_host = is_host
        self.stream: int | None = None  # without one, it has ended before the next line starts
        self.partial_of = 0  # if its cores are only some of the kernel's: how many blocks that has
        self.host_statements: list[HostStatement] = []  # all that `outer` holds
        self.cores: dict[tuple[Unit, int], CoreProgram] = {}


class Global(NamedTuple):
    """A buffer of global memory."""

    buffer: Buffer
    contents: Contents | None
    placed: bool  # its address was given with `@`


class Program:
    def __init__(self, source: Source, product: Product) -> None:
        self.source = source
        self.product = product
        self.product_was_chosen = False  # neither the trace nor the caller named one
        self.report = Report(source, str(product))
        self.globals: dict[str, Global] = {}
        self.launches: list[Launch] = []
        self.literals: list[tuple[Any, ...]] = []  # the numbers of each line that shares a template
        self.ran_out_of_memory = False  # while assembling, which ends it
        self.line_count = 0  # as executed: every pass and core counts
        self.pass_count = 0  # how many of them are the `.end` of a pass

    def put_literals(self, body: StatementList, at: int, slots: Slots) -> None:
        """For whoever looks at the operands of a statement that has not been issued: gives it its line's numbers."""
        if body.statements[at].takes_literals:
            values = self.literals[body.extra_offsets[at]]
            slots[FIRST_LITERAL_SLOT : FIRST_LITERAL_SLOT + len(values)] = values

    @property
    def step_count(self) -> int:
        """The number of statements that a run issues, unless an error stops it."""
        return self.line_count - self.pass_count
