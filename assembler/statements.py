"""Assembles one statement of a stream, whatever its kind."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from asc_isa.dtypes import F64, U64
from asc_isa.faults import Fault, NotYetKnown, Span, did_you_mean
from asc_isa.params import option
from assembler import calls, declarations, tile_declarations
from assembler.arithmetic import truth
from assembler.builder import Builder
from assembler.data import Data, compile_data
from assembler.lexer import END, NAME, Line, floor_division
from assembler.parser import Parser, type_named
from assembler.places import Place, compile_place
from assembler.program import Assume, AssumeData, Expect, Print, Set, Statement, Tolerance
from assembler.scope import Silenced, Symbol
from assembler.shapes import Shape

STRUCTURE = ("ascsim", "product", "for", "if", "else", "end", "vf", "core", "launch", "host", "loc")
_TOLERANCES = (option("rtol", F64, None), option("atol", F64, None), option("ulp", U64, None))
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
    """Raises what the lexer found wrong with the line; for a directive, starts behind its name."""
    if line.fault:
        raise line.fault
    if line.divisor and builder.is_declared(line.divisor.text):
        raise floor_division(line.divisor[2:])
    parser = Parser(line, builder.is_declared)
    parser.at = 2 if line.directive else 0
    builder.expressions.used_position = False
    return parser


def is_declaration(builder: Builder, line: Line) -> bool:
    if line.directive:
        return line.directive in _DECLARATIONS or line.directive not in (*_OTHERS, *STRUCTURE)
    first = line.tokens[0]
    if first.kind != NAME or (line.tokens[1].kind != NAME and line.tokens[1].text not in ("*", "&")):
        return False
    return first.text == "auto" or Parser(line, builder.is_declared).starts_type()


def assemble_statement(builder: Builder, line: Line) -> tuple[Shape, Span | None] | None:
    """Returns the shape of a plain call."""
    shape = None

    def work() -> None:
        nonlocal shape
        shape = _statement(builder, line)

    if builder.attempt(work, line.number):
        if builder.expressions.used_position and not is_declaration(builder, line):
            builder.note_position()
    else:
        silence_names(builder, line)
    return shape


def silence_names(builder: Builder, line: Line) -> None:
    """For a line that an error kept from declaring them: their uses are no errors of their own."""
    if is_declaration(builder, line):
        scope = builder.shared.scope if line.directive == "gm" else builder.scope
        for name in declarations.declared_names(line):
            scope.symbols.setdefault(name, Symbol(line.number, None))


def _statement(builder: Builder, line: Line) -> tuple[Shape, Span | None] | None:
    parser = parser_for(builder, line)
    first = line.tokens[0]
    if directive := line.directive:
        handler = _DECLARATIONS.get(directive) or _OTHERS.get(directive)
        if handler is None:
            known = [f".{name}" for name in (*_DECLARATIONS, *_OTHERS, *STRUCTURE)]
            way_out = did_you_mean(f".{directive}", known) or f"the directives are {' '.join(known)}"
            raise Fault(
                "syntax", f"there is no directive `.{directive}`", span=(first.start, line.tokens[1].end), help=way_out
            )
        handler(builder, parser)
    elif first.text in _C_CONTROL and not builder.is_declared(first.text):
        _refuse_c(builder, line)
    elif is_declaration(builder, line):
        declarations.c_declaration(builder, parser)
    elif _is_assignment(builder, parser):
        calls.assignment(builder, parser)
    elif first.kind == NAME:
        return calls.call_statement(builder, calls.parse_call(parser))
    else:
        raise parser.unexpected("a directive, an assignment or a call")
    return None


def _refuse_c(builder: Builder, line: Line) -> None:
    """Its braces, and the uses of its parameters or its counter, would only be errors that follow on."""
    first = line.tokens[0]
    if first.text in ("{", "}") and builder.program.report.has_code("syntax"):
        raise Silenced
    for before, token in zip(line.tokens, line.tokens[1:]):
        is_typed = before.text in ("*", "&") or type_named(before.text)
        if is_typed and token.kind == NAME and not builder.is_declared(token.text):
            builder.scope.symbols[token.text] = Symbol(line.number, None)
    way_out = f"{_C_CONTROL[first.text]}; `ascsim record` takes whole C++ programs"
    raise Fault("syntax", "a trace has no C++ functions or control flow", span=first[2:], help=way_out)


def _is_assignment(builder: Builder, parser: Parser) -> bool:
    first, second = parser.token, parser.peek()
    if first.text in ("*", "(") or second.text in calls.ASSIGNMENTS or (second.text == "." and first.kind == NAME):
        return True
    if second.text == "[":
        after = [token.text for token in parser.tokens[parser.closing(1) + 1 :]]
        return bool(after) and (after[0] in calls.ASSIGNMENTS or after in (["+", "+", ""], ["-", "-", ""]))
    return builder.is_declared(first.text) and second.text in ("+", "-") and parser.peek(3).kind == END


def _place(builder: Builder, parser: Parser) -> Place:
    node = parser.expression()
    place = compile_place(node, builder.expressions)
    if builder.is_host and not (place.is_global or place.is_variable):
        way_out = "move this line above `.host`, into the core's stream"
        raise Fault("constraint", "the host sees only global memory", span=node.span, help=way_out)
    return place


def _data(builder: Builder, parser: Parser, place: Place, allow_gaps: bool = False) -> Data:
    parser.expect("=", "write PLACE = DATA")
    return compile_data(parser.expression(), place.dtype, builder.expressions, builder.shared.options.load, allow_gaps)


def _emit_checked(builder: Builder, statement: Statement, place: Place, data: Data | None) -> None:
    def rehearse() -> None:
        with suppress(NotYetKnown):
            count = len(place.selection.evaluate(builder.slots).indices)
            if data and not data.arguments.runtime:
                data.contents(builder.slots, count)

    if place.is_variable and data and not data.arguments.runtime:
        data.contents(builder.slots, 1)
    builder.emit(statement, None if place.selection.runtime else rehearse)


def _expect(builder: Builder, parser: Parser) -> None:
    start = parser.token.start
    place = _place(builder, parser)
    span = parser.span_from(start)
    data = _data(builder, parser, place, allow_gaps=True)
    given = parser.options()
    recorded = parser.accept_word("recorded")
    given += parser.options()
    parser.end("the options are rtol=, atol=, ulp= and recorded")
    options = declarations.option_values(builder, given, _TOLERANCES)
    if not options.constant:
        raise Fault("syntax", "a tolerance must be constant", span=given[0].span)
    rtol, atol = (None if options.value[name] is None else float(options.value[name]) for name in ("rtol", "atol"))
    if not all(bound is None or bound >= 0 for bound in (rtol, atol)):
        raise Fault("range", "a tolerance cannot be negative", span=given[0].span)
    if not (recorded and builder.shared.options.given):
        statement = Expect(place, data, Tolerance(rtol, atol, options.value["ulp"]))
        statement.span = span
        _emit_checked(builder, statement, place, data)


def _print(builder: Builder, parser: Parser) -> None:
    place = _place(builder, parser)
    parser.end()
    _emit_checked(builder, Print(place), place, None)


def _set(builder: Builder, parser: Parser) -> None:
    if builder.first_call or builder.stream.position.unit:
        message = "`.set` is the host's: it cannot run while a kernel does"
        raise Fault("syntax", message, help="put it before the launch, or under `.host`")
    start = parser.token.start
    place = _place(builder, parser)
    if not place.is_global:
        way_out = "give on-chip data in its declaration"
        raise Fault("constraint", "the host writes only global memory", span=parser.span_from(start), help=way_out)
    data = _data(builder, parser, place)
    recorded = parser.accept_word("recorded")
    parser.end()
    if not (recorded and place.name in builder.shared.options.given):
        _emit_checked(builder, Set(place, data), place, data)


def _assume(builder: Builder, parser: Parser) -> None:
    node = parser.expression()
    if parser.token.text == "=":
        if not builder.is_host:
            way_out = "compare with `==`, or move this line under `.host`"
            raise Fault("syntax", "`.assume PLACE = DATA` is the host's", span=parser.token[2:], help=way_out)
        place = compile_place(node, builder.expressions)
        data = _data(builder, parser, place)
        parser.end()
        return _emit_checked(builder, AssumeData(place, data), place, data)
    parser.end()
    statement = Assume(truth(builder.expressions(node), node.span))
    statement.span = node.span
    builder.emit(statement)


_Handler = Callable[[Builder, Parser], None]
_DECLARATIONS: dict[str, _Handler] = {
    "const": declarations.const,
    **{name: partial(declarations.buffer, space=space) for name, space in declarations.SPACE_OF_DIRECTIVE.items()},
    "reg": declarations.register,
    "var": declarations.variable,
    "tile": tile_declarations.tile,
    "view": tile_declarations.view,
    "fifo": tile_declarations.fifo,
}
_OTHERS: dict[str, _Handler] = {"expect": _expect, "print": _print, "set": _set, "assume": _assume}
