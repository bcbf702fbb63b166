from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial, reduce
from typing import Any

from asc_isa.families.sync.cores import (
    ARRIVE,
    COUNTER_LIMIT,
    INTRA_ARRIVE,
    INTRA_WAIT,
    NO_OVERFLOW,
    VECTOR_SYNC_IDS,
    WAIT_FOR_CORES,
    FlagScope,
)
from asc_isa.faults import WARNING, Code, Fault
from asc_isa.instruction import Call
from asc_isa.products import Pipe, Product, Unit
from interpreter.checks.left_out import refuse_waiting
from interpreter.checks.occupancy import check_after_wait
from interpreter.chip.core import Core, PipeState
from interpreter.chip.signals import Signal
from interpreter.meanings import meaning
from interpreter.memory import clocks
from interpreter.memory.clocks import Foreign
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Action

IDS_PER_VECTOR_CORE = 16


class Flag:
    """One core's counter."""

    def __init__(self, core: Core, name: str) -> None:
        self.core, self.name = core, name
        self.signals: deque[Foreign] = deque()
        self.taken: deque[tuple[int, int]] = deque(maxlen=COUNTER_LIMIT)  # the pipe and tick of the latest waits
        self.meetings: list[Meeting] = []  # those that count it up
        self.last_line = 0
        self.waits = 0  # as issued

    def describe(self) -> str:
        absent = [core for meeting in self.meetings if any(meeting.arrivals.values()) for core in meeting.absent()]
        return self.name + (f" (missing: {', '.join(str(core.position) for core in absent[:4])})" if absent else "")

    def last_signal(self) -> int:
        return self.last_line

    def may_yet_come(self) -> bool:
        started = [meeting for meeting in self.meetings if any(meeting.arrivals.values()) or len(meeting.arrivals) == 1]
        if started:
            return any(all(core.blocked and core is not self.core for core in m.absent()) for m in started)
        return any(core.blocked and core is not self.core for core in self.core.machine.cores)

    def leftovers(self) -> Iterator[tuple[int, Fault]]:
        """A count that is left over does no harm unless a later kernel uses the flag."""
        if self.core.machine.conditions.pedantic:
            left = len(self.signals) + sum(max(map(len, meeting.arrivals.values())) for meeting in self.meetings)
            if left:
                message = f"nothing on {self.core.position} waits for {self.name}, so the next kernel finds it set"
                way_out = "wait for it before the end, or leave out this signal"
                yield (
                    self.last_line,
                    Fault(
                        Code.UNMATCHED_EVENT,
                        message,
                        found=f"signals left over: {left}",
                        help=way_out,
                        severity=WARNING,
                    ),
                )

    def lacks_signals(self, fully_counted: Collection[Core]) -> bool:
        senders = [core for meeting in self.meetings for core in meeting.arrivals] or self.core.machine.cores
        signals = sum(min(meeting.issued.values()) for meeting in self.meetings)
        if all(core in fully_counted for core in senders):
            return signals < self.waits
        return not any(count for meeting in self.meetings for count in meeting.issued.values())

    def count_wait(self) -> None:
        self.waits += 1

    def count_up(self, signal: Foreign, line: int) -> None:
        # It overflows on some schedule unless the wait that makes room for it is ordered before it.
        room = COUNTER_LIMIT - len(self.signals)
        freed_by = self.taken[-room] if 0 < room <= len(self.taken) else None
        if room <= 0 or (freed_by and clocks.foreign_tick(signal, self.core.index, freed_by[0]) < freed_by[1]):
            found = f"{self.name} of {self.core.position} can reach {COUNTER_LIMIT + 1}"
            fault = NO_OVERFLOW.broken(None, found, "make the signalling core wait for an answer now and then")
            self.core.machine.report_fault(fault, line)
        self.signals.append(signal)

    def waiter(self, pipe: PipeState) -> Action:
        core = self.core

        def attempt(line: int) -> bool:
            if not self.signals:
                return True
            self.taken.append((pipe.index, core.machine.next_tick()))
            pipe.learn(clocks.imported(pipe.clock, core.index, self.signals.popleft()))
            check_after_wait(pipe, line)
            return False

        def wait(line: int, shift: int) -> bool:
            self.count_wait()
            pipe.submit(partial(attempt, line), line, core.machine.tick, self)
            return bool(pipe.queue)  # gives the other cores their turn

        return wait


class Meeting:
    """Counts its flags up once each of its cores has arrived."""

    def __init__(self, cores: Sequence[Core], flags: Sequence[Flag]) -> None:
        self.arrivals: dict[Core, deque[Foreign]] = {core: deque() for core in cores}
        self.issued = dict.fromkeys(cores, 0)  # how often each has arrived, or is on its way
        self.flags = flags
        for flag in flags:
            flag.meetings.append(self)

    def absent(self) -> list[Core]:
        return [core for core, arrivals in self.arrivals.items() if not arrivals]

    def count_arrival(self, core: Core) -> None:
        self.issued[core] += 1

    def arriver(self, pipe: PipeState) -> Action:
        core, machine = pipe.core, pipe.core.machine

        def arrive(line: int, shift: int) -> None:
            issued = machine.tick

            def signal() -> None:
                self.arrivals[core].append(clocks.exported(pipe.clock, core.index, pipe.index, machine.tick, issued))
                if all(self.arrivals.values()):
                    merged = reduce(clocks.merge, [arrivals.popleft() for arrivals in self.arrivals.values()])
                    for flag in self.flags:
                        flag.count_up(merged, line)

            self.count_arrival(core)
            for flag in self.flags:
                flag.last_line = line
            pipe.submit(signal, line, issued)
            core.drain()

        return arrive


def _flag(core: Core, name: str) -> Flag:
    if (Flag, name) not in core.signals:
        core.signals[Flag, name] = Flag(core, name)
    return core.signals[Flag, name]


Route = Callable[[Core], tuple[Sequence[Core], Sequence[tuple[Core, str]]]]


def arrival(pipe: Pipe, route: Route) -> Signal:
    """`route` gives the cores that must all arrive, and the flags (a core and a name) that then count up."""

    def meeting(core: Core) -> Meeting:
        cores, flags = route(core)
        key: Any = (tuple(cores), tuple(flags))
        meetings = core.machine.signals
        if key not in meetings:
            meetings[key] = Meeting(cores, [_flag(*flag) for flag in flags])
        return meetings[key]

    return Signal(
        lambda core: meeting(core).arriver(core.pipes[pipe]),
        lambda core: meeting(core).count_arrival(core),
        sent_by=pipe,
    )


def flag_wait(pipe: Pipe, name: str) -> Signal:
    return Signal(
        lambda core: _flag(core, name).waiter(core.pipes[pipe]), lambda core: _flag(core, name).count_wait(), holds=pipe
    )


def in_scope(scope: FlagScope, name: str) -> Route:
    def route(core: Core) -> tuple[Sequence[Core], Sequence[tuple[Core, str]]]:
        unit = core.position.unit or Unit.VECTOR
        if scope is FlagScope.INTER:
            refuse_waiting(core)
            arriving = told = [other for other in core.machine.cores if other.position.unit is core.position.unit]
        else:
            arriving = core.partners(unit)
            told = (
                arriving
                if scope is FlagScope.SUBBLOCK
                else core.partners(Unit.CUBE if unit is Unit.VECTOR else Unit.VECTOR)
            )
        return arriving, [(other, name) for other in told]

    return route


@meaning(ARRIVE)
def arrive(call: Call, context: CallContext) -> Signal:
    return arrival(Pipe(call["pipe"]), in_scope(call.variant, f"flag {call['flag_id']}"))


@meaning(WAIT_FOR_CORES)
def wait_for_cores(call: Call, context: CallContext) -> Signal:
    holds_one_pipe = call.product is Product.A950 and call["pipe"] != "PIPE_ALL"
    return flag_wait(Pipe(call["pipe"]) if holds_one_pipe else Pipe.S, f"flag {call['flag_id']}")


def _sync_id(call: Call, context: CallContext) -> int:
    number = call["sync_id"]
    if context.position.unit is Unit.VECTOR and number >= IDS_PER_VECTOR_CORE:
        raise VECTOR_SYNC_IDS.broken("sync_id", f"found {number}", f"use {number - IDS_PER_VECTOR_CORE}")
    return number


def within_block(number: int) -> Route:
    def route(core: Core) -> tuple[Sequence[Core], Sequence[tuple[Core, str]]]:
        position = core.position
        if position.unit is not Unit.CUBE:
            theirs = number + IDS_PER_VECTOR_CORE * position.sub_block_idx
            return [core], [(cube, f"sync id {theirs}") for cube in core.partners(Unit.CUBE)]
        sub_block, theirs = divmod(number, IDS_PER_VECTOR_CORE)
        vectors = [other for other in core.partners(Unit.VECTOR) if other.position.sub_block_idx == sub_block]
        return [core], [(vector, f"sync id {theirs}") for vector in vectors]

    return route


meaning(INTRA_ARRIVE)(lambda call, context: arrival(Pipe(call["pipe"]), within_block(_sync_id(call, context))))
meaning(INTRA_WAIT)(lambda call, context: flag_wait(Pipe(call["pipe"]), f"sync id {_sync_id(call, context)}"))
