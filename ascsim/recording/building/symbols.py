"""Turns return addresses into the lines of the user's sources."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Collection, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ascsim.recording.building.processes import output_of
from ascsim.recording.building.toolchain import CPP_API
from assembler.support.source import Origin, SourceLine

_FRAME = re.compile(r"^(.*):([1-9]\d*)(?: \(.*\))?$", re.MULTILINE)


class Module(NamedTuple):
    """A program, or a shared library that it has loaded."""

    path: Path
    files: Collection[str]  # the user's
    unsynchronised: Collection[str] = ()  # those of them that are part of a source with `--cce-auto-sync=off`
    base: int = 0  # what the loader has added to its addresses
    addresses: range = range(1 << 64)


class _Frame(NamedTuple):
    file: str
    line: int
    is_users: bool
    has_auto_sync: bool


class SourceLines:
    """Of one program. It remembers each address, since a program from `ascsim.compile` runs again and again."""

    def __init__(self, modules: Sequence[Module]) -> None:
        self._modules = modules
        self._frames: dict[int, list[_Frame]] = {}

    def origins(self, sites: Sequence[Sequence[int]]) -> list[Origin | None]:
        """Returns, for each chain of return addresses, its frames in the user's files, inlined ones too."""
        new = sorted({address for site in sites for address in site} - self._frames.keys())
        for module in self._modules:
            self._look_up(module, [address for address in new if address in module.addresses])
        return [_origin([frame for address in site for frame in self._frames.get(address, ())]) for site in sites]

    def _look_up(self, module: Module, addresses: Sequence[int]) -> None:
        tool = shutil.which("addr2line") or shutil.which("llvm-addr2line")
        if not (tool and addresses):
            return
        real_path = cache(os.path.realpath)
        names = {real_path(file): os.path.normpath(file) for file in module.files}
        unsynchronised = set(map(real_path, module.unsynchronised))
        asked = "".join(f"{address - module.base - 1:#x}\n" for address in addresses)
        output = output_of([tool, "-a", "-i", "-e", str(module.path)], asked)[1]
        for address, answer in zip(addresses, re.split(r"^0x[0-9a-f]+$", output, flags=re.MULTILINE)[1:]):
            found = [(real_path(file), int(line)) for file, line in _FRAME.findall(answer)]
            self._frames[address] = [
                _Frame(names.get(file, file), line, file in names, file not in unsynchronised) for file, line in found
            ]


def _origin(frames: list[_Frame]) -> Origin | None:
    users = [frame for frame in frames if frame.is_users]
    if not users:
        return None
    ours = list(takewhile(lambda frame: not frame.is_users, frames))
    is_ordered = any(_takes_tensors(frame.file) for frame in ours) and any(frame.has_auto_sync for frame in users)
    origin = Origin.of_stack([SourceLine(frame.file, frame.line) for frame in users], is_raw=not is_ordered)
    origin.is_uncached = any(frame.file.endswith("ascsim/uncached.h") for frame in ours)
    return origin


@cache
def _takes_tensors(header: str) -> bool:
    """The `Reg` namespace takes pointers, as the C API does."""
    return Path(header).is_relative_to(CPP_API) and Path(header).parent.name != "reg"
