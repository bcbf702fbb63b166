"""Unit flags: a flag on each fractal of L0C, which a product sets and a copy out of L0C clears.

A flag says less than an event. It tells that the other side has begun its call, and is done with that fractal: not
that a copy has written its target, nor that a product has read its operands, unless that fractal was its last.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from asc_isa.faults import WARNING, Code, Fault
from asc_isa.products import Pipe
from interpreter.chip.core import Core, PipeState
from interpreter.chip.signals import Effect, Signal
from interpreter.memory.clocks import Clock, join
from interpreter.plans.regions import Region

FLIP = 3  # a unit flag of 2 only waits
_FRACTAL = 1024


class _Flip(NamedTuple):
    """The call that last changed a flag."""

    clock: Clock
    tick: int
    line: int
    last: int  # of its fractals


class _FlaggedPipe:
    """The cube or the fixpipe, and the fractals that the other has handed to it."""

    def __init__(self, pipe: PipeState, awaits: str) -> None:
        self.pipe = pipe
        self.awaits = awaits
        self.handed: dict[int, _Flip] = {}
        self.on_their_way = 0
        self.last_line = 0
        self.passed: frozenset[int] | None = None  # those of its last wait, unless a flag has changed since

    def describe(self) -> str:
        return self.awaits

    def last_signal(self) -> int:
        return self.last_line

    def may_yet_come(self) -> bool:
        return self.on_their_way > 0


class UnitFlags:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.cube = _FlaggedPipe(core.pipes[Pipe.M], "a copy out of L0C to clear its unit flags")
        self.fixpipe = _FlaggedPipe(core.pipes[Pipe.FIX], "a product to set its unit flags")

    def leftovers(self) -> Iterator[tuple[int, Fault]]:
        way_out = "copy the whole result out with a unit flag of 3, or call `asc_set_l0c2gm_config 0, 0, true`"
        for line in {flip.line for flip in self.fixpipe.handed.values()}:
            message = "nothing clears some of the unit flags that this product sets"
            yield line, Fault(Code.UNMATCHED_EVENT, message, help=way_out, severity=WARNING)

    def _sides(self, pipe: Pipe) -> tuple[_FlaggedPipe, _FlaggedPipe]:
        return (self.cube, self.fixpipe) if pipe is Pipe.M else (self.fixpipe, self.cube)

    def wait(self, pipe: Pipe, fractals: frozenset[int], line: int, shift: int) -> None:
        side, other = self._sides(pipe)
        state, full = side.pipe, self.fixpipe.handed.keys()

        def attempt() -> bool:
            if fractals == side.passed:  # as for each product that adds to the same result
                return False
            if not (full.isdisjoint(fractals) if pipe is Pipe.M else fractals <= full):
                return True
            for flip in {flip.tick: flip for at in fractals if (flip := side.handed.get(at))}.values():
                has_ended = pipe is Pipe.FIX and flip.last in fractals
                state.learn(join(state.clock, flip.clock, other.pipe.index, flip.tick if has_ended else 0))
                state.flagged = max(state.flagged, flip.tick)
            side.passed = fractals
            return False

        state.submit(attempt, line, self.core.machine.tick, side)

    def flip(self, pipe: Pipe, fractals: frozenset[int], line: int, shift: int) -> None:
        side, other = self._sides(pipe)
        other.on_their_way += 1
        other.last_line = line

        def hand_over() -> None:
            other.on_their_way -= 1
            side.passed = other.passed = None
            flip = _Flip(side.pipe.clock, self.core.machine.tick, line, max(fractals))
            for fractal in fractals:
                side.handed.pop(fractal, None)
                other.handed[fractal] = flip

        side.pipe.submit(hand_over, line, self.core.machine.tick)
        self.core.drain()

    def clear(self, line: int, shift: int) -> None:
        def forget() -> None:
            self.fixpipe.handed.clear()
            self.cube.passed = self.fixpipe.passed = None

        self.fixpipe.pipe.submit(forget, line, self.core.machine.tick)
        self.core.drain()


def _flags_of(core: Core) -> UnitFlags:
    if UnitFlags not in core.signals:
        core.signals[UnitFlags] = UnitFlags(core)
    return core.signals[UnitFlags]


def _fractals_of(region: Region) -> Iterator[int]:
    if region.footprint:
        starts, ends = (edge + region.pointer.address for edge in region.footprint.runs)
        for first, last in set(zip((starts // _FRACTAL).tolist(), ((ends - 1) // _FRACTAL).tolist())):
            yield from range(first, last + 1)


def under_unit_flag(mode: int, pipe: Pipe, in_l0c: Iterable[Region], work: Iterable[Effect]) -> list[Effect]:
    """Returns the effects of a product (PIPE_M) or of a copy out of L0C (PIPE_FIX), with its unit flag of 0, 2 or 3."""
    if not mode:
        return list(work)
    fractals = frozenset(fractal for region in in_l0c for fractal in _fractals_of(region))
    wait = Signal(lambda core: partial(_flags_of(core).wait, pipe, fractals))
    flip = Signal(lambda core: partial(_flags_of(core).flip, pipe, fractals))
    return [wait, *work, flip] if mode == FLIP else [wait, *work]


CLEAR_UNIT_FLAGS = Signal(lambda core: _flags_of(core).clear)
