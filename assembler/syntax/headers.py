"""Parses the directives that describe a trace and need none of its names: `.ascsim`, `.product` and `.loc`."""

from __future__ import annotations

from asc_isa.faults import Code, Fault, Span
from assembler.support.source import Origin, SourceLine
from assembler.syntax.lexer import NUMBER, STRING, Line
from assembler.syntax.parser import Parser

FORMAT_VERSION = 1


class LaterFormat(Fault):
    """The trace is in a later format, whose lines may mean something else, so assembling stops."""


def directive_parser(line: Line) -> Parser:
    """Returns a parser that stands behind the directive's name. Raises what the lexer found wrong with the line."""
    if line.fault:
        raise line.fault
    parser = Parser(line, lambda name: False)
    parser.skip(2)
    return parser


def check_version(line: Line) -> None:
    parser = directive_parser(line)
    token = parser.token
    if token.kind != NUMBER or not token.text.isdecimal() or len(token.text) > 9 or not int(token.text):
        raise parser.unexpected("the format's version", f"write `.ascsim {FORMAT_VERSION}`")
    if int(parser.take().text) > FORMAT_VERSION:
        message = f"this trace is in format version {token.text}, and this ascsim reads up to {FORMAT_VERSION}"
        raise LaterFormat(Code.FILE, message, span=token[2:], help="upgrade ascsim")
    parser.end()


def product_name(line: Line) -> tuple[str, Span]:
    """Returns the name that a `.product` line gives, and where it stands."""
    parser, words = directive_parser(line), line.tokens[2:-1]
    if not words:
        raise parser.unexpected("a product", "write `.product a2`, `a3` or `950`")
    return " ".join(token.text for token in words).replace(" - ", "-"), (words[0].start, words[-1].end)


def origin_of(line: Line) -> Origin:
    """Returns the file and line that a `.loc` line names, with their callers."""
    parser, usage = directive_parser(line), 'write `.loc "add.asc" 41`, and `from "add.asc" 57` for each caller'
    frames: list[SourceLine] = []
    while not frames or parser.accept_word("from"):
        if parser.token.kind != STRING:
            raise parser.unexpected("a file name", usage)
        file = parser.unary().value
        parser.accept(",")
        if parser.token.kind != NUMBER or not isinstance(number := parser.unary().value[1], int):
            raise parser.unexpected("a line number", usage)
        frames.append(SourceLine(file, number))
    is_raw = parser.accept_word("raw")
    parser.end(usage)
    return Origin.of_stack(frames, is_raw)
