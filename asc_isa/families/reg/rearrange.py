"""Moving lanes within and between registers."""

from asc_isa.dtypes import I8, I16, I32, U8, U16, U32
from asc_isa.families.reg.forms import (
    FP8,
    INTEGERS,
    NUMBERS,
    WIDTHS,
    distinct,
    dst,
    dst_mask,
    register_instruction,
    returning,
)
from asc_isa.instruction import Form
from asc_isa.params import U, mask, vector

_PAIRS = (
    Form((dst(name="dst0"), dst(name="dst1"), vector("src0"), vector("src1")), types=(*NUMBERS, *FP8)),
    *(Form((dst_mask("dst0"), dst_mask("dst1"), mask("src0"), mask("src1")), suffix=suffix) for suffix in WIDTHS),
)
INTERLEAVE, DEINTERLEAVE = (
    register_instruction(
        name,
        summary,
        _PAIRS,
        rules=[distinct("dst0", "dst1")],
        notes=["Masks move in groups of 1, 2 or 4 bits, for `_b8`, `_b16` and `_b32`."],
    )
    for name, summary in (
        ("asc_intlv", "Take lanes from `src0` and `src1` in turn, to fill `dst0` and then `dst1`."),
        ("asc_deintlv", "Of `src0` followed by `src1`, put the even lanes into `dst0` and the odd ones into `dst1`."),
    )
)

_RESIZED = (dst(U), vector("src"))
_MASK = Form((dst_mask(), mask("src")))
_UNSIGNED = ((U16, U8), (U32, U16))
_PACKS = "Put the low half of each lane, or the even bits of a mask, into one half of `dst`. The other becomes 0."

PACK = (
    register_instruction(
        "asc_pack_to",
        _PACKS,
        [Form(_RESIZED, types=_UNSIGNED), _MASK],
        variants={"_low": 0, "_high": 1},
        also_returns=True,
    ),
    *(
        register_instruction(
            name,
            _PACKS,
            [Form(_RESIZED, types=(*_UNSIGNED, (I16, U8), (I32, U16))), _MASK],
            variants={"": half},
            deprecated=f"`{successor}`",
        )
        for name, half, successor in (("asc_pack", 0, "asc_pack_to_low"), ("asc_pack_v2", 1, "asc_pack_to_high"))
    ),
)
UNPACK = register_instruction(
    "asc_unpack",
    "Widen the lanes of one half of `src`, keeping their values; each bit of a mask gets a 0 above it.",
    [Form(_RESIZED, types=((U8, U16), (I8, I16), (U16, U32), (I16, I32))), _MASK],
    variants={"_lower": 0, "_upper": 1},
    also_returns=True,
)
_FROM_MASK = Form((dst(), mask()))
UNSQUEEZE = register_instruction(
    "asc_unsqueeze",
    "Give each lane the number of enabled lanes below it.",
    [_FROM_MASK],
    types=INTEGERS,
    aliases=[returning(_FROM_MASK, suffix=f"_{'s' if t.signed else 'u'}{t.bits}", types=(t,)) for t in INTEGERS],
)
