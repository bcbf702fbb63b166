from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from asc_isa.families.sync.pipes import (
    AFTER_COPIES,
    BARRIER,
    BARRIER_ALL,
    LOCK,
    MEM_BAR,
    NOTIFY,
    PAIRED_EVENT,
    PAIRED_LOCK,
    SCALAR_BARRIER,
    UNLOCK,
    WAIT,
)
from asc_isa.faults import Code, Fault
from asc_isa.instruction import Call
from asc_isa.products import Pipe
from interpreter.chip.core import Core, PipeState
from interpreter.chip.signals import Effects, Signal
from interpreter.chip.state import Stop
from interpreter.meanings import meaning, no_effect
from interpreter.memory.clocks import Clock, join
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Action


class Event:
    def __init__(self, source: PipeState, target: PipeState, name: str) -> None:
        self.source, self.target, self.name = source, target, name
        self.signals: deque[tuple[Clock, int, int]] = deque()  # the source's clock, the tick, and the line
        self.balance = 0  # notifies less waits, as issued
        self.unanswered = 0  # the line of a notify that no wait has been issued for
        self.last_line = 0
        self.queued = 0

    def describe(self) -> str:
        return f"{self.name} from {self.source.pipe} to {self.target.pipe}"

    def last_signal(self) -> int:
        return self.last_line

    def may_yet_come(self) -> bool:
        return self.queued > 0

    def lacks_signals(self, fully_counted: Collection[Core]) -> bool:
        return self.balance < 0

    def count(self, signals: int) -> None:
        self.balance += signals

    def leftovers(self) -> Iterator[tuple[int, Fault]]:
        way_out = f"add `asc_sync_wait {self.source.pipe}, {self.target.pipe}, {self.name}`, or leave out this notify"
        for _, _, line in self.signals:
            yield line, Fault(Code.UNMATCHED_EVENT, f"nothing waits for {self.describe()}", help=way_out)

    def notifier(self) -> Action:
        source, signals, core = self.source, self.signals, self.source.core
        machine = core.machine

        def signal_later(line: int) -> None:
            self.queued -= 1
            signals.append((source.clock, machine.tick, line))

        def notify(line: int, shift: int) -> None:
            if self.unanswered:
                fault = PAIRED_EVENT.broken(None, f"{self.describe()} is still set", "wait first, or use another id")
                machine.report_fault(fault, line, None, [(self.unanswered, "it was set here, and no wait came since")])
            self.balance += 1
            self.last_line = line
            if self.balance > 0:
                self.unanswered = line
            if source.queue:
                self.queued += 1
                source.submit(partial(signal_later, line), line, machine.tick)
            else:
                signals.append((source.clock, machine.tick, line))
                if core.blocked:
                    core.drain()

        return notify

    def waiter(self) -> Action:
        target, signals, index, core = self.target, self.signals, self.source.index, self.target.core
        is_scalar = target is core.scalar

        def attempt() -> bool:
            if not signals:
                return True
            clock, tick, _ = signals.popleft()
            target.learn(join(target.clock, clock, index, tick))
            return False

        def wait(line: int, shift: int) -> bool:
            self.balance -= 1
            self.unanswered = 0
            if signals and not target.queue:
                clock, tick, _ = signals.popleft()
                if is_scalar:
                    target.learn(join(target.clock, clock, index, tick))
                else:
                    target.clock = join(target.clock, clock, index, tick)
                return False
            target.submit(attempt, line, core.machine.tick, self)
            return bool(core.scalar.queue)

        return wait


def _event(core: Core, source: Pipe, target: Pipe, name: str) -> Event:
    if (source, target, name) not in core.signals:
        core.signals[source, target, name] = Event(core.pipes[source], core.pipes[target], name)
    return core.signals[source, target, name]


def notify(source: Pipe, target: Pipe, name: str) -> Signal:
    event = partial(_event, source=source, target=target, name=name)
    return Signal(lambda core: event(core).notifier(), lambda core: event(core).count(1), sent_by=source)


def wait(source: Pipe, target: Pipe, name: str) -> Signal:
    event = partial(_event, source=source, target=target, name=name)
    return Signal(lambda core: event(core).waiter(), lambda core: event(core).count(-1), holds=target)


def handshake(source: Pipe, target: Pipe, name: str = "a handshake inside a call") -> list[Any]:
    """Orders all later calls of `target` behind the earlier ones of `source`."""
    return [notify(source, target, name), wait(source, target, name)]


def barrier(pipe: Pipe | None) -> Signal:
    """Returns a barrier on one pipe, or for None on all."""

    def bind(core: Core) -> Action:
        if pipe is None:
            return core.barrier_all
        return core.pipes[pipe].issue_barrier

    return Signal(bind, holds=pipe or Pipe.S, is_barrier=True)


meaning(NOTIFY)(lambda call, context: notify(Pipe(call["pipe"]), Pipe(call["tpipe"]), call["id"]))
meaning(WAIT)(lambda call, context: wait(Pipe(call["pipe"]), Pipe(call["tpipe"]), call["id"]))
meaning(BARRIER)(lambda call, context: barrier(None if call["pipe"] == "PIPE_ALL" else Pipe(call["pipe"])))
meaning(BARRIER_ALL)(lambda call, context: barrier(None))
no_effect(SCALAR_BARRIER)


@meaning(AFTER_COPIES)
def after_copies(call: Call, context: CallContext) -> Effects:
    source, name = call.variant, f"EVENT_ID{call['id']}"
    if source is Pipe.V:
        return [signal for pipe in (Pipe.MTE2, Pipe.MTE3, Pipe.S) for signal in handshake(source, pipe, name)]
    other = Pipe.MTE3 if source is Pipe.MTE2 else Pipe.MTE2
    return [*handshake(source, other, name), *handshake(source, Pipe.V, name), barrier(source)]


@meaning(MEM_BAR)
def memory_barrier(call: Call, context: CallContext) -> Effects:
    kind = call["mem_type"]
    if kind in ("VV_ALL", "VST_VLD"):
        return barrier(Pipe.V)
    # In a vector function, only a scalar load that gives a variable its value is on PIPE_S.
    within_pipe = [barrier(Pipe.V)] if kind in ("VS_ALL", "VST_LD", "SV_ALL", "ST_VLD") else []
    if kind in ("VS_ALL", "VST_LD", "VLD_ST", "VST_ST"):
        return [*within_pipe, *handshake(Pipe.V, Pipe.S)]
    if kind in ("SV_ALL", "ST_VLD", "LD_VST", "ST_VST"):
        return [*within_pipe, *handshake(Pipe.S, Pipe.V)]
    return None  # the other pairs of accesses stay in order without it


class Mutex:
    """Its sections run in the order that they were issued."""

    def __init__(self, core: Core, number: int) -> None:
        self.core, self.number = core, number
        self.open: list[tuple[int, PipeState, str]] = []  # locks that no unlock has been issued for
        self.locks = self.unlocks_issued = self.unlocks_done = self.last_line = 0
        self.releases: dict[PipeState, tuple[Clock, int]] = {}

    def describe(self) -> str:
        holder = f", which line {self.open[0][0]} locked" if len(self.open) > 1 else ""
        return f"mutex {self.number}{holder}"

    def last_signal(self) -> int:
        return self.last_line

    def may_yet_come(self) -> bool:
        return self.unlocks_issued > self.unlocks_done

    def leftovers(self) -> Iterator[tuple[int, Fault]]:
        for line, pipe, _ in self.open:
            way_out = f"add `asc_unlock {pipe.pipe}, {self.number}`"
            yield line, Fault(Code.UNMATCHED_EVENT, f"mutex {self.number} is never unlocked", help=way_out)

    def lock(self, pipe: PipeState, mode: str, line: int, shift: int) -> bool:
        earlier = self.locks
        self.locks += 1
        self.open.append((line, pipe, mode))

        def attempt() -> bool:
            if self.unlocks_done < earlier:
                return True
            for other, (clock, tick) in self.releases.items():
                if other is not pipe:
                    pipe.learn(join(pipe.clock, clock, other.index, tick))
            return False

        if mode == "ASC_LOCK_BLOCK":
            pipe.submit(attempt, line, self.core.machine.tick, self)
        return bool(self.core.scalar.queue)

    def unlock(self, pipe: PipeState, mode: str, line: int, shift: int) -> bool:
        machine = self.core.machine
        if len(self.open) > 1:
            fault = PAIRED_LOCK.broken(None, f"mutex {self.number} is locked already", "unlock it first")
            machine.report_fault(fault, self.open[1][0], None, [(self.open[0][0], "it was locked here")])
            raise Stop
        if not self.open or self.open[0][1:] != (pipe, mode):
            found = f"{pipe.pipe} has not locked mutex {self.number} with {mode}"
            raise PAIRED_LOCK.broken("mutex_id", found, f"put `asc_lock {pipe.pipe}, {self.number}` before its calls")
        self.open.pop()
        earlier, self.last_line = self.unlocks_issued, line
        self.unlocks_issued += 1

        def attempt() -> bool:
            if self.unlocks_done < earlier:
                return True
            self.releases[pipe] = pipe.clock, machine.tick
            self.unlocks_done += 1
            return False

        pipe.submit(attempt, line, machine.tick, self)
        self.core.drain()
        return bool(self.core.scalar.queue)


@meaning(LOCK, UNLOCK)
def lock_or_unlock(call: Call, context: CallContext) -> Signal:
    pipe, locks = Pipe(call["pipe"]), call.overload.instruction is LOCK

    def bind(core: Core) -> Action:
        mutex = core.signals.setdefault((Mutex, call["mutex_id"]), Mutex(core, call["mutex_id"]))
        method = mutex.lock if locks else mutex.unlock
        return partial(method, core.pipes[pipe], call.get("mode", "ASC_LOCK_BLOCK"))

    return Signal(bind, holds=pipe) if locks else Signal(bind, sent_by=pipe)
