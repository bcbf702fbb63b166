"""A typed value that is constant, or is computed from the slots of a core: loop counters, variables and tiles."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

from asc_isa.dtypes import I64, DType
from asc_isa.faults import Code, Fault, NotYetKnown, Span
from asc_isa.params import PointerType
from asc_isa.values import Pointer

Slots = list[Any]  # a slot holds None until it is set, and `NotYetKnown` while assembling if only a run can tell

_NO_SLOTS: frozenset[int] = frozenset()


class Expr:
    __slots__ = (
        "base",
        "constant",
        "evaluate",
        "fits",
        "items",
        "lookup",
        "member",
        "offset",
        "operands",
        "placement",
        "read_from",
        "reads_float",
        "runtime",
        "slot",
        "terms",
        "type",
        "uses",
        "value",
    )

    def __init__(self, type_: Any, evaluate: Callable[[Slots], Any], *operands: Expr) -> None:
        self.type = type_
        self.evaluate = evaluate
        self.operands = operands
        self.runtime = False  # it uses a variable, so the assembler cannot know it
        self.uses = _NO_SLOTS  # the slots that it reads
        self.reads_float = False  # from a slot: then equal slots may differ, as 0.0 and -0.0 do
        for operand in operands:
            self.reads_float |= operand.reads_float
            self.runtime |= operand.runtime
            self.uses = self.uses | operand.uses if self.uses else operand.uses
        self.constant = False
        self.value: Any = None  # if it is constant
        self.slot: tuple[int, Any] | None = None  # if it can be assigned to: the slot and its declared type
        self.base: Expr | None = None  # a pointer or view is `base` moved by `offset` bytes
        self.offset: Expr | None = None
        self.items: Any = None  # the elements of an array, the fields of `{...}`, or a window's matrix and corner
        self.member: str | None = None  # an enum's member, if it was written without its scope
        self.fits = False  # its value is one of its type, and a `Scalar` if that is a float; exact ones may not be
        self.read_from: int | None = None  # a slot, if it is just what that holds
        self.terms: tuple[int, list[tuple[int, Expr]]] | None = None  # of a sum: a constant, and factors times terms
        self.placement: Placement | None = None
        self.lookup: Lookup | None = None


class Lookup(NamedTuple):
    """An element of a table, unconverted."""

    position: Expr
    bits: Callable[[Slots], int]  # quicker than its value; of an integer, they may be negative


class Placement(NamedTuple):
    """A pointer operand into one on-chip buffer, of which only the address varies."""

    pointer: Pointer
    address: Expr
    multiple: int  # that the address must be


def is_sum_of_slots(expr: Expr) -> bool:
    terms = [term for _, term in expr.terms[1]] if expr.terms else [expr]
    return all(term.read_from is not None for term in terms)


def constant(type_: Any, value: Any) -> Expr:
    expr = Expr(type_, lambda slots: value)
    expr.constant, expr.value = True, value
    return expr


ZERO = constant(I64, 0)


def apply(type_: Any, function: Callable[..., Any], *operands: Expr) -> Expr:
    """Returns an expression for `function` of the operands, which is constant if they all are."""
    if all(operand.constant for operand in operands):
        return constant(type_, function(*(operand.value for operand in operands)))
    evaluators = [operand.evaluate for operand in operands]
    if len(operands) == 1:
        (only,) = evaluators
        return Expr(type_, lambda slots: function(only(slots)), *operands)
    if len(operands) == 2:
        left, right = evaluators
        if operands[1].constant:
            fixed = operands[1].value
            return Expr(type_, lambda slots: function(left(slots), fixed), *operands)
        return Expr(type_, lambda slots: function(left(slots), right(slots)), *operands)
    return Expr(type_, lambda slots: function(*[evaluate(slots) for evaluate in evaluators]), *operands)


def remembered(expr: Expr) -> Expr:
    """Returns the expression with its last value cached: for a costly one whose slots seldom change, as tiles do."""
    if not expr.uses or expr.reads_float:
        return expr
    held_in, evaluate = itemgetter(*expr.uses), expr.evaluate
    last: tuple[Any, Any] = ((), None)

    def again(slots: Slots) -> Any:
        nonlocal last
        if (held := held_in(slots)) != last[0]:
            last = held, evaluate(slots)
        return last[1]

    return Expr(expr.type, again, expr)


def parts(pointer: Expr) -> tuple[Expr, Expr]:
    """Returns the base of a pointer or view, and its offset from there in bytes."""
    return pointer.base or pointer, pointer.offset or ZERO


def moved(base: Expr, offset: Expr) -> Expr:
    """Returns a pointer or view that lies `offset` bytes past `base`."""
    expr = apply(base.type, lambda start, count: start.plus_bytes(count), base, offset)
    expr.base, expr.offset = base, offset
    return expr


class Unset(Fault):
    """A variable was read before anything set it."""

    def __init__(self, name: str, slot: int, type_: Any, span: Span, way_out: str) -> None:
        what = "pointer" if isinstance(type_, PointerType) else "variable"
        super().__init__(Code.UNDEFINED, f"the {what} `{name}` was never set", span=span, help=way_out)
        self.slot = slot
        self.type = type_


def in_slot(type_: Any, slot: int, runtime: bool, unset: Callable[[], Fault]) -> Expr:
    def read(slots: Slots) -> Any:
        value = slots[slot]
        if value is None:
            raise unset()
        if value is NotYetKnown:
            raise NotYetKnown
        return value

    expr = Expr(type_, read)
    expr.runtime, expr.uses, expr.read_from = runtime, frozenset([slot]), slot
    expr.fits = runtime
    expr.reads_float = isinstance(type_, DType) and type_.is_float
    return expr
