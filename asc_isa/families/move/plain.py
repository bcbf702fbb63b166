"""The plain copies: between global memory and UB, within UB, and from UB to L1."""

from asc_isa.dtypes import U16, U32, VOID
from asc_isa.families.move.bursts import (
    GAPS,
    MOST_BURSTS,
    PASSES_OVERLAP,
    STRIDES,
    TARGETS_OVERLAP,
    WHOLE,
    aligned_stride,
    in_blocks,
)
from asc_isa.faults import WARNING, Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Param, gm, pointer, ub
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe, Space
from asc_isa.rules import Breach, Rule, rule

_BURSTS = (Param("n_burst", U16, low=1, high=MOST_BURSTS), Param("len_burst", U16, low=1))
_GAPS = (Param("src_gap", U16), Param("dst_gap", U16))


def _forms(dst: Param, src: Param, strides: tuple[str, str], ub_stride: str) -> list[Form]:
    # The implementation passes the size on as a 16-bit `len_burst`: of blocks on A2 and A3, of bytes on the 950.
    whole = [
        Form((dst, src, Param("size", U32, high=most, multiple=BLOCK)), WHOLE, products=products)
        for products, most in ((A2_A3, U16.high * BLOCK), (ONLY_950, U16.high))
    ]
    return [
        *whole,
        Form((dst, src, *_BURSTS, *_GAPS), GAPS, products=A2_A3),
        Form(
            (dst, src, Param("n_burst", U16, low=1), _BURSTS[1], *(Param(name, U16) for name in strides)),
            STRIDES,
            products=ONLY_950,
            rules=(aligned_stride(ub_stride), TARGETS_OVERLAP, PASSES_OVERLAP),
        ),
        *(form.synced() for form in whole),
    ]


_UNITS = [
    "On A2 and A3 `len_burst` and the gaps, from one burst's end to the next one's start, count 32-byte blocks.",
    "On the 950 `len_burst` and the strides, from start to start, count bytes.",
    "On the 950 the vendor's code cuts `size` to 16 bits without a word, so ascsim refuses 65,536 bytes or more.",
    "On the 950 it is the `_align` copy of `uint8_t`: the loop mode applies, and a last block in UB is filled up.",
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


def _on_chip_forms(dst: Param, size: Param, *size_rules: Rule) -> list[Form]:
    whole = Form((dst, ub("src", VOID), size), WHOLE, rules=size_rules)
    return [whole, Form((dst, ub("src", VOID), *_BURSTS, *_GAPS), GAPS), whole.synced()]


@rule(
    Code.OVERLAP, "a burst may be copied onto itself or to lower addresses, but not onto source bytes that come later"
)
def _sources_survive(call: Call) -> Breach | None:
    count, length, src_stride, dst_stride = in_blocks(call)
    src_stride = src_stride or length or 1
    for burst in range(count):
        start = call["dst"].address - call["src"].address + burst * dst_stride
        hit = max(burst, (start - length) // src_stride + 1)  # the first one yet to be read that ends after `start`
        if hit < count and hit * src_stride < start + length and start > burst * src_stride:
            return Breach("dst", f"burst {burst} lands on source burst {hit}", "copy through another buffer")
    return None


@rule(Code.ALIGNMENT, "`size` should be a multiple of 32: the vendor's code drops the rest", WARNING)
def _whole_blocks(call: Call) -> Breach | None:
    rest = call["size"] % BLOCK
    return (
        Breach("size", f"the last {rest} bytes are not copied", f"use {call['size'] - rest + BLOCK}") if rest else None
    )


_SIZE = Param("size", U32, high=U16.high * BLOCK)
_IN_BLOCKS = ["`len_burst` and the gaps, from one burst's end to the next one's start, count 32-byte blocks."]

UB_TO_UB = Instruction(
    "asc_copy_ub2ub",
    "Copy `size` bytes, or `n_burst` bursts, within UB, whatever the mask.",
    _on_chip_forms(ub("dst", VOID), _SIZE._replace(multiple=BLOCK)),
    pipe=Pipe.V,
    rules=[_sources_survive],
    notes=_IN_BLOCKS,
)
UB_TO_L1 = Instruction(
    "asc_copy_ub2l1",
    "Copy `size` bytes, or `n_burst` bursts, from UB to the L1 of the paired cube core.",
    _on_chip_forms(pointer("dst", Space.L1, VOID), _SIZE, _whole_blocks),
    pipe=Pipe.MTE3,
    products=ONLY_950,
    notes=_IN_BLOCKS,
)
