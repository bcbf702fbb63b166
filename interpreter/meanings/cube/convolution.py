from asc_isa.dtypes import U64
from asc_isa.enums import LOAD3D_CONFIG
from asc_isa.families.cube.convolution import (
    IMG2COL_TO_L0A,
    IMG2COL_TO_L0B,
    SET_BOUNDARY,
    SET_FMATRIX,
    SET_PADDING,
    SET_PADDING_B,
    SET_PADDING_WORD,
    SET_REPEAT,
    SET_REPEAT_B,
)
from asc_isa.faults import disputed, not_simulated
from asc_isa.fractals import FRACTAL_ROWS
from asc_isa.instruction import Call
from asc_isa.products import Product, Space
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.img2col import BOUNDARY, FMATRIX, PADDING, REPEAT, Img2col, current_registers
from interpreter.plans.call_context import CallContext

meaning(SET_FMATRIX)(lambda call, context: context.set(FMATRIX[call.variant], call["config"]))
meaning(SET_REPEAT)(lambda call, context: context.set(REPEAT[0], call["config"]))
meaning(SET_REPEAT_B)(lambda call, context: context.set(REPEAT[1], call["config"]))
meaning(SET_BOUNDARY)(lambda call, context: context.set(BOUNDARY, call["value"]))


@meaning(SET_PADDING)
def set_padding(call: Call, context: CallContext) -> None:
    value = call["config"]
    if call.dtype is not U64:
        context.set(PADDING[0], value.bits if call.dtype.is_float else value & 0xFFFF)
        return
    if value > 0xFF:
        message = (
            "the page calls this the padding value, but the vendor's code shifts it left by 8 bits, as ascsim does"
        )
        context.report(disputed(message, operand="config", found="pass a `half` or a `uint16_t` for a 16-bit map"))
    context.set(PADDING[0], value << 8 | value & 0xFF)


@meaning(SET_PADDING_WORD, SET_PADDING_B)
def set_padding_word(call: Call, context: CallContext) -> None:
    if call["config"] >> 32 & 3:
        raise not_simulated("padding by channel, which no source describes", operand="config", help="clear bits 32-33")
    context.set(PADDING[call.overload.instruction is SET_PADDING_B], call["config"])


@meaning(IMG2COL_TO_L0A, IMG2COL_TO_L0B)
def load(call: Call, context: CallContext) -> Effects:
    taps = (call["filter_h"] + 256 * call["filter_size_h"], call["filter_w"] + 256 * call["filter_size_w"])
    extent = (call["m_extension"], call["k_extension"])
    if not all((*taps, *extent, call["channel_size"])):
        return None
    registers = current_registers(context, call.product, bool(call["f_matrix_ctrl"]))
    times, across = (LOAD3D_CONFIG.get(registers.repeat, field) for field in ("rpt_time", "rpt_mode"))
    is_zz = call.product is not Product.A950 and call["dst"].space is Space.L0A and not call["transpose"]
    if times > 1 and across and is_zz and extent[0] > FRACTAL_ROWS:
        message = "the pages say only of transposed loads that the repeats form one matrix; ascsim assumes it here too"
        context.report(disputed(message))
    return Img2col(
        call.product,
        call["dst"],
        call["src"],
        registers,
        call["channel_size"],
        taps,
        (call["stride_h"], call["stride_w"]),
        (call["dilation_filter_h"], call["dilation_filter_w"]),
        (call["m_start_pt"], call["k_start_pt"]),
        extent,
        bool(call["transpose"]),
    ).plan(context)
