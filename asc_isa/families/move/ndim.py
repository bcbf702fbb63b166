"""The 950's copy of up to five dimensions, and its registers."""

from asc_isa.dtypes import E1M2, E2M1, E4M3, E5M2, E8M0, U8, U32, U64
from asc_isa.enums import LOAD_CACHE_MODE, NDIM_PAD_CONFIG
from asc_isa.families.move.bursts import TARGETS_OVERLAP
from asc_isa.families.move.padded import CACHE_HINT, MOST_IN_GM, PAD_TYPES, with_cache_mode
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, T, flag, gm, ub
from asc_isa.products import ONLY_950, Pipe, Unit
from asc_isa.rules import Rule

DIMENSIONS = range(5)  # 0 is the innermost
_MOST = (1 << 20) - 1

NESTED_TARGETS = Rule(Code.OVERLAP, "where the target strides ascend, each must clear the dimensions inside it")

NDIM_COPY = Instruction(
    "asc_ndim_copy_gm2ub",
    "Copy up to five strided dimensions from global memory to UB, and pad each on both sides.",
    with_cache_mode(
        Form(
            (
                ub("dst", multiple=1),
                gm("src"),
                *(Param(f"loop{n}_size", U32, low=1, high=_MOST) for n in DIMENSIONS),
                Param("loop0_lp_count", U8),
                Param("loop0_rp_count", U8),
                flag("padding_mode"),
                Param("l2_cache_mode", LOAD_CACHE_MODE),
            )
        ),
        LOAD_CACHE_MODE,
        "cache_mode",
    ),
    pipe=Pipe.MTE2,
    products=ONLY_950,
    types=(*PAD_TYPES, E2M1, E1M2, E8M0, E5M2, E4M3),
    rules=[NESTED_TARGETS, TARGETS_OVERLAP],
    notes=[
        "Sizes, strides and pads count elements; a pair of 4-bit values is one.",
        "With `padding_mode` the pads hold the value of `asc_set_ndim_pad_value`, and are undefined if none was set. "
        "Without, they repeat the nearest element.",
        CACHE_HINT,
    ],
)
SET_NDIM_STRIDES = Instruction(
    "asc_set_ndim_loop",
    "Set the strides, in elements, of one dimension of `asc_ndim_copy_gm2ub`. A launch starts with 0.",
    [Form((Param("dst_stride", U64, high=_MOST), Param("src_stride", U64, high=MOST_IN_GM)))],
    variants={f"{n}_stride": n for n in DIMENSIONS},
    products=ONLY_950,
    unit=Unit.VECTOR,
)
SET_NDIM_PAD_COUNTS = Instruction(
    "asc_set_ndim_pad_count",
    "Set how many elements pad dimensions 1 to 4 of `asc_ndim_copy_gm2ub`. A launch starts with 0.",
    [Form((Param("config", NDIM_PAD_CONFIG),))],
    products=ONLY_950,
    unit=Unit.VECTOR,
)
SET_NDIM_PAD_VALUE = Instruction(
    "asc_set_ndim_pad_value",
    "Set the bits that `asc_ndim_copy_gm2ub` pads with.",
    [Form((Param("pad_value", T),))],
    products=ONLY_950,
    types=PAD_TYPES,
    unit=Unit.VECTOR,
)
INVALIDATE_NDIM_CACHE = Instruction(
    "asc_ndim_copy_dci",
    "Invalidate the cache that `asc_ndim_copy_gm2ub` reads through.",
    products=ONLY_950,
    unit=Unit.VECTOR,
    notes=["It has no effect on values: ascsim has no such cache, and does not report a copy that lacks this call."],
)
