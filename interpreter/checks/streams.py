"""Finds races between the host's tasks (launches, copies and frees), and uses of freed memory.

Tasks run one after another, in the order of the trace. One on a stream is in flight until something waits for it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from asc_isa.faults import Code, Fault
from asc_isa.values import Buffer
from assembler.host_statements import Synchronize, Transfer
from assembler.program import Launch
from interpreter.checks.races import PARTICIPLES
from interpreter.chip.state import MachineState, Stop
from interpreter.chip.streams import stream_name
from interpreter.memory.access import describe_bytes
from interpreter.memory.cells import LINE, WRITE
from interpreter.memory.in_flight import InFlight, Task, TaskAccess
from interpreter.memory.memory import Memory
from interpreter.plans import footprint

FREE = "frees"


def end_launch(machine: MachineState, index: int) -> None:
    """Enters the accesses of the launch that has just run."""
    streams, launch = machine.streams, machine.program.launches[index]
    if launch.is_host or not (machine.checks or streams.freed):
        return
    if launch.stream is not None and index >= streams.foreseen_until:
        streams.foreseen_until, streams.is_overlapped = _look_ahead(machine.program.launches, index)
    is_kept = launch.stream is not None and streams.is_overlapped
    task = begin_task(machine, launch.stream, launch.line, is_launch=True)
    for memory in machine.gm.stretches:
        if is_kept or _has_rivals(machine, memory, task) or _freed_in(machine, memory):
            accesses = [
                TaskAccess(task, stamp[LINE], pattern.kind, pattern.footprint, start)
                for pattern, start, stamp in memory.shadow.entries()
            ]
            check_accesses(machine, memory, accesses, is_kept)


def _look_ahead(launches: Sequence[Launch], first: int) -> tuple[int, bool]:
    """Returns where this stream's launches end, and whether other work starts before the host waits for them.

    If none does, their accesses need not be kept, so a program with one stream pays nothing.
    """
    stream = launches[first].stream
    for index in range(first + 1, len(launches)):
        for statement in launches[index].host_statements:
            is_same_stream = statement.stream.value == stream
            if isinstance(statement, Transfer) and not is_same_stream:
                return index, True
            if isinstance(statement, Synchronize) and not statement.is_in_loop:
                is_device = all(each.constant and each.value is None for each in statement.exprs())
                if is_same_stream or is_device:
                    return index, False
        if not launches[index].is_host and launches[index].stream != stream:
            return index, True
    return len(launches), False


def begin_task(machine: MachineState, stream: int | None, line: int, is_launch: bool = False) -> Task:
    task = Task(machine.next_tick(), stream, line, is_launch)
    if stream is not None:
        machine.streams.enqueue(stream, task.tick)
    return task


def check_accesses(machine: MachineState, memory: Memory, accesses: list[TaskAccess], is_kept: bool = True) -> None:
    """Holds one task's accesses against the freed buffers and the work in flight, which they then join if `is_kept`."""
    if not accesses:
        return
    for buffer in _freed_in(machine, memory):
        _check_not_freed(machine, memory, accesses, buffer)
    if not machine.checks:
        return
    task, in_flight = accesses[0].task, memory.shadow.in_flight
    for kind, rival, done_tick in _rivals(machine, memory, task):
        for access in accesses:
            conflicts = kind == WRITE or kind != access.kind
            if conflicts and not machine.report.has(access.line, Code.RACE):
                earlier = rival.latest_sharing_a_byte(access)
                if earlier and earlier.task.tick > done_tick:
                    _report_race(machine, memory, earlier, access)
    if is_kept and task.stream is not None:
        for access in accesses:
            key = task.stream, access.kind
            if key not in in_flight:
                in_flight[key] = InFlight(memory.size)
            in_flight[key].add(access)


def _rivals(machine: MachineState, memory: Memory, task: Task) -> Iterator[tuple[str, InFlight, int]]:
    """Yields the work that may run beside the task: its kind, its accesses, and the tick up to which those are done.

    It forgets work that the host has waited for.
    """
    in_flight = memory.shadow.in_flight
    for (stream, kind), accesses in list(in_flight.items()):
        done_tick = machine.streams.done_tick(stream, task.stream)
        if accesses.last_tick <= machine.streams.done_tick(stream, None):
            del in_flight[stream, kind]
        elif accesses.last_tick > done_tick:
            yield kind, accesses, done_tick


def _has_rivals(machine: MachineState, memory: Memory, task: Task) -> bool:
    return bool(memory.shadow.in_flight and list(_rivals(machine, memory, task)))


def _freed_in(machine: MachineState, memory: Memory) -> list[Buffer]:
    freed = machine.streams.freed
    return [buffer for buffer in memory.buffers if buffer in freed] if freed else []


def _check_not_freed(machine: MachineState, memory: Memory, accesses: list[TaskAccess], buffer: Buffer) -> None:
    whole = footprint.dense(buffer.size)
    for access in accesses:
        if footprint.overlap(access.footprint, whole, buffer.address - memory.base - access.start):
            message = f"this line {access.kind} `{buffer.name}`, which has been freed"
            fault = Fault(Code.OUT_OF_BOUNDS, message, help="free it once, after its last use")
            machine.report_fault(fault, access.line, related=[(machine.streams.freed[buffer], "it is freed here")])
            raise Stop


def _shared_elements(memory: Memory, one: TaskAccess, other: TaskAccess) -> str:
    low, high = max(one.low, other.low), min(one.high, other.high)
    count = high - low
    if not (one.footprint.dense and other.footprint.dense):
        offsets = np.arange(low, high)
        shared = offsets[one.footprint.covers(offsets - one.start) & other.footprint.covers(offsets - other.start)]
        low, high, count = int(shared[0]), int(shared[-1]) + 1, len(shared)
    buffer = next((each for each in memory.buffers if each.address <= low + memory.base < each.end), None)
    part = "" if count == high - low else f"{count} bytes of "
    return part + describe_bytes(memory, buffer, low, high)


def _who(task: Task) -> str:
    if task.stream is None:
        return "a launch" if task.is_launch else "the host"
    return f"a {'launch' if task.is_launch else 'copy'} on {stream_name(task.stream)}"


def _report_race(machine: MachineState, memory: Memory, earlier: TaskAccess, later: TaskAccess) -> None:
    elements, first, second = _shared_elements(memory, earlier, later), earlier.task, later.task
    message = (
        f"{_who(second)} {later.kind} {elements} while line {earlier.line} may still be "
        f"{PARTICIPLES[earlier.kind]} it on {stream_name(first.stream)}"
    )
    way_out = f"call `aclrtSynchronizeStream` on {stream_name(first.stream)} first (`.sync stream={first.stream}`)"
    if second.stream is not None:
        found = "nothing orders the two streams"
        way_out += ", or use one stream, or order the two with `aclrtRecordEvent` and `aclrtStreamWaitEvent`"
    elif second.is_launch:
        found = "a launch without `stream=` waits for no stream"
    else:
        found = f"{'`aclrtFree`' if later.kind == FREE else 'a synchronous copy'} waits for no stream"
    related = [(earlier.line, f"{_who(first)} {earlier.kind} {elements} here")]
    for task, which in ((first, "earlier"), (second, "later")):
        if task.is_launch and task.line:
            related.append((task.line, f"the {which} one is in this launch"))
    machine.report_fault(Fault(Code.RACE, message, found=found, help=way_out), later.line, related=related)
