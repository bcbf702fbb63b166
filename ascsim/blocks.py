"""`--only-blocks`: which blocks of each launch to run. `interpreter.checks.left_out` deals with what follows."""

from __future__ import annotations

import operator
import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from asc_isa.faults import Code, Fault
from assembler.program import Program

Blocks = str | int | Iterable[int | str]  # "0,3,last", 0, or [0, 3, "last"]
_LAST = "last"


class BlockChoice(NamedTuple):
    numbers: frozenset[int]
    has_last: bool

    @staticmethod
    def of(given: Blocks | BlockChoice | None) -> BlockChoice | None:
        """None is all blocks. Raises `ValueError` for anything but the numbers of blocks, and `last`."""
        if given is None or isinstance(given, BlockChoice):
            return given
        items = given.split(",") if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
        words = {each.strip().lower() if isinstance(each, str) else str(operator.index(each)) for each in items}
        if not words or not all(re.fullmatch(f"[0-9]{{1,9}}|{_LAST}", word) for word in words):
            raise ValueError(f"{given!r} does not name blocks: give numbers from 0, or `last`, as in 0,3,last")
        return BlockChoice(frozenset(map(int, words - {_LAST})), _LAST in words)

    def among(self, blocks: Sequence[int]) -> Collection[int]:
        """Returns those of a launch's sorted blocks that run. One that has none of the chosen runs whole."""
        last = (blocks[-1],) if blocks and self.has_last else ()
        return {block for block in (*self.numbers, *last) if block in blocks} or blocks


def keep_only(program: Program, choice: BlockChoice) -> None:
    """Takes the other blocks' cores out of the program. Raises a `Fault` for a block that no launch has."""
    present = {0}.union(core.position.block_idx for launch in program.launches for core in launch.cores.values())
    if absent := choice.numbers - present:
        way_out = f"the highest is {max(present)}; `last` names that of each launch"
        raise Fault(Code.RANGE, f"no launch has a block {min(absent)}", help=way_out)
    for launch in program.launches:
        blocks = sorted({core.position.block_idx for core in launch.cores.values()})
        kept = set(choice.among(blocks))
        cores = {key: core for key, core in launch.cores.items() if core.position.block_idx in kept}
        if len(cores) < len(launch.cores):
            launch.partial_of = launch.partial_of or len(blocks)
            launch.cores = cores
