"""Runs a launch while the program makes its calls, so that the program finds the right values in memory."""

from __future__ import annotations

from collections.abc import Callable

from asc_isa.dtypes import U8, DType
from asc_isa.faults import ERROR, Code, Fault
from asc_isa.products import Product, Space, Unit
from asc_isa.values import Pointer
from ascsim.recording.lines.templates import Piece, report_line
from ascsim.recording.live import polling
from ascsim.recording.live.answers import answer_to
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.cut import Cut
from ascsim.recording.live.host.buffers import ALL_SLACK, GlobalBuffers
from ascsim.recording.live.launch import RecordedCore, RecordedLaunch
from ascsim.recording.live.shared_memory import SharedMemory, mark_defined
from ascsim.recording.spelling.scalar_runs import ScalarRun, Tables, line_of, read_run
from assembler.lowering.builder import Options
from assembler.lowering.recorded import YIELD
from assembler.reader import Assembler
from assembler.support.limits import Limits
from assembler.support.progress import end_progress, report_progress
from assembler.values.data import Contents
from interpreter.chip.core import Core
from interpreter.run.scheduler import Machine

_UB = Pointer(Space.UB, U8, 0)
_ENDS_OF_A_RUN = ("pause", "wait", "ask", "done")


class LiveRun:
    """Its findings are dropped: those that count come from replaying the saved trace."""

    def __init__(
        self,
        product: Product,
        limits: Limits,
        channel: Channel,
        memory: SharedMemory,
        buffers: GlobalBuffers,
        tables: Tables,
        handle: Callable[[str, list[str]], None],
    ) -> None:
        self.limits = limits
        self.channel = channel
        self.memory = memory
        self.buffers = buffers
        self.tables = tables
        self.handle = handle  # takes the messages that may also come from the host
        with_slack = limits._replace(gm_bytes=limits.gm_bytes + ALL_SLACK)
        self.assembler = Assembler("<recording>", product, Options(_no_files, with_slack, is_live=True))
        self.machine = Machine(self.assembler.program)
        self.machine.batching = True
        self.machine.guards_neighbours = False  # as on a chip; the replay reports the overrun

    def run(self, launch: RecordedLaunch, vectors_per_block: int) -> None:
        """Returns when every core is done, or raises `Cut`."""
        try:
            _LiveLaunch(self, launch, vectors_per_block).run()
        finally:
            end_progress()


class _CoreState:
    def __init__(self, recorded: RecordedCore) -> None:
        self.recorded = recorded
        self.polling = polling.Polling()
        self.is_asking = False
        self.answer: list[int] = []


class _LiveLaunch:
    """The machine asks for more of a core's lines when it has issued them all, so cores go in a replay's order."""

    def __init__(self, live: LiveRun, launch: RecordedLaunch, vectors_per_block: int) -> None:
        self._live = live
        self._machine = live.machine
        self._launch = launch
        self._vectors_per_block = vectors_per_block
        self._stores: list[ScalarRun] = []  # that the machine has yet to be told of
        self._idle_polls = 0  # since any core last did or saw something new
        self._has_shared_memory = False

        launch.to_feed.append(f".launch {launch.name} blocks={launch.blocks}")
        launch.to_feed += [f".core {core.unit} {core.number}" for core in launch.cores]
        self._heading = launch.to_feed[-1]  # the `.core` line that the assembler saw last
        self._feed(None)
        programs = self._machine.program.launches[-1].cores
        self._states = {programs[core.unit, core.number]: _CoreState(core) for core in launch.cores}

    def run(self) -> None:
        machine = self._machine
        machine.supply = self._supply
        machine.run()
        if machine.stopped:
            for core in machine.cores:
                lines, at = core.program.body.lines, core.frames[0].at
                if at < len(lines) and not core.scalar.queue:
                    self._states[core.program].recorded.drop_after(lines[at])
            raise Cut("an error stopped the kernel")

    def _share_memory(self) -> None:
        self._has_shared_memory = True
        self._live.memory.clear_unified_buffers(len(self._machine.cores))
        for core in self._machine.cores:
            if core.position.unit is Unit.VECTOR:
                memory = core.own_memory(_UB)
                memory.data = self._live.memory.unified_buffer(core.index, memory.size)

    def _supply(self, core: Core) -> bool:
        state = self._states.get(core.program)
        if state is None or state.recorded.is_done:
            return False
        if not self._has_shared_memory:
            self._share_memory()
        if state.is_asking:
            self._answer(state, core)
            return True
        recorded, is_cube = state.recorded, state.recorded.unit is Unit.CUBE
        place = recorded.block_idx, recorded.sub_block_idx, 1 if is_cube else self._vectors_per_block
        self._live.channel.answer(core.index, core.blocked > 0, is_cube, *place, *state.answer)
        state.answer = []
        self._listen(state)
        self._feed(recorded)
        self._define_stores(core)
        report_progress("recording", self._machine.steps)
        return True

    def _listen(self, state: _CoreState) -> None:
        """Takes a core's messages until it gives way."""
        launch, core, live, note = self._launch, state.recorded, self._live, state.polling.note
        heading = f".core {core.unit} {core.number}"
        if heading != self._heading:
            launch.to_feed.append(heading)
            self._heading = heading
        while True:
            kind, _, rest = live.channel.message().partition("\t")
            if kind == "call":
                note(rest)
                launch.add_call(core, launch.steps.of(rest), live.buffers.to_feed)
            elif kind in _ENDS_OF_A_RUN:
                return self._give_way(state, kind)
            elif kind == "scalars":
                note(hash(rest))
                self._add_run(core, read_run(launch.speller, rest.split("\t")))
            else:
                self._take(core, kind, rest.split("\t"))

    def _add_run(self, core: RecordedCore, run: ScalarRun) -> None:
        """The program has made these accesses in place, so the live run needs no line for them."""
        self._launch.add_line(core, line_of(run, self._live.tables), run.site)
        if run.use == "store" and run.target.space in (Space.GM, Space.UB):
            self._stores.append(run)

    def _take(self, core: RecordedCore, kind: str, fields: list[str]) -> None:
        launch = self._launch
        if kind == "shape":
            launch.steps.add_shape(fields)
        elif kind == "vf":
            launch.begin_vector_function(core, int(fields[0]))
        elif kind == "end":
            launch.end_vector_function(core)
        elif kind == "reached":
            core.reached.add(fields[0])
            if not launch.speller.layout.fits(fields[0]):
                launch.declare(core, launch.speller.layout.declared(fields[0]).local)  # which fails
        elif kind in ("report", "fail"):
            site, severity, code, message, way_out = fields
            if code:
                line = report_line(Fault(Code(code), message, help=way_out, severity=severity))
                launch.add_line(core, Piece(line), int(site), line)
            if kind == "fail":
                raise Cut(message, int(site))
        else:
            self._live.handle(kind, fields)

    def _give_way(self, state: _CoreState, kind: str) -> None:
        core = state.recorded
        state.is_asking, core.is_done = kind == "ask", kind == "done"
        state.polling.digest()
        if kind != "pause":
            self._launch.release(core)
        if kind == "wait":
            must_yield = self._is_idle(state) or state.polling.has_had_long_turn()
            if must_yield and len(self._launch.cores) > 1:
                self._launch.add_line(core, Piece(".yield"), None, ".yield")

    def _is_idle(self, state: _CoreState) -> bool:
        self._idle_polls = self._idle_polls + 1 if state.polling.was_idle() else 0
        if self._idle_polls > polling.MOST_IDLE_POLLS and not self._live.channel.has_deadline:
            reason = f"the cores have read the same values {polling.MOST_IDLE_POLLS:,} times; --timeout lets them go on"
            raise Cut(reason, state.recorded.last_site)
        return self._idle_polls > 0

    def _answer(self, state: _CoreState, core: Core) -> None:
        """Reads the values that the program waits for, and notes that it has relied on them."""
        recorded, step = state.recorded, state.recorded.last
        assert step is not None
        answer = answer_to(step, core)
        state.is_asking, state.answer = False, answer.words
        if answer.assumption:
            if answer.replaces_call:
                del recorded.nodes[-1], recorded.live_lines[-1]
            line = core.program.body.lines[-1]
            recorded.append(self._launch.texts.node(answer.assumption, step.site), line)
            core.program.body.append(YIELD, line)  # the `.assume` will end the core's turn in a replay too
            recorded.last = None
            state.polling.note(tuple(answer.words))
            self._is_idle(state)

    def _feed(self, core: RecordedCore | None) -> None:
        launch, live, program = self._launch, self._live, self._machine.program
        launch.to_feed += live.buffers.to_feed
        live.buffers.to_feed.clear()
        if launch.to_feed:
            live.assembler.feed("\n".join(launch.to_feed))
            launch.to_feed.clear()
        launch.fed = program.source.line_count
        if program.report.errors:
            if core:
                core.drop_after(min(each.line for each in program.report.findings if each.severity == ERROR))
            raise Cut("the kernel breaks a rule")
        if program.line_count > live.limits.lines:
            raise Cut(f"it is past the limit of {live.limits.lines:,} lines: see --max-lines", code=Code.LIMIT)
        live.buffers.attach(self._machine)

    def _define_stores(self, core: Core) -> None:
        """The calls before a store have run, or else do not touch its bytes, so this need not wait for them."""
        for run in self._stores:
            if run.target.space is Space.GM:
                start = self._machine.program.globals[self._launch.speller.allocations[run.tag].name].buffer.pointer
            else:
                start = _UB.plus_bytes(run.target.address)
            mark_defined(core.memory_of(start), run.region(start))
        self._stores.clear()


def _no_files(name: str, dtype: DType, count: int) -> Contents:
    raise AssertionError("live lines name no file")
