from asc_isa.families.reg.addressing import POST_UPDATE, byte_offset
from asc_isa.instruction import Call
from asc_isa.values import Pointer
from interpreter.plans.call_context import CallContext


def address(call: Call, context: CallContext, name: str) -> Pointer:
    """Where an aligned access starts. A `_postupdate` form moves its pointer afterwards instead."""
    moved = call[name].plus_bytes(byte_offset(call))
    if call.tag != POST_UPDATE:
        return moved
    context.update(name, moved)
    return call[name]
