"""Cuts lines into statements of tokens: comments, `;`, and brackets that go on over several lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from asc_isa.faults import Code, Fault, Span
from assembler.support.limits import Limits

NAME, NUMBER, STRING, SYMBOL, END = "name", "number", "string", "symbol", "end"

_TOKEN = re.compile(
    r"""\s*(?:
        (?P<name>[^\W\d]\w*)
      | (?P<number>0[xXbB][\w']*|(?:\d[\d']*(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?\w*)
      | (?P<comment>\#|//|/\*|;)
      | (?P<symbol>\.\.\.?|::|<<=?|>>=?|&&|\|\||[-+*/%&|^<>=!]=|[-+*/%&|^~!<>=?:,.@()\[\]{}])
      | (?P<string>"(?:[^"\\]|\\.)*")
      | (?P<other>\S)
    )""",
    re.VERBOSE,
)
_PREPROCESSOR = re.compile(r"\s*#(if|ifdef|ifndef|elif|else|endif|define|undef|include)\b")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
DEPTH_CHANGE = {**dict.fromkeys(_CLOSERS, 1), **dict.fromkeys(_CLOSERS.values(), -1)}

# What a Chinese keyboard or a word processor puts in the place of ASCII. One character each, so columns stay.
_TYPED_AS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "、。【】“”−–《》\u200b\ufeff", ',.[]""--<>  '
)


ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Line(NamedTuple):
    """One statement. Its tokens end with an END, and their offsets count from the start of line `number`."""

    number: int
    tokens: list[Token]
    fault: Fault | None = None
    divisor: Token | None = None  # the lone name in a comment straight after an operand, as in `N // TILE`
    directive: str | None = None  # in lower case, without its dot

    @property
    def span(self) -> Span:
        return self.tokens[0].start, self.tokens[-1].end


def floor_division(span: Span) -> Fault:
    way_out = "divide with `/`; if this is a comment, start it with `#`"
    return Fault(Code.SYNTAX, "`//` starts a comment, but this looks like a division", span=span, help=way_out)


def _ends_operand(token: Token) -> bool:
    return token.kind in (NAME, NUMBER) or token.text in (")", "]", "}")


class Lexer:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._tokens: list[Token] = []
        self._open: list[Token] = []
        self._fault: Fault | None = None
        self._divisor: Token | None = None
        self._first = 0  # the number of the statement's first line
        self._offset = 0  # of the current line within the statement
        self._comment_from = 0  # the line of an open `/*`
        self._unclosed_string = 0  # the latest line that has one
        self.idle = True  # between statements
        self.comments: list[Span] = []  # of the last line

    def feed(self, number: int, text: str) -> list[Line]:
        """Takes a line, and returns the statements that it completes."""
        done: list[Line] = []
        self.comments = []
        if len(text) > self._limits.line_length:
            return [*self.finish(), _faulty(number, self._limits.exceeded("line_length", f"found {len(text):,}"))]
        plain = text if text.isascii() else text.translate(_TYPED_AS)
        if self._open and not self._comment_from and self._starts_statement(plain):
            done += self.finish()
        if not self._tokens:
            self._first, self._offset = number, 0
        if not self._comment_from and (directive := _PREPROCESSOR.match(plain)):
            way_out = "use `.const` and `.if`, or `ascsim record` for C++; a comment needs a space after the `#`"
            self._fail("a trace has no preprocessor", (directive.start(1) - 1, directive.end()), way_out)
        at: int | None = self._skip_comment(plain, 0) if self._comment_from else 0
        while at is not None:
            at = self._scan(number, text, plain, at, done)
        self._offset += len(text) + 1
        if not self._open and not self._comment_from:
            self._flush(done)
        self.idle = not (self._tokens or self._comment_from)
        return done

    def finish(self) -> list[Line]:
        """Returns the statement that is still open at the end of the text, or where a new one plainly starts."""
        done: list[Line] = []
        if self._open and not self._fault:
            bracket = self._open[-1]
            way_out = f"add the missing `{_CLOSERS[bracket.text]}`, or the `,` at the end of a line"
            self._fault = Fault(Code.SYNTAX, "this bracket is never closed", span=bracket[2:], help=way_out)
        self._flush(done)
        if self._comment_from:
            done.append(_faulty(self._comment_from, Fault(Code.SYNTAX, "this `/*` is never closed", help="add `*/`")))
            self._comment_from = 0
        self.idle = True
        return done

    def _starts_statement(self, plain: str) -> bool:
        """Returns whether a line cannot continue an open bracket, so that a forgotten one does not swallow the file."""
        if re.match(r"\s*\.[a-zA-Z]", plain):
            return self._open[-1].text != "{" or not re.match(r"\s*\.\w+\s*=", plain)
        if re.match(r"\s*[^\W\d]", plain):
            return _ends_operand(self._tokens[-1]) or bool(re.match(r"\s*asc_\w+\s+\w", plain))
        return False

    def _scan(self, number: int, text: str, plain: str, at: int, done: list[Line]) -> int | None:
        """Reads tokens up to a comment or `;`. Returns where to go on, or None at the end of the line."""
        tokens, offset = self._tokens, self._offset
        for match in _TOKEN.finditer(plain, at):
            kind = match.lastgroup
            assert kind is not None
            start, end = match.span(kind)
            if kind == "comment":
                return self._comment(number, plain, start, end, done)
            if kind == "other":
                is_quote = plain[start] == '"'
                message = "this string is never closed" if is_quote else f"unexpected character {text[start]!r}"
                self._fail(message, (start, end), 'add the `"`' if is_quote else "remove it, or put a `#` before it")
                if is_quote and self._unclosed_string == number:
                    return None  # each further quote would search the rest of the line again
                if is_quote:
                    self._unclosed_string = number
                continue
            token = Token(kind, text[start:end] if kind == STRING else match[kind], start + offset, end + offset)
            tokens.append(token)
            if kind == SYMBOL and token.text in "()[]{}":
                self._bracket(token)
        return None

    def _bracket(self, token: Token) -> None:
        if token.text == "{" and not self._open and [t.text for t in self._tokens[-2:-1]] in ([], [")"], ["else"]):
            return  # a block of C, which the parser explains: the lines in it are statements of their own
        if token.text in _CLOSERS:
            self._open.append(token)
            if len(self._open) > self._limits.nesting:
                self._fault = self._fault or self._limits.exceeded("nesting").at(token[2:])
        elif self._open:
            self._open.pop()  # the parser complains if it is of the wrong kind

    def _comment(self, number: int, plain: str, start: int, end: int, done: list[Line]) -> int | None:
        mark = plain[start:end]
        if mark == "/*":
            self._comment_from = number
            return self._skip_comment(plain, start, end)
        if mark == ";" and start and not plain[start - 1].isspace():
            if not self._open:  # inside brackets it is a C `for`, which the parser explains
                self._flush(done)
                self._first, self._offset = number, 0
            return end
        rest = plain[end:].strip()
        if mark == ";" and rest.endswith(");"):
            way_out = "remove the space before the `;`, or start the comment with `#`"
            self._fail("this `;` starts a comment, but C code seems to follow it", (start, len(plain)), way_out)
        if mark == "//" and len(self._tokens) > 1 and _ends_operand(self._tokens[-1]):
            operand = _TOKEN.fullmatch(rest.split("#")[0].rstrip())
            span = (start + self._offset, len(plain) + self._offset)
            if operand and operand.lastgroup == NUMBER and operand[NUMBER].isascii():
                self._fault = self._fault or floor_division(span)
            elif operand and operand.lastgroup == NAME:
                self._divisor = Token(NAME, operand[NAME], *span)
        self.comments.append((start, len(plain)))
        return None

    def _skip_comment(self, plain: str, start: int, search_from: int = 0) -> int | None:
        close = plain.find("*/", search_from)
        self.comments.append((start, len(plain) if close < 0 else close + 2))
        if close < 0:
            return None
        self._comment_from = 0
        return close + 2

    def _fail(self, message: str, span: Span, way_out: str | None = None) -> None:
        span = (span[0] + self._offset, span[1] + self._offset)
        self._fault = self._fault or Fault(Code.SYNTAX, message, span=span, help=way_out)

    def _flush(self, done: list[Line]) -> None:
        if self._tokens or self._fault:
            end = self._tokens[-1].end if self._tokens else 0
            tokens = [*self._tokens, Token(END, "", end, end)]
            directive = tokens[1].text.lower() if tokens[0].text == "." and tokens[1].kind == NAME else None
            done.append(Line(self._first, tokens, self._fault, self._divisor, directive))
        self._tokens, self._open, self._fault, self._divisor = [], [], None, None


def _faulty(number: int, fault: Fault) -> Line:
    return Line(number, [Token(END, "", 0, 0)], fault)


def first_lines_of_statements(lines: Iterable[str], limits: Limits) -> Iterator[tuple[int, str]]:
    """Yields each line with the number of the line on which its statement begins."""
    lexer, first = Lexer(limits), 0
    for number, line in enumerate(lines, 1):
        was_idle = lexer.idle
        done = lexer.feed(number, line)
        first = done[-1].number if done else number if was_idle else first
        yield first, line
