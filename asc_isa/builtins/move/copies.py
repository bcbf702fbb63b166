"""The copies in bursts between global memory and UB, within UB and from UB to L1, and the value that they pad with."""

from __future__ import annotations

from asc_isa import enums
from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Lowering, Typed, issued
from asc_isa.builtins.move.deriving import (
    builtin_for,
    by_size,
    cache_mode,
    form_of,
    operands_of,
    untyped,
    with_numbers,
    with_sid,
    word_setter,
)
from asc_isa.dtypes import U8, U32
from asc_isa.families.cube.into_l1 import SET_PAD_BITS as SET_L1_PAD
from asc_isa.families.move.bursts import GAPS, STRIDES
from asc_isa.families.move.padded import GM_TO_UB_PADDED, SET_OWN_PAD_BITS, SET_PAD_VALUE, UB_TO_GM_PADDED
from asc_isa.families.move.plain import GM_TO_UB, UB_TO_GM, UB_TO_L1, UB_TO_UB
from asc_isa.instruction import Instruction
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Product

_NO_HINT = "NORMAL_FIRST_VICTIM"


def _in_bytes(call: BuiltinCall, instruction: Instruction) -> Issued:
    """The 950's instructions have bytes and strides, where these builtins still count blocks and gaps."""
    dst, src, count, *_ = operands_of(call, dtype=U8)
    length = call.value("len_burst") * BLOCK
    src_stride, dst_stride = (length + call.value(gap) * BLOCK for gap in ("src_gap", "dst_gap"))
    if instruction is GM_TO_UB:
        return issued(GM_TO_UB_PADDED.name, dst, src, count, length, 0, 0, 0, _NO_HINT, src_stride, dst_stride)
    return issued(UB_TO_GM_PADDED.name, dst, src, count, length, _NO_HINT, dst_stride, src_stride)


def _in_blocks(name: str, instruction: Instruction) -> Builtin:
    def lower(call: BuiltinCall) -> Issued | list[Issued]:
        if not (call.value("n_burst") and call.value("len_burst")):
            return []  # as the C++ API's pages say; the C API forbids an empty copy
        if call.product is Product.A950 and instruction in (GM_TO_UB, UB_TO_GM):
            return _in_bytes(call, instruction)
        return issued(instruction.name, *operands_of(call))

    form = form_of(instruction, instruction.products[0], GAPS)._replace(products=None)
    return builtin_for(instruction, name, [with_sid(form)], lower)


IN_BLOCKS = (
    _in_blocks("copy_gm_to_ubuf", GM_TO_UB),
    _in_blocks("copy_ubuf_to_gm", UB_TO_GM),
    _in_blocks("copy_ubuf_to_ubuf", UB_TO_UB),
    _in_blocks("copy_ubuf_to_cbuf", UB_TO_L1),
)
PADDED_ON_A2 = (
    *by_size("copy_gm_to_ubuf_align", GM_TO_UB_PADDED, form_of(GM_TO_UB_PADDED, Product.A2, GAPS)),
    *by_size("copy_ubuf_to_gm_align", UB_TO_GM_PADDED, form_of(UB_TO_GM_PADDED, Product.A2, GAPS)),
)


def _padded_in(call: BuiltinCall) -> Issued:
    *head, _, src_stride, dst_stride = operands_of(call)
    return issued(GM_TO_UB_PADDED.name, *head, cache_mode(call, enums.LOAD_CACHE_MODE), src_stride, dst_stride)


def _padded_out(call: BuiltinCall) -> Issued:
    *head, _, dst_stride, src_stride = operands_of(call, dtype=U8)
    return issued(UB_TO_GM_PADDED.name, *head, cache_mode(call, enums.STORE_CACHE_MODE), dst_stride, src_stride)


def _strided(name: str, instruction: Instruction, lower: Lowering, *, typed: bool) -> Builtin:
    form = with_sid(with_numbers(form_of(instruction, Product.A950, STRIDES)))
    return builtin_for(instruction, name, [form if typed else untyped(form)], lower)


PADDED_ON_950 = (
    _strided("copy_gm_to_ubuf_align_v2", GM_TO_UB_PADDED, _padded_in, typed=True),
    _strided("copy_ubuf_to_gm_align_v2", UB_TO_GM_PADDED, _padded_out, typed=False),
)


def low_word(name: str) -> Lowering:
    """For a register of padding bits. No element that is padded has more than 32."""
    return lambda call: issued(name, Typed(U32, U32.wrap(call.value("config"))))


PAD_VALUES = (
    word_setter(SET_PAD_VALUE, "set_mov_pad_val", low_word(SET_PAD_VALUE.name), products=A2_A3),
    word_setter(SET_OWN_PAD_BITS, "set_mov_pad_val"),
    word_setter(SET_PAD_VALUE, "set_pad_val_outtoub", low_word(SET_PAD_VALUE.name), products=ONLY_950),
    word_setter(SET_L1_PAD, "set_pad_val_outtol1", low_word(SET_L1_PAD.name)),
)
