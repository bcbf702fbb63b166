"""What the C++ API's high-level libraries say about their own work. No chip has these."""

from asc_isa.dtypes import BOOL, U8, U32
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, ub
from asc_isa.products import Pipe

_BYTES = [Form((ub("dst", U8, multiple=1), Param("size", U32)))]

OVERWRITE_SCRATCH = Instruction(
    "overwrite_scratch",
    "Leave `size` bytes undefined.",
    _BYTES,
    pipe=Pipe.V,
    notes=["No chip has it: it stands for what a library call writes into its scratch space."],
)
APPROXIMATED = Instruction(
    "approximated",
    "Note that a library call computed these `size` bytes by other steps than the vendor's.",
    _BYTES,
    pipe=Pipe.V,
    notes=["No chip has it, and it changes nothing. A `mismatch` that depends on these bytes names this line."],
)
EXPECT_UNDEFINED = Instruction(
    "expect_undefined",
    "Say whether the copies that follow may put undefined data into global memory without a warning.",
    [Form((Param("on", BOOL),))],
    notes=["No chip has it: it surrounds a library's copies of padding. The data stays undefined."],
)
