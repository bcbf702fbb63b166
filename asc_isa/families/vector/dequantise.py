"""Conversions that scale by the DEQSCALE register."""

from asc_isa.dtypes import BOOL, F16, F32, I8, I16, I32, U8, U64
from asc_isa.enums import CONSTANTS
from asc_isa.families.vector.forms import REPEATS_DO_NOT_OVERLAP, lane_forms, vector_instruction
from asc_isa.faults import WARNING, Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import ArrayType, Param, flag, ub
from asc_isa.rules import Rule

# What the register holds, each as a trace sets it.
HALF_SCALE = "asc_set_deq_scale((half)scale)"
ONE_WORD = "asc_set_deq_scale(scale, offset, sign_mode)"
WORD_TABLE = "asc_set_deq_scale(tmp, scale_arr, offset_arr, sign_mode_arr)"
RAW_WORD = "set_deqscale(config)"  # any of the three: each conversion reads it in its own way

SCALE_IS_SET = Rule(Code.CONSTRAINT, "the matching form of `asc_set_deq_scale` must come first")
SIGN_MATCHES = Rule(Code.CONSTRAINT, "`sign_mode` must be true for int8_t and false for uint8_t", severity=WARNING)

_TABLES = tuple(
    Param(f"{name}_arr", ArrayType(dtype, CONSTANTS["ASC_VDEQ_SIZE"]))
    for name, dtype in (("scale", F32), ("offset", I16), ("sign_mode", BOOL))
)
SET_DEQ_SCALE = vector_instruction(
    "asc_set_deq_scale",
    "Set the scale of `asc_deq_int322half`, of `asc_deq_int162b8_*`, or the 16 of `asc_vdeq_int162b8_*`.",
    [
        Form((Param("scale", F16),), HALF_SCALE),
        Form((Param("scale", F32), Param("offset", I16), flag("sign_mode")), ONE_WORD),
        Form((ub("tmp", U64), *_TABLES), WORD_TABLE),
    ],
    notes=[
        "A float scale keeps 10 bits of its fraction, and an offset its low 9 bits.",
        "The scalar unit stores the 16 words in `tmp`, so an event from PIPE_S to PIPE_V must follow.",
    ],
)
SET_DEQ_WORD = vector_instruction(
    "set_deqscale",
    "Set the register of `asc_set_deq_scale` to a word: a half's bits, one word of scale, offset and sign, or the "
    "number of the block in UB where 16 such words start.",
    [Form((Param("config", U64),), RAW_WORD)],
    notes=["A word has a float's bits lowest, the offset in bits 37 to 45, and `sign_mode` in bit 46."],
)
DEQ_TO_HALF = vector_instruction(
    "asc_deq_int322half",
    "Multiply int32_t by the scale, and round to half.",
    lane_forms(ub("dst", F16), ub("src", I32), repeat_stride=U8),
    rules=[SCALE_IS_SET],
)


def _to_bytes(name: str, summary: str) -> Instruction:
    # Half a block of `dst` answers to a block of `src`, so a count form overlaps as its repeats do.
    forms = lane_forms(ub("dst"), ub("src", I16), repeat_stride=U8)
    return vector_instruction(
        name,
        f"{summary}, into the high (`_h`) or low (`_l`) 16 bytes of each block.",
        [form._replace(rules=(REPEATS_DO_NOT_OVERLAP,)) for form in forms],
        types=(I8, U8),
        variants={"_h": 16, "_l": 0},
        rules=[SCALE_IS_SET, SIGN_MATCHES],
        notes=["The product is rounded to even and saturated to 9 bits; the offset is added, and the sum saturated."],
    )


DEQ_TO_BYTES = _to_bytes("asc_deq_int162b8", "Scale int16_t to bytes")
VDEQ_TO_BYTES = _to_bytes("asc_vdeq_int162b8", "Scale int16_t to bytes, each lane of a block by its own word")
