"""Assembles the host's directives: `.set`, `.copy`, `.read` and `.free`, and `.record`, `.wait` and `.sync`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from operator import itemgetter

from asc_isa.dtypes import I64
from asc_isa.faults import Code, Fault, NotYetKnown
from asc_isa.params import Param, option
from assembler.host_statements import Copy, Free, Ordering, Read, RecordEvent, Set, Synchronize, Transfer, WaitEvent
from assembler.lowering.builder import Builder
from assembler.lowering.declarations import option_values
from assembler.lowering.observations import place_data
from assembler.program import HostStatement
from assembler.syntax.parser import Operand, Parser
from assembler.values.expr import Expr, Slots, apply, constant
from assembler.values.places import Place, Selection, compile_place

STREAM = option("stream", I64, None, low=0)
_EVENT = option("event", I64, None, low=0)


def _require_host(builder: Builder, directive: str) -> None:
    if not builder.is_host:
        raise Fault(Code.SYNTAX, f"`.{directive}` is the host's", help="put a `.host` line above it")


def _global_place(builder: Builder, parser: Parser) -> Place:
    node = parser.expression()
    place = compile_place(node, builder.expressions)
    if not place.is_global:
        way_out = "name a `.gm` buffer; on-chip data belongs in its declaration"
        raise Fault(Code.CONSTRAINT, "the host reaches only global memory", span=node.span, help=way_out)
    return place


def _options(builder: Builder, given: Sequence[Operand], *params: Param) -> list[Expr]:
    """Returns the value of each parameter, which is None where the line leaves it out."""
    values = option_values(builder, given, params)
    return [apply(None, itemgetter(param.name), values) for param in params]


def _stream(builder: Builder, parser: Parser) -> Expr:
    (stream,) = _options(builder, parser.options(), STREAM)
    parser.end("the only option is stream=")
    return stream


def _emit(builder: Builder, statement: HostStatement) -> None:
    def dry_run() -> None:
        with suppress(NotYetKnown):
            if not statement.stream.runtime:
                statement.stream.evaluate(builder.slots)
            if isinstance(statement, Transfer) and not statement.place.selection.runtime:
                _check_sizes(statement, builder.slots)

    statement.is_in_loop = builder.dry_runs is not None
    builder.program.launches[-1].host_statements.append(statement)
    builder.emit(statement, dry_run)


def _check_sizes(transfer: Transfer, slots: Slots) -> None:
    selection = transfer.place.selection.evaluate(slots)
    if isinstance(transfer, Set) and not transfer.data.arguments.runtime:
        transfer.data.contents(slots, len(selection.indices))
    if isinstance(transfer, Copy) and not transfer.source.selection.runtime:
        check_same_size(selection, transfer.source.selection.evaluate(slots))


def check_same_size(target: Selection, source: Selection) -> None:
    written, read = (len(side.indices) * side.dtype.size for side in (target, source))
    if written != read:
        found = f"found {written:,} bytes on the left and {read:,} on the right"
        raise Fault(Code.CONSTRAINT, "both sides of a copy must have the same size", found=found, help="slice one")


def _set(builder: Builder, parser: Parser) -> None:
    if builder.first_call or builder.core_program.position.unit:
        message = "`.set` is the host's: it cannot run while a kernel does"
        raise Fault(Code.SYNTAX, message, help="put it before the launch, or under `.host`")
    place = _global_place(builder, parser)
    data = place_data(builder, parser, place)
    given = parser.options()
    recorded = parser.accept_word("recorded")
    (stream,) = _options(builder, given + parser.options(), STREAM)
    parser.end("the options are stream= and recorded")
    if not (recorded and place.name in builder.shared.options.given):
        _emit(builder, Set(place, data, stream))


def _copy(builder: Builder, parser: Parser) -> None:
    _require_host(builder, "copy")
    target = _global_place(builder, parser)
    parser.expect("=", "write `.copy TARGET = SOURCE`")
    _emit(builder, Copy(target, _global_place(builder, parser), _stream(builder, parser)))


def _read(builder: Builder, parser: Parser) -> None:
    _require_host(builder, "read")
    _emit(builder, Read(_global_place(builder, parser), _stream(builder, parser)))


def _free(builder: Builder, parser: Parser) -> None:
    _require_host(builder, "free")
    name = parser.token
    place = _global_place(builder, parser)
    parser.end()
    if name.text not in builder.program.globals or parser.span_from(name.start) != name[2:]:
        way_out = "write `.free NAME`, with the name of a `.gm` buffer"
        raise Fault(Code.SYNTAX, "only a whole buffer can be freed", span=parser.span_from(name.start), help=way_out)
    _emit(builder, Free(place, constant(None, None)))


def _ordering(builder: Builder, parser: Parser, kind: type[Ordering], directive: str) -> None:
    _require_host(builder, directive)
    given = parser.options()
    if kind is Synchronize:
        usage, is_complete = "write `.sync`, `.sync stream=N` or `.sync event=N`", len(given) < 2
    else:
        usage, is_complete = f"write `.{directive} event=N stream=N`", len(given) == 2
    parser.end(usage)
    stream, event = _options(builder, given, STREAM, _EVENT)
    if not is_complete:
        wanted = "a stream or an event, not both" if kind is Synchronize else "an event and a stream"
        raise Fault(Code.SYNTAX, f"`.{directive}` takes {wanted}", help=usage)
    _emit(builder, kind(stream, event))


DIRECTIVES: dict[str, Callable[[Builder, Parser], None]] = {
    "set": _set,
    "copy": _copy,
    "read": _read,
    "free": _free,
    "record": partial(_ordering, kind=RecordEvent, directive="record"),
    "wait": partial(_ordering, kind=WaitEvent, directive="wait"),
    "sync": partial(_ordering, kind=Synchronize, directive="sync"),
}
