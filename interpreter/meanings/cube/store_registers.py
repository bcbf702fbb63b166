from typing import NamedTuple

from asc_isa.dtypes import F32
from asc_isa.families.cube.store_registers import (
    GET_TABLES,
    GET_TABLES_WORD,
    SET_BATCH,
    SET_QUANT,
    SET_QUANT_POST,
    SET_ROW_STRIDE,
    SET_SLOPE,
    SET_SLOPE_WORD,
    SET_TABLES,
    TABLES_WORD,
)
from asc_isa.instruction import Call
from asc_isa.numerics import encode_scalar
from asc_isa.products import Product
from interpreter.checks.unit_flags import CLEAR_UNIT_FLAGS
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning, no_effect
from interpreter.meanings.shared.fixpipe import QUANT_WORD, TABLES
from interpreter.plans.call_context import CallContext, Setting

WIDTH = 16  # columns of a fractal of L0C
ROW = WIDTH * 4  # bytes


class MatrixBatch(NamedTuple):
    matrices: int = 1
    src_bytes: int = 0
    dst_elements: int = 0


BATCH: Setting[MatrixBatch | None] = Setting("fixpipe batch", None)
ROW_STRIDE: Setting[int | None] = Setting("fixpipe row stride", None)
SLOPE: Setting[int | None] = Setting("leaky ReLU slope", None)

meaning(SET_ROW_STRIDE)(lambda call, context: context.set(ROW_STRIDE, call["config"] >> 48 or None))
meaning(SET_QUANT)(lambda call, context: context.set(QUANT_WORD, call["config"]))
meaning(SET_SLOPE)(lambda call, context: context.set(SLOPE, encode_scalar(float(call["config"]), F32)))
meaning(SET_SLOPE_WORD)(lambda call, context: context.set(SLOPE, call["config"]))
meaning(GET_TABLES)(lambda call, context: context.result(context.get(TABLES)[call.variant]))
no_effect(SET_QUANT_POST)


@meaning(*SET_BATCH)
def set_batch(call: Call, context: CallContext) -> None:
    unit = ROW if call.product is Product.A950 else WIDTH * ROW
    context.set(BATCH, MatrixBatch(call["nd_num"], call["src_nd_stride"] * unit, call["dst_nd_stride"]))


@meaning(SET_TABLES)
def set_tables(call: Call, context: CallContext) -> Effects:
    context.set(TABLES, (call["relu_pre"], call["quant_pre"], int(call["enable_unit_flag"])))
    return CLEAR_UNIT_FLAGS if call["enable_unit_flag"] else None


@meaning(GET_TABLES_WORD)
def get_tables_word(call: Call, context: CallContext) -> None:
    word = 0
    for param, value in zip(SET_TABLES.forms[0].params, context.get(TABLES)):
        word = TABLES_WORD.put(word, param.name, value)
    context.result(word)
