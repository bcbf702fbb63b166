"""Every declared overload of the vector unit runs, on each product that has it, with no error or warning."""

import pytest
from harness import findings

from asc_isa import registry
from asc_isa.params import ArrayType, PointerType

VALUES = {"count": 64, "valid_bit": 15, "pattern_mode": 0, "if_exhausted_suspension": 0, "addr": "VA4"}
VALUES |= {"reduction": "TO_SUM", "shape": 2, "dst_stride": 2, "src_stride": 2}
FIRST = {
    "asc_deq_int322half": "asc_set_deq_scale (half)2",
    "asc_deq_int162b8": "asc_set_deq_scale 1.5f, 0, {signed}",
    "asc_vdeq_int162b8": "asc_set_deq_scale (uint64_t*)spare, [{ones}], [{ones}], [{signs}]",
    "asc_get_reduce_max_cnt": "asc_repeat_reduce_max_only_value ({T}*)spare, ({T}*)b1, 64",
    "asc_get_reduce_min_cnt": "asc_repeat_reduce_min_only_value ({T}*)spare, ({T}*)b1, 64",
    "asc_get_rsvd_count": "asc_reduce (uint16_t*)spare, (uint16_t*)b1, (uint16_t*)b2, 64",
    "asc_get_vms4_sr": "asc_mrgsort4 spare, [b1, b1, b1, b1], 1, 1, 1, 1, 1, true, 3",
    "get_vms4_sr": "asc_mrgsort4 spare, [b1, b1, b1, b1], 1, 1, 1, 1, 1, true, 3",
    "get_max_min_cnt": "asc_repeat_reduce_min_only_value spare, b1, 64",
    "asc_get_acc_val": "asc_init\nvcadd_accumulate b1, 1, 1, 8",
    "vsel_tensor": "asc_duplicate (uint32_t*)spare, 1024, 8\nasc_sync\nasc_set_cmp_mask spare",
}
START = [
    *(f".ub float {name}[256] = 0" for name in ("b0", "b1", "b2", "spare")),
    *(f"asc_set_va_reg VA{r}, [{', '.join(f'b{r // 2} + {r % 2 * 64 + 8 * i}' for i in range(8))}]" for r in range(4)),
]


def operand(name, type_, position):
    if isinstance(type_, ArrayType):
        return f"[{', '.join([operand(name, type_.element, position)] * (type_.length or 8))}]"
    if isinstance(type_, PointerType):
        return f"({type_.dtype}*)b{position}"
    if name in ("dst", "src") and str(type_) == "ub_addr8_t":
        return f"VA{2 * position}"
    return str(VALUES.get(name, f"({type_})1"))


def lines_of(overload):
    dtype = overload.types[0] if overload.types else None
    signed = str(int(bool(dtype and dtype.signed)))
    first = FIRST.get(overload.instruction.name, "")
    yield first.format(T=dtype, signed=signed, ones=", ".join("1" * 16), signs=", ".join(signed * 16))
    yield "asc_sync\nasc_set_mask_norm\nasc_set_vector_mask -1, -1" if len(overload.products) == 2 else "asc_sync"
    yield f"{overload.name}({', '.join(operand(p.name, p.type, i) for i, p in enumerate(overload.positional))})"
    yield "asc_sync"


@pytest.mark.parametrize("instruction", [i for i in registry.family("vector") if not i.refused], ids=str)
def test_it_runs(instruction):
    lines = [line for overload in instruction.overloads() for line in lines_of(overload)]
    compare_first = ["asc_set_cmp_mask b1"] * (len(instruction.products) == 2)
    for product in instruction.products[::2]:  # A3 is A2's twin
        found = findings("\n".join([*START, *compare_first, *lines]), product.value)
        assert [str(finding) for finding in found if finding.severity != "note"] == []
