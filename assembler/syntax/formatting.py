"""The canonical form of a trace. It changes spelling and spacing only, and keeps every comment."""

from __future__ import annotations

from asc_isa import registry
from asc_isa.faults import Span
from assembler.support.limits import Limits
from assembler.support.progress import report_progress
from assembler.syntax.lexer import ASSIGNMENTS, NAME, NUMBER, STRING, Lexer, Line, Token
from assembler.syntax.parser import Parser

_INDENT = "  "
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_SIGNS = ("-", "+", "~", "!", "&", "*")
_STEPS = (["+", "+"], ["-", "-"])
_KEYWORDS = ("in", "step")  # of `.for`
_WITH_ONLY_OPTIONS = ("launch", "read", "record", "wait", "sync")
_WITH_OPTIONS = ("tile", "view", "fifo", "expect", "set", "copy", "gm", *_WITH_ONLY_OPTIONS)


def canonical(text: str, limits: Limits) -> str:
    """Returns the canonical form of a text without syntax errors. A statement over several lines keeps its layout."""
    lexer, depth = Lexer(limits), 0
    out: list[str] = []
    physical_lines = text.split("\n")
    for number, physical in enumerate(physical_lines, 1):
        report_progress("formatting", number, len(physical_lines))
        was_idle = lexer.idle
        lines = lexer.feed(number, physical)
        comments = [physical[start:end].rstrip() for start, end in lexer.comments]
        is_plain = was_idle and lexer.idle and _ends_line(lexer.comments, physical) and not any(x.fault for x in lines)
        if len(lines) > 1 and comments:
            is_plain = False
        for position, line in enumerate(lines):
            if line.directive in ("end", "else") and depth > 0:
                depth -= 1
            if is_plain:
                comment = f"  {_comment(comments[0])}" if comments and not position else ""
                out.append(_INDENT * depth + _statement(line, physical, limits) + comment)
            if line.directive in ("for", "if", "else", "vf"):
                depth += 1
        if not is_plain:
            out.append(physical.rstrip())
        elif comments and not lines:
            out.append(_INDENT * depth + _comment(comments[0]))
        elif not lines and out and out[-1]:
            out.append("")
    return "\n".join(out).rstrip("\n") + "\n" if any(out) else ""


def _ends_line(comments: list[Span], physical: str) -> bool:
    """Whether the line has at most one comment, of a kind that runs to its end."""
    return not comments or (
        len(comments) == 1 and physical[comments[0][0]] + physical[comments[0][0] + 1 :][:1] not in ("/*", "／＊")
    )


def _comment(comment: str) -> str:
    if comment[0] == "#":
        return comment
    return f"# {comment[2 if comment[0] in '/／' else 1 :].strip()}".rstrip()


def _statement(line: Line, physical: str, limits: Limits) -> str:
    tokens = line.tokens[:-1]
    if line.directive == "product":
        return f".product {physical[tokens[min(2, len(tokens) - 1)].start : tokens[-1].end].lower()}"
    if line.directive:
        head, rest = f".{line.directive}", tokens[2:]
    else:
        head, rest = _call(line)
    spaced = _spaced(rest, line, is_call=bool(head) and not line.directive)
    text = f"{head} {spaced}".strip()
    if not head and _is_c_declaration(line):
        text += ";"
    again = Lexer(limits).feed(1, spaced)
    is_same = [token.text.lower() for each in again for token in each.tokens[:-1]] == [t.text.lower() for t in rest]
    return text if is_same else physical[tokens[0].start : tokens[-1].end]


def _is_c_declaration(line: Line) -> bool:
    is_type = line.tokens[0].text == "auto" or Parser(line, lambda name: False).starts_type()
    return is_type and (line.tokens[1].kind == NAME or line.tokens[1].text in ("*", "&"))


def _call(line: Line) -> tuple[str, list[Token]]:
    """Returns `[result =] name` and the operands without C's brackets; or "" and all tokens, if it is no call."""
    tokens = line.tokens[:-1]
    at = 2 if len(tokens) > 3 and tokens[0].kind == NAME and tokens[1].text == "=" else 0
    name, operands = tokens[at], tokens[at + 1 :]
    follower = operands[0] if operands else line.tokens[-1]
    overloads = next(registry.overload_sets(name.text), None) if name.kind == NAME else None
    if at:
        is_call = follower.kind in (NAME, NUMBER) or (follower.text == "(" and bool(overloads))
    else:
        is_call = not (_assigns(line) or _is_c_declaration(line))
    parser = Parser(line, lambda name: False)
    is_type = name.text == "auto" or parser.starts_type(at)  # without its brackets, it would be a declaration
    if not is_call or is_type or name.kind != NAME or follower.text == "::":
        return "", tokens
    if follower.text == "(" and parser.closing(at + 1) == len(tokens) - 1:
        inner = operands[1:-1]
        if not (inner and inner[0].text == "(" and (at or parser.closing(at + 2) == len(tokens) - 2)):
            operands = inner
    elif at and follower.text == "(" and not parser.starts_type(at + 2):
        return "", tokens  # a call inside an expression
    spelling = overloads[0].name if overloads else name.text
    return f"{tokens[0].text} = {spelling}" if at else spelling, operands


def _assigns(line: Line) -> bool:
    second = line.tokens[1]
    after = line.tokens[min(Parser(line, lambda name: False).closing(1) + 1, len(line.tokens) - 1)]
    is_increment = [token.text for token in line.tokens[1:-1]] in _STEPS
    return is_increment or second.text in (".", *ASSIGNMENTS) or (second.text == "[" and after.text in ASSIGNMENTS)


def _spaced(tokens: list[Token], line: Line, is_call: bool) -> str:
    """Returns the tokens as text, with the canonical spaces between them."""
    parser = Parser(line._replace(tokens=[*tokens, line.tokens[-1]]), lambda name: False)
    text, brackets = "", list[tuple[str, bool]]()  # each with whether it is a cast
    glued, after_operand, choices, has_data = True, False, 0, False
    for at, token in enumerate(tokens):
        word, before, after = token.text, tokens[at - 1].text if at else "", parser.tokens[at + 1]
        is_keyword = line.directive == "for" and not brackets and word.lower() in _KEYWORDS and after_operand
        left = right = False  # whether it touches its neighbours
        is_operand = token.kind in (NAME, NUMBER, STRING) and not is_keyword
        if word in _OPENERS:
            left, right = after_operand and word != "{" and not _opens_core_range(line, at), True
            is_cast = word == "(" and not after_operand and parser.starts_type(at + 1)
            brackets.append((word, is_cast and parser.tokens[min(at + 2, len(tokens))].text != "("))
        elif word in _CLOSERS:
            was_cast = brackets.pop()[1] if brackets else False
            left, right, is_operand = True, was_cast, not was_cast
        elif word in (",", "..."):
            left = True
        elif word in ("..", "::", "."):
            left, right = after_operand, True
        elif word == "?":
            choices += 1
        elif word == ":":
            left = right = not choices
            if choices:
                choices -= 1
        elif word == "=":
            left = right = bool(brackets) or is_call or _names_option(line, tokens, at, has_data)
            if not left:
                has_data = True
        elif word in ("*", "&") and (after.text in (")", ">", "&") or _follows_type(parser, at)):
            left = True
        elif _brackets_cast(word, before, text) or [token.text for token in tokens[at : at + 3]] in _STEPS:
            left = right = True
        elif word in _SIGNS and not after_operand:
            right = True
        text += ("" if glued or left else " ") + (word.lower() if is_keyword else word)
        glued, after_operand = right, is_operand
    return text


def _brackets_cast(word: str, before: str, text: str) -> bool:
    """Returns whether the word is the `<` or `>` of `static_cast<T>`."""
    return (word == "<" and before.endswith("_cast")) or (word == ">" and "_cast<" in text.rpartition(">")[2])


def _opens_core_range(line: Line, at: int) -> bool:
    return line.directive == "core" and at == 1


def _follows_type(parser: Parser, at: int) -> bool:
    is_declared = parser.tokens[at + 1].kind == NAME and not any(
        t.text in ("=", "(", "[", ",") for t in parser.tokens[:at]
    )
    return at > 0 and is_declared and parser.starts_type(at - 1)


def _names_option(line: Line, tokens: list[Token], at: int, has_data: bool) -> bool:
    """Whether this `=`, outside all brackets, belongs to `name=value`."""
    if line.directive not in _WITH_OPTIONS or tokens[at - 1].kind != NAME:
        return False
    if line.directive == "tile":
        return at > 1 and (tokens[at - 2].kind in (NAME, NUMBER) or tokens[at - 2].text in (*_CLOSERS, ","))
    if line.directive == "gm":
        return tokens[at - 1].text.lower() == "padding" and tokens[at - 2].text != "@"
    return has_data or line.directive in _WITH_ONLY_OPTIONS
