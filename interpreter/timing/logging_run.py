"""Runs a program for its event log. It moves no data, unless that turns out to decide what is called."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from asc_isa.families.system.data_cache import BYPASS_L2
from asc_isa.faults import Fault
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.products import Pipe, Space
from assembler.program import (
    Assign,
    Assume,
    AssumeData,
    CallStatement,
    Expect,
    HostStatement,
    Launch,
    Loop,
    Print,
    Program,
    Statement,
    VectorFunctionStart,
)
from assembler.support.caches import BoundedCache
from assembler.support.gc_pause import paused_collector
from assembler.support.limits import IN_FORCE
from assembler.values.expr import Slots, Unset
from interpreter.chip.conditions import Conditions
from interpreter.chip.core import Core
from interpreter.chip.signals import Effect, Signal
from interpreter.meanings.sync.pipes import barrier
from interpreter.memory.clocks import PIPE_INDEX
from interpreter.plans.effects import Action, Plan
from interpreter.run.calls import under_settings
from interpreter.run.driver import slices
from interpreter.run.scheduler import Halts, Machine
from interpreter.timing.event_log import EventLog, LaneWriter
from interpreter.timing.log_limit import most_calls, too_many_calls
from interpreter.timing.steady_loops import SteadyLoops
from interpreter.timing.vector_functions import VectorFunctions, is_flat_register_loop
from interpreter.timing.work import Role, Work
from interpreter.timing.work_of_calls import what_is_left_out, work_of

_MOST_CACHED_CALLS = 4096


class _NeedsData(Exception):
    """An address, a count or the order of cores depends on data."""


def logged_run(program: Program, inputs: Mapping[str, Array], conditions: Conditions) -> LoggingMachine:
    """Returns the machine at its end. Unless it has `stopped`, its `logs` are whole."""
    with paused_collector():
        return _logged_run(program, inputs, conditions)


def _logged_run(program: Program, inputs: Mapping[str, Array], conditions: Conditions) -> LoggingMachine:
    try:
        machine = LoggingMachine(program, inputs, conditions, moves_data=False)
        deque(slices(machine), maxlen=0)
    except _NeedsData:
        machine = LoggingMachine(program, inputs, conditions, moves_data=True)
        deque(slices(machine), maxlen=0)
    return machine


class LoggingMachine(Machine):
    def __init__(self, program: Program, inputs: Mapping[str, Array], conditions: Conditions, moves_data: bool) -> None:
        super().__init__(program, inputs, checks=False)
        self.conditions = conditions
        self.moves_data = moves_data
        self.is_in_vector_function = False  # whose calls are no events of their own
        self.logs: list[EventLog] = []  # of the launches that are not the host's
        # A recording has loaded what an earlier call wrote, and gone on from there.
        self.has_assumed_results = False
        self.loads_only_zeros: dict[str, bool] = {}  # for each global buffer from which a recording loads scalars
        self._written: set[object] = set()
        self._loaded: set[object] = set()
        self._writers: dict[int, list[LaneWriter]] = {}
        self._functions: dict[Core, VectorFunctions] = {}
        self._bypassed: dict[object, bool] = {}  # by core, buffer and whether it is written
        self._steady_loops = SteadyLoops(self._room_for_events)
        self._ended_events = 0  # of the launches that have ended

    def run(self, is_complete: bool = True, until: int = sys.maxsize, halts: Halts | None = None) -> None:
        super().run(is_complete, until, halts)
        if not self.stopped and self._room_for_events() < 0:
            self.report_fault(too_many_calls(IN_FORCE.get()), self.line)
            self.stopped = True

    def _room_for_events(self) -> int:
        return most_calls(IN_FORCE.get()) - self._ended_events - (len(self.logs[-1]) if self.outer else 0)

    def _begin_launch(self, launch: Launch) -> None:
        super()._begin_launch(launch)
        self.logs.append(EventLog(launch))
        self._writers, self._functions, self._bypassed = {}, {}, {}

    def _end_launch(self) -> None:
        super()._end_launch()
        for functions in self._functions.values():
            functions.close()
        if not self.logs[-1]:
            self.logs.pop()
        else:
            self._ended_events += len(self.logs[-1])

    def _recover(self, core: Core, fault: Fault, line: int, statement: Statement) -> None:
        if isinstance(fault, Unset) and not self.moves_data:
            raise _NeedsData
        super()._recover(core, fault, line, statement)

    def _writer(self, core: Core, pipe: Pipe) -> LaneWriter:
        return LaneWriter.of_core(self.logs[-1], self._writers, core)[PIPE_INDEX[pipe]]

    def _functions_of(self, core: Core) -> VectorFunctions:
        if core not in self._functions:
            self._functions[core] = VectorFunctions(self.logs[-1], self._writer(core, Pipe.V), core.slots)
        return self._functions[core]

    def bind(self, core: Core, statement: Statement) -> Action:
        if isinstance(statement, (Expect, Print, AssumeData)):
            self.has_assumed_results |= isinstance(statement, AssumeData)
            return _nothing
        if isinstance(statement, HostStatement) and not self.moves_data:
            return _nothing
        if isinstance(statement, VectorFunctionStart):
            return self._functions_of(core).open
        if isinstance(statement, CallStatement):
            return (
                self._in_vector_function(core, statement)
                if statement.in_vector_function
                else self._call(core, statement)
            )
        if isinstance(statement, Loop) and not self.moves_data and is_flat_register_loop(statement):
            return partial(self._functions_of(core).add_loop, statement)
        action = super().bind(core, statement)
        if isinstance(statement, Loop) and not self.moves_data and self._steady_loops.is_steady(statement):
            writers = LaneWriter.of_core(self.logs[-1], self._writers, core)
            return self._steady_loops.bind(core, statement, writers, action)
        if isinstance(statement, Assign) and not self.moves_data:
            return partial(_assign_if_known, action, core.slots, statement.slot)
        return partial(_unless_unknown, action) if isinstance(statement, Assume) else action

    def _in_vector_function(self, core: Core, statement: CallStatement) -> Action:
        functions = self._functions_of(core)
        run = self._call(core, statement) if self.moves_data else None

        def act(line: int, shift: int) -> Any:
            functions.add_call(statement)
            if run is None:
                return functions.forget_results(statement)
            self.is_in_vector_function = True
            try:
                return run(line, shift)
            finally:
                self.is_in_vector_function = False

        return act

    def _call(self, core: Core, statement: CallStatement) -> Action:
        slots, values, offset = core.slots, statement.values, statement.gm_offset.evaluate
        results = [] if self.moves_data else [each.slot for each in statement.targets.values() if not each.tracked]
        if not (statement.varying or results):
            return super().bind(core, statement)
        actions = BoundedCache[tuple[Any, ...], Action](_MOST_CACHED_CALLS)

        def act(line: int, shift: int) -> Any:
            operands = values(slots)
            action = actions.get(operands) or actions.keep(operands, under_settings(core, statement, operands))
            shift += offset(slots)
            for slot in results:  # those that need no data are set again at once
                slots[slot] = None
            return action(line, shift)

        return act

    def adapt(self, call: Call, context: Any, effects: list[Effect]) -> list[Effect]:
        adapted: list[Effect] = []
        name = call.overload.name
        self._note_loads_of_results(effects)
        self._steady_loops.note(call.overload.instruction, effects)
        if call.overload.instruction is BYPASS_L2:
            return [Signal(partial(self._bind_bypass, call))]
        for effect in [*effects, barrier(None)] if call.overload.form.sync else effects:
            if not isinstance(effect, Signal):
                logging = self._logging(work_of(call, context, effect), what_is_left_out(call, effect))
                adapted += [logging, effect] if self.moves_data else [logging]
            elif effect.sent_by:
                adapted += [self._logging(Work(name, effect.sent_by, Role.SIGNAL, call)), effect]
            elif effect.holds:
                wait = Work(name, effect.holds, Role.WAIT, call, is_barrier=effect.is_barrier)
                adapted += [effect, self._logging(wait)]
            else:
                adapted.append(effect)
        return adapted

    def _note_loads_of_results(self, effects: list[Effect]) -> None:
        """It goes by whole buffers, and counts all of UB as one, which vector functions write unseen."""
        for effect in effects:
            if isinstance(effect, Plan) and effect.assumed:
                pointer = effect.reads[0].pointer
                self._loaded.add(pointer.buffer)
                self.has_assumed_results |= pointer.space is not Space.GM
                if pointer.space is Space.GM and pointer.buffer:
                    so_far = self.loads_only_zeros.get(pointer.buffer.name, True)
                    self.loads_only_zeros[pointer.buffer.name] = so_far and not effect.assumed.values.any()
            elif isinstance(effect, Plan) and not effect.cached:
                self._written.update(region.pointer.buffer for region in effect.writes)
        self.has_assumed_results |= not self._written.isdisjoint(self._loaded)

    def _bind_bypass(self, call: Call, core: Core) -> Action:
        def set_hints(line: int, shift: int) -> None:
            self._bypassed[core, call["buffer"].buffer, False] = call["loads"]
            self._bypassed[core, call["buffer"].buffer, True] = call["stores"]

        return set_hints

    def _logging(self, work: Work, left_out: str | None = None) -> Signal:
        outside = work.in_global_memory
        moves = outside and work.call and outside.pointer.operand == work.call.overload.relocatable
        address = outside.pointer.address if outside else 0
        bypassing = replace(work, bypasses_l2=True) if outside else work

        def bind(core: Core) -> Action:
            issue, bypassed = self._writer(core, work.pipe).issue, self._bypassed
            hint = (core, outside.pointer.buffer, outside.is_written) if outside else None
            if left_out:
                self.logs[-1].left_out[left_out] = None

            def log(line: int, shift: int) -> None:
                if not self.is_in_vector_function:
                    hinted = bypassing if bypassed and bypassed.get(hint) else work
                    issue(hinted, line, address + shift if moves else address)

            return log

        return Signal(bind)


def _nothing(line: int, shift: int) -> None:
    pass


def _assign_if_known(assign: Action, slots: Slots, slot: int, line: int, shift: int) -> None:
    try:
        assign(line, shift)
    except Unset:
        slots[slot] = None


def _unless_unknown(assume: Action, line: int, shift: int) -> Any:
    """What a recording assumed of data that has not moved is taken on trust."""
    try:
        return assume(line, shift)
    except Unset:
        return True
