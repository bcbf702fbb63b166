import numpy as np

from asc_isa.dtypes import I64, U8
from asc_isa.families.vector import gather as isa
from asc_isa.families.vector.forms import COUNT
from asc_isa.faults import disputed, not_simulated
from asc_isa.instruction import Call
from asc_isa.numerics import Array, pack_bits, unpack_bits
from asc_isa.products import BLOCK, BLOCKS, VL
from asc_isa.rules import Rule
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.vector import lanes as vector_lanes
from interpreter.meanings.vector.lanes import select_lanes
from interpreter.meanings.vector.overlap import require_apart
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, special_register
from interpreter.plans.effects import Control, DataDependent, Plan, filled, to_variable
from interpreter.plans.regions import Region, share_bytes

KEPT = special_register("the count of kept elements", I64, 1)
# For each fixed pattern: the first lane that it takes, and the step.
_PATTERNS = {1: (0, 2), 2: (1, 2), 3: (0, 4), 4: (1, 4), 5: (2, 4), 6: (3, 4), 7: (0, 1)}


def _aligned(offsets: Control, multiple: int, rule: Rule) -> Array:
    values = offsets.require()
    if (wrong := values.ravel() % multiple != 0).any():
        found = f"found {values.ravel()[wrong][0]} in element {wrong.argmax()}"
        raise rule.broken("src_offset", found, "offsets count bytes, not elements")
    return values.astype(np.int64)


@meaning(isa.GATHER, isa.GATHER_FROM_ANY_ELEMENT)
def gather(call: Call, context: CallContext) -> Effects:
    lanes = select_lanes(call, context, call.dtype)
    dst, passed_over = lanes.region("dst"), [full.region("dst") for full in lanes.unmasked()]
    offsets = regions.dense(call["src_offset"], dst.shape)
    if dst.enabled is not None:
        offsets = regions.indexed(offsets.pointer, offsets.element_offsets().reshape(dst.shape), enabled=dst.enabled)

    def then(control: Control) -> Plan:
        src = regions.indexed(call["src"], _aligned(control, call.dtype.size, isa.ELEMENT_OFFSETS), None, dst.enabled)
        require_apart(dst, src)
        return Plan([src], [dst], passed_over=passed_over)

    return DataDependent([offsets], then)


@meaning(isa.GATHER_DATABLOCK)
def gather_blocks(call: Call, context: CallContext) -> Effects:
    size, shape = call.dtype.size, (call["repeat"], BLOCKS)
    strides = (call["dst_repeat_stride"] * BLOCK, max(call["dst_block_stride"], 1) * BLOCK, size)
    dst = regions.strided(call["dst"], (*shape, BLOCK // size), strides)

    def then(control: Control) -> Plan:
        starts = _aligned(control, BLOCK, isa.BLOCK_OFFSETS)
        src = regions.indexed(call["src"], starts[..., None] + np.arange(0, BLOCK, size))
        require_apart(dst, src)
        return Plan([src], [dst])

    return DataDependent([regions.dense(call["src_offset"], shape)], then)


def _pack(call: Call, per_repeat: int, pattern: int) -> Effects:
    """Packs the chosen ones of `per_repeat` elements in each repeat."""
    size, repeats = call.dtype.size, call.get("repeat", 1)
    if max(repeats, 1) * per_repeat > vector_lanes.MOST_REPEATS * VL // size:
        raise vector_lanes.too_many(call, per_repeat)
    block, within = np.divmod(np.arange(per_repeat) * size, BLOCK)
    starts = np.arange(repeats)[:, None] * call.get("src0_repeat_stride", 0)
    offsets = (starts + block * call.get("src0_block_stride", 1)) * BLOCK + within

    def plans(chosen: Array, bits: Region | None = None) -> list[Plan]:
        src, dst = regions.indexed(call["src0"], chosen), regions.dense(call["dst"], len(chosen))
        if bits:
            require_apart(dst, bits, isa.READ_BEFORE_WRITTEN)
        if share_bytes(dst, src):
            written_by = (chosen + src.pointer.address - dst.pointer.address) // size
            if ((written_by >= 0) & (written_by < np.arange(len(chosen)))).any():
                raise isa.READ_BEFORE_WRITTEN.broken("src0", "`dst` overtakes it", "write to a buffer of its own")
        return [Plan([src], [dst]), filled(regions.register(KEPT), len(chosen))]

    if pattern:
        first, step = _PATTERNS[pattern]
        return [*plans(offsets[:, first::step].ravel())]
    shape = (repeats, -(-per_repeat // 8))
    bits = regions.strided(call["src1"], shape, (call.get("src1_repeat_stride", 0) * BLOCK, 1), U8)
    needed = pack_bits(np.ones(per_repeat, bool))
    return DataDependent(
        [bits], lambda control: plans(offsets[unpack_bits(control.require(needed))[:, :per_repeat]], bits)
    )


@meaning(isa.REDUCE)
def reduce(call: Call, context: CallContext) -> Effects:
    count = vector_lanes.leave_count(call, context) if call.tag == COUNT else vector_lanes.counter(context)
    return _pack(call, VL // call.dtype.size if count is None else count, call.get("pattern_mode", 0))


@meaning(isa.SQUEEZE)
def squeeze(call: Call, context: CallContext) -> Effects:
    if vector_lanes.counter(context) is not None:
        raise not_simulated("`asc_squeeze` in counter mode", help="use `asc_reduce`, or call `asc_set_mask_norm` first")
    if pattern := call["src1_block_stride"]:
        message = (
            "the page calls this a stride, but the vendor's C++ API passes a fixed pattern here, and `src1` is then "
            "unused; ascsim follows the code. Pass 0 to select by `src1`"
        )
        context.report(disputed(message, operand="src1_block_stride"))
    return _pack(call, VL // call.dtype.size, pattern)


@meaning(isa.GET_RSVD_COUNT)
def get_kept_count(call: Call, context: CallContext) -> Plan:
    return to_variable(regions.register(KEPT))
