from functools import partial

from asc_isa.families.system.libraries import APPROXIMATED, EXPECT_UNDEFINED, OVERWRITE_SCRATCH
from asc_isa.instruction import Call
from asc_isa.products import Pipe
from interpreter.chip.core import Core
from interpreter.chip.signals import Signal
from interpreter.meanings import meaning
from interpreter.memory.access import Access
from interpreter.memory.causes import APPROXIMATION
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Action, Hazard, Plan
from interpreter.plans.regions import Region
from interpreter.plans.settings import EXPECTS_UNDEFINED


@meaning(OVERWRITE_SCRATCH)
def overwrite_scratch(call: Call, context: CallContext) -> Plan:
    # It is not one of the vendor's steps, so it needs no barrier against the call's own.
    return Plan([], [], scratch=[regions.dense(call["dst"], call["size"])], hazard=Hazard.NONE)


@meaning(EXPECT_UNDEFINED)
def expect_undefined(call: Call, context: CallContext) -> None:
    context.set(EXPECTS_UNDEFINED, bool(call["on"]))


@meaning(APPROXIMATED)
def approximated(call: Call, context: CallContext) -> Signal:
    return Signal(partial(_bind_approximation, regions.dense(call["dst"], call["size"])))


def _bind_approximation(region: Region, core: Core) -> Action:
    machine, access = core.machine, Access(region, core.memory_of(region.pointer))

    def mark(line: int) -> None:
        start = access.base
        marks = machine.causes.with_stale(access.marks(start), ((line, APPROXIMATION),), region.shape)
        access.update_taint(start, access.missing(start), marks)

    def act(line: int, shift: int) -> None:
        machine.approximations[line] = None
        if machine.follows_approximations and not access.bounds_fault(access.base):
            core.pipes[Pipe.V].submit(partial(mark, line), line, machine.next_tick())

    return act
