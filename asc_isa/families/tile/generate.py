"""Tiles made from nothing but a few numbers."""

from asc_isa.dtypes import BF16, F16, F32, I32, U16, U32
from asc_isa.families.tile.checks import CLASSIC_TYPES
from asc_isa.families.tile.in_ub import INDEX_16, INDEX_32, by_product, one_row, row_major
from asc_isa.families.tile.lanes import TMP
from asc_isa.instruction import Form, Instruction
from asc_isa.params import ArrayType, Param, T, option, tile
from asc_isa.products import ONLY_950, Pipe
from asc_isa.rules import one_of

_SEQUENCE = (tile("dst"), Param("start", T))
_INTEGERS = (*INDEX_16, *INDEX_32)
_DESCENDING = option("descending", I32, 0, low=0, high=1)

TCI = Instruction(
    "TCI",
    "Fill a row with `start`, `start + 1` and so on, or downwards.",
    [
        *by_product((*_SEQUENCE, _DESCENDING), (*_INTEGERS, F16, BF16, F32), _INTEGERS),
        Form((*_SEQUENCE, TMP, _DESCENDING), pipe=Pipe.V, types=_INTEGERS),  # a float tile would get integers' bits
    ],
    rules=one_row("dst"),
    notes=[
        "Without `tmp` the scalar unit writes it. With `tmp`, A2 and A3 use 768 bytes of it for 32-bit types and 1792 "
        "for 16-bit ones, descend from `-start`, and may leave the mask or the counter mode set."
    ],
)

TTRI = Instruction(
    "TTRI",
    "Put 1 on and below a diagonal (with `isUpperOrLower=1`, on and above), and 0 elsewhere.",
    by_product(
        (tile("dst"), Param("diagonal", I32), option("isUpperOrLower", I32, 0, low=0, high=1)),
        (*INDEX_16, *INDEX_32, F16, F32),
        CLASSIC_TYPES,
    ),
    pipe=Pipe.V,
    rules=row_major("dst"),
    notes=["On the 950 the left part of a row does not stop at the valid columns, but at the next 256 bytes."],
)

TRANDOM = Instruction(
    "TRANDOM",
    "Fill a tile with random bits from Philox 4x32.",
    [
        Form(
            (
                tile("dst"),
                Param("key", ArrayType(U32, 2)),
                Param("counter", ArrayType(U32, 4)),
                option("Rounds", U16, 10),
            )
        )
    ],
    pipe=Pipe.V,
    products=ONLY_950,
    types=INDEX_32,
    rules=[*row_major("dst"), one_of("Rounds", 7, 10)],
    notes=["Four neighbours share a counter. `counter` itself does not change."],
)
