"""The forms and rules that the vector unit's instructions share."""

from collections.abc import Iterable, Sequence
from typing import Any

from asc_isa.dtypes import BOOL, F16, F32, I16, I32, U8, U16, U32, DType
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, Types
from asc_isa.params import Element, Param, PointerType, T, option, ub
from asc_isa.products import A2_A3, Pipe, Product, Unit
from asc_isa.rules import Breach, Rule, rule
from asc_isa.values import Pointer

COUNT, REPEAT = "count", "repeat"
FLOATS = (F16, F32)
NUMBERS = (I16, F16, I32, F32)
RESET_MASK = option("reset_mask", BOOL, False)  # leave a full mask behind, as the C++ API's count forms do
OWN_BUFFER = "work exactly in place, or write to a buffer of its own"
ACCUMULATES = (
    "With a repeat stride of 0 on `dst` or `src1`, `src1` may be an earlier repeat's result (not for int16_t)."
)

_OVERLAP = (
    "a source may coincide with `dst` within a repeat, but not overlap it in part or read an earlier repeat's result"
)
REPEATS_DO_NOT_OVERLAP = Rule(Code.OVERLAP, _OVERLAP)  # which lanes count depends on the mask

APART = Rule(Code.OVERLAP, "`dst` must not overlap what the call reads")


@rule(Code.OVERLAP, _OVERLAP)
def counts_do_not_overlap(call: Call) -> Breach | None:
    dst, count = call["dst"], call["count"]
    for param in call.overload.params:
        if isinstance(param.type, PointerType) and param.name != "dst" and count:
            src = call[param.name]
            if _overlaps_badly(dst, src, count):
                found = f"it starts {abs(src.address - dst.address)} bytes from `dst`"
                return Breach(param.name, found, OWN_BUFFER)
    return None


def _overlaps_badly(dst: Pointer, src: Pointer, count: int) -> bool:
    ahead = src.address - dst.address
    if ahead >= count * dst.dtype.bits // 8 or -ahead >= count * src.dtype.bits // 8:
        return False
    if dst.dtype.bits > src.dtype.bits:
        # Wider results gain on their source, and never overtake one that ends no earlier than they do.
        return 8 * ahead < count * (dst.dtype.bits - src.dtype.bits)
    # Sources that stay a whole repeat ahead of the results are read before they are overwritten.
    return ahead != 0 and ahead < 256


def stride_params(names: Sequence[str], stride: DType, repeat_stride: DType | None = None) -> tuple[Param, ...]:
    """A block stride for each of these operands, then a repeat stride for each."""
    return (
        *(Param(f"{name}_block_stride", stride) for name in names),
        *(Param(f"{name}_repeat_stride", repeat_stride or stride) for name in names),
    )


def lane_forms(
    *head: Param, stride: DType = U16, repeat_stride: DType | None = None, types: Types | None = None
) -> tuple[Form, Form, Form]:
    """The count form, the repeat form with a block and a repeat stride for each pointer, and the `_sync` form."""
    pointers = [param.name for param in head if isinstance(param.type, PointerType)]
    has_source = len(pointers) > 1
    rules = (counts_do_not_overlap,) if has_source else ()
    counted = Form((*head, Param("count", U32)), COUNT, types=types, rules=rules)
    params = (*head, Param("repeat", U8), *stride_params(pointers, stride, repeat_stride))
    repeated = Form(params, REPEAT, types=types, rules=(REPEATS_DO_NOT_OVERLAP,) if has_source else ())
    return counted._replace(params=(*counted.params, RESET_MASK)), repeated, counted.synced()


def vector_instruction(
    name: str, summary: str, forms: Iterable[Form], products: tuple[Product, ...] = A2_A3, **details: Any
) -> Instruction:
    return Instruction(name, summary, forms, pipe=Pipe.V, products=products, **details)


def register_reader(
    name: str, summary: str, form: Form, products: tuple[Product, ...] = A2_A3, **details: Any
) -> Instruction:
    """The scalar unit reads a register that the vector unit wrote."""
    notes = ["It needs an event from PIPE_V to PIPE_S, or a barrier on all pipes, after the call that it reports on."]
    return Instruction(name, summary, [form], products=products, unit=Unit.VECTOR, notes=notes, **details)


def unary(name: str, summary: str, types: Types = FLOATS, **details: Any) -> Instruction:
    return vector_instruction(name, summary, lane_forms(ub("dst"), ub("src")), types=types, **details)


def with_scalar(name: str, summary: str, types: Types = NUMBERS, **details: Any) -> Instruction:
    forms = lane_forms(ub("dst"), ub("src"), Param("value", T))
    return vector_instruction(name, summary, forms, types=types, **details)


def binary(name: str, summary: str, types: Types = NUMBERS, source: Element = T, **details: Any) -> Instruction:
    forms = lane_forms(ub("dst"), ub("src0", source), ub("src1", source), stride=U8)
    return vector_instruction(name, summary, forms, types=types, **details)
