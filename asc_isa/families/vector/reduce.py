"""Reductions of pairs, of blocks and of whole repeats."""

from typing import Any, NamedTuple

from asc_isa.dtypes import I64, U8, U16, U32
from asc_isa.families.vector.forms import (
    COUNT,
    FLOATS,
    REPEAT,
    REPEATS_DO_NOT_OVERLAP,
    register_reader,
    stride_params,
    vector_instruction,
)
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, with_sync
from asc_isa.params import Param, T, ub
from asc_isa.products import A2_A3, BLOCK, VL, Unit
from asc_isa.rules import Breach, Rule, rule


class Reduction(NamedTuple):
    operation: str  # sum, max or min
    group: str  # pair, datablock or repeat
    parts: tuple[str, ...] = ("value",)  # of a result, in order

    def lanes(self, size: int) -> int:
        """How many elements of this size give one result."""
        return {"pair": 2 * size, "datablock": BLOCK, "repeat": VL}[self.group] // size

    def unit(self, size: int) -> int:
        """The bytes of one repeat's results."""
        return U32.size if self.parts == ("index",) else VL // self.lanes(size) * len(self.parts)


@rule(Code.ALIGNMENT, "`dst` must start at a multiple of the size of one repeat's results, or of 32 bytes")
def results_are_aligned(call: Call) -> Breach | None:
    multiple, address = min(call.variant.unit(call.dtype.size), BLOCK), call["dst"].address
    if address % multiple:
        return Breach("dst", f"found address {address:#x}", f"keep it to a multiple of {multiple} bytes")
    return None


def _reduction(name: str, summary: str, variants: dict[str, Reduction], *notes: str) -> Instruction:
    head = (ub("dst", multiple=1), ub("src"))
    strides = (Param("dst_repeat_stride", U16), *stride_params(["src"], U16))
    return vector_instruction(
        name,
        summary,
        (*with_sync(Form((*head, Param("count", U32)), COUNT)), Form((*head, Param("repeat", U8), *strides), REPEAT)),
        types=FLOATS,
        variants=variants,
        rules=[results_are_aligned, REPEATS_DO_NOT_OVERLAP],
        notes=[
            "`dst_repeat_stride` counts the results of one repeat. A result with no enabled lane is not written.",
            *notes,
        ],
    )


_GROUPS = {"pair": "pair of neighbours", "datablock": "block", "repeat": "repeat"}
_EXTREMES = {"max": "greatest", "min": "least"}
_ORDERS: dict[str, Any] = {
    "_value_index": ("value", "index"),
    "_index_value": ("index", "value"),
    "_only_value": ("value",),
    "_only_index": ("index",),
}

SUMS = tuple(
    _reduction(
        f"asc_{group}_reduce_sum",
        f"The sum of each {text}.",
        {"": Reduction("sum", group)},
        "Neighbours are added first, then neighbouring sums, and each sum is rounded.",
    )
    for group, text in _GROUPS.items()
)
BLOCK_EXTREMES = tuple(
    _reduction(f"asc_datablock_reduce_{name}", f"The {text} value of each block.", {"": Reduction(name, "datablock")})
    for name, text in _EXTREMES.items()
)
REPEAT_EXTREMES = tuple(
    _reduction(
        f"asc_repeat_reduce_{name}",
        f"The {text} value of each repeat, or its first NaN, and the first lane that holds it.",
        {suffix: Reduction(name, "repeat", parts) for suffix, parts in _ORDERS.items()},
        "An index is an unsigned integer of the element's size, or a uint32_t where it stands alone.",
    )
    for name, text in _EXTREMES.items()
)

FOLLOWS_REDUCTION = Rule(Code.CONSTRAINT, "the matching `asc_repeat_reduce_*` must come first, on contiguous elements")
GET_EXTREME = tuple(
    register_reader(
        f"asc_get_reduce_{name}_cnt",
        f"The {text} value over all repeats of the last `asc_repeat_reduce_{name}_*`, and its first position.",
        Form((Param("val", T, updated=True, written=True), Param("index", U32, updated=True, written=True))),
        types=FLOATS,
        variants={"": name},
        rules=[FOLLOWS_REDUCTION],
    )
    for name, text in _EXTREMES.items()
)
FOLLOWS_ANY_REDUCTION = Rule(
    Code.CONSTRAINT, "`asc_repeat_reduce_max_*` or `asc_repeat_reduce_min_*` must come first, on contiguous elements"
)
GET_EXTREME_WORD = register_reader(
    "get_max_min_cnt",
    "What `asc_get_reduce_*_cnt` gives, as one word: the value's bits, and its position from bit 32.",
    Form(returns=I64),
    rules=[FOLLOWS_ANY_REDUCTION],
)

ACCUMULATE = vector_instruction(
    "vcadd_accumulate",
    "The accumulating mode of `vcadd`: put the sum of all enabled lanes into the accumulator.",
    [Form((ub("src"), Param("repeat", U8), *stride_params(["src"], U16)), REPEAT)],
    types=FLOATS,
    notes=["Each repeat is summed as by `asc_repeat_reduce_sum`. Those sums are added in turn, and each is rounded."],
)
GET_ACC_VAL = register_reader(
    "asc_get_acc_val", "The bits of the sum that the last `vcadd_accumulate` made.", Form(returns=I64)
)

# How the C++ API's reductions deliver a result. No value passes through the trace, so it runs on other inputs too.
_ELEMENT = ub("dst", multiple=1)
STORE_ACC_VAL = register_reader(
    "store_acc_val", "Store the sum that the last `vcadd_accumulate` made.", Form((_ELEMENT,)), types=FLOATS
)
SCALAR_COPY = Instruction(
    "scalar_copy",
    "The scalar unit loads the element at `src`, and stores it at `dst`.",
    [Form((_ELEMENT, ub("src", multiple=1)))],
    products=A2_A3,
    types=FLOATS,
    unit=Unit.VECTOR,
)
