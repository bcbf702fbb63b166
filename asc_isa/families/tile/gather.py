"""Gathers and scatters within UB.

A rule is a warning where only a debug build checks it and the device's code does not depend on it.
"""

from asc_isa.dtypes import E8M0, F16, F32, FLOAT8, I8, I32, U8, U16, U32, DType
from asc_isa.families.tile.checks import CLASSIC_TYPES, UP_TO_32_BITS, only_if, same_element_size
from asc_isa.families.tile.in_ub import INDEX_16, INDEX_32, by_product, requires, row_major, same_valid, tiles, valid_is
from asc_isa.families.tile.lanes import IN_ORDER, TMP
from asc_isa.faults import WARNING, Code
from asc_isa.instruction import Call, Instruction, is_950
from asc_isa.params import Default, Param, U, V, option, tile
from asc_isa.products import Pipe
from asc_isa.rules import Rule, one_of
from asc_isa.tile_enums import CMP_MODE, GATHER_AXIS, SCATTER_AXIS, TILE_MASK_PATTERN

_ON_950 = (*CLASSIC_TYPES, *FLOAT8)
_TWO_OR_FOUR_BYTES = tuple(dtype for dtype in UP_TO_32_BITS if dtype.size > 1)
_PATTERN = option("maskPattern", TILE_MASK_PATTERN, "P1111")

BLOCK_OFFSETS = Rule(Code.ALIGNMENT, "each offset must be a multiple of 32 bytes")
DISTINCT_TARGETS = Rule(
    Code.CONSTRAINT, "elements that are scattered at once must have distinct targets", None, WARNING
)


def pattern_of(call: Call) -> tuple[int, int]:
    """The first position that `maskPattern` selects, and the step to the next. Its last digit is position 0."""
    digits = call["maskPattern"][:0:-1]
    return digits.index("1"), 4 // digits.count("1")


def _natural_indices(types: tuple[DType, ...]) -> list[tuple[DType, DType]]:
    return [(dtype, index) for dtype in types for index in (INDEX_32 if dtype.size > 2 else INDEX_16)]


def _compared(sources: tuple[DType, ...], bounds: tuple[DType, ...]) -> list[tuple[DType, ...]]:
    return [(source, target, bound) for source in sources for target in INDEX_32 for bound in bounds]


def _on_a2(*rules: Rule) -> tuple[Rule, ...]:
    return only_if(lambda call: not is_950(call), "on A2 and A3", *rules)


def _spread(call: Call) -> tuple[int, int]:
    (rows, cols), step = call["src"].valid, pattern_of(call)[1]
    return (rows, cols * step) if call["ScatterType"] == "SCATTER_ROW" else (rows * step, cols)


def _takes_rows(call: Call) -> bool:
    return call["gatherType"] == "GATHER_COL"


TGATHER = Instruction(
    "TGATHER",
    "Gather by index, by a repeating pattern, or the indices of the elements that pass a comparison.",
    [
        *by_product(
            (*tiles("dst src0"), tile("src1", dtype=U), TMP),
            [(dtype, index) for dtype in _TWO_OR_FOUR_BYTES for index in INDEX_32],
            [*_natural_indices((*_ON_950, E8M0)), *((t, index) for t in _ON_950 if t.size == 2 for index in INDEX_32)],
            "index",
            *_on_a2(
                requires("tmp", "`tmp` must have the type of `src1`", lambda c: c["tmp"].dtype is c["src1"].dtype),
                same_valid("src1", "tmp")[0]._replace(severity=WARNING),
            ),
        ),
        *by_product(
            (
                tile("dst", dtype=U),
                tile("src0"),
                tile("k_value", dtype=V),
                tile("cdst", dtype=None),
                TMP,
                Param("offset", I32),
                option("cmpMode", CMP_MODE, Default.REQUIRED),
            ),
            [*_compared((F32, I32), INDEX_32), *_compared((F16,), INDEX_16)],
            _compared((F32, F16, *INDEX_32, *INDEX_16, I8, U8), (U16, U32)),
            "compare",
            one_of("cmpMode", "GT", "EQ"),
            *_on_a2(requires("src0", "int32_t takes only EQ", lambda c: c.dtype is not I32 or c["cmpMode"] == "EQ")),
        ),
        *by_product(
            (tile("dst", dtype=None), tile("src"), _PATTERN, option("gatherType", GATHER_AXIS, "GATHER_ROW")),
            _TWO_OR_FOUR_BYTES,
            _ON_950,
            "pattern",
            same_element_size,
            *row_major("dst src"),
            requires("src", "64-bit types take only GATHER_ROW", lambda c: c.dtype.size < 8 or not _takes_rows(c)),
            *_on_a2(
                requires(
                    "dst",
                    "GATHER_ROW packs its results, so all columns of `dst` must be valid",
                    lambda call: _takes_rows(call) or call["dst"].valid[1] == call["dst"].cols,
                )._replace(severity=WARNING),
                requires(
                    "dst",
                    "GATHER_COL needs a valid row of `dst` for each row that it selects",
                    lambda c: not _takes_rows(c) or c["src"].valid[0] == c["dst"].valid[0] * pattern_of(c)[1],
                ),
            ),
        ),
    ],
    pipe=Pipe.V,
    rules=[IN_ORDER],
    notes=[
        "An index counts elements from the start of `src0`, padding included.",
        "GATHER_ROW selects in each row and packs the results; GATHER_COL selects rows, and writes as many rows as "
        "`src` has valid ones.",
        "A comparison takes one integer of `k_value` for each row. `cdst` gets each row's number of indices on A2 and "
        "A3, and their bytes on the 950, which rounds a float first and compares all but half as unsigned integers.",
    ],
)

TGATHERB = Instruction(
    "TGATHERB",
    "Gather blocks of 32 bytes from byte offsets into `src`.",
    by_product(
        (tile("dst"), tile("src", dtype=None), tile("offset", dtype=None)),
        UP_TO_32_BITS,
        (*UP_TO_32_BITS, *FLOAT8, E8M0),
    ),
    pipe=Pipe.V,
    rules=[
        *row_major("dst"),
        requires("offset", "`offset` must have 32-bit elements", lambda call: call["offset"].dtype.size == 4),
        BLOCK_OFFSETS,
        IN_ORDER,
    ],
    notes=["A2 and A3 write 256 bytes for the last part of a row, and take 8 offsets for each such part in turn."],
)

TSCATTER = Instruction(
    "TSCATTER",
    "Clear all of `dst`, then scatter into it by index or by a repeating pattern.",
    [
        *by_product(
            (*tiles("dst src"), tile("indexes", dtype=U)),
            _natural_indices(UP_TO_32_BITS),
            _natural_indices(CLASSIC_TYPES),
            "index",
            DISTINCT_TARGETS,
        ),
        *by_product(
            (*tiles("dst src"), _PATTERN, option("ScatterType", SCATTER_AXIS, "SCATTER_ROW")),
            UP_TO_32_BITS,
            CLASSIC_TYPES,
            "pattern",
            valid_is("dst", "that of `src`, spread out by the pattern", _spread)._replace(severity=WARNING),
        ),
    ],
    pipe=Pipe.V,
    rules=[IN_ORDER],
    notes=["An index counts elements from the start of `dst`, padding included. P1111 only copies."],
)
