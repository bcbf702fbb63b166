"""Copies, gathers and transposes within UB."""

from asc_isa.builtins.mapping import BuiltinCall, Issued, Typed, issued, renamed
from asc_isa.builtins.vector.forms import like, vector_builtin
from asc_isa.dtypes import U8, U16, U32, U64, DType
from asc_isa.enums import VA_REGISTER, EnumType
from asc_isa.families.vector import gather, layout
from asc_isa.families.vector.layout import ADDRESSES
from asc_isa.instruction import Form
from asc_isa.params import ArrayType, Param, PointerType, flag, ub
from asc_isa.products import EVERY_PRODUCT, ONLY_950, Space

PLAIN = (
    like("vcopy", layout.COPY),
    like("vbrcb", layout.BRCB),
    like("vtranspose", layout.TRANSPOSE),
    like("vreduce", gather.SQUEEZE),
    like("vreducev2", gather.REDUCE),
    renamed("get_rsvd_cnt", gather.GET_RSVD_COUNT),
    *(like(f"scatter_vnchwconv_b{each.variants[''].bits}", each) for each in layout.TRANSTO5HD),
)


def _in_ub(address: int, dtype: DType) -> Typed:
    """Returns the pointer that a number stands for. As on a chip, only its low 32 bits count."""
    return Typed(PointerType(Space.UB, dtype), U32.wrap(address))


def _gather(call: BuiltinCall) -> Issued:
    dst, offsets, _, *rest = call.passed()
    return issued("vgather", dst, offsets, _in_ub(call.value("src"), call.dtype), *rest)


def _gather_blocks(call: BuiltinCall) -> Issued:
    dst, offsets, _, *rest = call.passed()
    return issued("asc_gather_datablock", dst, _in_ub(call.value("src"), call.dtype), offsets, *rest)


_BY_OFFSET = (ub("dst"), ub("src_offset", U32), Param("src", U32), Param("dst_repeat_stride", U16))
_REPEAT = Param("repeat", U8)
GATHER = vector_builtin("vgather", gather.GATHER.summary, [Form((*_BY_OFFSET, _REPEAT))], _gather, types=(U16, U32))
GATHER_BLOCKS = vector_builtin(
    "vgatherb",
    gather.GATHER_DATABLOCK.summary,
    [Form((*_BY_OFFSET, Param("dst_block_stride", U8), _REPEAT))],
    _gather_blocks,
    types=(U16, U32),
)

_REGISTER = Param("addr", VA_REGISTER)
SET_ADDRESSES = vector_builtin(
    "set_va_reg_sb",
    layout.SET_VA_REG.summary,
    [Form((_REGISTER, Param("addresses", ArrayType(U64, used=ADDRESSES))))],
    lambda call: issued("asc_set_va_reg", call["addr"], [_in_ub(address, U8) for address in call.value("addresses")]),
    products=EVERY_PRODUCT,
)

HALF_OF_BLOCK = EnumType("vpart_t", "L128 H128")
_LIST = ADDRESSES * U16.size  # bytes


def _load_addresses(call: BuiltinCall) -> Issued:
    skipped = _LIST * HALF_OF_BLOCK.values[call.require("part", *HALF_OF_BLOCK.values)]
    return issued("vld_va_reg", call["addr"], call["src"].cast(U16).plus_bytes(skipped))


LOAD_ADDRESSES = vector_builtin(
    "vld_va_reg",
    layout.LOAD_VA_REG.summary,
    [Form((_REGISTER, ub("src", U64), Param("part", HALF_OF_BLOCK)))],
    _load_addresses,
)
LOAD_ADDRESSES_950 = vector_builtin(
    "ldva",
    layout.LOAD_VA_REG.summary,
    [Form((_REGISTER, Param("src", U64), flag("high_half")))],
    lambda call: issued("vld_va_reg", call["addr"], _in_ub(call.value("src") + _LIST * call.value("high_half"), U16)),
    products=ONLY_950,
)
