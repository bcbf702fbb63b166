"""Many loads or stores of the scalar unit as one line: what `.load` and `.store` assemble to."""

from asc_isa.dtypes import DTYPES, I64
from asc_isa.families.system.assignments import scalar_forms
from asc_isa.instruction import Instruction
from asc_isa.params import Param, T, TableType, flag


def _run(name: str, summary: str, operand: str, *options: Param) -> Instruction:
    """The elements lie `stride` apart from the pointer on, or else at these `indices` from it. One has a `value`."""
    table = TableType(None)
    many = Param("stride", I64), Param("indices", table), Param("count", I64), Param("values", table)
    forms = [*scalar_forms(operand, *many, *options), *scalar_forms(operand, Param("value", T), *options)]
    types = tuple(dtype for dtype in DTYPES if not dtype.packed)
    return Instruction(name, summary, forms, types=types, callable_by_name=False)


LOAD_WORDS = ("if_defined", "uncached", "polled")  # what may follow the data, in this order
LOAD_RUN = _run("`.load`", "Load elements, whose values the trace relies on.", "src", *map(flag, LOAD_WORDS))
STORE_RUN = _run("`.store`", "Store elements.", "dst")
