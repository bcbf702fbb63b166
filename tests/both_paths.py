"""Runs a program with and without the fast path and batches, and demands the same findings and memories."""

from math import gcd
from unittest.mock import patch

from asc_isa.dtypes import I64
from asc_isa.products import Space
from asc_isa.values import Elements, Pointer, Scalar
from ascsim.running import Simulation
from assembler.program import CallStatement
from assembler.values.expr import Placement, constant
from interpreter.engine.execute import BoundPlan
from interpreter.engine.moving import MovingPlan
from interpreter.history.history import memories
from interpreter.run import scheduler
from interpreter.run.binding import bind
from interpreter.run.driver import run_through
from interpreter.run.scheduler import Machine

UNMARKED = "marks were left out"


def outcome(machine):
    """Returns all that a run leaves behind, by name."""
    state = {
        "findings": [repr(finding.to_json()) for finding in machine.report.findings],  # as text, a NaN equals itself
        "steps": (machine.steps, machine.stopped),
        "printed": [(each.line, each.stored.tobytes()) for each in machine.printed],
    }
    if machine.causes.has_left_out_marks:  # no finding has needed them
        state[UNMARKED] = True
    for (owner, name), memory in memories(machine).items():
        where = f"{name} of {getattr(owner, 'position', owner)}"
        state[f"data in {where}"] = memory.data.tobytes()
        if machine.checks:
            state[f"defined bits in {where}"] = b"\xff" * memory.size if memory.all_clean else memory.known.tobytes()
        if memory.marks is not None and memory.marks.any():
            state[f"marks in {where}"] = memory.marks.tobytes()
    return state


def differences(fast, full):
    names = [name for name in fast | full if not (UNMARKED in fast and name.startswith("marks"))]
    return [name for name in names if fast.get(name) != full.get(name)]


def assert_same(fast, full):
    assert fast["findings"] == full["findings"], "\n".join(["fast:", *fast["findings"], "full:", *full["findings"]])
    different = differences(fast, full)
    assert not different, f"the fast path and the full path leave different {different}"


def _machine_like(other):
    machine = Machine(other.program, other.inputs, other.checks)
    machine.conditions = other.conditions
    return machine


def run_fast(like):
    machine = _machine_like(like)
    run_through(machine)
    return machine


def run_in_full(like):
    machine = _machine_like(like)
    machine.watchers.append(lambda executed: None)  # a watcher switches the fast path off
    machine.run()
    return machine


def _opened(statement):
    """Returns the call as if each scalar and on-chip address varied, so that the run leaves open all that it can."""
    if not isinstance(statement, CallStatement):
        return statement
    operands, types = dict(statement.varying), statement.overload.types_by_name
    for name, value in statement.fixed.items():
        operands[name] = expr = constant(types.get(name), value)
        is_on_chip = isinstance(value, Pointer) and value.space not in (Space.GM, Space.REGISTER)
        expr.constant = not (is_on_chip or isinstance(value, (int, Scalar, Elements)))
        if is_on_chip:
            expr.placement = Placement(value, constant(I64, value.address), gcd(value.address, 512))
    opened = CallStatement(
        statement.overload,
        statement.product,
        operands,
        statement.gm_offset,
        statement.targets,
        statement.in_vector_function,
    )
    vars(opened).update({name: getattr(statement, name) for name in ("span", "spans", "written_as", "takes_literals")})
    opened.takes_many_values, opened.tiles_in = True, None
    return opened


def _warmed_up(usual_action):
    return lambda bound: _warmed_up_action(bound, usual_action(bound))


def _warmed_up_action(bound, action):
    """Runs the plan once for nothing before its first call: its data is put back, so that the second run must work."""
    is_warm = False
    if action == bound.issue or bound.plan.result:
        return action

    def run(line, shift):
        nonlocal is_warm
        targets = [(access, access.base + shift if access.moves else access.base) for access in bound.writes]
        if not (is_warm or bound.core.blocked) and all(a.lowest <= start <= a.highest for a, start in targets):
            is_warm = True
            before = [access.read(start).copy() for access, start in targets]
            bound.issue(line, shift)
            for (access, start), values in zip(targets, before):
                access.write(start, values)
            bound.pipe.barrier()
        return action(line, shift)

    return run


def assert_paths_agree(machine):
    """Takes a machine that `run_through` has run.

    The fast path starts at a line's second execution, which most lines of a test never reach. So the program runs
    once more, with each plan warmed up, and made for open operands.
    """
    expected = outcome(run_in_full(machine))
    assert_same(outcome(machine), expected)
    with (
        patch.object(BoundPlan, "action", _warmed_up(BoundPlan.action)),
        patch.object(MovingPlan, "action", _warmed_up(MovingPlan.action)),
        patch.object(scheduler, "bind", lambda core, statement: bind(core, _opened(statement))),
    ):
        warmed_up = outcome(run_fast(machine))
        if differences(warmed_up, expected):  # warming up adds a barrier, and spreads undefined data twice
            assert_same(warmed_up, outcome(run_in_full(machine)))


_usual_run = Simulation.run


def _run_and_compare(machine):
    run_through(machine)
    assert_paths_agree(machine)


def on_both_paths(function):
    """A decorator: every trace that the function runs goes through `assert_paths_agree`."""

    def run(simulation, strict=False):
        return _usual_run(simulation, strict, _run_and_compare)

    return patch.object(Simulation, "run", run)(function)
