from collections.abc import Callable

from asc_isa.families.reg import loads
from asc_isa.instruction import Call, Instruction
from asc_isa.numerics import pack_bits
from asc_isa.params import MASK_REGISTER
from asc_isa.products import BLOCK, BLOCKS, VL
from interpreter.meanings import meaning
from interpreter.meanings.reg.addressing import address
from interpreter.meanings.reg.lanes import Function, lanes_of, required_lanes
from interpreter.meanings.shared.shuffles import widened
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Control, DataDependent, Plan, filled, moving


def _rearranging(instructions: tuple[Instruction, ...], size: int, move: Function | None = None) -> None:
    """Defines loads of `size` bytes, which `move` arranges into the registers' lanes."""

    @meaning(*instructions)
    def load(call: Call, context: CallContext) -> Plan:
        targets = [regions.register(call[param.name]) for param in call.overload.params if param.written]
        dtype = targets[0].dtype
        source = regions.dense(address(call, context, "src"), size // dtype.size, dtype)
        return moving([source], targets, move) if move else Plan([source], targets)


_rearranging(loads.LOAD, VL)
_rearranging(loads.DOWNSAMPLE, 2 * VL, lambda lanes: lanes[..., ::2])
_rearranging(loads.UPSAMPLE, VL // 2, lambda lanes: lanes.repeat(2, -1))
_rearranging(loads.UNPACK, VL // 2, lambda lanes: widened(lanes, 2 * lanes.itemsize))
_rearranging(loads.UNPACK4, VL // 4, lambda lanes: widened(lanes, 4))
_rearranging((loads.DEINTERLEAVE,), 2 * VL, lambda lanes: (lanes[..., ::2], lanes[..., 1::2]))
_rearranging((loads.MASK,), MASK_REGISTER.size)
_rearranging((loads.MASK_UPSAMPLE,), MASK_REGISTER.size // 2, lambda mask: pack_bits(lanes_of(mask, 1).repeat(2, -1)))
_rearranging((loads.MASK_DOWNSAMPLE,), 2 * MASK_REGISTER.size, lambda mask: pack_bits(lanes_of(mask, 2)))


def _broadcasting(instructions: tuple[Instruction, ...], shape: Callable[[int], tuple[int, int]]) -> None:
    """Defines loads whose elements have a shape that broadcasts to (blocks, lanes of a block)."""

    @meaning(*instructions)
    def load(call: Call, context: CallContext) -> Plan:
        lanes = BLOCK // call.dtype.size
        source = regions.dense(address(call, context, "src"), shape(lanes))
        return Plan([source], [regions.dense(call["dst"], (BLOCKS, lanes))])


_broadcasting(loads.BROADCAST_ELEMENT, lambda lanes: (1, 1))
_broadcasting(loads.BROADCAST_BLOCK, lambda lanes: (1, lanes))
_broadcasting(loads.ELEMENTS_TO_BLOCKS, lambda lanes: (BLOCKS, 1))


@meaning(loads.BLOCKS)
def load_blocks(call: Call, context: CallContext) -> DataDependent:
    size = call.dtype.size
    start, shape = address(call, context, "src"), (BLOCKS, BLOCK // size)
    target = regions.dense(call["dst"], shape)

    def under(mask: Control) -> Plan:
        blocks = required_lanes(mask, size).reshape(shape).max(-1, keepdims=True)
        if not blocks.any():  # unlike other accesses, this one may then point anywhere
            return filled(target)
        return Plan([regions.strided(start, shape, (call["block_stride"] * BLOCK, size), enabled=blocks)], [target])

    return DataDependent([regions.register(call["mask"])], under)
