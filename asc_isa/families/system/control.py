"""The control register, CTRL."""

from enum import IntEnum
from typing import NamedTuple

from asc_isa.dtypes import BOOL, I64, U64
from asc_isa.enums import LOAD_CACHE_MODE, SATURATION_MODE, SATURATION_STRATEGY, STORE_CACHE_MODE
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, flag
from asc_isa.products import ONLY_950
from asc_isa.rules import Rule


class ControlBit(IntEnum):
    """The documented one-bit fields, each named for what a 1 means."""

    FP8_IS_HIF8 = 45  # in a matrix product
    HF32 = 46
    HF32_TIES_AWAY = 47
    KEEP_INFINITY = 48  # with a 0, narrow floats saturate and NaN becomes 0
    CACHED_UB_LOADS = 49
    KEEP_FP8_NAN = 50  # in a conversion that saturates
    MMAD_N_FIRST = 51
    SATURATE_INTEGERS = 53
    COUNTER_MODE = 56
    WRAP_INTEGER_CASTS = 59
    GLOBAL_SATURATION = 60  # 950 only: bits 48 and 59 decide for a conversion, not its name


CONTROL_AT_LAUNCH = 1 << ControlBit.GLOBAL_SATURATION | 1 << ControlBit.KEEP_INFINITY | 1 << 3

ATOMIC_FIELDS = Rule(Code.RANGE, "bits 6-8 must be 0 or name an atomic type (1-6), and bits 9-10 an operation (0-2)")

GET_CTRL = Instruction(
    "asc_get_ctrl",
    "Read the control register.",
    [Form(returns=I64)],
    notes=[
        f"A launch starts with {CONTROL_AT_LAUNCH:#x} on the 950, and the same without bit 60 on A2 and A3.",
        "Bits 6-10 show the atomic mode, and bit 56 the mask mode.",
    ],
)
SET_CTRL = Instruction(
    "asc_set_ctrl",
    "Write the whole control register: read it first, and change only the bits that you mean.",
    [Form((Param("config", U64, bit_mask=True),))],
    rules=[ATOMIC_FIELDS],
    notes=[
        "Bits 6-10 set the atomic mode, and bit 56 the mask mode.",
        "Changing a bit whose effect ascsim does not model is `not-simulated`.",
    ],
)

_MODE = Param("saturation_mode", SATURATION_MODE)
SET_SATURATION = Instruction(
    "asc_set_saturation_flag",
    "Switch one kind of saturation on or off: bit 48, 50, 53 or 59 of the control register.",
    [Form((_MODE, flag("enable_sat")))],
    products=ONLY_950,
    notes=["Bit 53, for `INT`, is 1 when saturation is on; the others are 0."],
)
GET_SATURATION = Instruction(
    "asc_get_saturation_flag",
    "Whether one kind of saturation is on.",
    [Form((_MODE,), returns=BOOL)],
    products=ONLY_950,
)


class ControlField(NamedTuple):
    """Bits of the control register that hold an enumerator."""

    shift: int
    width: int

    @property
    def bits(self) -> int:
        return ((1 << self.width) - 1) << self.shift


STRATEGY_FIELD = ControlField(ControlBit.GLOBAL_SATURATION, 1)
LOAD_CACHE_FIELD, STORE_CACHE_FIELD = ControlField(16, 4), ControlField(20, 4)

_STRATEGY = "whether a conversion's name or the control register decides on saturation: bit 60"
_SCALAR_CACHE = "how the scalar unit's {} use the L2 cache, which has no effect on values"
_FIELDS = (
    ("saturation_strategy", "saturation_strategy", Param("strategy", SATURATION_STRATEGY), STRATEGY_FIELD, _STRATEGY),
    *(
        ("scalar_cache_mode", f"scalar_{access}_cache_mode", Param("l2_cache_mode", enum), field, text)
        for access, enum, field, text in (
            ("load", LOAD_CACHE_MODE, LOAD_CACHE_FIELD, _SCALAR_CACHE.format("loads")),
            ("store", STORE_CACHE_MODE, STORE_CACHE_FIELD, _SCALAR_CACHE.format("stores")),
        )
    ),
)
SET_FIELD = tuple(
    Instruction(f"asc_set_{name}", f"Choose {what}.", [Form((param,))], variants={"": field}, products=ONLY_950)
    for name, _, param, field, what in _FIELDS
)
GET_FIELD = tuple(
    Instruction(f"asc_get_{name}", f"Read {what}.", [Form(returns=param.type)], variants={"": field}, products=ONLY_950)
    for _, name, param, field, what in _FIELDS
)
