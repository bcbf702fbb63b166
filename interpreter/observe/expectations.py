"""Holds what an observer sees against what was expected, and reports the difference with the lines to blame."""

from __future__ import annotations

import numpy as np

from asc_isa.faults import ERROR, NOTE, Code, Fault
from asc_isa.numerics import Array
from asc_isa.products import Space
from assembler.program import Statement
from assembler.values.data import Contents
from interpreter.chip.state import MachineState
from interpreter.compare.comparison import Comparison
from interpreter.compare.criteria import Criterion
from interpreter.compare.elements import ComparedArray
from interpreter.compare.patterns import Clues, patterns_of
from interpreter.memory.causes import Note
from interpreter.memory.cells import LINE, PLAN, author_of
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
    actual = ComparedArray("actual", view.stored, without_value(machine, view))
    comparison = Comparison(actual, expected, view.dtype, criterion, view.indices, view.shape)
    if machine.has_left_out and comparison.skipped.count:
        message = f"{comparison.compared:,} of the {comparison.size:,} elements of `{view.name}` are compared"
        found = "the others may depend on the blocks that were left out"
        machine.report_fault(Fault(Code.LEFT_OUT, message, found=found, severity=NOTE), line, statement)
    if data.origin is not None:
        for fault in file_faults(data.origin.path, data.origin.problems, expected):
            machine.report.add(fault, line)
    if comparison.passed and comparison.compared > 0 and (view.undefined is None or machine.has_left_out):
        machine.comparisons_held += 1
    if comparison.mismatched and not (line and machine.report.has(line, Code.MISMATCH)):
        comparison.settled(patterns_of(comparison, clues_of(view, comparison)))
        fault = mismatch(comparison, f"`{view.name}`")
        machine.report_fault(fault, line, statement, blame(machine, view, comparison), comparison)


def without_value(machine: MachineState, view: PlaceView) -> Array | None:
    """Returns the elements that cannot be compared. Where blocks are left out, that is all that no call wrote too."""
    is_global = view.access is not None and view.access.memory.space is Space.GM
    if not (is_global and (machine.is_partial or machine.has_left_out)):
        return view.undefined
    missing = np.zeros(len(view.indices), bool) if view.undefined is None else view.undefined.copy()
    defined = np.flatnonzero(~missing)
    which, stamps = view.authors(defined)
    missing[defined] = np.array([stamp[PLAN] is None for stamp in stamps])[which]
    return missing


def report_undefined(machine: MachineState, view: PlaceView, line: int, statement: Statement | None = None) -> None:
    if machine.is_partial or machine.has_left_out:
        return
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
    """Returns what is wrong with a dump, and what it therefore leaves uncompared."""
    faults = [Fault(Code.FILE, f"{path}: {problem}", severity=NOTE) for problem in problems]
    if side is not None and side.missing is not None:
        count, size = int(side.missing.sum()), len(side.missing)
        message = f"{path} has no value for {count:,} of {size:,} elements, which are not compared"
        faults.append(Fault(Code.FILE, message, severity=ERROR if count == size else NOTE))
    return faults


def mismatch(comparison: Comparison, name: str = "", ending: str = "") -> Fault:
    """Returns the fault for wrong elements. It is only a note if the ratio that the user asked for lets them pass."""
    count, first = comparison.mismatched, comparison.first[0]
    subject = f"{count} of {comparison.compared} elements{f' of {name}' if name else ''}"
    if comparison.passed:
        ending += ", which the ratio allows"
    verb = "differs" if count == 1 else "differ"
    found = f"the first is [{comparison.first_index}]: {first.actual.text}, where {first.expected.text} was expected"
    severity = NOTE if comparison.passed else ERROR
    return Fault(Code.MISMATCH, f"{subject} {verb}{ending}", found=found, severity=severity)


def blame(machine: MachineState, view: PlaceView, comparison: Comparison) -> list[Note]:
    wrong = comparison.wrong.head(_MOST_TRACED)
    return view.blame(wrong) + machine.causes.notes(view.marks, wrong)


def clues_of(view: PlaceView, comparison: Comparison) -> Clues:
    """Returns what the writers of the wrong elements tell about the pattern of the mismatch."""
    if view.access is None or comparison.mismatched > _MOST_TRACED:
        return Clues()
    which, stamps = view.authors(comparison.wrong.head(_MOST_TRACED))
    stamps = [stamps[at] for at in np.unique(which)]
    authors = {author_of(stamp[PLAN]) for stamp in stamps}
    if None in authors:
        return Clues(never_written=len(authors) == 1)
    cores = {author.position for author in authors if author}
    sizes = {size for author in authors if author for size in author.write_sizes}
    is_one_write = len(sizes) == 1 and len({stamp[LINE] for stamp in stamps}) == 1 and view.indices.step == 1
    write_size = sizes.pop() // view.dtype.size if is_one_write else 0
    if len(cores) > 1 or comparison.size > _MOST_TRACED:
        return Clues(write_size=write_size)
    which, stamps = view.authors(np.arange(comparison.size))
    writers = [author.position if (author := author_of(stamp[PLAN])) else None for stamp in stamps]
    share = np.count_nonzero(np.array([writer in cores for writer in writers])[which])
    is_one_share = 2 * comparison.mismatched > share and any(writer and writer not in cores for writer in writers)
    return Clues(core=str(cores.pop()) if is_one_share else None, write_size=write_size)
