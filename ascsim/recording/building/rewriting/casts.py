"""Sends the operand of a cast between an on-chip pointer and an integer through a class that translates it."""

from __future__ import annotations

from ascsim.recording.building.rewriting.types import Types
from ascsim.recording.building.tokens import BEFORE_EXPRESSIONS, Tokens

_CASTS = ("reinterpret_cast", "static_cast")


def rewrite_casts(tokens: Tokens, types: Types, on_device: set[int]) -> None:
    def translator(first: int, end: int) -> str | None:
        facts = types.facts(first, end)
        if facts.is_wide_integer and first in on_device:
            return f"::ascsim::Integer<{' '.join(tokens.words[first:end])}>"
        if facts.space and facts.pointers == 1 and tokens[end - 1] not in ("&", "]"):
            return f"::ascsim::Address<::ascsim::spaces::{facts.space.name}>"
        return None

    for at, word in enumerate(tokens.words):
        if word == "(":
            before, end = tokens[at - 1], tokens.closing[at]
            follows_name = before.isidentifier() and before not in BEFORE_EXPRESSIONS and not before.startswith("__")
            has_operand = tokens[end + 1][:1].isalnum() or tokens[end + 1][:1] in ("_", "(", "&", "*", ":")
            if has_operand and not follows_name and (through := translator(at + 1, end)):
                tokens.out[end] += f"({through})"
        elif word in _CASTS:
            end = tokens.closing_angle(at + 1) or at
            if tokens[end + 1] == "(" and (through := translator(at + 2, end)):
                tokens.out[at] = "static_cast"
                _wrap(tokens, end + 1, through)
        elif at in on_device and tokens[at + 1] == "(" and _is_functional_cast(tokens, at):
            first = at - 2 if tokens[at - 1] == "::" and tokens[at - 2] == "std" else at
            if through := translator(first, at + 1):
                _wrap(tokens, at + 1, through)


def _is_functional_cast(tokens: Tokens, at: int) -> bool:
    """As `uint64_t(p)` is, and not a function's type or a declaration."""
    before, after = tokens[at - 1], tokens[tokens.closing[at + 1] + 1]
    is_member = before in (".", "->") or (before == "::" and tokens[at - 2] != "std")
    is_declared = before in ("operator", "<", "new", ";", "{", "}") or after in ("(", "[")
    return bool(tokens.bracketed(at + 1)) and not is_member and not is_declared


def _wrap(tokens: Tokens, bracket: int, through: str) -> None:
    tokens.out[bracket] = f"(({through})("
    tokens.out[tokens.closing[bracket]] = ")" + tokens.out[tokens.closing[bracket]]
