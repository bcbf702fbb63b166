"""A recorded trace that is still in memory."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from asc_isa.dtypes import DType
from asc_isa.numerics import Array
from ascsim.tensors import data_file_prefix, save_trace
from assembler.values.data import Contents

_CORE_RANGE = re.compile(r"^(\.core \w+ \d+)\.\.\d+$", re.MULTILINE)
_BEFORE_FILE_NAME = re.compile(r' = file\("(?=[\w.]+\.npy"\))')


class RecordedTrace(NamedTuple):
    text: str
    files: Mapping[str, tuple[Array, DType]]  # by their names, which lack the prefix that the trace's name gives them

    def load(self, name: str, dtype: DType, count: int) -> Contents:
        """Stands in for the data files when the text is assembled."""
        stored = self.files[name][0].view()
        stored.flags.writeable = False  # so that the replay changes a copy
        return Contents(stored)

    def for_first_cores(self) -> str:
        """Returns the text with each range of cores cut down to its first."""
        return _CORE_RANGE.sub(r"\1", self.text)

    def save(self, path: Path) -> None:
        prefix = f"{data_file_prefix(path)}."
        text = _BEFORE_FILE_NAME.sub(lambda before: before[0] + prefix, self.text)
        save_trace(path, text, {prefix + name: data for name, data in self.files.items()})
