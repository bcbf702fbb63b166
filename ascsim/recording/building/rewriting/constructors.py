"""Initialises the members that a `constexpr` constructor only assigns, which g++ does not allow before C++20."""

from __future__ import annotations

from collections.abc import Iterator

from ascsim.recording.building.rewriting.types import is_class_head
from ascsim.recording.building.tokens import Tokens

_NO_DATA = {"static", "using", "typedef", "friend", "template", "enum", "struct", "class", "union", "(", "&"}


def initialise_members(tokens: Tokens) -> None:
    for at in tokens.where("constexpr"):
        brace, name = tokens.enclosing[at], at + 1
        while tokens[name] in ("explicit", "inline", "__aicore__"):
            name += 1
        if tokens[brace] != "{" or tokens[name + 1] != "(":
            continue
        head = tokens.words[tokens.statement_start(brace) : brace]
        if tokens[name] in head and is_class_head(head) and "union" not in head:
            _complete(tokens, name, list(_bare_members(tokens, brace)))


def _bare_members(tokens: Tokens, brace: int) -> Iterator[str]:
    """Yields the data members of a class that have no initialiser of their own."""
    for end in range(brace, tokens.closing[brace]):
        if tokens[end] == ";" and tokens.enclosing[end] == brace:
            first = tokens.statement_start(end)
            while tokens[first + 1] == ":":  # `public:`
                first += 2
            if end - first < 2 or _NO_DATA & set(tokens.words[first:end]):
                continue
            for start, stop in tokens.items(first):
                ends = (at for at in range(start, stop) if tokens[at] in ("[", ":") and tokens.enclosing[at] == brace)
                name = tokens[next(ends, stop) - 1]
                if name.isidentifier() and "=" not in tokens.words[start:stop]:
                    yield name


def _complete(tokens: Tokens, name: int, members: list[str]) -> None:
    at = tokens.closing[name + 1] + 1
    at += tokens[at] == "noexcept"
    listed = set()
    if tokens[at] == ":":
        end = at
        while tokens[end] and not (tokens[end] == "{" and tokens[end - 1] in (")", "}", "...")):
            listed.add(tokens[end])
            end = tokens.closing.get(end, end) + 1
    elif tokens[at] != "{":
        return
    missing = ", ".join(f"{member}()" for member in members if member not in listed)
    if missing and tokens[name] not in listed:  # or it delegates
        tokens.out[at] = f": {missing}, " if listed else f": {missing} {tokens.out[at]}"
