"""Runs the launches of a program one after another, and lets the cores of each take turns."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Mapping
from itertools import islice

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.enums import EnumType
from asc_isa.faults import Fault
from asc_isa.numerics import Array
from asc_isa.params import Opaque
from asc_isa.values import Scalar
from assembler.program import CoreProgram, Launch, Program, Statement
from assembler.support.gc_pause import paused_collector
from assembler.support.limits import out_of_memory
from assembler.values.expr import Slots, Unset
from assembler.values.places import Selection
from interpreter.checks import launch_end, left_out, streams
from interpreter.checks.deadlocks import report_deadlock
from interpreter.chip.core import Core
from interpreter.chip.state import MachineState, Stop
from interpreter.observe import directives
from interpreter.plans.effects import Action
from interpreter.run.binding import ENTERED, bind, with_literals
from interpreter.run.lookahead import count_unissued

_MOST_CORES_DROPPED = 128
_BUFFERED_ELEMENTS = 1024  # NumPy copies shorter rows before it works on them, and by default far longer ones too


Halts = Callable[[Core, Statement, int], bool]  # asked before a core issues the statement on a line: pause here?


class _Paused(Exception):
    pass


class Machine(MachineState):
    """Runs a program. One that is still being assembled can be run as far as it goes, again and again."""

    def __init__(self, program: Program, inputs: Mapping[str, Array] | None = None, checks: bool = True) -> None:
        super().__init__(program, inputs or {}, checks)
        self.on_restart: Callable[[], None] | None = None
        # Asked when a core has issued its whole program; true if it has pushed more. The order stays that of a replay.
        self.supply: Callable[[Core], bool] | None = None
        self.restart()

    def restart(self) -> None:
        """Goes back to before the first line, with a new report."""
        super().restart()
        self.kernel_cores: list[Core] = []  # of the latest launch that is not the host's
        self.outer: Core | None = None  # runs the lines outside every `.core`
        self.launch_index = 0
        self.stopped = False  # by an error
        self.line = 0  # where it was paused or interrupted
        self.paused_core: Core | None = None  # while it is paused, the core that issues next
        self._until = 0
        self._halts: Halts | None = None
        self._whose_turn = 0
        self._round_progressed = False
        self._globals_done = self._cores_dropped = 0
        self._outer_slots: Slots = []
        if self.on_restart:
            self.on_restart()

    @property
    def has_ended(self) -> bool:
        return self.stopped or self.launch_index == len(self.program.launches)

    def run(self, is_complete: bool = True, until: int = sys.maxsize, halts: Halts | None = None) -> None:
        """Runs all that the program holds. Unless it `is_complete`, its last launch is left open for more lines.

        It pauses right before a statement once `steps` has reached `until`, or if `halts` says so. The next `run`
        goes on from there, in exactly the order of one that never paused.
        """
        self._until, self._halts = until, halts
        with paused_collector(), np.errstate(all="ignore"):
            np.setbufsize(_BUFFERED_ELEMENTS)  # which `errstate` puts back
            try:
                self.declare_globals()
                launches = self.program.launches
                while not self.has_ended:
                    self._advance_launch(launches[self.launch_index])
                    if self.launch_index == len(launches) - 1 and not is_complete:
                        break
                    self._end_launch()
            except Stop:
                self.stopped = True
            except MemoryError:
                self.report_fault(out_of_memory(), 0)
                self.stopped = True
            except _Paused:
                pass
            finally:
                self._halts = None

    def declare_globals(self) -> None:
        new = list(islice(self.program.globals.values(), self._globals_done, None))
        self._globals_done += len(new)
        self.gm.add([each.buffer for each in new], {each.buffer for each in new if each.placed})
        for buffer, contents, _ in new:
            stored = self.inputs.get(buffer.name, contents.stored if contents else None)
            if stored is not None:
                whole = Selection(buffer.pointer, buffer.dtype, range(buffer.count))
                directives.write_from_host(self, None, whole, stored, buffer.line)

    def _begin_launch(self, launch: Launch) -> None:
        for memory in self.gm.stretches:
            memory.shadow.settle()
            memory.shadow.may_skip_reads = self.skips_reads
            memory.cached_stores.clear()
            memory.scalar_writes.clear()
        self.answers.clear()  # they would keep the earlier cores alive
        if not launch.is_host:
            self._cores_dropped += len(self.kernel_cores)
            self.kernel_cores = []
        if self._cores_dropped >= _MOST_CORES_DROPPED:
            self._cores_dropped = 0
            gc.collect(0)  # the collector is paused, and a core refers to itself
        left_out.begin_launch(self, launch)
        self.outer = Core(self, 0, launch.outer, self._outer_slots)
        self.cores = [self.outer]
        self.kernel_cores = self.kernel_cores if launch.is_host else self.cores

    def _advance_launch(self, launch: Launch) -> None:
        if self.outer is None:
            self._begin_launch(launch)
        if self.cores == [self.outer]:
            self._take_turns()
            if launch.cores:
                self.cores = self.kernel_cores = []
        for core_program in islice(launch.cores.values(), len(self.cores), None):
            self.cores.append(Core(self, len(self.cores), core_program, list(self._outer_slots)))
        if launch.cores:
            self._take_turns()

    def _take_turns(self) -> None:
        """Goes round the cores until a whole round has done nothing."""
        for core in self.cores:
            self._catch_up(core, core.program)
        while True:
            while self._whose_turn < len(self.cores):
                self._turn(self.cores[self._whose_turn])
                self._whose_turn += 1
            progressed, self._round_progressed, self._whose_turn = self._round_progressed, False, 0
            if not progressed:
                return

    def _catch_up(self, core: Core, core_program: CoreProgram) -> None:
        """Takes in the declarations that the core's program has gained."""
        core.slots += [None] * (core_program.slot_count - len(core.slots))
        for target, contents, line in core_program.initial_data[core.fills_done :]:
            whole = Selection(target, target.dtype, range(len(contents.stored)))
            try:
                directives.write_from_host(self, core, whole, contents.stored, line)
            except Fault as fault:  # a tile's last fractals may reach past its own bytes
                self.report_fault(fault, line)
                raise Stop from None
        core.fills_done = len(core_program.initial_data)

    def _turn(self, core: Core) -> None:
        """Lets a core issue until it ends, is stalled, or has blocked a pipe."""
        if core.blocked and self.paused_core is None:
            self._round_progressed |= core.drain()
        self.paused_core = None
        frames, actions, slots, until, halts = core.frames, core.actions, core.slots, self._until, self._halts
        is_retry = False
        while not core.scalar.queue:
            frame = frames[-1]
            block, first, outcome = frame.body, frame.at, None
            statements, lines, shifts = block.statements, block.lines, block.extra_offsets
            end = len(statements)
            if first < end:
                allowed = until - self.steps
                if allowed <= 0 or (halts and not is_retry and halts(core, statements[first], lines[first])):
                    self.paused_core, self.line = core, lines[first]
                    raise _Paused
                at, is_retry, self._round_progressed = first, False, True
                places = range(first, first + 1 if halts else end if end - first < allowed else first + allowed)
                try:
                    for at in places:
                        statement = statements[at]
                        try:
                            action = actions[statement]
                        except KeyError:
                            action = actions[statement] = with_literals(core, statement, self.bind(core, statement))
                        if outcome := action(lines[at], shifts[at]):
                            break
                    if not (outcome or first or halts) and frame.number + 2 < len(frame.counters):
                        further = min(len(frame.counters) - frame.number, allowed // end) - 1  # whole passes
                        bound = list(zip(places, map(actions.__getitem__, statements), lines, shifts))
                        while further > 0 and not outcome:
                            further -= 1
                            self.steps += end
                            frame.start_pass(frame.number + 1, slots)
                            for at, action, line, shift in bound:  # noqa: B007
                                if outcome := action(line, shift):
                                    break
                except BaseException as error:
                    frame.at, self.line = at, lines[at]
                    self.steps += at + 1 - first
                    if not isinstance(error, (Fault, MemoryError)):
                        raise
                    self._recover(
                        core, error if isinstance(error, Fault) else out_of_memory(), lines[at], statements[at]
                    )
                    self.steps, is_retry = self.steps - 1, True
                    continue
                frame.at = at + 1
                self.steps += at + 1 - first
            if outcome is ENTERED:
                continue
            if outcome:
                break
            if frame.at < end:
                continue
            if frame.number + 1 < len(frame.counters):
                frame.start_pass(frame.number + 1, slots)
            elif len(frames) > 1:
                frames.pop()
            elif not (self.supply and self.supply(core)):
                break

    def bind(self, core: Core, statement: Statement) -> Action:
        return bind(core, statement)

    def _recover(self, core: Core, fault: Fault, line: int, statement: Statement) -> None:
        """Reports a fault of issuing. Only after a number that was never set can the run go on, with 0."""
        self.report_fault(fault, line, statement)
        if not isinstance(fault, Unset) or not isinstance(fault.type, (DType, EnumType, Opaque)):
            raise Stop
        core.slots[fault.slot] = Scalar(fault.type, 0) if isinstance(fault.type, DType) and fault.type.is_float else 0

    def _end_launch(self) -> None:
        if any(core.blocked for core in self.cores):
            report_deadlock(self.cores, count_unissued(self.cores))
            raise Stop
        for core in self.cores:
            launch_end.report_leftovers(core)
        left_out.end_launch(self)
        streams.end_launch(self, self.launch_index)
        self.cores, self.outer, self.signals = [], None, {}
        self.launch_index += 1
