"""Asks the meanings what the passes of a register loop would do, and stacks their plans, without running any."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import Fault
from asc_isa.numerics import Array
from asc_isa.products import Pipe, Space
from asc_isa.values import Buffer
from assembler.program import Assign, Branch, CallStatement, Loop, Position, StatementList
from interpreter.checks.undefined import listed
from interpreter.chip.core import Core
from interpreter.plans import regions
from interpreter.plans.call_context import Setting
from interpreter.plans.effects import Control, Plan
from interpreter.plans.operands import Filler
from interpreter.plans.regions import Region
from interpreter.run.batch_calls import LoopOperands, PassCalls, Unbatchable

_MOST_PASSES = 4096


class Place(NamedTuple):
    """Where a call stands in a loop."""

    position: int  # in its list of statements
    in_branch: int  # its line, if that list is a branch's; else 0, since loops on other lines may share the passes
    statement: CallStatement


class Stack(NamedTuple):
    """One statement over all passes. Its regions of UB have a leading axis of passes."""

    place: Place
    plan: Plan
    first_pass: Plan
    constants: list[Array] | None  # what it writes in each pass, if it reads nothing
    fillers: list[Filler]  # of its open scalars


class _InPass(NamedTuple):
    """One call in one pass."""

    plan: Plan
    moved: list[int]  # the bytes to add to the address of each read and write
    fillers: list[Filler]


@dataclass(eq=False)
class Passes:
    """The first `number` passes of a loop, which are alike and hand on nothing but accumulators."""

    number: int
    steps: int  # that they stand for
    stacks: list[Stack]
    slots: dict[int, Any]  # the slots that the passes set, with their last values
    asked: dict[Setting[Any], Any]
    controls: list[tuple[Region, bytes]]  # registers from before the loop that decide what they touch
    position: Position | None  # of the only core that they hold for, if a meaning asked
    in_place: bool | None = None  # once they are known to be independent: whether any writes over what it reads

    def are_valid_for(self, core: Core) -> bool:
        is_set_alike = all(core.setting(setting) == value for setting, value in self.asked.items())
        is_masked_alike = all(_held_in(core, region) == held for region, held in self.controls)
        return self.position in (None, core.position) and is_set_alike and is_masked_alike


def _held_in(core: Core, register: Region) -> bytes:
    return core.memory_of(register.pointer).data.tobytes()


class _Planner:
    def __init__(self, core: Core, operands: LoopOperands) -> None:
        self.core = core
        self.slots = list(core.slots)
        self.changed: dict[int, Any] = {}
        self.asked: dict[Setting[Any], Any] = {}
        self.controls: dict[Buffer, tuple[Region, bytes]] = {}
        self.asked_position = False
        self.steps = 0
        self._operands = operands
        self._calls = PassCalls(core, operands, self._control)
        self._made: dict[Any, tuple[CallStatement, Plan]] = {}  # what has written each register in this pass

    def one_pass(self, loop: Loop, counter: int, number: int) -> dict[Place, _InPass]:
        self.slots[loop.slot : loop.slot + 2] = counter, number
        calls: dict[Place, _InPass] = {}
        self._made = {}
        self._go_through(loop.body, False, calls)
        return calls

    def _go_through(self, body: StatementList, is_branch: bool, calls: dict[Place, _InPass]) -> None:
        self.steps += len(body.statements)
        for position, statement in enumerate(body.statements):
            if isinstance(statement, Assign):
                self._set(statement.slot, statement.value.evaluate(self.slots))
            elif isinstance(statement, Branch):
                is_taken = statement.condition.evaluate(self.slots)
                self._go_through(statement.then if is_taken else statement.otherwise, True, calls)
            elif isinstance(statement, CallStatement) and (call := self._issue(statement)):
                calls[Place(position, body.lines[position] if is_branch else 0, statement)] = call
                for region in call.plan.writes:
                    self._made[region.pointer.buffer] = statement, call.plan

    def _set(self, slot: int, value: Any) -> None:
        self.slots[slot] = self.changed[slot] = value

    def _issue(self, statement: CallStatement) -> _InPass | None:
        answered, moved, is_new = self._calls.answer(statement, self.slots)
        plan, context = answered.plan, answered.context
        if is_new:
            if plan and not _is_plain(plan):
                raise Unbatchable
            self.asked.update(context.asked)
            self.asked_position |= context.asked_position
        for name, value in context.updated.items():
            if target := statement.targets.get(name):
                self._set(target.slot, target.convert(value))
        return plan and _InPass(plan, moved, answered.fillers)

    def _control(self, region: Region) -> Control:
        """Returns what a register holds, if it was set before the loop, or in this pass from scalars alone."""
        register = region.pointer.buffer
        if not regions.is_whole_register(region) or register is None:
            raise Unbatchable
        if register in self._made:
            statement, plan = self._made[register]
            if plan.reads or not plan.compute or len(plan.writes) != 1:
                raise Unbatchable
            if scalars := self._operands.of[statement].scalars:
                raise self._operands.close(statement, scalars)
            held = np.broadcast_to(listed(plan.compute())[0], plan.writes[0].shape).tobytes()
        else:
            if register not in self.controls:
                self.controls[register] = region, _held_in(self.core, region)
            held = self.controls[register][1]
        return _defined_control(held, region.dtype, region.shape)


@lru_cache(maxsize=256)
def _defined_control(held: bytes, dtype: DType, shape: tuple[int, ...]) -> Control:
    known = np.frombuffer(b"\xff" * len(held), f"<u{dtype.size}")
    return Control(np.frombuffer(held, dtype.storage).reshape(shape), known.reshape(shape), _never_called)


def _never_called(undefined: Array) -> None:
    raise Unbatchable


def _is_plain(plan: Plan) -> bool:
    """Whether the plan only computes on PIPE_V, between UB and registers, and writes registers whole."""
    if plan.scratch or plan.result or plan.atomic or plan.pipe not in (None, Pipe.V):
        return False
    for region in (*plan.reads, *plan.writes):
        if region.footprint is None or region.pointer.space not in (Space.UB, Space.REGISTER):
            return False
        if abs(region.pointer.address) >= 1 << 32:  # stacking would overflow; the pass reports it by itself
            return False
    return all(region.pointer.space is Space.UB or regions.is_whole_register(region) for region in plan.writes)


def _carries_register(plans: list[Plan], controls: set[Buffer]) -> bool:
    """Whether a pass reads a register as an earlier pass left it, other than in a call that accumulates."""
    writers = Counter(filter(None, (in_register(region) for plan in plans for region in plan.writes)))
    pending = set(writers)
    for plan in plans:
        targets = [in_register(region) for region in plan.writes]
        for region in plan.reads:
            if (register := in_register(region)) and register in pending:
                is_own = targets == [register] and writers[register] == 1
                if not (is_own and plan.compute and regions.is_whole_register(region)):
                    return True
        pending.difference_update(targets)
    return not controls.isdisjoint(writers)


def _same_function(one: Any, other: Any) -> bool:
    """Whether two closures or values are provably the same."""
    if one is other or type(one) is not type(other):
        return one is other
    if isinstance(one, FunctionType):
        held = [[cell.cell_contents for cell in each.__closure__ or ()] for each in (one, other)]
        return one.__code__ is other.__code__ and _same_function(
            (*held[0], one.__defaults__), (*held[1], other.__defaults__)
        )
    if isinstance(one, partial):
        return _same_function(*((each.func, each.args, tuple(each.keywords.items())) for each in (one, other)))
    if isinstance(one, (tuple, list)):
        return len(one) == len(other) and all(map(_same_function, one, other))
    if isinstance(one, (np.ndarray, np.generic)):
        return (one.dtype, one.shape, one.tobytes()) == (other.dtype, other.shape, other.tobytes())
    return isinstance(one, (int, str, bytes, slice)) and one == other


def _same_but_for_address(one: Region, other: Region) -> bool:
    a, b = one.pointer, other.pointer
    if (a.buffer, one.dtype, one.shape, one.strides) != (b.buffer, other.dtype, other.shape, other.strides):
        return False
    if a.space is Space.REGISTER and a.address != b.address:
        return False
    return one.strides is not None or _same_function((one.offsets, one.enabled), (other.offsets, other.enabled))


def _alike(one: Plan, other: Plan) -> bool:
    if one is other:
        return True
    if (len(one.reads), len(one.writes)) != (len(other.reads), len(other.writes)):
        return False
    if not all(map(_same_but_for_address, (*one.reads, *one.writes), (*other.reads, *other.writes))):
        return False
    return not one.reads or (_same_function(one.compute, other.compute) and _same_function(one.inspect, other.inspect))


def plan_passes(core: Core, loop: Loop, operands: LoopOperands, counters: range) -> Passes:
    """Returns the longest run of first passes that can be stacked. Raises `Unbatchable` or `OperandsClosed`."""
    planner, count, steps, slots = _Planner(core, operands), 0, 0, dict[int, Any]()
    calls: dict[Place, list[_InPass]] = {}
    for number, counter in enumerate(counters[:_MOST_PASSES]):
        try:
            this = planner.one_pass(loop, counter, number)
        except (Fault, Unbatchable):
            break  # that pass runs on its own, and reports what it must
        if not number:
            calls = {place: [] for place in this}
            if _carries_register([call.plan for call in this.values()], set(planner.controls)):
                break
        elif this.keys() != calls.keys() or not all(_alike(calls[at][0].plan, call.plan) for at, call in this.items()):
            break
        for place, call in this.items():
            calls[place].append(call)
        count, steps, slots = number + 1, planner.steps, dict(planner.changed)
    if count < 2:
        raise Unbatchable
    stacks = [_stack(place, each) for place, each in calls.items()]
    only_for = core.position if planner.asked_position else None
    return Passes(count, steps, stacks, slots, planner.asked, list(planner.controls.values()), only_for)


def _stack(place: Place, calls: Sequence[_InPass]) -> Stack:
    (plan, _, fillers), constants = calls[0], None
    stacked = [*plan.reads, *plan.writes]
    for at, first in enumerate(stacked):
        if not in_register(first):
            addresses = [(*call.plan.reads, *call.plan.writes)[at].pointer.address + call.moved[at] for call in calls]
            stacked[at] = _stacked(first, np.array(addresses) - first.pointer.address)
    if not plan.reads and not fillers:
        made = [listed(call.plan.compute()) for call in calls if call.plan.compute]
        constants = [
            np.stack([np.broadcast_to(outputs[i], region.shape) for outputs in made])
            for i, region in enumerate(plan.writes)
        ]
    whole = plan._replace(reads=stacked[: len(plan.reads)], writes=stacked[len(plan.reads) :])
    return Stack(place, whole, plan, constants, fillers)


def in_register(region: Region) -> Buffer | None:
    return region.pointer.buffer if region.pointer.space is Space.REGISTER else None


def _stacked(first: Region, shifts: Array) -> Region:
    """Returns one region, with a leading axis of passes, for regions of UB that lie so many bytes past the first."""
    step = int(shifts[1])
    if first.strides is not None and np.array_equal(shifts, np.arange(len(shifts)) * step):
        return regions.strided(first.pointer, (len(shifts), *first.shape), (step, *first.strides), first.dtype)
    offsets = np.zeros(first.shape, np.int64)
    offsets[... if first.enabled is None else first.enabled] = first.element_offsets().reshape(
        first.shape if first.enabled is None else -1
    )
    return regions.indexed(first.pointer, np.add.outer(shifts, offsets), first.dtype, first.enabled)
