import numpy as np

from asc_isa.families.reg.aligned import LOAD, LOAD_DOWNSAMPLE, STORE, byte_offset
from asc_isa.instruction import Call
from asc_isa.products import VL
from interpreter import regions
from interpreter.effects import Control, Flow, Plan, Staged
from interpreter.issue import Issue
from interpreter.meanings import meaning
from interpreter.meanings.reg.masks import lanes_of, mask_of


@meaning(LOAD)
def load(call: Call, issue: Issue) -> Plan:
    source = regions.dense(call["src"].plus_bytes(byte_offset(call)), VL // call.dtype.size)
    return Plan([source], [regions.register(call["dst"])])


@meaning(LOAD_DOWNSAMPLE)
def load_downsample(call: Call, issue: Issue) -> Plan:
    source = regions.dense(call["src"].plus_bytes(byte_offset(call)), 2 * VL // call.dtype.size)
    return Plan([source], [regions.register(call["dst"])], lambda both: both[..., ::2], Flow.BITS)


@meaning(STORE)
def store(call: Call, issue: Issue) -> Staged:
    width = call.dtype.size

    def under(mask: Control) -> Plan:
        enabled = lanes_of(mask.require(mask_of(np.ones(VL // width, bool), width)), width)
        target = regions.strided(call["dst_align32b"], (VL // width,), (width,), enabled=enabled)
        return Plan([regions.register(call["src"])], [target])

    return Staged([regions.register(call["mask"])], under)
