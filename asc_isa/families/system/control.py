"""The control register, CTRL."""

from enum import IntEnum

from asc_isa.dtypes import I64, U64
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param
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
