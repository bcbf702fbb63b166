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
from asc_isa.numerics import Array, dtype_of_numpy, encode, from_numpy, to_numpy
from ascsim.files import Drafts, replacing
from assembler.values.data import Contents, Loader


def holds_codes(given: DType | None, wanted: DType) -> bool:
    """Whether `given` is the unsigned type in which NumPy users keep a type that NumPy lacks."""
    lacks_type = wanted.packed or (wanted.is_float and wanted.storage[-2] == "u")
    return lacks_type and given is not None and given.storage == wanted.storage and not given.is_float


def dump_fault(error: Exception) -> Fault:
    """For a `DumpError`. The choices that it lists on further lines become the help."""
    message, _, choices = str(error).partition("\n")
    if message.endswith(" Pick one of:"):
        message, choices = message.removesuffix(" Pick one of:"), f"pick one of:\n{choices}"
    return Fault(Code.FILE, message, help=choices or None)


def file_contents(spec: str | Path, dtype: DType, count: int, base: Path | None = None) -> Contents:
    from ascsim.dumps import DumpError, read_tensor

    try:
        tensor = read_tensor(spec, dtype, base)
    except DumpError as error:
        raise dump_fault(error) from None
    if tensor.dtype is not dtype and not holds_codes(tensor.dtype, dtype):
        way_out = f"declare the buffer as {tensor.dtype}, or save the data as {dtype}"
        raise Fault(Code.FILE, f"{spec} holds {tensor.dtype}, not {dtype}", help=way_out)
    if len(tensor.stored) != count:
        found = f"{len(tensor.stored)} elements of {dtype} ({tensor.stored.nbytes} bytes)"
        raise Fault(Code.FILE, f"{spec} holds {found}, not {count}", help="change the buffer's size, or the file")
    if tensor.missing is not None:
        found = "; ".join(tensor.problems)
        gaps = Fault(Code.FILE, f"{spec} has no value for {int(tensor.missing.sum())} elements", found=found)
        return Contents(tensor.stored, tensor, gaps)
    return Contents(tensor.stored, tensor)


def loader(base: Path) -> Loader:
    """For the `file()` of a trace in this folder."""
    loaded: dict[tuple[str, DType, int], Contents] = {}

    def load(spec: str, dtype: DType, count: int) -> Contents:
        if (spec, dtype, count) not in loaded:
            loaded[spec, dtype, count] = file_contents(spec, dtype, count, base)
        return loaded[spec, dtype, count]

    return load


def array_from(value: Any, name: str) -> Array:
    try:
        return np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:  # as for rows of unlike lengths, or a tensor on a device
        way_out = "pass a NumPy array, such as `tensor.detach().cpu().numpy()`"
        raise Fault(Code.FILE, f"{name} cannot be read as an array", found=str(error), help=way_out) from None


def contents_of(value: Any, name: str, dtype: DType, count: int) -> Contents:
    """An array, a list, bytes or a file, which the caller gave for a buffer."""
    if isinstance(value, (str, os.PathLike)):
        return file_contents(os.fspath(value), dtype, count)
    is_bytes = isinstance(value, (bytes, bytearray, memoryview))
    array = np.frombuffer(value, np.uint8) if is_bytes else array_from(value, f"the data for `{name}`")
    if is_bytes and array.size == count * dtype.size:
        return Contents(array.view(dtype.storage))
    if is_bytes or array.size != count:
        found = f"{array.size} bytes" if is_bytes else f"{array.size} elements"
        raise Fault(Code.FILE, f"the data for `{name}` has {found}, but `{name}` is {count} elements of {dtype}")
    if isinstance(value, (list, tuple)) and array.dtype.kind in "biuf" and not dtype.packed:
        stored = encode(array.reshape(-1).astype(np.uint8) if array.dtype == bool else array.reshape(-1), dtype)
        if dtype.is_float or np.array_equal(stored, array.reshape(-1)):
            return Contents(stored)
        raise Fault(Code.RANGE, f"the data for `{name}` does not fit {dtype}")
    given = dtype_of_numpy(array.dtype)
    if given is not dtype and not holds_codes(given, dtype):
        wanted = to_numpy(np.zeros(0, dtype.storage), dtype).dtype
        raise Fault(Code.FILE, f"the data for `{name}` is {array.dtype}, not {dtype}", help=f"convert it to {wanted}")
    return Contents(from_numpy(array, dtype))


def save(path: Path, stored: Array, dtype: DType) -> None:
    """As NumPy's format if the name ends in .npy, where types that it lacks are unsigned codes; else raw."""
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
    """With its .npy files beside it. None is replaced until all are whole, and the trace comes last."""
    with Drafts() as drafts:
        for name, (stored, dtype) in data.items():
            with drafts.of(path.with_name(name)) as stream:
                _write_tensor(stream, stored, dtype, as_npy=True)
        with drafts.of(path) as stream:
            stream.write(text.encode())
