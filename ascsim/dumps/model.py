"""What every reader gives: a dump, and the tensors in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path

import numpy as np

from asc_isa.dtypes import F16, F32, I8, I64, DType
from asc_isa.numerics import decode, encode
from ascsim.dumps.precision import Precision


class DumpError(Exception):
    """A dump cannot be read. The message names the file, the cause and a way out."""


def shown(text: object, width: int = 80) -> str:
    """Text from a file, made fit for a message: short, and with no terminal escapes."""
    text = str(text)
    visible = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text[:width])
    return visible + "..." if len(text) > width else visible


@dataclass(frozen=True, eq=False)
class Tensor:
    """One array of a dump. Its arrays are flat, row-major, and not to be written to."""

    # Elements as `dtype.storage`; bytes while the type is unknown. For text: the nearest elements to what was printed,
    # and nothing while the type is unknown.
    stored: np.ndarray
    dtype: DType | None = None
    shape: tuple[int, ...] | None = None  # if there is one, its product is `size`
    element_size: int | None = None  # in bytes, where the file states that but no type

    path: Path = Path()
    index: int = 0  # its place in the file
    name: str | None = None
    desc: int | None = None
    core_kind: str | None = None  # "aiv" or "aic"
    block: int | None = None  # the logical block
    physical_core: int | None = None
    occurrence: int = 0  # how many earlier records have the same core and desc
    position: str | None = None  # "UB", "GM", ...
    address: int | None = None
    layout: str | None = None  # as CANN names it, such as "FRACTAL_NZ"
    is_from_tprint: bool = False
    valid_shape: tuple[int, ...] | None = None  # the valid region of a printed tile
    line: int | None = None  # where it starts in a text file
    offset: int | None = None  # where it starts in a binary file

    printed: np.ndarray | None = None  # the numbers in a text dump: float64, or int64 or uint64 for integers
    precision: Precision | None = None  # None if nothing was rounded
    missing: np.ndarray | None = None  # true for cells with no value, which hold 0; None if there are none
    cut_off: int | None = None  # the record breaks off after this many cells; any later ones are `missing`
    problems: tuple[str, ...] = ()

    @property
    def core(self) -> str | None:
        """The kind and logical block, as in `aiv0`, or `block0` if the file does not state the kind."""
        return None if self.block is None else f"{self.core_kind or 'block'}{self.block}"

    @property
    def size(self) -> int | None:
        """The number of values, missing ones included. None for raw bytes."""
        if self.printed is not None:
            return self.printed.size
        if self.dtype is not None:
            return self.stored.size * (2 if self.dtype.packed else 1)
        return self.stored.size // self.element_size if self.element_size else None

    @property
    def selector(self) -> str:
        """What picks this tensor in `FILE:SELECTOR`."""
        if self.name is not None:
            return self.name
        if self.desc is None:
            return str(self.index)
        core = f",core={self.core}" if self.core else ""
        return f"desc={self.desc}{core},occurrence={self.occurrence}"

    def values(self) -> np.ndarray:
        """The numbers as the file carries them: for text, as printed."""
        if self.printed is not None:
            return self.printed
        if self.dtype is None:
            raise self._error("it does not state its element type. Give one, as in --dtype float16")
        return decode(self.stored, self.dtype)

    def listed(self, limit: int | None = None) -> list[int | float | None]:
        """The first `limit` values, up to where the record breaks off, with None for a missing one."""
        stop = min((n for n in (limit, self.cut_off) if n is not None), default=None)
        values = replace(self, stored=self.stored[:stop]).values()[:stop]
        listed = (values.astype(np.uint8) if values.dtype == bool else values).tolist()
        if self.missing is None:
            return listed
        return [None if gap else value for value, gap in zip(listed, self.missing[:stop])]

    def typed(self, dtype: DType | None, shape: Sequence[int] | None = None) -> Tensor:
        """This tensor with a type, if it has none, and with `shape`, if one is given. Copies nothing binary."""
        tensor = self
        if self.dtype is None and dtype is not None:
            stored = self._view(dtype) if self.printed is None else self._encode(self.printed, dtype)
            tensor = replace(self, dtype=dtype, stored=stored)
        if shape is None:
            return tensor
        if tensor.size is None:
            raise self._error("a shape needs an element type. Give one, as in --dtype float16")
        if prod(shape) != tensor.size or min(shape, default=0) < 0:
            cause = f"it has {tensor.size} elements, but shape {list(shape)} needs {prod(shape)}"
            way_out = self.fits(prod(shape)) if self.size is None else "Give a shape with that many"
            raise self._error(f"{cause}. {way_out}")
        return replace(tensor, shape=tuple(shape))

    def fits(self, count: int | None = None) -> str:
        """A sentence on what these bytes would fit, for when they are not the `count` elements that were wanted."""
        size = self.stored.nbytes
        whole = [dtype for dtype in (I8, F16, F32, I64) if size % dtype.size == 0]
        whole = [dtype for dtype in whole if size // dtype.size == count] or whole
        options = [f"{size // dtype.size} elements of a {dtype.size}-byte type such as {dtype}" for dtype in whole]
        return f"Its {size} bytes would fit {', or '.join(options)}"

    def _view(self, dtype: DType) -> np.ndarray:
        if self.element_size is not None and self.element_size * 8 != dtype.bits:
            bits = self.element_size * 8
            raise self._error(f"its elements have {bits} bits, but {dtype} has {dtype.bits}. Give a {bits}-bit type")
        if self.stored.size % dtype.size:
            raise self._error(f"it is not a whole number of {dtype} elements. {self.fits()}")
        return self.stored.view(dtype.storage)

    def _encode(self, printed: np.ndarray, dtype: DType) -> np.ndarray:
        if dtype.packed:
            raise self._error(f"no tool prints {dtype} as text. Give the type that it was printed as")
        if dtype.is_float:
            return encode(printed.astype(np.float64), dtype)
        for value in printed.tolist():
            if not (dtype.low <= value <= dtype.high and value == int(value)):
                raise self._error(f"it holds {value}, which is not a {dtype}. Give the type that it was printed as")
        return printed.astype(dtype.storage)

    def _error(self, message: str) -> DumpError:
        where = f", line {self.line}" if self.line else f":{shown(self.name)}" if self.name else ""
        return DumpError(f"{self.path}{where}: {message}.")


@dataclass(frozen=True, eq=False)
class Dump:
    path: Path
    format: str
    tensors: tuple[Tensor, ...]  # in file order, and at least one
    file_problems: tuple[str, ...] = ()  # those that belong to no one tensor

    @property
    def problems(self) -> tuple[str, ...]:
        """Whatever is cut off, overflowed, ambiguous or not read, each with its place in the file."""
        return (*self.file_problems, *(problem for tensor in self.tensors for problem in tensor.problems))
