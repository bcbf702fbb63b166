"""The .txt that show_kernel_debug_data writes for each record of a binary dump."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from asc_isa.dtypes import BF16, F16, F32, DType, dtype_named
from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.model import DumpError, Tensor
from ascsim.dumps.text.brackets import Body, words_of
from ascsim.dumps.text.cells import MISSING, Cells, to_tensor
from ascsim.dumps.text.table import at_printed_precision

_NAME = re.compile(r"(?:asc_kernel_data_(ai[vc]|simt)|core)_([0-9]+)_index_([0-9]+)_loop_([0-9]+)")


def read(file: DumpFile, lines: list[str]) -> list[str]:
    """Adds the file's tensor to `file` and names its format, if the whole file is one."""
    name = _NAME.search(file.path.name)
    cells = _read_cells(file, [line.strip() for line in lines if line.strip()], named=name is not None)
    if cells is None:
        return []
    if MISSING in cells.texts:
        cells.problems.append(f"{cells.texts.count(MISSING)} of its {len(cells.texts)} cells were not dumped")
    rounded = at_printed_precision(to_tensor(file, cells, None, 1), cells.texts)
    tensor = replace(rounded, precision=None, path=file.path)
    if not name and rounded.precision and not _holds(tensor, F32):
        tensor = replace(tensor, precision=rounded.precision)  # the tool prints its floats in full: another wrote these
    if name:
        kind = name[1] and name[1].replace("simt", "aiv")
        core, desc, loop = map(int, name.groups()[1:])
        tensor = replace(tensor, core_kind=kind, physical_core=core, desc=desc, occurrence=loop)
    listed = _listed_dtype(file.path, tensor.desc)
    if listed and _holds(tensor, listed):
        tensor = tensor.typed(listed)
    elif listed:
        file.note(f"index_dtype.json says {listed}, but the values are not of that type")
    elif _is_surely_float32(tensor):
        tensor = tensor.typed(F32)
    file.add(tensor)
    return ["show-kernel-debug-data-txt"]


def _read_cells(file: DumpFile, lines: list[str], named: bool) -> Cells | None:
    rows = [words_of(file, line) for line in lines]
    if not lines or not all(rows) or not all(line.endswith(",") for line in lines[:-1]):
        return None
    if lines[0].startswith("["):
        body = Body(file, lines, 0)
        return body.cells(None, None) if body.end == len(lines) and not body.spaced else None
    cells = Cells([word for row in rows for word in row or ()])
    finished = lines[-1].endswith(",")
    # Every value is followed by a comma, which also tells a decimal comma or a table with gaps from this format.
    if sum(line.count(",") for line in lines) != len(cells.texts) - (not finished) or "..." in cells.texts:
        return None
    if any("[" in line or "]" in line for line in lines) or not (finished or named or len(lines) > 1):
        return None
    if not finished:
        cells.texts.pop()
        cells.mark_cut_off()
    return cells


def _listed_dtype(path: Path, desc: int | None) -> DType | None:
    """The type in the tool's index_dtype.json, which is up to two folders above."""
    if desc is None:
        return None
    for folder in path.absolute().parents[:3]:
        try:
            table = json.loads(DumpFile.open(folder / "index_dtype.json").data[: 1 << 20])
        except (DumpError, ValueError, RecursionError):
            continue
        return dtype_named(str(table.get(str(desc)))) if isinstance(table, dict) else None
    return None


def _holds(tensor: Tensor, dtype: DType) -> bool:
    try:
        typed = tensor.typed(dtype)
    except DumpError:
        return False
    return np.array_equal(replace(typed, printed=None).values(), tensor.values(), equal_nan=True)


def _is_surely_float32(tensor: Tensor) -> bool:
    """The tool prints three float types in full, so values that neither 16-bit type holds can only be the third."""
    if tensor.values().dtype != np.float64:
        return False
    return _holds(tensor, F32) and not _holds(tensor, F16) and not _holds(tensor, BF16)
