"""The barriers and events inside PTO's routines, and their steps on the scalar unit."""

from __future__ import annotations

from collections.abc import Sequence

from asc_isa.products import Pipe
from interpreter.chip.signals import Effect
from interpreter.meanings.sync.pipes import barrier, handshake
from interpreter.plans.effects import Plan
from interpreter.plans.regions import Region

VECTOR_BARRIER = barrier(Pipe.V)


def handshakes(*pairs: tuple[Pipe, Pipe]) -> list[Effect]:
    """PTO's routines take event 0 for these, whether or not the kernel is using it."""
    return [signal for source, target in pairs for signal in handshake(source, target, "EVENT_ID0")]


_TO_SCALAR_UNIT, _TO_VECTOR_UNIT = handshakes((Pipe.V, Pipe.S)), handshakes((Pipe.S, Pipe.V))


def across_barrier(plan: Plan) -> list[Effect]:
    """For a routine that reads its sources before a barrier of the vector unit, and writes its results behind it."""
    return [Plan(plan.reads, []), VECTOR_BARRIER, plan]


def by_scalar_unit(plan: Plan) -> list[Effect]:
    return [*_TO_SCALAR_UNIT, plan._replace(pipe=Pipe.S), *_TO_VECTOR_UNIT]


def written_again(results: Sequence[Region]) -> Plan:
    """Returns a plan that changes nothing. It stands for the last step of a routine whose pipes share the work."""
    return Plan(results, results)


def finished_by_scalar_unit(results: Sequence[Region]) -> list[Effect]:
    """Returns the end of a routine in which the scalar unit writes the results that the vector unit has prepared."""
    return by_scalar_unit(written_again(results))


def started_by_scalar_unit(plan: Plan, vector_reads: Sequence[Region] = ()) -> list[Effect]:
    """For a routine whose scalar unit reads numbers from UB, and passes them to the vector calls that write."""
    return [*by_scalar_unit(plan), *([Plan(vector_reads, [])] if vector_reads else []), written_again(plan.writes)]
