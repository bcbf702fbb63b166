"""Bitwise operations, shifts, comparisons and selection, of vectors (`v...`) and of masks (`p...`)."""

from asc_isa.builtins.mapping import BuiltinCall, Issued, issued
from asc_isa.builtins.reg import tags
from asc_isa.builtins.reg.twins import MODE, register_builtin, twin
from asc_isa.families.reg import logic
from asc_isa.families.reg.forms import EVERY_WIDTH, NUMBERS, ONE_SOURCE
from asc_isa.instruction import Form
from asc_isa.params import Param

_BITWISE = {"and": logic.AND, "or": logic.OR, "xor": logic.XOR, "not": logic.NOT}
ON_VECTORS = (
    *(twin(f"v{name}", instruction, MODE, types=EVERY_WIDTH) for name, instruction in _BITWISE.items()),
    twin("vsel", logic.SELECT, types=EVERY_WIDTH),
    twin("vmov", logic.COPY_ALL, types=EVERY_WIDTH),
)
ON_MASKS = (
    *(twin(f"p{name}", instruction, form=instruction.forms[1]) for name, instruction in _BITWISE.items()),
    twin("psel", logic.SELECT, form=logic.SELECT.forms[1]),
    *(twin("pmov", logic.COPY_MASK, form=form) for form in logic.COPY_MASK.forms),
)


def _merge(call: BuiltinCall) -> Issued:
    call.require("mode", "MODE_MERGING")
    return issued(logic.COPY.name, *call.passed("mode"))


MERGE = register_builtin(
    "vmov", logic.COPY.summary, [Form((*ONE_SOURCE.params, Param("mode", tags.MODE)))], _merge, types=NUMBERS
)

SHIFTS = tuple(
    twin(name + ending, instruction, MODE, form=form)
    for name, instruction in (("vshl", logic.SHIFT_LEFT), ("vshr", logic.SHIFT_RIGHT))
    for ending, form in zip(("", "s"), instruction.forms)
)
COMPARISONS = tuple(
    twin(f"vcmp{'s' if 'scalar' in instruction.name else ''}_{instruction.variants[''].__name__}", instruction)
    for instruction in logic.COMPARE
)
