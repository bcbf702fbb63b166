"""The forms and rules that the vector unit's instructions share."""

from collections.abc import Iterable
from typing import Any

from asc_isa.dtypes import U8, U16, U32, DType
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Param, PointerType
from asc_isa.products import A2_A3, Pipe
from asc_isa.rules import Breach, Rule, rule
from asc_isa.values import Pointer

COUNT, REPEAT = "count", "repeat"

_OVERLAP = (
    "a source may coincide with `dst` within a repeat, but not overlap it in part or read an earlier repeat's result"
)
REPEATS_DO_NOT_OVERLAP = Rule("overlap", _OVERLAP)  # which lanes count depends on the mask


@rule("overlap", _OVERLAP)
def counts_do_not_overlap(call: Call) -> Breach | None:
    dst, count = call["dst"], call["count"]
    for param in call.overload.params:
        if isinstance(param.type, PointerType) and param.name != "dst" and count:
            src = call[param.name]
            if _overlaps_badly(dst, src, count):
                found = f"it starts {abs(src.address - dst.address)} bytes from `dst`"
                return Breach(param.name, found, "work exactly in place, or write to a buffer of its own")
    return None


def _overlaps_badly(dst: Pointer, src: Pointer, count: int) -> bool:
    ahead = src.address - dst.address
    if ahead >= count * dst.dtype.bits // 8 or -ahead >= count * src.dtype.bits // 8:
        return False
    # Sources that stay a whole repeat ahead of the results are read before they are overwritten.
    return ahead != 0 and ahead < 256 if dst.dtype.bits <= src.dtype.bits else True


def lane_forms(*head: Param, stride: DType = U16, repeat_stride: DType | None = None) -> tuple[Form, Form, Form]:
    """The count form, the repeat form with a block and a repeat stride for each pointer, and the `_sync` form."""
    pointers = [param.name for param in head if isinstance(param.type, PointerType)]
    has_source = len(pointers) > 1
    counted = Form((*head, Param("count", U32)), COUNT, rules=(counts_do_not_overlap,) * has_source)
    strides = (
        *(Param(f"{name}_block_stride", stride) for name in pointers),
        *(Param(f"{name}_repeat_stride", repeat_stride or stride) for name in pointers),
    )
    repeated = Form((*head, Param("repeat", U8), *strides), REPEAT, rules=(REPEATS_DO_NOT_OVERLAP,) * has_source)
    return counted, repeated, counted.synced()


def vector_instruction(name: str, summary: str, forms: Iterable[Form], **details: Any) -> Instruction:
    return Instruction(name, summary, forms, pipe=Pipe.V, products=A2_A3, **details)
