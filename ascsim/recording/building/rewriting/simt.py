"""Empties SIMT functions, so that an operator builds and runs wherever it does not call them: see ascsim/simt.h."""

from __future__ import annotations

from ascsim.recording.building.rewriting.functions import device_functions
from ascsim.recording.building.tokens import Tokens

_MARKS = ("__simt_vf__", "__simt_callee__")


def empty_simt_functions(tokens: Tokens) -> bool:
    """Returns whether the source has any."""
    marks = tokens.where(*_MARKS)
    for function in device_functions(tokens, _MARKS):
        if "constexpr" not in function.head:
            tokens.erase(function.body + 1, tokens.closing[function.body] - 1)
            tokens.out[function.body] += "::ascsim::refuse_simt();"
    for at in marks:
        tokens.erase(at, at)
    return bool(marks)
