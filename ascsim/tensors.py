"""Files and arrays as the contents of a buffer."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array, dtype_of_numpy, from_numpy, to_numpy
from ascsim.files import Drafts, replacing
from ascsim.python_data import list_as, read_python_data
from assembler.values.data import Contents, Loader


def holds_codes(given: DType | None, wanted: DType) -> bool:
    """Whether `given` is the unsigned type in which NumPy users keep a type that NumPy lacks."""
    lacks_type = wanted.packed or (wanted.is_float and wanted.storage[-2] == "u")
    return lacks_type and given is not None and given.storage == wanted.storage and not given.is_float


def dump_fault(error: Exception) -> Fault:
    """Returns the `file` fault for a `DumpError`. The choices that it lists on further lines become the help."""
    message, _, choices = str(error).partition("\n")
    if message.endswith(" Pick one of:"):
        message, choices = message.removesuffix(" Pick one of:"), f"pick one of:\n{choices}"
    return Fault(Code.FILE, message, help=choices or None)


def file_contents(spec: str | Path, dtype: DType, count: int | None, base: Path | None = None) -> Contents:
    from ascsim.dumps import DumpError, read_tensor

    try:
        tensor = read_tensor(spec, dtype, base)
    except DumpError as error:
        raise dump_fault(error) from None
    if tensor.dtype is not dtype and not holds_codes(tensor.dtype, dtype):
        way_out = f"declare the buffer as {tensor.dtype}, or save the data as {dtype}"
        raise Fault(Code.FILE, f"{spec} holds {tensor.dtype}, not {dtype}", help=way_out)
    if count is not None and len(tensor.stored) != count:
        found = f"{len(tensor.stored)} elements of {dtype} ({tensor.stored.nbytes} bytes)"
        raise Fault(Code.FILE, f"{spec} holds {found}, not {count}", help="change the buffer's size, or the file")
    if tensor.missing is not None:
        found = "; ".join(tensor.problems)
        gaps = Fault(Code.FILE, f"{spec} has no value for {int(tensor.missing.sum())} elements", found=found)
        return Contents(tensor.stored, tensor, gaps)
    return Contents(tensor.stored, tensor)


def loader(base: Path) -> Loader:
    """Returns the function behind `file()` for a trace in the folder `base`. It reads each file once."""
    loaded: dict[tuple[str, DType, int], Contents] = {}

    def load(spec: str, dtype: DType, count: int) -> Contents:
        if (spec, dtype, count) not in loaded:
            loaded[spec, dtype, count] = file_contents(spec, dtype, count, base)
        return loaded[spec, dtype, count]

    return load


def contents_of(value: Any, name: str, dtype: DType, count: int | None) -> Contents:
    """Reads the array, list, bytes or file that the caller gave for the buffer `name`.

    The result may share the caller's memory. With no `count`, any whole number of elements will do.
    """
    if isinstance(value, (str, os.PathLike)):
        return file_contents(os.fspath(value), dtype, count)
    what = f"the data for `{name}`"
    array, form = read_python_data(value, what)
    if count is None:
        count = -(-array.size // dtype.size) if form == "raw" else array.size
    if array.size != (count * dtype.size if form == "raw" else count):
        found = f"{array.size} bytes" if form == "raw" else f"{array.size} elements"
        raise Fault(Code.FILE, f"{what} has {found}, but `{name}` is {count} elements of {dtype}")
    if form == "raw":
        return Contents(array.view(dtype.storage))
    if form == "list" and array.dtype.kind in "biuf" and not dtype.packed:
        stored = list_as(array.reshape(-1), dtype)
        if stored is None:
            raise Fault(Code.RANGE, f"{what} does not fit {dtype}")
        return Contents(stored)
    given = dtype_of_numpy(array.dtype)
    if given is not dtype and not holds_codes(given, dtype):
        way_out = f"convert it to {to_numpy(np.zeros(0, dtype.storage), dtype).dtype}"
        if isinstance(value, memoryview):
            way_out += ", or pass its `tobytes()` to have the bytes read as they are"
        raise Fault(Code.FILE, f"{what} is {array.dtype}, not {dtype}", help=way_out)
    return Contents(from_numpy(array, dtype))


def save(path: Path, stored: Array, dtype: DType) -> None:
    """Writes a .npy file if the name ends so, or else raw bytes. Types that NumPy lacks are saved as unsigned codes."""
    with replacing(path) as stream:
        _write_tensor(stream, stored, dtype, as_npy=path.suffix.lower() == ".npy")


def _write_tensor(stream: BinaryIO, stored: Array, dtype: DType, *, as_npy: bool) -> None:
    if as_npy:  # `np.save` writes past the stream, and can miss that the disk is full
        typed = stored.view(bool) if dtype.name == "bool" else stored
        header = {"descr": typed.dtype.str, "fortran_order": False, "shape": typed.shape}
        np.lib.format.write_array_header_1_0(stream, header)
    stream.write(stored.reshape(-1).view(np.uint8).data)


def data_file_prefix(trace: Path) -> str:
    """What the names of a trace's data files start with: `k` for `k.asm`, whose buffer `x` is saved as `k.x.npy`.

    No two traces in a folder share a data file: each has its own prefix, and no prefix contains a dot. Any name but
    `WORD.asm` is told apart by a hash. The prefix needs no quoting in `file("...")`.
    """
    if re.fullmatch(r"[\w-]+\.asm", trace.name):
        return trace.stem
    readable = re.sub(r"[^\w-]", "_", trace.name.removesuffix(".asm"))[:40]
    return f"{readable}~{hashlib.sha256(os.fsencode(trace.name)).hexdigest()[:12]}"


def save_trace(path: Path, text: str, data: Mapping[str, tuple[Array, DType]]) -> None:
    """Writes a trace, and its .npy files beside it. No file is replaced until all are whole; the trace comes last."""
    with Drafts() as drafts:
        for name, (stored, dtype) in data.items():
            with drafts.of(path.with_name(name)) as stream:
                _write_tensor(stream, stored, dtype, as_npy=True)
        with drafts.of(path) as stream:
            stream.write(text.encode())
