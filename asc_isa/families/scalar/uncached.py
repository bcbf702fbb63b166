"""The scalar unit's accesses to global memory that pass by its data cache."""

from asc_isa.dtypes import F32, I8, I16, I32, I64, U8, U16, U32, U64
from asc_isa.instruction import Form, Instruction, Types
from asc_isa.params import Param, T, gm
from asc_isa.products import A2_A3, ONLY_950

_INTEGERS = (I32, U32, I64, U64)
_NUMBERS = (*_INTEGERS, F32)


def _atomic(operations: str, summary: str, types: Types, *first: Param) -> Instruction:
    return Instruction(
        "asc_atomic_",
        f"{summary} The result is what it held before.",
        [Form((gm("address"), *first, Param("val", T, bit_mask=True)), returns=T)],
        variants={operation: operation for operation in operations.split()},
        products=ONLY_950,
        types=types,
        notes=[
            "It passes by the data cache, and races with no other atomic update. Cores take turns in a fixed order."
        ],
    )


ATOMIC_ARITHMETIC = _atomic("add sub max min", "Combine `*address` with `val`; integers wrap.", _NUMBERS)
ATOMIC_LOGIC = _atomic("and or xor", "Combine the bits of `*address` with those of `val`.", _INTEGERS)
ATOMIC_COUNT = _atomic("inc dec", "Count `*address` up or down, around the ring from 0 to `val`.", (U32, U64))
ATOMIC_EXCHANGE = _atomic("exch", "Put `val` into `*address`.", _NUMBERS)
ATOMIC_COMPARE_EXCHANGE = _atomic(
    "cas", "Put `val` into `*address` if that equals `compare`.", _NUMBERS, Param("compare", T, bit_mask=True)
)
ATOMICS = (ATOMIC_ARITHMETIC, ATOMIC_LOGIC, ATOMIC_COUNT, ATOMIC_EXCHANGE, ATOMIC_COMPARE_EXCHANGE)

STORE_UNCACHED = Instruction(
    "asc_store_dev",
    "Store `value` in global memory, past the data cache: other cores see it without `asc_dcci`.",
    [Form((gm("addr"), Param("value", T, bit_mask=True)))],
    products=ONLY_950,
    types=(I8, U8, I16, U16, *_INTEGERS),
)
STORE_UNCACHED_ON_A2 = Instruction(
    "st_dev",
    STORE_UNCACHED.summary,
    [Form((Param("value", T, bit_mask=True), gm("addr")))],
    products=A2_A3,
    types=STORE_UNCACHED.types,
)
LOAD_UNCACHED = Instruction(
    "asc_load_dev",
    "Load from global memory, past the data cache: it sees other cores' stores without `asc_dcci`.",
    [Form((gm("addr"),), returns=T)],
    products=ONLY_950,
    types=STORE_UNCACHED.types,
)
