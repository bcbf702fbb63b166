"""Tensors that a header of CANN's describes by numbers: an element type, a layout and a shape."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from asc_isa import dtypes
from asc_isa.dtypes import DType
from ascsim.dumps.dump_file import DumpFile, is_shape
from ascsim.dumps.model import Tensor

ACL_TYPES = {
    0: dtypes.F32,
    1: dtypes.F16,
    2: dtypes.I8,
    3: dtypes.I32,
    4: dtypes.U8,
    6: dtypes.I16,
    7: dtypes.U16,
    8: dtypes.U32,
    9: dtypes.I64,
    10: dtypes.U64,
    11: dtypes.F64,
    12: dtypes.BOOL,
    27: dtypes.BF16,
    34: dtypes.HIF8,
    35: dtypes.E5M2,
    36: dtypes.E4M3,
    37: dtypes.E8M0,
}
ACL_PACKED_TYPES = {29: dtypes.I4, 40: dtypes.E2M1, 41: dtypes.E1M2}

# In these, the elements lie in the order of the shape that a framework shows.
_PLAIN_LAYOUTS = {0: "NCHW", 1: "NHWC", 2: "ND", 14: "CHWN", 16: "HWCN", 27: "NDHWC", 30: "NCDHW", 35: "NC", 47: "NCL"}
_BLOCKED_LAYOUTS = {
    3: "NC1HWC0",
    4: "FRACTAL_Z",
    12: "NC1HWC0_C04",
    13: "FRACTAL_Z_C04",
    28: "FRACTAL_ZZ",
    29: "FRACTAL_NZ",
    32: "NDC1HWC0",
    33: "FRACTAL_Z_3D",
}


def add_described(
    file: DumpFile, name: str | None, span: range, dtype: DType | None, shape: Sequence[int] | None, layout: int | None
) -> None:
    """Adds the tensor in these bytes of the file. They may go on past its shape, as allocations are padded."""
    what = f"`{name}`" if name else "the tensor"
    if span.stop > len(file.data):
        raise file.damaged(f"{what} is cut off: it ends at byte {span.stop}, and the file at {len(file.data)}")
    if shape is not None and not is_shape(shape):
        raise file.damaged(f"the shape of {what} is damaged")
    stored, problems, element_size = file.bytes[span.start : span.stop], [], None
    count = None if shape is None else prod(shape)
    if dtype is None:
        if count and stored.size % count == 0 and stored.size // count in dtypes.UNSIGNED_OF_SIZE:
            element_size = stored.size // count
        else:
            shape = None
    else:
        size = stored.size - stored.size % dtype.size if count is None else -(-count * dtype.bits // 8)
        if size > stored.size:
            raise file.damaged(f"{what} has {stored.size} bytes, but its type and shape need {size}")
        stored = stored[:size].view(dtype.storage)
        shape = None if dtype.packed and (count or 0) % 2 else shape
    named = None if layout is None else {**_PLAIN_LAYOUTS, **_BLOCKED_LAYOUTS}.get(layout & 0xFF, f"format {layout}")
    if layout is not None and layout & 0xFF not in _PLAIN_LAYOUTS:
        problems.append(f"{what} is laid out as {named}, and its elements are read in that order")
    file.add(
        Tensor(
            stored,
            dtype,
            None if shape is None else tuple(shape),
            element_size,
            name=name,
            layout=named,
            offset=span.start,
            problems=tuple(problems),
        )
    )
