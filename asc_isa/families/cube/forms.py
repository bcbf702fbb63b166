"""What the cube's declarations share."""

from collections.abc import Iterable
from typing import Any

from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, E5M2, F16, F32, HIF8, I4, I8, I16, I32, U8, U16, U32
from asc_isa.instruction import Form
from asc_isa.params import Param

EVERYWHERE = (I8, U8, F16, BF16, I32, U32, F32)  # the types that nearly every copy of every product takes
FLOAT8 = (E4M3, E5M2, HIF8)
INT16 = (I16, U16)
FLOAT4 = (E2M1, E1M2)
FOUR_BITS = (I4, *FLOAT4)


def numbers(type_: Any, names: str, **details: Any) -> tuple[Param, ...]:
    """Parameters of one type and range."""
    return tuple(Param(name, type_, **details) for name in names.split())


def with_sync(forms: Iterable[Form]) -> list[Form]:
    return [each for form in forms for each in (form, form.synced())]
