"""Parses the expressions, types and operand lists of one statement."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from asc_isa.dtypes import F16, F32, F64, I32, I64, SPELLINGS, U32, U64, DType, dtype_named
from asc_isa.enums import CONFIGS
from asc_isa.faults import Code, Fault, Span, did_you_mean
from asc_isa.params import PointerType, register_type_named
from asc_isa.products import QUALIFIERS
from asc_isa.registry import ENUMS
from assembler.syntax.lexer import DEPTH_CHANGE, END, NAME, NUMBER, STRING, Line, Token

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS, 1) for operator in operators.split()}
_CASTS = {"static_cast", "reinterpret_cast", "const_cast"}
_NAMESPACES = {"pto", "std", "AscendC"}
SPACE_OF_QUALIFIER = {qualifier: space for space, qualifier in QUALIFIERS.items()}
IGNORED_QUALIFIERS = {"const", "constexpr", "volatile", "static"}

_INTEGER = re.compile(r"(0x[0-9a-f]+|0b[01]+|\d+)(u?l{0,2}|l{1,2}u)")
_FLOAT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([fh]?)")


class Node(NamedTuple):
    """`kind` is one of: number, string, name, unary, binary, choice, cast, sizeof, call, index, slice, field, list
    and fields. `value` holds what is not a child: a name, an operator, a type."""

    kind: str
    value: Any
    children: tuple[Any, ...]
    span: Span


class Operand(NamedTuple):
    name: str | None
    node: Node
    span: Span


def type_named(name: str) -> Any:
    return dtype_named(name) or register_type_named(name) or CONFIGS.get(name.lower()) or ENUMS.get(name.lower())


class Parser:
    def __init__(self, line: Line, is_declared: Callable[[str], bool]) -> None:
        self.tokens = line.tokens
        self.at = 0
        self.token = self.tokens[0]  # the one at `at`
        self._is_declared = is_declared  # the trace's own names shadow those of types

    def skip(self, count: int = 1) -> None:
        self.at += count
        self.token = self.tokens[self.at]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.token
        if token.kind != END:
            self.skip()
        return token

    def accept(self, text: str) -> bool:
        if self.token.text == text:
            self.skip()
            return True
        return False

    def accept_word(self, word: str) -> bool:
        return self.token.text.lower() == word and bool(self.take())

    def unexpected(self, wanted: str, way_out: str | None = None) -> Fault:
        token = self.token
        found = "the line ends here" if token.kind == END else f"found `{token.text}`"
        return Fault(Code.SYNTAX, f"expected {wanted}", span=token[2:], found=found, help=way_out)

    def expect(self, text: str, way_out: str | None = None) -> None:
        if not self.accept(text):
            raise self.unexpected(f"`{text}`", way_out)

    def name(self, what: str = "a name") -> Token:
        if self.token.kind != NAME:
            raise self.unexpected(what)
        return self.take()

    def end(self, way_out: str | None = None) -> None:
        if self.token.kind != END:
            raise self.unexpected("the end of the line", way_out)

    def span_from(self, start: int) -> Span:
        return start, self.tokens[self.at - 1].end

    def closing(self, at: int) -> int:
        """Returns the index of the bracket that closes the one at this index."""
        depth = 0
        for index in range(at, len(self.tokens)):
            depth += DEPTH_CHANGE.get(self.tokens[index].text, 0)
            if not depth:
                return index
        return len(self.tokens) - 1

    def qualified_name(self) -> Token:
        """Parses `a::b`, and drops the namespaces that mean nothing here."""
        first = self.name()
        parts = [first.text]
        while self.token.text == "::" and self.peek().kind == NAME and not self._is_declared(parts[-1]):
            self.take()
            parts = [part for part in parts if part not in _NAMESPACES] + [self.take().text]
        return Token(NAME, "::".join(parts), *self.span_from(first.start))

    def starts_type(self, ahead: int = 0) -> bool:
        token, after = self.peek(ahead), self.peek(ahead + 1)
        if token.kind != NAME or after.text == "::":
            return False
        if not (token.text in SPACE_OF_QUALIFIER or token.text in IGNORED_QUALIFIERS or type_named(token.text)):
            return False
        if not self._is_declared(token.text):
            return True
        then = self.peek(ahead + 2)  # shadowed: a type only where a value would make no sense
        return (
            after.kind == NAME or (after.text, then.text) == ("*", ")") or (after.text == ")" and then.kind == NUMBER)
        )

    def _at_qualifier(self) -> bool:
        """Returns whether the word behind a type is a qualifier, and not the name that is declared."""
        is_word = self.token.text in IGNORED_QUALIFIERS or self.token.text in SPACE_OF_QUALIFIER
        return is_word and self.peek().text not in ("[", "=", ",", "")

    def type(self) -> Any:
        """Parses a C type. A memory qualifier on a type that is no pointer is left for the caller to find."""
        space = None
        while self.token.text in IGNORED_QUALIFIERS or self.token.text in SPACE_OF_QUALIFIER:
            space = SPACE_OF_QUALIFIER.get(self.take().text, space)
        first = self.qualified_name() if self.token.kind == NAME else self.name("a type")
        words = first.text
        while f"{words} {self.token.text}" in SPELLINGS:
            words += f" {self.take().text}"
        found = type_named(words)
        if found is None:
            known = [*SPELLINGS, *(f"vector_{name}" for name in SPELLINGS), *CONFIGS, "addr_reg"]
            raise Fault(
                Code.UNKNOWN_NAME, f"no type is called `{words}`", span=first[2:], help=did_you_mean(words, known)
            )
        while self._at_qualifier():
            space = SPACE_OF_QUALIFIER.get(self.take().text, space)
        if isinstance(found, DType) and self.accept("*"):
            found = PointerType(space, found)  # type: ignore[arg-type]
            while self._at_qualifier():
                self.take()
        self.accept("&")
        return found

    def expression(self) -> Node:
        condition = self.binary()
        if not self.accept("?"):
            return condition
        then = self.expression()
        self.expect(":")
        return Node("choice", None, (condition, then, self.expression()), self.span_from(condition.span[0]))

    def binary(self, lowest: int = 1) -> Node:
        left = self.unary()
        while (level := _PRECEDENCE.get(self.token.text, 0)) >= lowest:
            operator = self.take().text
            left = Node("binary", operator, (left, self.binary(level + 1)), self.span_from(left.span[0]))
        return left

    def unary(self) -> Node:
        token = self.token
        if token.text in ("-", "+", "~", "!", "&", "*"):
            self.take()
            return Node("unary", token.text, (self.unary(),), self.span_from(token.start))
        if token.text == "(" and self.starts_type(1) and self.peek(2).text != "(":
            self.take()
            target = self.type()
            self.expect(")")
            return Node("cast", target, (self.unary(),), self.span_from(token.start))
        node = self._primary()
        while True:
            if self.accept("["):
                node = Node("index", None, (node, *self.separated(self._subscript, "]")), self.span_from(token.start))
            elif self.token.text == "." and self.peek().kind == NAME:
                self.take()
                node = Node("field", self.take().text, (node,), self.span_from(token.start))
            else:
                return node

    def separated(self, item: Callable[[], Any], closer: str) -> list[Any]:
        """Parses items with commas between them, and then the closer: "" for the end of the statement."""
        items = []
        while self.token.text != closer:
            items.append(item())
            if self.token.text != closer and not self.accept(","):
                raise self.unexpected(f"`,` or `{closer}`" if closer else "`,` or the end of the line")
        self.take()
        return items

    def operand(self) -> Operand:
        start, name = self.token.start, None
        if self.token.kind == NAME and self.peek().text == "=":
            name = self.take().text
            self.take()
        return Operand(name, self.expression(), self.span_from(start))

    def options(self) -> list[Operand]:
        """Parses any number of `name=value`, with or without commas."""
        options: list[Operand] = []
        while True:
            ahead = 1 if self.token.text == "," else 0
            if self.peek(ahead).kind != NAME or self.peek(ahead + 1).text != "=":
                return options
            self.accept(",")
            options.append(self.operand())

    def _subscript(self) -> Node:
        start = self.token.start
        parts: list[Node | None] = [None]
        while self.token.text not in (",", "]") and len(parts) <= 3:
            if self.token.text in (":", "::"):
                parts += [None] * len(self.take().text)
            elif parts[-1] is None:
                parts[-1] = self.expression() if len(parts) == 1 else self.binary()
            else:
                break
        if len(parts) > 3 or parts == [None]:
            raise self.unexpected("an index, or a slice `a:b` or `a:b:step`")
        if len(parts) == 1 and parts[0]:
            return parts[0]
        return Node("slice", None, (*parts, None)[:3], self.span_from(start))

    def _primary(self) -> Node:
        token = self.token
        if token.kind == NUMBER:
            return Node("number", number_value(self.take()), (), token[2:])
        if token.kind == STRING:
            return Node("string", re.sub(r'\\(["\\])', r"\1", self.take().text[1:-1]), (), token[2:])
        if token.kind == NAME:
            return self._named()
        if self.accept("("):
            return self._bracketed()._replace(span=self.span_from(token.start))
        if token.text in ("[", "{"):
            return self._list()
        raise self.unexpected("a value")

    def _bracketed(self) -> Node:
        inner = self.expression()
        self.expect(")")
        return inner

    def _named(self) -> Node:
        start = self.token.start
        if self.token.text in _CASTS and self.peek().text == "<":
            self.skip(2)
            target = self.type()
            self.expect(">")
            self.expect("(")
            return Node("cast", target, (self._bracketed(),), self.span_from(start))
        name = self.qualified_name().text
        if self.token.text != "(":
            return Node("name", name, (), self.span_from(start))
        self.take()
        if name.lower() == "sizeof" and self.starts_type():
            target = self.type()
            self.expect(")")
            return Node("sizeof", target, (), self.span_from(start))
        if target := type_named(name):
            return Node("cast", target, (self._bracketed(),), self.span_from(start))
        return Node("call", name, tuple(self.separated(self.operand, ")")), self.span_from(start))

    def _list(self) -> Node:
        opener = self.take()
        if opener.text == "{" and (self.token.text in (".", "}") or self.peek().text == "="):

            def field() -> Operand:
                self.accept(".")
                return self.operand()

            return Node("fields", None, tuple(self.separated(field, "}")), self.span_from(opener.start))
        closer, goes_on = "]" if opener.text == "[" else "}", False

        def element() -> Node:
            nonlocal goes_on
            node = self.expression()
            goes_on = self.accept("...")
            if goes_on and self.token.text != closer:
                raise self.unexpected(f"`{closer}`", "only the last element can be repeated with `...`")
            return node

        elements = tuple(self.separated(element, closer))
        return Node("list", goes_on, elements, self.span_from(opener.start))


def number_value(token: Token) -> tuple[DType, Any]:
    """Returns the C type of a literal, and its exact value."""
    text = token.text.lower().replace("'", "")
    if len(text) > 2000:
        raise Fault(Code.LIMIT, "a number may have at most 2,000 digits", span=token[2:])
    if match := _INTEGER.fullmatch(text):
        digits, suffix = match.groups()
        is_octal = digits[0] == "0" and digits.isdigit()
        if not (is_octal and set(digits) & {"8", "9"}):
            value = int(digits, 8 if is_octal else 0)
            is_decimal = digits[0] != "0"
            types = (U32, U64) if "u" in suffix else (I32, I64) if is_decimal else (I32, U32, I64, U64)
            return next((t for t in types if value <= t.high and (t.bits == 64 or "l" not in suffix)), U64), value
    elif match := _FLOAT.fullmatch(text):
        digits, suffix = match.groups()
        rounded = float(digits)
        exact = Fraction(digits) if 0 < rounded < float("inf") else rounded
        return {"f": F32, "h": F16, "": F64}[suffix], exact
    way_out = "write it as 128, 0x80, 0b11, 1.5 or 1e-3; as in C, a leading 0 means octal"
    raise Fault(Code.SYNTAX, f"`{token.text}` is not a number", span=token[2:], help=way_out)
