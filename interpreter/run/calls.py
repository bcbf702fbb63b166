"""Asks a call's meaning, and binds the answer to a core as one action."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from asc_isa.families.system.assignments import SCALAR_LOAD
from asc_isa.faults import NOTE, Code, Fault
from asc_isa.instruction import Call, Overload
from asc_isa.products import Unit
from assembler.program import CallStatement
from assembler.support.caches import BoundedCache
from assembler.values.open_operands import MOST_CACHED_CALLS
from interpreter.checks.inherited import watching_settings
from interpreter.chip.core import Core
from interpreter.chip.signals import Effect, Signal
from interpreter.chip.state import Stop
from interpreter.engine.data_dependent import BoundDataDependent
from interpreter.engine.execute import BoundPlan, Invocation
from interpreter.meanings import meaning_of
from interpreter.memory.access import far_address
from interpreter.memory.causes import Note
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Action, Plan

PlanBinder = Callable[[Plan], BoundPlan]


class Answer(NamedTuple):
    """What a meaning made of a call."""

    context: CallContext
    effects: list[Effect]
    fault: Fault | None = None


class _Prepared(NamedTuple):
    asked: dict[Setting[Any], Any]  # it holds while the settings have these values
    action: Action


def under_settings(core: Core, statement: CallStatement, values: tuple[Any, ...]) -> Action:
    """Returns an action that asks the meaning again whenever a setting that it depends on has a new value."""
    call, warnings = statement.call(values)
    asked, run = first = _prepare(core, statement, call, warnings)
    if not asked:
        return run
    known = BoundedCache[tuple[Any, ...], _Prepared](MOST_CACHED_CALLS)
    known.keep(tuple(asked.items()), first)
    settings, held_in = core.settings, itemgetter(*asked)
    assumed = held_in(asked)

    def action(line: int, shift: int) -> Any:
        nonlocal asked, assumed, held_in, run
        if held_in(settings) != assumed:
            prepared = known.get(tuple([(setting, settings[setting]) for setting in asked]))
            if prepared is None:
                prepared = _prepare(core, statement, call, warnings)
                known.keep(tuple(prepared.asked.items()), prepared)
            asked, run = prepared
            held_in = itemgetter(*asked)
            assumed = held_in(asked)
        return run(line, shift)

    return action


def _stale_notes(core: Core, context: CallContext) -> Callable[[], tuple[Note, ...]] | None:
    """Returns a function that names the lines that left the stale state that the call runs under; None without any."""
    told = [(s, text) for s, value in context.asked.items() if s.stale and (text := s.stale(value))]
    if not told:
        return None
    set_on, notes = core.set_on, [(setting, f"a later call ran under {text}") for setting, text in told]
    return lambda: tuple([(set_on[setting], note) for setting, note in notes])


def _leave_out(overload: Overload, unit: Unit, context: CallContext) -> None:
    """For a call on the kind of core that does not run it."""
    way_out = f"move it to a {overload.unit} core"
    if overload.instruction is SCALAR_LOAD:
        raise Fault(Code.CONSTRAINT, f"a {unit} core has no UB, so it cannot load from it", operand="src", help=way_out)
    name = f"`{overload.name}`" if overload.instruction.callable_by_name else overload.name
    message = f"{name} does nothing on a {unit} core: the vendor's code leaves it out there"
    context.report(Fault(Code.CONSTRAINT, message, help=way_out, severity=NOTE))


def ask_meaning(core: Core, call: Call, warnings: Sequence[Fault] = ()) -> Answer:
    overload, unit = call.overload, core.position.unit
    context = CallContext(core.position, core.setting)
    context.faults += warnings
    effects = None
    try:
        if unit and overload.unit not in (None, unit):
            _leave_out(overload, unit, context)
        elif overload.instruction.rebinds:
            context.updated.update(overload.instruction.rebinds(call))
        elif fault := far_address(call.operands.values()):
            raise fault
        else:
            effects = meaning_of(overload.instruction)(call, context)
    except Fault as fault:
        return Answer(context, [], fault)
    listed = effects if isinstance(effects, list) else [effects] if effects else []
    return Answer(context, core.machine.adapt(call, context, listed))


def _shared_answer(core: Core, call: Call, warnings: list[Fault]) -> Answer:
    """Cores that share a statement mostly get the same answer, so only the first asks."""
    answers, key = core.machine.answers, (call, core.position.unit)
    known: Answer | None = answers.get(key)
    if known and all(core.setting(setting) == value for setting, value in known.context.asked.items()):
        return known
    answer = ask_meaning(core, call, warnings)
    return answer if answer.context.asked_position or key[1] is None else answers.keep(key, answer)


def _prepare(core: Core, statement: CallStatement, call: Call, warnings: list[Fault]) -> _Prepared:
    answer = _shared_answer(core, call, warnings)
    context, fault = answer.context, answer.fault
    if fault is None:
        try:
            return _Prepared(context.asked, action_of(core, statement, call, answer))
        except Fault as raised:
            fault = raised
    return _Prepared(context.asked, partial(_fail, core, statement, fault, _stale_notes(core, context)))


def action_of(
    core: Core, statement: CallStatement, call: Call, answer: Answer, bind_plan: PlanBinder | None = None
) -> Action:
    """Raises a `Fault` if the core lacks a memory that the answer names."""
    context, bind_plan = answer.context, bind_plan or partial(BoundPlan, core, statement)
    parts: list[Any] = [_bind_effect(core, statement, effect, bind_plan) for effect in answer.effects]
    stale = _stale_notes(core, context)
    plans = [part for part in parts if isinstance(part, (BoundPlan, BoundDataDependent))]
    actions = [part.action() if part in plans else part for part in parts]
    if len(plans) > 1 or stale:
        action: Action = partial(_issue_parts, core, list(zip(parts, actions)), stale)
    else:
        action = actions[0] if len(actions) == 1 else partial(_issue_each, actions)
    if call.overload.form.sync:
        action = _then_barrier(core, action)
    if core.machine.conditions.pedantic:
        action = watching_settings(core, statement, context, action, uses_them=bool(plans))
    return _with_changes(core, statement, context, action)


def _bind_effect(
    core: Core, statement: CallStatement, effect: Effect, bind_plan: PlanBinder
) -> BoundPlan | BoundDataDependent | Action:
    if isinstance(effect, Signal):
        return effect.bind(core)
    return bind_plan(effect) if isinstance(effect, Plan) else BoundDataDependent(core, statement, effect)


def _fail(core: Core, statement: CallStatement, fault: Fault, stale: Any, line: int, shift: int) -> None:
    core.machine.report_fault(fault, line, statement, stale() if stale else ())
    raise Stop


def _issue_parts(core: Core, parts: list[tuple[Any, Action]], stale: Any, line: int, shift: int) -> bool:
    issued, notes, must_yield = core.machine.next_tick(), stale() if stale else (), False
    for part, action in parts:
        if isinstance(part, BoundDataDependent):
            part.submit(Invocation(line, shift, issued, notes))
            continue
        if isinstance(part, BoundPlan):
            part.issued, part.stale = issued, notes
        if action(line, shift):
            must_yield = True
    return must_yield


def _issue_each(actions: list[Action], line: int, shift: int) -> bool:
    must_yield = False
    for action in actions:
        if action(line, shift):
            must_yield = True
    return must_yield


def _then_barrier(core: Core, action: Action) -> Action:
    def synced(line: int, shift: int) -> bool:
        action(line, shift)
        return core.barrier_all(line) if core.blocked else core.join_clocks()

    return synced


def _with_changes(core: Core, statement: CallStatement, context: CallContext, action: Action) -> Action:
    """Returns the action with what else happens at issue: warnings, and new values of settings and variables."""
    settings, set_on, changed, faults = core.settings, core.set_on, context.changed, context.faults
    traced = [setting for setting, value in changed.items() if setting.stale and setting.stale(value)]
    updates = [(statement.targets[name], value) for name, value in context.updated.items() if name in statement.targets]
    if not (changed or faults or updates):
        return action

    def setting(line: int, shift: int) -> Any:
        must_yield = action(line, shift)
        settings.update(changed)
        for each in traced:
            set_on[each] = line
        return must_yield

    def changing(line: int, shift: int) -> Any:
        must_yield = setting(line, shift) if changed else action(line, shift)
        for target, value in updates:
            core.assign(target, value)
        for fault in faults:
            core.machine.report_fault(fault, line, statement)
        return must_yield

    return changing if faults or updates else setting
