"""The matrix products, and the modes of the control register that they run under."""

from asc_isa.aliases import standing_for, with_enums
from asc_isa.dtypes import BF16, BOOL, E4M3, E5M2, F16, F32, HIF8, I4, I8, I32, U8, U16, U32, U64
from asc_isa.enums import HF32_ROUNDING, UNIT_FLAG_MODE
from asc_isa.families.cube.forms import FLOAT4, UNIT_FLAG_NOTE, numbers, setter, unit_flag
from asc_isa.families.system.control import ControlBit
from asc_isa.faults import Code
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, Computed, Form, Instruction, Types, with_sync
from asc_isa.params import Param, T, U, V, flag, option, pointer
from asc_isa.products import A2_A3, ONLY_950, Pipe, Space
from asc_isa.rules import Breach, Rule, rule

_PLAIN = (*((dtype, dtype, F32) for dtype in (F16, BF16, F32)), (I8, I8, I32))
_FP8_PAIRS = tuple((a, b, F32) for a in (E4M3, E5M2) for b in (E4M3, E5M2))
_FP4_PAIRS = tuple((a, b, F32) for a in FLOAT4 for b in FLOAT4)
_NO_BODY = "the vendor's code for the 950 has no body for this form"


def _params(*middle: Param, matrices: str = "c_matrix a_matrix b_matrix", sizes: str = "") -> tuple[Param, ...]:
    c, a, b = matrices.split()
    return (
        pointer(c, Space.L0C, V, multiple=1024),
        pointer(a, Space.L0A, T),
        pointer(b, Space.L0B, U),
        *numbers(U16, sizes or "left_height n_dim right_width", high=4095),
        *middle,
        *numbers(BOOL, "c_matrix_source c_matrix_init_val"),
        option("bias", U64, 0, multiple=64),
    )


_UNIT_FLAG = Param("unit_flag", U8)
_ON_A2 = _params(_UNIT_FLAG, flag("k_direction_align"))
_ON_950 = _params(_UNIT_FLAG, flag("disable_gemv"))
_WITH_OFFSETS = _params(
    *numbers(U8, "feat_offset smask_offset"), _UNIT_FLAG, flag("k_direction_align"), flag("is_weight_offset")
)


def _multiple_of(step: int) -> Rule:
    @rule(Code.ALIGNMENT, f"`n_dim` must be a multiple of {step}")
    def check(call: Call) -> Breach | None:
        k = call["n_dim"]
        return Breach("n_dim", f"found {k}", f"pad K with zeros to {rounded_up(k, step)}") if k % step else None

    return check


@rule(Code.ALIGNMENT, "fp8 matrices must start at a multiple of 1024 bytes")
def _whole_scale_fractals(call: Call) -> Breach | None:
    for name in ("a_matrix", "b_matrix"):
        if not call.dtype.packed and call[name].address % 1024:
            return Breach(name, f"found address {call[name].address:#x}")
    return None


def _aliases(form: Form) -> list[Form]:
    """The form with an enumeration for its unit flag, and on the 950 one that starts from a bias."""
    typed = with_enums(form, unit_flag=UNIT_FLAG_MODE)
    if form.params is not _ON_950:
        return [typed]
    matrices, sizes_and_flags = typed.params[:3], typed.params[3:-3]
    params = (*matrices, Param("bias", U64, multiple=64), *sizes_and_flags)
    return [typed, standing_for(form, params, c_matrix_source=True, c_matrix_init_val=False)]


def _product(name: str, summary: str, forms: list[Form], types: Types, *notes: str) -> Instruction:
    return Instruction(
        name,
        summary,
        with_sync(*forms),
        aliases=[
            alias for form in forms if form.params is not _WITH_OFFSETS and not form.refused for alias in _aliases(form)
        ],
        pipe=Pipe.M,
        types=types,
        rules=[unit_flag("unit_flag")],
        notes=[
            "The sizes are M, K and N, in that order; a size of 0 does nothing.",
            "The left matrix is ZZ on A2 and A3 and NZ on the 950, the right one ZN, and the result NZ.",
            "The sum starts from 0 (`c_matrix_init_val`), else from byte `bias` of the bias table (`c_matrix_source`), "
            "else from the result. A form with `bias` among its operands always starts from there.",
            "Dependent products with (M / 16) * (N / 16) < 10 need `asc_sync_pipe PIPE_M` between them.",
            UNIT_FLAG_NOTE,
            *notes,
        ],
    )


_GEMV = "With M = 1 the left matrix is a plain vector, unless `disable_gemv` is set."

MMAD = _product(
    "asc_mmad",
    "Multiply a matrix in L0A by one in L0B, into L0C.",
    [
        Form(_ON_A2, products=A2_A3),
        Form(_ON_950, products=ONLY_950, types=(*_PLAIN, *_FP8_PAIRS, (HIF8, HIF8, F32))),
        Form(_WITH_OFFSETS, products=A2_A3),
        Form(_WITH_OFFSETS, products=ONLY_950, refused=_NO_BODY),
    ],
    _PLAIN,
    _GEMV,
    "`k_direction_align` says that the rows of a float left matrix are padded to 16 elements, not 8.",
)
MMAD_INT4 = _product(
    "asc_mmad_s4",
    "Multiply matrices of 4-bit integers.",
    [
        form
        for params in (_ON_A2, _WITH_OFFSETS)
        for form in (
            Form(params, products=A2_A3, rules=(_multiple_of(2),)),
            Form(params, products=ONLY_950, refused=_NO_BODY),
        )
    ],
    [(I4, I4, I32)],
    "With M = 1 the left matrix is a plain vector.",
)
MMAD_MX = _product(
    "asc_mmad_mx",
    "Multiply matrices in which every 32 elements along K share a power-of-two scale.",
    [Form(_ON_950, products=ONLY_950, rules=(_multiple_of(64), _whole_scale_fractals))],
    (*_FP4_PAIRS, *_FP8_PAIRS),
    _GEMV,
    "A matrix's scales lie in its scale buffer, at a sixteenth of its address: see `asc_copy_l12l0a_mx`.",
)
MMAD_SPARSE = _product(
    "asc_mmad_sparse",
    "Multiply by a right matrix that keeps two of every four elements along K, as `asc_copy_l12l0b_sparse` loads it.",
    [Form(_params(_UNIT_FLAG, matrices="c a b", sizes="m k n"), products=A2_A3)],
    [(I8, I8, I32)],
)

# Each variant is a bit of the control register, and its new value.
SET_MODE = (
    setter(
        "asc_enable_hf32",
        "Round float operands to 11 bits of fraction, or 10 on the 950, before multiplying.",
        variants={"": (ControlBit.HF32, True)},
    ),
    setter(
        "asc_set_fp32_mode",
        "Multiply float operands unrounded, as at launch.",
        also="asc_disable_hf32",
        variants={"": (ControlBit.HF32, False)},
    ),
    setter(
        "asc_enable_hif8",
        "Read the fp8 operands of `asc_mmad` as hifloat8.",
        products=ONLY_950,
        variants={"": (ControlBit.FP8_IS_HIF8, True)},
    ),
    setter(
        "asc_enable_fp8",
        "Read the fp8 operands of `asc_mmad` as their own type, as at launch.",
        also="asc_disable_hif8",
        products=ONLY_950,
        variants={"": (ControlBit.FP8_IS_HIF8, False)},
    ),
    setter(
        "asc_set_mmad_direction",
        "Choose along which side a product finishes its fractals first. It changes no value.",
        variants={"_m": (ControlBit.MMAD_N_FIRST, False), "_n": (ControlBit.MMAD_N_FIRST, True)},
    ),
)
_TIES = Form((Param("mode", U32, high=1),))
_TIES_AWAY = Computed(lambda mode: int(mode == HF32_ROUNDING.values["NEAREST_AWAY"]), "mode")
SET_HF32_ROUNDING = setter(
    "asc_enable_hf32_trans",
    "Choose how HF32 rounds ties: to even with 0, and away from zero with 1, `NEAREST_AWAY` or `NEAREST_ZERO`.",
    *_TIES.params,
    aliases=[
        standing_for(_TIES, (Param("mode", HF32_ROUNDING),), mode=_TIES_AWAY)._replace(stem="asc_set_hf32_round_mode")
    ],
)
