"""Assembles the directives that recordings are made of: `.table`, `.load`, `.store`, `.yield` and `.report`."""

from __future__ import annotations

from math import prod

from asc_isa.dtypes import BOOL, I64
from asc_isa.families.system.scalar_runs import LOAD_RUN, LOAD_WORDS, STORE_RUN
from asc_isa.faults import ERROR, NOTE, WARNING, Code, Fault, Span
from asc_isa.instruction import Instruction
from asc_isa.params import PointerType, TableType
from asc_isa.values import Elements, Table
from assembler.lowering import declarations
from assembler.lowering.assignments import match_unnamed
from assembler.lowering.builder import Builder
from assembler.lowering.calls import emit_call
from assembler.program import Assume, Reported
from assembler.syntax.lexer import STRING
from assembler.syntax.parser import Node, Parser
from assembler.values.c_operators import is_integer
from assembler.values.data import compile_data
from assembler.values.expr import Expr, apply, constant
from assembler.values.overloads import Argument

YIELD = Assume(constant(BOOL, 1))  # any assumption ends its core's turn
_ONE = constant(I64, 1)
_NO_INDICES = constant(TableType(None), None)
_PLACE_USAGE = "write `buf[i]`, `buf[a:b]`, `buf[a:b:step]`, or `buf[indices]` with a table"


def table(builder: Builder, parser: Parser) -> None:
    dtype, name = declarations.element_type(parser), parser.name()
    shape, span = declarations.dimensions(builder, parser)
    parser.expect("=", "write `.table TYPE NAME[N] = DATA`")
    node = parser.expression()
    parser.end()
    if dtype.packed:
        raise Fault(Code.CONSTRAINT, "a table cannot hold a 4-bit type", span=span, help="use uint8_t")
    contents = declarations.data_contents(builder, node, dtype, prod(shape))
    assert contents is not None
    builder.declare_value(name, constant(TableType(dtype), Elements(Table(contents.stored), 0, prod(shape))))


def _chosen_elements(builder: Builder, place: Node) -> tuple[Expr, Expr, Expr, Expr]:
    """Returns the pointer, stride, indices and count. As for a call, only the run checks them against the bounds."""
    expressions = builder.expressions
    if place.kind != "index" or len(place.children) != 2:
        raise Fault(Code.SYNTAX, "expected elements of a buffer", span=place.span, help=_PLACE_USAGE)
    buffer, subscript = place.children
    if subscript.kind != "slice":
        indices = expressions(subscript)
        if not isinstance(indices.type, TableType):
            return expressions.element(place), _ONE, _NO_INDICES, _ONE
        if not is_integer(indices.type.dtype):
            raise Fault(Code.CONSTRAINT, "indices must be integers", span=subscript.span, found=f"found {indices.type}")
        count = apply(I64, lambda chosen: chosen.stop - chosen.start, indices)
        return expressions(buffer), _ONE, apply(TableType(None), _checked_indices, indices), count
    first, last, step = subscript.children
    if not (first and last):
        raise Fault(Code.SYNTAX, "this slice needs both its ends", span=subscript.span, help=_PLACE_USAGE)

    def count_of(start: int, stop: int, stride: int) -> int:
        if stride < 1 or not 0 < stop - start < 1 << 48:
            raise Fault(Code.RANGE, "the slice must go upwards, and choose an element", span=subscript.span)
        return len(range(start, stop, stride))

    stride = expressions.integer(step) if step else _ONE
    count = apply(I64, count_of, expressions.integer(first), expressions.integer(last), stride)
    return expressions.element(place._replace(children=(buffer, first))), stride, _NO_INDICES, count


def _checked_indices(indices: Elements) -> Elements:
    stored = indices.stored
    if not len(stored) or max(int(stored.max()), -int(stored.min())) >= 1 << 48:
        raise Fault(Code.RANGE, "there must be an index, and none past the size of any memory")
    return indices


def _scalar_run(builder: Builder, parser: Parser, instruction: Instruction) -> None:
    place = parser.expression()
    pointer, stride, indices, count = _chosen_elements(builder, place)
    if not isinstance(pointer.type, PointerType):
        raise Fault(Code.SYNTAX, "expected elements of a buffer", span=place.span, help=_PLACE_USAGE)
    parser.expect("=", "write PLACE = DATA")
    data = compile_data(parser.expression(), pointer.type.dtype, builder.expressions, builder.shared.options.load)
    is_one = indices is _NO_INDICES and count.constant and count.value == 1
    operands = [pointer, stride, indices, count, data.elements(count)]
    if is_one and data.value:
        operands = [pointer, data.value]
    if instruction is LOAD_RUN:
        operands += [constant(BOOL, int(parser.accept_word(word))) for word in LOAD_WORDS]
    parser.end()
    arguments = [Argument(None, operand, place.span) for operand in operands]
    emit_call(builder, match_unnamed(builder, instruction, arguments), place.span, None)


def _yield(builder: Builder, parser: Parser) -> None:
    parser.end()
    builder.emit(YIELD)


def _report(builder: Builder, parser: Parser) -> None:
    usage = 'write `.report error range "MESSAGE"`, and then "HELP" if there is a way out'
    severity = next((word for word in (ERROR, WARNING, NOTE) if parser.accept_word(word)), None)
    if severity is None:
        raise parser.unexpected("error, warning or note", usage)
    start, name = parser.token.start, parser.take().text
    while parser.accept("-"):
        name += f"-{parser.take().text}"
    if name not in list(Code):
        span: Span = parser.span_from(start)
        raise Fault(Code.UNKNOWN_NAME, f"no finding is called `{name}`", span=span, help="`ascsim explain` lists them")
    texts: list[str] = []
    while parser.token.kind == STRING and len(texts) < 2:
        texts.append(parser.unary().value)
    if not texts:
        raise parser.unexpected("a message", usage)
    parser.end(usage)
    builder.emit(Reported(Fault(Code(name), texts[0], help="".join(texts[1:]) or None, severity=severity)))


DIRECTIVES = {
    "load": lambda builder, parser: _scalar_run(builder, parser, LOAD_RUN),
    "store": lambda builder, parser: _scalar_run(builder, parser, STORE_RUN),
    "yield": _yield,
    "report": _report,
}
