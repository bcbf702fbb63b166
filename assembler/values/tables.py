"""Elements and slices of a `.table`."""

from __future__ import annotations

from asc_isa.dtypes import BOOL
from asc_isa.faults import Code, Fault, Span
from asc_isa.numerics import as_unsigned
from asc_isa.values import Elements, Scalar
from assembler.values.expr import Expr, Lookup, Slots, apply


def _inside(table: Elements, start: int, stop: int, span: Span) -> Elements:
    if not 0 <= start <= stop <= table.stop - table.start:
        found = f"found {start}:{stop}, and it has {table.stop - table.start} elements"
        raise Fault(Code.OUT_OF_BOUNDS, "this lies outside its table", span=span, found=found)
    return Elements(table.table, table.start + start, table.start + stop)


def slice_of(table: Expr, start: Expr, stop: Expr, span: Span) -> Expr:
    return apply(table.type, lambda whole, first, last: _inside(whole, first, last, span), table, start, stop)


def element_of(table: Expr, index: Expr, span: Span) -> Expr:
    dtype = table.type.dtype

    def element(whole: Elements, at: int) -> int | Scalar:
        stored = _inside(whole, at, at + 1, span).stored
        return Scalar(dtype, int(as_unsigned(stored)[0])) if dtype.is_float else int(stored[0])

    if not table.constant or index.constant:
        return apply(dtype, element, table, index)
    stored, index_in = table.value.stored, index.evaluate
    count, is_float = len(stored), dtype.is_float
    item = (as_unsigned(stored) if is_float else stored).item

    def bits(slots: Slots) -> int:
        at = index_in(slots)
        if not 0 <= at < count:
            _inside(table.value, at, at + 1, span)  # which raises
        return item(at)

    expr = Expr(dtype, (lambda slots: Scalar(dtype, bits(slots))) if is_float else bits, index)
    expr.lookup = Lookup(index, bits)
    expr.fits = dtype is not BOOL
    return expr
