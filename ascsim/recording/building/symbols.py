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


def origins(program: Path, sites: Sequence[Sequence[int]], files: Iterable[str]) -> list[Origin | None]:
    """Returns, for each chain of return addresses, its frames in the user's files: inlined ones too, and not ours."""
    tool = shutil.which("addr2line") or shutil.which("llvm-addr2line")
    addresses = sorted({address for site in sites for address in site})
    if not (tool and addresses):
        return [None] * len(sites)
    names, real_path = {os.path.realpath(file): os.path.normpath(file) for file in files}, cache(os.path.realpath)
    asked = "".join(f"{address - 1:#x}\n" for address in addresses)
    answers = re.split(
        r"^0x[0-9a-f]+$", output_of([tool, "-a", "-i", "-e", str(program)], asked)[1], flags=re.MULTILINE
    )
    known = {
        address: [(real_path(file), int(line)) for file, line in _FRAME.findall(answer)]
        for address, answer in zip(addresses, answers[1:])
    }
    return [_origin([frame for address in site for frame in known.get(address, ())], names) for site in sites]


def _origin(frames: list[tuple[str, int]], names: dict[str, str]) -> Origin | None:
    stack = [SourceLine(names[file], line) for file, line in frames if file in names]
    ours = takewhile(lambda file: file not in names, (file for file, _ in frames))
    # The `Reg` namespace takes pointers, as the C API does.
    is_on_tensors = any(Path(file).is_relative_to(CPP_API) and Path(file).parent.name != "reg" for file in ours)
    return Origin.of_stack(stack, is_raw=not is_on_tensors) if stack else None
