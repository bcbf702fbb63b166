import numpy as np

from asc_isa.families.reg.masks import CREATE_MASK, UPDATE_ADDRESS
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.products import VL
from interpreter import regions
from interpreter.effects import Plan
from interpreter.issue import Issue
from interpreter.meanings import meaning


def mask_of(lanes: Array, width: int) -> Array:
    """A mask has a bit for each byte of a register; a lane goes by that of its first byte."""
    bits = np.zeros(VL, bool)
    bits[::width] = lanes
    return np.packbits(bits, bitorder="little")


def lanes_of(mask: Array, width: int) -> Array:
    return np.unpackbits(mask, axis=-1, bitorder="little")[..., ::width].astype(bool)


def _pattern(name: str, count: int) -> Array:
    lane = np.arange(count)
    if name.startswith("PAT_M"):
        return lane % int(name.removeprefix("PAT_M")) == 0
    shares = {"PAT_ALL": count, "PAT_H": count // 2, "PAT_Q": count // 4, "PAT_ALLF": 0}
    return lane < (shares[name] if name in shares else int(name.removeprefix("PAT_VL")))


@meaning(CREATE_MASK)
def create_mask(call: Call, issue: Issue) -> Plan:
    made = mask_of(_pattern(call["pat_mode"], VL // call.variant), call.variant)
    return Plan([], [regions.register(call["result"])], lambda: made)


@meaning(UPDATE_ADDRESS)
def update_address(call: Call, issue: Issue) -> None:
    strides = [call[param.name] for param in call.overload.params if not param.option]
    issue.result(sum(stride * number for stride, number in zip(strides, call["index"])) * call.variant)
