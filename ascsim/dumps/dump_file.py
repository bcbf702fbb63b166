"""An open dump file: its bytes, what has been found in it so far, and the memory that it may still ask for."""

from __future__ import annotations

import mmap
import os
import stat
from collections import Counter
from dataclasses import replace
from math import prod
from pathlib import Path

import numpy as np

from ascsim.dumps.model import Dump, DumpError, Tensor
from assembler.support.limits import IN_FORCE
from assembler.support.progress import report_progress

RAW_SELECTOR = "format=raw"
MAX_RANK = 32
# Smaller files are read, so that they hold no descriptor and may be rewritten.
_MAP_FROM = 1 << 20
# More than a printed value and a record take in memory: the budget also bounds the time.
CELL_COST = 256
_RECORD_COST = 8192


class DumpFile:
    """A format's reader takes the bytes from it, adds tensors and problems to it, and calls `finish`."""

    def __init__(self, path: Path, data: bytes | mmap.mmap) -> None:
        self.path = path
        self.data = data
        self.bytes = np.frombuffer(data, np.uint8)
        self.tensors: list[Tensor] = []
        self.problems: list[str] = []
        self.allowance = IN_FORCE.get().memory // 2  # a comparison holds two dumps
        self._budget = self.allowance + len(data)

    @classmethod
    def open(cls, path: Path) -> DumpFile:
        try:
            # Opening a pipe would wait for ever, so look first.
            if not stat.S_ISREG(path.stat().st_mode):
                raise DumpError(f"{path}: it is not a regular file. Name a dump that was saved to a file.")
            with path.open("rb") as stream:
                size = os.fstat(stream.fileno()).st_size
                if size < _MAP_FROM:
                    return cls(path, stream.read(size))
                return cls(path, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise DumpError(f"{path}: cannot read it: {reason}. Check the path and its permissions.") from None

    def error(self, cause: str, way_out: str) -> DumpError:
        return DumpError(f"{self.path}: {cause}. {way_out}.")

    def damaged(self, cause: str, way_out: str = "Save or copy it again") -> DumpError:
        """Returns an error that also offers reading the file as raw bytes, in case its format was misjudged."""
        return self.error(cause, f"{way_out}; or, if it is bare elements, write {self.path.name}:{RAW_SELECTOR}")

    def afford(self, size: int) -> bool:
        """Takes `size` bytes from the budget, if it has them."""
        report_progress("reading a dump")
        if size > self._budget:
            return False
        self._budget -= size
        return True

    def spend(self, size: int, what: str) -> None:
        if not self.afford(size):
            raise self.error(
                f"{what} would take it past the limit of {self.allowance >> 20:,} MiB of memory for one dump",
                "Raise --max-memory, keep only the part that you need, or save it as a plain .npy or .bin",
            )

    def add(self, tensor: Tensor) -> None:
        self.spend(_RECORD_COST, "the number of its tensors")
        self.tensors.append(tensor)

    def note(self, problem: str) -> None:
        self.spend(_RECORD_COST, "the number of its damaged records")
        self.problems.append(problem)

    def row_major(self, array: np.ndarray, what: str) -> np.ndarray:
        """`array` flat and little-endian, which is a copy only if it has to be."""
        little = array.dtype.newbyteorder("<")
        if not array.flags.c_contiguous or array.dtype != little:
            self.spend(array.nbytes, f"reordering {what}")
            array = array.astype(little, order="C")
        return array.reshape(-1)

    def padded(self, tensor: Tensor, count: int) -> Tensor:
        """Pads `tensor` with missing cells up to `count`, if the budget allows. Drops a shape that it does not fill."""
        size = tensor.size or 0
        if count > size and self.afford((count - size) * 64):

            def pad(array: np.ndarray, filler: int = 0) -> np.ndarray:
                return np.concatenate([array, np.full(count - size, filler, array.dtype)])

            tensor = replace(
                tensor,
                stored=pad(tensor.stored) if tensor.dtype else tensor.stored,
                printed=None if tensor.printed is None else pad(tensor.printed),
                missing=pad(np.zeros(size, bool) if tensor.missing is None else tensor.missing, True),
            )
        return tensor if tensor.shape is None or prod(tensor.shape) == tensor.size else replace(tensor, shape=None)

    def finish(self, format_name: str) -> Dump:
        if not self.tensors:
            detail = "".join(f"; {problem}" for problem in self.problems[:3])
            raise self.damaged(f"it reads as {format_name}, but holds no tensor{detail}", "Check that it is the dump")
        seen: Counter[object] = Counter()
        tensors = []
        for index, tensor in enumerate(sorted(self.tensors, key=lambda tensor: tensor.line or 0)):
            key = (tensor.name, tensor.core, tensor.desc)
            tensors.append(replace(tensor, path=self.path, index=index, occurrence=tensor.occurrence + seen[key]))
            seen[key] += 1
        return Dump(self.path, format_name, tuple(tensors), tuple(self.problems))


def is_shape(value: object) -> bool:
    """Whether NumPy could make an array of this shape, were there the memory."""
    return (
        isinstance(value, (list, tuple))
        and len(value) <= MAX_RANK
        and all(type(length) is int and 0 <= length < 1 << 56 for length in value)
        and prod(length or 1 for length in value) < 1 << 56
    )
