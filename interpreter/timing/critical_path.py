"""The chain of events that decides when a launch ends: each could not have started before the one before it."""

from __future__ import annotations

from typing import NamedTuple

from interpreter.timing.event_log import NO_EVENT
from interpreter.timing.schedule import Schedule


class Step(NamedTuple):
    """A stretch of the path, in cycles. Each begins where the one before it ends."""

    event: int
    start: float
    end: float
    is_issue: bool = False  # the scalar unit was still issuing the calls up to this event
    awaited: int = NO_EVENT  # the event of another lane that held this one up


def critical_path(schedule: Schedule) -> list[Step]:
    log, steps = schedule.log, []
    event, time = _last_done(schedule, schedule.cycles), schedule.cycles
    while event != NO_EVENT:
        start, before = schedule.start[event], log.before[event]
        if start > schedule.ready[event]:
            awaited = log.awaited[event]
            if event in log.also_awaited:
                awaited = max(log.awaited_by(event), key=schedule.done.__getitem__)
            steps.append(Step(event, schedule.done[awaited], time, False, awaited))
            event, time = _slowest_up_to(schedule, awaited), schedule.done[awaited]
            continue
        steps.append(Step(event, start, time))
        if before != NO_EVENT and schedule.end[before] == start:
            event, time = before, start
            continue
        scalar = schedule.issued_after[event]
        time = schedule.block_starts[log.lane(event).position.block_idx] if scalar == NO_EVENT else schedule.end[scalar]
        steps.append(Step(event, time, start, is_issue=True))
        event = _last_done(schedule, time) if scalar == NO_EVENT and time else scalar
    steps.reverse()
    return steps


def _last_done(schedule: Schedule, time: float) -> int:
    """Returns the event with which a block, or the launch, ends at this time."""
    ends = (lane.events[-1] for lane in schedule.log.lanes if lane.events)
    return _slowest_up_to(schedule, next(event for event in ends if schedule.done[event] == time))


def _slowest_up_to(schedule: Schedule, event: int) -> int:
    """Of a lane's events up to this one, returns that whose result is there last."""
    before, done = schedule.log.before, schedule.done
    while before[event] != NO_EVENT and done[before[event]] == done[event]:
        event = before[event]
    return event
