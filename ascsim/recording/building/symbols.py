"""Turns return addresses into the lines of the user's sources."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

from ascsim.recording.building.processes import output_of
from ascsim.recording.building.toolchain import CPP_API
from assembler.support.source import Origin, SourceLine

_FRAME = re.compile(r"^(.*):([1-9]\d*)(?: \(.*\))?$", re.MULTILINE)


class SourceLines:
    """Of one program. It remembers each address, since a program from `ascsim.compile` runs again and again."""

    def __init__(self, program: Path, files: Iterable[str]) -> None:
        """`files` are the user's."""
        self._program = program
        self._names = {os.path.realpath(file): os.path.normpath(file) for file in files}
        self._frames: dict[int, list[tuple[str, int]]] = {}

    def origins(self, sites: Sequence[Sequence[int]]) -> list[Origin | None]:
        """Returns, for each chain of return addresses, its frames in the user's files, inlined ones too."""
        self._look_up(sorted({address for site in sites for address in site} - self._frames.keys()))
        return [self._origin([frame for address in site for frame in self._frames.get(address, ())]) for site in sites]

    def _look_up(self, addresses: Sequence[int]) -> None:
        tool = shutil.which("addr2line") or shutil.which("llvm-addr2line")
        if not (tool and addresses):
            return
        asked, real_path = "".join(f"{address - 1:#x}\n" for address in addresses), cache(os.path.realpath)
        output = output_of([tool, "-a", "-i", "-e", str(self._program)], asked)[1]
        for address, answer in zip(addresses, re.split(r"^0x[0-9a-f]+$", output, flags=re.MULTILINE)[1:]):
            self._frames[address] = [(real_path(file), int(line)) for file, line in _FRAME.findall(answer)]

    def _origin(self, frames: list[tuple[str, int]]) -> Origin | None:
        stack = [SourceLine(self._names[file], line) for file, line in frames if file in self._names]
        ours = takewhile(lambda file: file not in self._names, (file for file, _ in frames))
        return Origin.of_stack(stack, is_raw=not any(map(_takes_tensors, ours))) if stack else None


@cache
def _takes_tensors(header: str) -> bool:
    """The `Reg` namespace takes pointers, as the C API does."""
    return Path(header).is_relative_to(CPP_API) and Path(header).parent.name != "reg"
