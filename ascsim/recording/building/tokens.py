"""The tokens of a preprocessed source, as far as they are the user's own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

_MARKER = re.compile(r'^# \d+ "((?:[^"\\\n]|\\.)*)"([ \d]*)$', re.MULTILINE)
_TOKEN = re.compile(
    r"""(?P<gap>(?:^[ \t]*\#.*|[^\S\n]|\n)*)
        (?P<word>(?:u8|[uUL])?R"(?P<fence>[^(\s]*)\((?s:.*?)\)(?P=fence)"
        | (?:u8|[uUL])?(?:"(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*')
        | \.?\d(?:[eEpP][+-]|'\w|[\w.])* | (?:[\w$]|\\[uU])+
        | <<< | << | :: | -> | && | [<=!]= | \.\.\. | \S | \Z)""",
    re.VERBOSE | re.MULTILINE,
)
_CHARACTER_NAME = re.compile(r"\\[uU]([0-9a-fA-F]{8}|[0-9a-fA-F]{4})")
_PRAGMA = re.compile(r"^#pragma ascsim (\w+)(.*)$", re.MULTILINE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
BEFORE_EXPRESSIONS = ("return", "else", "case", "do")  # keywords that an operand follows, and no declared name


def _as_written(word: str) -> str:
    """g++ spells a name's letters outside ASCII as escapes."""
    if "\\" not in word or word[-1] in "\"'":
        return word
    return _CHARACTER_NAME.sub(lambda escape: chr(int(escape[1], 16)), word)


class Tokens:
    """`words` stay as they were read, and `out` takes the edits. No edit adds or removes a line."""

    def __init__(self, preprocessed: str, own_headers: str, unit: int) -> None:
        self.unit = unit  # tells this source from the others
        self.words: list[str] = []
        self.files: dict[str, None] = {}  # the user's
        self.pragmas: dict[str, list[str]] = {}  # the words behind each `#pragma ascsim NAME` of our own headers
        for name, rest in _PRAGMA.findall(preprocessed):
            self.pragmas.setdefault(name, []).extend(rest.split())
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
                    self.words.append(_as_written(token["word"]))
                    gap = []
        self._tail = "".join(gap)
        self.out = list(self.words)
        self.own_declarations: list[str] = []  # for this source alone; they follow those that all sources get
        self.closing: dict[int, int] = {}
        self.enclosing: list[int] = []  # where the innermost open bracket at each word stands, or -1
        self._match_brackets()

    def _match_brackets(self) -> None:
        stack: list[int] = []
        for at, word in enumerate(self.words):
            if stack and word == _CLOSERS[self.words[stack[-1]]]:
                self.closing[stack.pop()] = at
            self.enclosing.append(stack[-1] if stack else -1)
            if word in _CLOSERS:
                stack.append(at)
        self.closing.update(dict.fromkeys(stack, len(self.words) - 1))  # the compiler will complain

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def where(self, *wanted: str) -> list[int]:
        return sorted(at for word in set(wanted) for at in self._places.get(word, ()))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for at, word in enumerate(self.words):
            places.setdefault(word, []).append(at)
        return places

    def header_text(self) -> str:
        """Returns all that is not the user's: our headers, and the system's."""
        return "".join(self._gaps)

    def rename_in_headers(self, name: str, new_name: str) -> None:
        """Leaves the names of files alone."""
        word = re.compile(rf"(?<![\w/\"]){name}(?![\w./\"])")
        self._gaps = [word.sub(new_name, gap) if name in gap else gap for gap in self._gaps]
        self._tail = word.sub(new_name, self._tail)

    def origin(self, at: int) -> tuple[str, int]:
        """Returns the file and line of a word."""
        before = "".join(gap + word for gap, word in zip(self._gaps[: at + 1], self.words))
        *_, marker = _MARKER.finditer(before)
        return marker[1], int(marker[0].split()[1]) + before.count("\n", marker.end()) - 1

    def bracketed(self, at: int) -> list[str]:
        """Returns the words inside the bracket that opens here."""
        return self.words[at + 1 : self.closing.get(at, at)]

    def statement_start(self, at: int) -> int:
        while self[at - 1] not in ("", ";", "{", "}"):
            at -= 1
        return at

    def heads_around(self, at: int) -> Iterator[list[str]]:
        """Yields what stands before each pair of braces around this word, such as `struct A`, innermost first."""
        while (at := self.enclosing[at]) >= 0:
            if self[at] == "{":
                yield self.words[self.statement_start(at) : at]

    def on_one_line(self, first: int, end: int) -> str:
        """Returns these words as they have been edited, with blanks only where the source has any."""
        return "".join((" " if self._gaps[at] else "") + self.out[at] for at in range(first, end))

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

    def edited(self) -> str:
        return "".join(gap + word for gap, word in zip(self._gaps, self.out)) + self._tail

    def text(self, declarations: Mapping[str, str]) -> str:
        """Returns the edited source, with each of the declarations in place of the pragma that has its key."""
        texts = {**declarations, "declarations": " ".join([declarations["declarations"], *self.own_declarations])}
        return _PRAGMA.sub(lambda pragma: texts.get(pragma[1], ""), self.edited())
