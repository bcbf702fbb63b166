"""Aligned loads and stores. A distribution says how elements are laid out in lanes, and how wide they are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Lowering, Passed, issued
from asc_isa.builtins.reg import tags
from asc_isa.builtins.reg.twins import POST, operands_as, register_builtin, types_of
from asc_isa.dtypes import I32, I64, U32, U64, UNSIGNED_OF_SIZE, DType
from asc_isa.families.reg import loads, stores
from asc_isa.families.reg.addressing import OFFSET, POST_UPDATE, REGISTER
from asc_isa.families.reg.forms import EVERY_WIDTH, dst, dst_mask
from asc_isa.faults import not_simulated
from asc_isa.instruction import Form, Instruction
from asc_isa.params import ADDRESS_REGISTER, Element, Param, T, mask, ub, vector

_EVERY_TYPE = (*EVERY_WIDTH, I64, U64)


class Distribution(NamedTuple):
    instruction: Instruction
    width: int | None = None  # of an element, in bytes, whatever the operands' type; None if any will do


def _of_widths(stem: str, instruction: Instruction, *bits: int) -> dict[str, Distribution]:
    return {f"{stem}_B{count}": Distribution(instruction, count // 8) for count in bits}


def _element_type(call: BuiltinCall, instruction: Instruction, form: Form, width: int | None) -> DType:
    """Returns the call's own type if the instruction takes it and it has this width, or else an unsigned one."""
    if width in (None, call.dtype.size) and call.dtype in types_of(instruction, form):
        return call.dtype
    return UNSIGNED_OF_SIZE[width or min(call.dtype.size, U32.size)]


def _form_of(call: BuiltinCall, instruction: Instruction) -> Form:
    if call.tag == POST_UPDATE:
        call.require(POST.name, "POST_UPDATE")
    return next(form for form in instruction.forms if form.tag == call.tag)


def _address(call: BuiltinCall, dtype: DType) -> tuple[Passed, Any]:
    """Returns the pointer and the offset for elements of `dtype`. The builtin's offset counts those of its pointer."""
    (pointer,) = operands_as(call, dtype, ["base"])
    if call.tag == REGISTER or dtype.size == call.dtype.size:
        return pointer, call["offset"]
    size = call.value("offset") * call.dtype.size
    if size % dtype.size == 0:
        return pointer, size // dtype.size
    if call.tag == OFFSET:
        return pointer.plus_bytes(size), 0
    raise not_simulated(f"a pointer to lanes of {dtype.size} bytes that `{call.overload.name}` moves by {size} bytes")


def _forms(registers: Sequence[Param], after: Sequence[Param], ways: Sequence[str], element: Element = T) -> list[Form]:
    def form(way: str) -> Form:
        base = ub("base", element, updated=way == POST_UPDATE)
        offset = Param("offset", ADDRESS_REGISTER if way == REGISTER else I32)
        return Form((*registers, base, offset, *after, *([POST] if way == POST_UPDATE else [])), way)

    return [form(way) for way in ways]


def _by_scalar_and_register(
    name: str, summary: str, forms: list[Form], lower: Lowering, **details: Any
) -> tuple[Builtin, ...]:
    """The name ends in `s` where the offset is a scalar."""
    by_scalar = [form for form in forms if form.tag != REGISTER]
    by_register = [form for form in forms if form.tag == REGISTER]
    return (
        register_builtin(f"{name}s", summary, by_scalar, lower, **details),
        register_builtin(name, summary, by_register, lower, **details),
    )


def _vector_moves(
    name: str,
    summary: str,
    registers: Sequence[Param],
    distributions: Mapping[str, Distribution],
    ways: Sequence[str] = (OFFSET, REGISTER, POST_UPDATE),
) -> tuple[Builtin, ...]:
    is_load = registers[0].written

    def lower(call: BuiltinCall) -> Issued:
        instruction, width = distributions[call.require("distribution", *distributions)]
        form = _form_of(call, instruction)
        dtype = _element_type(call, instruction, form, width)
        pointer, offset = _address(call, dtype)
        lanes = operands_as(call, dtype, [param.name for param in registers])
        if is_load:
            return issued(instruction.name + form.suffix, *lanes, pointer, offset)
        masks = [call["mask"]] if mask() in form.params else []  # the other distributions ignore it
        return issued(instruction.name + form.suffix, pointer, *lanes, offset, *masks)

    after = [Param("distribution", tags.DISTRIBUTION)]
    if not is_load:
        after = [Param("distribution", tags.STORE_DISTRIBUTION), mask()]
    return _by_scalar_and_register(name, summary, _forms(registers, after, ways), lower, types=_EVERY_TYPE)


LOAD = _vector_moves(
    "vld",
    "Load a register.",
    [dst()],
    {
        "NORM": Distribution(loads.LOAD[0]),
        "BLK": Distribution(loads.BROADCAST_BLOCK[0]),
        **_of_widths("BRC", loads.BROADCAST_ELEMENT[0], 8, 16, 32),
        **_of_widths("US", loads.UPSAMPLE[0], 8, 16),
        **_of_widths("DS", loads.DOWNSAMPLE[0], 8, 16),
        **_of_widths("UNPK", loads.UNPACK[0], 8, 16, 32),
        **_of_widths("UNPK4", loads.UNPACK4[0], 8),
        **_of_widths("E2B", loads.ELEMENTS_TO_BLOCKS[0], 16, 32),
    },
)
LOAD_TWO = _vector_moves(
    "vld",
    "Load two registers.",
    [dst(name="dst0"), dst(name="dst1")],
    _of_widths("DINTLV", loads.DEINTERLEAVE, 8, 16, 32),
)
STORE = _vector_moves(
    "vst",
    "Store a register.",
    [vector("src")],
    {
        **_of_widths("NORM", stores.STORE, 8, 16, 32),
        **_of_widths("ONEPT", stores.FIRST, 8, 16, 32),
        **_of_widths("PK", stores.PACK, 16, 32, 64),
        **_of_widths("PK4", stores.PACK_QUARTER[0], 32),
    },
)
STORE_TWO = _vector_moves(
    "vst",
    "Store two registers.",
    [vector("src0"), vector("src1")],
    _of_widths("INTLV", stores.INTERLEAVE, 8, 16, 32),
    (OFFSET, REGISTER),
)


def _mask_moves(
    name: str, summary: str, register: Param, instructions: Mapping[str, Instruction]
) -> tuple[Builtin, ...]:
    numbers = tags.DISTRIBUTION.values
    by_number = {numbers[member]: instruction for member, instruction in instructions.items()}

    def lower(call: BuiltinCall) -> Issued:
        member = call.value("distribution")
        if numbers[member] not in by_number:
            raise not_simulated(f"`{call.overload.name}` with `{member}`", help=f"it models {', '.join(instructions)}")
        instruction, lanes = by_number[numbers[member]], call[register.name]
        operands = (lanes, call["base"]) if register.written else (call["base"], lanes)
        return issued(instruction.name + _form_of(call, instruction).suffix, *operands, call["offset"])

    forms = _forms([register], [Param("distribution", tags.DISTRIBUTION)], (OFFSET, REGISTER, POST_UPDATE), U32)
    return _by_scalar_and_register(name, summary, forms, lower)


LOAD_MASK = _mask_moves(
    "pld", "Load a mask.", dst_mask(), {"NORM": loads.MASK, "US": loads.MASK_UPSAMPLE, "DS": loads.MASK_DOWNSAMPLE}
)
STORE_MASK = _mask_moves("pst", "Store a mask.", mask("src"), {"NORM": stores.MASK, "PK": stores.MASK_PACK})


def _block_moves(name: str, instruction: Instruction, register: Param) -> Builtin:
    """`strides` has the block stride in its high half, and the repeat stride in its low one."""

    def lower(call: BuiltinCall) -> Issued:
        form = _form_of(call, instruction)
        names = (register.name, "base") if register.written else ("base", register.name)
        operands = operands_as(call, _element_type(call, instruction, form, None), names)
        strides = divmod(U32.wrap(call.value("strides")), 1 << 16)
        return issued(instruction.name + form.suffix, *operands, *strides, call["mask"])

    after = (Param("strides", I32), mask())
    forms = [
        Form((register, ub("base"), *after), OFFSET),
        Form((register, ub("base", updated=True), *after, POST), POST_UPDATE),
    ]
    types = tuple(dict.fromkeys((*EVERY_WIDTH, *instruction.types)))
    return register_builtin(name, instruction.summary, forms, lower, types=types)


BLOCKS = (_block_moves("vsldb", loads.BLOCKS, dst()), _block_moves("vsstb", stores.BLOCKS, vector("src")))
