"""What the register instructions share."""

from collections.abc import Iterable
from typing import Any

from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, E5M2, E8M0, F16, F32, HIF8, I4, I8, I16, I32, U8, U16, U32
from asc_isa.instruction import Form, Instruction
from asc_isa.products import ONLY_950, Pipe

B8 = (I8, U8, E2M1, E1M2, E8M0, E5M2, E4M3, HIF8, I4)
B16 = (I16, U16, F16, BF16)
B32 = (I32, U32, F32)
WIDTHS = {"_b8": 1, "_b16": 2, "_b32": 4}  # in bytes


def register_instruction(name: str, summary: str, forms: Iterable[Form], **details: Any) -> Instruction:
    return Instruction(name, summary, forms, pipe=Pipe.V, products=ONLY_950, **details)
