"""Assembles one statement for one core, whatever its kind."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from asc_isa.faults import Code, Fault, Span, did_you_mean
from assembler.lowering import assignments, calls, declarations, host, observations, recorded, tile_declarations
from assembler.lowering.builder import Builder
from assembler.lowering.core_cache import CoreCacheEntry
from assembler.lowering.line_cache import CachedCall
from assembler.syntax.lexer import ASSIGNMENTS, END, NAME, Line, floor_division
from assembler.syntax.parser import Parser, type_named
from assembler.values.scope import Silenced, Symbol

STRUCTURE = ("ascsim", "product", "for", "if", "else", "end", "vf", "core", "launch", "host", "loc")
_FUNCTION_WORDS = "__simd_vf__ __simd_callee__ __aicore__ __global__ __vector__ __cube__ template extern inline return"
_C_CONTROL = {
    "for": "write `.for i in 0..N` and `.end`",
    "while": "write `.for i in 0..N` and `.end`",
    "if": "write `.if CONDITION` and `.end`",
    "else": "write `.else`",
    "{": "leave out the braces",
    "}": "close a `.for` or an `.if` with `.end`",
    "...": "leave it out, or put the calls that it stands for here",
    "printf": "show a value with `.print NAME`",
    **dict.fromkeys(_FUNCTION_WORDS.split(), "keep only the function's body, and declare its parameters above it"),
}


def parser_for(builder: Builder, line: Line) -> Parser:
    """Returns a parser for the line, behind its directive if it has one. Raises what the lexer found wrong."""
    if line.fault:
        raise line.fault
    if line.divisor and builder.is_declared(line.divisor.text):
        raise floor_division(line.divisor[2:])
    parser = Parser(line, builder.is_declared)
    parser.skip(2 if line.directive else 0)
    builder.expressions.used_position = False
    return parser


def is_declaration(builder: Builder, line: Line) -> bool:
    if line.directive:
        return line.directive in _DECLARATIONS or line.directive not in (*_STATEMENTS, *STRUCTURE)
    first = line.tokens[0]
    if first.kind != NAME or (line.tokens[1].kind != NAME and line.tokens[1].text not in ("*", "&")):
        return False
    return first.text == "auto" or Parser(line, builder.is_declared).starts_type()


def assemble_statement(builder: Builder, line: Line) -> tuple[CachedCall, Span | None] | None:
    """Assembles a statement and reports its faults. For a plain call, returns what `call_statement` does."""
    cached, entry = None, CoreCacheEntry(builder, line)

    def work() -> None:
        nonlocal cached
        if known := entry.find():
            builder.expressions.used_position = False
            cached = known.emit(builder)
        else:
            cached = _statement(builder, line)
            entry.keep(cached, partial(_statement, builder, line))

    if builder.attempt(work, line.number):
        if builder.expressions.used_position and not is_declaration(builder, line):
            builder.note_position()
    else:
        silence_names(builder, line)
    return cached


def silence_names(builder: Builder, line: Line) -> None:
    """Marks the names that a faulty line would have declared, so that their uses raise no further errors."""
    if is_declaration(builder, line):
        scope = builder.shared.scope if line.directive == "gm" else builder.scope
        for name in declarations.declared_names(line):
            scope.symbols.setdefault(name, Symbol(line.number, None))


def _statement(builder: Builder, line: Line) -> tuple[CachedCall, Span | None] | None:
    parser = parser_for(builder, line)
    first = line.tokens[0]
    if directive := line.directive:
        handler = _DECLARATIONS.get(directive) or _STATEMENTS.get(directive)
        if handler is None:
            known = [f".{name}" for name in (*_DECLARATIONS, *_STATEMENTS, *STRUCTURE)]
            way_out = did_you_mean(f".{directive}", known) or f"the directives are {' '.join(known)}"
            raise Fault(
                Code.SYNTAX,
                f"there is no directive `.{directive}`",
                span=(first.start, line.tokens[1].end),
                help=way_out,
            )
        handler(builder, parser)
    elif first.text in _C_CONTROL and not builder.is_declared(first.text):
        _refuse_c(builder, line)
    elif is_declaration(builder, line):
        declarations.c_declaration(builder, parser)
    elif _is_assignment(builder, parser):
        assignments.assignment(builder, parser)
    elif first.kind == NAME:
        return calls.call_statement(builder, calls.parse_call(parser))
    else:
        raise parser.unexpected("a directive, an assignment or a call")
    return None


def _refuse_c(builder: Builder, line: Line) -> None:
    """Raises the error for a C++ function or control flow, and silences its braces, parameters and counter."""
    first = line.tokens[0]
    if first.text in ("{", "}") and builder.program.report.has_code(Code.SYNTAX):
        raise Silenced
    for before, token in zip(line.tokens, line.tokens[1:]):
        is_typed = before.text in ("*", "&") or type_named(before.text)
        if is_typed and token.kind == NAME and not builder.is_declared(token.text):
            builder.scope.symbols[token.text] = Symbol(line.number, None)
    way_out = f"{_C_CONTROL[first.text]}; `ascsim record` takes whole C++ programs"
    raise Fault(Code.SYNTAX, "a trace has no C++ functions or control flow", span=first[2:], help=way_out)


def _is_assignment(builder: Builder, parser: Parser) -> bool:
    first, second = parser.token, parser.peek()
    if first.text in ("*", "(") or second.text in ASSIGNMENTS or (second.text == "." and first.kind == NAME):
        return True
    if second.text == "[":
        after = [token.text for token in parser.tokens[parser.closing(1) + 1 :]]
        return bool(after) and (after[0] in ASSIGNMENTS or after in (["+", "+", ""], ["-", "-", ""]))
    return builder.is_declared(first.text) and second.text in ("+", "-") and parser.peek(3).kind == END


_Handler = Callable[[Builder, Parser], None]
_STATEMENTS: dict[str, _Handler] = {**observations.DIRECTIVES, **host.DIRECTIVES, **recorded.DIRECTIVES}
_DECLARATIONS: dict[str, _Handler] = {
    "table": recorded.table,
    "const": declarations.const,
    **{name: partial(declarations.buffer, space=space) for name, space in declarations.SPACE_OF_DIRECTIVE.items()},
    "reg": declarations.register,
    "var": declarations.variable,
    "tile": tile_declarations.tile,
    "view": tile_declarations.view,
    "fifo": tile_declarations.fifo,
}
