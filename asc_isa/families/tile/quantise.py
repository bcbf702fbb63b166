"""Quantisation, and sums that are narrowed at once."""

from asc_isa.dtypes import BF16, BOOL, E2M1, E4M3, E8M0, F16, F32, I8, I16, I32, U8
from asc_isa.families.tile.checks import multiple_of, only_if
from asc_isa.families.tile.in_ub import requires, row_major, same_rows, same_valid, tiles, valid_is
from asc_isa.families.tile.lanes import IN_ORDER, TMP
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, is_950
from asc_isa.params import Default, Param, U, V, option, tile
from asc_isa.products import ONLY_950, Pipe
from asc_isa.rules import Breach, one_of, rule
from asc_isa.tile_enums import MX_QUANT_ALGORITHM, QUANT_SCALE_ALGORITHM, QUANT_TYPE, VEC_STORE_MODE

GROUP = 32  # values that share a scale in the MX formats

_SUM_RULES = (
    *row_major("dst src0 src1"),
    requires("dst", "the valid region must not be empty", lambda call: 0 not in call["dst"].valid, Code.RANGE),
    *same_valid("dst", "src0 src1"),
    IN_ORDER,
)


def _narrowing(name: str, verb: str) -> Instruction:
    return Instruction(
        name,
        f"{verb}, replace negative results with 0, and convert to the type of `dst`.",
        [Form((tile("dst"), *tiles("src0 src1", dtype=U)))],
        pipe=Pipe.V,
        types=((F16, F32), (I8, F16), (I8, I16)),
        rules=_SUM_RULES,
    )


TADDRELUCONV = _narrowing("TADDRELUCONV", "Add")
TSUBRELUCONV = _narrowing("TSUBRELUCONV", "Subtract")

TADDDEQRELU = Instruction(
    "TADDDEQRELU",
    "Add, multiply by `deqScale`, replace negative results with 0, and convert to half.",
    [Form((tile("dst", dtype=F16), *tiles("src0 src1", dtype=I32), Param("deqScale", F32), tile("tmp", dtype=I32)))],
    pipe=Pipe.V,
    rules=[
        *_SUM_RULES,
        *only_if(
            lambda call: not is_950(call),
            "on A2 and A3",
            *row_major("tmp"),
            requires(
                "tmp",
                "the valid region of `tmp` must cover that of `dst`",
                lambda call: all(has >= needs for has, needs in zip(call["tmp"].valid, call["dst"].valid)),
            ),
        ),
    ],
    notes=["A2 and A3 use both sources as scratch space too. The 950 uses none, and ignores `tmp`."],
)

TDEQUANT = Instruction(
    "TDEQUANT",
    "`(src - offset) * scale`, with one scale and one offset for each row.",
    [Form((tile("dst", dtype=F32), tile("src"), *tiles("scale offset", dtype=F32)))],
    pipe=Pipe.V,
    types=(I8, I16),
    rules=[
        *row_major("dst src"),
        *same_valid("dst", "src"),
        *only_if(is_950, "on the 950", *same_rows("dst", "scale offset")),
        IN_ORDER,
    ],
)


def _to_integers(kind: str, *more: Param) -> Form:
    params = (tile("dst"), *tiles("src scale", dtype=F32), *more, option("quant_type", QUANT_TYPE, kind))
    return Form(params, "integers", types=(I8 if kind == "INT8_SYM" else U8,), rules=(one_of("quant_type", kind),))


def mx_format(call: Call) -> str:
    return call["quant_type"] if "quant_type" in call else "MXFP8" if "Fp8" in call["mx_alg"] else "MXFP4_E2M1"


@rule(Code.NO_OVERLOAD, "MXFP8 needs a `dst` of bytes, and MXFP4_E2M1 one of fp4x2_e2m1_t")
def format_fits_dst(call: Call) -> Breach | None:
    kind, target = mx_format(call), call["dst"].dtype
    return None if kind == ("MXFP4_E2M1" if target.packed else "MXFP8") else Breach("dst", f"found {target} for {kind}")


def _pairs_shape(call: Call) -> bool:
    src, exp = call["src"], call["exp"]
    return (exp.rows * 2 * GROUP, exp.cols) == (src.rows, 2 * src.cols + -2 * src.cols % 32)


_OFFSET = tile("offset", dtype=F32)
_MX = Form(
    (tile("dst", dtype=U), tile("src"), tile("exp", dtype=V), *tiles("max scaling", dtype=None)),
    "mx",
    products=ONLY_950,
    types=[
        (source, target, exponent)
        for source in (F32, F16, BF16)
        for target in (I8, U8, E4M3, E2M1)
        for exponent in (U8, E8M0)
        if (source, target) != (F32, E2M1)
    ],
    rules=(format_fits_dst,),
)
_MX_TYPE = option("quant_type", QUANT_TYPE, Default.REQUIRED)

TQUANT = Instruction(
    "TQUANT",
    "Quantise to 8-bit integers with a scale for each row, or to an MX format with a scale for each 32 values.",
    [
        _to_integers("INT8_SYM"),
        _to_integers("INT8_SYM", TMP),
        _to_integers("INT8_ASYM", _OFFSET),
        _to_integers("INT8_ASYM", TMP, _OFFSET),
        _MX._replace(params=(*_MX.params, _MX_TYPE, option("scale_alg", QUANT_SCALE_ALGORITHM, "OCP"))),
        _MX._replace(
            params=(
                *_MX.params,
                option("grp_axis", I32, Default.REQUIRED, low=0, high=1),
                option("mx_alg", MX_QUANT_ALGORITHM, Default.REQUIRED),
                option("interleave", BOOL, False),
            ),
            rules=(
                format_fits_dst,
                *only_if(
                    lambda call: call["interleave"],
                    "with `interleave`",
                    one_of("grp_axis", 0),
                    multiple_of("src", "the valid rows", lambda call: call["src"].valid[0], 2 * GROUP),
                    requires("exp", "`exp` must have a row for 64 of `src`, and twice its columns", _pairs_shape),
                    valid_is(
                        "exp", "likewise", lambda call: (call["src"].valid[0] // (2 * GROUP), 2 * call["src"].valid[1])
                    ),
                ),
            ),
        ),
        _MX._replace(
            params=(*_MX.params, tile("exp_zz", dtype=V), _MX_TYPE, option("store_mode", VEC_STORE_MODE, "ND")),
            refused="no device implements the form with `exp_zz`; convert `exp` with TMOV",
        ),
    ],
    pipe=Pipe.V,
    rules=[IN_ORDER],
    notes=[
        "To integers it rounds `src * scale + offset` to even, and saturates. A2 and A3 use `src` as scratch space.",
        "An MX group lies along a row, or with `grp_axis=0` along a column. `exp` gets its scale as e8m0: row by row, "
        "or, if it has one row, for all of `src` as one run. The padding of a 16-bit `src` becomes 0.",
        "The MX forms clear the control register but for bit 50.",
    ],
)
