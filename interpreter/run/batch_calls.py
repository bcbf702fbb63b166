"""Gives the plan of each call in each pass of a register loop, asking its meaning as seldom as it can.

On-chip addresses are left open, and so are scalars that are the same in every pass: see
`assembler.values.open_operands`. The passes of a loop then serve again when only those scalars differ.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from copy import copy
from typing import Any, NamedTuple

from asc_isa.faults import Fault
from asc_isa.instruction import Call
from assembler.program import CallStatement, Loop
from assembler.values.expr import Expr, Slots
from assembler.values.invariants import invariants_getter
from assembler.values.open_address import NONE, Condition, OpenAddress, hold
from assembler.values.open_operands import OpenCall, OpenOperands
from interpreter.chip.core import Core
from interpreter.engine.moving import can_move
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Control, DataDependent, Plan
from interpreter.plans.operands import Filler, fillers_of
from interpreter.plans.regions import Region
from interpreter.run.calls import ask_meaning


class Unbatchable(Exception):
    """The loop must run pass by pass."""


class OperandsClosed(Exception):
    """A meaning has needed an open operand. The loop must be planned again."""


class LoopOperands:
    """Which operands of a loop's calls are open. Cores that share its statements share this."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        calls = [each for each in loop.walk() if isinstance(each, CallStatement)]
        changed = {loop.slot, loop.slot + 1, *loop.changed_slots()}
        self.of: dict[CallStatement, OpenOperands] = {}
        for call in calls:
            operands = OpenOperands(Call(call.overload, call.product, call.fixed), call.varying)
            differs = any(expr.uses & changed for name, expr in call.varying.items() if name not in operands.pointers)
            self.of[call] = operands.closing(operands.scalars) if differs and operands.scalars else operands
        self.closings = 0
        self.invariants = self._invariants()  # gives the values from outside the loop that its plans depend on

    def close(self, statement: CallStatement, names: Iterable[str]) -> OperandsClosed:
        self.of[statement] = self.of[statement].closing(names)
        self.closings += 1
        self.invariants = self._invariants()
        return OperandsClosed()

    def _invariants(self) -> Callable[[Slots], tuple[Any, ...]]:
        exprs: list[Expr] = []
        for each in list(self._loop.walk())[1:]:
            if isinstance(each, CallStatement):
                exprs += [expr for name, expr in each.varying.items() if name not in self.of[each].scalars]
            else:
                exprs += each.exprs()
        return invariants_getter(exprs, self._loop.slot, self._loop.changed_slots())


class Answered(NamedTuple):
    """What a meaning made of a call, for all open addresses that meet the conditions."""

    plan: Plan | None  # at the addresses that it was first asked for
    moves: list[tuple[int, int]]  # for each read and write: the index of its open address, and that address then
    conditions: list[Condition]
    controls: list[tuple[Region, Control]]
    context: CallContext
    fillers: list[Filler]


class PassCalls:
    """The calls of a loop, while it is planned on one core."""

    def __init__(self, core: Core, operands: LoopOperands, control_in: Callable[[Region], Control]) -> None:
        self._core = core
        self._operands = operands
        self._control_in = control_in
        self._known: dict[tuple[CallStatement, Hashable], Answered] = {}

    def answer(self, statement: CallStatement, slots: Slots) -> tuple[Answered, list[int], bool]:
        """Returns the answer, by how much each of its regions has moved since, and whether it is new."""
        operands = self._operands.of[statement]
        addresses = operands.new_addresses()
        if not operands.locate(slots, addresses):
            raise Unbatchable
        key = statement, operands.key(slots)
        known = self._known.get(key)
        is_new = known is None or not hold(known.conditions, addresses)
        if known is None or is_new or any(self._control_in(region) is not held for region, held in known.controls):
            known = self._known[key] = self._ask(statement, operands.call(slots, addresses))
            is_new = True
        return known, [addresses[index] - first for index, first in known.moves], is_new

    def _ask(self, statement: CallStatement, call: OpenCall) -> Answered:
        operands = self._operands.of[statement]
        try:
            plan, controls, context = self._plan_of(call)
        except (Unbatchable, OperandsClosed):
            if not call.needed():
                raise
        except Fault:
            if not call.needed():
                raise Unbatchable from None
        except Exception:  # it has needed a value. A bug of its own shows again when it gets one
            if not operands.names:
                raise
            raise self._operands.close(statement, call.needed() or operands.names) from None
        if needed := call.needed() | operands.scalars.keys() - call.refilled.keys():
            raise self._operands.close(statement, needed)
        if operands.pointers and (context.updated or (plan and not can_move(plan))):
            raise self._operands.close(statement, operands.pointers)
        moves: list[tuple[int, int]] = []
        if plan:
            placed = [_placed(region, call.uses.addresses, moves) for region in (*plan.reads, *plan.writes)]
            plan = plan._replace(reads=placed[: len(plan.reads)], writes=placed[len(plan.reads) :])
        return Answered(plan, moves, call.uses.conditions(), controls, context, fillers_of(call, operands))

    def _plan_of(self, call: OpenCall) -> tuple[Plan | None, list[tuple[Region, Control]], CallContext]:
        if any(call.faults()) or call.needed():
            raise Unbatchable
        context, effects, fault = ask_meaning(self._core, call)
        is_stale = any(setting.stale and setting.stale(value) for setting, value in context.asked.items())
        if fault or context.faults or context.changed or is_stale or len(effects) > 1:
            raise Unbatchable
        plan: Any = effects[0] if effects else None
        controls = []
        if isinstance(plan, DataDependent):
            controls = [(region, self._control_in(region)) for region in plan.controls]
            plan = plan.then(*(control for _, control in controls))
        if plan is not None and not isinstance(plan, Plan):
            raise Unbatchable
        return plan, controls, context


def _placed(region: Region, addresses: list[int], moves: list[tuple[int, int]]) -> Region:
    """Returns the region at these addresses, and notes in `moves` which of them it follows."""
    address: Any = region.pointer.address
    if not isinstance(address, OpenAddress):
        moves.append((NONE, 0))
        return region
    moves.append((address.plus, addresses[address.plus]))
    placed = copy(region)
    placed.pointer = region.pointer.at(addresses[address.plus] + address.offset)
    return placed
