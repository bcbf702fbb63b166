from __future__ import annotations

from asc_isa.families.tile.configuration import SET_3D_REGISTER, SET_QUANT_SCALAR, SET_QUANT_VECTOR, TIMG2COL
from asc_isa.families.tile.paths import block_width
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call
from asc_isa.products import Product
from interpreter.effects import Plan
from interpreter.fixpipe import QUANT_WORD, quantisation_word, use_words
from interpreter.img2col import FMATRIX, PADDING, REPEAT, Img2col, current_registers
from interpreter.issue import Issue
from interpreter.meanings import meaning


def _is_second(call: Call) -> bool:
    return "_B_" in call["FmatrixMode"]


def _set_register(which: str, call: Call, issue: Issue) -> None:
    source, is_950 = call["src"], call.product is Product.A950
    conv, second = source.conv, _is_second(call)
    if which == "size":
        issue.set(
            FMATRIX[second], conv.fmap_w | conv.fmap_h << 16 | int.from_bytes(bytes(conv.pad_list), "little") << 32
        )
    elif which == "repeat":
        placing = conv.dst_stride << 32 | conv.dst_mposition << 48 if is_950 else 0
        issue.set(
            REPEAT[second and is_950], conv.repeat_stride | conv.repeat_time << 16 | conv.repeat_mode << 24 | placing
        )
    else:
        issue.set(PADDING[second and is_950], source.pad_bits * (0x101 if source.dtype.size == 1 else 1))


@meaning(SET_3D_REGISTER)
def set_register(call: Call, issue: Issue) -> None:
    if call["FmatrixMode"].endswith("MANUAL"):
        _set_register(call.variant, call, issue)


@meaning(TIMG2COL)
def img2col(call: Call, issue: Issue) -> Plan | None:
    for which in SET_3D_REGISTER.variants.values() if call["FmatrixMode"].endswith("AUTO") else ():
        _set_register(which, call, issue)
    target, source, conv = call["dst"], call["src"], call["src"].conv
    if not all(target.valid):
        return None
    return Img2col(
        call.product,
        target.pointer,
        source.pointer,
        current_registers(issue, call.product, _is_second(call)),
        conv.channel_size,
        (conv.filter_h, conv.filter_w),
        (conv.stride_h, conv.stride_w),
        (conv.dilation_h, conv.dilation_w),
        (call["posM"], call["posK"]),
        (target.valid[0], rounded_up(target.valid[1], block_width(target))),
        bool(conv.transpose),
    ).plan()


@meaning(SET_QUANT_SCALAR)
def set_scale(call: Call, issue: Issue) -> None:
    issue.set(QUANT_WORD, quantisation_word(call["preQuantScalar"].bits, 0, call["signed"]))


meaning(SET_QUANT_VECTOR)(lambda call, issue: use_words(issue, call["fpTile"].pointer))
