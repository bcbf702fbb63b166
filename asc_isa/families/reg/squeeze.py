"""Moves enabled lanes together, and stores them as a stream whose length depends on the masks."""

from asc_isa.dtypes import HIF8, I32, I64, U32
from asc_isa.families.reg.addressing import MASK_OFFSETS, POST_UPDATE
from asc_isa.families.reg.forms import (
    EVERY_WIDTH,
    FP8,
    NUMBERS,
    ONE_SOURCE,
    dst,
    register_instruction,
    without,
)
from asc_isa.families.reg.unaligned import (
    ANY_TYPE,
    CONTINUES,
    FLUSHED,
    HOLDS_TAIL,
    TAIL,
    anywhere,
    unaligned_instruction,
)
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, mask, vector
from asc_isa.products import ONLY_950, Unit
from asc_isa.rules import Rule

ALTERNATES = Rule(Code.CONSTRAINT, "`asc_squeeze_with_status` and the store of its lanes must take turns")
_SQUEEZED = (*NUMBERS, *FP8)
_SQUEEZES = "Move the enabled lanes to the front, in order; the rest become 0."
SQUEEZE = register_instruction("asc_squeeze", _SQUEEZES, [ONE_SOURCE], types=_SQUEEZED, also_returns=True)
SQUEEZE_AND_COUNT = register_instruction(
    "asc_squeeze",
    f"{_SQUEEZES} Their size in bytes is added to the AR register.",
    [
        ONE_SOURCE._replace(suffix="_with_status"),
        ONE_SOURCE._replace(suffix="_v2", deprecated="`asc_squeeze_with_status`"),
    ],
    types=_SQUEEZED,
    rules=[ALTERNATES],
)
STORE_SQUEEZED = unaligned_instruction(
    "asc_storeunalign_postupdate",
    "Append the lanes that the last `asc_squeeze_with_status` kept. The AR register counts the bytes from `dst` on.",
    "dst",
    [Form((anywhere("dst"), TAIL, vector("src1")))],
    ALTERNATES,
    CONTINUES,
    types=without(ANY_TYPE, HIF8),
    notes=[HOLDS_TAIL],
)
SQUEEZE_AND_STORE = unaligned_instruction(
    "asc_squeeze_and_storeunalign",
    "`asc_squeeze_with_status` into `squeezed`, and then `asc_storeunalign_postupdate` of that register.",
    "dst",
    [Form((anywhere("dst"), dst(name="squeezed"), TAIL, vector("src"), mask()))],
    ALTERNATES,
    CONTINUES,
    types=EVERY_WIDTH,
    notes=[HOLDS_TAIL],
)
_FLUSH = Form((anywhere("dst"), FLUSHED))
FLUSH_SQUEEZED = unaligned_instruction(
    "asc_storeunalign_post",
    "Store the tail of a stream of squeezed lanes that starts at `dst`.",
    "dst",
    [_FLUSH],
    CONTINUES,
    aliases=[_FLUSH._replace(stem="asc_squeeze_and_storeunalign_finalize", types=EVERY_WIDTH)],
    types=without(ANY_TYPE, HIF8),
)
CLEAR_COUNT = register_instruction(
    "asc_clear_ar_spr",
    "Set the AR register, which counts squeezed bytes, to 0.",
    [Form()],
    aliases=[Form(stem="asc_squeeze_and_storeunalign_init")],
)
_STATUS = Form((anywhere("dst"),), stem="asc_storealign_squeeze_status")
_OFFSET = Param("offset", I32, multiple=U32.size)
STORE_COUNT = unaligned_instruction(
    "sprsts",
    "Store the AR register in 32 bits.",
    "dst",
    [Form(_STATUS.params)],
    aliases=[
        _STATUS,
        _STATUS._replace(params=(anywhere("dst"), _OFFSET)),
        _STATUS._replace(params=(anywhere("dst", updated=True), _OFFSET), tag=POST_UPDATE, suffix="_postupdate"),
    ],
    types=(U32,),
    notes=[MASK_OFFSETS],
)
GET_COUNT = Instruction(
    "asc_get_",
    "Read the AR register: the bytes that `asc_squeeze_with_status` kept since `asc_clear_ar_spr`.",
    [
        Form(suffix="squeeze_status", returns=I64),
        Form(suffix="ar_spr", returns=I64, deprecated="`asc_get_squeeze_status`"),
    ],
    products=ONLY_950,
    unit=Unit.VECTOR,
    notes=["PIPE_V writes it, so this call needs an event from there."],
)
