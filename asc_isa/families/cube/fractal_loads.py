"""The 2D loads, which move whole fractals into L1, L0A and L0B, and the fills."""

from asc_isa.dtypes import BF16, BOOL, E8M0, F16, F32, FLOAT8, I4, I8, I16, I32, U8, U16, U32, U64, VOID
from asc_isa.enums import FILL_CONFIG
from asc_isa.families.cube.forms import (
    EVERYWHERE,
    FLOAT4,
    FOUR_BITS,
    INT16,
    LOAD_CACHE_RULE,
    numbers,
    setter,
    with_cache_enum,
)
from asc_isa.families.move.bursts import BUILTIN_NOTE, TARGETS_OVERLAP
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, Types, with_sync
from asc_isa.params import Param, U, flag, option, pointer
from asc_isa.products import A2_A3, BLOCK, EVERY_PRODUCT, ONLY_950, Pipe, Product, Space
from asc_isa.rules import Breach, rule

_L0 = (Space.L0A, Space.L0B)
_ON_950 = (*EVERYWHERE, *FLOAT8, *INT16, *FOUR_BITS)


def _name(source: Space, target: Space, suffix: str = "") -> str:
    return f"asc_copy_{source}2{target}{suffix}".lower()


def _ends(source: Space, target: Space) -> tuple[Param, Param]:
    return pointer("dst", target), pointer("src", source)


_FALLING = option("enable_addr_decrement", BOOL, 0)


@rule(Code.CONSTRAINT, "`transpose` needs a 16-bit type, whose fractals are square")
def _square_fractals(call: Call) -> Breach | None:
    if call["transpose"] and call.dtype.bits != 16:
        return Breach("transpose", f"found {call.dtype}", "use the `_trans` load, which joins fractals into squares")
    return None


def _run(source: Space, target: Space, types: Types) -> Instruction:
    first = Param("base_idx" if source is Space.GM else "start_index", U16)
    form = Form((*_ends(source, target), first, Param("repeat", U8), *numbers(U16, "src_stride dst_gap"), _FALLING))
    if source is Space.L1:
        form = Form((*form.params, option("transpose", BOOL, 0)), rules=(_square_fractals,))
    return Instruction(
        _name(source, target),
        f"Copy `repeat` fractals from {source} to {target}.",
        with_sync(form),
        pipe=Pipe.MTE2 if source is Space.GM else Pipe.MTE1,
        products=A2_A3,
        types=types,
        notes=[
            f"`{first.name}`, `src_stride` (start to start) and `dst_gap` count fractals of 512 bytes.",
            "Only the compiler's builtins can set the options: `enable_addr_decrement` steps backwards through the "
            "source, and from L1 `transpose` transposes each fractal.",
        ],
    )


RUNS = (
    _run(Space.GM, Space.L1, EVERYWHERE),
    *(_run(source, target, (*EVERYWHERE, I4)) for source in (Space.GM, Space.L1) for target in _L0),
)


@rule(
    Code.ALIGNMENT,
    "a transposing load takes whole squares: `m_step` must be a multiple of 2 for 8-bit types "
    "and of 4 for 4-bit ones, and `k_step` of 2 for 32-bit ones",
)
def _whole_squares(call: Call) -> Breach | None:
    bits = call.dtype.bits
    name, step = ("k_step", 2) if bits == 32 else ("m_step", 16 // bits)
    if call.variant and call[name] % step:
        return Breach(name, f"found {call[name]} for {call.dtype}", f"use a multiple of {step}")
    return None


_GRID_UNITS = "M counts 16 rows and K 32 bytes. The strides, in fractals, lead from one column of fractals to the next."


def _grid(target: Space) -> Instruction:
    place = (*numbers(U16, "m_start_position k_start_position"), *numbers(U8, "m_step k_step"))
    return Instruction(
        _name(Space.L1, target),
        f"Copy `m_step` by `k_step` fractals of an NZ matrix from L1 to {target}; `_transpose` transposes it.",
        with_sync(Form((*_ends(Space.L1, target), *place, Param("src_stride", I16), Param("dst_stride", U16)))),
        pipe=Pipe.MTE1,
        products=ONLY_950,
        types=_ON_950,
        variants={"": False, "_transpose": True},
        rules=[_whole_squares, TARGETS_OVERLAP],
        notes=[_GRID_UNITS],
    )


GRIDS = tuple(_grid(target) for target in _L0)
_FROM_GM = (
    *numbers(U32, "m_start_position k_start_position"),
    *numbers(U16, "dst_stride m_step k_step", high=4095),
    *numbers(U8, "decomp_mode l2_cache_ctl"),
)
_GRID_FROM_GM = Form((*_ends(Space.GM, Space.L1), *_FROM_GM))
GRID_FROM_GM = Instruction(
    "asc_copy_gm2l1",
    "Copy `m_step` by `k_step` fractals of an NZ matrix from global memory to L1.",
    with_sync(_GRID_FROM_GM),
    aliases=[with_cache_enum(_GRID_FROM_GM)],
    pipe=Pipe.MTE2,
    products=ONLY_950,
    types=(*EVERYWHERE, *FLOAT8, *INT16, *FLOAT4, VOID),
    rules=[LOAD_CACHE_RULE, TARGETS_OVERLAP],
    notes=[
        _GRID_UNITS,
        "Until `set_mte2_src_para` sets the source's stride, any column but the first is `not-simulated`. So is "
        "decompression.",
    ],
)
SET_SOURCE_STRIDE = setter(
    "set_mte2_src_para",
    "Give the 2D `asc_copy_gm2l1` the distance, in fractals, between the columns of fractals of its source.",
    Param("config", U64),
    products=ONLY_950,
    notes=[BUILTIN_NOTE],
)


def _squares(target: Space) -> Instruction:
    head = (*_ends(Space.L1, target), Param("index_id", U16), Param("repeat", U8), *numbers(U16, "src_stride dst_gap"))
    forms = [Form((*head, flag("enable_addr_decrement"), Param("dst_frac_gap", U16)), products=A2_A3, types=EVERYWHERE)]
    if target is Space.L0B:
        gaps = numbers(U16, "dst_frac_gap src_frac_gap")
        forms.append(Form((*head, *gaps, _FALLING), products=ONLY_950, types=(*EVERYWHERE, *FLOAT8, *FOUR_BITS)))
    return Instruction(
        _name(Space.L1, target, "_trans"),
        f"Transpose `repeat` squares from L1 into {target}.",
        with_sync(*forms),
        pipe=Pipe.MTE1,
        rules=[TARGETS_OVERLAP],
        notes=[
            "A square is one fractal of a 16-bit type, two of an 8-bit or 32-bit type, and four of a 4-bit type.",
            "`index_id` and `src_stride` count squares on A2 and A3, and fractals on the 950.",
            "`dst_gap` fractals lie between the first fractals of two squares, and a `_frac_gap` inside one.",
        ],
    )


SQUARES = tuple(_squares(target) for target in _L0)
SQUARES_OF_INT4 = Instruction(
    "load_cbuf_to_cb_transpose_s4",
    "Transpose `repeat` squares of 64 by 64 4-bit integers from L1 into L0B, as `asc_copy_l12l0b_trans` does.",
    [SQUARES[1].forms[0]._replace(types=(I4,))],
    pipe=Pipe.MTE1,
    products=A2_A3,
    rules=[TARGETS_OVERLAP],
    notes=[BUILTIN_NOTE],
)


def _scales(target: Space) -> Instruction:
    params = (
        Param("dst", U64, multiple=BLOCK),
        pointer("src", Space.L1, E8M0),
        *numbers(U16, "x_start_pos y_start_pos"),
        *numbers(U8, "x_step y_step"),
        *numbers(U16, "src_stride dst_stride"),
    )
    return Instruction(
        _name(Space.L1, target, "_mx"),
        f"Copy the MX scales of a matrix from L1 to {target}'s scale buffer.",
        with_sync(Form(params)),
        pipe=Pipe.MTE1,
        products=ONLY_950,
        variants={"": Space.SCALE_A if target is Space.L0A else Space.SCALE_B},
        rules=[TARGETS_OVERLAP],
        notes=[
            "`dst` is the matrix's address divided by 16.",
            "All else counts blocks of 32 bytes, each with two scales for 16 rows: x along M or N, and y along K.",
        ],
    )


SCALES = tuple(_scales(target) for target in _L0)
SPARSE = Instruction(
    "asc_copy_l12l0b_sparse",
    "Copy `repeat` fractals of a 2-of-4 sparse matrix from L1 to L0B, each with its 128 bytes of indices.",
    with_sync(
        Form(
            (
                *_ends(Space.L1, Space.L0B),
                pointer("index", Space.L1),
                Param("start_index", U16),
                Param("repeat", U8),
            )
        )
    ),
    pipe=Pipe.MTE1,
    products=A2_A3,
    types=(I8,),
    notes=["Indices have 2 bits, lowest first. In a group of four, the second counts from the second element."],
)


def _fill(target: Space, products: tuple[Product, ...]) -> Instruction:
    types = [(dtype, value) for dtype in (*INT16, F16, BF16, I32, U32, F32) for value in (F16, U32)]
    return Instruction(
        f"asc_fill_{target}".lower(),
        f"Fill `repeat` runs of `blk_num` blocks of {target}, `dst_gap` blocks apart, with the bits of `value`.",
        with_sync(Form((pointer("dst", target), Param("value", U), Param("config", FILL_CONFIG)))),
        pipe=Pipe.MTE2 if target is Space.L1 else Pipe.MTE1,
        products=products,
        types=(*types, (BF16, BF16)),
        notes=[f"A block has {32 if target is Space.L1 else 512} bytes. `value` is repeated, never converted."],
    )


FILLS = (_fill(Space.L1, EVERY_PRODUCT), *(_fill(target, A2_A3) for target in _L0))
