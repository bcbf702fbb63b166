"""The synchronisation that the vendor's compiler adds between calls on tensors, under `--cce-auto-sync`.

It is added only where two accesses conflict. Events around every call would hide real races.
"""

from __future__ import annotations

from collections.abc import Iterable

from asc_isa.products import Pipe, Unit
from interpreter.chip.core import Core, PipeState
from interpreter.memory.cells import ISSUED, LINE, TICK, Cell
from interpreter.memory.clocks import PIPE_INDEX, join

_PIPES = list(PIPE_INDEX)
# The pipes that the compiler makes each pipe of a vector core wait for.
_WAITS_FOR = {
    Pipe.S: (Pipe.V, Pipe.MTE2, Pipe.MTE3),
    Pipe.V: (Pipe.S, Pipe.V),
    Pipe.MTE2: (Pipe.S,),
    Pipe.MTE3: (Pipe.S,),
}


def pipes_awaited(core: Core, pipe: Pipe) -> tuple[Pipe, ...]:
    has_it = core.program.has_auto_sync and core.position.unit is not Unit.CUBE
    return _WAITS_FOR.get(pipe, ()) if has_it else ()


def add_sync(pipe: PipeState, cells: Iterable[Cell], line: int, issued: int) -> bool:
    """Orders a call behind the earlier ones that the compiler would make it wait for. Returns whether there are any."""
    core = pipe.core
    is_raw = core.machine.program.source.is_raw
    sources, has_waited = pipes_awaited(core, pipe.pipe), False
    if not sources or is_raw(line):
        return False
    for cell in cells:
        for other, stamp in cell.unordered(pipe.clock):
            source = _PIPES[other.pipe]
            is_earlier = other.pattern.pipe.core == core.index and stamp[ISSUED] < issued
            if is_earlier and source in sources and not is_raw(stamp[LINE]):
                if stamp[TICK] > pipe.clock[other.pipe]:
                    pipe.learn(join(pipe.clock, core.pipes[source].clock, other.pipe, stamp[TICK]))
                core.machine.auto_synced_lines.update((line, stamp[LINE]))
                has_waited = True
    return has_waited
