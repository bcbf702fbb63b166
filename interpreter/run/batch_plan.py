"""Asks the meanings what the passes of a register loop would do, and stacks their plans, without running any."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import Fault
from asc_isa.numerics import Array
from asc_isa.products import Pipe, Product, Space, Unit
from asc_isa.values import Buffer
from assembler.program import Assign, CallStatement, Loop, Position
from interpreter.checks.undefined import listed
from interpreter.chip.core import Core
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning_of
from interpreter.memory.access import far_address
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Control, DataDependent, Plan
from interpreter.plans.regions import Region

_MOST_PASSES = 4096


class Unbatchable(Exception):
    """The loop must run pass by pass."""


class Stack(NamedTuple):
    """One statement over all passes. Its regions of UB have a leading axis of passes."""

    position: int  # in the loop's body
    statement: CallStatement
    plan: Plan
    first_pass: Plan
    constants: list[Array] | None  # what it writes in each pass, if it reads nothing


@dataclass(eq=False)
class Passes:
    """The first `number` passes of a loop, which are alike and carry no register from one to the next."""

    number: int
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
    def __init__(self, core: Core) -> None:
        self.core = core
        self.slots = list(core.slots)
        self.changed: dict[int, Any] = {}
        self.asked: dict[Setting[Any], Any] = {}
        self.controls: dict[Buffer, tuple[Region, bytes]] = {}
        self.asked_position = False
        self._issued: dict[tuple[CallStatement, tuple[Any, ...]], tuple[Effects, CallContext]] = {}

    def one_pass(self, loop: Loop, counter: int, number: int) -> dict[int, Plan]:
        self.slots[loop.slot : loop.slot + 2] = counter, number
        plans, made = {}, dict[Any, Plan]()  # `made`: the plan that has written each register in this pass
        for position, statement in enumerate(loop.body.statements):
            if isinstance(statement, Assign):
                self._set(statement.slot, statement.value.evaluate(self.slots))
            elif not isinstance(statement, CallStatement):
                raise Unbatchable
            elif plan := self._issue(statement, made):
                plans[position] = plan
                made.update((region.pointer.buffer, plan) for region in plan.writes)
        return plans

    def _set(self, slot: int, value: Any) -> None:
        self.slots[slot] = self.changed[slot] = value

    def _issue(self, statement: CallStatement, made: dict[Any, Plan]) -> Plan | None:
        overload = statement.overload
        if overload.pipe is not Pipe.V or overload.form.sync or overload.instruction.rebinds:
            raise Unbatchable
        key = statement, statement.values(self.slots)
        if key not in self._issued:
            call, warnings = statement.call(key[1])
            if far_address(call.operands.values()):
                raise Unbatchable
            context = CallContext(self.core.position, self.core.setting)
            self._issued[key] = meaning_of(overload.instruction)(call, context), context
            is_stale = any(setting.stale and setting.stale(value) for setting, value in context.asked.items())
            if warnings or context.faults or context.changed or is_stale:
                raise Unbatchable
            self.asked.update(context.asked)
            self.asked_position |= context.asked_position
        effects, context = self._issued[key]
        for name, value in context.updated.items():
            if target := statement.targets.get(name):
                self._set(target.slot, target.convert(value))
        plan: Any = effects
        if isinstance(effects, DataDependent):
            plan = effects.then(*(self._control(region, made) for region in effects.controls))
        if plan is not None and not (isinstance(plan, Plan) and _is_plain(plan)):
            raise Unbatchable
        return plan

    def _control(self, region: Region, made: dict[Any, Plan]) -> Control:
        """Returns what a register holds, if it was set before the loop, or in this pass from scalars alone."""
        register = region.pointer.buffer
        if not regions.is_whole_register(region) or register is None:
            raise Unbatchable
        if plan := made.get(register):
            if plan.reads or not plan.compute or len(plan.writes) != 1:
                raise Unbatchable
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


def _carries_register(plans: dict[int, Plan], controls: set[Buffer]) -> bool:
    """Whether a pass reads a register as an earlier pass left it."""
    in_loop = {r.pointer.buffer for plan in plans.values() for r in plan.writes if r.pointer.space is Space.REGISTER}
    pending = set(in_loop)
    for plan in plans.values():
        if any(r.pointer.buffer in pending for r in plan.reads if r.pointer.space is Space.REGISTER):
            return True
        pending -= {region.pointer.buffer for region in plan.writes}
    return bool(in_loop & controls)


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


def plan_passes(core: Core, loop: Loop, counters: range) -> Passes:
    """Returns the longest run of first passes that can be stacked, or raises `Unbatchable`."""
    if core.machine.product is not Product.A950 or core.position.unit is Unit.CUBE:
        raise Unbatchable
    planner, count, slots = _Planner(core), 0, dict[int, Any]()
    plans: dict[int, list[Plan]] = {}
    for number, counter in enumerate(counters[:-1][:_MOST_PASSES]):
        try:
            this = planner.one_pass(loop, counter, number)
        except (Fault, Unbatchable):
            break  # that pass runs on its own, and reports what it must
        if not number:
            plans = {position: [] for position in this}
            if _carries_register(this, set(planner.controls)):
                break
        elif this.keys() != plans.keys() or not all(_alike(plans[at][0], plan) for at, plan in this.items()):
            break
        for position, plan in this.items():
            plans[position].append(plan)
        count, slots = number + 1, dict(planner.changed)
    if count < 2:
        raise Unbatchable
    statements: Any = loop.body.statements
    stacks = [_stack(position, statements[position], each) for position, each in plans.items()]
    only_for = core.position if planner.asked_position else None
    return Passes(count, stacks, slots, planner.asked, list(planner.controls.values()), only_for)


def _stack(position: int, statement: CallStatement, plans: Sequence[Plan]) -> Stack:
    plan, constants = plans[0], None
    reads = [r if in_register(r) else _stacked([p.reads[i] for p in plans]) for i, r in enumerate(plan.reads)]
    writes = [r if in_register(r) else _stacked([p.writes[i] for p in plans]) for i, r in enumerate(plan.writes)]
    if not plan.reads:
        made = [listed(each.compute()) for each in plans if each.compute]
        constants = [
            np.stack([np.broadcast_to(outputs[i], region.shape) for outputs in made])
            for i, region in enumerate(plan.writes)
        ]
    return Stack(position, statement, plan._replace(reads=reads, writes=writes), plan, constants)


def in_register(region: Region) -> Buffer | None:
    return region.pointer.buffer if region.pointer.space is Space.REGISTER else None


def _stacked(alike: Sequence[Region]) -> Region:
    """Returns one region, with a leading axis of passes, for regions of UB that differ only in their address."""
    first = alike[0]
    shifts = np.array([region.pointer.address for region in alike]) - first.pointer.address
    step = int(shifts[1])
    if first.strides is not None and np.array_equal(shifts, np.arange(len(alike)) * step):
        return regions.strided(first.pointer, (len(alike), *first.shape), (step, *first.strides), first.dtype)
    offsets = np.zeros(first.shape, np.int64)
    offsets[... if first.enabled is None else first.enabled] = first.element_offsets().reshape(
        first.shape if first.enabled is None else -1
    )
    return regions.indexed(first.pointer, np.add.outer(shifts, offsets), first.dtype, first.enabled)
