"""Chooses which of a call's races to report, and the synchronisation that ends them all."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from asc_isa.products import Pipe, Space
from assembler.support.advice import Api, api_of
from interpreter.checks.races import Race, memory_barrier
from interpreter.chip.core import PipeState
from interpreter.memory.cells import ISSUED, LINE, READ, TICK
from interpreter.plans.effects import Hazard

_EVENT_IDS = [f"EVENT_ID{number}" for number in range(6)]  # the vendor reserves the other two
# From the pipe that fills a queue's tensor to the one that uses it.
_QUEUED = {
    (Pipe.MTE2, Pipe.V),
    (Pipe.V, Pipe.MTE3),
    (Pipe.MTE2, Pipe.MTE1),
    (Pipe.MTE1, Pipe.M),
    (Pipe.M, Pipe.FIX),
}


def report_races(races: Sequence[Race], same_values: Sequence[bool]) -> None:
    """`same_values` tells for each whether it is between two writes of the same values."""
    same = dict(zip(races, same_values))
    within_core = defaultdict(list)
    for race in races:
        if race.one_core and not race.is_reported():
            within_core[race.later.stamp[ISSUED], race.later.pipe].append(race)
    for together in within_core.values():
        leading = _leading(together)
        fix = _fix_within_core(leading)
        for race in dict.fromkeys([*leading, *together]):  # a graver one replaces the first
            race.report(same[race], fix)
    for race in races:
        if not race.one_core and not race.is_reported():
            race.report(same[race], _fix_between_cores(race))


def _ends(fixed: Race, other: Race) -> bool:
    """Whether waiting for the earlier pipe of one race, right before the call, ends the other too."""
    awaited, pipe = fixed.earlier.pipe_state, other.earlier.pipe_state
    return awaited is pipe or (not fixed.one_pipe and awaited.clock[pipe.index] >= other.earlier.stamp[TICK])


def _leading(races: list[Race]) -> list[Race]:
    """Returns as few of one call's races as will do: their fixes end all the others."""
    leading = []
    while races:
        by_pipe = {race.earlier.pipe: race for race in reversed(races)}
        candidates = [race for race in races if by_pipe[race.earlier.pipe] is race]
        leading.append(max(candidates, key=lambda race: sum(_ends(race, other) for other in races)))
        races = [race for race in races if not _ends(leading[-1], race)]
    return leading


def _fix_within_core(races: list[Race]) -> str:
    """Both halves of an event go before the later call. There they stay paired, whatever the loops and branches."""
    line = races[0].later.stamp[LINE]
    inside = [_barrier_in_vector_function(race) for race in races]
    outside = [call for race, barrier in zip(races, inside) if not barrier for call in _waiting_calls(race)]
    parts = [f"{_listed(calls)} before line {line}" for calls in (outside, list(filter(None, inside))) if calls]
    if outside and races[0].later.bound.statement.in_vector_function:
        parts[0] += ", outside any vector function"
    return f"put {'; and '.join(parts)}{_with_queue(races[0]) if len(races) == 1 else ''}"


def _barrier_in_vector_function(race: Race) -> str | None:
    earlier, later = race.earlier, race.later
    if race.one_pipe and later.cell.pattern.hazard is Hazard.STORE_LOAD:
        return f"asc_mem_bar {memory_barrier(earlier, later)}"
    are_inside = earlier.bound.statement.in_vector_function and later.bound.statement.in_vector_function
    return "asc_mem_bar VST_LD" if are_inside and (earlier.pipe, later.pipe) == (Pipe.V, Pipe.S) else None


def _waiting_calls(race: Race) -> list[str]:
    source, target = race.earlier.pipe_state, race.later.pipe_state
    if race.one_pipe:
        return [f"asc_sync_pipe {target.pipe}"]
    event = _free_event(source, target, race)
    if event is None:
        return ["asc_sync_pipe PIPE_ALL"]
    return [f"asc_sync_{half} {source.pipe}, {target.pipe}, {event}" for half in ("notify", "wait")]


def _free_event(source: PipeState, target: PipeState, race: Race) -> str | None:
    """Kernels take their ids from 0 up, and we have not seen the rest of this one: the highest is the safest."""
    unused = [name for name in _EVENT_IDS if (source.pipe, target.pipe, name) not in source.core.signals]
    if unused == _EVENT_IDS and not race.later.bound.report.source.mentions(f"{source.pipe}, {target.pipe},"):
        return unused[0]
    return unused[-1] if unused else None


def _with_queue(race: Race) -> str:
    """Returns what a kernel in the C++ API has more likely got wrong."""
    earlier, later = race.earlier, race.later
    if api_of(later.bound.report.source) is not Api.CPP or later.access.memory.space is Space.GM:
        return ""
    first, second = earlier.stamp[LINE], later.stamp[LINE]
    if (earlier.pipe, later.pipe) in _QUEUED and earlier.kind != READ:
        return (
            f"\nif the tensor is a queue's, `EnQue` it after line {first} and `DeQue` it before line {second} instead"
        )
    if (later.pipe, earlier.pipe) in _QUEUED and later.kind != READ:
        return (
            f"\nif the tensor is a queue's, call `FreeTensor` only after line {first}, "
            f"and `AllocTensor` before line {second} instead"
        )
    return ""


def _fix_between_cores(race: Race) -> str:
    earlier, later = race.earlier, race.later
    scope = "inter" if earlier.pipe_state.core.position.unit is later.pipe_state.core.position.unit else "block"
    atomics = ", update it atomically" if race.both_write else ""
    if later.access.memory.space is Space.SSBUF:  # only one block's cores reach it, and it has no atomics
        scope, atomics = "subblock" if scope == "inter" else scope, ""
    return (
        f"give each core its own range{atomics}, or order the cores: `asc_sync_{scope}_arrive {earlier.pipe}, 0` "
        f"after the access that must come first, and `asc_sync_{scope}_wait {later.pipe}, 0` before the other"
    )


def _listed(calls: list[str]) -> str:
    *first, last = (f"`{call}`" for call in calls)
    return f"{', '.join(first)} and {last}" if first else last
