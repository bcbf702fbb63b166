"""Turns return addresses into the lines of the user's sources."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from ascsim.recording.building.processes import output_of
from assembler.support.source import Origin, SourceLine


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
    known = {}
    for address, answer in zip(addresses, answers[1:]):
        frames = re.findall(r"^(.*):([1-9]\d*)(?: \(.*\))?$", answer, re.MULTILINE)
        known[address] = [SourceLine(name, int(line)) for file, line in frames if (name := names.get(real_path(file)))]
    stacks = ([frame for address in site for frame in known.get(address, ())] for site in sites)
    return [Origin.of_stack(stack) if stack else None for stack in stacks]
