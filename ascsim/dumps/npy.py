"""NumPy's .npy, alone or as a member of a .npz.

The header is parsed here because NumPy refuses the `<f1` that it writes itself for ml_dtypes' e5m2.
"""

from __future__ import annotations

import re
from math import prod

import numpy as np

from asc_isa.dtypes import BOOL, DType, dtype_named
from ascsim.dumps.dump_file import DumpFile, is_shape
from ascsim.dumps.model import Dump, Tensor, shown

_MAX_HEADER = 1 << 16
_KINDS = {"i": "int", "u": "uint", "f": "float"}
# How NumPy writes the types of ml_dtypes, which it has no names for.
_UNTYPED = ("V1", "V2", "f1")


def read(file: DumpFile) -> Dump:
    read_array(file, file.bytes, None, 0)
    return file.finish("npy")


def read_array(file: DumpFile, data: np.ndarray, name: str | None, offset: int) -> None:
    """Adds the array in `data` to `file`, or a note that its type is not one that we read."""
    what = "the array" if name is None else f"array '{shown(name)}'"
    lead = data[:12].tobytes()
    start = 10 if lead[6:7] == b"\1" else 12
    end = start + int.from_bytes(lead[8:start], "little")
    header = data[start : min(end, _MAX_HEADER)].tobytes().decode("latin-1").replace('"', "'")
    descr = re.search(r"'descr':\s*(?:'([<>|=]?)([^']*)'|\[)", header)
    order = re.search(r"'fortran_order':\s*(True|False)", header)
    lengths = re.search(r"'shape':\s*\(((?: *[0-9]{1,20}L?,){0,64}(?: *[0-9]{1,20}L?)?) *\)", header)
    if lead[:7] not in (b"\x93NUMPY\1", b"\x93NUMPY\2", b"\x93NUMPY\3") or not (descr and order and lengths):
        raise file.damaged(f"the .npy header of {what}, at byte {offset}, is damaged")
    shape = tuple(int(length) for length in re.findall("[0-9]+", lengths[1]))
    code = descr[2] or "structured"
    dtype = _dtype_of(code)
    if dtype is None and code not in _UNTYPED:
        kind = "pickled objects" if code == "O" else f"elements of type '{shown(code)}'"
        file.note(f"{what} has {kind}, which are not read (save it as plain integers or floats)")
        return
    width = int(code[1:])
    size = prod(shape) * width
    if not is_shape(shape) or end + size > data.size:
        raise file.damaged(
            f"{what} is cut off: shape {shown(list(shape))} needs {size} bytes from byte {offset + end}, "
            f"and there are {max(data.size - end, 0)}"
        )
    if end + size < data.size:
        file.note(f"byte {offset + end + size}: {data.size - end - size} bytes after {what} are not read")
    elements = data[end : end + size].view(f"{'>' if descr[1] == '>' else '<'}u{width}")
    flat = file.row_major(elements.reshape(shape, order="F" if order[1] == "True" else "C"), what)
    stored = flat.view(dtype.storage if dtype else np.uint8)
    file.add(Tensor(stored, dtype, shape, None if dtype else width, name=name, offset=offset))


def _dtype_of(code: str) -> DType | None:
    if code == "b1":
        return BOOL
    return dtype_named(f"{_KINDS[code[0]]}{int(code[1]) * 8}") if re.fullmatch("[iuf][1248]", code) else None
