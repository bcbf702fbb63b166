"""The copies in bursts out of L1: to the bias table, the fixpipe's buffer, L0C, UB and global memory."""

from asc_isa.dtypes import BF16, F16, F32, I32, U16, U32, U64, VOID
from asc_isa.families.cube.forms import PAIRED_CORES, numbers
from asc_isa.families.move.bursts import GAPS, MOST_BURSTS, WHOLE
from asc_isa.faults import C_PAGE, NOTE, Code
from asc_isa.instruction import Call, Form, Instruction, with_sync
from asc_isa.params import Param, T, U, flag, gm, pointer, ub
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe, Space
from asc_isa.rules import Breach, Rule, rule

_SIZE = Param("size", U32, multiple=BLOCK)


def _bursts(gaps: str = "src_gap dst_gap") -> tuple[Param, ...]:
    return (Param("n_burst", U16, high=MOST_BURSTS), *numbers(U16, f"len_burst {gaps}"))


def _always(text: str, operand: str | None = None) -> Rule:
    return Rule(Code.DISPUTED, text, lambda call: Breach(operand, ""), NOTE)


def _unit_on_a2(size: int) -> Rule:
    return _always(
        f"on A2 and A3 `len_burst` counts {size} bytes, as PTO's device tests do; {C_PAGE} says 32", "len_burst"
    )


_SIZE_IN_BLOCKS = _always(
    "ascsim copies `size` bytes, as the page says; the vendor's code divides it by 32 for a unit that is larger", "size"
)


@rule(Code.CONSTRAINT, "only half is converted under `conv_control`")
def _converts_half(call: Call) -> Breach | None:
    is_wrong = call.get("conv_control", 0) & 1 and call.dtype not in (F16, VOID)
    return Breach("conv_control", f"found {call.dtype}", "use 0") if is_wrong else None


@rule(Code.ALIGNMENT, "on the 950, the length and the target's gap of 32-bit biases must be multiples of 64 bytes")
def _whole_entries(call: Call) -> Breach | None:
    for name, step in (("size", 64), ("len_burst", 2), ("dst_gap", 2)):
        if call.dtype.size == 4 and call.get(name, 0) % step:
            return Breach(name, f"found {call[name]}", f"use a multiple of {step}")
    return None


_TO_TABLE = (Param("dst", U64, multiple=64), pointer("src", Space.L1))
_BIAS_BURSTS = (*_TO_TABLE, Param("conv_control", U16), *_bursts("source_gap dst_gap"))
_BIAS_TYPES = (VOID, BF16, F16, F32, I32)

TO_BIAS = Instruction(
    "asc_copy_l12bt",
    "Copy biases from L1 to byte `dst` of the bias table.",
    [
        *with_sync(
            Form((*_TO_TABLE, _SIZE), WHOLE, products=A2_A3, types=(VOID,), rules=(_SIZE_IN_BLOCKS,)),
            Form((*_TO_TABLE, _SIZE), WHOLE, products=ONLY_950, types=_BIAS_TYPES, rules=(_whole_entries,)),
        ),
        Form(_BIAS_BURSTS, GAPS, products=A2_A3, types=(VOID,), rules=(_unit_on_a2(64),)),
        Form(_BIAS_BURSTS, GAPS, products=ONLY_950, types=_BIAS_TYPES, rules=(_converts_half, _whole_entries)),
    ],
    pipe=Pipe.MTE1,
    notes=[
        "`len_burst` (of the source) and `dst_gap` count 64 bytes on A2 and A3, else 32, as `source_gap` does.",
        "`conv_control=1` converts half to float. The 950 always converts bfloat16, and puts an unconverted half in "
        "the low 16 of 32 bits.",
    ],
)

_TO_FB = (pointer("dst", Space.FB, VOID), pointer("src", Space.L1, VOID))
_FB_BURSTS = (*_TO_FB, *_bursts("src_gap_size dst_gap_size"))
_ON_FIX = _always(f"this runs on PIPE_FIX, as PTO's device tests have it; {C_PAGE} for A2 and A3 says PIPE_MTE1")

TO_FIXPIPE = Instruction(
    "asc_copy_l12fb",
    "Copy quantisation words from L1 to the fixpipe's buffer, FB.",
    [
        *with_sync(
            Form((*_TO_FB, _SIZE), WHOLE, products=A2_A3, rules=(_ON_FIX, _SIZE_IN_BLOCKS)),
            Form((*_TO_FB, _SIZE), WHOLE, products=ONLY_950, rules=(_SIZE_IN_BLOCKS,)),
        ),
        Form(_FB_BURSTS, GAPS, products=A2_A3, rules=(_unit_on_a2(128), _ON_FIX)),
        Form(_FB_BURSTS, GAPS, products=ONLY_950),
    ],
    pipe=Pipe.FIX,
    notes=[
        "`len_burst` and `dst_gap_size` count 128 bytes on A2 and A3, and 64 on the 950; `src_gap_size` counts 32.",
        "The table of ReLU slopes starts at address 0x10000: a float for each column.",
    ],
)

_IN_BLOCKS = "The length and the gaps count blocks of 32 bytes."

TO_GM = Instruction(
    "asc_copy_l12gm",
    "Copy bursts from L1 to global memory, under the atomic mode.",
    with_sync(Form((gm("dst", VOID), pointer("src", Space.L1, VOID), *_bursts()), GAPS)),
    pipe=Pipe.MTE3,
    products=A2_A3,
    rules=[_always(f"this runs on PIPE_MTE3, as PTO's device tests have it; {C_PAGE} says PIPE_MTE1")],
    notes=[_IN_BLOCKS],
)
TO_UB = Instruction(
    "asc_copy_l12ub",
    "Copy bursts from L1 to the UB of the vector core `sub_blockid`.",
    with_sync(Form((ub("dst_addr", VOID), pointer("src_addr", Space.L1, VOID), flag("sub_blockid"), *_bursts()), GAPS)),
    pipe=Pipe.MTE1,
    products=ONLY_950,
    rules=[PAIRED_CORES],
    notes=[_IN_BLOCKS],
)
TO_ACCUMULATOR = Instruction(
    "asc_copy_l12l0c",
    "Copy bursts from L1 to L0C, for a product to add to.",
    with_sync(Form((pointer("dst", Space.L0C, T), pointer("src", Space.L1, U), *_bursts()), GAPS)),
    pipe=Pipe.MTE1,
    products=A2_A3,
    types=(*((dtype, dtype) for dtype in (BF16, F16, F32, I32, U32)), (F16, F32), (BF16, F32)),
    rules=[
        _always("lengths count 32 bytes, as the page says; the C++ API's copies of L0C count fractals", "len_burst")
    ],
    notes=[_IN_BLOCKS, "Narrowing float on the way is `not-simulated`: no source says which side the length counts."],
)
