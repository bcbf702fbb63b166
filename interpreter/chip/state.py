"""What the cores of a run share: global memory, the clock, and the report of findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from asc_isa.dtypes import DType
from asc_isa.faults import ERROR, Code, Fault
from asc_isa.numerics import Array
from assembler.program import Position, Program, Statement
from assembler.support.caches import BoundedCache
from assembler.values.expr import Unset
from interpreter.chip.conditions import Conditions
from interpreter.chip.dumps import Dumped
from interpreter.chip.streams import Streams
from interpreter.memory.access import Access
from interpreter.memory.causes import Causes, Note
from interpreter.memory.memory import GlobalMemory

if TYPE_CHECKING:
    from interpreter.chip.core import Core

_MOST_PLANNED_LOOPS = 4096
RUN_ALL_BLOCKS = "run all blocks, without --only-blocks"
_MOST_ANSWERS = 1 << 14

# What --no-checks leaves out.
_CHECKED_FOR = {Code.RACE, Code.UNDEFINED, Code.UNMATCHED_EVENT, Code.STALE_STATE, Code.STALE_CACHE}

# Told the core and the line of a dump point as it is issued. What it returns is shown the elements: of a tile, all.
DumpListener = Callable[["Core", int, Dumped], Callable[[Any], None]]

# Told each write by the host or a declaration: its bytes, its line, and the source of a copy within global memory.
HostWriteWatcher = Callable[[Access, int, Access | None], None]


class Stop(Exception):
    """An error that ends the run has been reported."""


class Printed(NamedTuple):
    line: int
    position: Position
    name: str
    dtype: DType
    indices: range
    stored: Array
    undefined: Array | None


class MachineState:
    """The part of a machine that calls read and change. `interpreter.run.scheduler` adds the order of running."""

    def __init__(self, program: Program, inputs: Mapping[str, Array], checks: bool) -> None:
        self.program = program
        self.inputs = inputs  # the data that the run gives to global buffers, by their names
        self.checks = checks
        self.conditions = Conditions()
        self.guards_neighbours = True  # whether a write past an on-chip buffer into another one is an error
        self.compares_loads = True  # whether a `.load` must find its values
        self.follows_approximations = False  # whether `approximated` marks its bytes, which is slow
        self.on_dump: DumpListener | None = None

    def restart(self) -> None:
        """Goes back to before the first line, with a new report."""
        self.batching = False  # whether passes of register loops may run at once: see `interpreter.run.batch_run`
        self.has_batched = False
        self.skips_reads = False  # whether reads of inputs may be left out: see `interpreter.memory.shadow`
        self.planned_passes = BoundedCache[Any, Any](_MOST_PLANNED_LOOPS)  # of register loops; cores share them
        self.answers = BoundedCache[Any, Any](_MOST_ANSWERS)  # of the meanings, by call; cores share them
        self.product = self.program.product
        self.report = self.program.report.copy()
        self.gm = GlobalMemory(self.checks)
        self.cores: list[Core] = []  # of the current launch
        self.steps = 0  # statements issued
        self.tick = 0
        self.epoch = 0  # raising it sends every plan and batch back to the full path once
        self.causes = Causes()
        self.signals: dict[Any, Any] = {}  # the state of flags that several cores of the launch share
        self.printed: list[Printed] = []
        self.watchers: list[Callable[[Any], None]] = []  # told each `Executed`; they switch the fast path off
        # Told each plan that runs outside a batch, its line, and where its accesses start. The fast path stays on.
        self.on_execute: Callable[[Any, int, tuple[int, ...]], None] | None = None
        self.host_write_watchers: list[HostWriteWatcher] = []
        self.auto_synced_lines: set[int] = set()  # those that automatic synchronisation has ordered
        self.streams = Streams()
        self.comparisons_held = 0
        self.is_partial = False  # the current launch leaves blocks out: see `interpreter.checks.left_out`
        self.has_left_out = False  # an earlier one has
        self.approximations: dict[int, None] = {}  # the lines of `approximated` that have run

    def adapt(self, call: Any, context: Any, effects: list[Any]) -> list[Any]:
        """Lets a machine that runs for another purpose change what a call's meaning has answered."""
        return effects

    def next_tick(self) -> int:
        self.tick += 1
        return self.tick

    def report_fault(
        self,
        fault: Fault,
        line: int,
        statement: Statement | None = None,
        related: Iterable[Note] = (),
        comparison: Any = None,
    ) -> None:
        """Adds a finding to the report, unless its line has one of that code and severity already."""
        if not self.checks and fault.code in _CHECKED_FOR and not isinstance(fault, Unset):
            return
        if self.has_left_out and fault.code is Code.UNDEFINED and fault.severity != ERROR:
            return
        if self._may_come_of_left_out_blocks(fault):
            message = "the kernel depends on data that the blocks that were left out may have written"
            self.report.add(Fault(Code.NOT_SIMULATED, message, found=fault.found, help=RUN_ALL_BLOCKS), line)
            raise Stop
        if line and self.report.has(line, fault.code, fault.severity):
            return
        span = statement.span_of(fault, self.program.source.line(line)) if statement else fault.span
        self.report.add(fault, line, span, related, comparison)

    def _may_come_of_left_out_blocks(self, fault: Fault) -> bool:
        if fault.code is Code.DIVERGED:
            return self.is_partial or self.has_left_out
        return self.has_left_out and fault.code is Code.UNDEFINED and not isinstance(fault, Unset)
