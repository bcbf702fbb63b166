"""Dump points: what a device prints for debugging, and `ascsim run --against` compares."""

from math import prod

from asc_isa.dtypes import BF16, BOOL, E4M3, E5M2, E8M0, F16, F32, HIF8, I8, I16, I32, I64, U8, U16, U32, U64
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import ArrayType, Param, gm, option, pointer, vector
from asc_isa.products import EVERY_PRODUCT, ONLY_950, Space
from asc_isa.rules import Breach, rule

_TYPES = (BOOL, I8, U8, I16, U16, F16, BF16, I32, U32, F32, I64, U64)
_TYPES_OF_950 = (HIF8, E8M0, E5M2, E4M3)
_MOST_DIMENSIONS, _MOST_CELLS = 8, 1 << 24


@rule(Code.RANGE, f"`shape` has 1 to {_MOST_DIMENSIONS} lengths, none of them 0, and at most 2^24 elements")
def _printable(call: Call) -> Breach | None:
    shape = call["shape"]
    is_printable = shape is None or (0 < len(shape) <= _MOST_DIMENSIONS and 0 < prod(shape) <= _MOST_CELLS)
    return None if is_printable else Breach("shape", f"found {list(shape)}")


def _forms(source: Param, *suffixes: str, only_950: bool = False) -> list[Form]:
    params = (source, Param("desc", U32), Param("dump_size", U32), option("shape", ArrayType(U32), None))
    # A `vector_bool` is a mask, not a register of bools.
    types = _TYPES[1:] if "_reg" in suffixes else _TYPES
    groups = ((types, ONLY_950 if only_950 else EVERY_PRODUCT), (_TYPES_OF_950, ONLY_950))
    return [Form(params, suffix=s, types=types, products=products) for s in suffixes for types, products in groups]


DUMP = Instruction(
    "asc_dump",
    "Show the first `dump_size` elements of `input` under the tag `desc`, for `ascsim run --against`.",
    [
        *_forms(gm("input", pinned=True), "", "_gm"),
        *_forms(pointer("input", Space.UB), "", "_ubuf"),
        *_forms(pointer("input", Space.L1), "", "_l1buf"),
        *_forms(pointer("input", Space.L0C), "", "_cbuf"),
        *_forms(pointer("input", Space.BT), "", only_950=True),
        *_forms(pointer("input", Space.FB), "", only_950=True),
        *_forms(vector("input"), "", "_reg", only_950=True),
    ],
    rules=[_printable],
    notes=[
        "`shape` is the `ShapeInfo` of a `DumpTensor`. It only lays out what is printed.",
        "It only observes: it sees what all earlier calls of its core did, and orders nothing.",
        "On a device it also waits for all pipes, so there it can hide a race that ascsim still reports.",
    ],
)
