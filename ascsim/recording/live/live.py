"""Runs a launch while the program makes its calls, so that the program gets the values that it asks for."""

from __future__ import annotations

from collections.abc import Callable

from asc_isa.dtypes import DType
from asc_isa.faults import ERROR, Code
from asc_isa.products import Product, Unit
from ascsim.recording.lines.templates import VF_END, Piece, VectorFunction
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.host import GlobalBuffers
from ascsim.recording.live.launch import Launch, Stream
from assembler.lowering.builder import Options
from assembler.reader import Assembler
from assembler.support.limits import Limits
from assembler.support.progress import end_progress, report_progress
from assembler.values.data import Contents
from interpreter.chip.core import Core
from interpreter.run.scheduler import Machine

MOST_IDLE_POLLS = 50_000
_STEPS = ("call", "tile", "copy", "store", "load")


class Cut(Exception):
    """The program cannot go on."""

    def __init__(self, reason: str, site: int | None = None, code: Code | None = None) -> None:
        self.reason = reason
        self.site = site
        self.code = code  # of the finding, where no line of the trace gives one


class LiveRun:
    """Its findings are dropped: those that count come from replaying the saved trace."""

    def __init__(
        self,
        product: Product,
        limits: Limits,
        channel: Channel,
        buffers: GlobalBuffers,
        note: Callable[[str, list[str]], None],
    ) -> None:
        self._limits = limits
        self._channel = channel
        self._globals = buffers
        self._note = note  # takes the messages that are no core's
        self._assembler = Assembler("<recording>", product, Options(_no_files, limits))
        self._heading = ""  # the `.core` line that it saw last
        self.machine = Machine(self._assembler.program)
        self.machine.batching = True
        self.machine.guards_neighbours = False  # as on a chip; the replay reports the overrun

    def run(self, launch: Launch, vectors_per_block: int) -> None:
        machine, program = self.machine, self._assembler.program
        launch.to_feed.append(f".launch {launch.name} blocks={launch.blocks}")
        launch.to_feed += [f".core {stream.unit} {stream.number}" for stream in launch.streams]
        self._heading = launch.to_feed[-1]
        self._feed(launch, None)
        cores = program.launches[-1].cores
        streams = {cores[stream.unit, stream.number]: stream for stream in launch.streams}

        def supply(core: Core) -> bool:
            stream = streams.get(core.program)
            if stream is None or stream.is_done:
                return False
            if stream.is_asking:
                launch.answer(stream, core)
                if launch.idle_polls > MOST_IDLE_POLLS and not self._channel.has_deadline:
                    reason = f"the cores have read the same values {MOST_IDLE_POLLS:,} times; --timeout lets them go on"
                    raise Cut(reason, stream.nodes[-1][0].site)
                return True
            is_cube = stream.unit is Unit.CUBE
            place = stream.block_idx, stream.sub_block_idx, 1 if is_cube else vectors_per_block
            self._channel.answer(core.index, is_cube, *place, *stream.answer)
            self._listen(launch, stream)
            self._feed(launch, stream)
            report_progress("recording", machine.steps)
            return True

        machine.supply = supply
        machine.run()
        end_progress()
        if machine.stopped:
            for core in machine.cores:
                lines, at = core.program.body.lines, core.frames[0].at
                if at < len(lines) and not core.scalar.queue:
                    streams[core.program].drop_after(lines[at])
            raise Cut("an error stopped the kernel")

    def _listen(self, launch: Launch, stream: Stream) -> None:
        """Takes a core's messages until it waits."""
        heading = f".core {stream.unit} {stream.number}"
        if heading != self._heading:
            launch.to_feed.append(heading)
            self._heading = heading
        stream.answer = []
        while True:
            message = self._channel.message()
            kind, _, rest = message.partition("\t")
            if kind in _STEPS:
                launch.take(stream, message, self._globals.to_feed)
                if kind != "load":
                    continue
            if kind in ("load", "ask", "pause", "done"):
                stream.is_asking, stream.is_done = kind in ("load", "ask"), kind == "done"
                if kind != "pause":
                    launch.release(stream)
                return
            if kind == "address":
                stream.answer = [launch.speller.address(int(rest))]
                return
            if kind == "place":
                local = launch.speller.array_at(int(rest))
                stream.arrays[local] = None
                launch.declare(stream, local)
            elif kind == "vf":
                launch.begin_vector_function(stream, int(rest))
            elif kind == "end":
                launch.end_vector_function(stream)
            else:
                self._note(kind, rest.split("\t"))

    def _feed(self, launch: Launch, stream: Stream | None) -> None:
        program = self._assembler.program
        if launch.to_feed:
            self._assembler.feed("\n".join(launch.to_feed))
            launch.to_feed.clear()
        launch.fed = program.source.line_count
        if program.report.errors:
            if stream:
                stream.drop_after(min(each.line for each in program.report.findings if each.severity == ERROR))
            raise Cut("the kernel breaks a rule")
        if program.line_count > self._limits.lines:
            raise Cut(f"it is past the limit of {self._limits.lines:,} lines: see --max-lines", code=Code.LIMIT)
        self._globals.fill(self.machine)


def mark_ends(launch: Launch, cut: Cut) -> None:
    """A replay must not take what was recorded for the whole kernel."""
    for stream in launch.streams:
        launch.release(stream)
        if not stream.is_done:
            stream.nodes.append(launch.node(Piece(f".assume false  # {cut.reason}"), cut.site))
            marks = (text for text, _ in reversed(stream.nodes) if text is VF_END or isinstance(text, VectorFunction))
            if next(marks, VF_END) is not VF_END:
                stream.nodes.append((VF_END, ()))


def _no_files(name: str, dtype: DType, count: int) -> Contents:
    raise AssertionError("live lines name no file")
