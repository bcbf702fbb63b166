"""Gives the constant tables that a source declares in global memory a place there: see include/ascsim/arrays.h."""

from __future__ import annotations

from collections.abc import Iterator

from ascsim.recording.building.tokens import Tokens

_SELECTORS = (".", "->", "::")


def place_constant_tables(tokens: Tokens, on_device: set[int]) -> None:
    """Wraps each use that takes a table's address. An element by itself stays a constant of the language."""
    declared = set(_declarations(tokens))
    for at in tokens.where(*(tokens[name] for name in declared)):
        first = start_of_path(tokens, at)
        is_element = tokens[at + 1] == "[" and tokens[first - 1] != "&"
        if at in declared or at not in on_device or is_element or tokens[first - 1] in _SELECTORS:
            continue
        if _is_operand(tokens, first, at):
            tokens.out[first] = f' ::ascsim::in_global_memory("{tokens[at]}", {tokens.out[first]}'
            tokens.out[at] += ")"


def _declarations(tokens: Tokens) -> Iterator[int]:
    """Yields where the name stands in each `const __gm__ T name[N] = …`."""
    for mark in tokens.where("__gm__"):
        at = mark + 1
        while tokens[at].isidentifier() or tokens[at] == "::":
            at += 1
        if tokens[at] != "[" or tokens[tokens.enclosing[mark]] == "(":
            continue
        if {"const", "constexpr"} & set(tokens.words[tokens.statement_start(mark) : at]):
            yield at - 1


def start_of_path(tokens: Tokens, name: int) -> int:
    """Returns where `this->name` or `Tables<T>::name` begins."""
    while tokens[name - 1] in _SELECTORS:
        owner = name - 2
        if tokens[owner] == ">":
            opening = (at for at in range(tokens.statement_start(owner), owner) if tokens[at] == "<")
            owner = next((at - 1 for at in opening if tokens.closing_angle(at) == name - 2), owner)
        if not tokens[owner].isidentifier() or tokens[owner] == "return":
            break
        name = owner
    return name


def _is_operand(tokens: Tokens, first: int, last: int) -> bool:
    """Other things may have a table's name: this leaves out their declarations and calls."""
    before = tokens[first - 1]
    is_declared = (before.isidentifier() and before != "return") or before in (">", "*") or tokens[last + 1] == "="
    return not is_declared and tokens[last + 1] in (",", ")", ";", "+", "[")
