"""Wraps the uses of an `extern __ubuf__ T a[];` that stands outside functions: see include/ascsim/arrays.h.

Its address depends on the launch and on the kernel's other arrays, so each use has to ask for it.
"""

from __future__ import annotations

from collections.abc import Iterable

from ascsim.recording.building.rewriting.constants import start_of_path
from ascsim.recording.building.tokens import BEFORE_EXPRESSIONS, Tokens


def wrap_uses(tokens: Tokens, names: Iterable[str], on_device: set[int]) -> None:
    for at in on_device.intersection(tokens.where(*names)):
        first = start_of_path(tokens, at)
        is_member = not {".", "->"}.isdisjoint(tokens.words[first - 1 : at])
        if not (is_member or tokens[at + 1] in ("(", "<", "::") or _is_declared(tokens, first, at)):
            first -= tokens[first - 1] == "::"
            tokens.out[first] = f' ::ascsim::in_dynamic_ub("{tokens[at]}", {tokens.out[first]}'
            tokens.out[at] += ")"


def _is_declared(tokens: Tokens, first: int, last: int) -> bool:
    """Returns whether a type stands before this name, which then is that of something else."""
    before = first - 1
    if tokens[last + 1] != "[":  # else these may be operators, as in `2 * a[0]`
        while tokens[before] in ("*", "&", "&&"):
            before -= 1
    if tokens[before] == ">":
        openings = (at for at in range(tokens.statement_start(before), before) if tokens[at] == "<")
        return any(tokens.closing_angle(at) == before for at in openings)
    return tokens[before].isidentifier() and tokens[before] not in (*BEFORE_EXPRESSIONS, "sizeof")
