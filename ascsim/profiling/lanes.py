"""What the timeline and the page share: which cores they show, what a lane is called, and where an arrow starts."""

from __future__ import annotations

from collections.abc import Sequence

from asc_isa.faults import Code, Fault
from asc_isa.products import Pipe
from ascsim.blocks import BlockChoice
from ascsim.profiling.launches import LaunchTimes
from assembler.program import Position
from interpreter.timing.event_log import NO_EVENT, Lane
from interpreter.timing.work import Role

# As the vendor's profiler names them, in the order in which data passes through.
LANE_NAMES = {
    Pipe.S: "SCALAR",
    Pipe.MTE2: "MTE2",
    Pipe.MTE1: "MTE1",
    Pipe.M: "CUBE",
    Pipe.FIX: "FIXP",
    Pipe.V: "VECTOR",
    Pipe.MTE3: "MTE3",
}


def cores_of(launch: LaunchTimes, choice: BlockChoice | None = None) -> dict[Position, list[Lane]]:
    """Returns the lanes that have calls, for each core of the chosen blocks."""
    blocks = sorted(launch.schedule.block_starts)
    chosen = set(choice.among(blocks) if choice else blocks)
    cores: dict[Position, list[Lane]] = {}
    for lane in launch.log.lanes:
        if lane.events and lane.position.block_idx in chosen:
            cores.setdefault(lane.position, []).append(lane)
    return cores


def check_choice(launches: Sequence[LaunchTimes], choice: BlockChoice | None) -> None:
    """Raises a `Fault` for a block that no launch has."""
    present = {block for launch in launches for block in launch.schedule.block_starts} or {0}
    if choice and (absent := choice.numbers - present):
        way_out = f"the highest is {max(present)}; `last` names that of each launch"
        raise Fault(Code.RANGE, f"no launch has calls in a block {min(absent)}", help=way_out)


def notify_that_ends(launch: LaunchTimes, event: int) -> int:
    """Returns the last of the signals that this wait has waited for. A barrier, or any other call, has NO_EVENT."""
    log = launch.log
    work = log.works[event]
    if work.role is not Role.WAIT or work.is_barrier or log.awaited[event] == NO_EVENT:
        return NO_EVENT
    done = launch.schedule.done
    signals = [(done[other], other) for other in log.awaited_by(event) if log.works[other].role is Role.SIGNAL]
    return max(signals)[1] if signals else NO_EVENT
