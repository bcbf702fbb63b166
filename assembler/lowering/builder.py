"""The state of assembling one core's program: its names and slots, and the list that statements go to."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from asc_isa.dtypes import I64, DType
from asc_isa.faults import Code, Fault, Span
from asc_isa.params import PointerType
from asc_isa.values import Buffer
from assembler.lowering.line_cache import LineCache
from assembler.program import POSITION_SLOTS, CoreProgram, Position, Program, Statement
from assembler.support.caches import BoundedCache
from assembler.support.limits import Limits, out_of_memory
from assembler.syntax.lexer import Token
from assembler.syntax.parser import Node, type_named
from assembler.values.allocator import Allocator
from assembler.values.data import Loader
from assembler.values.expr import Expr, Slots, Unset, constant, in_slot
from assembler.values.scope import Scope, Silenced, Symbol
from assembler.values.typecheck import Expressions, is_builtin

_MOST_SHARED_STATEMENTS = 1 << 14

# What the assembler can do of a statement without a machine: check its operands, and set the slots that it tracks.
DryRun = Callable[[], None]


class Options(NamedTuple):
    load: Loader
    limits: Limits = Limits()
    given: frozenset[str] = frozenset()  # global buffers whose data the run supplies
    is_live: bool = False  # the lines come straight from a program that is being recorded, and so have no `.loc`


class SharedState:
    """What the builders of all cores have in common."""

    def __init__(self, program: Program, options: Options) -> None:
        self.program = program
        self.options = options
        self.scope = Scope()  # of global memory
        self.allocator = Allocator(program.product)
        self.caches: list[LineCache] = []
        self.statements: BoundedCache[Hashable, Any] = BoundedCache(_MOST_SHARED_STATEMENTS)  # see `core_cache`


class DryRuns:
    """The dry runs of a loop's or a branch's statements, which check its later passes without parsing them again."""

    def __init__(self) -> None:
        self.by_line: list[tuple[DryRun, int]] = []
        self.checks_passes = False  # False while they only keep slots up to date, and so can be skipped


class TooManyLines(Exception):
    """A loop is past the limit of executed lines. Unlike a `Fault`, this also ends the enclosing loops."""

    def __init__(self, fault: Fault, line: int) -> None:
        self.fault = fault
        self.line = line


class Builder:
    def __init__(
        self,
        shared: SharedState,
        core_program: CoreProgram,
        outer: Builder | None,
        issue: Callable[[Builder, Node], Expr],
        load: Callable[[Builder, Expr, Span], Expr],
    ) -> None:
        self.shared = shared
        self.program = shared.program
        self.product = shared.program.product
        self.limits = shared.options.limits
        self.allocator: Allocator = Allocator(self.product, outer.allocator if outer else None)
        self.slots: Slots = list(outer.slots) if outer else []
        self._position_scope = Scope(outer.scope if outer else shared.scope)
        self._outer = outer
        self.expressions = Expressions(
            Scope(self._position_scope),
            self.limits,
            lambda node: issue(self, node),
            lambda p, span: load(self, p, span),
        )
        self.line = 0
        self.emitted = 0  # the number of statements resolved so far
        self.declared = 0  # the number of names declared so far
        self.section: object = object()  # a token: see `Symbol.section`
        self.loop_slots: tuple[int, ...] = ()  # the counters of the enclosing loops, outermost first
        self.dry_runs: DryRuns | None = None  # None outside loops
        self._made: dict[Hashable, Buffer] = {}
        self.in_vector_function = False
        self.is_host = False
        self.position_line = 0  # the first line that depends on the core and is no declaration
        self._caches = (LineCache(), LineCache())  # outside and inside a `.vf`
        shared.caches += self._caches
        self.begin(core_program)

    def begin(self, core_program: CoreProgram, knows_blocks: bool = False) -> None:
        """Sends the next statements to this program. `knows_blocks` says that the launch has given `block_num`."""
        self.core_program = core_program
        self.output = core_program.body
        self.first_call = 0  # the line of the launch's first call
        core_program.buffers = self.allocator.buffers
        core_program.scope = self.scope
        core_program.position.put_into(self.slots)
        core_program.slot_count = len(self.slots)
        self.section = object()
        self._name_position(core_program.position, knows_blocks or core_program.position.unit is not None)
        self.clear_line_caches()

    def _name_position(self, position: Position, knows_blocks: bool) -> None:
        for name in ("block_idx", "block_num", "sub_block_idx"):
            value = constant(I64, getattr(position, name))
            meaning = name if name in POSITION_SLOTS else (name, value.value)  # see `core_cache`
            symbol = Symbol(0, _always(value), per_core=name != "block_num" or not knows_blocks, meaning=meaning)
            self.expressions.position[name] = symbol
            if name not in self.shared.scope.symbols and not (self._outer and name in self._outer.scope.symbols):
                self._position_scope.symbols[name] = symbol  # the trace has no such name of its own

    def forget_position(self) -> None:
        """Makes lines that use `block_idx` or the like be skipped without a finding."""
        for symbols in (self._position_scope.symbols, self.expressions.position):
            symbols.update(dict.fromkeys(symbols, Symbol(0, None)))

    def yield_position_name(self, name: str) -> None:
        """Frees a name such as `block_idx` for a global buffer that is declared with it."""
        self._position_scope.symbols.pop(name, None)
        if self._outer:
            self._outer.yield_position_name(name)

    def note_position(self) -> None:
        """Records that the current line depends on the core, if it does. Above `.core`, that is an error."""
        if self.expressions.used_position:
            self.position_line = self.position_line or self.line

    @property
    def scope(self) -> Scope:
        return self.expressions.scope

    @property
    def line_cache(self) -> LineCache:
        return self._caches[self.in_vector_function]

    def clear_line_caches(self) -> None:
        for cache in self._caches:
            cache.clear()

    def track(self, slot: int, value: Any) -> None:
        """Sets a slot whose value the assembler knows. Cached calls on tiles must then be checked again."""
        self.slots[slot] = value
        for cache in self._caches:
            cache.unsettle()

    def is_declared(self, name: str) -> bool:
        return self.scope.find(name) is not None

    def new_slot(self) -> int:
        self.slots.append(None)
        self.core_program.slot_count = len(self.slots)
        return len(self.slots) - 1

    def once(self, name: Token, kind: Hashable, make: Callable[[], Buffer]) -> Buffer:
        """Returns the buffer of a declaration, which is made only once though its line is resolved for each branch."""
        key = self.line, name, kind
        return self._made.get(key) or self._made.setdefault(key, make())

    def declare(self, name: Token, read: Callable[[Span], Expr], buffer: Buffer | None, meaning: Hashable) -> None:
        """Adds a name to the scope. `Symbol` explains the arguments."""
        self.check_undeclared(name)
        if self.is_declared(name.text) or is_builtin(name.text) or type_named(name.text):
            self.clear_line_caches()  # lines that were seen may mean something else now
        per_core = self.expressions.used_position
        self.scope.symbols[name.text] = Symbol(self.line, read, buffer, self.section, per_core, meaning)
        self.declared += 1

    def declare_value(self, name: Token, value: Expr, buffer: Buffer | None = None) -> None:
        is_plain = buffer or (isinstance(value.type, DType) and type(value.value) is int)
        self.declare(name, _always(value), buffer, (value.type, value.value) if is_plain else None)

    def declare_slot(self, name: Token, type_: Any, slot: int, runtime: bool, buffer: Buffer | None = None) -> None:
        """Declares a variable if `runtime`; else a loop's counter or constant, a tile or a view."""

        def read(span: Span) -> Expr:
            expr = slot_reader(name.text, type_, slot, runtime, span)
            expr.slot = slot, type_
            return expr

        self.declare(name, read, buffer, (slot, type_, runtime, buffer))

    def check_undeclared(self, name: Token) -> None:
        earlier = self.scope.symbols.get(name.text)
        if earlier and earlier.section is not self.section:
            return
        earlier = earlier or (self.shared.scope.symbols.get(name.text) if self.dry_runs is None else None)
        if earlier and earlier.read:
            message = f"`{name.text}` is already declared, on line {earlier.line}"
            raise Fault(Code.SYNTAX, message, span=name[2:], help="rename it, or remove one of the two")

    def emit(self, statement: Statement, dry_run: DryRun | None = None, checks: bool = True) -> None:
        """Appends a statement. Its dry run is done at once, and again in every later pass of a loop.

        `checks` is False for a dry run that only sets slots.
        """
        self.output.append(statement, self.line)
        self.program.line_count += 1
        self.emitted += 1
        if dry_run:
            if self.dry_runs is not None:
                self.dry_runs.by_line.append((dry_run, self.line))
                if checks:
                    self.dry_runs.checks_passes = True
            dry_run()

    def report(self, fault: Fault) -> None:
        self.program.report.add(fault, self.line)

    def attempt(self, work: Callable[[], Any], line: int) -> bool:
        """Does the work of a line, and reports what is wrong with it. Returns whether it succeeded."""
        self.line = line
        try:
            work()
        except Fault as fault:
            self.program.report.add(fault, line)
        except RecursionError:
            way_out = "split it, with `.const` names for its parts"
            self.program.report.add(Fault(Code.LIMIT, "this expression is too long or too deep", help=way_out), line)
        except MemoryError:
            self.program.report.add(out_of_memory(), line)
            self.program.ran_out_of_memory = True
        except Silenced:
            pass
        else:
            return True
        return False

    @contextmanager
    def inside(self, **state: Any) -> Iterator[None]:
        """Sets attributes (and `scope`) for the lines of a loop or a branch."""
        scope, self.expressions.scope = self.scope, state.pop("scope")
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        try:
            yield
        finally:
            vars(self).update(before)
            self.expressions.scope = scope


def _always(value: Expr) -> Callable[[Span], Expr]:
    return lambda span: value


def slot_reader(name: str, type_: Any, slot: int, runtime: bool, span: Span) -> Expr:
    """Returns an expression that reads a slot, and says that `name` was never set if it is empty."""
    if isinstance(type_, PointerType):
        way_out = f"point it at a buffer, or declare the buffer itself: `{str(type_)[:-1]} {name}[512];`"
    else:
        way_out = f"give it a value first: `{name} = ...`"
    return in_slot(type_, slot, runtime, lambda: Unset(name, slot, type_, span, way_out))
