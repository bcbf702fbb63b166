"""Copying, spreading and transposing within UB."""

from asc_isa.dtypes import F16, F32, I8, I16, I32, U8, U16, U32
from asc_isa.enums import VA_REGISTER
from asc_isa.families.vector.forms import APART, REPEATS_DO_NOT_OVERLAP, unary, vector_instruction
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, with_sync
from asc_isa.params import ArrayType, Param, PointerType, T, flag, ub
from asc_isa.products import EVERY_PRODUCT, Space
from asc_isa.rules import Breach, Rule, rule

ADDRESSES = 8  # in one address register

COPY = unary(
    "asc_copy",
    "Copy the enabled lanes.",
    (I16, U16, I32, U32),
    notes=["In counter mode `repeat` still holds, and the mask counts the elements of each repeat."],
)
_BRCB_STRIDES = (Param("dst_block_stride", U16, low=1), Param("dst_repeat_stride", U16))
BRCB = vector_instruction(
    "asc_brcb",
    "Fill a block with each element of `src`: 8 elements in a repeat.",
    with_sync(Form((ub("dst"), ub("src"), *_BRCB_STRIDES, Param("repeat", U8)))),
    types=(U16, U32),
    rules=[APART],
    notes=["The mask is ignored."],
)


@rule(Code.OVERLAP, "`src` may coincide with `dst`, but not overlap it in part")
def same_matrix_or_apart(call: Call) -> Breach | None:
    distance = abs(call["dst"].address - call["src"].address)
    return Breach("src", f"it starts {distance} bytes from `dst`") if 0 < distance < 16 * 16 * 2 else None


TRANSPOSE = vector_instruction(
    "asc_transpose",
    "Transpose a 16 x 16 matrix.",
    with_sync(Form((ub("dst"), ub("src")))),
    EVERY_PRODUCT,
    types=(I16, U16),
    rules=[same_matrix_or_apart],
)
TRANSPOSE_MATRIX = vector_instruction(
    "transpose_matrix",
    "Transpose a dense matrix of `rows` x `columns`.",
    [Form((ub("dst"), ub("src"), Param("rows", U32), Param("columns", U32)))],
    EVERY_PRODUCT,
    types=(I8, U8, I16, U16, F16, I32, U32, F32),
    rules=[APART],
    notes=["No chip has it: it stands for the many steps of the C++ API's `Transpose` between NCHW and NHWC."],
)


@rule(Code.RANGE, "`src_array` must hold at least 8 addresses")
def enough_addresses(call: Call) -> Breach | None:
    given = len(call["src_array"])
    return Breach("src_array", f"found {given}") if given < ADDRESSES else None


SET_VA_REG = vector_instruction(
    "asc_set_va_reg",
    "Put the first 8 addresses of `src_array` into an address register.",
    [Form((Param("addr", VA_REGISTER), Param("src_array", ArrayType(PointerType(Space.UB, T), used=ADDRESSES))))],
    EVERY_PRODUCT,
    types=(I8, U8, I16, U16, F16, I32, U32, F32),
    rules=[enough_addresses],
)


LOAD_VA_REG = vector_instruction(
    "vld_va_reg",
    "Load an address register from 8 numbers of blocks in UB: each is an address divided by 32.",
    [Form((Param("addr", VA_REGISTER), ub("src", U16, multiple=ADDRESSES * U16.size)))],
    EVERY_PRODUCT,
)


@rule(Code.RANGE, "`dst` and `src` each name the first of two address registers")
def has_next_register(call: Call) -> Breach | None:
    return next((Breach(name, "found VA7", "use VA0 to VA6") for name in ("dst", "src") if call[name] == "VA7"), None)


ADDRESSES_ARE_SET = Rule(Code.UNDEFINED, "`asc_set_va_reg` must have set the register that is named, and the next one")
_LISTS = (
    Param("dst", VA_REGISTER),
    Param("src", VA_REGISTER),
    Param("repeat", U8),
    Param("dst_stride", U16),
    Param("src_stride", U16),
)
TRANSTO5HD = tuple(
    vector_instruction(
        f"asc_transto5hd_b{dtype.bits}",
        f"Transpose 16 {'half blocks' if dtype is U8 else 'blocks'} of {dtype.bits}-bit elements, "
        "as two registers list them.",
        with_sync(Form((*_LISTS, flag("dst_high_half"), flag("src_high_half")) if dtype is U8 else _LISTS)),
        EVERY_PRODUCT,
        variants={"": dtype},
        rules=[has_next_register, ADDRESSES_ARE_SET, REPEATS_DO_NOT_OVERLAP],
        notes=["The strides count blocks. With a `repeat` of 1 they are added once, before the only repeat."],
    )
    for dtype in (U8, U16, U32)
)
