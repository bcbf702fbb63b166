from asc_isa.families.move.bursts import STRIDES, in_blocks
from asc_isa.families.move.plain import GM_TO_UB, UB_TO_GM, UB_TO_L1, UB_TO_UB
from asc_isa.instruction import Call
from interpreter.chip.signals import Effect
from interpreter.meanings import meaning
from interpreter.meanings.move.bursts import Bursts, Padding, copy_in, copy_out, region
from interpreter.meanings.move.loops import LoopAxis
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan


def _bursts(call: Call) -> Bursts:
    if call.tag == STRIDES:
        return Bursts(call["n_burst"], call["len_burst"], call["src_stride"], call["dst_stride"])
    return Bursts(*in_blocks(call))


@meaning(GM_TO_UB)
def plain_in(call: Call, context: CallContext) -> list[Effect]:
    return copy_in(call, context, _bursts(call), Padding())


@meaning(UB_TO_GM)
def plain_out(call: Call, context: CallContext) -> Plan:
    return copy_out(call, context, _bursts(call))


@meaning(UB_TO_UB, UB_TO_L1)
def on_chip(call: Call, context: CallContext) -> Plan:
    number, length, *strides = _bursts(call)
    source, target = (region(call, side, [LoopAxis(number, *strides)], length) for side in ("src", "dst"))
    return Plan([source], [target])
