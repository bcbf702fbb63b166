"""The tokens of a preprocessed source, as far as they are the user's own."""

from __future__ import annotations

import re
from collections.abc import Iterator

_MARKER = re.compile(r'^# \d+ "((?:[^"\\\n]|\\.)*)"([ \d]*)$', re.MULTILINE)
_TOKEN = re.compile(
    r"""(?P<gap>(?:^[ \t]*\#.*|[^\S\n]|\n)*)
        (?P<word>(?:u8|[uUL])?R"(?P<fence>[^(\s]*)\((?s:.*?)\)(?P=fence)"
        | (?:u8|[uUL])?(?:"(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*')
        | \.?\d(?:[eEpP][+-]|'\w|[\w.])* | \w+ | <<< | << | :: | -> | && | [<=!]= | \.\.\. | \S | \Z)""",
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Tokens:
    """`words` stay as they were read, and `out` takes the edits. No edit adds or removes a line."""

    def __init__(self, preprocessed: str, own_headers: str, unit: int) -> None:
        self.unit = unit  # tells this source from the others
        self.words: list[str] = []
        self.files: dict[str, None] = {}  # the user's
        self._gaps: list[str] = []  # before each word: blanks, directives, and whole system headers
        gap: list[str] = []
        pieces = _MARKER.split(preprocessed)
        markers = _MARKER.finditer(preprocessed)
        for file, flags, text, marker in zip(pieces[1::3], pieces[2::3], pieces[3::3], markers):
            gap.append(marker[0])
            if "3" in flags or file.startswith((own_headers, "<")):
                gap.append(text)
                continue
            self.files[re.sub(r"\\(.)", r"\1", file)] = None
            for token in _TOKEN.finditer(text):
                gap.append(token["gap"])
                if token["word"]:
                    self._gaps.append("".join(gap))
                    self.words.append(token["word"])
                    gap = []
        self._tail = "".join(gap)
        self.out = list(self.words)
        self.closing: dict[int, int] = {}
        self.enclosing: list[str] = []  # the innermost open bracket at each word
        self._match_brackets()

    def _match_brackets(self) -> None:
        stack: list[int] = []
        for at, word in enumerate(self.words):
            if stack and word == _CLOSERS[self.words[stack[-1]]]:
                self.closing[stack.pop()] = at
            self.enclosing.append(self.words[stack[-1]] if stack else "")
            if word in _CLOSERS:
                stack.append(at)
        self.closing.update(dict.fromkeys(stack, len(self.words) - 1))  # the compiler will complain

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def where(self, *wanted: str) -> list[int]:
        return [at for at, word in enumerate(self.words) if word in wanted]

    def erase(self, first: int, last: int) -> None:
        self.out[first : last + 1] = [" " * len(word) for word in self.words[first : last + 1]]

    def closing_angle(self, at: int) -> int | None:
        """The end of the template arguments that open at `at`, if that is what they look like."""
        depth = 0
        while at < len(self.words) and self[at] not in (";", ")", "]", "}", "{"):
            depth += (self[at] == "<") - (self[at] == ">")
            if not depth:
                return at
            at = self.closing.get(at, at) + 1
        return None

    def items(self, at: int) -> Iterator[tuple[int, int]]:
        """The first word and the end of each item of the list that starts at `at` and ends at a `;` or a bracket."""
        first = at
        while at < len(self.words) and self[at] not in (";", ")", "]", "}"):
            if self[at] == ",":
                yield first, at
                first = at + 1
            elif self[at] == "<" and self[at - 1].isidentifier():
                at = self.closing_angle(at) or at
            at = self.closing.get(at, at) + 1
        if at > first:
            yield first, min(at, len(self.words) - 1)

    def text(self) -> str:
        return "".join(gap + word for gap, word in zip(self._gaps, self.out)) + self._tail
