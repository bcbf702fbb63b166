"""Leaves a call's scalars and on-chip addresses open, so that one check and one plan serve for all their values.

Nothing declares which operands can be open. The rules and the meaning are tried on an `OpenCall`, and an operand whose
value they need is closed again.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from operator import itemgetter
from typing import Any

from asc_isa.dtypes import DType
from asc_isa.enums import ConfigType, EnumType
from asc_isa.faults import Fault, NotYetKnown
from asc_isa.instruction import Call
from asc_isa.params import TableType
from assembler.support.caches import BoundedCache
from assembler.values.expr import Expr, Slots
from assembler.values.open_address import END, AddressUses, Condition, OpenAddress, hold

MOST_CACHED_CALLS = 8192  # per statement
MOST_VARIANTS = 32  # for the same closed operands: their addresses overlap in different ways
_MOST_CACHED_VALUES = 1024


def values_getter(exprs: list[Expr]) -> Callable[[Slots], tuple[Any, ...]]:
    """Returns a function that evaluates the expressions. It remembers their values by what their slots held."""
    evaluators, used = [expr.evaluate for expr in exprs], {slot for expr in exprs for slot in expr.uses}
    if not used or any(expr.reads_float for expr in exprs):
        return lambda slots: tuple([evaluate(slots) for evaluate in evaluators])
    held_in, known = itemgetter(*used), BoundedCache[Any, tuple[Any, ...]](_MOST_CACHED_VALUES)

    def values(slots: Slots) -> tuple[Any, ...]:
        held = held_in(slots)
        return known.get(held) or known.keep(held, tuple([evaluate(slots) for evaluate in evaluators]))

    return values


def key_getter(exprs: list[Expr]) -> Callable[[Slots], Hashable]:
    """Returns the quickest function whose result tells the values of these operands apart."""
    if not all(expr.placement or isinstance(expr.type, (DType, EnumType, ConfigType)) for expr in exprs):
        return values_getter(exprs)
    evaluators = [(expr.placement.address if expr.placement else expr).evaluate for expr in exprs]
    if not evaluators:
        return type  # the same for any slots, and quicker than a function of ours
    return evaluators[0] if len(evaluators) == 1 else lambda slots: tuple([each(slots) for each in evaluators])


class OpenCall(Call):
    """A call whose open scalars are `NotYetKnown`, and whose open pointers have an `OpenAddress`."""

    __slots__ = ("_names", "_read", "refilled", "uses")

    def __init__(self, call: Call, uses: AddressUses, pointer_names: list[str]) -> None:
        super().__init__(call.overload, call.product, call.operands)
        self.uses = uses
        self.refilled: dict[str, Any] = {}  # see `interpreter.plans.operands`
        self._names = pointer_names
        self._read: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        self._read.add(name)
        return super().__getitem__(name)

    def needed(self) -> set[str]:
        """Returns the operands whose values were asked for in vain."""
        unknown = {name for name in self._read if self.operands.get(name) is NotYetKnown}
        return unknown | {self._names[index] for index in self.uses.needed}


class OpenOperands:
    """A choice of open operands among the varying ones of a statement. At first it has all that can be."""

    def __init__(self, constant_part: Call, varying: dict[str, Expr], closed: frozenset[str] = frozenset()) -> None:
        self._constant_part = constant_part
        self._varying = varying
        self._closed = closed
        candidates = {name: expr for name, expr in varying.items() if name not in closed}
        self.scalars = {name: expr for name, expr in candidates.items() if isinstance(expr.type, (DType, TableType))}
        self.pointers = {name: expr.placement for name, expr in candidates.items() if expr.placement}
        self.names = frozenset([*self.scalars, *self.pointers])
        self.key = key_getter([expr for name, expr in varying.items() if name not in self.names])
        self._addresses = [(at, each.address.evaluate, each.multiple) for at, each in enumerate(self.pointers.values())]

    def closing(self, names: Iterable[str]) -> OpenOperands:
        return OpenOperands(self._constant_part, self._varying, self._closed.union(names))

    def new_addresses(self) -> list[int]:
        return [0] * (len(self.pointers) + 1)

    def locate(self, slots: Slots, addresses: list[int]) -> bool:
        """Puts the open addresses into the list. Returns False for one that is misaligned, or in no memory."""
        for at, evaluate, multiple in self._addresses:
            addresses[at] = address = evaluate(slots)
            if address % multiple or not 0 <= address < END:
                return False
        return True

    def call(self, slots: Slots, addresses: list[int]) -> OpenCall:
        uses, known = AddressUses(addresses, [each.multiple for each in self.pointers.values()]), self._constant_part
        operands = dict(known.operands)
        for name, expr in self._varying.items():
            if name in self.pointers:
                address: Any = OpenAddress(uses, list(self.pointers).index(name))
                operands[name] = self.pointers[name].pointer.at(address)
            else:
                operands[name] = NotYetKnown if name in self.scalars else expr.evaluate(slots)
        return OpenCall(Call(known.overload, known.product, operands), uses, list(self.pointers))


class PassedCalls:
    """The values of a statement's operands with which it is known to break no rule."""

    def __init__(self, operands: OpenOperands) -> None:
        self._start(operands)

    def _start(self, operands: OpenOperands) -> None:
        self._operands = operands
        self._addresses = operands.new_addresses()
        self._scalars = [each.lookup.bits if each.lookup else each.evaluate for each in operands.scalars.values()]
        self._known = BoundedCache[Hashable, list[list[Condition]]](MOST_CACHED_CALLS)

    def is_open(self, name: str) -> bool:
        """Whether this is a scalar that no rule has looked at."""
        return name in self._operands.scalars

    def has(self, slots: Slots) -> bool:
        operands, addresses = self._operands, self._addresses
        try:
            for evaluate in self._scalars:
                evaluate(slots)  # it may not fit its parameter
            if operands.pointers and not operands.locate(slots, addresses):
                return False
            for conditions in self._known.get(operands.key(slots), ()):
                if not conditions or hold(conditions, addresses):
                    return True
        except (Fault, NotYetKnown):
            pass
        return False

    def add(self, slots: Slots) -> None:
        """Takes values with which the call has just passed its rules, and all that those cannot tell from them."""
        operands = self._operands
        try:
            if not operands.locate(slots, self._addresses):
                return
            key, call = operands.key(slots), operands.call(slots, self._addresses)
        except NotYetKnown:
            return
        needed, conditions = operands.names, []
        if needed:
            try:
                if not list(call.faults()):
                    needed, conditions = needed & call.needed(), call.uses.conditions()
            except (TypeError, AttributeError):  # a rule has needed a value
                pass
        if needed:
            self._start(operands.closing(needed))
            return self.add(slots)
        self._known.keep(key, [conditions, *self._known.get(key, ())][:MOST_VARIANTS])
