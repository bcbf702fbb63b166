"""The registers of the 950's loop mode, and its copy of up to five dimensions."""

from __future__ import annotations

from collections.abc import Iterator

from asc_isa import enums
from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Typed, issued
from asc_isa.builtins.move.copies import low_word
from asc_isa.builtins.move.deriving import (
    as_fields,
    builtin_for,
    cache_mode,
    form_of,
    operands_of,
    untyped,
    with_numbers,
    with_sid,
    word_setter,
)
from asc_isa.dtypes import U64, UNSIGNED_OF_SIZE
from asc_isa.enums import NDIM_PAD_CONFIG, ConfigType
from asc_isa.families.move.loops import INTO_L1, INWARD, OUTWARD, SET_LOOP_SIZES, SET_LOOP_STRIDES
from asc_isa.families.move.ndim import (
    DIMENSIONS,
    INVALIDATE_NDIM_CACHE,
    NDIM_COPY,
    SET_NDIM_PAD_COUNTS,
    SET_NDIM_PAD_VALUE,
    SET_NDIM_STRIDES,
)
from asc_isa.instruction import Form
from asc_isa.params import Param
from asc_isa.products import Product

_SIZES = ConfigType("loop sizes", "loop1_size:21 loop2_size:22")
_STRIDES = ConfigType("loop strides", "gm_stride:40 on_chip_stride:24")
_NDIM_STRIDES = ConfigType("strides of a dimension", "dst_stride:20 src_stride:40")


def _loop_setters(ending: str, way: str) -> Iterator[Builtin]:
    sizes, strides = (setters[way == INTO_L1] for setters in (SET_LOOP_SIZES, SET_LOOP_STRIDES))
    yield word_setter(sizes, f"set_loop_size_{ending}", as_fields(f"asc_set_{way}_loop_size", _SIZES))
    source_first = ("on_chip_stride", "gm_stride") if way == OUTWARD else ("gm_stride", "on_chip_stride")
    for n in (1, 2):
        lower = as_fields(f"asc_set_{way}_loop{n}_stride", _STRIDES, *source_first)
        yield word_setter(strides, f"set_loop{n}_stride_{ending}", lower)


LOOP_MODE = (*_loop_setters("outtoub", INWARD), *_loop_setters("ubtoout", OUTWARD), *_loop_setters("outtol1", INTO_L1))


def _ndim_copy(call: BuiltinCall) -> Issued:
    operands = operands_of(call, "l2_cache_mode", dtype=call.variant)
    return issued(NDIM_COPY.name, *operands, cache_mode(call, enums.LOAD_CACHE_MODE))


NDIM = (
    builtin_for(
        NDIM_COPY,
        "nddma_out_to_ub",
        [with_sid(with_numbers(untyped(form_of(NDIM_COPY, Product.A950))))],
        _ndim_copy,
        variants={f"_b{8 * size}": UNSIGNED_OF_SIZE[size] for size in (1, 2, 4)},
    ),
    *(
        word_setter(SET_NDIM_STRIDES, f"set_loop{n}_stride_nddma", as_fields(name, _NDIM_STRIDES))
        for n, name in zip(DIMENSIONS, SET_NDIM_STRIDES.names)
    ),
    word_setter(
        SET_NDIM_PAD_COUNTS,
        "set_pad_cnt_nddma",
        lambda call: issued(SET_NDIM_PAD_COUNTS.name, Typed(NDIM_PAD_CONFIG, call.value("config"))),
    ),
    word_setter(SET_NDIM_PAD_VALUE, "set_pad_val_nddma", low_word(SET_NDIM_PAD_VALUE.name)),
    builtin_for(INVALIDATE_NDIM_CACHE, "nd_dma_dci", [Form()]),
)


def _no_pcie_control(call: BuiltinCall) -> list[Issued]:
    call.require("config", 0)
    return []


SET_PCIE_CONTROL = Builtin(
    "set_pcie_rd_ctrl",
    "Control reads over PCIe. The vendor's code only clears it, before a copy of several dimensions.",
    [Form((Param("config", U64),))],
    _no_pcie_control,
)
