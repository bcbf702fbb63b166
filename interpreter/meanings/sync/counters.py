from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from asc_isa.families.sync.counters import COUNT_UP, WAIT_FOR_COUNT, WAIT_FOR_TURN, ZEROED_COUNTER
from asc_isa.faults import Code, Fault
from asc_isa.instruction import Call
from asc_isa.products import Pipe
from asc_isa.values import Pointer
from interpreter.checks.left_out import refuse_waiting
from interpreter.checks.occupancy import check_after_wait
from interpreter.chip.core import Core
from interpreter.chip.signals import Signal
from interpreter.meanings import meaning
from interpreter.memory import clocks
from interpreter.memory.clocks import Foreign
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Action

# From the arrivals so far to those that a wait is ordered behind, or None while it is not released.
Release = Callable[[int], int | None]


class Counter:
    def __init__(self, core: Core, word: Pointer) -> None:
        self.machine, self.word = core.machine, word
        self.arrivals: list[Foreign] = []  # each is merged with all before it
        self.last_line = 0

    def describe(self) -> str:
        return f"a counter that stands at {len(self.arrivals)}"

    def last_signal(self) -> int:
        return self.last_line

    def may_yet_come(self) -> bool:
        return False  # any core could count it up, so each wait that is never released is reported

    def leftovers(self) -> Iterator[tuple[int, Fault]]:
        return iter(())

    def arriver(self, core: Core) -> Action:
        pipe = core.pipes[Pipe.MTE3]

        def arrive(line: int, shift: int) -> None:
            issued = self.machine.tick

            def signal() -> None:
                clock = clocks.exported(pipe.clock, core.index, pipe.index, self.machine.tick, issued)
                self.arrivals.append(clocks.merge(self.arrivals[-1], clock) if self.arrivals else clock)

            self.last_line = line
            pipe.submit(signal, line, issued)
            core.drain()

        return arrive

    def waiter(self, core: Core, release: Release) -> Action:
        pipe = core.pipes[Pipe.S]

        def attempt(line: int) -> bool:
            count = release(len(self.arrivals))
            if count is None:
                return True
            self._check_zero(core, line)
            if count:
                self.machine.next_tick()
                pipe.learn(clocks.imported(pipe.clock, core.index, self.arrivals[count - 1]))
                check_after_wait(pipe, line)
            return False

        def wait(line: int, shift: int) -> bool:
            pipe.submit(partial(attempt, line), line, self.machine.tick, self)
            return bool(pipe.queue)  # gives the other cores their turn

        return wait

    def _check_zero(self, core: Core, line: int) -> None:
        """Not before a wait is released: until then, a core may still be clearing the workspace."""
        memory = core.memory_of(self.word)
        word = slice(start := self.word.address - memory.base, start + self.word.dtype.size)
        if memory.data[word].any() or not (memory.all_clean or memory.known[word].all()):
            way_out = "clear it on the host, or in the kernel before the first synchronisation"
            self.machine.report_fault(ZEROED_COUNTER.broken("counter", "it does not hold 0", way_out), line)


def _on_counter(call: Call, bind: Callable[[Counter, Core], Action]) -> Signal:
    word: Pointer = call["counter"]
    buffer = word.buffer
    if buffer and not buffer.address <= word.address <= buffer.address + buffer.size - word.dtype.size:
        message = f"this counter lies outside `{buffer.name}`"
        raise Fault(Code.OUT_OF_BOUNDS, message, operand="counter", help="make the workspace larger")

    def bind_on(core: Core) -> Action:
        refuse_waiting(core)
        return bind(core.machine.signals.setdefault((Counter, word.address), Counter(core, word)), core)

    return Signal(bind_on)


def _wait(call: Call, release: Release) -> Signal:
    return _on_counter(call, lambda counter, core: counter.waiter(core, release))._replace(holds=Pipe.S)


@meaning(COUNT_UP)
def count_up(call: Call, context: CallContext) -> Signal:
    return _on_counter(call, Counter.arriver)._replace(sent_by=Pipe.MTE3)


@meaning(WAIT_FOR_COUNT)
def wait_for_count(call: Call, context: CallContext) -> Signal:
    count = call["count"]  # later arrivals need not have happened on a chip, so they order nothing
    return _wait(call, lambda arrivals: count if arrivals >= count else None)


@meaning(WAIT_FOR_TURN)
def wait_for_turn(call: Call, context: CallContext) -> Signal:
    turn, turns = call["turn"], call["turns"]
    return _wait(call, lambda arrivals: arrivals if arrivals % turns == turn else None)
