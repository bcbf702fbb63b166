"""Runs a launch while the program makes its calls, so that the program finds the right values in memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from asc_isa.dtypes import U8, DType
from asc_isa.faults import Code, Fault
from asc_isa.products import MEMORIES, ONLY_950, Product, Space, Unit
from asc_isa.values import Pointer
from ascsim.recording.lines.templates import Piece, report_line
from ascsim.recording.live import polling
from ascsim.recording.live.channel import Channel, Closed
from ascsim.recording.live.cut import Cut
from ascsim.recording.live.host.buffers import GlobalBuffers
from ascsim.recording.live.launch import RecordedLaunch
from ascsim.recording.live.live_core import LiveCore
from ascsim.recording.live.processor import SharedProcessor
from ascsim.recording.live.shared_memory import SharedMemory
from ascsim.recording.live.stale_registers import RegisterNotingMachine
from ascsim.recording.live.statements import BrokenRule, UnitStatements
from ascsim.recording.live.without_data import MachineWithoutData
from assembler.lowering.builder import Options
from assembler.program import Program
from assembler.reader import Assembler
from assembler.support.limits import Limits
from assembler.support.progress import end_progress, report_progress
from assembler.values.data import Contents
from interpreter.chip.conditions import Conditions
from interpreter.chip.core import Core
from interpreter.run.driver import slices
from interpreter.run.scheduler import Machine

_CALLS_BETWEEN_REPORTS = 256
# As the limit counts them: a call with the loops and branches around it, and a line of a whole vector function.
_MOST_LINES_FOR_A_CALL, _MOST_LINES_IN_PLAIN_LOOPS = 64, 4
_YIELD = Piece(".yield")
_ENDS_OF_A_RUN = ("pause", "wait", "wait_for_ub", "ask", "done")


class LiveRun:
    """It has the checks on, but only to tell whether there is any finding. A replay of the saved trace words them."""

    def __init__(
        self,
        product: Product,
        limits: Limits,
        conditions: Conditions,
        channel: Channel,
        memory: SharedMemory,
        buffers: GlobalBuffers,
        handle: Callable[[str, list[str]], None],
        moves_data: bool,
    ) -> None:
        self.limits = limits
        self.conditions = conditions
        self.channel = channel
        self.memory = memory
        self.buffers = buffers
        self.line_count = 0
        self.most_saved_lines = 0  # that the limit could count in the saved trace
        self.has_seen_all = moves_data  # every line of the saved trace's kernels has had its like here
        self.has_auto_sync = False
        self.auto_synced_sites: set[int | None] = set()  # of the calls that have relied on that
        self.handle = handle  # takes the messages that may also come from the host
        self.assembler = Assembler("<recording>", product, Options(_no_files, limits, is_live=True))
        self.machine = _machine_for(self.assembler.program, moves_data)
        self.machine.batching = moves_data
        self.machine.compares_loads = False  # the program may have stored there since, in place
        self.machine.causes.marks_stale = False
        self.machine.conditions = replace(conditions, cores=limits.cores)  # the replay says if all blocks could run
        self.machine.guards_neighbours = False  # as on a chip; the replay reports the overrun

    def run(self, launch: RecordedLaunch, vectors_per_block: int) -> None:
        """Returns when every core is done, or raises `Cut`."""
        try:
            _LiveLaunch(self, launch, vectors_per_block).run()
        except BrokenRule:
            raise Cut("the kernel breaks a rule") from None
        finally:
            end_progress()

    def declare_globals(self) -> None:
        if self.buffers.to_feed:
            self.assembler.feed("\n".join(self.buffers.to_feed))
            self.buffers.to_feed.clear()
        if self.machine.program.report.errors:
            raise BrokenRule(None)
        self.buffers.attach(self.machine)


class _LiveLaunch:
    """The machine asks for more of a core's calls when it has issued them all, so cores go in a replay's order."""

    def __init__(self, live: LiveRun, launch: RecordedLaunch, vectors_per_block: int) -> None:
        self._live = live
        self._channel = live.channel
        self._machine = live.machine
        self._launch = launch
        self._vectors_per_block = vectors_per_block
        self._idle_polls = 0  # since any core last did or saw something new
        self._cores: dict[Core, LiveCore] = {}
        self._processor = SharedProcessor()

        headings = [f".core {core.unit} {core.number}" for core in launch.cores]
        live.assembler.feed("\n".join([launch.heading + (" auto_sync=true" if live.has_auto_sync else ""), *headings]))
        live.declare_globals()
        self._units: dict[Unit, UnitStatements] = {}
        for core, heading in zip(launch.cores, headings):
            if core.unit not in self._units:
                self._units[core.unit] = UnitStatements(live.assembler, heading, launch.variants)

    def run(self) -> None:
        machine = self._machine
        machine.supply = self._supply
        try:
            for _ in slices(machine):
                if self._channel.is_over():
                    raise Closed
        finally:
            machine.supply = None
            self._processor.leave()
        if machine.stopped:
            for core in self._cores.values():
                core.drop_what_has_not_run()
            raise Cut("an error stopped the kernel")
        self._note_what_was_checked()

    def _note_what_was_checked(self) -> None:
        live, machine, launch = self._live, self._machine, self._launch
        sites = {line: site for unit in self._units.values() for line, site in unit.sites.items()}
        live.auto_synced_sites.update(map(sites.get, machine.auto_synced_lines))
        machine.auto_synced_lines.clear()
        counts = Counter(core.unit for core in launch.cores)
        runs_in_waves = any(count > live.conditions.cores_of(machine.product, unit) for unit, count in counts.items())
        if runs_in_waves and launch.variants.may_order_cores:
            live.has_seen_all = False
        if live.has_seen_all and isinstance(machine, RegisterNotingMachine):
            live.has_seen_all = all(map(machine.has_kept_functions_apart, self._units.values()))

    def _start_cores(self) -> None:
        launch, memory = self._launch, self._live.memory
        memory.clear_unified_buffers(len(launch.cores))
        for core, recorded in zip(self._machine.cores, launch.cores, strict=True):
            self._cores[core] = LiveCore(self._machine, core, recorded, launch, self._units[recorded.unit])
            if recorded.unit is Unit.VECTOR:
                own = core.own_memory(Pointer(Space.UB, U8, 0))
                own.data = memory.unified_buffer(core.index, own.size)
            if Space.SSBUF in MEMORIES[self._machine.product] and not recorded.sub_block_idx:
                shared = core.own_memory(Pointer(Space.SSBUF, U8, 0))
                shared.data = memory.ssbuffer(recorded.block_idx, shared.size)

    def _supply(self, core: Core) -> bool:
        state = self._cores.get(core)
        if state is None:
            if core.position.unit is None:
                return False
            self._start_cores()
            state = self._cores[core]
        recorded = state.recorded
        if state.is_asking and state.read_answer():
            self._note_poll(state)
            return True
        state.keep_batch()
        if recorded.is_done:
            return False
        processor, is_cube = self._processor, recorded.unit is Unit.CUBE
        processor.rounds_left -= 1
        if not processor.rounds_left:
            processor.review()
        place = recorded.block_idx, recorded.sub_block_idx, 1 if is_cube else self._vectors_per_block
        self._channel.answer(core.index, core.blocked > 0, is_cube, *place, processor.number, *state.answer)
        state.answer = []
        self._listen(state)
        self._count_lines(state)
        if self._live.buffers.to_feed:
            self._live.declare_globals()
        state.issue_batch()
        return True

    def _count_lines(self, state: LiveCore) -> None:
        live, count = self._live, len(state.recorded.batch.variants)
        live.most_saved_lines += count * _MOST_LINES_FOR_A_CALL
        if state.merged_calls:
            count += state.merged_calls
            live.most_saved_lines += state.merged_lines * _MOST_LINES_IN_PLAIN_LOOPS
            state.merged_calls = state.merged_lines = 0
        live.line_count += count
        if live.line_count > live.limits.lines:
            raise Cut(f"it is past the limit of {live.limits.lines:,} lines: see --max-lines", code=Code.LIMIT)
        if live.line_count % _CALLS_BETWEEN_REPORTS < count:
            report_progress("recording", live.line_count)

    def _listen(self, state: LiveCore) -> None:
        """Takes a core's messages until it gives way."""
        channel, batch = self._channel, state.recorded.batch
        while True:
            message = channel.message()
            if message in _ENDS_OF_A_RUN:
                return self._give_way(state, message)
            kind, *fields = message.split("\t")
            if kind == "calls":
                size = int(fields[0])
                data = channel.payload(size + int(fields[1]))
                batch.variants.frombytes(data[:size])
                batch.numbers.frombytes(data[size:])
            else:
                self._take(state, kind, fields)

    def _take(self, state: LiveCore, kind: str, fields: list[str]) -> None:
        launch, core = self._launch, state.recorded
        if kind == "shape":
            launch.variants.add_shape(fields)
        elif kind == "variant":
            self._channel.answer(*launch.variants.answer_for(fields))
        elif kind == "scalars":
            launch.add_long_run(core, fields)
            state.unit.declare_tables(launch.tables)
        elif kind == "function":
            state.end_function(int(fields[0]), fields[1] == "1")
        elif kind == "reached":
            core.reached.add(fields[0])
            if not launch.speller.layout.fits(fields[0]):
                state.unit.declare(launch.speller.layout.declared(fields[0]).local)  # which fails
        elif kind in ("report", "fail"):
            site, severity, code, message, way_out = fields
            if code:
                line = Piece(report_line(Fault(Code(code), message, help=way_out, severity=severity)))
                launch.add_line(core, line, int(site), line)
            if kind == "fail":
                raise Cut(message, int(site))
        else:
            self._live.handle(kind, fields)

    def _give_way(self, state: LiveCore, kind: str) -> None:
        state.is_asking, state.recorded.is_done = kind == "ask", kind == "done"
        if kind == "pause":
            state.polling.note(state.recorded.batch)
        elif kind.startswith("wait"):
            self._note_poll(state)
            if state.polling.must_yield(reads_ub=kind == "wait_for_ub") and len(self._launch.cores) > 1:
                self._launch.add_line(state.recorded, _YIELD, None, _YIELD)

    def _note_poll(self, state: LiveCore) -> None:
        batch = state.recorded.batch
        state.polling.note(batch)
        self._idle_polls = self._idle_polls + 1 if state.polling.was_idle() else 0
        if self._idle_polls > polling.MOST_IDLE_POLLS and not self._channel.has_deadline:
            reason = f"the cores have read the same values {polling.MOST_IDLE_POLLS:,} times; --timeout lets them go on"
            raise Cut(reason, self._launch.variants[batch.variants[-1]].site if len(batch) else None)


def _machine_for(program: Program, moves_data: bool) -> Machine:
    if not moves_data:
        return MachineWithoutData(program)
    return RegisterNotingMachine(program) if program.product in ONLY_950 else Machine(program)


def _no_files(name: str, dtype: DType, count: int) -> Contents:
    raise AssertionError("live lines name no file")
