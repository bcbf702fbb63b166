from __future__ import annotations

from asc_isa.dtypes import U32
from asc_isa.families.move.bursts import STRIDES, WHOLE
from asc_isa.families.move.padded import GM_TO_UB_PADDED, SET_OWN_PAD_BITS, SET_PAD_BITS, SET_PAD_VALUE, UB_TO_GM_PADDED
from asc_isa.faults import disputed, not_simulated
from asc_isa.instruction import Call
from asc_isa.products import BLOCK, Space
from interpreter.chip.signals import Effect
from interpreter.meanings import meaning
from interpreter.meanings.move.bursts import BurstFill, Bursts, Padding, bits_of, copy_in, copy_out, whole_blocks
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Plan

PAD_VALUE: Setting[BurstFill | int] = Setting("pad value", BurstFill.UNDEFINED)
L1_PAD_VALUE: Setting[BurstFill | int] = Setting("L1 pad value", BurstFill.UNDEFINED)

meaning(SET_PAD_VALUE)(lambda call, context: context.set(PAD_VALUE, bits_of(call["pad_value"], call.dtype)))
meaning(SET_PAD_BITS)(lambda call, context: context.set(PAD_VALUE, bits_of(call["pad_val"], U32)))


@meaning(SET_OWN_PAD_BITS)
def set_own_pad_bits(call: Call, context: CallContext) -> None:
    for setting in (PAD_VALUE, L1_PAD_VALUE):
        context.set(setting, call["config"])


def _bursts(call: Call, pad_bytes: int = 0) -> Bursts:
    if call.tag == WHOLE:
        return Bursts(1, call["size"])
    length = call["len_burst"]

    def stride(side: str) -> int:
        if call.tag == STRIDES:
            return call[f"{side}_stride"]
        gap = call[f"{side}_gap"]
        return length + gap if call[side].space is Space.GM else whole_blocks(length + pad_bytes) + gap * BLOCK

    return Bursts(call["n_burst"], length, stride("src"), stride("dst"))


def _pads(call: Call) -> tuple[int, int]:
    return call.get("left_padding_num", 0), call.get("right_padding_num", 0)


@meaning(GM_TO_UB_PADDED)
def padded_in(call: Call, context: CallContext) -> list[Effect]:
    size, pads = call.dtype.size, _pads(call)
    bursts = _bursts(call, sum(pads) * size)
    if any(pads) or call.get("enable_constant_pad"):
        return copy_in(call, context, bursts, Padding(size, *pads, context.get(PAD_VALUE)))
    if bursts.length % BLOCK and call.tag != STRIDES and context.get(PAD_VALUE) is not BurstFill.UNDEFINED:
        reading = "ascsim fills the last block with the burst's first element; a newer page says with the pad value"
        context.report(disputed(f"with no padding asked for, {reading}"))
    return copy_in(call, context, bursts, Padding(size))


@meaning(UB_TO_GM_PADDED)
def padded_out(call: Call, context: CallContext) -> Plan:
    if any(_pads(call)):
        operand = "left_padding_num" if call["left_padding_num"] else "right_padding_num"
        raise not_simulated("padding on a copy to global memory", operand=operand, help="use 0")
    return copy_out(call, context, _bursts(call))
