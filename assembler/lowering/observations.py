"""Assembles the directives that look at a run: `.expect`, `.print` and `.assume`."""

from __future__ import annotations

from contextlib import suppress

from asc_isa.dtypes import F64, U64
from asc_isa.faults import Code, Fault, NotYetKnown
from asc_isa.params import option
from assembler.lowering import declarations
from assembler.lowering.builder import Builder
from assembler.program import Assume, AssumeData, Expect, Print, Statement, Tolerance
from assembler.syntax.parser import Parser
from assembler.values.c_operators import truth
from assembler.values.data import Data, compile_data
from assembler.values.places import Place, compile_place

_TOLERANCES = (option("rtol", F64, None), option("atol", F64, None), option("ulp", U64, None))


def _place(builder: Builder, parser: Parser) -> Place:
    node = parser.expression()
    place = compile_place(node, builder.expressions)
    if builder.is_host and not (place.is_global or place.is_variable):
        way_out = "move this line above `.host`, into the kernel"
        raise Fault(Code.CONSTRAINT, "the host sees only global memory", span=node.span, help=way_out)
    return place


def place_data(builder: Builder, parser: Parser, place: Place, allow_gaps: bool = False) -> Data:
    parser.expect("=", "write PLACE = DATA")
    return compile_data(parser.expression(), place.dtype, builder.expressions, builder.shared.options.load, allow_gaps)


def _emit_checked(builder: Builder, statement: Statement, place: Place, data: Data | None) -> None:
    def dry_run() -> None:
        with suppress(NotYetKnown):
            count = len(place.selection.evaluate(builder.slots).indices)
            if data and not data.arguments.runtime:
                data.contents(builder.slots, count)

    if place.is_variable and data and not data.arguments.runtime:
        data.contents(builder.slots, 1)
    builder.emit(statement, None if place.selection.runtime else dry_run)


def _expect(builder: Builder, parser: Parser) -> None:
    start = parser.token.start
    place = _place(builder, parser)
    span = parser.span_from(start)
    data = place_data(builder, parser, place, allow_gaps=True)
    given = parser.options()
    recorded = parser.accept_word("recorded")
    given += parser.options()
    parser.end("the options are rtol=, atol=, ulp= and recorded")
    options = declarations.option_values(builder, given, _TOLERANCES)
    if not options.constant:
        raise Fault(Code.SYNTAX, "a tolerance must be constant", span=given[0].span)
    rtol, atol = (None if options.value[name] is None else float(options.value[name]) for name in ("rtol", "atol"))
    if not all(bound is None or bound >= 0 for bound in (rtol, atol)):
        raise Fault(Code.RANGE, "a tolerance cannot be negative", span=given[0].span)
    if not (recorded and builder.shared.options.given):
        statement = Expect(place, data, Tolerance(rtol, atol, options.value["ulp"]))
        statement.span = span
        _emit_checked(builder, statement, place, data)


def _print(builder: Builder, parser: Parser) -> None:
    place = _place(builder, parser)
    parser.end()
    _emit_checked(builder, Print(place), place, None)


def _assume(builder: Builder, parser: Parser) -> None:
    node = parser.expression()
    if parser.token.text == "=":
        if not builder.is_host:
            way_out = "compare with `==`, or move this line under `.host`"
            raise Fault(Code.SYNTAX, "`.assume PLACE = DATA` is the host's", span=parser.token[2:], help=way_out)
        place = compile_place(node, builder.expressions)
        data = place_data(builder, parser, place)
        parser.end()
        return _emit_checked(builder, AssumeData(place, data), place, data)
    parser.end()
    statement = Assume(truth(builder.expressions(node), node.span))
    statement.span = node.span
    builder.emit(statement)


DIRECTIVES = {"expect": _expect, "print": _print, "assume": _assume}
