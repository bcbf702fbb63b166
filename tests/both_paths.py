"""Runs a program with and without the fast path and batches, and demands the same findings and memories."""

from unittest.mock import patch

from ascsim.running import Simulation
from interpreter.engine.execute import BoundPlan
from interpreter.history.history import memories
from interpreter.run.driver import run_through
from interpreter.run.scheduler import Machine


def outcome(machine):
    """Returns all that a run leaves behind, by name."""
    state = {
        "findings": [repr(finding.to_json()) for finding in machine.report.findings],  # as text, a NaN equals itself
        "steps": (machine.steps, machine.stopped),
        "printed": [(each.line, each.stored.tobytes()) for each in machine.printed],
    }
    for (owner, name), memory in memories(machine).items():
        where = f"{name} of {getattr(owner, 'position', owner)}"
        state[f"data in {where}"] = memory.data.tobytes()
        if machine.checks:
            state[f"defined bits in {where}"] = b"\xff" * memory.size if memory.all_clean else memory.known.tobytes()
        if memory.marks is not None and memory.marks.any():
            state[f"marks in {where}"] = memory.marks.tobytes()
    return state


def assert_same(fast, full):
    assert fast["findings"] == full["findings"], "\n".join(["fast:", *fast["findings"], "full:", *full["findings"]])
    different = [name for name in fast | full if fast.get(name) != full.get(name)]
    assert not different, f"the fast path and the full path leave different {different}"


def run_fast(like):
    machine = Machine(like.program, like.inputs, like.checks)
    run_through(machine)
    return machine


def run_in_full(like):
    machine = Machine(like.program, like.inputs, like.checks)
    machine.watchers.append(lambda executed: None)  # a watcher switches the fast path off
    machine.run()
    return machine


_usual_action = BoundPlan.action


def _warmed_up_action(bound):
    """Runs the plan once for nothing before its first call: its data is put back, so that the second run must work."""
    action, is_warm = _usual_action(bound), False
    if action == bound.issue:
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
    once more, with each plan warmed up.
    """
    expected = outcome(run_in_full(machine))
    assert_same(outcome(machine), expected)
    with patch.object(BoundPlan, "action", _warmed_up_action):
        warmed_up = outcome(run_fast(machine))
        if warmed_up != expected:  # warming up adds a barrier, and spreads undefined data twice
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
