"""Sorting and merging records of 8 bytes: a score in the low half, and a uint32_t index in the high half."""

from asc_isa.dtypes import I32, I64, U8, U16, U32
from asc_isa.families.vector.forms import APART, FLOATS, register_reader, vector_instruction
from asc_isa.faults import WARNING, Code
from asc_isa.instruction import Call, Form, with_sync
from asc_isa.params import ArrayType, Param, PointerType, T, flag, ub
from asc_isa.products import EVERY_PRODUCT, Space
from asc_isa.rules import Breach, Rule, one_of, rule

RECORD = 8  # bytes
LISTS = 4

SORTS_FRESH_DATA = Rule(Code.OVERLAP, "a repeat must not read what an earlier one wrote")
BITSORT = vector_instruction(
    "asc_bitsort",
    "Sort each 32 scores of `src0` downwards, into 8-byte records with their indices from `src1`.",
    with_sync(Form((ub("dst"), ub("src0"), ub("src1", U32), Param("repeat", I32, low=0, high=255)))),
    EVERY_PRODUCT,
    types=FLOATS,
    rules=[SORTS_FRESH_DATA],
    notes=["Equal scores keep their order. A half is followed by two zero bytes. The mask is ignored."],
)


def list_lengths(call: Call) -> list[int]:
    """Of the lists that take part."""
    return [call[f"element_length_{i}"] for i in range(call["valid_bit"].bit_length())]


@rule(Code.CONSTRAINT, "several repeats need four lists of one length that follow each other, and no suspension")
def repeats_are_regular(call: Call) -> Breach | None:
    if call["repeat"] <= 1:
        return None
    lengths, way_out = list_lengths(call), "merge these lists with a `repeat` of 1"
    if len(lengths) < LISTS:
        return Breach("valid_bit", f"found {call['valid_bit']}", way_out)
    if call["if_exhausted_suspension"]:
        return Breach("if_exhausted_suspension", "found true", way_out)
    if len(set(lengths)) > 1:
        return Breach("element_length_0", f"found the lengths {lengths}", way_out)
    starts = [pointer.address - call["src"][0].address for pointer in call["src"]]
    if starts != [i * lengths[0] * RECORD for i in range(LISTS)]:
        return Breach("src", f"they start at the bytes {starts}", way_out)
    return None


LISTS_ARE_SORTED = Rule(Code.CONSTRAINT, "each list must be sorted downwards", severity=WARNING)
_MERGE = (
    ub("dst"),
    Param("src", ArrayType(PointerType(Space.UB, T), LISTS), multiple=RECORD),
    Param("repeat", U8),
    *(Param(f"element_length_{i}", U16, high=4095) for i in range(LISTS)),
    flag("if_exhausted_suspension"),
    Param("valid_bit", U8),
)
MRGSORT4 = vector_instruction(
    "asc_mrgsort4",
    "Merge two, three or four sorted lists of records.",
    with_sync(Form(_MERGE)),
    EVERY_PRODUCT,
    types=FLOATS,
    rules=[one_of("valid_bit", 3, 7, 15), repeats_are_regular, APART, LISTS_ARE_SORTED],
    notes=[
        "Of equal scores, that of the earlier list comes first.",
        "With `if_exhausted_suspension`, it stops after the last record of any list.",
    ],
)

FOLLOWS_SUSPENSION = Rule(Code.CONSTRAINT, "the last `asc_mrgsort4` must have had `if_exhausted_suspension` set")
GET_VMS4_SR = register_reader(
    "asc_get_vms4_sr",
    "How many records the last `asc_mrgsort4` took from each list.",
    Form((Param("sorted_num", ArrayType(U16, LISTS), updated=True, written=True),)),
    rules=[FOLLOWS_SUSPENSION],
)
GET_VMS4_WORD = register_reader(
    "get_vms4_sr",
    "How many records the last `asc_mrgsort4` took from each list, as one word: 16 bits each, the first list lowest.",
    Form(returns=I64),
    EVERY_PRODUCT,
    rules=[FOLLOWS_SUSPENSION],
)
