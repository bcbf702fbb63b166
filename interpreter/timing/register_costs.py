"""How long a vector function of the 950 takes. Its calls queue in order, and start when operands and a port allow."""

from __future__ import annotations

import heapq
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import groupby

from asc_isa.timing import register_rates as rates
from asc_isa.timing.chips import ChipTiming
from interpreter.timing.register_steps import PORT_COUNT, Step, steps_of
from interpreter.timing.work import Passes

_SETTLED = 256  # steps, after which a loop is taken to go on at a steady rate
_Loop = tuple[int, tuple[Step, ...]]


def function_cycles(function: tuple[Passes, ...], chip: ChipTiming, with_conflicts: bool = True) -> float:
    loops = list(_loops(function, with_conflicts))
    shortened = tuple((min(times, 2 * _settling_passes(steps)), steps) for times, steps in loops)
    cycles, cycles_a_pass = _simulated(shortened, chip)
    left_out = (times - simulated for (times, _), (simulated, _) in zip(loops, shortened))
    return chip.function_cycles + cycles + sum(times * each for times, each in zip(left_out, cycles_a_pass))


def library_function_cycles(arithmetic: float, loads: float, stores: float, chip: ChipTiming) -> float:
    """Of a call on UB, which is a function of its own. Takes the cycles that it needs of each kind of port."""
    filling = rates.LOAD_LATENCY + rates.LATENCY + rates.STORE_LATENCY
    return chip.function_cycles + filling + max(arithmetic / 2, (loads + stores) / 2, stores)


def _loops(function: tuple[Passes, ...], with_conflicts: bool) -> Iterator[_Loop]:
    """The calls between two loops are one pass."""
    for is_straight, group in groupby(function, lambda passes: passes.times == 1):
        if is_straight:
            yield 1, steps_of(tuple(call for passes in group for call in passes.calls), with_conflicts)
        else:
            yield from ((times, steps_of(calls, with_conflicts)) for times, calls in group)


def _settling_passes(steps: tuple[Step, ...]) -> int:
    return max(_SETTLED // len(steps), 4)


@lru_cache(maxsize=4096)
def _simulated(loops: tuple[_Loop, ...], chip: ChipTiming) -> tuple[float, list[float]]:
    """Returns the cycles of all, and for each loop those of a pass in its second half."""
    unit, cycles_a_pass = _VectorUnit(chip), []
    for times, steps in loops:
        unit.run(steps * (times // 2))
        halfway = unit.finished
        unit.run(steps * (times - times // 2))
        cycles_a_pass.append((unit.finished - halfway) / (times - times // 2))
    return unit.finished, cycles_a_pass


class _VectorUnit:
    """Registers are renamed, so a step waits only for those that it reads."""

    def __init__(self, chip: ChipTiming) -> None:
        self._chip = chip
        self._taken = [bytearray() for _ in range(PORT_COUNT)]  # for each port, a byte for each cycle
        self._written: dict[Hashable, int] = {}  # when each register's newest value is there
        self._queue: list[int] = []  # a heap of the starts of the steps that hold a place
        self._queued = 0.0  # when the next step can join
        self.finished = 0

    def run(self, steps: tuple[Step, ...]) -> None:
        for step in steps:
            if step.is_barrier:
                self._queued = max(self._queued, self.finished) + self._chip.barrier_cycles
                continue
            if len(self._queue) == self._chip.queued_calls:
                self._queued = max(self._queued, heapq.heappop(self._queue))
            start = max([int(self._queued), *(self._written.get(register, 0) for register in step.reads)])
            if step.cycles:
                start = self._take_port(step, start)
            heapq.heappush(self._queue, start)
            self._queued += 1 / self._chip.queued_calls_a_cycle
            self._written.update(dict.fromkeys(step.writes, start + step.latency))
            self.finished = max(self.finished, start + max(step.latency, step.cycles))

    def _take_port(self, step: Step, ready: int) -> int:
        """Returns the first cycle from which one of its ports is free for long enough."""
        gap, choices = bytes(step.cycles), []
        for port in step.ports.value:
            taken = self._taken[port]
            taken += bytes(max(max(ready, self.finished) + step.cycles - len(taken), 0))
            choices.append((taken.find(gap, ready), taken))
        start, taken = min(choices, key=lambda choice: choice[0])
        taken[start : start + step.cycles] = b"\1" * step.cycles
        return start
