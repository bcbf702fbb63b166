"""What would make a launch faster: a line, a change, and about how much it gains."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from asc_isa.products import Pipe, Unit
from ascsim.profiling.launches import LaunchTimes
from assembler.support.source import SourceLine
from interpreter.timing.costs import Loss, losses_of
from interpreter.timing.critical_path import Step
from interpreter.timing.event_log import NO_EVENT
from interpreter.timing.schedule import blocks_at_once

_LEAST_GAIN = 0.05  # of the duration; less is within the model's error
_LONGEST_PASS = 32  # of a loop, in calls on one pipe
# The way that data takes. A pipe that waits for a later one waits for a buffer to come free.
_DOWNSTREAM = (Pipe.MTE2, Pipe.MTE1, Pipe.M, Pipe.FIX, Pipe.V, Pipe.MTE3)
_OF_LOSSES = {
    Loss.SHORT_ROWS: (
        "short-copies",
        "this copy moves short rows, and each has a fixed cost: move {0.line_bytes} bytes or more in a row",
    ),
    Loss.UNALIGNED: (
        "unaligned-copies",
        "this copy's rows are not aligned in global memory: start them at multiples of {0.alignment_bytes} bytes",
    ),
    Loss.BANK_CONFLICT: ("bank-conflict", "this call's accesses collide in the banks of UB: move or pad a buffer"),
    Loss.SAME_ADDRESSES: (
        "same-addresses",
        "many cores make this copy from the same addresses at once, and take turns: let each begin at another tile",
    ),
}


class Advice(NamedTuple):
    kind: str
    file: str
    line: int
    message: str
    gain_us: float  # at most; the gains of several do not add up


def advice_for(launch: LaunchTimes) -> list[Advice]:
    """The greatest gain first."""
    found = [*_serialised(launch), *_cores_taking_turns(launch), *_lost_cycles(launch), *_idle_cores(launch)]
    worthwhile = [each for each in found if each.gain_us >= _LEAST_GAIN * launch.duration_us]
    return sorted(worthwhile, key=lambda each: -each.gain_us)


def _serialised(launch: LaunchTimes) -> Iterator[Advice]:
    """Finds the wait by which the critical path most often goes back to the start of the pipeline."""
    log, returns = launch.log, Counter[tuple[SourceLine, bool, Pipe, Pipe]]()
    starts, ends = launch.schedule.start, launch.schedule.end
    last_pipe, wait = None, None
    for step in launch.steps:
        work = log.works[step.event]
        if step.awaited != NO_EVENT and log.works[step.awaited].pipe is not work.pipe:
            wait = None if _is_for_its_partner(launch, step) else step.event
        if ends[step.event] == starts[step.event] or step.is_issue or work.pipe is Pipe.S:
            continue
        if wait is not None and last_pipe and _DOWNSTREAM.index(work.pipe) < _DOWNSTREAM.index(last_pipe):
            holds_all = log.works[wait].pipe is Pipe.S
            if holds_all or not _takes_turns_at_buffers(launch, step.event):
                returns[launch.place(log.lines[wait]), holds_all, work.pipe, last_pipe] += 1
        last_pipe, wait = work.pipe, None
    for (place, holds_all, waiting, awaited), count in returns.most_common(1):
        if count < 2:
            return
        if holds_all:
            kind, message = "barrier", f"this holds every pipe, so {waiting} and {awaited} take turns"
            message += ": order just the pipes that share a buffer, with events, and give each buffer a twin"
        else:
            kind, message = "single-buffer", f"{waiting} waits here until {awaited} is done with a buffer"
            message += ": with another buffer, the two would overlap"
        yield Advice(kind, *place, message, launch.duration_us - launch.floor_us)


def _is_for_its_partner(launch: LaunchTimes, step: Step) -> bool:
    """Whether a cube core waits for a vector core of its block, or the other way round."""
    own, other = (launch.log.lane(event).position for event in (step.event, step.awaited))
    return own.block_idx == other.block_idx and own.unit is not other.unit


def _cores_taking_turns(launch: LaunchTimes) -> Iterator[Advice]:
    """Finds the wait by which the critical path most often goes back from a vector core to its cube core."""
    log = launch.log
    waits = Counter(
        launch.place(log.lines[step.event])
        for step in launch.steps
        if step.awaited != NO_EVENT
        and _is_for_its_partner(launch, step)
        and log.lane(step.event).position.unit is Unit.CUBE
    )
    for place, count in waits.most_common(1):
        if count >= 2:
            message = "the cube core waits here for its vector cores, and they for it"
            message += ": with another buffer between them, they would overlap"
            yield Advice("single-buffer", *place, message, launch.duration_us - launch.floor_us)


def _takes_turns_at_buffers(launch: LaunchTimes, event: int) -> bool:
    """Whether a call writes other bytes than its source line did the last time."""
    log, earlier = launch.log, event
    for _ in range(_LONGEST_PASS):
        if (earlier := log.before[earlier]) == NO_EVENT:
            break
        work, other = log.works[event], log.works[earlier]
        if other.name == work.name and launch.place(log.lines[earlier]) == launch.place(log.lines[event]):
            return [each.pointer.address for each in work.writes] != [each.pointer.address for each in other.writes]
    return False


def _lost_cycles(launch: LaunchTimes) -> Iterator[Advice]:
    log, schedule, line_bytes = launch.log, launch.schedule, launch.chip.line_bytes
    starts, ends = schedule.start, schedule.end
    events = (step.event for step in launch.steps if not step.is_issue and ends[step.event] > starts[step.event])
    alike = Counter(
        (
            log.lines[event],
            log.works[event],
            log.addresses[event] % line_bytes,
            round(ends[event] - starts[event], 3),
            schedule.cores_in_step.get(event, 1),
        )
        for event in events
    )
    lost: dict[tuple[SourceLine, Loss, Pipe], float] = defaultdict(float)
    for (line, work, into_line, took, cores), count in alike.items():
        for loss, cycles in losses_of(work, into_line, took, cores, launch.chip).items():
            lost[launch.place(line), loss, work.pipe] += count * cycles
    for (place, loss, pipe), cycles in lost.items():
        others = [use.busiest_us for use in launch.pipes if use.pipe != str(pipe)]
        # An unaligned copy also keeps the memory busy for longer than it needs to.
        others += [] if loss is Loss.UNALIGNED else launch.memory_us.values()
        room = launch.duration_us - launch.chip.launch_us - max(others, default=0)
        kind, message = _OF_LOSSES[loss]
        yield Advice(kind, *place, message.format(launch.chip), min(launch.us(cycles), room))


def _idle_cores(launch: LaunchTimes) -> Iterator[Advice]:
    schedule, slots = launch.schedule, blocks_at_once(launch.log, launch.chip)
    ends: dict[int, float] = defaultdict(float)
    for lane in launch.log.lanes:
        if lane.events:
            ends[lane.position.block_idx] = max(ends[lane.position.block_idx], schedule.done[lane.events[-1]])
    shared_us = launch.us(sum(end - schedule.block_starts[block] for block, end in ends.items())) / slots
    gain_us = launch.us(schedule.cycles) - max(shared_us, *launch.memory_us.values())
    if launch.blocks < slots:
        message = f"the launch has {launch.blocks} of the {slots} blocks that the chip runs at once: use them all"
    else:
        message = f"some cores end long before others: share the work out evenly, among a multiple of {slots} blocks"
    yield Advice("idle-cores", *launch.own_place, message, gain_us)
