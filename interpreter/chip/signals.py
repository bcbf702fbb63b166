"""The effect that works on a core's pipes, and the union of all effects that a meaning may answer with."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from asc_isa.products import Pipe
from interpreter.chip.core import Core
from interpreter.plans.effects import Action, DataDependent, Plan


class Signal(NamedTuple):
    """Synchronisation, and whatever else works on a core's pipes and not on its memory."""

    bind: Callable[[Core], Action]
    tally: Callable[[Core], None] | None = None  # counts a signal or a wait that a deadlock keeps from being issued
    # For the timeline. A barrier on all pipes holds the scalar unit.
    sent_by: Pipe | None = None
    holds: Pipe | None = None
    is_barrier: bool = False


Effect = Plan | DataDependent | Signal
Effects = Effect | list[Effect] | None  # those of a list are issued in turn, as parts of one call
