"""Streams of loads and stores at any element's address, and those of squeezed lanes."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued
from asc_isa.builtins.reg import tags
from asc_isa.builtins.reg.twins import POST, register_builtin, twin
from asc_isa.dtypes import I32, I64, U16, U32, U64
from asc_isa.families.reg import squeeze, unaligned
from asc_isa.families.reg.forms import ONE_SOURCE
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, ub
from asc_isa.products import ONLY_950, Unit

_TYPES = (*unaligned.ANY_TYPE, U64)


def _stream(name: str, instruction: Instruction, position: int, order: str = "", *more: Param) -> Builtin:
    return twin(name, instruction, *more, form=instruction.forms[position], order=order, types=_TYPES)


LOADS = (
    _stream("vldas", unaligned.PRIME, 0),
    _stream("vlda", unaligned.PRIME, 1),
    _stream("vldus", unaligned.LOAD_NEXT, 0),
    _stream("vldus", unaligned.LOAD_NEXT, 1, "", POST),
    _stream("vldu", unaligned.LOAD_NEXT, 2, "dst src0 offset src1 inc"),
)
STORES = (
    _stream("vstus", unaligned.STORE_NEXT, 0, "src0 count src1 dst"),
    _stream("vstus", unaligned.STORE_NEXT, 1, "src0 count src1 dst", POST),
    _stream("vstu", unaligned.STORE_NEXT, 2, "src0 count src1 dst", POST),
    _stream("vstur", squeeze.STORE_SQUEEZED, 0, "src0 src1 dst", POST),
    twin("pstu", unaligned.STORE_MASK, order="src0 src1 dst", types=(U16,)),
    twin("pstu", unaligned.STORE_MASK, form=unaligned.STORE_MASK.forms[1], order="src0 src1 dst", types=(U32,)),
)
FLUSHES = (
    _stream("vstas", unaligned.FLUSH, 0, "src dst offset"),
    _stream("vsta", unaligned.FLUSH, 1, "src dst offset"),
    _stream("vstas", unaligned.FLUSH, 2, "src dst offset", POST),
    _stream("vstar", squeeze.FLUSH_SQUEEZED, 0, "src dst"),
)


def _squeeze(call: BuiltinCall) -> Issued:
    counts = call.value("store") == "MODE_STORED"
    return issued("asc_squeeze_with_status" if counts else "asc_squeeze", *call.passed("store"))


SQUEEZE = register_builtin(
    "vsqz",
    squeeze.SQUEEZE.summary,
    [Form((*ONE_SOURCE.params, Param("store", tags.STORE_MODE)))],
    _squeeze,
    types=squeeze.SQUEEZE.types,
)


def _store_count(call: BuiltinCall) -> Issued:
    return issued(squeeze.STORE_COUNT.name, call["base"].plus_bytes(call.value("offset")))


_REGISTER = Param("register", tags.SPECIAL_REGISTER)
CLEAR_COUNT = twin("sprclr", squeeze.CLEAR_COUNT, _REGISTER)
STORE_COUNT = register_builtin(
    "sprsts",
    "Store the AR register, `offset` bytes past `base`.",
    [Form((_REGISTER, ub("base", U32), Param("offset", I32)))],
    _store_count,
)
GET_COUNT = Builtin(
    "get_ar",
    "Read the AR register.",
    [Form(returns=I64)],
    lambda call: issued("asc_get_squeeze_status"),
    products=ONLY_950,
    unit=Unit.VECTOR,
)
