"""What a run cannot know once a launch has left some of its blocks out.

Those blocks would have written something, and we do not know where. We take it to be the rest of each buffer that the
other blocks write. Those bytes become undefined, and undefined data is from then on no fault of the kernel.
"""

from __future__ import annotations

import numpy as np

from asc_isa.faults import NOTE, Code, Fault
from assembler.program import Launch
from interpreter.chip.core import Core
from interpreter.chip.state import RUN_ALL_BLOCKS, MachineState
from interpreter.memory.cells import ATOMIC

_MOST_LISTED = 8


def refuse_waiting(core: Core) -> None:
    """For a call that makes blocks wait for each other."""
    if core.machine.is_partial:
        raise Fault(
            Code.NOT_SIMULATED, "the blocks of this kernel wait for each other, so all must run", help=RUN_ALL_BLOCKS
        )


def begin_launch(machine: MachineState, launch: Launch) -> None:
    machine.is_partial = launch.partial_of > 0
    if not machine.is_partial:
        return
    blocks = sorted({core.position.block_idx for core in launch.cores.values()})
    listed = ", ".join(map(str, blocks[:_MOST_LISTED])) + (", ..." if len(blocks) > _MOST_LISTED else "")
    kernel = f"`{launch.name}`" if launch.name else "this launch"
    message = f"{launch.partial_of - len(blocks):,} of the {launch.partial_of:,} blocks of {kernel} are left out"
    found = f"only {listed} ran, so nothing is known of the others' results, or of races with them"
    machine.report.add(Fault(Code.LEFT_OUT, message, found=found, severity=NOTE), launch.line)


def end_launch(machine: MachineState) -> None:
    if not machine.is_partial:
        return
    machine.is_partial, machine.has_left_out = False, True
    for memory in machine.gm.stretches:
        if writes := list(memory.shadow.writes_of_launch()):
            is_own = np.zeros(memory.size, bool)
            # The other blocks would have added to an atomic update, so those go last.
            for pattern, start in sorted(writes, key=lambda write: write[0].kind == ATOMIC):
                touched = pattern.footprint
                where = slice(start + touched.low, start + touched.high) if touched.dense else touched.bytes() + start
                is_own[where] = pattern.kind != ATOMIC
            memory.keep_defined(is_own)
    machine.epoch += 1
