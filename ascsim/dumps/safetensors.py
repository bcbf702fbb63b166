"""The .safetensors format: a length, a JSON table of tensors, and their bytes.

Read here because the safetensors package copies each tensor, and NumPy lacks several of the types.
"""

from __future__ import annotations

import json
from math import prod
from typing import Any

from asc_isa import dtypes
from ascsim.dumps.dump_file import DumpFile, is_shape
from ascsim.dumps.model import Dump, Tensor, shown

_MAX_TABLE = 32 << 20
_DTYPES = {
    **{name: getattr(dtypes, name) for name in ("BOOL", "BF16", "F16", "F32", "F64")},
    **{f"{sign}{bits}": getattr(dtypes, f"{sign}{bits}") for sign in "IU" for bits in (8, 16, 32, 64)},
    "F8_E4M3": dtypes.E4M3,
    "F8_E5M2": dtypes.E5M2,
    "F8_E8M0": dtypes.E8M0,
    "F4": dtypes.E2M1,
}


def read(file: DumpFile) -> Dump:
    start = 8 + int.from_bytes(file.data[:8], "little")
    if start > min(len(file.data), _MAX_TABLE):
        raise file.damaged(f"its safetensors table, said to end at byte {start}, is cut off or too long")
    try:
        table = json.loads(file.data[8:start].decode())
    except (ValueError, RecursionError) as error:
        raise file.damaged(f"its safetensors table, at byte 8, is not JSON ({shown(error)})") from None
    table.pop("__metadata__", None)
    for name, entry in table.items():
        _read_entry(file, name, entry, start)
    return file.finish("safetensors")


def _read_entry(file: DumpFile, name: str, entry: Any, start: int) -> None:
    what = f"tensor '{shown(name)}'"
    match entry:
        case {"dtype": str(type_name), "shape": shape, "data_offsets": [int(begin), int(end)]} if is_shape(shape):
            dtype = _DTYPES.get(type_name)
        case _:
            raise file.damaged(f"the safetensors entry of {what} is damaged")
    if dtype is None:
        file.note(f"{what} has elements of type '{shown(type_name)}', which are not read")
        return
    if not 0 <= begin <= end < 1 << 64 or (end - begin) * 8 != prod(shape) * dtype.bits:
        raise file.damaged(f"the offsets of {what} do not fit its shape {shape}")
    if start + end > len(file.data):
        raise file.damaged(f"{what} is cut off: it ends at byte {start + end}, and the file at {len(file.data)}")
    stored = file.bytes[start + begin : start + end].view(dtype.storage)
    file.add(Tensor(stored, dtype, tuple(shape), name=name, offset=start + begin))
