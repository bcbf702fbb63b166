from pathlib import Path

import pytest

from ascsim.inputs import prepare
from ascsim.traces import open_program

CONFORMANCE = Path(__file__).parent.parent / "conformance"
TRACES = sorted([*(CONFORMANCE / "core").glob("*.asm"), *(CONFORMANCE / "findings").glob("*.asm")])


def outcome(program, drive):
    machine, order = prepare(program, {}), []
    machine.watchers.append(lambda executed: order.append((executed.bound.core.index, executed.stamp[:2])))
    drive(machine)
    memory = [stretch.data.tobytes() for stretch in machine.gm.stretches]
    return order, memory, [finding.to_json() for finding in machine.report.findings], machine.steps


def in_threes(machine):
    while not machine.has_ended:
        goal = machine.steps + 3
        machine.run(until=goal)
        assert machine.has_ended or machine.steps == goal


def halting_everywhere(machine):
    while not machine.has_ended:
        machine.run(halts=lambda *_, start=machine.steps: machine.steps > start)


def test_the_program_knows_how_many_steps_it_takes():
    text = ".core vector 0..2\n.for i in 0..5\n.for j in 0..3\nasc_sync\n.end\nasc_sync\n.end"
    machine = prepare(open_program(None, text), {})
    machine.run()
    assert machine.steps == machine.program.step_count == 2 * (1 + 5 * (1 + 3 + 1))


@pytest.mark.parametrize("drive", [in_threes, halting_everywhere])
def test_pauses_change_neither_the_order_nor_the_findings(drive):
    programs = [program for path in TRACES if not (program := open_program(path)).report.errors]
    assert len(programs) > 10
    for program in programs:
        assert outcome(program, drive) == outcome(program, lambda machine: machine.run()), program.source.name
