"""What the cube's declarations share."""

from typing import Any

from asc_isa.aliases import with_enums
from asc_isa.dtypes import BF16, E1M2, E2M1, F16, F32, I4, I8, I16, I32, U8, U16, U32, U64
from asc_isa.enums import LOAD_CACHE_MODE
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param
from asc_isa.products import Unit
from asc_isa.rules import Rule, one_of

EVERYWHERE = (I8, U8, F16, BF16, I32, U32, F32)  # the types that nearly every copy of every product takes
INT16 = (I16, U16)
FLOAT4 = (E2M1, E1M2)
FOUR_BITS = (I4, *FLOAT4)


def numbers(type_: Any, names: str, **details: Any) -> tuple[Param, ...]:
    """Parameters of one type and range."""
    return tuple(Param(name, type_, **details) for name in names.split())


def unit_flag(name: str) -> Rule:
    return one_of(name, 0, 2, 3)


def setter(name: str, summary: str, *params: Param, also: str = "", **details: Any) -> Instruction:
    """A call that writes a configuration register of the cube core. `also` is a newer name of it."""
    if also:
        details["aliases"] = [Form(params, stem=also), *details.get("aliases", ())]
    return Instruction(name, summary, [Form(params)], unit=Unit.CUBE, **details)


def with_cache_enum(form: Form) -> Form:
    """Returns the alias of a copy from global memory that takes its cache mode as an enumerator."""
    return with_enums(form, l2_cache_ctl=LOAD_CACHE_MODE)


WORD = Form((Param("config", U64),))  # of a setter that takes a whole register
CACHE_MODE = one_of("l2_cache_ctl", 0, 1, 2, 4)
LOAD_CACHE_RULE = one_of("l2_cache_ctl", *LOAD_CACHE_MODE.values.values())
PAIRED_CORES = Rule(Code.CONSTRAINT, "only a cube core has a second vector core to copy to")
UNIT_FLAG_NOTE = (
    "With a unit flag of 2 or 3, a product waits until its fractals of L0C are free, and a copy out of L0C until they "
    "are full; 3 then flips them. That orders the two without an event."
)
