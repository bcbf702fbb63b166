"""Integer arithmetic on 64-bit lanes. The chip has none: the C++ API makes each of these of several instructions."""

from asc_isa.dtypes import I16, I64, U64
from asc_isa.families.reg.forms import (
    ONE_SOURCE,
    TWO_SOURCES,
    WITH_SCALAR,
    ZEROING,
    dst,
    dst_mask,
    register_instruction,
)
from asc_isa.families.reg.logic import RELATIONS
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, mask, vector
from asc_isa.products import VL

_COMPOSED = "It stands for the 32-bit instructions that the C++ API's `Reg` issues for 64-bit elements."


def _wide(stem: str, summary: str, *forms: Form, variant: object = None) -> Instruction:
    forms = forms or (TWO_SOURCES, WITH_SCALAR)
    notes = [ZEROING, _COMPOSED]
    return register_instruction(f"{stem}_b64", summary, forms, types=(I64, U64), variants={"": variant}, notes=notes)


ADD = _wide("vadd", "Add; the sum wraps.")
SUB = _wide("vsub", "Subtract; the difference wraps.", TWO_SOURCES)
MUL = _wide("vmul", "Multiply; the product wraps.")
DIV = _wide("vdiv", "Divide and truncate. A divisor of 0 gives all ones.", TWO_SOURCES)
MAX = _wide("vmax", "Take the greater.")
MIN = _wide("vmin", "Take the lesser.")
SUM = _wide(
    "vcadd", "Sum the enabled lanes into lane 0; the sum wraps, and the other lanes become 0.", ONE_SOURCE, variant=VL
)

_SHIFTS = (
    Form((dst(), vector("src0"), vector("src1", I64), mask())),
    Form((dst(), vector("src"), Param("value", I16, low=0), mask())),
)
SHIFT_LEFT = _wide("vshl", "Shift left, or right by a negative distance. High bits fall off.", *_SHIFTS)
SHIFT_RIGHT = _wide("vshr", "Shift right, or left by a negative distance. A signed type keeps its sign.", *_SHIFTS)

COMPARE = tuple(
    _wide(
        f"vcmp_{relation.__name__}",
        f"Set the mask bit of each lane that is `{symbol}` its lane of `src1`, or `value`.",
        *(Form((dst_mask(), *form.params[1:])) for form in (TWO_SOURCES, WITH_SCALAR)),
        variant=relation,
    )
    for relation, symbol in RELATIONS
)
