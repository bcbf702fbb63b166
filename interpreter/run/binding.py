"""Turns a statement into the action that issues it on one core. All that can be decided once is decided here."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from asc_isa.faults import ERROR, SURVIVABLE, Code, Fault, diverged
from asc_isa.products import Pipe
from assembler.program import (
    FIRST_LITERAL_SLOT,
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
from interpreter.chip.core import Core, Frame
from interpreter.chip.state import Stop
from interpreter.observe import directives
from interpreter.plans.effects import Action
from interpreter.run import batch_run, host
from interpreter.run.calls import under_settings
from interpreter.run.varying import VaryingCall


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


def with_literals(core: Core, statement: Statement, action: Action) -> Action:
    """A statement that lines with other numbers share gets, in place of a shift, the index of its line's numbers."""
    if not statement.takes_literals:
        return action
    slots, literals = core.slots, core.machine.program.literals

    def act(line: int, index: int) -> Any:
        values = literals[index]
        slots[FIRST_LITERAL_SLOT : FIRST_LITERAL_SLOT + len(values)] = values
        return action(line, 0)

    return act


def _call_action(core: Core, statement: CallStatement) -> Action:
    slots, offset = core.slots, statement.gm_offset
    further = None if offset.constant and not offset.value else offset.evaluate
    if statement.varying:
        call = VaryingCall(core, statement)
        if further:
            return lambda line, shift: call.issue(line, shift + further(slots))
        return call.issue if statement.tiles_in else lambda line, shift: call.issue(line, shift)
    action = under_settings(core, statement, ())
    return (lambda line, shift: action(line, shift + further(slots))) if further else action


def _assign(core: Core, statement: Assign) -> Action:
    slots, slot, evaluate = core.slots, statement.slot, statement.value.evaluate

    def assign(line: int, shift: int) -> None:
        slots[slot] = evaluate(slots)

    return assign


def _loop(core: Core, loop: Loop) -> Action:
    def enter(line: int, shift: int) -> bool:
        counters = loop.passes.evaluate(core.slots)
        if not (counters and loop.body.statements):
            return False
        is_batched = core.machine.batching and len(counters) >= batch_run.FEWEST_PASSES
        done = batch_run.run_first_passes(core, loop, counters) if is_batched else 0
        if done < len(counters):
            core.frames.append(frame := Frame(loop.body, loop, counters))
            frame.start_pass(done, core.slots)
        return ENTERED  # even if nothing is left: the passes have been counted as steps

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
