"""Tells which types hold an on-chip address space, or are wide integers, through `using` and `typedef` too."""

from __future__ import annotations

import re
from typing import NamedTuple

from asc_isa.products import QUALIFIERS, Space
from ascsim.recording.building.tokens import Tokens

ON_CHIP = {word: space for space, word in QUALIFIERS.items() if space is not Space.GM}
_WIDE_INTEGER = re.compile(r"(std :: )?(u?int(32|64|ptr)_t|size_t|ptrdiff_t)|(unsigned )?long( long)?( int)?")


class TypeFacts(NamedTuple):
    space: Space | None = None
    pointers: int = 0  # how many `*` and `&`
    is_wide_integer: bool = False


class _Alias(NamedTuple):
    start: int
    end: int  # of the braces around it
    facts: TypeFacts


def is_class_head(head: list[str]) -> bool:
    """Returns whether the words before an opening brace begin a class."""
    depth, outside = 0, []
    for word in head:
        depth += (word in "<(") - (word in ">)")
        if not depth:
            outside.append(word)
    keyword = next((at for at, word in enumerate(outside) if word in ("struct", "class", "union")), None)
    return keyword is not None and "=" not in outside and (")" not in outside[-1:]) and "const" not in outside[-1:]


class Types:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._aliases: dict[str, list[_Alias]] = {}
        self._definitions: set[int] = set()
        for at in tokens.where("using", "typedef", "class", "typename"):
            if tokens[at] == "using" and tokens[at + 2] == "=":
                end = next(tokens.items(at + 3), (at, at))[1]
                self._define(at + 1, end, self.facts(at + 3, end))
            elif tokens[at] == "typedef":
                self._define_typedef(at)
            elif tokens[at - 1] in ("<", ",") and tokens[at + 2] in (",", ">", "=") and tokens[at + 1] in self._aliases:
                self._hide_in_template(at + 1)

    def _define(self, name: int, start: int, facts: TypeFacts) -> None:
        tokens = self._tokens
        self._definitions.add(name)
        head = next(tokens.heads_around(name), ["namespace"])
        end = len(tokens.words) if "namespace" in head else tokens.closing[tokens.enclosing[name]]
        self._aliases.setdefault(tokens[name], []).append(_Alias(start, end, facts))

    def _define_typedef(self, at: int) -> None:
        tokens, base = self._tokens, None
        for first, end in tokens.items(at + 1):
            name = next((each for each in range(first, end) if tokens[each] == "["), end) - 1
            if "(" in tokens.words[first:end] or "{" in tokens.words[first:end]:
                return
            facts = self.facts(first, name)
            base = base or self.facts(first, next((i for i in range(first, name) if tokens[i] in "*&"), name))
            self._define(
                name, end, facts if first == at + 1 else base._replace(pointers=base.pointers + facts.pointers)
            )

    def _hide_in_template(self, name: int) -> None:
        tokens, at = self._tokens, name
        while tokens[at] not in ("", ";", "{"):
            at += 1
        self._aliases[tokens[name]].append(_Alias(name, tokens.closing.get(at, at), TypeFacts()))

    def alias_at(self, at: int) -> TypeFacts | None:
        """Returns what this word stands for, if it names an alias."""
        aliases = self._aliases.get(self._tokens[at])
        if not aliases or at in self._definitions or self._tokens[at - 1] in (".", "->"):
            return None
        visible = [alias for alias in aliases if alias.start <= at <= alias.end]
        if visible and self._tokens[at - 1] != "::":
            return visible[-1].facts
        meanings = {alias.facts for alias in aliases if alias.start <= at}
        return meanings.pop() if len(meanings) == 1 and self._tokens[at - 1] == "::" else None

    def facts(self, first: int, end: int) -> TypeFacts:
        """Of the type that these words spell. Words that spell none have no facts."""
        tokens, pointers, is_integer, at = self._tokens, 0, False, first
        space: Space | None = None
        words = [word for word in tokens.words[first:end] if word != "const"] if end - first < 6 else []
        if _WIDE_INTEGER.fullmatch(" ".join(words)):
            return TypeFacts(is_wide_integer=True)
        while at < end:
            word = tokens[at]
            if word == "<" or (word == "(" and tokens[at - 1] == "decltype"):
                at = tokens.closing_angle(at) or end if word == "<" else tokens.closing[at]
            elif word == "[":
                at = tokens.closing[at]
            elif word in ("*", "&"):
                pointers += 1
            elif word in ON_CHIP:
                space = ON_CHIP[word]
            elif tokens[at + 1] != "::" and (alias := self.alias_at(at)):
                space, pointers, is_integer = alias.space or space, pointers + alias.pointers, alias.is_wide_integer
            elif not (word.isidentifier() or word == "::"):
                return TypeFacts()
            at += 1
        return TypeFacts(space, pointers, is_integer and not pointers)
