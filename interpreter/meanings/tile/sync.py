from __future__ import annotations

from collections.abc import Sequence

from asc_isa.families.tile.sync import SYNCALL, TSYNC, USED_CORES
from asc_isa.instruction import Call
from asc_isa.products import Pipe, Unit
from interpreter.chip.core import Core
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings import meaning
from interpreter.meanings.sync.cores import arrival, flag_wait
from interpreter.meanings.sync.pipes import barrier
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan

_UNITS = {"AIVOnly": (Unit.VECTOR, None), "AICOnly": (Unit.CUBE, None), "Mix": (Unit.CUBE, Unit.VECTOR, None)}


@meaning(TSYNC)
def one_pipe(call: Call, context: CallContext) -> Effects:
    name = call.get("OpCode", "PIPE_S")
    return None if name == "PIPE_S" else barrier(None if name == "PIPE_ALL" else Pipe(name))


@meaning(SYNCALL)
def all_cores(call: Call, context: CallContext) -> list[Effect]:
    units, name, is_soft = _UNITS[call["CoreType"]], f"SYNCALL of {call['CoreType']}", call.get("Mode") == "Soft"
    effects: list[Effect] = [barrier(None)]
    if context.position.unit not in units:
        return effects

    def route(core: Core) -> tuple[Sequence[Core], Sequence[tuple[Core, str]]]:
        cores = [other for other in core.machine.cores if other.position.unit in units]
        if is_soft and call["usedCores"]:
            cores.sort(key=lambda other: (other.position.block_idx, other.position.sub_block_idx))
            if call["usedCores"] > len(cores) or core not in cores[: call["usedCores"]]:
                found = f"found {call['usedCores']}, for {core.position} among {len(cores)}"
                raise USED_CORES.broken("usedCores", found)
            del cores[call["usedCores"] :]
        return cores, [(other, name) for other in cores]

    if is_soft:
        counter = regions.dense(call["gmWorkspace"].pointer, 1)
        effects.append(Plan([counter], [counter], lambda count: count + 1, Flow.LANES, atomic=True))
    return [*effects, arrival(Pipe.S, route), flag_wait(Pipe.S, name)]
