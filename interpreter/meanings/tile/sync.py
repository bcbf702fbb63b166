from __future__ import annotations

from collections.abc import Sequence

from asc_isa.families.sync.cores import FlagScope
from asc_isa.families.tile.sync import SYNCALL, TSYNC, USED_CORES
from asc_isa.instruction import Call, is_950
from asc_isa.products import Pipe, Unit
from interpreter.chip.core import Core
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings import meaning
from interpreter.meanings.sync.cores import IDS_PER_VECTOR_CORE, arrival, flag_wait, in_scope, within_block
from interpreter.meanings.sync.pipes import barrier
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan

_UNITS = {"AIVOnly": (Unit.VECTOR, None), "AICOnly": (Unit.CUBE, None), "Mix": (Unit.CUBE, Unit.VECTOR, None)}
_ALL_CUBES, _TO_CUBE, _TO_VECTORS, _ALL_VECTORS = 11, 12, 13, 14  # the flags that SYNCALL takes


@meaning(TSYNC)
def one_pipe(call: Call, context: CallContext) -> Effects:
    name = call.get("OpCode", "PIPE_S")
    return None if name == "PIPE_S" else barrier(None if name == "PIPE_ALL" else Pipe(name))


def _meeting(scope: FlagScope, flag: int) -> Effect:
    return arrival(Pipe.S, in_scope(scope, f"flag {flag}"))


def _by_flags(call: Call, unit: Unit) -> list[Effect]:
    """Cores of one kind meet at a flag. With both kinds, the cube cores meet, each for its vector cores."""
    own = _ALL_CUBES if unit is Unit.CUBE else _ALL_VECTORS
    among_own_kind = [_meeting(FlagScope.INTER, own), flag_wait(Pipe.S, f"flag {own}")]
    if call["CoreType"] != "Mix":
        return among_own_kind
    sent, awaited = (_TO_VECTORS, _TO_CUBE) if unit is Unit.CUBE else (_TO_CUBE, _TO_VECTORS)
    if is_950(call):
        vectors = (0, IDS_PER_VECTOR_CORE) if unit is Unit.CUBE else (0,)
        signals: list[Effect] = [arrival(Pipe.S, within_block(sent + first)) for first in vectors]
        waits = [flag_wait(Pipe.S, f"sync id {awaited + first}") for first in vectors]
    else:
        signals, waits = [_meeting(FlagScope.BLOCK, sent)], [flag_wait(Pipe.S, f"flag {awaited}")]
    return [*waits, *among_own_kind, *signals] if unit is Unit.CUBE else [*signals, *waits]


@meaning(SYNCALL)
def all_cores(call: Call, context: CallContext) -> list[Effect]:
    units, name, is_soft = _UNITS[call["CoreType"]], f"SYNCALL of {call['CoreType']}", call.get("Mode") == "Soft"
    effects: list[Effect] = [barrier(None)]
    if context.position.unit not in units:
        return effects

    if not is_soft and context.position.unit:
        return [*effects, *_by_flags(call, context.position.unit)]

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
