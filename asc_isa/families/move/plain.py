"""The plain copies between global memory and UB."""

from asc_isa.dtypes import U16, U32, VOID
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Param, gm, ub
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe
from asc_isa.rules import Breach, Rule, rule

WHOLE, GAPS, STRIDES = "whole", "gaps", "strides"


def _aligned_stride(name: str) -> Rule:
    @rule("alignment", f"`{name}` must equal `len_burst` or be a multiple of 32 bytes")
    def check(call: Call) -> Breach | None:
        stride = call[name]
        if stride % BLOCK and stride != call["len_burst"]:
            return Breach(name, f"found {stride}", f"use {-(-stride // BLOCK) * BLOCK}")
        return None

    return check


def _forms(dst: Param, src: Param, strides: tuple[str, str], ub_stride: str) -> list[Form]:
    bursts = (dst, src, Param("n_burst", U16, low=1, high=4095), Param("len_burst", U16, low=1))
    # The implementation passes the size on as a 16-bit `len_burst`: of blocks on A2 and A3, of bytes on the 950.
    whole = [
        Form((dst, src, Param("size", U32, high=most, multiple=BLOCK)), WHOLE, products=products)
        for products, most in ((A2_A3, U16.high * BLOCK), (ONLY_950, U16.high))
    ]
    return [
        *whole,
        Form((*bursts, Param("src_gap", U16), Param("dst_gap", U16)), GAPS, products=A2_A3),
        Form(
            (*bursts, *(Param(name, U16) for name in strides)),
            STRIDES,
            products=ONLY_950,
            rules=(_aligned_stride(ub_stride),),
        ),
        *(form.synced() for form in whole),
    ]


_UNITS = [
    "On A2 and A3 `len_burst` and the gaps, from one burst's end to the next one's start, count 32-byte blocks.",
    "On the 950 `len_burst` and the strides, from start to start, count bytes.",
    "On the 950 the vendor's code cuts `size` to 16 bits without a word, so ascsim refuses 65,536 bytes or more.",
]

GM_TO_UB = Instruction(
    "asc_copy_gm2ub",
    "Copy `size` bytes, or `n_burst` bursts, from global memory to UB.",
    _forms(ub("dst", VOID), gm("src", VOID), ("src_stride", "dst_stride"), "dst_stride"),
    pipe=Pipe.MTE2,
    notes=_UNITS,
)
UB_TO_GM = Instruction(
    "asc_copy_ub2gm",
    "Copy `size` bytes, or `n_burst` bursts, from UB to global memory, under the atomic mode.",
    _forms(gm("dst", VOID), ub("src", VOID), ("dst_stride", "src_stride"), "src_stride"),
    pipe=Pipe.MTE3,
    notes=_UNITS,
)
