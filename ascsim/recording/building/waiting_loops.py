"""Finds the loops in which a core may wait for another: see interpreter/checks/polled_flags.py."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from ascsim.recording.building.rewriting.functions import device_functions, positions_inside
from ascsim.recording.building.tokens import Tokens
from assembler.support.source import Origin

LoopLines = tuple[str, int, int]  # a file, and the first and the last line


class WaitingLoops:
    """They are the `while`, `do` and `for (;;)` loops of device code that count nothing."""

    def __init__(self, find: Callable[[], Iterable[LoopLines]]) -> None:
        """`find` is called once, and only if a line is asked about."""
        self._find = find

    def hold(self, origin: Origin) -> bool:
        """Returns whether this line, or one of its callers, is in such a loop."""
        frames = [(origin.file, origin.line), *origin.callers]
        return any(file == within and line in lines for file, line in frames for within, lines in self._lines)

    @cached_property
    def _lines(self) -> set[tuple[str, range]]:
        return {(os.path.normpath(file), range(first, last + 1)) for file, first, last in self._find()}


def find_waiting_loops(sources: Sequence[Tokens]) -> list[LoopLines]:
    places = [map(source.origin, loop) for source in sources for loop in _waiting_loops(source)]
    return [(file, first, last) for (file, first), (_, last) in places]


def _waiting_loops(source: Tokens) -> Iterator[tuple[int, int]]:
    """Yields the first and the last word of each."""
    on_device = positions_inside(source, device_functions(source))
    bodies_of_do = {_statement_end(source, at + 1) + 1: at for at in source.where("do")}
    for at in on_device.intersection(source.where("while", "for")):
        condition, end = source.bracketed(at + 1), source.closing.get(at + 1, at)
        if condition in (["0"], ["false"]) or (source[at] == "for" and condition != [";", ";"]):
            continue
        first, last = (bodies_of_do[at], end) if at in bodies_of_do else (at, _statement_end(source, end + 1))
        if not _counts(source, first, last, condition):
            yield _with_first_load(source, first, last, condition), last


def _with_first_load(source: Tokens, first: int, last: int, condition: list[str]) -> int:
    """Returns where a loop starts if the statement before it is its first poll: `v = *p; while (!v) v = *p;`."""
    if source[first] != "while" or source[first - 1] != ";":
        return first
    start = source.statement_start(first - 1)
    equals = next((at for at in range(start, first) if source[at] == "="), None)
    if equals is None or source[equals - 1] not in condition:
        return first
    assignment = source.words[equals - 1 : first]
    is_repeated = any(source.words[at : at + len(assignment)] == assignment for at in range(first, last))
    return start if is_repeated else first


def _statement_end(source: Tokens, at: int) -> int:
    while source[at] not in ("{", ";", ""):
        at = source.closing.get(at, at) + 1
    return source.closing.get(at, at)


def _counts(source: Tokens, first: int, last: int, condition: list[str]) -> bool:
    """Returns whether the loop steps a variable that may end it: one of its condition, or without any, of an `if`."""
    tested = set(condition)
    if tested <= {"true", "1", ";"}:
        tested = {word for at in range(first, last) if source[at] == "if" for word in source.bracketed(at + 1)}
    return any(
        source[at] in tested and source[at].isidentifier() and _is_stepped(source, at) for at in range(first, last)
    )


def _is_stepped(source: Tokens, at: int) -> bool:
    """As in `i++`, `--i`, `i += n` and `i = i + n`."""
    before, after = source[at - 2] + source[at - 1], source[at + 1] + source[at + 2]
    return before in ("++", "--") or after in ("++", "--", "+=", "-=", "*=", "/=", "<<=", ">>", "=" + source[at])
