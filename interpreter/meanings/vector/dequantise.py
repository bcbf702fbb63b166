from typing import Any, NamedTuple, cast

import numpy as np

from asc_isa.dtypes import F16, I16, U16, U64
from asc_isa.families.cube.store_registers import quantisation_word
from asc_isa.families.vector import dequantise as isa
from asc_isa.instruction import Call
from asc_isa.numerics import Array, encode
from asc_isa.products import BLOCK, BLOCKS, Pipe, Space
from asc_isa.values import Pointer, Scalar
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.fixpipe import Fixpipe
from interpreter.meanings.vector.lanes import Lanes, run_lanewise, saturates, select_lanes
from interpreter.meanings.vector.overlap import require_no_chain
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Flow, Plan
from interpreter.plans.regions import Region

_PER_BLOCK = BLOCK // I16.size
_SIGN_BIT = 46  # of a word


class Scale(NamedTuple):
    form: str  # that set it
    value: Scalar | int | Pointer
    signs: tuple[int, ...] = ()


DEQ_SCALE: Setting[Scale | None] = Setting("dequantisation scale", None)


@meaning(isa.SET_DEQ_SCALE)
def set_scale(call: Call, context: CallContext) -> Effects:
    if call.tag == isa.HALF_SCALE:
        context.set(DEQ_SCALE, Scale(call.tag, call["scale"]))
    elif call.tag == isa.ONE_WORD:
        word = quantisation_word(call["scale"].bits, call["offset"], call["sign_mode"])
        context.set(DEQ_SCALE, Scale(call.tag, word, (call["sign_mode"],)))
    else:
        fields = zip(call["scale_arr"], call["offset_arr"], call["sign_mode_arr"])
        words = np.array([quantisation_word(scale.bits, offset, sign) for scale, offset, sign in fields], np.uint64)
        context.set(DEQ_SCALE, Scale(call.tag, call["tmp"]._replace(operand=None), call["sign_mode_arr"]))
        return Plan([], [regions.dense(call["tmp"], _PER_BLOCK)], lambda: words, pipe=Pipe.S)
    return None


meaning(isa.SET_DEQ_WORD)(lambda call, context: context.set(DEQ_SCALE, Scale(call.tag, call["config"])))


def _read_as(form: str, word: int) -> Scale:
    if form == isa.HALF_SCALE:
        return Scale(form, Scalar(F16, U16.wrap(word)))
    if form == isa.ONE_WORD:
        return Scale(form, word, (word >> _SIGN_BIT & 1,))
    return Scale(form, Pointer(Space.UB, U64, U16.wrap(word) * BLOCK))


def _scale(call: Call, context: CallContext, form: str) -> Any:
    scale = context.get(DEQ_SCALE)
    if scale and scale.form == isa.RAW_WORD:
        scale = _read_as(form, cast(int, scale.value))
    if scale is None or scale.form != form:
        found = f"the last was `{scale.form}`" if scale else "nothing has set the scale"
        raise isa.SCALE_IS_SET.broken(None, found, f"call `{form}` first")
    if any(sign != call["dst"].dtype.signed for sign in scale.signs):
        found = f"found {call['dst'].dtype}, and the bytes follow `sign_mode`"
        context.report(isa.SIGN_MATCHES.broken("dst", found, "change `sign_mode`, or the type of `dst`"))
    return scale.value


@meaning(isa.DEQ_TO_HALF)
def to_half(call: Call, context: CallContext) -> Effects:
    scale, saturate = float(_scale(call, context, isa.HALF_SCALE)), saturates(context, F16)
    return run_lanewise(call, context, lambda src: encode(src.astype(np.float64) * scale, F16, saturate=saturate))


def _half_blocks(lanes: Lanes) -> Region:
    call = lanes.call
    shape = (lanes.repeats, BLOCKS, 1, _PER_BLOCK)
    strides = (call.get("dst_repeat_stride", BLOCKS) * BLOCK, call.get("dst_block_stride", 1) * BLOCK, 0, 1)
    enabled = None if lanes.enabled is None else lanes.enabled.reshape(shape)
    return regions.strided(call["dst"].plus_bytes(call.variant), shape, strides, enabled=enabled)


@meaning(isa.DEQ_TO_BYTES, isa.VDEQ_TO_BYTES)
def to_bytes(call: Call, context: CallContext) -> Effects:
    has_table = call.overload.instruction is isa.VDEQ_TO_BYTES
    scale = _scale(call, context, isa.WORD_TABLE if has_table else isa.ONE_WORD)
    lanes = select_lanes(call, context, I16).in_repeats()
    dst, src = _half_blocks(lanes), lanes.region("src")
    require_no_chain(dst, src)
    quantise = Fixpipe(call.product, call.dtype)  # its words and its arithmetic are the same

    def compute(values: Array, words: Any = scale) -> Array:
        return quantise(values, words)

    reads = [src, regions.dense(scale, _PER_BLOCK)] if has_table else [src]
    return Plan(reads, [dst], compute, Flow.LANES, passed_over=[_half_blocks(full) for full in lanes.unmasked()])
