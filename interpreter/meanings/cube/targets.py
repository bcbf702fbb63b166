"""What the cube's copies check about the region that they write."""

from math import prod

from asc_isa.families.cube.forms import PAIRED_CORES
from asc_isa.families.move.bursts import TARGETS_OVERLAP
from asc_isa.faults import Code, Fault
from asc_isa.instruction import Call
from interpreter.meanings.move.bursts import check_target
from interpreter.plans.call_context import CallContext
from interpreter.plans.regions import Region

_MOST_ELEMENTS = 1 << 22  # several times any on-chip memory: only a copy that repeats itself gets there


def check_size(*extents: int) -> None:
    """Refuses a copy that is too large to work out an offset for each of its elements."""
    if prod(extents) > _MOST_ELEMENTS:
        message = f"one copy out of L0C may move {_MOST_ELEMENTS:,} elements"
        raise Fault(Code.LIMIT, message, found=f"found {prod(extents):,}", help="check the counts and their units")


def distinct(context: CallContext, target: Region) -> Region:
    """Returns the target, after a warning if it names a byte twice."""
    check_target(context, target, TARGETS_OVERLAP)
    return target


def check_peer(call: Call, context: CallContext) -> None:
    """Refuses a copy to a second vector core from a core of both kinds, which has only its own UB."""
    for operand in ("dual_dst_ctl", "sub_blockid"):
        if call.get(operand) and context.position.unit is None:
            raise no_peer(operand)


def no_peer(operand: str) -> Fault:
    return PAIRED_CORES.broken(operand, "this trace has one core", "write `.core cube 0` and `.core vector 0..2`")
