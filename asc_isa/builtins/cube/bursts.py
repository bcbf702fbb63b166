"""The copies into and out of L1 that work on bursts or on plain matrices."""

from __future__ import annotations

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued
from asc_isa.builtins.move.deriving import (
    as_elements,
    builtin_for,
    form_of,
    inserted,
    operands_of,
    refused_packed,
    untyped,
    with_sid,
    word_setter,
)
from asc_isa.dtypes import E1M2, E2M1, E4M3, E5M2, E8M0, I8, I16, I32, U8, U64, DType
from asc_isa.enums import EnumType
from asc_isa.families.cube.forms import numbers
from asc_isa.families.cube.into_l1 import BURSTS, CHANNEL_PADS, DN_TO_NZ, LOAD_IMAGE, ND_TO_NZ, PADDED, SET_NZ
from asc_isa.families.cube.out_of_l1 import TO_ACCUMULATOR, TO_BIAS, TO_FIXPIPE, TO_GM, TO_UB
from asc_isa.families.move.bursts import GAPS, STRIDES
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, pointer, ub
from asc_isa.products import ONLY_950, Product, Space, Unit

PAD_MODE = EnumType("pad_t", "PAD_NONE " + " ".join(f"PAD_MODE{mode}" for mode in CHANNEL_PADS.variants))


def _with_channel_pads(call: BuiltinCall) -> Issued:
    mode = PAD_MODE.values[call.value("pad_mode")]
    return issued(f"{CHANNEL_PADS.name}{mode}" if mode else BURSTS.name, *operands_of(call, "pad_mode"))


def _without_cache_hint(call: BuiltinCall) -> Issued:
    call.require("l2_cache_ctl", 0, 1, 2, 4)
    return issued(BURSTS.name, *operands_of(call, "l2_cache_ctl"))


def _of_any_bytes(name: str, instruction: Instruction) -> Builtin:
    """Returns a copy of the 950 that also takes the one-byte types that its instruction lacks."""
    form = form_of(instruction, Product.A950)
    own = form.types or ()
    others = [dtype for dtype in (E4M3, E5M2, E8M0, E2M1, E1M2) if dtype not in own]

    def lower(call: BuiltinCall) -> Issued:
        return issued(instruction.name, *operands_of(call, dtype=U8 if call.dtype in others else None))

    return builtin_for(instruction, name, [with_sid(form)._replace(types=(*own, *others))], lower)


def _to_nz_on_a2(ending: str, dtype: DType) -> Builtin:
    form = form_of(ND_TO_NZ, Product.A2)
    forms = [with_sid(untyped(form)), refused_packed(form, "xm", "xt")]
    return builtin_for(ND_TO_NZ, f"copy_gm_to_cbuf_multi_nd2nz_{ending}", forms, as_elements(ND_TO_NZ.name, dtype))


INTO_L1 = (
    builtin_for(
        BURSTS,
        "copy_gm_to_cbuf",
        [inserted(with_sid(form_of(BURSTS, Product.A2, GAPS)), Param("pad_mode", PAD_MODE))],
        _with_channel_pads,
    ),
    builtin_for(
        BURSTS,
        "copy_gm_to_cbuf_v2",
        [inserted(with_sid(form_of(BURSTS, Product.A950, STRIDES)), Param("l2_cache_ctl", U8), before="src_stride")],
        _without_cache_hint,
    ),
    _of_any_bytes("copy_gm_to_cbuf_align_v2", PADDED),
    _to_nz_on_a2("b8", I8),
    _to_nz_on_a2("b16", I16),
    _to_nz_on_a2("b32s", I32),
    _of_any_bytes("copy_gm_to_cbuf_multi_nd2nz", ND_TO_NZ),
    _of_any_bytes("copy_gm_to_cbuf_multi_dn2nz", DN_TO_NZ),
    word_setter(SET_NZ, "set_mte2_nz_para"),
)


def _out_of_l1(name: str, instruction: Instruction, *, sid: bool = False) -> Builtin:
    forms = [form_of(instruction, p, GAPS) for p in (Product.A2, Product.A950) if p in instruction.products]
    words = [refused_packed(form, "config") for form in forms if Product.A2 in (form.products or ())]
    return builtin_for(instruction, name, [*(map(with_sid, forms) if sid else forms), *words])


OUT_OF_L1 = (
    _out_of_l1("copy_cbuf_to_bt", TO_BIAS),
    _out_of_l1("copy_cbuf_to_fbuf", TO_FIXPIPE),
    _out_of_l1("copy_cbuf_to_gm", TO_GM, sid=True),
    _out_of_l1("copy_cbuf_to_ubuf", TO_UB),
    _out_of_l1("copy_matrix_cbuf_to_cc", TO_ACCUMULATOR),
)

_IMAGE = form_of(LOAD_IMAGE, Product.A2)
_NO_PREPROCESSOR = "the image preprocessor"

REFUSED = (
    builtin_for(
        LOAD_IMAGE,
        "load_image_to_cbuf",
        [inserted(_IMAGE, Param("sid", U8)), refused_packed(_IMAGE, "xs", "xt", pointers=1)],
        refused=_NO_PREPROCESSOR,
    ),
    Builtin(
        "set_aipp_spr_",
        "Set a register of the image preprocessor.",
        [Form((Param("config", U64),))],
        variants={str(n): n for n in range(25)},
        unit=Unit.CUBE,
        refused=_NO_PREPROCESSOR,
    ),
    Builtin(
        "broadcast_ub_to_cc",
        "Repeat vectors from UB down the rows of L0C.",
        [untyped(Form((pointer("dst", Space.L0C), ub("src"), *numbers(U8, "n_burst len_burst src_gap dst_gap"))))],
        products=ONLY_950,
        refused="a broadcast from UB to L0C, which by its page the 950 does not have",
    ),
)
