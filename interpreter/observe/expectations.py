"""Holds what an observer sees against what was expected, and reports the difference with the lines to blame."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from asc_isa.faults import ERROR, NOTE, Code, Fault
from assembler.program import Statement
from assembler.values.data import Contents
from interpreter.compare.comparison import Comparison
from interpreter.compare.criteria import Criterion
from interpreter.compare.elements import ComparedArray
from interpreter.compare.patterns import Clues, patterns_of
from interpreter.memory.causes import Note
from interpreter.memory.cells import LINE, PLAN

if TYPE_CHECKING:
    from interpreter.chip.state import MachineState
    from interpreter.observe.place_view import PlaceView

_MOST_TRACED = 1 << 23  # elements whose authors are looked up


def check_expectation(
    machine: MachineState,
    view: PlaceView,
    data: Contents,
    criterion: Criterion,
    line: int,
    statement: Statement | None = None,
) -> None:
    report_undefined(machine, view, line, statement)
    expected = (
        ComparedArray("expected", data.stored)
        if data.origin is None
        else ComparedArray.of_tensor("expected", data.origin)
    )
    actual = ComparedArray("actual", view.stored, view.undefined)
    comparison = Comparison(actual, expected, view.dtype, criterion, view.indices, view.shape)
    for fault in file_faults(data.origin.path, data.origin.problems, expected) if data.origin is not None else ():
        machine.report.add(fault, line)
    machine.comparisons_held += comparison.passed and comparison.compared > 0 and view.undefined is None
    if comparison.mismatched and not (line and machine.report.has(line, Code.MISMATCH)):
        comparison.settled(patterns_of(comparison, clues_of(view, comparison)))
        fault = mismatch(comparison, f"`{view.name}`")
        machine.report_fault(fault, line, statement, blame(machine, view, comparison), comparison)


def report_undefined(machine: MachineState, view: PlaceView, line: int, statement: Statement | None = None) -> None:
    if view.undefined is None or (line and machine.report.has(line, Code.UNDEFINED)):
        return
    chosen = np.flatnonzero(view.undefined)
    notes = machine.causes.notes(view.marks, view.undefined)
    authors = view.blame(chosen)
    found = "they come from bytes that nothing wrote" if authors else "nothing has written them"
    message = f"{view.describe(chosen)} {'is' if len(chosen) == 1 else 'are'} undefined"
    fault = Fault(Code.UNDEFINED, message, found=found, help="check counts, masks and strides for a lost tail")
    machine.report_fault(fault, line, statement, notes + authors)


def file_faults(path: object, problems: tuple[str, ...], side: ComparedArray | None = None) -> list[Fault]:
    """What is wrong with a dump, and what it therefore leaves uncompared."""
    faults = [Fault(Code.FILE, f"{path}: {problem}", severity=NOTE) for problem in problems]
    if side is not None and side.missing is not None:
        count, size = int(side.missing.sum()), len(side.missing)
        message = f"{path} has no value for {count:,} of {size:,} elements, which are not compared"
        faults.append(Fault(Code.FILE, message, severity=ERROR if count == size else NOTE))
    return faults


def mismatch(comparison: Comparison, name: str = "", ending: str = "") -> Fault:
    """Only a note if the ratio that the user asked for lets the wrong elements pass."""
    count, first = comparison.mismatched, comparison.first[0]
    subject = f"{count} of {comparison.compared} elements{f' of {name}' if name else ''}"
    ending += ", which the ratio allows" * comparison.passed
    found = f"the first is [{comparison.first_index}]: {first.actual.text}, where {first.expected.text} was expected"
    severity = NOTE if comparison.passed else ERROR
    return Fault(Code.MISMATCH, f"{subject} differ{'s' * (count == 1)}{ending}", found=found, severity=severity)


def blame(machine: MachineState, view: PlaceView, comparison: Comparison) -> list[Note]:
    wrong = comparison.wrong.head(_MOST_TRACED)
    return view.blame(wrong) + machine.causes.notes(view.marks, wrong)


def clues_of(view: PlaceView, comparison: Comparison) -> Clues:
    """What the authors of the wrong elements tell."""
    if view.access is None or comparison.mismatched > _MOST_TRACED:
        return Clues()
    which, stamps = view.authors(comparison.wrong.head(_MOST_TRACED))
    stamps = [stamps[at] for at in np.unique(which)]
    plans = {stamp[PLAN] for stamp in stamps}
    if None in plans:
        return Clues(never_written=len(plans) == 1)
    cores = {plan.position for plan in plans}
    sizes = {size for plan in plans for size in plan.write_sizes}
    is_one_write = len(sizes) == 1 and len({stamp[LINE] for stamp in stamps}) == 1 and view.indices.step == 1
    write_size = sizes.pop() // view.dtype.size if is_one_write else 0
    if len(cores) > 1 or comparison.size > _MOST_TRACED:
        return Clues(write_size=write_size)
    which, stamps = view.authors(np.arange(comparison.size))
    writers = [stamp[PLAN] and stamp[PLAN].position for stamp in stamps]
    share = np.count_nonzero(np.array([writer in cores for writer in writers])[which])
    is_one_share = 2 * comparison.mismatched > share and any(writer and writer not in cores for writer in writers)
    return Clues(core=str(cores.pop()) if is_one_share else None, write_size=write_size)
