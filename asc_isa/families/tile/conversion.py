"""TCVT."""

from __future__ import annotations

from asc_isa.dtypes import BF16, BOOL, E1M2, E2M1, E4M3, E5M2, F16, F32, HIF8, I4, I8, I16, I32, I64, U8, U16, U32
from asc_isa.families.tile.checks import pairs
from asc_isa.families.tile.lanes import SRC, TMP, on_each, on_vector_unit, row_major_or_dense
from asc_isa.faults import Code
from asc_isa.instruction import Call
from asc_isa.params import Param, U, option, tile
from asc_isa.rules import Breach, rule
from asc_isa.tile_enums import ROUND_MODE, SATURATION_MODE

_EVERYWHERE = (
    *pairs(F32, F32, F16, BF16, I16, I32, I64),
    *pairs(F16, F32, I32, I16, I8, U8),
    *pairs(BF16, F32, I32),
    *pairs(I16, F16, F32),
    *pairs(I32, F32, I16, I64),
    *pairs(I64, F32, I32),
    (I8, F16),
    (U8, F16),
)
_ON_A2 = (*_EVERYWHERE, (F16, I4), (I4, F16), (I32, F16))
_ON_950 = (
    *_EVERYWHERE,
    *(pair for small in (E4M3, E5M2, HIF8) for pair in ((F32, small), (small, F32))),
    *(pair for small in (E1M2, E2M1) for pair in ((BF16, small), (small, BF16))),
    *pairs(I8, I16, I32),
    *pairs(I16, U8, U32, I32),
    *pairs(I32, U8, U16),
    *pairs(U32, U8, U16, I16),
    (F16, HIF8),
    (BF16, F16),
    (U8, U16),
)
WRAPS_BY_DEFAULT = (*pairs(F16, U8, I8, I16), (F32, I16), (I32, I16), (I64, I32))


@rule(Code.NOT_SIMULATED, "ascsim converts int4b_t only in rows of whole bytes: up to 128 values, or a multiple of 128")
def whole_nibble_repeats(call: Call) -> Breach | None:
    cols = call["dst"].valid[1]
    fits = I4 not in call.overload.types or not cols % (128 if cols > 128 else 2)
    return None if fits else Breach("dst", f"found {cols} valid columns", "PTO's code misplaces the rest of such a row")


TCVT = on_vector_unit(
    "TCVT",
    "Convert the elements in the valid region of `dst`; float to float rounds to whole numbers.",
    [
        form
        for scratch in ((), (TMP,))
        for saturation in ((), (Param("satMode", SATURATION_MODE),))
        for form in on_each(
            (
                tile("dst", dtype=U),
                SRC,
                *scratch,
                Param("mode", ROUND_MODE),
                *saturation,
                option("NeedSetCtrl", BOOL, 1),
            ),
            _ON_A2,
            _ON_950,
            a2=[whole_nibble_repeats],
        )
    ],
    row_major_or_dense,
    notes=[
        f"Without `satMode`, only these wrap: {', '.join(f'{s} to {t}' for s, t in WRAPS_BY_DEFAULT)}.",
        "With NeedSetCtrl=false, the control register decides instead of `satMode`.",
        "CAST_NONE, and CAST_ODD but from float to half, truncate to an integer and round to nearest otherwise.",
        "The 8-bit floats ignore `mode`: ties go to even, and for hifloat8_t away from zero.",
    ],
)
