"""Turns a statement into the action that issues it on one core. All that can be decided once is decided here."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from asc_isa.faults import ERROR, NOTE, SURVIVABLE, Code, Fault, diverged
from asc_isa.instruction import Call
from asc_isa.products import Pipe
from assembler.program import (
    MOST_CACHED_CALLS,
    Assign,
    Assume,
    Branch,
    CallStatement,
    HostStatement,
    Loop,
    Reported,
    Statement,
    VectorFunctionStart,
)
from assembler.support.caches import BoundedCache
from interpreter.chip.core import Core, Frame
from interpreter.chip.signals import Effect, Signal
from interpreter.chip.state import Stop
from interpreter.engine.data_dependent import BoundDataDependent
from interpreter.engine.execute import BoundPlan, Invocation
from interpreter.meanings import meaning_of
from interpreter.memory.access import far_address
from interpreter.memory.causes import Note
from interpreter.observe import directives
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Action, Plan
from interpreter.run import batch_run, host


def bind(core: Core, statement: Statement) -> Action:
    """Returns the action that issues a statement on a core.

    An action returns `ENTERED` if it has pushed a frame, and any other true value to end the core's turn.
    """
    if isinstance(statement, CallStatement):
        return _call_action(core, statement)
    if isinstance(statement, HostStatement):
        return host.bind(core, statement)
    binder = _BINDERS.get(type(statement))
    return binder(core, statement) if binder else directives.bind(core, statement)


def _call_action(core: Core, statement: CallStatement) -> Action:
    slots, offset = core.slots, statement.gm_offset
    if not statement.varying:
        action = _under_settings(core, statement, ())
    else:
        actions = BoundedCache[tuple[Any, ...], Action](MOST_CACHED_CALLS)  # by the values of the varying operands
        tiles_in = statement.tiles_in
        last_tiles: Any = ()
        chosen: Any = None

        def action(line: int, shift: int) -> Any:
            nonlocal last_tiles, chosen
            if tiles_in is None or tiles_in(slots) != last_tiles:
                values = statement.values(slots)
                chosen = actions.get(values) or actions.keep(values, _under_settings(core, statement, values))
                last_tiles = tiles_in and tiles_in(slots)
            return chosen(line, shift)

    if offset.constant and not offset.value:
        return action
    further = offset.evaluate
    return lambda line, shift: action(line, shift + further(slots))


class _Prepared(NamedTuple):
    asked: dict[Setting[Any], Any]  # it holds while the settings have these values
    action: Action


def _under_settings(core: Core, statement: CallStatement, values: tuple[Any, ...]) -> Action:
    """Returns an action that asks the meaning again whenever a setting that it depends on has a new value."""
    call, warnings = statement.call(values)
    asked, run = first = _prepare(core, statement, call, warnings)
    if not asked:
        return run
    known = BoundedCache[tuple[Any, ...], _Prepared](MOST_CACHED_CALLS)
    known.keep(tuple(asked.items()), first)
    assumed, current = asked.items(), core.settings.items()

    def action(line: int, shift: int) -> Any:
        nonlocal asked, assumed, run
        if not assumed <= current:
            prepared = known.get(tuple([(setting, core.settings[setting]) for setting in asked]))
            if prepared is None:
                prepared = _prepare(core, statement, call, warnings)
                known.keep(tuple(prepared.asked.items()), prepared)
            asked, run = prepared
            assumed = asked.items()
        return run(line, shift)

    return action


def _stale_notes(core: Core, context: CallContext) -> Callable[[], tuple[Note, ...]] | None:
    """Returns a function that names the lines that left the stale state that the call runs under; None without any."""
    told = [(s, text) for s, value in context.asked.items() if s.stale and (text := s.stale(value))]
    if not told:
        return None
    return lambda: tuple((core.set_on[setting], f"a later call ran under {text}") for setting, text in told)


def _prepare(core: Core, statement: CallStatement, call: Call, warnings: list[Fault]) -> _Prepared:
    overload, unit = call.overload, core.position.unit
    context = CallContext(core.position, core.setting)
    context.faults += warnings
    parts: list[Any] = []
    try:
        if unit and overload.unit not in (None, unit):
            message = f"`{overload.name}` does nothing on a {unit} core: the vendor's code leaves it out there"
            context.report(Fault(Code.CONSTRAINT, message, help=f"move it to a {overload.unit} core", severity=NOTE))
        elif overload.instruction.rebinds:
            context.updated.update(overload.instruction.rebinds(call))
        elif fault := far_address(call.operands.values()):
            raise fault
        elif effects := meaning_of(overload.instruction)(call, context):
            if not isinstance(effects, list):
                effects = [effects]
            parts = [_bind_effect(core, statement, effect) for effect in effects]
    except Fault as fault:
        return _Prepared(context.asked, partial(_fail, core, statement, fault, _stale_notes(core, context)))
    stale = _stale_notes(core, context)
    plans = [part for part in parts if isinstance(part, (BoundPlan, BoundDataDependent))]
    if len(plans) > 1 or stale:
        action: Action = partial(_issue_parts, core, parts, stale)
    else:
        actions = [part.action() if part in plans else part for part in parts]
        action = actions[0] if len(actions) == 1 else partial(_issue_each, actions)
    if overload.form.sync:
        action = _then_barrier(core, action)
    return _Prepared(context.asked, _with_changes(core, statement, context, action))


def _bind_effect(core: Core, statement: CallStatement, effect: Effect) -> BoundPlan | BoundDataDependent | Action:
    if isinstance(effect, Signal):
        return effect.bind(core)
    return (
        BoundPlan(core, statement, effect) if isinstance(effect, Plan) else BoundDataDependent(core, statement, effect)
    )


def _fail(core: Core, statement: CallStatement, fault: Fault, stale: Any, line: int, shift: int) -> None:
    core.machine.report_fault(fault, line, statement, stale() if stale else ())
    raise Stop


def _issue_parts(core: Core, parts: list[Any], stale: Any, line: int, shift: int) -> bool:
    invocation = Invocation(line, shift, core.machine.next_tick(), stale() if stale else ())
    must_yield = False
    for part in parts:
        if isinstance(part, (BoundPlan, BoundDataDependent)):
            part.submit(invocation)
        else:
            must_yield |= bool(part(line, shift))
    return must_yield


def _issue_each(actions: list[Action], line: int, shift: int) -> bool:
    must_yield = False
    for action in actions:
        if action(line, shift):
            must_yield = True
    return must_yield


def _then_barrier(core: Core, action: Action) -> Action:
    barrier = core.barrier_all

    def synced(line: int, shift: int) -> bool:
        action(line, shift)
        return barrier(line)

    return synced


def _with_changes(core: Core, statement: CallStatement, context: CallContext, action: Action) -> Action:
    """Returns the action with what else happens at issue: warnings, and new values of settings and variables."""
    settings, set_on, changed, faults = core.settings, core.set_on, context.changed, context.faults
    traced = [setting for setting, value in changed.items() if setting.stale and setting.stale(value)]
    updates = [(statement.targets[name], value) for name, value in context.updated.items() if name in statement.targets]
    if not (changed or faults or updates):
        return action

    def changing(line: int, shift: int) -> Any:
        must_yield = action(line, shift)
        settings.update(changed)
        for setting in traced:
            set_on[setting] = line
        for target, value in updates:
            core.assign(target, value)
        for fault in faults:
            core.machine.report_fault(fault, line, statement)
        return must_yield

    return changing


def _assign(core: Core, statement: Assign) -> Action:
    slots, slot, evaluate = core.slots, statement.slot, statement.value.evaluate

    def assign(line: int, shift: int) -> None:
        slots[slot] = evaluate(slots)

    return assign


def _loop(core: Core, loop: Loop) -> Action:
    def enter(line: int, shift: int) -> bool:
        counters = loop.passes.evaluate(core.slots)
        if counters and loop.body.statements:
            frame = Frame(loop.body, loop, counters)
            if core.machine.batching and len(counters) >= batch_run.FEWEST_PASSES:
                frame.number = batch_run.run_first_passes(core, loop, counters)
            core.slots[loop.slot : loop.slot + 2] = counters[frame.number], frame.number
            core.frames.append(frame)
        return ENTERED

    return enter


def _branch(core: Core, branch: Branch) -> Action:
    def choose(line: int, shift: int) -> Any:
        block = branch.then if branch.condition.evaluate(core.slots) else branch.otherwise
        if not block.statements:
            return False
        core.frames.append(Frame(block))
        return ENTERED

    return choose


def _vector_function(core: Core, statement: VectorFunctionStart) -> Action:
    return core.pipes[Pipe.V].issue_barrier


def _assume(core: Core, statement: Assume) -> Action:
    """It ends the core's turn, so that a recorded core that polls memory sees what the others have written since."""

    def check(line: int, shift: int) -> bool:
        if statement.condition.evaluate(core.slots):
            return True
        if statement.condition.constant:
            message = "the recording stops here, before the kernel's end"
            raise Fault(Code.DIVERGED, message, help="mend what stopped it, and record the program again")
        raise diverged("this is false now")

    return check


def _report(core: Core, statement: Reported) -> Action:
    fault = statement.fault

    def report(line: int, shift: int) -> None:
        core.machine.report_fault(fault, line)
        if fault.severity == ERROR and fault.code not in SURVIVABLE:
            raise Stop

    return report


ENTERED: Any = "entered"  # what an action returns after it pushed a frame: the core goes on at once

_BINDERS: dict[type, Callable[[Core, Any], Action]] = {
    Assign: _assign,
    Loop: _loop,
    Branch: _branch,
    VectorFunctionStart: _vector_function,
    Assume: _assume,
    Reported: _report,
}
