"""Vector clocks: what a pipe knows to have finished.

Every call that touches memory gets the next tick of one counter. A clock holds, for each pipe of its own core, the
tick up to which that pipe's calls are done, and last a dictionary with the same for other cores. Clocks are shared,
so none is changed once another holder has it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from asc_isa.products import Pipe

PIPE_INDEX = {pipe: index for index, pipe in enumerate(Pipe)}
SCALAR = PIPE_INDEX[Pipe.S]
FOREIGN = len(Pipe)


@dataclass(frozen=True, eq=False)
class PipeId:
    """One pipe of one core, as the indices that clocks know it by. Each pipe has one, so `is` compares them."""

    core: int
    index: int


Clock = list[Any]
Foreign = dict[int, tuple[int, ...]]  # by the index of the core

NOTHING: Foreign = {}


def at_tick(tick: int, foreign: Foreign = NOTHING) -> Clock:
    return [tick] * FOREIGN + [foreign]


def join(mine: Clock, theirs: Clock, pipe: int, tick: int) -> Clock:
    """Returns the clock after a signal that `pipe` sent at `tick`. Unrolled, since every wait comes here."""
    a0, a1, a2, a3, a4, a5, a6, far = mine
    b0, b1, b2, b3, b4, b5, b6, their_far = theirs
    joined: Clock = [
        a0 if a0 > b0 else b0,
        a1 if a1 > b1 else b1,
        a2 if a2 > b2 else b2,
        a3 if a3 > b3 else b3,
        a4 if a4 > b4 else b4,
        a5 if a5 > b5 else b5,
        a6 if a6 > b6 else b6,
        far if far is their_far else merge(far, their_far),
    ]
    if tick > joined[pipe]:
        joined[pipe] = tick
    return joined


def merge(mine: Foreign, theirs: Foreign) -> Foreign:
    """Returns the later tick for each pipe of each core.

    If one argument has them all, it is returned itself, so that later joins can compare by identity.
    """
    if mine is theirs or not theirs:
        return mine
    merged = dict(theirs)
    for core, ticks in mine.items():
        other = merged.setdefault(core, ticks)
        if other is not ticks and other != ticks:
            merged[core] = tuple([a if a > b else b for a, b in zip(ticks, other)])  # `max` takes twice as long
    return theirs if merged == theirs else mine if merged == mine else merged


def exported(clock: Clock, core: int, pipe: int, tick: int, issued: int) -> Foreign:
    """Returns the ticks that a signal to other cores carries. The scalar unit is done up to the signal's issue."""
    own = clock[:FOREIGN]
    own[SCALAR], own[pipe] = max(own[SCALAR], issued), tick
    return {**clock[FOREIGN], core: tuple(own)}


def imported(clock: Clock, core: int, signal: Foreign) -> Clock:
    """Returns the clock of a pipe of `core` after it has waited for a signal of other cores."""
    return join(clock, [*signal.get(core, (0,) * FOREIGN), signal], SCALAR, 0)


def foreign_tick(foreign: Foreign, core: int, pipe: int) -> int:
    return foreign[core][pipe] if core in foreign else 0
