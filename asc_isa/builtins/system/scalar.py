"""Operations on one value, and the accesses to global memory that pass by the data cache."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued, renamed
from asc_isa.builtins.system.sync import arrival
from asc_isa.dtypes import I16
from asc_isa.families.scalar import bits, uncached
from asc_isa.instruction import Form
from asc_isa.params import Param, T, gm
from asc_isa.products import Product

BIT_OPERATIONS = (
    renamed("bcnt1", bits.COUNT_ONES),
    renamed("bcnt0", bits.COUNT_ZEROS),
    renamed("clz", bits.LEADING_ZEROS),
    renamed("sff1", bits.FIRST_ONE),
    renamed("sff0", bits.FIRST_ZERO),
    renamed("sflbits", bits.SIGN_BITS),
    renamed("sbitset1", bits.CHANGE_BIT, "set_nthbit"),
    renamed("sbitset0", bits.CHANGE_BIT, "clear_nthbit"),
)
CONVERSIONS = tuple(
    renamed(instruction.name + variant, instruction, variant)
    for instruction in (bits.CONVERT_TO_INT, bits.CONVERT_TO_HALF)
    for variant in instruction.variants
)
_SPELLINGS = {"cas": "CAS", "xor": "XOr"}
ATOMICS = tuple(
    renamed("atomic" + _SPELLINGS.get(operation, operation.title()), instruction, operation)
    for instruction in uncached.ATOMICS
    for operation in instruction.variants
)


def _store(call: BuiltinCall) -> Issued:
    if not call.value("addr"):  # the address of the cross-core flags, as `rtGetC2cCtrlAddr` gives it
        call.require("offset", 0)
        return arrival("PIPE_S", call.value("value"))
    addr = call["addr"].plus_bytes(call.value("offset"))
    if call.product is Product.A950:
        return issued("asc_store_dev", addr, call["value"])
    return issued("st_dev", call["value"], addr)


STORE = Builtin(
    "st_dev",
    "Store `value` at `offset` bytes past `addr`, past the data cache. A store to the cross-core flags is a signal.",
    [Form((Param("value", T), gm("addr"), Param("offset", I16)))],
    _store,
    types=uncached.STORE_UNCACHED.types,
)
