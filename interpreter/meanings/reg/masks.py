import numpy as np

from asc_isa.dtypes import U8
from asc_isa.families.reg.masks import CREATE_MASK, FROM_VECTOR, FROM_VECTOR_MASK, UPDATE_ADDRESS, UPDATE_MASK
from asc_isa.faults import WARNING, Code, Fault
from asc_isa.instruction import Call
from asc_isa.numerics import Array, pack_bits
from asc_isa.products import VL
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import lanes_of, mask_of
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, filled, moving
from interpreter.plans.settings import ALL_LANES, MASK


def _returning(call: Call, mask: Array) -> Plan:
    return filled(regions.register(call["result"]), mask)


def _pattern(name: str, count: int) -> Array:
    lane = np.arange(count)
    if name.startswith("PAT_M"):
        return lane % int(name.removeprefix("PAT_M")) == 0
    shares = {"PAT_ALL": count, "PAT_H": count // 2, "PAT_Q": count // 4, "PAT_ALLF": 0}
    return lane < (shares[name] if name in shares else int(name.removeprefix("PAT_VL")))


@meaning(CREATE_MASK)
def create_mask(call: Call, context: CallContext) -> Plan:
    return _returning(call, mask_of(_pattern(call["pat_mode"], VL // call.variant), call.variant))


@meaning(UPDATE_MASK)
def update_mask(call: Call, context: CallContext) -> Plan:
    count = VL // call.variant
    context.update("value", max(call["value"] - count, 0))
    return _returning(call, mask_of(np.arange(count) < call["value"], call.variant))


def _each_bit_a_lane(bits: Array, width: int) -> Array:
    return pack_bits(lanes_of(bits, 1).repeat(width, -1))


@meaning(FROM_VECTOR_MASK)
def from_vector_mask(call: Call, context: CallContext) -> Plan:
    mask = context.get(MASK)
    if mask is None:
        message = "this call reads a mask that nothing has set; ascsim enables all lanes"
        way_out = "call `asc_init` first"
        context.report(Fault(Code.UNDEFINED, message, help=way_out, severity=WARNING))
    bits = np.frombuffer((ALL_LANES if mask is None else mask.bits).to_bytes(16, "little"), np.uint8)
    return _returning(call, _each_bit_a_lane(bits[: VL // call.variant // 8], call.variant))


@meaning(FROM_VECTOR)
def from_vector(call: Call, context: CallContext) -> Plan:
    size, width = VL // call.dtype.bits, call.dtype.size
    part = regions.dense(call["src"].plus_bytes(call["part"] * size), size, U8)
    return moving([part], [regions.register(call["dst"])], lambda bits: _each_bit_a_lane(bits, width))


@meaning(*UPDATE_ADDRESS)
def update_address(call: Call, context: CallContext) -> None:
    strides = [call[param.name] for param in call.overload.params if not param.option]
    context.result(sum(stride * number for stride, number in zip(strides, call["index"])) * call.variant)
