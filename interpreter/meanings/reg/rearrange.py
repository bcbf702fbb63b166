import numpy as np

from asc_isa.dtypes import UNSIGNED_OF_SIZE
from asc_isa.families.reg.forms import WIDTHS
from asc_isa.families.reg.rearrange import DEINTERLEAVE, INTERLEAVE, PACK, UNPACK, UNSQUEEZE
from asc_isa.instruction import Call
from asc_isa.numerics import Array, pack_bits
from asc_isa.products import VL
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import is_mask, lanes_of, mask_of, sources
from interpreter.meanings.shared.shuffles import deinterleave, interleave, joined
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, all_bits, moving


@meaning(INTERLEAVE, DEINTERLEAVE)
def shuffle(call: Call, context: CallContext) -> Plan:
    move = interleave if call.overload.instruction is INTERLEAVE else deinterleave
    targets = [regions.register(call[name]) for name in ("dst0", "dst1")]
    if not is_mask(call, "dst0"):
        return moving(sources(call), targets, move)
    group = f"<u{WIDTHS[call.overload.form.suffix]}"  # with a byte for each bit, a group is one element

    def move_groups(*masks: Array) -> list[Array]:
        moved = move(*(lanes_of(mask, 1).view(group) for mask in masks))
        return [pack_bits(np.ascontiguousarray(groups).view(np.uint8)) for groups in moved]

    return moving(sources(call), targets, move_groups)


@meaning(*PACK)
def pack(call: Call, context: CallContext) -> Plan:
    dst, order, of_masks = regions.register(call["dst"]), -1 if call.variant else 1, is_mask(call, "dst")
    size = dst.dtype.size
    low_halves = regions.strided(call["src"], (VL // size // 2,), (2 * size,), dst.dtype)

    def move(lanes: Array) -> Array:
        half = pack_bits(lanes_of(lanes, 2)) if of_masks else lanes
        return joined(*(half, np.zeros_like(half))[::order])

    return moving(sources(call) if of_masks else [low_halves], [dst], move)


@meaning(UNPACK)
def unpack(call: Call, context: CallContext) -> Plan:
    src = call["src"]
    count = src.buffer.size // src.dtype.size // 2
    half = regions.dense(src.plus(call.variant * count), count)
    if is_mask(call, "dst"):
        return moving([half], [regions.register(call["dst"])], lambda bits: mask_of(lanes_of(bits, 1), 2))
    wide = UNSIGNED_OF_SIZE[2 * src.dtype.size]
    # An undefined sign bit spreads as the sign does.
    return moving(
        [half], [regions.register(call["dst"], wide)], lambda x: x.view(src.dtype.storage).astype(wide.storage)
    )


@meaning(UNSQUEEZE)
def unsqueeze(call: Call, context: CallContext) -> Plan:
    dtype = call.dtype

    def below(mask: Array) -> Array:
        lanes = lanes_of(mask, dtype.size)
        return lanes.cumsum(-1) - lanes

    return Plan(
        [regions.register(call["mask"])],
        [regions.register(call["dst"])],
        lambda mask: below(mask).astype(dtype.storage),
        lambda missing: all_bits(below(missing) != 0),
    )
