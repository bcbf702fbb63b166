from __future__ import annotations

from asc_isa.families.cube.store_registers import quantisation_word
from asc_isa.families.tile.configuration import SET_3D_REGISTER, SET_QUANT_SCALAR, SET_QUANT_VECTOR, TIMG2COL
from asc_isa.families.tile.paths import block_width
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call
from asc_isa.products import Product
from interpreter.meanings import meaning
from interpreter.meanings.shared.fixpipe import QUANT_WORD, use_words
from interpreter.meanings.shared.img2col import FMATRIX, PADDING, REPEAT, Img2col, current_registers
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan


def _is_second(call: Call) -> bool:
    return "_B_" in call["FmatrixMode"]


def _set_register(which: str, call: Call, context: CallContext) -> None:
    source, is_950 = call["src"], call.product is Product.A950
    conv, second = source.conv, _is_second(call)
    if which == "size":
        context.set(
            FMATRIX[second], conv.fmap_w | conv.fmap_h << 16 | int.from_bytes(bytes(conv.pad_list), "little") << 32
        )
    elif which == "repeat":
        placing = conv.dst_stride << 32 | conv.dst_mposition << 48 if is_950 else 0
        context.set(
            REPEAT[second and is_950], conv.repeat_stride | conv.repeat_time << 16 | conv.repeat_mode << 24 | placing
        )
    else:
        context.set(PADDING[second and is_950], source.pad_bits * (0x101 if source.dtype.size == 1 else 1))


@meaning(SET_3D_REGISTER)
def set_register(call: Call, context: CallContext) -> None:
    if call["FmatrixMode"].endswith("MANUAL"):
        _set_register(call.variant, call, context)


@meaning(TIMG2COL)
def img2col(call: Call, context: CallContext) -> Plan | None:
    if call["FmatrixMode"].endswith("AUTO"):
        for which in SET_3D_REGISTER.variants.values():
            _set_register(which, call, context)
    target, source, conv = call["dst"], call["src"], call["src"].conv
    if not all(target.valid):
        return None
    return Img2col(
        call.product,
        target.pointer,
        source.pointer,
        current_registers(context, call.product, _is_second(call)),
        conv.channel_size,
        (conv.filter_h, conv.filter_w),
        (conv.stride_h, conv.stride_w),
        (conv.dilation_h, conv.dilation_w),
        (call["posM"], call["posK"]),
        (target.valid[0], rounded_up(target.valid[1], block_width(target))),
        bool(conv.transpose),
    ).plan(context)


@meaning(SET_QUANT_SCALAR)
def set_scale(call: Call, context: CallContext) -> None:
    context.set(QUANT_WORD, quantisation_word(call["preQuantScalar"].bits, 0, call["signed"]))


meaning(SET_QUANT_VECTOR)(lambda call, context: use_words(context, call["fpTile"].pointer))
