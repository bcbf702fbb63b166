"""The copies between global memory and UB whose lengths need not be whole blocks, and their registers."""

from asc_isa.dtypes import BF16, E4M3, E5M2, F16, F32, F64, HIF8, I8, I16, I32, I64, U8, U16, U32, U64, DType
from asc_isa.enums import LOAD_CACHE_MODE, STORE_CACHE_MODE, EnumType
from asc_isa.families.move.bursts import (
    BUILTIN_NOTE,
    GAPS,
    MOST_BURSTS,
    PASSES_OVERLAP,
    STRIDES,
    TARGETS_OVERLAP,
    WHOLE,
    aligned_stride,
)
from asc_isa.faults import NOTE, Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Param, T, flag, gm, ub
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe, Product, Unit
from asc_isa.rules import Breach, Rule, rule

PAD_TYPES = (I8, U8, I16, U16, F16, BF16, I32, U32, F32)
MOST_IN_UB, MOST_IN_GM = (1 << 21) - 1, (1 << 40) - 1  # of a length or stride, in bytes
CACHE_HINT = "The L2 cache mode has no effect on values."

_TYPES_950 = (*PAD_TYPES, HIF8, E5M2, E4M3)
_SIZE = Param("size", U32, high=MOST_IN_UB)
_BURSTS = (Param("n_burst", U16, high=MOST_BURSTS), Param("len_burst", U32, high=MOST_IN_UB))
_PAD_NAMES = ("left_padding_num", "right_padding_num")
_PADS = tuple(Param(name, U8) for name in _PAD_NAMES)


def with_cache_mode(form: Form, enum: EnumType, old_name: str = "l2_cache_mode") -> list[Form]:
    """A form that takes the enumeration, and its older spelling with a plain number."""
    params = tuple(Param(old_name, U8) if param.type is enum else param for param in form.params)
    return [form, form._replace(params=params, deprecated=f"the form that takes an `{enum}`")]


def short_pads(*pads: str) -> Rule:
    @rule(Code.RANGE, "the padding on each side must be at most 32 bytes")
    def check(call: Call) -> Breach | None:
        most = BLOCK // call.dtype.size
        for name in pads:
            if call.get(name, 0) > most:
                return Breach(name, f"found {call[name]} {call.dtype}", f"use 0 to {most}")
        return None

    return check


@rule(Code.ALIGNMENT, "the length must be a whole number of elements")
def whole_elements(call: Call) -> Breach | None:
    name = "size" if call.tag == WHOLE else "len_burst"
    if call[name] % call.dtype.size:
        return Breach(name, f"found {call[name]} bytes of {call.dtype}", f"multiply by sizeof({call.dtype})")
    return None


def compact_has_no_pads(stride: str, *pads: str) -> Rule:
    @rule(Code.CONSTRAINT, f"bursts that follow each other with no gap, `{stride}` = `len_burst`, take no padding")
    def check(call: Call) -> Breach | None:
        if call["n_burst"] > 1 and call[stride] == call["len_burst"]:
            for name in pads:
                if call[name]:
                    way_out = f"use a `{stride}` of whole blocks that holds the padding"
                    return Breach(name, f"found {call[name]}", way_out)
        return None

    return check


@rule(Code.DISPUTED, "on the 950 an older page wants whole blocks in `size`; ascsim takes any, as newer ones do", NOTE)
def _partial_block(call: Call) -> Breach | None:
    return Breach("size", f"found {call['size']}") if call["size"] % BLOCK else None


def _forms(ends: tuple[Param, Param], a2_types: tuple[DType, ...], strided: Form, enum: EnumType) -> list[Form]:
    def whole(products: tuple[Product, ...], types: tuple[DType, ...], *rules: Rule) -> Form:
        return Form((*ends, _SIZE), WHOLE, products=products, types=types, rules=rules)

    sized = [whole(A2_A3, a2_types), whole(ONLY_950, _TYPES_950, _partial_block)]
    gaps = (Param("src_gap", U32), Param("dst_gap", U32))
    rules = (*strided.rules, TARGETS_OVERLAP, PASSES_OVERLAP)
    bursts = (Param("n_burst", U32, high=MOST_IN_UB), _BURSTS[1])
    strided = Form((*ends, *bursts, *strided.params), STRIDES, products=ONLY_950, types=_TYPES_950, rules=rules)
    return [
        *sized,
        Form((*ends, *_BURSTS, *_PADS, *gaps), GAPS, products=A2_A3, types=a2_types),
        *with_cache_mode(strided, enum),
        *(form.synced() for form in sized),
    ]


_UNITS = [
    "Lengths count bytes, and a length or count of 0 copies nothing.",
    "On A2 and A3 the gap in global memory counts bytes, and the gap in UB whole blocks after a burst's last block.",
    "On the 950 the strides, from start to start, count bytes, and the loop mode applies.",
    CACHE_HINT,
]

GM_TO_UB_PADDED = Instruction(
    "asc_copy_gm2ub_align",
    "Copy bursts of any length from global memory to UB, and fill each up to whole blocks.",
    _forms(
        (ub("dst"), gm("src")),
        PAD_TYPES,
        Form(
            (
                *_PADS,
                flag("enable_constant_pad"),
                Param("l2_cache_mode", LOAD_CACHE_MODE),
                Param("src_stride", U64, high=MOST_IN_GM),
                Param("dst_stride", U32),
            ),
            rules=(aligned_stride("dst_stride"), compact_has_no_pads("dst_stride", *_PAD_NAMES)),
        ),
        LOAD_CACHE_MODE,
    ),
    pipe=Pipe.MTE2,
    rules=[short_pads(*_PAD_NAMES), whole_elements],
    notes=[
        *_UNITS,
        "With padding on either side, or `enable_constant_pad`, the fill is the value of `asc_set_copy_pad_val`, "
        "and undefined if none was set. Otherwise it is the burst's first element.",
        "With `dst_stride` = `len_burst` only the end of the last burst is filled up, and without "
        "`enable_constant_pad` that fill is undefined.",
    ],
)
UB_TO_GM_PADDED = Instruction(
    "asc_copy_ub2gm_align",
    "Copy bursts of any length from UB to global memory, under the atomic mode.",
    _forms(
        (gm("dst"), ub("src")),
        (*PAD_TYPES, F64, I64, U64),
        Form(
            (
                Param("l2_cache_mode", STORE_CACHE_MODE),
                Param("dst_stride", U64, high=MOST_IN_GM),
                Param("src_stride", U32),
            ),
            rules=(aligned_stride("src_stride"),),
        ),
        STORE_CACHE_MODE,
    ),
    pipe=Pipe.MTE3,
    rules=[short_pads(*_PAD_NAMES)],
    notes=[*_UNITS, "No source says what padding does in this direction: any but 0 is `not-simulated`."],
)

SET_PAD_VALUE = Instruction(
    "asc_set_copy_pad_val",
    "Set the bits that `asc_copy_gm2ub_align` pads with; it takes as many low bits as its elements have.",
    [Form((Param("pad_value", T),))],
    types=PAD_TYPES,
    unit=Unit.VECTOR,
)
SET_OWN_PAD_BITS = Instruction(
    "set_mov_pad_val",
    "Set the bits that this core's copies from global memory pad with: to UB, or on a cube core to L1.",
    [Form((Param("config", U64),))],
    products=ONLY_950,
    notes=[BUILTIN_NOTE],
)
SET_PAD_BITS = Instruction(
    "asc_set_gm2ub_pad",
    "Set the bits that `asc_copy_gm2ub_align` pads with.",
    [Form((Param("pad_val", U32),))],
    products=ONLY_950,
    unit=Unit.VECTOR,
    deprecated="`asc_set_copy_pad_val`",
)
