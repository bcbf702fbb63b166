"""The rules on shared memory that the mask and the strides decide. A region's first axis is the repeat."""

from __future__ import annotations

import numpy as np

from asc_isa.families.vector.forms import APART, OWN_BUFFER, REPEATS_DO_NOT_OVERLAP
from asc_isa.numerics import Array
from asc_isa.products import BLOCK
from asc_isa.rules import Rule
from interpreter.plans.footprint import is_written_first
from interpreter.plans.regions import Region, share_bytes

SPLIT_THE_CALL = "write to a buffer of its own, or split the call and put `asc_sync_pipe PIPE_V` between the parts"


def require_apart(dst: Region, src: Region, rule: Rule = APART) -> None:
    if share_bytes(dst, src):
        raise rule.broken(src.pointer.operand, "it shares bytes with `dst`", "write to a buffer of its own")


def _accesses(region: Region, unit: int) -> tuple[Array, Array]:
    """Returns the address of each enabled element, in units, and its repeat."""
    addresses = (region.element_offsets() + region.pointer.address) // unit
    repeats = region.shape[0]
    per_repeat = len(addresses) // repeats if region.enabled is None else region.enabled.reshape(repeats, -1).sum(1)
    return addresses, np.repeat(np.arange(repeats), per_repeat)


def reads_earlier_result(dst: Region, src: Region, *, in_any_order: bool = False) -> bool:
    """Whether a repeat reads what an earlier one wrote.

    Within one repeat, unless it may be `in_any_order`, the two must coincide; results that are smaller than their
    source must start in the block where it starts, and wider ones must end no later than it does.
    """
    if not share_bytes(dst, src):
        return False
    unit = max(dst.dtype.size, src.dtype.size)
    (written, writer), (read, reader) = _accesses(dst, unit), _accesses(src, unit)
    shared = np.isin((reader << 32) + read, (writer << 32) + written) & (not in_any_order)
    if dst.shape == src.shape and dst.dtype.bits == src.dtype.bits:
        shared &= read != written
    elif shared.any() and dst.dtype.bits > src.dtype.bits:
        shared &= read[reader.searchsorted(reader, "right") - 1] < written[writer.searchsorted(reader, "right") - 1]
    elif shared.any() and np.prod(dst.shape) * dst.dtype.size < np.prod(src.shape) * src.dtype.size:
        first_read, first_written = read[reader.searchsorted(reader)], written[writer.searchsorted(reader)]
        shared &= first_read * unit // BLOCK != first_written * unit // BLOCK
    if shared.any():
        found = f"it overlaps `dst` in part in repeat {reader[shared.argmax()]}"
        raise REPEATS_DO_NOT_OVERLAP.broken(src.pointer.operand, found, OWN_BUFFER)
    return is_written_first(written, writer, read, reader)


def require_no_chain(
    dst: Region, src: Region, rule: Rule = REPEATS_DO_NOT_OVERLAP, *, in_any_order: bool = False
) -> None:
    if reads_earlier_result(dst, src, in_any_order=in_any_order):
        raise rule.broken(src.pointer.operand, "a later repeat reads what an earlier one wrote", SPLIT_THE_CALL)
